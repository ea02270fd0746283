"""The handler of each kind of step."""

from collections.abc import Callable
from typing import Any

from replay.run import assertions, entry, gestures, pictures, switches, system
from replay.run.context import StepContext
from replay.run.state import StepState
from replay.scenario import steps

HANDLERS: dict[type[steps.Step], Callable[[StepContext, StepState, Any], None]] = {
    steps.Launch: system.launch,
    steps.Install: system.install,
    steps.Stop: system.stop,
    steps.OpenLink: system.open_link,
    steps.Press: system.press,
    steps.HideKeyboard: system.hide_keyboard,
    steps.Rotate: system.rotate,
    steps.Permission: system.permission,
    steps.Tap: gestures.touch,
    steps.DoubleTap: gestures.touch,
    steps.LongPress: gestures.touch,
    steps.Pinch: gestures.touch,
    steps.Swipe: gestures.swipe,
    steps.Drag: gestures.drag,
    steps.ScrollTo: gestures.scroll_to,
    steps.SetSwitch: switches.set_switch,
    steps.Type: entry.type_text,
    steps.Clear: entry.clear_field,
    steps.WaitFor: assertions.wait_for,
    steps.Read: assertions.read,
    steps.AssertVisible: assertions.assert_visible,
    steps.AssertNotVisible: assertions.assert_not_visible,
    steps.AssertText: assertions.assert_text,
    steps.AssertState: assertions.assert_state,
    steps.AssertCount: assertions.assert_count,
    steps.AssertToast: assertions.assert_toast,
    steps.AssertApp: assertions.assert_app,
    steps.Screenshot: pictures.screenshot,
    steps.AssertColor: pictures.assert_color,
    steps.AssertScreenshot: pictures.assert_screenshot,
}
