"""Read the screen until a check holds or the step's deadline passes."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Generic, TypeVar

from replay.base.errors import Conflict, Refusal
from replay.device.protocol import ScreenChanged
from replay.playback.loop.health import Health
from replay.playback.loop.interruptions import Interruptions
from replay.playback.loop.screen_cache import ScreenCache
from replay.playback.state import Again, StepState
from replay.screen import Screen

T = TypeVar("T")

# A dump takes its own time, so the pauses stay short; they only keep a long wait from loading the phone.
_PAUSES = (0.0, 0.0, 0.02, 0.02, 0.05, 0.05, 0.1, 0.1)
_LONG_PAUSE = 0.2
# However slow the host or the phone, a verdict rests on at least this many readings.
_FEWEST_READINGS = 3
# Readings allowed past the deadline to a check that is about to finish.
_GRACE_READINGS = 2


@dataclass(frozen=True)
class _Done(Generic[T]):
    value: T


class _Allowance:
    """The readings that one wait may take."""

    def __init__(self, state: StepState) -> None:
        self._state = state
        self._readings = 1
        self._began_late = False
        self._grace = _GRACE_READINGS

    def grants_another(self, *, progress: bool = False) -> bool:
        """Whether another reading is allowed. One that began before the deadline is never the last, however slow."""
        passed = self._state.deadline.passed
        if passed and self._began_late and self._readings >= _FEWEST_READINGS:
            if not (progress and self._grace):
                return False
            self._grace -= 1
        return True

    def begin_reading(self) -> None:
        self._readings += 1
        self._began_late = self._state.deadline.passed


class Poller:
    def __init__(self, screens: ScreenCache, health: Health, interruptions: Interruptions) -> None:
        self._screens = screens
        self._health = health
        self._interruptions = interruptions

    def until(self, state: StepState, check: Callable[[Screen], T | Again], *, interruptible: bool = True) -> T:
        """The check's first result other than Again. A Refusal is waited out, and raised when the time is over."""
        screens, allowance = self._screens, _Allowance(state)
        pauses = chain(_PAUSES, repeat(_LONG_PAUSE))
        screen = screens.current()
        while True:
            match self._attempt(state, screen, check, interruptible):
                case _Done(value):
                    return value
                case Again(status, refusal, pixels):
                    state.log.add(status)
                    if not allowance.grants_another(progress=True):
                        raise refusal
                case ScreenChanged() as change:  # A scroll, or the answer to a prompt, was not sent.
                    state.log.add(str(change))
                    if not allowance.grants_another():
                        raise change
                    pixels = False
                case Refusal() as refusal:
                    state.log.add(refusal.reason)
                    if not allowance.grants_another():
                        state.used("tree", *(["pixels"] if screen.pixels else []))
                        raise refusal
                    self._health.examine_while_waiting(screens.acted_at)
                    pixels = self._wants_pixels(refusal, screen)
                    screens.pause(next(pauses))
            allowance.begin_reading()
            screen = screens.read(pixels=pixels)

    def _attempt(
        self, state: StepState, screen: Screen, check: Callable[[Screen], T | Again], interruptible: bool
    ) -> _Done[T] | Again | Refusal | ScreenChanged:
        """What one reading comes to. `evidence` and the device raise their refusals, which become results here."""
        state.saw(screen)
        if screen.secure:
            state.note("the window is secure, so only the tree was used")
        try:
            self._health.examine(screen)
            in_the_way = self._interruptions.clear(state, screen) if interruptible else None
            result = in_the_way or check(screen)
        except (Refusal, ScreenChanged) as refusal:
            return refusal
        return result if isinstance(result, Again) else _Done(result)

    def _wants_pixels(self, refusal: Refusal, screen: Screen) -> bool:
        """Whether the next reading needs a screenshot. Once pixels were part of a verdict, the next needs them too."""
        cross_check = isinstance(refusal, Conflict) and self._screens.policy == "check"
        return refusal.pixels_may_help or cross_check or screen.pixels is not None
