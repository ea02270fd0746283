"""What can be done to a device. Each is sent at most once, and only to the screen that it was chosen on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from replay.screen import Node, Point, Rect, Screen


@dataclass(frozen=True, slots=True)
class Tap:
    point: Point


@dataclass(frozen=True, slots=True)
class DoubleTap:
    point: Point


@dataclass(frozen=True, slots=True)
class LongPress:
    point: Point
    seconds: float | None = None
    """None holds comfortably past the device's own long-press timeout."""


@dataclass(frozen=True, slots=True)
class Swipe:
    start: Point
    end: Point
    fling: bool = True
    """False comes to rest before lifting, so that a list moves no further than the finger."""


@dataclass(frozen=True, slots=True)
class Drag:
    """Press until the thing is picked up, move, and let go."""

    start: Point
    end: Point


@dataclass(frozen=True, slots=True)
class Pinch:
    box: Rect
    scale: float
    """Above 1 spreads the fingers; below 1 closes them."""
    node: Node | None = None


@dataclass(frozen=True, slots=True)
class PressKey:
    key: str
    """A name from `replay.base.keys.KEY_CODES`."""


@dataclass(frozen=True, slots=True)
class SetText:
    """Replace the content of this field of the latest reading. With no node, type keys into whatever has focus."""

    node: Node | None
    text: str = field(repr=False)
    point: Point | None = None
    """Where to tap first if the field lacks the focus. None is its centre."""


@dataclass(frozen=True, slots=True)
class Launch:
    package: str
    stop: bool = True
    clear: bool = False
    activity: str | None = None
    grant: tuple[str, ...] = ()
    revoke: tuple[str, ...] = ()
    arguments: Mapping[str, str | int | float | bool] = field(default_factory=dict, repr=False)


@dataclass(frozen=True, slots=True)
class Stop:
    package: str


@dataclass(frozen=True, slots=True)
class Install:
    apk: Path
    splits: tuple[Path, ...] = ()
    downgrade: bool = False


@dataclass(frozen=True, slots=True)
class Uninstall:
    package: str


@dataclass(frozen=True, slots=True)
class ClearData:
    package: str


@dataclass(frozen=True, slots=True)
class SetPermissions:
    package: str
    grant: tuple[str, ...] = ()
    revoke: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class OpenLink:
    url: str
    package: str | None = None


@dataclass(frozen=True, slots=True)
class Rotate:
    rotation: int
    """Quarter turns from the natural orientation, as in `Screen.rotation`."""


Touch = Tap | DoubleTap | LongPress | Swipe | Drag | Pinch
Input = Touch | PressKey | SetText
AppAction = Launch | Stop | Install | Uninstall | ClearData | SetPermissions | OpenLink
Action = Input | AppAction | Rotate


def points_of(action: Action) -> list[Point]:
    """The places on the screen that it is aimed at."""
    match action:
        case Tap(point) | DoubleTap(point) | LongPress(point):
            return [point]
        case Swipe(start, end) | Drag(start, end):
            return [start, end]
        case Pinch(box):
            return [box.centre]
        case SetText(node) if node:
            return [node.bounds.centre]
    return []


def still_applies(action: Input, chosen_on: Screen, now: Screen) -> bool:
    """Whether an action that was chosen on one reading may still go out after a later one."""
    is_same_page = _windows_and_focus(chosen_on) == _windows_and_focus(now)
    return is_same_page and all(_row_at(chosen_on, point) == _row_at(now, point) for point in points_of(action))


def _windows_and_focus(screen: Screen) -> object:
    windows = [(window.title, window.frame) for window in screen.windows if window.kind != "toast"]
    focus = {node.bounds for node in screen.nodes if node.focused}
    return screen.rotation, screen.activity, windows, focus


def _row_at(screen: Screen, point: Point) -> object:
    """All that lies level with the point, since a row's button is known by the label beside it."""
    return {
        (node.class_name, node.resource_id, node.text, node.desc, node.bounds, node.checked, node.enabled)
        for node in screen.nodes
        if node.bounds.top <= point[1] < node.bounds.bottom
    }
