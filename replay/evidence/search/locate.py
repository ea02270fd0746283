"""Single out the one control that a target means, or refuse."""

from contextlib import suppress
from dataclasses import replace

from replay.base.collector import collector_paused
from replay.base.errors import Ambiguous, Conflict, NotFound, Refusal
from replay.evidence.controls import control_of
from replay.evidence.reconcile.check import reconcile
from replay.evidence.search.match import Match
from replay.evidence.search.offers import near_candidates
from replay.evidence.search.recorded import is_recorded, recorded_match
from replay.evidence.search.written import ambiguity, written_matches
from replay.evidence.selectors.authorship import key_digests
from replay.evidence.selectors.describe import written_keys
from replay.evidence.selectors.naming import candidate, selector_for
from replay.evidence.selectors.select import find_all
from replay.evidence.selectors.target import Target, show
from replay.screen import Node, Screen

__all__ = ["find_all", "locate", "resolve", "selector_for", "show"]


def locate(target: Target, screen: Screen) -> Match:
    """The one reachable control that the target means. Raises NotFound, Ambiguous or Conflict."""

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


@collector_paused()
def _matches(target: Target, screen: Screen) -> list[Match]:
    if not is_recorded(target):
        return _written(target, screen)
    written = [key for key in written_keys(target) if key != "point"]
    if not written or (target.drawn is not None and written == ["within"]):
        return [recorded_match(target, screen)]
    if "index" in written or set(written) >= key_digests(target).keys() - {"point"}:
        return _as_written(target, screen)
    try:
        match = recorded_match(target, screen)
    except Ambiguous:
        return written_matches(target, screen)
    condition = Target(**{key: getattr(target, key) for key in written})
    if not _holds(condition, match, screen):
        offered = [candidate(match.node, screen, match.explanation)] if match.node else []
        raise NotFound(f"the recorded control is on the screen, but is not {show(condition)}", candidates=offered)
    return [match]


def _written(target: Target, screen: Screen) -> list[Match]:
    try:
        return written_matches(target, screen)
    except NotFound as refusal:
        refusal.candidates = refusal.candidates or near_candidates(target, screen)
        raise


def _as_written(target: Target, screen: Screen) -> list[Match]:
    """The matches for the target's keys.

    If the recording means the same control, its match is returned instead, since it knows where to touch.
    """
    matches = _written(target, screen)
    with suppress(Refusal):
        recorded = recorded_match(target, screen)
        if len(matches) == 1 and recorded.node and _is_part_of(matches[0].node, recorded, screen):
            return [recorded if recorded.other_terms else replace(recorded, drift=False, risky=False)]
    return matches


def _holds(condition: Target, match: Match, screen: Screen) -> bool:
    if match.node is None:
        return False
    return any(_is_part_of(node, match, screen) for node in find_all(condition, screen))


def _is_part_of(node: Node | None, match: Match, screen: Screen) -> bool:
    control = control_of(node, screen) if node else None
    return node is match.node or (control is not None and control.node is match.node)
