"""Everything that is known about one moment of the display."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self, TypeVar, cast

from replay.base import limits
from replay.base.collector import collector_paused
from replay.base.errors import BadFile, Place
from replay.base.files import read_bytes
from replay.screen.geometry import Point, Rect
from replay.screen.hierarchy import parse_hierarchy
from replay.screen.node import Node
from replay.screen.pixels import Pixels
from replay.translations.catalogue import Dictionary

T = TypeVar("T")

_USUAL_WIDTH_DP = 390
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


@dataclass(frozen=True, eq=False)
class Screen:
    """One reading of the display. A saved capture has only a tree and pixels; a live device adds the rest."""

    roots: Sequence[Node]
    """One node for each window, in no particular order."""
    size: tuple[int, int]
    rotation: int = 0
    pixels: Pixels | None = None
    density: int | None = None
    """Dots per inch; 160 makes a pixel one dp."""
    keyboard: Rect | None = None
    """Where the soft keyboard is, if it is known to be shown."""
    windows: Sequence[Window] = ()
    """Topmost first; empty if unknown."""
    package: str = ""
    """The foreground app, if known."""
    activity: str = ""
    toast: str = ""
    """The latest toast since the last action."""
    dictionary: Dictionary | None = field(default=None, repr=False)
    """The app's strings in its languages, on a screen that was read during a run."""
    _derived: dict[Callable[..., Any], Any] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        for order, node in enumerate(self.nodes):
            node.order = order

    @classmethod
    def load(
        cls,
        tree: str | PathLike[str],
        image: str | PathLike[str] | None = None,
        *,
        density: int | None = None,
        keyboard: tuple[int, int, int, int] | None = None,
        windows: Sequence[Window] = (),
    ) -> Self:
        """Read a hierarchy XML file and, if given, the screenshot of the same moment."""
        roots, rotation = _read(Path(tree), parse_hierarchy)
        pixels = _read(Path(image), Pixels.decode) if image else None
        size = pixels.size if pixels else _extent(roots)
        return cls(roots, size, rotation, pixels, density, Rect(*keyboard) if keyboard else None, tuple(windows))

    @cached_property
    def nodes(self) -> list[Node]:
        """Every node, in document order."""
        return [node for root in self.roots for node in root.walk()]

    @property
    def bounds(self) -> Rect:
        return Rect(0, 0, *self.size)

    @property
    def dp(self) -> float:
        """Pixels to one dp. Where the density is unknown, as on a phone of the usual width."""
        return self.density / 160 if self.density else min(self.size) / _USUAL_WIDTH_DP

    @property
    def secure(self) -> bool:
        """Whether a window forbids screenshots, so that only the tree can be trusted."""
        return any(window.secure for window in self.windows)

    @cached_property
    def fingerprint(self) -> int:
        """Equal for two readings whose trees say the same. Not stable between processes."""
        return hash(frozenset(root.appearance() for root in self.roots))

    def same_as(self, other: "Screen") -> bool:
        """Whether both have the same tree, windows, toast and screenshot. The roots may come in another order."""
        mine, theirs = ((one.fingerprint, one.windows, one.keyboard, one.toast) for one in (self, other))
        if self.pixels and other.pixels and self.pixels.encoded:
            return mine == theirs and self.pixels.encoded == other.pixels.encoded
        return mine == theirs and self.pixels is other.pixels

    def with_pixels(self, pixels: Pixels | None) -> Self:
        """The same nodes with other pixels, or with none."""
        other = replace(self, pixels=pixels)
        object.__setattr__(other, "_derived", self._derived)
        return other

    def derived(self, analyse: "Callable[[Screen], T]") -> T:
        """The result of an analysis of the tree and windows, computed once. It must not depend on the pixels."""
        if analyse not in self._derived:
            with collector_paused():
                # Phones that run side by side share a recorded screen, and all must get the same objects.
                self._derived.setdefault(analyse, analyse(self))
        return cast(T, self._derived[analyse])


def _extent(roots: Sequence[Node]) -> tuple[int, int]:
    width = max((root.bounds.right for root in roots), default=0)
    height = max((root.bounds.bottom for root in roots), default=0)
    return max(width, 1), max(height, 1)


def _read(path: Path, parse: Callable[[bytes], T]) -> T:
    content = read_bytes(path, limits.TREE_BYTES)
    try:
        return parse(content)
    except BadFile as error:
        raise BadFile(error.problem, Place(path)) from None
