"""What the fingers did between the first one landing and the last one lifting."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from replay.record.touch.contacts import Position
from replay.record.touch.listing import InputDevice, Raw

# Android's own, from ViewConfiguration.
TOUCH_SLOP_DP = 8
LONG_PRESS_SECONDS = 0.4
DOUBLE_TAP_GAP_SECONDS = (0.04, 0.3)
DOUBLE_TAP_SLOP_DP = 100
FLING_DP_PER_SECOND = 50
# VelocityTracker looks this far back, and takes a finger that was silent for the shorter time to have stopped.
_VELOCITY_SECONDS = 0.1
_STOPPED_SECONDS = 0.04
# ScaleGestureDetector starts once the span has changed by twice the slop.
_SPAN_SLOP_DP = 2 * TOUCH_SLOP_DP

Kind = Literal[
    "tap", "double_tap", "long_press", "swipe", "drag", "pinch", "multi_finger_tap", "key", "cancelled", "unfinished"
]


class Sample(NamedTuple):
    time: float | None
    position: Position


Stroke = list[Sample]
"""One finger's path. Its last sample is the moment of lifting."""


@dataclass(frozen=True, kw_only=True)
class Gesture:
    kind: Kind
    device: InputDevice = field(repr=False)
    began: float | None = None
    """On the device's clock; None where the log has no times."""
    ended: float | None = None
    starts: tuple[Raw, ...] = ()
    """Where each finger landed."""
    ends: tuple[Raw, ...] = ()
    fingers: int = 0
    """The most that were down at once."""
    placed: bool = True
    """False if the panel left out an axis whose earlier value was never seen."""
    complete: bool = True
    held: bool = False
    """The finger stayed for a long press before it moved, which is how things are picked up."""
    rested: float = 0.0
    """Seconds for which the finger kept still before it lifted."""
    scale: float = 1.0
    key: str = ""
    text: str = field(default="", repr=False)
    """The character that the key gives on a US layout."""

    @property
    def seconds(self) -> float | None:
        return None if self.began is None or self.ended is None else max(0.0, self.ended - self.began)


class _Path:
    """A stroke in dp, with the axes that came late filled in."""

    def __init__(self, stroke: Stroke, dp_per_unit: tuple[float, float]) -> None:
        xs, ys = ([sample.position[axis] for sample in stroke] for axis in (0, 1))
        self.placed = xs[-1] is not None and ys[-1] is not None
        self.raw: list[Raw] = list(zip(_filled(xs), _filled(ys), strict=True))
        self.points = [(x * dp_per_unit[0], y * dp_per_unit[1]) for x, y in self.raw]
        self.times = [sample.time or 0.0 for sample in stroke]

    def still_for(self, *, at_end: bool) -> float | None:
        """Seconds spent within the slop of the first or last point; None if the finger never left it."""
        samples = list(zip(self.times, self.points, strict=True))
        if at_end:
            samples.reverse()
        (first, origin), last_inside = samples[0], samples[0][0]
        for time, point in samples:
            if math.dist(point, origin) > TOUCH_SLOP_DP:
                return abs((last_inside if at_end else time) - first)
            last_inside = time
        return None

    @property
    def flung(self) -> bool:
        lifted, last = self.times[-1], self.times[-2]
        if lifted - last > _STOPPED_SECONDS:
            return False
        first = next(index for index, time in enumerate(self.times) if last - time <= _VELOCITY_SECONDS)
        return math.dist(self.points[first], self.points[-1]) > FLING_DP_PER_SECOND * (last - self.times[first])


def recognise(
    strokes: list[Stroke], device: InputDevice, dp_per_unit: tuple[float, float], long_press: float, *, complete: bool
) -> Gesture:
    paths = [_Path(stroke, dp_per_unit) for stroke in strokes]
    began, ended = strokes[0][0].time, max((stroke[-1].time for stroke in strokes), key=lambda time: time or 0.0)
    gesture = Gesture(
        kind="tap",
        device=device,
        began=began,
        ended=ended,
        starts=tuple(path.raw[0] for path in paths),
        ends=tuple(path.raw[-1] for path in paths),
        placed=all(path.placed for path in paths),
        complete=complete,
    )
    lasted_long = (gesture.seconds or 0.0) >= long_press
    moving = [(path, wait) for path in paths if (wait := path.still_for(at_end=False)) is not None]
    if not moving:
        if len(paths) == 1 and lasted_long:
            return replace(gesture, kind="long_press")
        if not complete:
            return replace(gesture, kind="unfinished")
        return gesture if len(paths) == 1 else replace(gesture, kind="multi_finger_tap")
    if len(paths) > 1 and (scale := _pinch_scale(paths[0], paths[1])):
        return replace(gesture, kind="pinch", scale=scale)
    path, wait = moving[0]
    held = wait >= long_press
    dragged = held or (lasted_long and not path.flung)
    return replace(gesture, kind="drag" if dragged else "swipe", held=held, rested=path.still_for(at_end=True) or 0.0)


def double_tap(first: Gesture, second: Gesture, dp_per_unit: tuple[float, float]) -> Gesture | None:
    """The two as one, if Android would take them for a double tap."""
    if first.kind != "tap" or second.kind != "tap" or first.device is not second.device:
        return None
    if first.ended is None or second.began is None:
        return None
    shortest, longest = DOUBLE_TAP_GAP_SECONDS
    apart = math.hypot(*((second.starts[0][axis] - first.starts[0][axis]) * dp_per_unit[axis] for axis in (0, 1)))
    if shortest <= round(second.began - first.ended, 6) <= longest and apart <= DOUBLE_TAP_SLOP_DP:
        return replace(first, kind="double_tap", ended=second.ended)
    return None


def _pinch_scale(one: _Path, other: _Path) -> float | None:
    """The scale of a pinch, or None. Fingers that move together drift apart, so a pinch must outweigh their travel."""
    before, after = math.dist(one.points[0], other.points[0]), math.dist(one.points[-1], other.points[-1])
    middles = [[(one.points[end][axis] + other.points[end][axis]) / 2 for axis in (0, 1)] for end in (0, -1)]
    if before > 0 and after > 0 and abs(after - before) > max(_SPAN_SLOP_DP, math.dist(*middles)):
        return after / before
    return None


def _filled(values: list[int | None]) -> list[float]:
    first = next((value for value in values if value is not None), 0)
    return [first if value is None else value for value in values]
