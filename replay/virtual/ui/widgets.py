"""Themed building blocks for pages."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from replay.virtual.ui.view import Handler, View

MIDDLE = (0.5, 0.5)
START = (0.0, 0.5)


@dataclass(frozen=True)
class Palette:
    page: str
    card: str
    text: str
    muted: str
    line: str
    accent: str
    on_accent: str
    tint: str
    danger: str


LIGHT = Palette("#f5f6fa", "#ffffff", "#171a21", "#5b6270", "#c9cdd8", "#4345d0", "#ffffff", "#e4e5fb", "#c0272d")
DARK = Palette("#111318", "#1e2129", "#eceef4", "#a4aab8", "#464b58", "#b3b5ff", "#191a5e", "#2f3160", "#ff9a94")


def even(dp: float) -> tuple[float, float, float, float]:
    return dp, dp, dp, dp


def stack(*children: View | None, **options: Any) -> View:
    return View(**{"children": [child for child in children if child], **options})


def column(*children: View | None, **options: Any) -> View:
    return stack(*children, **{"cls": "android.widget.LinearLayout", "axis": "column", **options})


def row(*children: View | None, **options: Any) -> View:
    return column(*children, axis="row", **options)


def icon(picture: str, colour: str, side: float, **options: Any) -> View:
    look = {"cls": "android.widget.ImageView", "width": side, "height": side, "at": MIDDLE}
    return View(**{**look, "icon": picture, "colour": colour, **options})


def spacer() -> View:
    return View(grow=1, silent=True)


class Kit:
    """Widgets in one palette and language. Keywords override any attribute of the view."""

    def __init__(self, palette: Palette, words: Mapping[str, str]) -> None:
        self.palette = palette
        self._words = words

    def say(self, text: str, *values: object) -> str:
        return self._words.get(text, text).format(*values) if values else self._words.get(text, text)

    def label(self, text: str, size: float = 16, **options: Any) -> View:
        look = {"cls": "android.widget.TextView", "colour": self.palette.text}
        return View(**{**look, "text": self.say(text), "size": size, **options})

    def note(self, text: str, **options: Any) -> View:
        return self.label(text, 14, **{"colour": self.palette.muted, **options})

    def button(self, text: str, name: str, tap: Handler, **options: Any) -> View:
        look = {
            "cls": "android.widget.Button",
            "id": name.replace("-", "_"),
            "fill": self.palette.accent,
            "colour": self.palette.on_accent,
            "radius": 12,
            "least_height": 50,
            "pad": (18, 8, 18, 8),
        }
        return self.label(text, **{**look, "name": name, "tap": tap, "bold": True, "centred": True, **options})

    def text_button(self, text: str, name: str, tap: Handler, **options: Any) -> View:
        return self.button(text, name, tap, **{"fill": "", "colour": self.palette.accent, **options})

    def icon_button(self, picture: str, desc: str, name: str, tap: Handler, **options: Any) -> View:
        look = {"cls": "android.widget.ImageButton", "id": name.replace("-", "_"), "pad": even(12)}
        return icon(
            picture, self.palette.text, 48, **{**look, "desc": self.say(desc), "name": name, "tap": tap, **options}
        )

    def card(self, *children: View | None, **options: Any) -> View:
        return column(*children, **{"fill": self.palette.card, "radius": 16, "pad": even(14), "gap": 8, **options})

    def switch(self, text: str, name: str, on: bool, tap: Handler) -> View:
        colours = self.palette
        thumb = View(width=22, height=22, radius=11, fill=colours.on_accent if on else colours.card, at=(int(on), 0.5))
        track = stack(thumb, fill=colours.accent if on else colours.line, radius=15, pad=even(4), silent=True)
        track.width, track.height, track.at = 52, 30, MIDDLE
        control = self._toggle("android.widget.Switch", track, text, name, on, tap)
        return row(self.label(text, id=f"{control.id}_label", grow=1, at=START), control)

    def checkbox(self, text: str, name: str, on: bool, tap: Handler) -> View:
        colours = self.palette
        mark = icon("done" if on else "", colours.on_accent, 24, radius=6, pad=even(2), silent=True)
        mark.fill, mark.border = (colours.accent, "") if on else (colours.card, colours.muted)
        control = self._toggle("android.widget.CheckBox", mark, text, name, on, tap)
        return row(control, self.label(text, 15, id=f"{control.id}_label", grow=1, at=START))

    def _toggle(self, cls: str, look: View, text: str, name: str, on: bool, tap: Handler) -> View:
        view = View(cls, [look], name, id=name.replace("-", "_"), desc=self.say(text), checked=on, tap=tap)
        view.width, view.height, view.at = max(48, look.width or 0), 48, MIDDLE
        return view

    def spinner(self, turn: int) -> View:
        look = {"cls": "android.widget.ProgressBar", "id": "progress", "name": "spinner"}
        return icon(f"spinner-{turn % 8}", self.palette.accent, 48, **look)

    def dialog(self, title: str, message: str, *buttons: View) -> View:
        """The content of an alert dialog, with the framework's ids."""
        return self.card(
            self.label(title, 21, id="android:id/alertTitle", bold=True),
            self.label(message, 15, id="android:id/message", colour=self.palette.muted),
            row(spacer(), *buttons, id="android:id/buttonPanel", pad=(0, 8, 0, 0)),
            id="android:id/parentPanel",
            width=330,
            radius=24,
            pad=(24, 24, 16, 12),
            gap=12,
        )
