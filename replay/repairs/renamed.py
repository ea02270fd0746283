"""A target that a person wrote is never replaced in a run. Its snapshot can still tell what has become of it."""

from contextlib import suppress
from dataclasses import replace

from replay.base.errors import Refusal
from replay.evidence.describe import describe
from replay.evidence.match import Match
from replay.evidence.recorded import recorded_control, recorded_match
from replay.evidence.target import Target
from replay.repairs.refit import backs
from replay.screen import Screen

_NAMES = ("id", "text", "desc", "hint")


def renamed(target: Target, screen: Screen) -> tuple[Target, Match] | None:
    """The selector for the control that the snapshot means, with the person's choice of keys where that still works."""
    with suppress(Refusal):
        match = recorded_match(target, screen) if recorded_control(target) else None
        if match is None or match.node is None or match.other_terms:
            return None
        values = {key: getattr(match.node, key) for key in _NAMES if isinstance(getattr(target, key), str)}
        alike = [replace(target, **values)] if all(values.values()) else []
        for new in (*alike, describe(screen, *match.point)):
            if new != target and backs(new, screen, match.point):
                return replace(new, recording=None), match
    return None
