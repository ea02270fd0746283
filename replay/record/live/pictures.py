"""Screenshots come faster than slow trees, and so can tell which screen was under a finger."""

import math
from dataclasses import dataclass
from heapq import nsmallest

from replay.evidence.describe import touched_control
from replay.evidence.inventory import Item, inventory
from replay.evidence.thresholds.conflicts import SAME_PATCH
from replay.screen import Point, Rect, Screen
from replay.screen.pixels import Pixels

# A clock, a cursor or a fading scroll bar changes fewer of a picture's cells than this.
_CELLS_ACROSS = 45
_RESTLESS_SHARE = 0.02
_FINGER_DP = 24
_NEIGHBOURS = 2
_SAMPLES = 6


@dataclass(frozen=True)
class TimedPicture:
    """The screen's pixels at some moment between two times on the host's clock."""

    pixels: Pixels
    began: float
    ended: float


def is_identical(one: Pixels | None, other: Pixels | None) -> bool:
    return bool(one and other and one.encoded and one.encoded == other.encoded)


def shows(screen: Screen, picture: Pixels, point: Point | None) -> bool:
    """The screen's own screenshot is this picture: nearly everywhere, and exactly around the point."""
    own = screen.pixels
    if own is None or own.size != picture.size:
        return False
    if is_identical(own, picture):
        return True
    import numpy as np

    cell = max(1, min(own.size) // _CELLS_ACROSS)
    one, other = (np.asarray(pixels.image.reduce(cell), dtype=np.int16) for pixels in (own, picture))
    # A cell is an average, so a change in it shows less than in a patch.
    if (np.abs(one - other).max(axis=2) > SAME_PATCH / 4).mean() > _RESTLESS_SHARE:
        return False
    return point is None or is_same_at(screen, picture, point)


def is_same_at(screen: Screen, picture: Pixels, point: Point) -> bool:
    from replay.evidence.vision.similarity import difference

    box = Rect(*point, *point).grow(round(_FINGER_DP * screen.dp)).clip(screen.bounds)
    own = screen.pixels
    return own is not None and own.size == picture.size and difference(own, box, picture, box) <= SAME_PATCH


def tree_fits_picture(screen: Screen, point: Point | None) -> bool:
    """A tree and its screenshot are of two moments. The controls are drawn where the tree says.

    Reading them all would take too long. Those nearest the point tell what was touched, and a few from all over the
    screen tell a page that is sliding in or out.
    """
    centre = point or screen.bounds.centre
    labelled = [item for item in inventory(screen) if item.control.labels]
    nearest = nsmallest(_NEIGHBOURS, labelled, key=lambda item: math.dist(item.control.box.centre, centre))
    touched = touched_control(screen, point) if point else None
    if touched and Item(touched, screen).conflict:
        return False
    spread = labelled[:: math.ceil(len(labelled) / _SAMPLES) or 1]
    # What the tree itself puts under a keyboard or a dialog says nothing of the picture.
    bare = screen.with_pixels(None)
    return not any(item.conflict and not Item(item.control, bare).conflict for item in (*nearest, *spread))
