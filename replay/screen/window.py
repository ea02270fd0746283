"""What the window manager knows and the UI tree does not."""

from dataclasses import dataclass
from typing import Literal

from replay.screen.geometry import Point, Rect

WindowKind = Literal["app", "keyboard", "status bar", "navigation bar", "toast", "overlay", "wallpaper"]


@dataclass(frozen=True, slots=True)
class Window:
    """A window that is being shown. Dialogs and pop-ups of an app are of kind "app"."""

    title: str
    package: str
    frame: Rect
    kind: WindowKind = "app"
    touch_regions: tuple[Rect, ...] | None = None
    """Where it takes touches: None for its whole frame, empty for nowhere."""
    modal: bool = False
    """It also takes the touches outside its frame, as a dialog does."""
    focused: bool = False
    secure: bool = False

    def takes_touch(self, point: Point) -> bool:
        regions = (self.frame,) if self.touch_regions is None else self.touch_regions
        return any(region.holds(point) for region in regions)
