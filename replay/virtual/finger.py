"""A tester's finger. Unlike injected input, what it does shows in getevent."""

import time

from replay.virtual.android.keyboard import LETTERS, SYMBOLS
from replay.virtual.android.keys import CODES
from replay.virtual.android.panel import BUTTONS
from replay.virtual.android.system import System
from replay.virtual.android.touch import Track, glide, hold, lift
from replay.virtual.ui.view import Box, Point, View

PRESS = 0.05
MOST_SCROLLS = 30


class Finger:
    """Touches the phone. Methods that take a control's name wait for it to settle; those that take a point do not."""

    def __init__(self, system: System) -> None:
        self._system = system
        self.key_pause = 0.02  # seconds between two keys of the soft keyboard

    def _play(self, track: Track) -> None:
        self._system.touches.play(lift(track), injected=False)

    def _find(self, name: str) -> list[View]:
        with self._system as system:
            path = system.scene.find(name)
            if path is None:
                raise LookupError(f"There is no {name!r} on the {system.foreground.page} page.")
            return path

    def _box(self, name: str) -> Box:
        self._system.wait_idle()
        box = self._find(name)[-1].visible
        if box.empty:
            raise LookupError(f"{name!r} is scrolled out of sight.")
        return box

    def _aim(self, box: Box) -> Point:
        """A random point near the box's middle, as a person would hit it."""
        reach, (x, y) = min(box.width, box.height) // 8, box.centre
        return x + self._system.random.randint(-reach, reach), y + self._system.random.randint(-reach, reach)

    def tap(self, x: int, y: int) -> None:
        self._play(hold((x, y), PRESS))

    def tap_on(self, name: str) -> None:
        self.tap(*self._aim(self._box(name)))

    def double_tap(self, x: int, y: int) -> None:
        self._play(lift(hold((x, y), PRESS)) + hold((x + 2, y + 1), PRESS, start=PRESS + 0.1))

    def double_tap_on(self, name: str) -> None:
        self.double_tap(*self._aim(self._box(name)))

    def long_press(self, x: int, y: int, seconds: float = 0.7) -> None:
        self._play(hold((x, y), seconds))

    def long_press_on(self, name: str) -> None:
        self.long_press(*self._aim(self._box(name)))

    def swipe(self, x1: int, y1: int, x2: int, y2: int, seconds: float = 0.2, *, rest: float = 0) -> None:
        """Swipe between two points. Lifting at speed flings a list; resting for `rest` seconds first does not."""
        track = glide([((x1, y1), (x2, y2))], seconds, round(seconds * 60))
        self._play(track + hold((x2, y2), rest, start=seconds) if rest else track)

    def scroll(self, direction: str = "down", on: str = "list", part: float = 0.65) -> None:
        """Bring in what lies `down`, `up`, `left` or `right`, by a part of the named view's size."""
        box = self._box(on)
        across, down = {"down": (0, 1), "up": (0, -1), "right": (1, 0), "left": (-1, 0)}[direction]
        (x, y), dx, dy = box.centre, round(across * box.width * part / 2), round(down * box.height * part / 2)
        self.swipe(x + dx, y + dy, x - dx, y - dy, 0.25, rest=0.12)

    def scroll_to(self, name: str) -> None:
        """Scroll until the whole of a control shows."""
        for _ in range(MOST_SCROLLS):
            self._system.wait_idle()
            *parents, view = self._find(name)
            scroller = next((parent for parent in reversed(parents) if parent.scroll), None)
            if scroller is None or view.visible == view.box:
                return
            if scroller.axis == "row":
                self.scroll("left" if view.box.left < scroller.box.left else "right", scroller.name, 0.55)
            else:
                self.scroll("up" if view.box.top < scroller.box.top else "down", scroller.name)
        raise LookupError(f"{name!r} does not come into view.")

    def drag(self, x1: int, y1: int, x2: int, y2: int) -> None:
        """Press until the thing comes loose, move, and let go."""
        move = glide([((x1, y1), (x2, y2))], 0.3, 18, start=0.7)
        self._play(hold((x1, y1), 0.7) + move + hold((x2, y2), 0.1, start=1))

    def drag_onto(self, name: str, onto: str) -> None:
        self.drag(*self._box(name).centre, *self._box(onto).centre)

    def pinch(self, x: int, y: int, start: int, end: int) -> None:
        """Two fingers, from `start` pixels apart to `end`."""
        paths = [((x + side * start // 2, y), (x + side * end // 2, y)) for side in (-1, 1)]
        self._play([(0, (paths[0][0],)), *glide(paths, 0.3, 18, start=0.02)])

    def pinch_on(self, name: str, *, out: bool = True) -> None:
        box = self._box(name)
        near, far = box.width // 5, box.width * 3 // 5
        self.pinch(*box.centre, *((near, far) if out else (far, near)))

    def key(self, name: str) -> None:
        """A hardware button: power, volume_up or volume_down."""
        if name not in BUTTONS:
            raise ValueError(f"The phone has no {name!r} button. Choose from: {', '.join(BUTTONS)}.")
        with self._system as system:
            system.inputs.button(name, True, pressed := system.now)
        time.sleep(PRESS)
        with system:
            system.inputs.button(name, False, pressed + PRESS)
            system.keys.press(CODES[name], injected=False)

    def back(self) -> None:
        self._navigate("back")

    def home(self) -> None:
        self._navigate("home")

    def recents(self) -> None:
        self._navigate("recents")

    def _navigate(self, where: str) -> None:
        if not self._system.profile.gestures:
            self.tap_on(f"nav-{where}")
            return
        self._system.wait_idle()
        width, height = self._system.config.size
        if where == "back":
            self.swipe(4, height * 2 // 5, width // 3, height * 2 // 5 + 12, 0.15)
        else:
            self.swipe(width // 2, height - 6, width // 2 + 8, height * 2 // 3, 0.15, rest=0.5 * (where == "recents"))

    def rotate(self, rotation: int) -> None:
        """Turn the device, by quarter turns from its natural position. The display follows if auto-rotate is on."""
        with self._system as system:
            system.config.sensor_rotation = rotation % 4
            system.changed()

    def type(self, text: str) -> None:
        """Touch the soft keyboard's keys. A character that has none is picked from the suggestions."""
        self._system.wait_idle()
        keyboard = self._system.keyboard
        for char in text:
            symbol, letter = char in "".join(SYMBOLS), char.isascii() and char.lower() in "".join(LETTERS)
            if not (symbol or letter or char in " ,."):
                self.pick_suggestion(char)
                continue
            if (symbol or letter) and symbol != keyboard.symbols:
                self._press("symbols")
            if letter and char.isupper() != keyboard.shifted:
                self._press("shift")
            self._press(char)

    def pick_suggestion(self, text: str) -> None:
        """Enter text with one touch on the keyboard's top strip, as autocorrect, CJK input and paste do."""
        with self._system as system:
            system.keyboard.suggestion = text
            system.changed()
        self._press("suggestion")

    def erase(self, count: int = 1) -> None:
        for _ in range(count):
            self._press("delete")

    def action_key(self) -> None:
        self._system.wait_idle()
        self._press("action")

    def _press(self, key: str) -> None:
        self._play(hold(self._aim(self._find(f"key:{key}")[-1].visible), 0.03))
        time.sleep(self.key_pause)
