"""The step that fits new screens and differs least from the one that is written. The screens are masked."""

from dataclasses import replace
from typing import Any

from replay.base.errors import ReplayError
from replay.evidence.search.recorded import is_recorded
from replay.evidence.selectors.describe import describe, written_keys
from replay.evidence.selectors.target import Recording, Target, show
from replay.scenario.privacy.secrets import MASK
from replay.scenario.variables import escape
from replay.screen import Point, Screen


class Unrepairable(ReplayError):
    """The screens of this run give no step that could stand in for the written one."""


def backs(target: Target, screen: Screen, point: Point) -> bool:
    """Whether the target's own fields pick the control at this point, so that the screen can be its recording."""
    return target.drawn is None and is_recorded(replace(target, recording=Recording(screen, point)))


def repaired_target(written: Target, taken: Target, screen: Screen, point: Point) -> Target:
    """The target for the control at the point, keeping a person's keys. `taken` is `written`, variables filled in."""
    if backs(taken, screen, point):
        return written
    fresh = replace(describe(screen, *point), recording=None)
    if fresh.drawn is not None and taken.drawn is not None:
        fresh = replace(fresh, drawn=taken.drawn)  # It is only a name, which a person may have chosen.
    if MASK in show(fresh):
        raise Unrepairable("the control is now named only by text that is masked; give it an id")
    if not (kept := written_keys(taken)):
        return escape(fresh)
    if fresh.drawn is not None or backs(replace(fresh, **_values(taken, kept)), screen, point):
        return replace(escape(fresh), **_values(written, kept))
    raise Unrepairable(f"a key that a person wrote no longer fits; this run found the target as {show(fresh)}")


def _values(target: Target, names: list[str]) -> dict[str, Any]:
    return {name: getattr(target, name) for name in names}
