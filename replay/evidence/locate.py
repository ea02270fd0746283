"""Single out the one control that a target means, or refuse."""

from replay.base.errors import Conflict
from replay.evidence.match import Match
from replay.evidence.naming import selector_for
from replay.evidence.recorded import is_recorded, recorded_match
from replay.evidence.select import find_all
from replay.evidence.show import show
from replay.evidence.target import Target
from replay.evidence.written import ambiguity, written_matches
from replay.screen import Screen

__all__ = ["find_all", "locate", "resolve", "selector_for", "show"]


def locate(target: Target, screen: Screen) -> Match:
    """The one reachable control that the target means. Raises NotFound, Ambiguous or Conflict."""
    from replay.evidence.reconcile.check import reconcile

    reachable: list[Match] = []
    conflicts: list[Conflict] = []
    for match in _matches(target, screen):
        try:
            reachable.append(reconcile(target, match, screen))
        except Conflict as conflict:
            conflicts.append(conflict)
    if not reachable:
        raise conflicts[0]
    if len(reachable) > 1:
        raise ambiguity(target, reachable, screen)
    return reachable[0]


def resolve(target: Target, screen: Screen) -> Match:
    """The one control that the target means, whether or not it can be seen and reached."""
    matches = _matches(target, screen)
    if len(matches) > 1:
        raise ambiguity(target, matches, screen)
    return matches[0]


def _matches(target: Target, screen: Screen) -> list[Match]:
    return [recorded_match(target, screen)] if is_recorded(target) else written_matches(target, screen)
