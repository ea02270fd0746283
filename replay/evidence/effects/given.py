"""The numbers that a step was given, by a touch or in a field. A page that repeats one must repeat this run's."""

import re
from dataclasses import dataclass

from replay.base.text import quoted
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.findings import Fault, Findings
from replay.evidence.effects.outcome import Outcome
from replay.evidence.effects.parts import Kind
from replay.evidence.effects.proposals import touched_texts
from replay.evidence.effects.statements import statements
from replay.evidence.masks import masked

# With the start of the next word, which is the unit in "5 minutes".
_NUMBER = re.compile(r"(\d+(?:[.,:/-]\d+)*)(?: ([^\W\d]{1,3}))?")
_SHORT = re.compile(r"\d{1,3}")


@dataclass(frozen=True)
class _Given:
    number: str
    typed: bool


def check_given_numbers(outcome: Outcome, found: Findings) -> None:
    """Masks hide serial numbers and times, and a short number is too short to be followed as a text."""
    mine, theirs = _given(outcome.recorded.step), _given(outcome.live.step)
    if len(mine) != len(theirs):
        return
    for one, other in (outcome.pairs.same | outcome.pairs.replaced).items():
        is_fixed = outcome.kind_of(one) is not Kind.DETAIL and not (one.feed or one.is_value)
        if not (is_fixed and outcome.is_news(one)) or outcome.varying.excuses(one):
            continue
        said, seen = (dict(_NUMBER.findall(text)) for text in (outcome.expected[one].text, other.text))
        for old, new in zip(mine, theirs, strict=True):
            is_masked = old.number not in dict(_NUMBER.findall(masked(outcome.expected[one].text)))
            if old.number not in said or not (is_masked or (old.typed and old != new)):
                continue
            has_unit = is_masked and _SHORT.fullmatch(old.number) and not outcome.conditions.translated
            if new.number in seen and not (has_unit and seen[new.number] != said[old.number]):
                continue
            if not is_masked and one.key == other.key:
                found.skipped.append(f"{quoted(other.text, 60)}, which may repeat what the recording typed")
            else:
                found.faults.append(Fault.between("the page does not repeat the step's input", one, other))


def _given(step: Transition) -> list[_Given]:
    """A short number beside other labels is a count or an age, which a later page may tell otherwise."""
    labels = [text for text in touched_texts(step.before, step.point) if not text.endswith("ago")]
    numbers = (number for text in labels for number, _ in _NUMBER.findall(text))
    touched = [_Given(number, False) for number in numbers if len(labels) == 1 or not _SHORT.fullmatch(number)]
    values = (one.text for one in statements(step.before) if one.is_value)
    return touched + [_Given(text, True) for text in values if (found := _NUMBER.fullmatch(text)) and not found[2]]
