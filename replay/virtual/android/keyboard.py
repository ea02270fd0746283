"""The soft keyboard, and editing of the field that has focus. The caret is always at the end."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from replay.virtual.android.core import Core
from replay.virtual.profiles import GBOARD
from replay.virtual.ui.layout import Layout
from replay.virtual.ui.view import Box, Editor, Handler, View, Window
from replay.virtual.ui.widgets import DARK, LIGHT, Kit, column, row, stack

LETTERS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
SYMBOLS = ("1234567890", "@#$_&-+()/", "*\"':;!?")
OPENING = 0.12
PASSWORD_ECHO = 1.5  # Android shows the character just typed into a password field for this long


class Editable(Protocol):
    """What the keyboard needs of the app in front."""

    fields: dict[str, str]
    focus: Editor | None
    frozen: bool

    def edit(self, key: str, text: str) -> None: ...


class Keyboard:
    def __init__(self, system: Core, foreground: Callable[[], Editable]) -> None:
        self.system = system
        self._foreground = foreground
        self.shown = False
        self.symbols = False
        self.shifted = False
        self.all_selected = False
        self.suggestion = ""
        self.focused_at = 0.0
        self._wanted = False
        self._must_reveal = False
        self._echo_until = 0.0

    @property
    def echoes(self) -> bool:
        return self.system.now < self._echo_until

    @property
    def box(self) -> Box:
        config = self.system.config
        height = min(round(250 * config.scale), config.content.height // 2)
        return config.content._replace(top=config.content.bottom - height, bottom=config.screen.bottom)

    @property
    def overlap(self) -> float:
        """How much of the app's area it covers, in dp."""
        return (self.system.config.content.bottom - self.box.top) / self.system.config.scale if self.shown else 0

    def focus(self, editor: Editor) -> None:
        self._foreground().focus = editor
        self.focused_at = self.system.now
        self.symbols = self.shifted = self.all_selected = False
        self._wanted = self._must_reveal = True
        self._echo_until = 0
        if not self.shown:
            self.system.after(OPENING, self._open)

    def _open(self) -> None:
        self.shown = self._must_reveal = self._wanted

    def hide(self) -> None:
        self.shown = self._wanted = False

    def reveal(self, root: View, offsets: dict[str, float]) -> bool:
        """Scroll a newly focused field into view, and say whether that moved anything."""
        wanted, self._must_reveal = self._must_reveal, False
        for scroller in (view for view in root.walk() if wanted and view.scroll and view.axis == "column"):
            for view in scroller.walk():
                hidden = max(0, view.box.bottom - scroller.box.bottom) + min(0, view.box.top - scroller.box.top)
                if view.focused and hidden:
                    offsets[scroller.scroll] += hidden
                    return True
        return False

    def enter(self, text: str, erase: int = 0) -> None:
        app = self._foreground()
        if app.focus and not app.frozen:
            kept = "" if self.all_selected else app.fields.get(app.focus.key, "")
            app.edit(app.focus.key, kept[: max(0, len(kept) - erase)] + text)
        self.all_selected, self._echo_until = False, 0
        self.system.changed()

    def act(self) -> None:
        """The action key: on to the next field, or close."""
        focus, window = self._foreground().focus, self.system.scene.focus
        editors = [view.editor for view in window.root.walk() if view.editor] if window else []
        if focus and focus.action == "next" and focus in editors[:-1]:
            self.focus(editors[editors.index(focus) + 1])
        else:
            self.hide()

    def _type(self, text: str) -> None:
        self.enter(text)
        self.shifted, self.suggestion = False, ""
        self._echo_until = self.system.now + PASSWORD_ECHO
        self.system.after(PASSWORD_ECHO, self.system.changed, busy=False)

    def windows(self) -> list[Window]:
        config, focus = self.system.config, self._foreground().focus
        if not self.shown or focus is None:
            return []
        kit = Kit(DARK if config.night else LIGHT, {})
        rows = [[self._character(kit, char) for char in line] for line in (SYMBOLS if self.symbols else LETTERS)]
        rows[2].insert(0, self._special(kit, "shift", partial(setattr, self, "shifted", not self.shifted), "shift"))
        rows[2].append(self._special(kit, "delete", partial(self.enter, "", 1), "delete"))
        mode = self._special(kit, "symbols", partial(setattr, self, "symbols", not self.symbols))
        mode.children = [kit.label("ABC" if self.symbols else "?123", 14, centred=True, silent=True)]
        space, action = self._character(kit, " "), self._special(kit, "action", self.act, focus.action)
        space.grow, space.desc = 5, "Space"
        action.fill, action.colour, action.desc = kit.palette.accent, kit.palette.on_accent, focus.action.title()
        if self.system.profile.keyboard == GBOARD:
            action.id = "key_pos_ime_action"
        rows.append([mode, self._character(kit, ","), space, self._character(kit, "."), action])
        strip = kit.label(self.suggestion, id="suggestions_strip", name="key:suggestion", centred=True, grow=0.7)
        strip.tap = partial(self._type, self.suggestion) if self.suggestion else None
        below = (config.screen.bottom - config.content.bottom) / config.scale
        keys = column(strip, *(row(*line, grow=1, gap=5) for line in rows), id="keyboard_view", gap=7)
        root = stack(keys, fill="#262a33" if config.night else "#e6e8f0", pad=(4, 0, 4, below + 6))
        Layout(config.scale, 1, {}).fill(root, self.box)
        return [self._window(root)]

    def hidden_window(self) -> Window:
        return self._window(View(box=self.system.config.navigation_bar))

    def _window(self, root: View) -> Window:
        frame = self.system.config.screen._replace(top=self.system.config.content.top)
        return Window("InputMethod", self.system.profile.keyboard, root, "INPUT_METHOD", focusable=False, frame=frame)

    def _character(self, kit: Kit, char: str) -> View:
        char = char.upper() if self.shifted else char
        key = stack(kit.label(char, 20, centred=True, silent=True), name=f"key:{char}", desc=char, grow=1, radius=7)
        key.fill, key.tap = "#3a3f4b" if self.system.config.night else "#ffffff", partial(self._type, char)
        return key

    def _special(self, kit: Kit, name: str, tap: Handler, picture: str = "") -> View:
        key = View(name=f"key:{name}", desc=name.title(), tap=tap, icon=picture, colour=kit.palette.text, grow=1.5)
        key.fill, key.radius, key.zoom = kit.palette.line, 7, 0.55
        return key
