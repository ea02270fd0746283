"""A reading for steps that have no target to wait on."""

import time

from replay.base.errors import NotFound
from replay.evidence.effects.changes import changed
from replay.run.again import LookAgain
from replay.run.approval import approve, require_unchanged
from replay.run.attempt import Attempt
from replay.run.stage import Stage
from replay.screen import Screen

# Transitions are over by then. What still moves is a feed or a video, which never rests.
_LONGEST_WAIT = 2.0


def settled(stage: Stage, attempt: Attempt, *, pixels: bool = False, interruptible: bool = True) -> Screen:
    """A reading that says the same as the one before it, clocks and spinners aside."""
    give_up = time.monotonic() + min(_LONGEST_WAIT, attempt.deadline.seconds / 2)
    previous: Screen | None = None

    def still(screen: Screen) -> Screen:
        nonlocal previous
        earlier, previous = previous, screen
        lacks_pixels = pixels and screen.pixels is None and stage.remote.can_capture(screen)
        if earlier is None or lacks_pixels or (changed(earlier, screen) and time.monotonic() < give_up):
            raise LookAgain("waiting for the screen to rest", NotFound("the screen could not be read"), pixels=pixels)
        return screen

    return stage.poller.until(attempt, still, interruptible=interruptible)


def settled_approved(stage: Stage, attempt: Attempt) -> Screen:
    screen = settled(stage, attempt)
    if not approve(stage, attempt):
        return screen
    require_unchanged(screen, again := settled(stage, attempt))
    return again
