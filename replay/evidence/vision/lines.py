"""Where the lines of text are inside one control's box, found from its ink alone."""

import cv2
import numpy as np

from replay.evidence import thresholds
from replay.evidence.vision import foreground
from replay.evidence.vision.foreground import Array
from replay.screen import Rect


def line_boxes(rgb: Array) -> list[Rect]:
    """The lines of a crop from top to bottom, each trimmed to its ink."""
    if not rgb.size:
        return []
    mask = lettering(rgb)
    boxes = []
    for top, bottom in _bands(mask):
        span = foreground.extent(mask[top:bottom])
        if bottom - top >= thresholds.SMALLEST_LINE:
            boxes.append(Rect(span.left, top, span.right, bottom))
    return boxes


def lettering(rgb: Array, look_inside: bool = True) -> Array:
    """The ink without the frames, underlines and plates of buttons and fields."""
    strength = foreground.contrast(rgb, foreground.commonest_colour(rgb))
    mask = (strength > thresholds.INK_CONTRAST).astype(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    height, width = mask.shape
    left, top, wide, high, _ = stats.T
    rule = (wide > 12 * high) & (wide > width / 3)
    frame = (wide > 0.7 * width) & (high > 0.55 * height) & (wide > 1.3 * high)
    corner = ((left == 0) | (left + wide == width)) & ((top == 0) | (top + high == height)) & (width > 1.5 * height)
    corner &= np.count_nonzero(corner[1:]) >= 4
    # Compression's halo joins bold letters in one blob, so only the strong ink counts.
    area = np.bincount(labels[foreground.ink_mask(strength)], minlength=len(stats))
    plate = (area > 0.6 * wide * high) & (wide > 1.3 * high) & (high > 4 * thresholds.SMALLEST_LINE) & ~rule
    keep = ~(rule | frame | corner | plate)
    keep[0] = plate[0] = False
    letters = foreground.ink_mask(np.where(keep[labels], strength, 0))
    if look_inside:
        for index in np.flatnonzero(plate):
            box = Rect(left[index], top[index], left[index] + wide[index], top[index] + high[index])
            inner = box.grow(-int(high[index]) // 8)
            foreground.part(letters, inner)[:] = lettering(
                np.ascontiguousarray(foreground.part(rgb, inner)), look_inside=False
            )
    return np.asarray(letters)


def _bands(mask: Array) -> list[tuple[int, int]]:
    """Runs of inked rows, with dots and accents joined to the line that they belong to."""
    changes = np.flatnonzero(np.diff(mask.any(axis=1), prepend=False, append=False)).tolist()
    bands: list[tuple[int, int]] = []
    for top, bottom in zip(changes[::2], changes[1::2], strict=True):
        if bands:
            last_top, last_bottom = bands[-1]
            smaller, larger = sorted((last_bottom - last_top, bottom - top))
            if smaller < 0.4 * larger and top - last_bottom < 0.3 * larger:
                bands[-1] = last_top, bottom
                continue
        bands.append((top, bottom))
    return bands
