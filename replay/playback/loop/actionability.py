"""Inspect, capture and reconcile: single out a target, bring it within reach, and see it hold still."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from replay.base.errors import Candidate, Conflict, NotFound, Refusal, UnderKeyboard
from replay.base.settling import Settling
from replay.evidence.effects.effect import Transition
from replay.evidence.reconcile.check import reconcile, uncovered_part
from replay.evidence.search.locate import locate, show
from replay.evidence.search.match import Match
from replay.evidence.search.recorded import recorded_control
from replay.evidence.selectors.select import state_of
from replay.evidence.selectors.target import Target
from replay.playback.context import StepContext
from replay.playback.loop.approval import approve, require_unchanged
from replay.playback.loop.freshness import is_where_it_rested
from replay.playback.loop.keyboard import KeyboardDismissal
from replay.playback.loop.scroll_search import ScrollSearch
from replay.playback.state import Again, StepState
from replay.screen import Screen


@dataclass(frozen=True)
class Resolved:
    screen: Screen
    match: Match

    def agrees_with(self, other: "Resolved") -> bool:
        """The same control in the same place, with the keyboard and the rotation as they were."""
        return self._signature() == other._signature()

    def _signature(self) -> tuple[object, ...]:
        node = self.match.node
        identity = (node.resource_id, node.class_name, node.checked, node.enabled) if node else None
        return self.match.box, identity, self.screen.keyboard, self.screen.rotation


class ActionabilityCheck:
    """Looks for one target over a series of readings, scrolling to it and clearing the keyboard from it."""

    def __init__(
        self,
        context: StepContext,
        state: StepState,
        target: Target,
        *,
        search: ScrollSearch | None = None,
        scroll: bool = True,
        looks: Transition | None = None,
        whole: bool = False,
    ) -> None:
        """`whole` asks that no part of the target lie under a floating button, if scrolling can see to that."""
        self._context = context
        self._state = state
        self._target = target
        self._looks = looks
        self._whole = whole
        # An optional target is often missing, and a search would run through the whole list each time.
        self._search = search or (
            ScrollSearch(context, state, target) if scroll and context.scrolls and not state.step.optional else None
        )
        self._keyboard = KeyboardDismissal(context, state)
        self._readings = Settling[Resolved]()
        self._is_first = True

    def glance(self, screen: Screen) -> Resolved | Again:
        """The target in this reading, by whatever evidence the reading has."""
        self._keyboard.observe(screen)
        if self._search:
            self._search.observe(screen)
        try:
            match = self._locate(screen)
        except Refusal as refusal:
            self._readings.add(None)
            if again := self._make_way(screen, refusal):
                return again
            raise
        again = self._search.bring_in(screen, match) if match.cut and self._search else None
        if not again and self._whole and self._search and uncovered_part(match) != match.box:
            again = self._search.uncover(screen, Conflict(f"{show(self._target)} is partly covered"))
        return again or Resolved(screen, match)

    def seen(self, screen: Screen) -> Resolved | Again:
        """The target, held against the pixels if the policy asks for that."""
        resolved = self.glance(screen)
        if isinstance(resolved, Resolved) and self._lacks_pixels(screen):
            return Again("found in the tree", Conflict("no screenshot could be taken"), pixels=True)
        return resolved

    def steady(self, screen: Screen) -> Resolved | Again:
        """The target once it is at rest, checked against pixels that are no older than the tree.

        The reading that verified the last step is enough if the target is where it was before that step, or in the
        recording. Otherwise two readings must agree, and the screenshot is taken after the first dump has ended and
        beside the second.
        """
        screens = self._context.screens
        may_suffice = self._is_first and not self._state.acted and screens.shows_outcome(screen)
        self._is_first = False
        if may_suffice and (screens.policy == "check" or self._target.drawn):
            screen = screens.pictured(screen, lambda: self._may_be_at_rest(screen), self._target.recording)
            self._state.saw(screen)
        resolved = self.glance(screen)
        if isinstance(resolved, Again):
            return resolved
        self._readings.add(resolved)
        match = resolved.match
        witnessed = may_suffice and is_where_it_rested(self._target, match, screen, screens.acted_on)
        candidates = [Candidate("the target", match.box)]
        if not (witnessed or self._readings.is_settled(Resolved.agrees_with)) or self._lacks_pixels(screen):
            moving = Conflict(f"{show(self._target)} does not hold still", candidates=candidates)
            pixels = screens.policy == "check" or screen.pixels is not None
            return Again("the target is moving" if self._readings.earlier else "found", moving, pixels=pixels)
        if match.node and not state_of(match.node, "enabled", screen) and self._must_be_enabled():
            raise Conflict(f"{show(self._target)} is disabled", seen="a disabled control", candidates=candidates)
        return resolved

    def _must_be_enabled(self) -> bool:
        """Whether a disabled target is refused: not if the selector states `enabled`, or it was recorded disabled.

        Compose reports a field that only opens another page as disabled.
        """
        control, recording = recorded_control(self._target), self._target.recording
        was_disabled = control and recording and not state_of(control.node, "enabled", recording.screen)
        return self._target.enabled is None and not was_disabled

    def _may_be_at_rest(self, screen: Screen) -> bool:
        """Whether the tree alone suggests rest. If not, a screenshot can go beside the reading that is then needed."""
        try:
            return is_where_it_rested(
                self._target, locate(self._target, screen.with_pixels(None)), screen, self._context.screens.acted_on
            )
        except Refusal:
            return bool(self._target.drawn)

    def _locate(self, screen: Screen) -> Match:
        previous = self._readings.latest
        if previous and _same_reading(previous.screen, screen):
            return _moved_to(screen, previous.match)
        match = locate(self._target, screen)
        if self._looks and screen.pixels:
            match = reconcile(self._target, match, screen, looks=self._looks)
        return match

    def _lacks_pixels(self, screen: Screen) -> bool:
        return self._context.screens.policy == "check" and not screen.secure and screen.pixels is None

    def _make_way(self, screen: Screen, refusal: Refusal) -> Again | None:
        """Again after asking for pixels, closing the keyboard or scrolling; None if nothing helps with the refusal."""
        screens = self._context.screens
        if refusal.pixels_may_help and screen.pixels is None:
            if screens.can_capture(screen):
                return Again("the tree alone does not settle it", refusal, pixels=True)
            why = "the window is secure" if screen.secure else "`pixels` is `never`"
            self._state.note(f"a screenshot might have settled this, but {why}")
        if isinstance(refusal, UnderKeyboard):
            return self._keyboard.dismiss(screen, refusal)
        if isinstance(refusal, Conflict) and self._search:
            return self._search.uncover(screen, refusal)
        if isinstance(refusal, NotFound) and self._search:
            # Android leaves out of the tree what the keyboard hides or has pushed off a resized window.
            return self._keyboard.dismiss(screen, refusal, patient=True) or self._search.look_further(screen, refusal)
        return None


def wait_for_target(
    context: StepContext,
    state: StepState,
    target: Target,
    *,
    looks: Transition | None = None,
    whole: bool = False,
    accept: Callable[[Resolved], None] = lambda _: None,
) -> Resolved:
    """The target, ready to be touched. `accept` may refuse what was found, which is then waited out."""
    actionability = ActionabilityCheck(context, state, target, looks=looks, whole=whole)

    def ready(screen: Screen) -> Resolved | Again:
        resolved = actionability.steady(screen)
        if isinstance(resolved, Resolved):
            accept(resolved)
        return resolved

    resolved = context.poller.until(state, ready)
    state.found(resolved.match)
    return resolved


def wait_for_approved_target(
    context: StepContext, state: StepState, target: Target, *, looks: Transition | None = None, whole: bool = False
) -> Resolved:
    resolved = wait_for_target(context, state, target, looks=looks, whole=whole)
    if not approve(context, state):
        return resolved
    again = wait_for_target(context, state, target, looks=looks)
    require_unchanged(resolved.screen, again.screen, same_target=again.agrees_with(resolved))
    return again


def _same_reading(one: Screen, other: Screen) -> bool:
    """Whether the readings agree in all that `locate` looks at, so that its answer is the same."""
    return one.same_as(other) and [node.bounds for node in one.nodes] == [node.bounds for node in other.nodes]


def _moved_to(screen: Screen, match: Match) -> Match:
    """The same match, with the nodes of an equal reading."""
    nodes = {"node": match.node, "taker": match.taker, "cut": match.cut}
    changes: dict[str, Any] = {name: screen.nodes[node.order] for name, node in nodes.items() if node}
    return replace(match, **changes)
