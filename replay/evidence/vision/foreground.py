"""Telling what is drawn from the ground that it is drawn on."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from replay.evidence import thresholds
from replay.screen import Rect
from replay.screen.pixels import Pixels

Array = NDArray[Any]
Colour = tuple[int, int, int]

# Crops are too small to gain from threads, and several devices replay side by side.
cv2.setNumThreads(1)

FLAT = 1e-3
"""Keeps a blank crop from dividing by zero."""
_COLOUR_SAMPLES = 20_000
# In pixels: a 64 dp control at the highest density.
_LARGEST_ICON = 256


def on_image(pixels: Pixels, box: Rect) -> Rect:
    return box.clip(Rect(0, 0, *pixels.size))


def crop(pixels: Pixels, box: Rect) -> Array:
    """The RGB pixels of the part of the box that is on the image, which may be none."""
    box = on_image(pixels, box)
    if box.empty:
        return np.zeros((0, 0, 3), np.uint8)
    return np.asarray(pixels.crop(box))


def commonest_colour(rgb: Array) -> Colour:
    """The colour that most pixels have, give or take compression noise."""
    colours = rgb.reshape(-1, 3)
    colours = colours[:: len(colours) // _COLOUR_SAMPLES * 2 + 1]
    coarse = (colours >> 4).astype(np.intp)
    bins = coarse[:, 0] << 8 | coarse[:, 1] << 4 | coarse[:, 2]
    red, green, blue = np.median(colours[bins == np.bincount(bins).argmax()], axis=0)
    return int(red), int(green), int(blue)


def border_colour(rgb: Array) -> Colour:
    """The ground around a drawing, even one that fills most of its crop."""
    return commonest_colour(_border(rgb))


def _border(image: Array) -> Array:
    return np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])


def strongest_channel(rgb: Array) -> Array:
    red, green, blue = cv2.split(rgb)
    return cv2.max(cv2.max(red, green), blue)


def contrast(rgb: Array, ground: Colour) -> Array:
    """How far each pixel is from the ground, in the channel where it is farthest."""
    distances = np.abs(np.arange(256).reshape(1, 256, 1) - np.array(ground)).astype(np.uint8)
    return strongest_channel(cv2.LUT(rgb, distances))


def slope(rgb: Array) -> Array:
    """How far the colours around each pixel are apart."""
    return strongest_channel(cv2.morphologyEx(rgb, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))


def icon_contrast(rgb: Array) -> Array:
    """How far each pixel of a control is from its ground. On a photo or a gradient, that is what lies near it."""
    strength = contrast(rgb, border_colour(rgb))
    border = _border(ink_mask(strength))
    shorter, longer = sorted(strength.shape)
    if 4 * np.count_nonzero(border) < len(border) or longer > min(2 * shorter, _LARGEST_ICON):
        return strength
    # An icon takes half of its control's side, and so less than half of this window.
    return strongest_channel(cv2.absdiff(rgb, cv2.medianBlur(rgb, 3 * shorter // 4 | 1)))


def glyph_contrast(plate: Array) -> Array | None:
    """How far the middle of a filled button, round or square, is from its fill. None if the crop is no such button."""
    height, width = plate.shape[:2]
    middle = part(plate, Rect(0, 0, width, height).grow(-(min(width, height) // 6)))
    strength = contrast(middle, border_colour(middle))
    return None if _border(ink_mask(strength)).any() else strength


def ink_mask(strength: Array) -> Array:
    """Which pixels of a contrast map are drawn on."""
    return strength > max(thresholds.INK_CONTRAST, thresholds.INK_SHARE_OF_PEAK * int(strength.max()))


def extent(mask: Array) -> Rect:
    """The smallest rectangle around the set pixels; empty if there are none."""
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return Rect(left, top, left + width, top + height)


def part(array: Array, box: Rect) -> Array:
    return array[max(box.top, 0) : max(box.bottom, 0), max(box.left, 0) : max(box.right, 0)]


def shifted(box: Rect, across: int, down: int) -> Rect:
    return Rect(box.left + across, box.top + down, box.right + across, box.bottom + down)


def ink_box(pixels: Pixels, box: Rect) -> Rect | None:
    """The box trimmed to what is drawn in it, or None if it is blank."""
    box = on_image(pixels, box)
    if box.empty:
        return None
    rgb = crop(pixels, box)
    mask = ink_mask(contrast(rgb, border_colour(rgb)))
    if np.count_nonzero(mask) < thresholds.BLANK_PIXELS:
        return None
    return shifted(extent(mask), box.left, box.top)


def is_blank(pixels: Pixels, box: Rect) -> bool:
    return ink_box(pixels, box) is None


def resized(image: Array, size: tuple[int, int]) -> Array:
    # Averaging is slow at odd ratios, and is needed only where interpolation would skip pixels.
    skips = image.shape[1] > 2 * size[0] or image.shape[0] > 2 * size[1]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if skips else cv2.INTER_LINEAR)
