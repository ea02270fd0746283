"""How alike two drawn things are, whatever their size, padding and colours."""

from dataclasses import dataclass

import cv2
import imagehash
import numpy as np
from PIL import Image

from replay.evidence.thresholds import vision as thresholds
from replay.evidence.vision import ink
from replay.evidence.vision.ink import Array
from replay.screen import Rect
from replay.screen.pixels import Pixels

_SIDE = 32
_HASH_SIDE = 12


@dataclass(frozen=True, slots=True, eq=False)
class Look:
    """A drawing trimmed to its ink and freed of its size and colours."""

    shape: Array
    """How strongly each cell of a small square is inked, with a mean of 0 and a length of 1."""
    hashes: tuple[imagehash.ImageHash, ...]
    aspect: float


def likeness(pixels_a: Pixels, box_a: Rect, pixels_b: Pixels, box_b: Rect) -> float:
    """From 0 for unrelated drawings to 1 for the same one. A blank crop is like nothing, not even another."""
    return compare_looks(look_of(pixels_a, box_a), look_of(pixels_b, box_b))


def look_of(pixels: Pixels, box: Rect) -> Look | None:
    """What `likeness` compares, for a caller that holds one crop against many. None if the crop is blank."""
    return look_of_crop(ink.crop(pixels, box))


def look_of_crop(rgb: Array) -> Look | None:
    if not rgb.size:
        return None
    strength = ink.contrast(rgb, ink.border_colour(rgb))
    mask = ink.ink_mask(strength)
    if np.count_nonzero(mask) < thresholds.BLANK_PIXELS:
        return None
    drawn = ink.extent(mask)
    cells: Array = cv2.resize(ink.part(strength, drawn), (_SIDE - 4, _SIDE - 4), interpolation=cv2.INTER_AREA)
    cells = cv2.GaussianBlur(np.pad(cells, 2).astype(np.float32), (0, 0), 0.8)
    cells = cells * 255 / max(float(cells.max()), 1.0)
    shape = cells - cells.mean()
    return Look(shape / max(float(np.linalg.norm(shape)), 1e-6), _hashes(cells), drawn.width / drawn.height)


def compare_looks(one: Look | None, other: Look | None) -> float:
    if one is None or other is None:
        return 0.0
    correlation = max(0.0, float(np.vdot(one.shape, other.shape)))
    differing = sum(mine - theirs for mine, theirs in zip(one.hashes, other.hashes, strict=True))
    # Unrelated hashes agree on half of their bits.
    agreement = max(0.0, 1 - 2 * differing / sum(len(each) for each in one.hashes))
    proportion = min(one.aspect, other.aspect) / max(one.aspect, other.aspect)
    blend = thresholds.HASH_WEIGHT * agreement + (1 - thresholds.HASH_WEIGHT) * correlation
    return min(1.0, float(blend * min(1.0, proportion / 0.85)))


def colours_clash(one: Array, other: Array) -> bool:
    """Whether two crops are both coloured, and in plainly different hues. A dark theme keeps hues."""
    mine, theirs = _tint(one), _tint(other)
    coloured = min(abs(mine), abs(theirs)) >= thresholds.COLOURED
    return bool(coloured and abs(np.angle(mine / theirs, deg=True)) > thresholds.OTHER_HUE)


def _tint(rgb: Array) -> complex:
    """The drawing's mean colour on the colour wheel: the angle is its hue and the length its strength."""
    drawn = rgb[ink.ink_mask(ink.contrast(rgb, ink.border_colour(rgb)))]
    return complex(drawn.mean(axis=0) @ np.exp(2j * np.pi * np.arange(3) / 3)) if len(drawn) else 0j


def _hashes(cells: Array) -> tuple[imagehash.ImageHash, ...]:
    """Average and difference hashes. The DCT hash would import scipy, half a second in every process."""
    # A difference hash of a flat area is the sign of its noise, so a slight slope gives such areas one answer.
    slope = np.add.outer(np.arange(_SIDE), np.arange(_SIDE)) * 2.0
    sloped = Image.fromarray((cells * 0.5 + slope).astype(np.uint8))
    return (
        imagehash.average_hash(Image.fromarray(cells.astype(np.uint8)), _HASH_SIDE),
        imagehash.dhash(sloped, _HASH_SIDE),
        imagehash.dhash_vertical(sloped, _HASH_SIDE),
    )
