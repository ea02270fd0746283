"""How much of all that a recorded step changed, named in its effect or not, a live step changed too."""

from collections import Counter

from replay.evidence.effects.comparison import names
from replay.evidence.effects.conditions import Conditions
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.noise import content, label_of
from replay.evidence.thresholds import effects as thresholds
from replay.screen import Screen


def is_same_change(recorded: Transition, live: Transition, conditions: Conditions) -> bool:
    was, now = (_gained(step, conditions) for step in (recorded, live))
    if was:
        return len(was & now) >= thresholds.SAME_CHANGE * len(was)
    shape, live_shape = _shape(recorded.after), _shape(live.after)
    return (shape & live_shape).total() >= thresholds.SAME_SHAPE * shape.total()


def leaves_the_rest(recorded: Transition, live: Transition, conditions: Conditions) -> bool:
    """What stayed in the recording has stayed. Otherwise a control vanished only because its whole screen did."""
    staying = _marks(recorded.after, conditions) & _marks(live.before, conditions)
    return len(staying & _marks(live.after, conditions)) >= thresholds.SAME_CHANGE * len(staying)


def _gained(step: Transition, conditions: Conditions) -> frozenset[str]:
    return _marks(step.after, conditions) - _marks(step.before, conditions)


def _marks(screen: Screen, conditions: Conditions) -> frozenset[str]:
    ids = [f"#{name}" for name in names(screen).ids] if conditions.same_ids else []
    return frozenset(ids) | (frozenset() if conditions.translated else names(screen).labels)


def _shape(screen: Screen) -> Counter[tuple[str, bool, bool]]:
    return Counter((node.role, node.clickable, bool(label_of(node))) for node in content(screen))
