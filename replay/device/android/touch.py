"""Touches and keys, as calls to the on-device server."""

import math

from replay.base.errors import DeliveryUnknown, UsageError
from replay.base.keys import KEY_CODES
from replay.base.text import quoted
from replay.device.actions import DoubleTap, Drag, LongPress, Pinch, PressKey, Swipe, Tap, Touch
from replay.device.adb.link import Link
from replay.device.android.automator.client import Automator, Call
from replay.device.android.automator.selectors import selector
from replay.device.android.delivery import Dispatch
from replay.device.failures import NotSent, at_most_once
from replay.screen import Point

# Longer than a frame, for games that poll the touch state. uiautomator2 holds for 100 ms, and `input tap` not at all.
TAP_MS = 20
# Android wants 40 to 300 ms between the taps; starting the command that pauses adds to this.
DOUBLE_TAP_GAP = 0.05
# Each down and up waits for window animations, which has taken this long behind a splash screen.
_SLOWEST_TAP = 10.0
# A step of a gesture takes at least this long.
_STEP_SECONDS = 0.005
# Each also waits for its frame, so a path can take this many times its least time.
_FRAME_FACTOR = 5
_FLING_STEPS = 12
# Resting for this many steps outlasts the 100 ms over which Android measures velocity.
_SLOW_STEPS = 24
# Fingers keep this share of a box's side away from its edges, where the system has gestures of its own.
_PINCH_MARGIN = 0.1


class TouchInput:
    def __init__(self, link: Link, automator: Automator, long_press_seconds: float) -> None:
        self._automator = automator
        self._link = link
        self._hold = long_press_seconds * 1.5 + 0.1

    def perform(self, action: Touch | PressKey) -> None:
        match action:
            case Tap(point):
                self.send(_click(point, TAP_MS))
            case DoubleTap(point):
                tap = _click(point, TAP_MS)
                self.send(tap, pause(DOUBLE_TAP_GAP), tap, lasting=_SLOWEST_TAP)
            case LongPress(point, seconds):
                hold = seconds or self._hold
                self.send(_click(point, round(hold * 1000)), lasting=hold)
            case Swipe(start, end, fling=True):
                self.send(("swipe", *start, *end, _FLING_STEPS))
            case Swipe(start, end):
                # One leg moves, and two rest.
                self.send(_path(start, end, end, end, steps=_SLOW_STEPS // 2))
            case Drag(start, end):
                # The server's own `drag` knows only the default long-press timeout, and lets go short of the end.
                rests = math.ceil(self._hold / ((_SLOW_STEPS - 1) * _STEP_SECONDS))
                self.send(_path(*[start] * (rests + 1), end, end), lasting=self._hold * _FRAME_FACTOR)
            case Pinch():
                self.send(_pinch(action))
            case PressKey(key):
                self.send(("pressKeyCode", key_code(key)))

    def send(self, *calls: Call, lasting: float = 0) -> None:
        """Send the calls once, in one request that first forgets the latest toast."""
        dispatch = Dispatch(self._link, self._automator)
        try:
            with at_most_once():
                seconds = self._link.timeouts.call + lasting
                _, is_lit, *results = self._automator.call(
                    ("clearLastToast",), ("isScreenOn",), *calls, seconds=seconds
                )
        except DeliveryUnknown:
            if dispatch.was_lost():
                raise NotSent("the input was lost on its way") from None
            raise
        if is_lit is False:
            # A request cannot be made conditional on a lit screen. This way, a failure is not blamed on the app.
            raise DeliveryUnknown("the screen went off as the input was on its way")
        if False in results:
            # Android also says this of input that closed the window which received it.
            raise DeliveryUnknown("Android did not confirm the input")


def key_code(key: str) -> int:
    if key not in KEY_CODES:
        raise UsageError(f"there is no key {quoted(key)}; the keys are {', '.join(KEY_CODES)}")
    return KEY_CODES[key]


def pause(seconds: float) -> Call:
    """A call that waits on the phone, where neither a busy host nor a slow link can stretch the wait.

    The call's time limit ends it, since the server would notice the end of `sleep` only at the next multiple of 100 ms.
    Android 7 has no time limit, and notices at once.
    """
    return "executeShellCommand", f"sleep {seconds:g}", round(seconds * 1000)


def _click(point: Point, milliseconds: int) -> Call:
    return "click", *point, milliseconds


def _path(*points: Point, steps: int = _SLOW_STEPS) -> Call:
    return "swipePoints", [coordinate for point in points for coordinate in point], steps


def _pinch(pinch: Pinch) -> Call:
    # The call demands a selector, but never looks it up.
    return "gesture", selector(), *({"x": x, "y": y} for x, y in pinch_points(pinch)), _SLOW_STEPS


def pinch_points(pinch: Pinch) -> list[Point]:
    """Where two fingers start, and where they end: along the box's longer side, at a distance changed by the scale."""
    wide = 0.5 - _PINCH_MARGIN
    spreads = (wide / pinch.scale, wide) if pinch.scale > 1 else (wide, wide * pinch.scale)
    along = [0.5 + side * spread for spread in spreads for side in (-1, 1)]
    across = pinch.box.width >= pinch.box.height
    return [pinch.box.at(share, 0.5) if across else pinch.box.at(0.5, share) for share in along]
