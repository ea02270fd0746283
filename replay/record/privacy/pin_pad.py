"""Touches that enter a secret on the app's own buttons. They become one `type` step, which names no key.

Where nothing tells whether the pad is for a secret, it is treated as one, and the tester is asked.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Literal

from replay.base.errors import NotFound, UsageError
from replay.device import actions
from replay.evidence.effects.readings import is_navigation
from replay.evidence.selectors.describe import touched_control
from replay.evidence.selectors.naming import selector_for
from replay.evidence.selectors.select import find_all
from replay.evidence.selectors.target import Target
from replay.evidence.touch import node_at
from replay.record.events import Question, RecordedStep
from replay.record.fields import field_at
from replay.record.privacy.secrets import Variable
from replay.record.recorded import RecordedScenario
from replay.scenario import steps
from replay.scenario.privacy.fields import secret_fields
from replay.scenario.privacy.pads import Pad, asks_for_secret, entered, labels_on, pad_on
from replay.scenario.variables import escape
from replay.screen import Point, Rect, Screen

Kind = Literal["secret", "unsure", "plain"]
_Touch = actions.Tap | actions.DoubleTap | actions.LongPress

UNSURE = "nothing showed whether these keys are a PIN, so they are kept secret; if not, write them as this step's text"
UNLABELLED = "this touch was on a key with no label in the tree, which a replay could not find without its place"
_QUESTION = "Are the digits of step {} a secret, such as a PIN? Until you say no, they are left out of the files."
_ERASE = re.compile(r"delete|backspace|erase|\bdel\b|[⌫←]", re.IGNORECASE)
# OCR misses some lone digits.
_FEWEST_DRAWN_DIGITS = 6
_NUMBER = re.compile(r"\d+")
_ZERO = re.compile(r"\D*0[0.,]*\D*")


@dataclass
class _Entry:
    index: int
    first: Screen
    """From before the first key."""
    last: Screen
    kind: Kind
    into: Target
    text: str = field(default="", repr=False)
    variable: Variable | None = None
    review: str | None = None
    most: int = 0
    """The most characters that the screen has counted."""
    is_sealed: bool = False


class PadRecorder:
    def __init__(
        self, scenario: RecordedScenario, record_again: Callable[[int, actions.Action, Screen, Screen], None]
    ) -> None:
        """`record_again` writes a touch as an ordinary step, once the tester has said that it is no secret."""
        self._scenario = scenario
        self._record_again = record_again
        self._entry: _Entry | None = None
        self._doubted: list[_Entry] = []
        self._drawn: dict[int, tuple[steps.Step, _Touch, Screen, Screen]] = {}
        """Touches on drawn digits, whose places are held back, by their steps' places."""
        self._plain: Screen | None = None
        """The page whose pad was last found to take no secret."""

    @property
    def question(self) -> str:
        """What the tester has yet to answer; empty if nothing."""
        written = self._scenario.steps
        places = [entry.index for entry in self._doubted if self._stands(entry)]
        places += [index for index, (step, *_) in self._drawn.items() if written[index : index + 1] == (step,)]
        return _QUESTION.format(", ".join(str(index + 1) for index in sorted(places))) if places else ""

    def answer(self, *, is_secret: bool) -> None:
        """Take the tester's answer. If the digits are no secret, the steps spell them, as do later touches there."""
        scenario = self._scenario
        if not self.question:
            raise UsageError("no question is open")
        doubted, drawn, self._doubted, self._drawn = list(filter(self._stands, self._doubted)), self._drawn, [], {}
        for entry in doubted:
            step = replace(scenario.steps[entry.index], review=entry.review)  # type: ignore[call-arg]
            entry.kind = "secret"
            if not is_secret:
                self._plain, step = entry.first, replace(step, text=escape(entry.text))  # type: ignore[call-arg]
                for end in range(len(entry.text)):
                    scenario.registry.secrets.forget(entry.text[: end + 1])
            scenario.revise(entry.index, step)
        for index, (step, action, before, after) in () if is_secret else drawn.items():
            self._plain = before
            if scenario.steps[index : index + 1] == (step,):
                self._record_again(index, action, before, after)

    def seal(self) -> None:
        if self._entry:
            self._entry.is_sealed = True

    def is_key(self, action: actions.Action, before: Screen, after: Screen) -> bool:
        """Whether the touch is, or may be, a key of a secret."""
        return isinstance(action, _Touch) and self._kind(action, before, after) != "plain"

    def touch(self, action: actions.Action, before: Screen, after: Screen, review: str | None) -> RecordedStep | None:
        """The step that the touch is now part of. None if it is no key of a secret, and is recorded as any other."""
        if not isinstance(action, _Touch):
            return None
        entry, taps = self._open_entry(before), 1 + isinstance(action, actions.DoubleTap)
        if entry and self._erases(action.point, before, after) and len(entry.text) > taps:
            entry.text, entry.most = entry.text[:-taps], 0
            return self._write(entry, after)
        pad = pad_on(before)
        character = pad.character_at(action.point) if pad else None
        kind = entry.kind if entry and (character or "").isdigit() else self._kind(action, before, after)
        if kind == "plain":
            self._plain = before if (character or "").isdigit() and pad and pad.has_all_digits else self._plain
            return None
        if not (pad and character):
            return self._withhold(action, before, after, kind)
        entry = entry or self._begin(pad, before, kind)
        entry.text, entry.review = entry.text + character * taps, entry.review or review
        return self._write(entry, after)

    def type(self, text: str, before: Screen, after: Screen, *, secret: bool) -> RecordedStep:
        """Record a `type` step that the step loop has entered on the screen's pad."""
        pad = pad_on(before)
        assert pad
        entry = self._begin(pad, before, "secret" if secret else "plain")
        entry.text = text
        return self._write(entry, after)

    def amend(self, after: Screen) -> bool:
        """Whether the last step is an entry on a pad, which then ends with this screen."""
        entry = self._entry
        if entry is None or entry.is_sealed or not self._is_last(entry):
            return False
        if not entry.last.same_as(after):
            self._write(entry, after)
        return True

    def _kind(self, action: _Touch, before: Screen, after: Screen) -> Kind:
        privacy, pad, point = self._scenario.settings.privacy, pad_on(before), action.point
        if field_at(before, point) or (before.keyboard and before.keyboard.holds(point)):
            return "plain"
        was, now = entered(before, privacy), entered(after, privacy)
        character = pad.character_at(point) if pad else None
        taps = 1 + isinstance(action, actions.DoubleTap)
        is_same_form = len(secret_fields(before, privacy)) == len(secret_fields(after, privacy))
        if now == (was or 0) + taps and (was is not None or character) and is_same_form:
            return "secret"
        is_digit = bool(pad and pad.has_all_digits and character and character.isdigit())
        if not (is_digit or _is_drawn_digit(point, before)):
            return "plain"
        is_asked = asks_for_secret(before, privacy)
        if self._plain and is_asked == asks_for_secret(self._plain, privacy) and not is_navigation(self._plain, before):
            return "plain"
        if is_asked == _shows_digit(character, before, after):
            return "unsure"
        return "secret" if is_asked else "plain"

    def _erases(self, point: Point, before: Screen, after: Screen) -> bool:
        privacy, control = self._scenario.settings.privacy, touched_control(before, point)
        was, now = entered(before, privacy), entered(after, privacy)
        if was and now:
            return now == was - 1
        names = [*control.labels, control.node.id.replace("_", " ")] if control else []
        return any(map(_ERASE.search, names))

    def _open_entry(self, screen: Screen) -> _Entry | None:
        """The entry that a key on this screen continues, if any."""
        entry = self._entry
        return entry if entry and self._is_last(entry) and not self._has_answered(entry, screen) else None

    def _has_answered(self, entry: _Entry, screen: Screen) -> bool:
        """Whether the app has taken the entry: the pad has gone, has begun anew, or has other words beside it."""
        if pad_on(screen) is None:
            return True
        if entry.most:
            return (entered(screen, self._scenario.settings.privacy) or 0) < entry.most
        return bool(_wording(screen) - _wording(entry.first))

    def _is_last(self, entry: _Entry) -> bool:
        return entry.index == self._scenario.position - 1 and self._stands(entry)

    def _stands(self, entry: _Entry) -> bool:
        """Whether the entry's step has not been deleted or edited since."""
        step = next(iter(self._scenario.steps[entry.index :]), None)
        return isinstance(step, steps.Type) and entry.variable is not None and step.text == entry.variable.reference

    def _begin(self, pad: Pad, screen: Screen, kind: Kind) -> _Entry:
        """A new entry. Its step names the pad by its lowest key, whatever is entered, and by label if it can."""
        key = next((key for character, key in pad.keys.items() if character.isdigit()), next(iter(pad.keys.values())))
        into = Target(label=key.label)
        found = find_all(into, screen)
        if not found or any(node not in key.parts for node in found):
            into = selector_for(key.node, screen)
        self._entry = _Entry(self._scenario.position, screen, screen, kind, escape(into))
        self._doubted += [self._entry] * (kind == "unsure")
        return self._entry

    def _write(self, entry: _Entry, after: Screen) -> RecordedStep:
        scenario, is_new, text = self._scenario, entry.variable is None, escape(entry.text)
        privacy, registry = scenario.settings.privacy, scenario.registry
        if entry.kind != "plain":
            own = entry.variable and scenario.secrets_used.get(entry.variable.name) == [entry.index + 1]
            entry.variable = registry.name(
                "PIN", entry.text, reuse=entry.variable.name if entry.variable and own else None
            )
            registry.secrets.add(entry.text, typed=True)
            registry.secrets.keyed, text = True, entry.variable.reference
        has_answered = self._has_answered(entry, after)
        start, now = entered(entry.first, privacy) or 0, entered(after, privacy) or 0
        entry.last, entry.is_sealed = after, False
        entry.most = max(entry.most, now if now > start else 0)
        review = entry.review or (UNSURE if entry.kind == "unsure" else None)
        step = steps.Type(text=text, into=entry.into, append=start > 0 and entry.most > 0, review=review)
        recorded = scenario.record_entry(step, entry.index, entry.first, after if has_answered else None)
        if is_new and entry.kind == "unsure":
            scenario.emit(Question(self.question))
        return recorded

    def _withhold(self, action: _Touch, before: Screen, after: Screen, kind: Kind) -> RecordedStep:
        recorded = self._scenario.record_unplaced(UNLABELLED)
        if kind == "unsure":
            self._drawn[recorded.index] = recorded.step, action, before, after
            self._scenario.emit(Question(self.question))
        return recorded


def _is_drawn_digit(point: Point, screen: Screen) -> bool:
    """Whether the touch was on a digit of a drawn pad. Many icons read as a digit, so several must be read."""
    surface = node_at(screen, point)
    if screen.pixels is None or surface is None or touched_control(screen, point):
        return False
    from replay.evidence.vision import ocr
    from replay.evidence.vision.spot import describe_spot

    try:
        spot = describe_spot(screen, point)
    except NotFound:
        return False
    if len(ocr.read_ink(screen.pixels, spot.box).text) > 1:
        return False
    words = [(word, line.box) for line in ocr.read_region(screen.pixels, surface.bounds) for word in line.text.split()]
    digits = {word: box for word, box in words if len(word) == 1 and word.isdigit()}
    return len(digits) >= _FEWEST_DRAWN_DIGITS and reduce(Rect.union, digits.values()).grow(spot.box.height).holds(
        point
    )


def _shows_digit(digit: str | None, before: Screen, after: Screen) -> bool:
    """Whether the page repeats the digit in the clear, as for an amount. A leading zero changes nothing."""
    old, now = ([node.text for node in labels_on(screen)] for screen in (before, after))
    return any((digit in text and text not in old) or (digit == "0" and _ZERO.fullmatch(text)) for text in now if digit)


def _wording(screen: Screen) -> set[str]:
    """The screen's labels, without numbers and dots. Buttons are left out: the first key may rename one."""
    texts = (node.text for node in labels_on(screen) if not node.clickable and node.role != "field")
    return {_NUMBER.sub("", text) for text in texts if any(sign.isalpha() for sign in text)}
