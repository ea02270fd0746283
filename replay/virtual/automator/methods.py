"""The server's JSON-RPC methods. Each is the snake_case form of its Java name."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from itertools import pairwise

from replay.virtual.android.keys import CODES, CTRL
from replay.virtual.android.system import System
from replay.virtual.android.touch import Track, glide, hold, lift
from replay.virtual.automator import selectors
from replay.virtual.automator.selectors import Selector
from replay.virtual.profiles import Habit
from replay.virtual.ui import paint
from replay.virtual.ui.view import Node, Point

STEP, FRAME_STEP = 0.005, 0.017
CLICK = 0.1
START, SLOW_START, WAIT_POLL = 0.01, 0.3, 0.1
FINGER_HALF_WIDTH = 20
SCROLL_STEPS, MOST_SWIPES = 55, 30
_KEY_NAMES = {
    **{name: name for name in ("home", "back", "menu", "search", "enter", "del", "camera", "power")},
    **{f"volume_{name}": f"volume_{name}" for name in ("up", "down", "mute")},
    **{name: f"dpad_{name}" for name in ("left", "right", "up", "down", "center")},
    "delete": "del",
    "recent": "app_switch",
}
_ORIENTATIONS = {"n": 0, "l": 1, "u": 2, "r": 3}


class JavaError(Exception):
    """An exception on the server. Its message is `class: detail`."""


class Readings:
    """Methods that send no input."""

    def __init__(self, system: System) -> None:
        self._system = system
        self._step = FRAME_STEP if Habit.SLOW_INJECTION in system.profile.habits else STEP
        self._request = threading.local()
        self._configuration = {
            "actionAcknowledgmentTimeout": 500,
            "keyInjectionDelay": 0,
            "scrollAcknowledgmentTimeout": 200,
            "uiAutomationFlags": 0,
            "waitForIdleTimeout": 0,
            "waitForSelectorTimeout": 0,
        }

    def _begin_request(self) -> None:
        """Reset the request's clock. Its gestures follow each other by that clock, however busy the host is."""
        self._request.clock = None

    def _find_all(self, selector: Selector) -> list[Node]:
        with self._system as system:
            return selectors.find_all(selector, system.scene.roots(active_only=not selectors.is_plain(selector)))

    def _find(self, selector: Selector) -> Node:
        if found := self._find_all(selector):
            return found[0]
        raise JavaError(f"androidx.test.uiautomator.UiObjectNotFoundException: UiSelector[{selector}]")

    def _wait(self, condition: Callable[[], bool], milliseconds: float) -> bool:
        deadline = time.monotonic() + milliseconds / 1000
        while not condition():
            if time.monotonic() >= deadline or self._system.closed.wait(0.02):
                return False
        return True

    def ping(self) -> str:
        return "pong"

    def dump_window_hierarchy(self, compressed: bool, max_depth: int = 50, root_in_active: bool = False) -> str:
        with self._system as system:
            for window in system.scene.reachable:
                for view in (view for view in window.root.walk() if view.text and view.visible.empty):
                    system.log("I", "AccessibilityNodeInfoDumper", f"Skipping invisible child: text: {view.text};")
            return system.scene.dump(max_depth, root_in_active)

    def take_screenshot(self, scale: float, quality: int) -> bytes | None:
        with self._system as system:
            frame = system.scene.frame
            if frame and "folded" in system.faults and system.profile.api <= 33:
                frame = paint.Frame(frame.size)
        return paint.jpeg(frame, scale, quality) if frame else None

    def device_info(self) -> dict[str, object]:
        with self._system as system:
            scene = system.scene
            if system.profile.api >= 37:
                raise JavaError("java.lang.IllegalStateException: ApplicationSharedMemory not initialized")
            return {
                "currentPackageName": scene.focus.package if scene.focus else None,
                "displayHeight": scene.size[1],
                "displayRotation": scene.rotation,
                "displaySizeDpX": round(scene.size[0] / scene.scale),
                "displaySizeDpY": round(scene.size[1] / scene.scale),
                "displayWidth": scene.size[0],
                "productName": f"virtual_{system.profile.name}",
                "screenOn": system.awake,
                "sdkInt": system.profile.api,
                "naturalOrientation": scene.rotation % 2 == 0,
            }

    def get_configurator(self) -> dict[str, int]:
        return self._configuration

    def set_configurator(self, values: dict[str, int]) -> dict[str, int]:
        self._configuration.update(values)
        return self._configuration

    def wait_for_idle(self, milliseconds: float) -> None:
        self._system.wait_idle(milliseconds / 1000)

    def get_last_toast(self) -> str | None:
        with self._system as system:
            return system.prompts.last_toast

    def clear_last_toast(self) -> None:
        self._system.prompts.last_toast = None

    def execute_shell_command(self, command: str, milliseconds: int) -> dict[str, object]:
        """Run `sleep`, the only command known here.

        Java's timed `waitFor` looks ten times a second, and once more at its time limit.
        """
        lasts = float(command.removeprefix("sleep ")) + (SLOW_START if "overloaded" in self._system.faults else START)
        limit = (milliseconds + 1) / 1000
        seconds = min(math.ceil(lasts / WAIT_POLL) * WAIT_POLL, limit)
        self._request.clock = end = (self._request.clock or self._system.uptime()) + seconds
        self._system.closed.wait(max(0, end - self._system.uptime()))
        return {"stdout": "", "stderr": "", "returnCode": 0 if lasts <= limit else -1}

    def get_clipboard(self) -> str | None:
        return self._system.clipboard

    def set_clipboard(self, label: str | None, text: str) -> None:
        with self._system as system:
            system.clipboard = text

    def is_screen_on(self) -> bool:
        return self._system.awake

    def exist(self, selector: Selector) -> bool:
        return bool(self._find_all(selector))

    def count(self, selector: Selector) -> int:
        return len(self._find_all(selector))

    def obj_info(self, selector: Selector) -> dict[str, object]:
        return selectors.describe(self._find(selector))

    def obj_info_of_all_instances(self, selector: Selector) -> list[dict[str, object]]:
        return [selectors.describe(node) for node in self._find_all(selector)]

    def get_text(self, selector: Selector) -> str:
        return self._find(selector).attributes.get("text", "")

    def wait_for_exists(self, selector: Selector, milliseconds: float) -> bool:
        return self._wait(lambda: self.exist(selector), milliseconds)

    def wait_until_gone(self, selector: Selector, milliseconds: float) -> bool:
        return self._wait(lambda: not self.exist(selector), milliseconds)


class Methods(Readings):
    """The readings, and the methods that act."""

    def _play(self, track: Track) -> bool:
        self._request.clock = self._system.touches.play(lift(track), injected=True, start=self._request.clock)
        return True

    def _glide(self, paths: Sequence[tuple[Point, Point]], steps: int) -> bool:
        return self._play(glide(paths, steps * self._step, steps))

    def click(self, x: float, y: float, milliseconds: float = CLICK * 1000) -> bool:
        return min(x, y) >= 0 and self._play(hold((int(x), int(y)), milliseconds / 1000))

    def long_click(self, x: float, y: float) -> bool:
        return self.click(x, y, self._system.config.long_press * 1000)

    def swipe(self, x1: float, y1: float, x2: float, y2: float, steps: int) -> bool:
        return self.swipe_points([x1, y1, x2, y2], steps)

    def swipe_points(self, numbers: list[float], steps: int) -> bool:
        points = [(int(x), int(y)) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
        # Each leg makes one move fewer than it has steps, and the finger lifts at the last point.
        moves = [places for leg in pairwise(points) for _, places in glide([leg], 0, steps)[1:-1]]
        places = [(points[0],), *moves, (points[-1],)]
        return self._play([(at * self._step, place) for at, place in enumerate(places)])

    def drag(self, x1: float, y1: float, x2: float, y2: float, steps: int) -> bool:
        start, end, wait = (int(x1), int(y1)), (int(x2), int(y2)), 1.5 * self._system.config.long_press
        move = glide([(start, end)], steps * self._step, steps, wait)
        return self._play(hold(start, wait) + move + hold(end, 0.1, move[-1][0]))

    def inject_input_event(self, action: int, x: float, y: float, meta: int) -> bool:
        with self._system as system:
            system.touches.inject(() if action == 1 else ((int(x), int(y)),))
        return True

    def gesture(self, selector: Selector, *arguments: dict[str, int] | int) -> bool:
        start1, start2, end1, end2 = ((int(p["x"]), int(p["y"])) for p in arguments if isinstance(p, dict))
        (steps,) = (number for number in arguments if isinstance(number, int))
        return self._glide([(start1, end1), (start2, end2)], steps)

    def _pinch_paths(self, selector: Selector, percent: int) -> list[tuple[Point, Point]]:
        box = self._find(selector).box
        if not 0 <= percent <= 100:
            raise JavaError("java.lang.IllegalArgumentException: Percent must be between 0 and 100")
        if box.width <= 2 * FINGER_HALF_WIDTH:
            raise JavaError("java.lang.IllegalStateException: Object width is too small for operation")
        (x, y), reach = box.centre, box.width // 2 * percent // 100
        return [((x + side * FINGER_HALF_WIDTH, y), (x + side * reach, y)) for side in (-1, 1)]

    def pinch_out(self, selector: Selector, percent: int, steps: int) -> bool:
        return self._glide(self._pinch_paths(selector, percent), steps)

    def pinch_in(self, selector: Selector, percent: int, steps: int) -> bool:
        return self._glide([(outer, inner) for inner, outer in self._pinch_paths(selector, percent)], steps)

    def _scroll(self, selector: Selector, vertical: bool, steps: int, sign: int) -> bool:
        box, before = self._find(selector).box, self.dump_window_hierarchy(False)
        x, y = box.centre
        dx, dy = (0, sign * box.height * 2 // 5) if vertical else (sign * box.width * 2 // 5, 0)
        self._glide([((x + dx, y + dy), (x - dx, y - dy))], steps)
        self._system.closed.wait(self._configuration["scrollAcknowledgmentTimeout"] / 1000)
        return self.dump_window_hierarchy(False) != before

    def scroll_forward(self, selector: Selector, vertical: bool, steps: int) -> bool:
        return self._scroll(selector, vertical, steps, 1)

    def scroll_backward(self, selector: Selector, vertical: bool, steps: int) -> bool:
        return self._scroll(selector, vertical, steps, -1)

    def scroll_to_beginning(self, selector: Selector, vertical: bool, most: int, steps: int) -> bool:
        return any(not self.scroll_backward(selector, vertical, steps) for _ in range(most))

    def scroll_to_end(self, selector: Selector, vertical: bool, most: int, steps: int) -> bool:
        return any(not self.scroll_forward(selector, vertical, steps) for _ in range(most))

    def scroll_to(self, selector: Selector, target: Selector, vertical: bool) -> bool:
        """UiScrollable.scrollIntoView: look, go to the beginning, then search forwards."""
        if not self.exist(target):
            self.scroll_to_beginning(selector, vertical, MOST_SWIPES, SCROLL_STEPS)
        for _ in range(MOST_SWIPES):
            if self.exist(target) or not self.scroll_forward(selector, vertical, SCROLL_STEPS):
                break
        return self.exist(target)

    def set_text(self, selector: Selector, text: str | None) -> bool:
        node = self._find(selector)
        if selectors.is_plain(selector):
            self.click(*node.box.centre)
        return self._replace_text(node, text or "") or selectors.is_plain(selector)

    def clear_text_field(self, selector: Selector) -> None:
        self._replace_text(self._find(selector), "")

    def _replace_text(self, node: Node, text: str) -> bool:
        """ACTION_SET_TEXT, which goes through accessibility: it needs neither focus nor the right to inject."""
        editor = node.view.editor if node.view else None
        with self._system as system:
            system.log("D", "UiObject", f"Setting text to '{text}'.")
            system.record("text", True, target=editor.key if editor else "", stray=editor is None, text=text)
            ignored = editor and editor.flutter and node.attributes["focused"] == "false"
            if editor and not ignored and not system.foreground.frozen:
                system.foreground.edit(editor.key, text)
                system.changed()
        return editor is not None

    def press_key(self, name: str) -> bool:
        return name.lower() in _KEY_NAMES and self.press_key_code(CODES[_KEY_NAMES[name.lower()]])

    def press_key_code(self, code: int, meta: int = 0) -> bool:
        with self._system as system:
            system.log("D", "UiDevice", f"Pressing keycodes [{code}] with modifier {meta}.")
            system.keys.press(code, meta)
        return True

    def paste_clipboard(self) -> None:
        self.press_key_code(CODES["v"], CTRL)

    def clear_input_text(self) -> None:
        self.press_key_code(CODES["a"], CTRL)
        self.press_key_code(CODES["del"])

    def wake_up(self) -> None:
        if not self._system.awake:
            self.press_key_code(CODES["wakeup"])

    def sleep(self) -> None:
        if self._system.awake:
            self.press_key_code(CODES["sleep"])

    def set_orientation(self, name: str) -> None:
        self._freeze(_ORIENTATIONS.get(name[:1].lower(), 0))

    def freeze_rotation(self, frozen: bool) -> None:
        self._freeze(self._system.config.rotation if frozen else None)

    def _freeze(self, rotation: int | None) -> None:
        with self._system as system:
            system.config.freeze_rotation(rotation)
            system.changed()
