"""Key events, from the hardware buttons or injected."""

import string

from replay.virtual.android.apps import AppHost
from replay.virtual.android.prompts import Prompts
from replay.virtual.profiles import Habit

_PUNCTUATION = {55: ",<", 56: ".>", 62: "  ", 68: "`~", 69: "-_", 70: "=+", 71: "[{", 72: "]}", 73: "\\|", 74: ";:"}
CHARACTERS = {  # what a key code types, without and with shift
    **{7 + at: digit + ")!@#$%^&*("[at] for at, digit in enumerate(string.digits)},
    **{29 + at: letter + letter.upper() for at, letter in enumerate(string.ascii_lowercase)},
    **_PUNCTUATION,
    17: "**",
    18: "##",
    75: "'\"",
    76: "/?",
    77: "@@",
    81: "++",
}
CODES = {
    **{CHARACTERS[code][0]: code for code in (*range(7, 17), *range(29, 55))},
    "home": 3,
    "back": 4,
    "dpad_up": 19,
    "dpad_down": 20,
    "dpad_left": 21,
    "dpad_right": 22,
    "dpad_center": 23,
    "volume_up": 24,
    "volume_down": 25,
    "power": 26,
    "camera": 27,
    "tab": 61,
    "space": 62,
    "enter": 66,
    "del": 67,
    "menu": 82,
    "search": 84,
    "escape": 111,
    "forward_del": 112,
    "ctrl_left": 113,
    "move_home": 122,
    "move_end": 123,
    "volume_mute": 164,
    "app_switch": 187,
    "sleep": 223,
    "wakeup": 224,
    "paste": 279,
}
NAMES = {code: name for name, code in CODES.items()}
SHIFT, CTRL = 0x1, 0x1000


class Keys:
    def __init__(self, system: AppHost, prompts: Prompts) -> None:
        self.system, self._prompts = system, prompts

    def press(self, code: int, meta: int = 0, *, injected: bool = True) -> None:
        system, name = self.system, NAMES.get(code, str(code))
        if injected:
            system.check_injection()
        system.note_input("KeyEvent")
        system.record("key", injected, target=f"ctrl+{name}" if meta & CTRL else name)
        if name == "wakeup" or (name == "power" and not system.awake):
            system.wake()
        elif name in ("power", "sleep"):
            system.sleep()
        elif system.locked:
            if name == "menu":
                system.dismiss_keyguard()
        elif name in ("back", "home", "app_switch"):
            {"back": self.back, "home": self.home, "app_switch": self.recents}[name]()
        elif self._field_has_focus():
            self._edit(name, code, meta)
        system.changed()

    def type(self, text: str) -> None:
        """Characters injected as key events, which go to whatever has focus."""
        self.system.check_injection()
        focus = self.system.foreground.focus if self._field_has_focus() else None
        self.system.record("text", True, target=focus.key if focus else "", stray=not focus, text=text)
        for char in text if focus else "":
            self.system.keyboard.enter(char)

    def _field_has_focus(self) -> bool:
        window = self.system.scene.focus
        return window is not None and any(view.focused for view in window.root.walk())

    def _edit(self, name: str, code: int, meta: int) -> None:
        keyboard = self.system.keyboard
        if name == "paste" or (meta & CTRL and name == "v"):
            keyboard.enter(self.system.clip.text if self.system.clip else "")
        elif meta & CTRL:
            keyboard.all_selected = name == "a"
        elif name in ("del", "forward_del"):
            keyboard.enter("", erase=int(name == "del"))
        elif name in ("enter", "tab"):
            focus = self.system.foreground.focus
            if Habit.ENTER_IS_NO_ACTION not in self.system.profile.habits or (focus and focus.action == "next"):
                keyboard.act()
        elif name == "escape":
            keyboard.hide()
        elif code in CHARACTERS:
            keyboard.enter(CHARACTERS[code][meta & SHIFT])

    def back(self) -> None:
        system = self.system
        if system.locked or self._prompts.back():
            return
        if system.keyboard.shown:
            system.keyboard.hide()
        elif not system.foreground.frozen and not system.foreground.back():
            system.go_home()

    def home(self) -> None:
        if not self.system.locked:
            self.system.go_home()

    def recents(self) -> None:
        if not self.system.locked:
            self.system.go_home("recents")
