"""How alike two pictures are.

`difference` is for the very same pixels, `likeness` for one drawing in any size and colours, `close_fit` for fine
detail, `Thumbnails` for all against all, and `matching_places` for finding where a picture is.
"""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import imagehash
import numpy as np
from PIL import Image

from replay.evidence import thresholds
from replay.evidence.vision import foreground
from replay.evidence.vision.foreground import Array, resized
from replay.screen import Rect
from replay.screen.pixels import Pixels

_SIDE = 32
_HASH_SIDE = 12
_SLACK = 3
_MARGIN = 2
_CLOSE_HEIGHT = 36
_SEARCH_SIDE = 14
_SQUARE, _STRIP = (16, 16), (56, 6)
_STRIP_ASPECT = 2.2


@dataclass(frozen=True, slots=True, eq=False)
class Shape:
    """A drawing trimmed to its ink and freed of its size and colours."""

    shape: Array
    """How strongly each cell of a small square is inked, with a mean of 0 and a length of 1."""
    hashes: tuple[imagehash.ImageHash, ...]
    aspect: float
    glyph: "Shape | None" = None
    """What is drawn on it, if it is a filled button. The fill would outweigh that."""


def likeness(pixels_a: Pixels, box_a: Rect, pixels_b: Pixels, box_b: Rect) -> float:
    """From 0 for unrelated drawings to 1 for the same one. A blank crop is like nothing, not even another."""
    return compare_shapes(shape_of(pixels_a, box_a), shape_of(pixels_b, box_b))


def shape_of(pixels: Pixels, box: Rect) -> Shape | None:
    """What `likeness` compares, for a caller that holds one crop against many. None if the crop is blank."""
    rgb = foreground.crop(pixels, box)
    return _shape(foreground.icon_contrast(rgb), rgb) if rgb.size else None


def shape_of_crop(rgb: Array) -> Shape | None:
    """For a crop that is already trimmed to its drawing."""
    return _shape(foreground.contrast(rgb, foreground.border_colour(rgb)), rgb) if rgb.size else None


def _shape(strength: Array, rgb: Array | None = None) -> Shape | None:
    mask = foreground.ink_mask(strength)
    if np.count_nonzero(mask) < thresholds.BLANK_PIXELS:
        return None
    drawn = foreground.extent(mask)
    cells: Array = cv2.resize(foreground.part(strength, drawn), (_SIDE - 4, _SIDE - 4), interpolation=cv2.INTER_AREA)
    cells = cv2.GaussianBlur(np.pad(cells, 2).astype(np.float32), (0, 0), 0.8)
    cells = cells * 255 / max(float(cells.max()), 1.0)
    shape = cells - cells.mean()
    is_filled = 2 * np.count_nonzero(mask) > drawn.area
    on_it = foreground.glyph_contrast(foreground.part(rgb, drawn)) if is_filled and rgb is not None else None
    glyph = None if on_it is None else _shape(on_it)
    return Shape(shape / max(float(np.linalg.norm(shape)), 1e-6), _hashes(cells), drawn.width / drawn.height, glyph)


def compare_shapes(one: Shape | None, other: Shape | None) -> float:
    if one is None or other is None:
        return 0.0
    correlation = max(0.0, float(np.vdot(one.shape, other.shape)))
    differing = sum(mine - theirs for mine, theirs in zip(one.hashes, other.hashes, strict=True))
    # Unrelated hashes agree on half of their bits.
    agreement = max(0.0, 1 - 2 * differing / sum(len(each) for each in one.hashes))
    proportion = min(one.aspect, other.aspect) / max(one.aspect, other.aspect)
    blend = thresholds.HASH_WEIGHT * agreement + (1 - thresholds.HASH_WEIGHT) * correlation
    glyphs = compare_shapes(one.glyph, other.glyph) if one.glyph and other.glyph else 1.0
    return min(glyphs, float(blend * min(1.0, proportion / 0.85)))


def colours_clash(one: Array, other: Array) -> bool:
    """Whether two crops are both coloured, and in plainly different hues. A dark theme keeps hues."""
    mine, theirs = _tint(one), _tint(other)
    coloured = min(abs(mine), abs(theirs)) >= thresholds.COLOURED
    return bool(coloured and abs(np.angle(mine / theirs, deg=True)) > thresholds.OTHER_HUE)


def _tint(rgb: Array) -> complex:
    """The drawing's mean colour on the colour wheel: the angle is its hue and the length its strength."""
    drawn = rgb[foreground.ink_mask(foreground.contrast(rgb, foreground.border_colour(rgb)))]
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


def difference(pixels_a: Pixels, box_a: Rect, pixels_b: Pixels, box_b: Rect) -> float:
    """The largest difference in colour between the same small patch of two crops. Compression averages out."""
    one, other = foreground.crop(pixels_a, box_a), foreground.crop(pixels_b, box_b)
    if not one.size or not other.size:
        return 255.0
    height, width = (min(sides) for sides in zip(one.shape[:2], other.shape[:2], strict=True))
    if not same_proportions(foreground.on_image(pixels_a, box_a), foreground.on_image(pixels_b, box_b)):
        return 255.0
    grid = max(1, width // thresholds.PATCH_SIDE), max(1, height // thresholds.PATCH_SIDE)
    one, other = (cv2.resize(crop, grid, interpolation=cv2.INTER_AREA) for crop in (one, other))
    return float(cv2.absdiff(one, other).max())


def same_proportions(one: Rect, other: Rect) -> bool:
    return abs(one.width * other.height - other.width * one.height) <= (
        thresholds.SAME_PROPORTIONS * other.width * one.height
    )


def close_fit(one: Array, box: Rect, other: Array, other_box: Rect) -> float:
    """How well the worst stretch of two boxes agrees, from 0 to 1, so that one changed letter of a line counts."""
    shrink = min(1.0, _CLOSE_HEIGHT / min(box.width, box.height))
    size = max(2, round(box.width * shrink)), max(2, round(box.height * shrink))
    wanted, offered = _plane(one, box, size, _MARGIN), _plane(other, other_box, size, _MARGIN + _SLACK)
    if min(wanted.std(), offered.std()) < 1:
        return 0.0
    whole = cv2.matchTemplate(offered, wanted, cv2.TM_CCOEFF_NORMED)
    sign = 1 if whole.max() >= -whole.min() else -1
    height, width = wanted.shape
    pieces = round(width / (1.3 * height))
    if pieces < 2:
        return float(np.abs(whole).max())
    edges = np.linspace(0, width, pieces + 1).astype(int).tolist()
    fits = [
        (sign * cv2.matchTemplate(offered[:, left : right + 2 * _SLACK], wanted[:, left:right], cv2.TM_CCOEFF_NORMED))
        for left, right in itertools.pairwise(edges)
        if wanted[:, left:right].std() > 0.2 * wanted.std()
    ]
    return max(0.0, min((float(fit.max()) for fit in fits), default=0.0))


def matching_places(one: Array, box: Rect, other: Array, area: Rect, scale: float, least: float) -> list[Rect]:
    """The places in an area of the other image that correlate with the box at this scale, best first."""
    taken = box.grow(_MARGIN).clip(Rect(0, 0, one.shape[1], one.shape[0]))
    template = foreground.part(one, taken)
    channel = int(cv2.meanStdDev(template)[1].argmax())
    shrink = min(0.6, _SEARCH_SIDE / (scale * min(taken.width, taken.height)))
    field = _reduced(cv2.extractChannel(foreground.part(other, area), channel), shrink)
    small = _reduced(cv2.extractChannel(template, channel), shrink * scale)
    if small.shape[0] > field.shape[0] or small.shape[1] > field.shape[1] or small.std() < 1:
        return []
    places = []
    for x, y in _peaks(np.abs(cv2.matchTemplate(field, small, cv2.TM_CCOEFF_NORMED)), small.shape, least):
        left = area.left + x * area.width / field.shape[1] + (box.left - taken.left) * scale
        top = area.top + y * area.height / field.shape[0] + (box.top - taken.top) * scale
        place = Rect(round(left), round(top), round(left + box.width * scale), round(top + box.height * scale))
        places.append(place.clip(area))
    return [place for place in places if not place.empty]


def _peaks(fits: Array, shape: tuple[int, ...], least: float) -> Iterable[tuple[int, int]]:
    for _ in range(60):
        _, fit, _, (x, y) = cv2.minMaxLoc(fits)
        if fit < least:
            return
        yield x, y
        down, across = (round(0.8 * side) for side in shape)
        foreground.part(fits, Rect(x - across, y - down, x + across + 1, y + down + 1))[:] = 0


def _reduced(plane: Array, shrink: float) -> Array:
    size = max(2, round(plane.shape[1] * shrink)), max(2, round(plane.shape[0] * shrink))
    return cv2.GaussianBlur(resized(plane, size), (3, 3), 0.7)


def _plane(rgb: Array, box: Rect, size: tuple[int, int], margin: int) -> Array:
    """The box's most varied channel at this size, with a margin of what is around it."""
    across, down = box.width / size[0], box.height / size[1]
    window = round(box.width + 2 * margin * across), round(box.height + 2 * margin * down)
    centre = (box.left + box.right - 1) / 2, (box.top + box.bottom - 1) / 2
    crop = resized(cv2.getRectSubPix(rgb, window, centre), (size[0] + 2 * margin, size[1] + 2 * margin))
    channel = int(cv2.meanStdDev(crop[margin:-margin, margin:-margin])[1].argmax())
    return cv2.GaussianBlur(crop[:, :, channel].astype(np.float32), (0, 0), 0.9)


@dataclass(frozen=True, eq=False)
class Thumbnails:
    """Boxes with a coarse picture of each, for comparing all with all in one product of matrices."""

    boxes: Array
    squares: Array
    strips: Array

    @classmethod
    def of(cls, rgb: Array, boxes: Array) -> "Thumbnails":
        crops = [rgb[top:bottom, left:right] for left, top, right, bottom in boxes.tolist()]
        return cls(boxes, _thumbnails(crops, _SQUARE), _thumbnails(crops, _STRIP))

    def __len__(self) -> int:
        return len(self.boxes)

    def __add__(self, other: "Thumbnails") -> "Thumbnails":
        pairs = (self.boxes, other.boxes), (self.squares, other.squares), (self.strips, other.strips)
        return Thumbnails(*map(np.concatenate, pairs))

    def box(self, index: int) -> Rect:
        return Rect(*self.boxes[index].tolist())

    @cached_property
    def sizes(self) -> Array:
        return np.asarray(self.boxes[:, 2:] - self.boxes[:, :2], np.float32)

    @cached_property
    def centres(self) -> Array:
        return np.asarray(self.boxes[:, :2] + self.sizes / 2, np.float32)

    @cached_property
    def aspects(self) -> Array:
        return np.asarray(self.sizes[:, 0] / self.sizes[:, 1])

    @cached_property
    def wordlike(self) -> Array:
        return np.asarray(
            (self.aspects > _STRIP_ASPECT) & (self.sizes[:, 1] > thresholds.DOT * thresholds.WORKING_SCALE)
        )

    def similarity(self, other: "Thumbnails", *, sized: bool = True) -> Array:
        """From 0 to 1, with a row for each of these and a column for each of the others. Light may swap with dark."""
        strips = (self.aspects > _STRIP_ASPECT)[:, np.newaxis]
        correlation = np.abs(np.where(strips, self.strips @ other.strips.T, self.squares @ other.squares.T))
        stretch = np.abs(np.log(self.aspects[:, np.newaxis] / other.aspects))
        growth = np.abs(np.log(self.sizes[:, 1:] / other.sizes[:, 1])) * sized
        return np.asarray(correlation * np.clip(1.3 - 1.5 * stretch, 0, 1) * np.clip(2.5 - 2.5 * growth, 0, 1))


def _thumbnails(crops: list[Array], size: tuple[int, int]) -> Array:
    """Each crop's most varied channel as a row of mean 0 and length 1."""
    width, height = size
    if not crops:
        return np.zeros((0, width * height), np.float32)
    cells = np.stack([cv2.resize(crop, size, interpolation=cv2.INTER_AREA) for crop in crops])
    planes = cells.transpose(0, 3, 1, 2).astype(np.float32, order="C")
    # All lines of text have the same profile from top to bottom, so that says nothing about which line it is.
    planes -= planes.mean(axis=3 if size == _STRIP else (2, 3), keepdims=True)
    rows = planes.reshape(len(crops), 3, -1)
    lengths = np.linalg.norm(rows, axis=2)
    best = np.arange(len(crops)), lengths.argmax(axis=1)
    return np.asarray(rows[best] / np.maximum(lengths[best], foreground.FLAT)[:, np.newaxis])
