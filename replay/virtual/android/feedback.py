"""What views draw for a moment after a touch, and no tree tells: a ripple, and a scroll bar that fades."""

from collections.abc import Iterator

from replay.virtual.android.apps import AppHost
from replay.virtual.profiles import Habit
from replay.virtual.ui.paint import Stroke
from replay.virtual.ui.view import Box, Point, View, Window

# RippleForeground's and ViewConfiguration's times. The animator scale stretches a ripple, and not the others.
RIPPLE_SPREAD, RIPPLE_FADE = 0.225, 0.15
PRESSED = 0.064
BAR_DELAY, BAR_FADE = 0.3, 0.25
RIPPLE_OPACITY, BAR_OPACITY = 0.24, 0.6
BAR_WIDTH = 4  # dp
REDRAW = 1 / 30


class Feedback:
    def __init__(self, system: AppHost) -> None:
        self.system = system
        self._tapped: tuple[str, Point, float] | None = None
        self._scrolled: dict[str, float] = {}

    def tapped(self, name: str, point: Point) -> None:
        self._tapped = name, point, self.system.now

    def scrolled(self, key: str) -> None:
        self._scrolled[key] = self.system.now

    def strokes(self, window: Window) -> list[Stroke]:
        """What lies over the window's views now."""
        if Habit.TOUCH_FEEDBACK not in self.system.profile.habits:
            return []
        strokes = [stroke for view in window.root.walk() for stroke in (*self._ripple(view), *self._bar(view))]
        if strokes:
            self.system.redraw_in(REDRAW)
        return strokes

    def _ripple(self, view: View) -> Iterator[Stroke]:
        if not (self._tapped and view.name and view.name == self._tapped[0] and view.tap) or view.editor:
            return
        _, (x, y), at = self._tapped
        config, age = self.system.config, self.system.now - at
        scale = config.animation_scale
        spread = min(age / (RIPPLE_SPREAD * scale), 1) if scale else 1
        left = _fading(age, RIPPLE_SPREAD * scale, RIPPLE_FADE * scale) if scale else age < PRESSED
        if left:
            box = Box(*(round(near + (far - near) * spread) for near, far in zip((x, y, x, y), view.box, strict=True)))
            yield Stroke(box, view.visible, _grey(RIPPLE_OPACITY * left), round(view.radius * config.scale))

    def _bar(self, view: View) -> Iterator[Stroke]:
        if view.scroll not in self._scrolled or view.axis != "column" or not view.scroll_range:
            return
        if left := _fading(self.system.now - self._scrolled[view.scroll], BAR_DELAY, BAR_FADE):
            box, share = view.box, view.box.height / (view.box.height + view.scroll_range)
            top = box.top + round(self.system.foreground.offsets.get(view.scroll, 0) * share)
            width = round(BAR_WIDTH * self.system.config.scale)
            thumb = Box(box.right - width, top, box.right, top + round(box.height * share))
            yield Stroke(thumb, view.visible, _grey(BAR_OPACITY * left))


def _fading(age: float, stays: float, fades: float) -> float:
    """The opacity at this age: 1 for `stays` seconds, then falling to 0 over `fades` seconds."""
    return min(max(1 - (age - stays) / fades, 0), 1)


def _grey(opacity: float) -> str:
    return f"#808080{round(255 * opacity):02x}"
