"""A gesture on the host's clock and in a screen's pixels, and the action that it amounts to."""

import math
from dataclasses import dataclass

from replay.base.keys import KEY_CODES
from replay.device import actions
from replay.record.intents import navigation_key
from replay.record.live.keys import Key, hardware_key, soft_key
from replay.record.touch.display import Display
from replay.record.touch.gestures import Gesture
from replay.record.touch.log import direction
from replay.screen import Point, Rect, Screen

# The strips in which Android's gesture navigation takes a swipe. The sides are adjustable; this is the usual most.
_SIDE_DP = 30
_BOTTOM_DP = 32
_TOP_DP = 24
_RECENTS_REST_SECONDS = 0.25


class Unreplayable(Exception):
    """The gesture has no step. Its text says why."""


@dataclass(frozen=True)
class Touch:
    gesture: Gesture
    down: float
    up: float
    late: bool = False
    """Its events were held up on the way, so its times are not to be trusted."""

    def starts(self, display: Display, screen: Screen) -> list[Point]:
        return [display.turned(screen.rotation).point(self.gesture.device, raw) for raw in self.gesture.starts]

    def ends(self, display: Display, screen: Screen) -> list[Point]:
        return [display.turned(screen.rotation).point(self.gesture.device, raw) for raw in self.gesture.ends]


def action_of(touch: Touch, display: Display, screen: Screen, *, gesture_navigation: bool) -> actions.Action:
    gesture = touch.gesture
    if gesture.kind == "key":
        if gesture.key not in KEY_CODES:
            raise Unreplayable(f"a scenario cannot press the key {gesture.key if not gesture.text else 'typed'}")
        return actions.PressKey(gesture.key)
    if sorted(screen.size) != sorted(display.size):
        raise Unreplayable("the screen has changed its size, as a fold does; put it back, or start a new recording")
    starts, ends = touch.starts(display, screen), touch.ends(display, screen)
    if gesture.kind in ("cancelled", "unfinished"):
        raise Unreplayable("a touch was cut short, by a palm or by lost events")
    if not gesture.placed:
        raise Unreplayable("the touchscreen did not say where the finger landed; undo that on the phone and try again")
    if gesture.kind == "pinch" and gesture.fingers == 2:
        xs, ys = zip(*starts, *ends, strict=True)
        return actions.Pinch(Rect(min(xs), min(ys), max(xs), max(ys)).clip(screen.bounds), gesture.scale)
    if gesture.fingers > 1:
        raise Unreplayable(f"a replay has one finger, or two for a pinch, and that gesture took {gesture.fingers}")
    start, end = starts[0], ends[0]
    dp = display.density / 160
    if gesture.kind in ("swipe", "drag") and not gesture.held:
        if gesture_navigation and (key := _edge_key(start, end, gesture.rested, screen, dp)):
            return actions.PressKey(key)
        if start[1] < _TOP_DP * dp and direction(start, end) == "down":
            raise Unreplayable("a replay cannot pull down the notification shade")
    if not screen.bounds.holds(start):
        raise Unreplayable("the touch was outside the picture")
    match gesture.kind:
        case "tap":
            return actions.Tap(start)
        case "double_tap":
            return actions.DoubleTap(start)
        case "long_press":
            return actions.LongPress(start, gesture.seconds)
        case "drag" if gesture.held:
            return actions.Drag(start, end)
    if math.dist(start, end) < 1:
        raise Unreplayable("the finger came back to where it started, and a replay moves it in a straight line")
    return actions.Swipe(start, end, fling=gesture.kind == "swipe")


def _edge_key(start: Point, end: Point, rested: float, screen: Screen, dp: float) -> str | None:
    width, height = screen.size
    way = direction(start, end)
    if start[1] >= height - _BOTTOM_DP * dp:
        if way in ("left", "right"):
            raise Unreplayable("a swipe along the bottom edge switches to whichever app came before")
        if way == "up":
            return "recents" if rested >= _RECENTS_REST_SECONDS else "home"
    from_left, from_right = start[0] < _SIDE_DP * dp, start[0] >= width - _SIDE_DP * dp
    return "back" if (from_left and way == "right") or (from_right and way == "left") else None


@dataclass(frozen=True)
class TouchReader:
    display: Display
    gesture_navigation: bool

    def action(self, touch: Touch, screen: Screen) -> actions.Action:
        """The action that the touch amounts to. Raises Unreplayable if there is none."""
        return action_of(touch, self.display, screen, gesture_navigation=self.gesture_navigation)

    def keys(self, touch: Touch, screen: Screen) -> list[Key]:
        gesture = touch.gesture
        if gesture.kind == "key":
            return [key] if (key := hardware_key(gesture, screen)) else []
        # Thumbs overlap, so one gesture may hold several keys.
        keys = [key for point in touch.starts(self.display, screen) if (key := soft_key(screen, point))]
        if not keys or gesture.kind in ("tap", "multi_finger_tap"):
            return keys
        # A glide, or a long press for an accent, types something that no key's label tells.
        return [] if self.is_press(touch, screen) else [Key("character")]

    def is_press(self, touch: Touch, screen: Screen) -> bool:
        try:
            return presses_key(self.action(touch, screen), screen)
        except Unreplayable:
            return touch.gesture.kind == "key"


def presses_key(action: actions.Action, screen: Screen) -> bool:
    """Whether the action presses a key: a hardware key, a button of the navigation bar, or an edge swipe."""
    if isinstance(action, actions.Tap):
        return navigation_key(screen, action.point) is not None
    return isinstance(action, actions.PressKey)
