"""The drawn thing under a touch, where the tree does not say what was touched."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from replay.base.errors import NotFound
from replay.evidence import thresholds
from replay.evidence.vision import foreground, ocr
from replay.evidence.vision.regions import DP
from replay.evidence.vision.segmentation import Segmentation, pixels_of, segment
from replay.screen import Point, Rect, Screen

_EDGE_WIDTH = 2


@dataclass(frozen=True, slots=True)
class Touched:
    box: Rect
    beside: bool = False
    """The touch was only near the region, which may be another control's. It shows the way, and is not touched."""
    patch: bool = False
    """No region could be cut out, so this is a square of whatever lay around the touch."""


@dataclass(frozen=True, slots=True)
class Spot:
    box: Rect
    name: str
    """Its text, or else a plain word for it."""
    is_text: bool


def describe_spot(screen: Screen, point: Point) -> Spot:
    """The box and the name of what is drawn at the point. Raises NotFound if nothing is."""
    segments = segment(screen)
    region = touched_region(segments, point).box
    kind = "picture" if max(region.width, region.height) >= thresholds.PATCH * DP else "icon"
    words = words_in(screen, region)
    return Spot(segments.to_screen(region), words or kind, bool(words))


def words_in(screen: Screen, region: Rect) -> str:
    """The text of a region of the screen's segmentation, or nothing if it is a drawing or cannot be read."""
    if region.height < 6 * DP or region.width < 0.9 * region.height:
        return ""
    reading = ocr.read_ink(pixels_of(screen), segment(screen).to_screen(region))
    # The recogniser finds some one character in nearly any icon.
    enough = sum(letter.isalnum() for letter in reading.text) >= 2
    return reading.text if enough and reading.confidence >= thresholds.LEGIBLE_CONFIDENCE else ""


def touched_region(segments: Segmentation, point: Point, control: Rect | None = None) -> Touched:
    """The region that a touch meant, in the segmentation's pixels. The arguments are in the screen's."""
    if not Rect(0, 0, *(round(side / segments.scale) + 1 for side in segments.size)).holds(point):
        raise NotFound(f"the point {point} is not on the screen")
    x, y = segments.point_from_screen(point)
    area = segments.from_screen(control).grow(2) if control else segments.bounds
    regions = [region for region in map(segments.regions.box, range(len(segments.regions))) if area.contains(region)]
    nearest = min(regions, key=lambda region: (max(_distance(region, (x, y)), 2), region.area), default=None)
    distance = _distance(nearest, (x, y)) if nearest else math.inf
    if nearest and distance <= thresholds.ON_THE_REGION * DP:
        return Touched(_glyph_on(nearest, regions), beside=distance > _EDGE_WIDTH)
    plate = _plate_around(segments, (x, y))
    # A button's label stands for all of it. A band across the screen may be a toolbar, with many controls.
    is_band = plate.width >= segments.size[0] - 2 * _EDGE_WIDTH
    if label := _label_of_plate(plate, (x, y), regions):
        return Touched(_glyph_on(label, regions), beside=is_band)
    if nearest and distance <= thresholds.FINGER_REACH * DP and not is_fenced_off(segments, (x, y), nearest):
        return Touched(_glyph_on(nearest, regions), beside=True)
    patch = Rect(x, y, x, y).grow(round(thresholds.PATCH * DP / 2)).clip(area).clip(segments.bounds)
    if np.count_nonzero(foreground.part(segments.edges, patch)) >= thresholds.PATCH:
        return Touched(patch, patch=True)
    # A text area has its hint at the top, however tall it is.
    wordlike = map(segments.regions.box, np.flatnonzero(segments.regions.wordlike).tolist())
    phrases = list(filter(plate.contains, wordlike))
    if is_band or len(phrases) != 1:
        raise NotFound(f"nothing is drawn at {point}, so there is no picture to look for")
    return Touched(phrases[0])


def is_on_edge(segments: Segmentation, point: Point, reach: int = _EDGE_WIDTH) -> bool:
    return bool(foreground.part(segments.edges, Rect(*point, point[0] + 1, point[1] + 1).grow(reach)).any())


def _label_of_plate(plate: Rect, point: Point, regions: list[Rect]) -> Rect | None:
    """The nearest region on the button or row that was touched."""
    if plate.height > thresholds.LARGEST_REGION * DP:
        return None
    on_plate = (region for region in regions if plate.grow(2).contains(region))
    return min(on_plate, key=lambda region: _distance(region, point), default=None)


def is_fenced_off(segments: Segmentation, point: Point, region: Rect) -> bool:
    """Whether an outline runs between the touch and the region, so that they belong to two things."""
    end = np.clip(point, region.grow(_EDGE_WIDTH)[:2], region.grow(_EDGE_WIDTH)[2:])
    xs, ys = np.linspace(point, end, int(np.abs(end - point).max()) + 1).round().astype(int).T
    return bool(segments.edges[ys.clip(0, segments.size[1] - 1), xs.clip(0, segments.size[0] - 1)].any())


def _distance(box: Rect, point: Point) -> float:
    across = max(box.left - point[0], point[0] - box.right, 0)
    down = max(box.top - point[1], point[1] - box.bottom, 0)
    return float(np.hypot(across, down))


def _glyph_on(region: Rect, regions: list[Rect]) -> Rect:
    """The glyph in the middle of the region, or else the region. Round buttons differ only in their glyphs."""
    inner = [
        other for other in regions if other != region and region.contains(other) and other.grow(3).holds(region.centre)
    ]
    glyph = max(inner, key=lambda other: other.area, default=region)
    return glyph if max(glyph.width / region.width, glyph.height / region.height) >= 0.2 else region


def _plate_around(segments: Segmentation, point: Point) -> Rect:
    """The bounds of the flat area that holds the point: a button, a row, or the whole page."""
    fence = np.pad(segments.edges, 1)
    # A filled field differs from its page by less than an edge does.
    same = (thresholds.CHANGED_LEVELS,) * 3
    flags = 4 | cv2.FLOODFILL_FIXED_RANGE | cv2.FLOODFILL_MASK_ONLY
    left, top, width, height = cv2.floodFill(segments.rgb.copy(), fence, point, (0,), same, same, flags)[3]
    return Rect(left, top, left + width, top + height)
