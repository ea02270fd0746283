"""Whether one control that an effect names has appeared or vanished."""

import re
from dataclasses import replace
from enum import Enum, auto

from replay.evidence.effects.comparison import fresh_nodes, is_navigation, names, signature
from replay.evidence.effects.counterparts import LABELS, counterpart, spellings, translation
from replay.evidence.effects.noise import content, label_of, showing
from replay.evidence.effects.proposals import heading_nodes, touched_labels
from replay.evidence.effects.resemblance import Resemblance
from replay.evidence.rows import list_of
from replay.evidence.select import STATES, state_of
from replay.evidence.target import Regex, Target
from replay.evidence.text import contrary, reworded
from replay.screen import Node, Screen

_ANY_TEXT = Regex(".+")


class Outcome(Enum):
    CAME = auto()
    DRIFTED = auto()
    """It came, by other evidence than its id or its label."""
    HELD = auto()
    """It is so, but was so before the step as well."""
    UNTOLD = auto()
    """This build or language has nothing to tell it by."""
    LACKING = auto()
    """It does not show, but the rest of the change may vouch for the step."""
    MISSING = auto()


def literally(target: Target, before: Screen, after: Screen) -> Outcome:
    now = len(showing(target, after))
    if not now:
        return Outcome.MISSING
    return Outcome.CAME if now > len(showing(target, before)) else Outcome.HELD


def as_recorded(target: Target, steps: Resemblance) -> Outcome:
    """For a target that the recording bears out. States, counts and names of rows are never excused."""
    outcome = literally(target, steps.live.before, steps.live.after)
    if outcome is not Outcome.MISSING:
        return outcome
    node = showing(target, steps.recorded.after)[0]
    if _is_turned(target, steps):
        return _turned(target, node, steps)
    if isinstance(target.row, str) and steps.conditions.translated:
        row = translation(target.row, steps.recorded.before, steps.live.before)
        target = replace(target, row=row or target.row)
    outcome = _by_label(target, steps)
    if outcome is not Outcome.MISSING:
        return outcome
    label = _label(target)
    if steps.conditions.translated and label:
        return _translated(target, label, steps)
    if label:
        return _excuse(target, node, label, steps)
    if steps.conditions.same_ids:
        return Outcome.LACKING
    named = _by_label(Target(text=label_of(node)), steps) if label_of(node) else Outcome.MISSING
    return Outcome.UNTOLD if named is Outcome.MISSING else named


def vanished_as_recorded(target: Target, steps: Resemblance) -> Outcome:
    """The very control must have been there, and be gone: that some other went proves nothing."""
    before, after = steps.live.before, steps.live.after
    outcome = literally(target, after, before)
    if outcome is not Outcome.MISSING:
        return Outcome.CAME if outcome is Outcome.CAME else Outcome.MISSING
    was = counterpart(showing(target, steps.recorded.before)[0], steps.recorded.before, before)
    if was is None or was.node is None:
        return Outcome.MISSING
    kind = signature(was.node)[:3]
    then, now = (sum(signature(node)[:3] == kind for node in content(screen)) for screen in (before, after))
    if now >= then:
        return Outcome.MISSING
    return Outcome.DRIFTED if was.drift else Outcome.CAME


def _label(target: Target) -> str:
    return next((label for field in LABELS if isinstance(label := getattr(target, field), str)), "")


def _is_turned(target: Target, steps: Resemblance) -> bool:
    """The control was there before the recorded step, in another state."""
    stateless = replace(target, checked=None, enabled=None, selected=None, focused=None)
    return stateless != target and bool(showing(stateless, steps.recorded.before))


def _turned(target: Target, node: Node, steps: Resemblance) -> Outcome:
    def has_state(found: Node, screen: Screen) -> bool:
        return all(getattr(target, state) in (None, state_of(found, state, screen)) for state in STATES)

    now = counterpart(node, steps.recorded.after, steps.live.after)
    if not (now and now.node and has_state(now.node, steps.live.after)):
        return Outcome.MISSING
    was = counterpart(now.node, steps.live.after, steps.live.before)
    if was and was.node and has_state(was.node, steps.live.before):
        return Outcome.HELD
    return Outcome.DRIFTED if now.drift else Outcome.CAME


def _by_label(target: Target, steps: Resemblance) -> Outcome:
    """The label alone will do, unless its id is on the screen too and says something else."""
    before, after = steps.live.before, steps.live.after
    bare = replace(target, text=None, desc=None, hint=None)
    if target.id not in names(after).ids:
        bare = replace(bare, id=None)
    if target.within and not showing(target.within, after):
        bare = replace(bare, within=None)
    forms = spellings(_label(target), after)
    outcomes = {literally(replace(bare, **form), before, after) for form in forms}  # type: ignore[arg-type]
    return next((each for each in (Outcome.CAME, Outcome.HELD) if each in outcomes), Outcome.MISSING)


def _translated(target: Target, label: str, steps: Resemblance) -> Outcome:
    """Words are translated. Numbers are not, and neither are names that both runs showed alike before the step."""
    before, after = steps.live.before, steps.live.after
    carried = _carried(label, steps)
    has_id = steps.conditions.same_ids and target.id in names(after).ids
    place = Target(id=target.id if has_id else None, row=target.row, selected=target.selected)
    nodes = fresh_nodes(before, after)
    if has_id:
        there = set(showing(place, after))
        nodes = [node for node in nodes if node in there]
    elif target.row is not None:
        there = set(showing(replace(place, text=_ANY_TEXT), after))
        nodes = [node for node in nodes if node in there]
    said = [label_of(node).casefold() for node in nodes if label_of(node)]
    said = [text for text in said if _digits(text) == _digits(label) and all(name in text for name in carried)]
    if not said:
        return Outcome.MISSING if has_id or carried or _is_value(target, label) else Outcome.LACKING
    if _names_another(label, said, steps):
        return Outcome.MISSING
    if target.row is not None or carried or (has_id and len(showing(place, after)) == 1):
        return Outcome.CAME
    return Outcome.UNTOLD


def _names_another(label: str, said: list[str], steps: Resemblance) -> bool:
    """The recorded page took its title from one entry of the screen before it, and the live page from another."""
    if not spellings(label, steps.recorded.before) or not all(spellings(text, steps.live.before) for text in said):
        return False
    wanted = translation(label, steps.recorded.before, steps.live.before)
    return wanted is not None and wanted.casefold() not in said


def _carried(label: str, steps: Resemblance) -> list[str]:
    """The names in the label that the step took over from the screen before it, where the live one had them too."""
    before = steps.recorded.before
    sources = [label] if spellings(label, before) else []
    sources += [name for name in touched_labels(before, steps.recorded.point) if name.casefold() in label.casefold()]
    return [name.casefold() for name in sources if spellings(name, steps.live.before)]


def _excuse(target: Target, node: Node, label: str, steps: Resemblance) -> Outcome:
    """The label does not show, in an app that speaks the recorded language."""
    if _is_value(target, label):
        return Outcome.MISSING
    recorded, live = steps.recorded, steps.live
    is_heading = node in heading_nodes(recorded.before, recorded.after)[:1]
    rivals = heading_nodes(live.before, live.after)[:1] if is_heading else []
    rivals += [other for other in fresh_nodes(live.before, live.after) if other.id == node.id and node.id]
    known = names(recorded.after).labels
    strange = [text for text in map(label_of, rivals) if text and text.casefold() not in known]
    if _carried(label, steps) and (strange or not is_heading):
        return Outcome.MISSING
    if not strange and (not is_heading or steps.conditions.revised):
        return Outcome.LACKING
    if steps.conditions.revised and any(reworded(label, text) for text in strange):
        return Outcome.LACKING
    if is_heading and strange:
        return Outcome.MISSING
    # A feed has other rows each time, and the framework's widgets are described in the system's language.
    varies = list_of(node, recorded.after) or target.text is None
    if varies and is_navigation(recorded.before, recorded.after) and steps.has_same_layout():
        return Outcome.LACKING
    if not list_of(node, recorded.after) and any(contrary(label, text) for text in strange):
        return Outcome.MISSING
    return Outcome.LACKING if steps.has_same_words() else Outcome.MISSING


def _is_value(target: Target, label: str) -> bool:
    return target.row is not None or target.index is not None or bool(_digits(label))


def _digits(label: str) -> list[int]:
    """Languages group and spell their digits differently."""
    return [int(digit) for digit in re.findall(r"\d", label)]
