"""The drawn thing under a touch, where the tree does not say what was touched."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from replay.base.errors import NotFound
from replay.evidence.thresholds import vision as thresholds
from replay.evidence.vision import ink, ocr
from replay.evidence.vision.marks import DP
from replay.evidence.vision.sketch import Sketch, pixels_of, sketch_of
from replay.screen import Point, Rect, Screen

_EDGE_WIDTH = 2


@dataclass(frozen=True, slots=True)
class Touched:
    box: Rect
    beside: bool = False
    """The touch was only near the mark, which may be another control's. It shows the way, and is not touched."""
    patch: bool = False
    """No mark could be cut out, so this is a square of whatever lay around the touch."""


@dataclass(frozen=True, slots=True)
class Spot:
    box: Rect
    name: str
    """Its text, or else a plain word for it."""


def describe_spot(screen: Screen, point: Point) -> Spot:
    """Raises NotFound if nothing is drawn there."""
    sketch = sketch_of(screen)
    mark = touched_mark(sketch, point).box
    kind = "picture" if max(mark.width, mark.height) >= thresholds.PATCH * DP else "icon"
    return Spot(sketch.to_screen(mark), words_in(screen, mark) or kind)


def words_in(screen: Screen, mark: Rect) -> str:
    """The text of a mark of the screen's sketch, or nothing if it is a drawing or cannot be read."""
    if mark.height < 6 * DP or mark.width < 0.9 * mark.height:
        return ""
    reading = ocr.read_ink(pixels_of(screen), sketch_of(screen).to_screen(mark))
    # The recogniser finds some one character in nearly any icon.
    enough = sum(letter.isalnum() for letter in reading.text) >= 2
    return reading.text if enough and reading.confidence >= thresholds.SURE_READING else ""


def touched_mark(sketch: Sketch, point: Point, control: Rect | None = None) -> Touched:
    """The mark that a touch meant, in the sketch's pixels. The point and the control's box are in the screen's."""
    if not Rect(0, 0, *(round(side / sketch.scale) + 1 for side in sketch.size)).holds(point):
        raise NotFound(f"the point {point} is not on the screen")
    x, y = sketch.point_from_screen(point)
    area = sketch.from_screen(control).grow(2) if control else sketch.bounds
    marks = [mark for mark in map(sketch.marks.box, range(len(sketch.marks))) if area.contains(mark)]
    nearest = min(marks, key=lambda mark: (max(_distance(mark, (x, y)), 2), mark.area), default=None)
    distance = _distance(nearest, (x, y)) if nearest else math.inf
    if nearest and distance <= thresholds.ON_THE_MARK * DP:
        return Touched(_glyph_on(nearest, marks), beside=distance > _EDGE_WIDTH)
    plate = _plate_around(sketch, (x, y))
    if label := _label_of_plate(plate, (x, y), marks):
        # A button's label stands for all of it. A band across the screen may be a toolbar, with many controls.
        return Touched(_glyph_on(label, marks), beside=plate.width >= sketch.size[0] - 2 * _EDGE_WIDTH)
    if nearest and distance <= thresholds.FINGER_REACH * DP and not is_fenced_off(sketch, (x, y), nearest):
        return Touched(_glyph_on(nearest, marks), beside=True)
    patch = Rect(x, y, x, y).grow(round(thresholds.PATCH * DP / 2)).clip(area).clip(sketch.bounds)
    if np.count_nonzero(ink.part(sketch.edges, patch)) < thresholds.PATCH:
        raise NotFound(f"nothing is drawn at {point}, so there is no picture to look for")
    return Touched(patch, patch=True)


def is_on_edge(sketch: Sketch, point: Point, reach: int = _EDGE_WIDTH) -> bool:
    return bool(ink.part(sketch.edges, Rect(*point, point[0] + 1, point[1] + 1).grow(reach)).any())


def _label_of_plate(plate: Rect, point: Point, marks: list[Rect]) -> Rect | None:
    """The nearest mark on the button or row that was touched."""
    if plate.height > thresholds.LARGEST_MARK * DP:
        return None
    # Two plates may be so alike in colour that they are one area, so the label must also be level with the touch.
    level = (mark for mark in marks if _distance(mark, (mark.left, point[1])) <= thresholds.FINGER_REACH * DP)
    on_plate = (mark for mark in level if plate.grow(2).contains(mark))
    return min(on_plate, key=lambda mark: _distance(mark, point), default=None)


def is_fenced_off(sketch: Sketch, point: Point, mark: Rect) -> bool:
    """An outline runs between the touch and the mark, so that they belong to two things."""
    end = np.clip(point, mark.grow(_EDGE_WIDTH)[:2], mark.grow(_EDGE_WIDTH)[2:])
    xs, ys = np.linspace(point, end, int(np.abs(end - point).max()) + 1).round().astype(int).T
    return bool(sketch.edges[ys.clip(0, sketch.size[1] - 1), xs.clip(0, sketch.size[0] - 1)].any())


def _distance(box: Rect, point: Point) -> float:
    across = max(box.left - point[0], point[0] - box.right, 0)
    down = max(box.top - point[1], point[1] - box.bottom, 0)
    return float(np.hypot(across, down))


def _glyph_on(mark: Rect, marks: list[Rect]) -> Rect:
    """Round buttons all look alike, so one is known by the glyph in its middle."""
    inner = [other for other in marks if other != mark and mark.contains(other) and other.grow(3).holds(mark.centre)]
    glyph = max(inner, key=lambda other: other.area, default=mark)
    return glyph if max(glyph.width / mark.width, glyph.height / mark.height) >= 0.2 else mark


def _plate_around(sketch: Sketch, point: Point) -> Rect:
    """The bounds of the flat area that holds the point: a button, a row, or the whole page."""
    fence = np.pad(sketch.edges, 1)
    left, top, width, height = cv2.floodFill(np.zeros_like(sketch.edges), fence, point, (1,))[3]
    return Rect(left, top, left + width, top + height)
