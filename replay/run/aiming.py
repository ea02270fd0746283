"""Inspect, capture and reconcile: single out a target, bring it within reach, and see it hold still."""

from collections.abc import Callable
from dataclasses import dataclass

from replay.base.errors import Candidate, Conflict, NotFound, Refusal, UnderKeyboard
from replay.evidence.effects.effect import Transition
from replay.evidence.locate import locate, show
from replay.evidence.match import Match
from replay.evidence.reconcile.check import reconcile
from replay.evidence.select import state_of
from replay.evidence.target import Target
from replay.run.again import LookAgain
from replay.run.approval import approve, require_unchanged
from replay.run.attempt import Attempt
from replay.run.keyboard import KeyboardDismissal
from replay.run.scrolling import ScrollSearch
from replay.run.stage import Stage
from replay.screen import Screen


@dataclass(frozen=True)
class Sighting:
    screen: Screen
    match: Match

    def agrees_with(self, other: "Sighting") -> bool:
        """The same control in the same place, with the keyboard and the rotation as they were."""
        return self._signature() == other._signature()

    def _signature(self) -> tuple[object, ...]:
        node = self.match.node
        identity = (node.resource_id, node.class_name, node.checked, node.enabled) if node else None
        return self.match.box, identity, self.screen.keyboard, self.screen.rotation


class Sight:
    """Looks for one target over a series of readings, scrolling to it and clearing the keyboard from it."""

    def __init__(
        self,
        stage: Stage,
        attempt: Attempt,
        target: Target,
        *,
        search: ScrollSearch | None = None,
        scroll: bool = True,
        looks: Transition | None = None,
    ) -> None:
        self._stage = stage
        self._attempt = attempt
        self._target = target
        self._looks = looks
        # An optional target is often missing, and a search would run through the whole list each time.
        self._search = search or (
            ScrollSearch(stage, attempt, target) if scroll and not attempt.step.optional else None
        )
        self._keyboard = KeyboardDismissal(stage, attempt)
        self._previous: Sighting | None = None

    def glance(self, screen: Screen) -> Sighting:
        """The target in this reading, by whatever evidence the reading has."""
        self._keyboard.observe(screen)
        if self._search:
            self._search.observe(screen)
        try:
            match = self._locate(screen)
        except Refusal as refusal:
            self._previous = None
            self._make_way(screen, refusal)
            raise
        if match.cut and self._search:
            self._search.bring_in(screen, match)
        return Sighting(screen, match)

    def seen(self, screen: Screen) -> Sighting:
        """The target, held against the pixels if the policy asks for that."""
        sighting = self.glance(screen)
        if self._lacks_pixels(screen):
            raise LookAgain("found in the tree", Conflict("no screenshot could be taken"), pixels=True)
        return sighting

    def steady(self, screen: Screen) -> Sighting:
        """The target once two readings agree on it.

        The screenshot is taken after the first dump has ended and beside the second, so it is of the same moment.
        """
        sighting = self.glance(screen)
        previous, self._previous = self._previous, sighting
        match = sighting.match
        candidates = [Candidate("the target", match.box)]
        if previous is None or not previous.agrees_with(sighting) or self._lacks_pixels(screen):
            moving = Conflict(f"{show(self._target)} does not hold still", candidates=candidates)
            pixels = self._stage.remote.policy == "check" or screen.pixels is not None
            raise LookAgain("the target is moving" if previous else "found", moving, pixels=pixels)
        if match.node and not state_of(match.node, "enabled", screen) and self._target.enabled is None:
            raise Conflict(f"{show(self._target)} is disabled", seen="a disabled control", candidates=candidates)
        return sighting

    def _locate(self, screen: Screen) -> Match:
        previous = self._previous
        if previous and _same_reading(previous.screen, screen):
            return previous.match
        match = locate(self._target, screen)
        if self._looks and screen.pixels:
            match = reconcile(self._target, match, screen, looks=self._looks)
        return match

    def _lacks_pixels(self, screen: Screen) -> bool:
        return self._stage.remote.policy == "check" and not screen.secure and screen.pixels is None

    def _make_way(self, screen: Screen, refusal: Refusal) -> None:
        """Raise LookAgain if something can be done about the refusal."""
        remote = self._stage.remote
        if refusal.pixels_may_help and screen.pixels is None:
            if remote.can_capture(screen):
                raise LookAgain("the tree alone does not settle it", refusal, pixels=True)
            why = "the window is secure" if screen.secure else "`pixels` is `never`"
            self._attempt.note(f"a screenshot might have settled this, but {why}")
        if isinstance(refusal, UnderKeyboard):
            self._keyboard.dismiss(screen, refusal)
        if isinstance(refusal, NotFound) and self._search:
            # Android leaves out of the tree what the keyboard hides or has pushed off a resized window.
            self._keyboard.dismiss(screen, refusal, patient=True)
            self._search.look_further(screen, refusal)


def aim(
    stage: Stage,
    attempt: Attempt,
    target: Target,
    *,
    looks: Transition | None = None,
    accept: Callable[[Sighting], None] = lambda _: None,
) -> Sighting:
    """The target, ready to be touched. `accept` may refuse a sighting, which is then waited out."""
    sight = Sight(stage, attempt, target, looks=looks)

    def ready(screen: Screen) -> Sighting:
        sighting = sight.steady(screen)
        accept(sighting)
        return sighting

    sighting = stage.poller.until(attempt, ready)
    attempt.found(sighting.match)
    return sighting


def aim_approved(stage: Stage, attempt: Attempt, target: Target, *, looks: Transition | None = None) -> Sighting:
    sighting = aim(stage, attempt, target, looks=looks)
    if not approve(stage, attempt):
        return sighting
    again = aim(stage, attempt, target, looks=looks)
    require_unchanged(sighting.screen, again.screen, same_target=again.agrees_with(sighting))
    return again


def _same_reading(one: Screen, other: Screen) -> bool:
    """Nothing that locating looks at differs, so its answer cannot."""
    if (one.pixels is None) != (other.pixels is None):
        return False
    if one.pixels and other.pixels and (one.pixels.encoded is None or one.pixels.encoded != other.pixels.encoded):
        return False
    same_order = [root.bounds for root in one.roots] == [root.bounds for root in other.roots]
    same_windows = (one.windows, one.keyboard) == (other.windows, other.keyboard)
    return same_order and same_windows and one.fingerprint == other.fingerprint
