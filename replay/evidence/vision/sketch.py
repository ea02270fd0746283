"""A screenshot reduced to a fixed density and cut into marks, so that two devices can be compared."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from replay.base.errors import NotFound
from replay.evidence.thresholds import vision as thresholds
from replay.evidence.vision import ink
from replay.evidence.vision.ink import Array
from replay.evidence.vision.marks import DP, edge_mask, find_marks
from replay.screen import Point, Rect, Screen
from replay.screen.pixels import Pixels

_SQUARE, _STRIP = (16, 16), (56, 6)
_STRIP_ASPECT = 2.2
_MOST_PIXELS = 4_000_000


@dataclass(frozen=True, eq=False)
class Outlines:
    """Boxes with a coarse picture of each, for comparing all with all in one product of matrices."""

    boxes: Array
    squares: Array
    strips: Array

    @classmethod
    def of(cls, rgb: Array, boxes: Array) -> "Outlines":
        crops = [rgb[top:bottom, left:right] for left, top, right, bottom in boxes.tolist()]
        return cls(boxes, _thumbnails(crops, _SQUARE), _thumbnails(crops, _STRIP))

    def __len__(self) -> int:
        return len(self.boxes)

    def __add__(self, other: "Outlines") -> "Outlines":
        pairs = (self.boxes, other.boxes), (self.squares, other.squares), (self.strips, other.strips)
        return Outlines(*map(np.concatenate, pairs))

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
        return np.asarray((self.aspects > _STRIP_ASPECT) & (self.sizes[:, 1] > thresholds.DOT * DP))

    def similarity(self, other: "Outlines", *, sized: bool = True) -> Array:
        """From 0 to 1, with a row for each of these and a column for each of the others. Light may swap with dark."""
        strips = (self.aspects > _STRIP_ASPECT)[:, np.newaxis]
        correlation = np.abs(np.where(strips, self.strips @ other.strips.T, self.squares @ other.squares.T))
        stretch = np.abs(np.log(self.aspects[:, np.newaxis] / other.aspects))
        growth = np.abs(np.log(self.sizes[:, 1:] / other.sizes[:, 1])) * sized
        return np.asarray(correlation * np.clip(1.3 - 1.5 * stretch, 0, 1) * np.clip(2.5 - 2.5 * growth, 0, 1))


class Sketch:
    def __init__(self, pixels: Pixels, density: int | None) -> None:
        width, height = pixels.size
        self.scale = min(DP / pixels_per_dp(pixels.size, density), (_MOST_PIXELS / (width * height)) ** 0.5)
        """Pixels of the sketch to one of the screen."""
        self.size = max(1, round(width * self.scale)), max(1, round(height * self.scale))
        self.rgb = resized(pixels.rgb, self.size)
        self.edges = edge_mask(self.rgb)
        self.marks = Outlines.of(self.rgb, find_marks(self.edges))

    @property
    def bounds(self) -> Rect:
        return Rect(0, 0, *self.size)

    def from_screen(self, box: Rect) -> Rect:
        return Rect(*(round(edge * self.scale) for edge in box)).clip(self.bounds)

    def to_screen(self, box: Rect) -> Rect:
        return Rect(*(round(edge / self.scale) for edge in box))

    def point_from_screen(self, point: Point) -> Point:
        return min(int(point[0] * self.scale), self.size[0] - 1), min(int(point[1] * self.scale), self.size[1] - 1)


_sketches: WeakKeyDictionary[Pixels, Sketch] = WeakKeyDictionary()


def sketch_of(screen: Screen) -> Sketch:
    pixels = pixels_of(screen)
    if (sketch := _sketches.get(pixels)) is None:
        sketch = Sketch(pixels, screen.density)
        # A long scenario holds on to its recorded screens, and a sketch is megabytes.
        if len(_sketches) >= 4:
            _sketches.clear()
        _sketches[pixels] = sketch
    return sketch


def pixels_of(screen: Screen) -> Pixels:
    if screen.pixels is None:
        raise NotFound("only pixels can show this target, and there is no screenshot", pixels_may_help=True)
    return screen.pixels


def pixels_per_dp(size: tuple[int, int], density: int | None) -> float:
    if density:
        return density / 160
    shorter, longer = sorted(size)
    tablet = shorter >= 1200 and longer < 1.65 * shorter
    return max(0.75, shorter / (thresholds.TABLET_WIDTH if tablet else thresholds.PHONE_WIDTH))


def resized(image: Array, size: tuple[int, int]) -> Array:
    # Averaging is slow at odd ratios, and is needed only where interpolation would skip pixels.
    skips = image.shape[1] > 2 * size[0] or image.shape[0] > 2 * size[1]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if skips else cv2.INTER_LINEAR)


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
    return np.asarray(rows[best] / np.maximum(lengths[best], ink.FLAT)[:, np.newaxis])
