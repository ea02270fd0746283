"""Views and windows. They are built afresh from the state whenever it changes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

Point = tuple[int, int]
Handler = Callable[[], object]
COMPOSE_HOST = "androidx.compose.ui.platform.ComposeView"


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2

    @property
    def empty(self) -> bool:
        return self.right <= self.left or self.bottom <= self.top

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] < self.right and self.top <= point[1] < self.bottom

    def within(self, other: "Box") -> "Box":
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Box(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def inset(self, left: int, top: int, right: int, bottom: int) -> "Box":
        return Box(self.left + left, self.top + top, self.right - right, self.bottom - bottom)

    def __str__(self) -> str:
        return f"[{self.left},{self.top}][{self.right},{self.bottom}]"


NOWHERE = Box(0, 0, 0, 0)


class Editor(NamedTuple):
    """What makes a view a text field."""

    key: str
    action: str = "done"  # the keyboard's action key: done, next or search
    password: bool = False
    flutter: bool = False  # it reports the focus a moment after a tap, and ignores set text until then


@dataclass(eq=False, slots=True)
class View:
    cls: str = "android.widget.FrameLayout"
    children: list["View"] = field(default_factory=list)
    name: str = ""  # ground truth for tests: the same on every profile, and never shown to the driver

    # What the accessibility tree says.
    id: str = ""
    text: str = ""
    desc: str = ""
    hint: str = ""
    checked: bool | None = None
    selected: bool = False
    focused: bool = False
    enabled: bool = True
    silent: bool = False  # has no node, and nor have its children

    # Layout, in dp.
    axis: Literal["stack", "column", "row"] = "stack"
    width: float | None = None
    height: float | None = None
    least_height: float = 0
    grow: float = 0  # share of the room that is left along the parent's axis
    pad: tuple[float, float, float, float] = (0, 0, 0, 0)
    gap: float = 0
    at: tuple[float, float] | None = None  # place within the free room, as fractions; None fills it
    span: tuple[float, float] | None = None  # size as fractions of a stack
    shift: float = 0  # sideways, in widths, during a transition
    scroll: str = ""  # the key under which its offset is kept

    # Looks.
    fill: str = ""
    border: str = ""
    radius: float = 0
    colour: str = "#000000"
    size: float = 16  # sp
    bold: bool = False
    centred: bool = False
    icon: str = ""
    zoom: float = 1
    painted: bool = True
    shows_text: bool = True

    # Behaviour.
    editor: Editor | None = None
    tap: Handler | None = None
    double_tap: Handler | None = None
    long_press: Handler | None = None
    pinch: Callable[[float], object] | None = None  # given the change in the fingers' distance
    slide: Callable[[float], object] | None = None  # given the finger's place across the view, 0 to 1
    drop: Callable[[str], object] | None = None  # given the name of the view that it was dragged to
    trap: bool = False  # takes touches that no careful tester would send

    # Set by layout, in pixels.
    box: Box = NOWHERE
    visible: Box = NOWHERE
    lines: tuple[tuple[str, Box], ...] = ()
    font_size: int = 0
    scroll_range: int = 0

    @property
    def takes_touches(self) -> bool:
        return bool(
            self.tap or self.double_tap or self.long_press or self.pinch or self.slide or self.drop or self.trap
        )

    def walk(self) -> Iterator["View"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def path_to(self, point: Point) -> list["View"]:
        """The views from this one down to the one that takes a touch at the point; empty if none does."""
        if not self.visible.holds(point):
            return []
        for child in reversed(self.children):
            if path := child.path_to(point):
                return [self, *path]
        return [self] if self.takes_touches or self.scroll else []


@dataclass(eq=False)
class Node:
    """An accessibility node."""

    attributes: dict[str, str]
    box: Box
    children: list["Node"]
    view: View | None = None

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(eq=False)
class Window:
    title: str
    package: str
    root: View
    kind: str = "BASE_APPLICATION"
    focusable: bool = True
    touchable: bool = True
    dims: bool = False
    secure: bool = False
    display: int = 0
    frame: Box | None = None  # where the surface is larger than the part that takes touches
    outside: Handler | None = None  # called for a tap beside a modal window
    nodes: list[Node] | None = None
    picture: Path | None = None

    @property
    def box(self) -> Box:
        return self.root.box

    @property
    def modal(self) -> bool:
        """Whether the window gets every touch that none above it takes, as a focusable one does on Android."""
        return self.focusable and self.touchable
