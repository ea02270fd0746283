"""How far two pictures in colour differ, for photos and emoji. Their outlines, by which icons are known, say little."""

import cv2
import numpy as np

from replay.evidence.vision import foreground
from replay.evidence.vision.foreground import Array

_SIDE = 24
_PATCHES = 8, 8
# Levels of 255: above the noise of compression, and the spread of a picture that is not blank.
_INK, _PLAIN = 48, 8


def photo_likeness(one: Array, other: Array) -> float:
    """From 0 to 1. The edge of a list may cut either, so the shorter is held against each end of the longer."""
    width = 2 * _SIDE
    sizes = ((width, max(1, round(width * len(crop) / crop.shape[1]))) for crop in (one, other))
    short, long = sorted(map(_blurred, (one, other), sizes), key=len)
    if 3 * len(short) < len(long) or min(short.std(axis=(0, 1)).max(), long.std(axis=(0, 1)).max()) < _PLAIN:
        return 0.0
    # Cards that share a frame differ in a part only, so the worst patch decides.
    return max(_agreement(short, end) for end in (long[: len(short)], long[-len(short) :]))


def banner_likeness(one: Array, other: Array) -> float:
    """From 0 to 1. A banner of another shape stretches its picture, or shows more of it around the same middle."""
    tall, wide = sorted((one, other), key=lambda crop: crop.shape[1] / crop.shape[0])
    share = (tall.shape[1] / tall.shape[0]) / (wide.shape[1] / wide.shape[0])
    down, across = (round(side * (1 - share) / 2) for side in (tall.shape[0], wide.shape[1]))
    views = (tall, wide), (tall[down : len(tall) - down], wide), (tall, wide[:, across : wide.shape[1] - across])
    return max(_agreement(*(_blurred(crop, (2 * _SIDE, _SIDE)) for crop in pair)) for pair in views)


def _blurred(rgb: Array, size: tuple[int, int]) -> Array:
    return cv2.GaussianBlur(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA), (0, 0), 1).astype(np.float32)


def emoji_likeness(one: Array, other: Array) -> float:
    """From 0 to 1, in any size and on any ground."""
    (mine, my_ink), (theirs, their_ink) = _trimmed(one), _trimmed(other)
    both = (my_ink & their_ink)[..., None]
    outline = int(both.sum()) / max(1, int((my_ink | their_ink).sum()))
    return min(outline + 0.2, _agreement(mine * both, theirs * both))


def _agreement(one: Array, other: Array) -> float:
    patches = cv2.resize(np.abs(one - other), _PATCHES, interpolation=cv2.INTER_AREA)
    return max(0.0, 1 - float(patches.max()) / 128)


def _trimmed(rgb: Array) -> tuple[Array, Array]:
    """The drawing in a small square, and which of its pixels lie well within its outline."""
    ink = foreground.contrast(cv2.blur(rgb, (3, 3)), foreground.border_colour(rgb)) > _INK
    shape = np.zeros(ink.shape, np.uint8)
    outlines, _ = cv2.findContours(ink.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    cv2.drawContours(shape, outlines, -1, 255, cv2.FILLED)
    box = foreground.extent(shape if shape.any() else ~shape)
    drawing, inside = (
        cv2.GaussianBlur(
            cv2.resize(foreground.part(each, box), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA), (0, 0), 0.7
        )
        for each in (rgb, shape)
    )
    return drawing.astype(np.float32), inside > 245
