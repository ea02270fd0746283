"""Read the screen until a check holds or the step's deadline passes."""

from collections.abc import Callable
from itertools import chain, count, repeat
from typing import TypeVar

from replay.base.errors import Conflict, Refusal
from replay.device.protocol import ScreenChanged
from replay.run.again import LookAgain
from replay.run.attempt import Attempt
from replay.run.health import Health
from replay.run.interruptions import Interruptions
from replay.run.remote import Remote
from replay.screen import Screen

T = TypeVar("T")

# A dump takes its own time, so the pauses stay short; they only keep a long wait from loading the phone.
_PAUSES = (0.0, 0.0, 0.02, 0.02, 0.05, 0.05, 0.1, 0.1)
_LONG_PAUSE = 0.2
# However slow the host or the phone, a verdict rests on at least this many readings.
_FEWEST_READINGS = 3
# Readings allowed past the deadline to a check that is about to finish.
_GRACE_READINGS = 2


class Poller:
    def __init__(self, remote: Remote, health: Health, interruptions: Interruptions) -> None:
        self._remote = remote
        self._health = health
        self._interruptions = interruptions

    def until(self, attempt: Attempt, check: Callable[[Screen], T], *, interruptible: bool = True) -> T:
        """The check's first result. It raises a Refusal to wait, or LookAgain to ask for the next reading."""
        remote = self._remote
        screen = remote.current()
        pauses = chain(_PAUSES, repeat(_LONG_PAUSE))
        grace = _GRACE_READINGS
        for readings in count(1):
            attempt.saw(screen)
            if screen.secure:
                attempt.note("the window is secure, so only the tree was used")
            late = attempt.deadline.passed and readings >= _FEWEST_READINGS
            try:
                self._health.examine(screen)
                if interruptible:
                    self._interruptions.clear(attempt, screen)
                return check(screen)
            except LookAgain as again:
                attempt.log.add(again.status)
                if late and attempt.deadline.passed:  # Scrolling may just have earned time back.
                    if not grace:
                        raise again.refusal from None
                    grace -= 1
                pixels = again.pixels
            except ScreenChanged as change:  # A scroll, or the answer to a prompt, was not sent.
                attempt.log.add(str(change))
                if late:
                    raise
                pixels = False
            except Refusal as refusal:
                attempt.log.add(refusal.reason)
                if late:
                    attempt.used("tree", *(["pixels"] if screen.pixels else []))
                    raise
                self._health.examine_while_waiting()
                pixels = self._wants_pixels(refusal, screen)
                remote.pause(next(pauses))
            screen = remote.read(pixels=pixels)
        raise AssertionError("count() has no end")

    def _wants_pixels(self, refusal: Refusal, screen: Screen) -> bool:
        """Once pixels were part of a verdict, the next verdict needs them too."""
        cross_check = isinstance(refusal, Conflict) and self._remote.policy == "check"
        return refusal.pixels_may_help or cross_check or screen.pixels is not None
