"""A reading for steps that have no target to wait on."""

from dataclasses import replace

from replay.base.deadline import Deadline
from replay.base.errors import NotFound
from replay.base.settling import Settling
from replay.evidence.effects.readings import changed
from replay.playback.context import StepContext
from replay.playback.loop.approval import approve, require_unchanged
from replay.playback.state import Again, StepState
from replay.screen import Screen

# Transitions are over by then. What still moves is a feed or a video, which never rests.
_LONGEST_WAIT = 2.0


def settled(
    context: StepContext,
    state: StepState,
    *,
    pixels: bool = False,
    interruptible: bool = True,
    longest: float | None = None,
) -> Screen:
    """A reading that says the same as the one before it, clocks and spinners aside."""
    longest = min(_LONGEST_WAIT, state.deadline.seconds / 2) if longest is None else longest
    patience = Deadline(longest, context.clock)
    readings = Settling[Screen]()

    def still(screen: Screen) -> Screen | Again:
        readings.add(screen)
        at_rest = readings.is_settled(lambda earlier, now: patience.passed or _says_the_same(earlier, now))
        lacks_pixels = pixels and screen.pixels is None and context.screens.can_capture(screen)
        if lacks_pixels or not at_rest:
            return Again("waiting for the screen to rest", NotFound("the screen could not be read"), pixels=pixels)
        return screen

    return context.poller.until(state, still, interruptible=interruptible)


def _says_the_same(earlier: Screen, now: Screen) -> bool:
    """Whether nothing changed between the readings. A toast that both repeat is no change."""
    return not changed(earlier, replace(now, toast="") if now.toast and now.toast == earlier.toast else now)


def settled_approved(context: StepContext, state: StepState) -> Screen:
    screen = settled(context, state)
    if not approve(context, state):
        return screen
    require_unchanged(screen, again := settled(context, state))
    return again
