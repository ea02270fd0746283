"""What a touch means on a given screen of one device."""

from dataclasses import dataclass

from replay.device import actions
from replay.record.intents import navigation_key
from replay.record.live.keys import Key, hardware_key, soft_key
from replay.record.live.touches import Touch, Unreplayable, action_of
from replay.record.touch.display import Display
from replay.screen import Screen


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
