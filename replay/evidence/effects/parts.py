"""Whether one control that an effect names has appeared or vanished."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from replay.base.errors import Refusal
from replay.evidence.controls import control_of, shown_boxes
from replay.evidence.effects.comparison import signature, tally
from replay.evidence.effects.conditions import Conditions
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.noise import label_of
from replay.evidence.locate import resolve
from replay.evidence.naming import selector_for
from replay.evidence.select import STATES, find_all, state_of
from replay.evidence.target import Recording, Target
from replay.screen import Node, Screen


class Outcome(Enum):
    CAME = auto()
    DRIFTED = auto()
    """It came, by other evidence than its id or its label."""
    HELD = auto()
    """It is so, but was so before the step as well."""
    MISSING = auto()


def literally(target: Target, before: Screen, after: Screen) -> Outcome:
    now = len(find_all(target, after))
    if not now:
        return Outcome.MISSING
    return Outcome.CAME if now > len(find_all(target, before)) else Outcome.HELD


def as_recorded(target: Target, recorded: Transition, live: Transition, conditions: Conditions) -> Outcome:
    outcome = literally(target, live.before, live.after)
    if outcome is not Outcome.MISSING:
        return outcome
    node = find_all(target, recorded.after)[0]
    if not conditions.translated and (target.text or target.desc or target.hint):
        return literally(replace(target, id=None, within=None), live.before, live.after)
    found = _counterpart(node, recorded.after, live.after)
    if found is None:
        return Outcome.MISSING
    if any(getattr(target, state) not in (None, state_of(found.node, state, live.after)) for state in STATES):
        return Outcome.MISSING
    if _digits(label_of(node)) != _digits(label_of(found.node)):
        return Outcome.MISSING
    if tally(live.after)[signature(found.node)] <= tally(live.before)[signature(found.node)]:
        return Outcome.HELD
    return Outcome.DRIFTED if found.drift else Outcome.CAME


@dataclass(frozen=True, slots=True)
class _Found:
    node: Node
    drift: bool


def _counterpart(node: Node, recorded: Screen, live: Screen) -> _Found | None:
    control = control_of(node, recorded)
    recording = Recording(recorded.with_pixels(None), shown_boxes(recorded)[node].centre)
    target = replace(selector_for(control.node if control else node, recorded), recording=recording)
    try:
        match = resolve(target, live.with_pixels(None))
    except Refusal:
        return None
    if match.node is None:
        return None
    parts = (part for part in match.node.walk() if (part.id, part.class_name) == (node.id, node.class_name))
    return _Found(next(parts, match.node), match.drift)


def _digits(label: str) -> list[str]:
    return re.findall(r"\d", label)
