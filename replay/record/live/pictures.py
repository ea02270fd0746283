"""Screenshots come faster than slow trees, and so can tell which screen was under a finger."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from heapq import nsmallest
from typing import TYPE_CHECKING

from replay.evidence.selectors.describe import touched_control
from replay.evidence.selectors.inventory import InventoryEntry, inventory
from replay.evidence.thresholds import SAME_PATCH
from replay.record.fields import focused_field
from replay.screen import Point, Rect, Screen
from replay.screen.pixels import Pixels

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# A clock, a cursor or a fading scroll bar changes fewer of a picture's cells than this.
_CELLS_ACROSS = 45
_RESTLESS_SHARE = 0.02
_FINGER_DP = 24
_NEIGHBOURS = 2
_SAMPLES = 6
# Fine enough for a full stop. JPEG smears a change over its block.
_FINE_CELL = 4
_JPEG_BLOCK = 16


@dataclass(frozen=True)
class TimedPicture:
    """The screen's pixels at some moment between two times on the host's clock."""

    pixels: Pixels
    began: float
    ended: float


def _is_identical(one: Pixels | None, other: Pixels | None) -> bool:
    return bool(one and other and one.encoded and one.encoded == other.encoded)


@lru_cache(maxsize=2)  # It is asked many times of each screenshot.
def is_unchanged(screen: Screen, picture: Pixels | None) -> bool:
    """Whether the picture equals the screen's own screenshot, but for the focused field, where a cursor blinks."""
    own = screen.pixels
    if _is_identical(own, picture):
        return True
    field = focused_field(screen)
    return bool(own and picture and field and differ_only_in([field.bounds], own, picture))


def shows(screen: Screen, picture: Pixels, point: Point | None) -> bool:
    """Whether the screen's own screenshot is this picture: nearly everywhere, and exactly around the point."""
    own = screen.pixels
    if own is None or own.size != picture.size:
        return False
    if _is_identical(own, picture):
        return True
    # A cell is an average, so a change in it shows less than in a patch.
    if _changed_cells(own, picture, max(1, min(own.size) // _CELLS_ACROSS), SAME_PATCH / 4).mean() > _RESTLESS_SHARE:
        return False
    return point is None or is_same_at(screen, picture, point)


def is_same_at(screen: Screen, picture: Pixels, point: Point) -> bool:
    from replay.evidence.vision.similarity import difference

    box = Rect(*point, *point).grow(round(_FINGER_DP * screen.dp)).clip(screen.bounds)
    own = screen.pixels
    return own is not None and own.size == picture.size and difference(own, box, picture, box) <= SAME_PATCH


def differ_only_in(boxes: Iterable[Rect], one: Pixels, other: Pixels) -> bool:
    """Whether the pictures differ only inside the boxes. Unlike `shows`, it lets no small change outside pass."""
    if one.size != other.size:
        return False
    differs = _changed_cells(one, other, _FINE_CELL, SAME_PATCH)
    for box in boxes:
        left, top, right, bottom = (max(0, edge) // _FINE_CELL for edge in box.grow(_JPEG_BLOCK))
        differs[top:bottom, left:right] = False
    return not differs.any()


def is_another_page(screen: Screen, picture: Pixels, later: Pixels) -> bool:
    """Whether most of the tree's controls are not drawn in the later picture. A toast would not do that."""
    if later.size != picture.size or shows(screen.with_pixels(picture), later, None):
        return False
    sample = _spread(_labelled(screen.with_pixels(later)))
    return 2 * sum(_is_misdrawn(item) for item in sample) > len(sample)


def tree_fits_picture(screen: Screen, point: Point | None) -> bool:
    """Whether the controls are drawn where the tree says. A tree and its screenshot are of two moments.

    Reading them all would take too long. Those nearest the point tell what was touched, and a few from all over the
    screen tell a page that is sliding in or out.
    """
    centre = point or screen.bounds.centre
    labelled = _labelled(screen)
    nearest = nsmallest(_NEIGHBOURS, labelled, key=lambda item: math.dist(item.control.box.centre, centre))
    touched = touched_control(screen, point) if point else None
    if touched and InventoryEntry(touched, screen).conflict:
        return False
    return not any(map(_is_misdrawn, (*nearest, *_spread(labelled))))


def _changed_cells(one: Pixels, other: Pixels, cell: int, contrast: float) -> "NDArray[np.bool_]":
    import numpy as np

    first, second = (np.asarray(pixels.image.reduce(cell), dtype=np.int16) for pixels in (one, other))
    return np.asarray(np.abs(first - second).max(axis=2) > contrast)


def _labelled(screen: Screen) -> list[InventoryEntry]:
    return [item for item in inventory(screen) if item.control.labels]


def _spread(items: list[InventoryEntry]) -> list[InventoryEntry]:
    return items[:: math.ceil(len(items) / _SAMPLES) or 1]


def _is_misdrawn(item: InventoryEntry) -> bool:
    """Whether the pixels contradict the control. One that the tree itself shows as covered does not count."""
    return bool(item.conflict) and not InventoryEntry(item.control, item.screen.with_pixels(None)).conflict
