"""Read the screen until a check holds or the step's deadline passes."""

from collections.abc import Callable
from itertools import chain, count, repeat
from typing import TypeVar

from replay.base.errors import Conflict, Refusal
from replay.device.protocol import ScreenChanged
from replay.run.health import Health
from replay.run.interruptions import Interruptions
from replay.run.retry import Retry
from replay.run.screen_cache import ScreenCache
from replay.run.state import StepState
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
    def __init__(self, screens: ScreenCache, health: Health, interruptions: Interruptions) -> None:
        self._screens = screens
        self._health = health
        self._interruptions = interruptions

    def until(self, state: StepState, check: Callable[[Screen], T], *, interruptible: bool = True) -> T:
        """The check's first result. It raises a Refusal to wait, or Retry to ask for the next reading."""
        screens = self._screens
        screen = screens.current()
        pauses = chain(_PAUSES, repeat(_LONG_PAUSE))
        grace = _GRACE_READINGS
        began_late = False
        for readings in count(1):
            state.saw(screen)
            if screen.secure:
                state.note("the window is secure, so only the tree was used")
            late = began_late and state.deadline.passed and readings >= _FEWEST_READINGS
            try:
                self._health.examine(screen)
                if interruptible:
                    self._interruptions.clear(state, screen)
                return check(screen)
            except Retry as again:
                state.log.add(again.status)
                if late and state.deadline.passed:  # Scrolling may just have earned time back.
                    if not grace:
                        raise again.refusal from None
                    grace -= 1
                pixels = again.pixels
            except ScreenChanged as change:  # A scroll, or the answer to a prompt, was not sent.
                state.log.add(str(change))
                if late:
                    raise
                pixels = False
            except Refusal as refusal:
                state.log.add(refusal.reason)
                if late:
                    state.used("tree", *(["pixels"] if screen.pixels else []))
                    raise
                self._health.examine_while_waiting(screens.acted_at)
                pixels = self._wants_pixels(refusal, screen)
                screens.pause(next(pauses))
            # A slow reading that began in time shows the screen of then, and cannot be the last word.
            began_late = state.deadline.passed
            screen = screens.read(pixels=pixels)
        raise AssertionError("count() has no end")

    def _wants_pixels(self, refusal: Refusal, screen: Screen) -> bool:
        """Once pixels were part of a verdict, the next verdict needs them too."""
        cross_check = isinstance(refusal, Conflict) and self._screens.policy == "check"
        return refusal.pixels_may_help or cross_check or screen.pixels is not None
