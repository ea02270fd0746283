"""Changes that only the pixels show, as on a canvas."""

import cv2
import numpy as np

from replay.evidence import thresholds
from replay.evidence.effects.effect import Transition
from replay.evidence.page import page_of
from replay.evidence.stability import is_advert, is_running
from replay.evidence.touch import control_at, is_surface
from replay.evidence.vision import foreground
from replay.evidence.vision.similarity import difference, likeness
from replay.screen import Point, Rect, Screen


def changed_box(before: Screen, after: Screen, region: Rect) -> Rect | None:
    """The box around what was redrawn in the region, leaving out clocks, spinners, bars and the keyboard."""
    region = region.clip(before.bounds)
    if before.pixels is None or after.pixels is None or region.empty:
        return None
    if before.pixels.size != after.pixels.size:
        return region
    cell = max(1, round(min(before.size) / thresholds.PICTURE_CELLS))
    grid = max(1, region.width // cell), max(1, region.height // cell)
    was, now = (
        cv2.resize(foreground.crop(pixels, region), grid, interpolation=cv2.INTER_AREA)
        for pixels in (before.pixels, after.pixels)
    )
    mask = foreground.strongest_channel(cv2.absdiff(was, now)) > thresholds.CHANGED_CONTRAST
    for area in (*ignored_areas(before), *_restless_areas(after)):
        cells = Rect(*(edge // cell for edge in foreground.shifted(area, -region.left, -region.top)))
        foreground.part(mask, cells.grow(2))[:] = False
    extent = foreground.extent(mask)
    if np.count_nonzero(mask) < thresholds.CHANGED_CELLS or extent.width <= thresholds.CARET_CELLS:
        return None
    return foreground.shifted(Rect(*(edge * cell for edge in extent)), region.left, region.top)


def around(screen: Screen, point: Point | None) -> Rect:
    """The box around a touch in which a change is looked for first. The whole screen if there was no touch."""
    if point is None:
        return screen.bounds
    return Rect(*point, *point).grow(round(thresholds.TOUCH_REACH * min(screen.size)))


def surface_at(screen: Screen, point: Point | None) -> Rect | None:
    """The box of the canvas under the touch, any part of which may change. None on an ordinary control."""
    if point is None:
        return None
    control = control_at(screen, point)
    if control is None:
        return screen.bounds
    return control.box if is_surface(control, screen) else None


def redrawn(before: Screen, after: Screen, point: Point | None) -> Rect | None:
    """What was redrawn at the touch or, failing that, elsewhere on the canvas that was touched."""
    surface = surface_at(before, point)
    near = changed_box(before, after, around(before, point))
    return near or (changed_box(before, after, surface) if surface else None)


def is_redrawn_as_recorded(recorded: Transition | None, live: Transition) -> bool:
    """Whether the live touch redrew something, as the recorded one did.

    If the recording changed at the touch, the live screen must change there too. If that spot looked the same before
    both steps, it must not look unrelated after them.
    """
    near = changed_box(recorded.before, recorded.after, around(recorded.before, recorded.point)) if recorded else None
    if not (near and recorded and recorded.point and live.point):
        return redrawn(live.before, live.after, live.point) is not None
    if changed_box(live.before, live.after, around(live.before, live.point)) is None:
        return False
    densities = recorded.before.density, live.before.density
    scale = densities[1] / densities[0] if densities[0] and densities[1] else 1.0
    offsets = foreground.shifted(near, -recorded.point[0], -recorded.point[1])
    there = foreground.shifted(Rect(*(round(edge * scale) for edge in offsets)), *live.point)

    def alike(one: Screen, other: Screen) -> float:
        if not (one.pixels and other.pixels):
            return 0.0
        # `likeness` compares a drawing on a ground. A blank box has no drawing, and one with several areas no ground.
        is_same = difference(one.pixels, near, other.pixels, there) <= thresholds.SAME_PATCH
        if is_same or (_is_blank(one, near) and _is_blank(other, there)):
            return 1.0
        return likeness(one.pixels, near, other.pixels, there)

    began_alike = alike(recorded.before, live.before) >= thresholds.SAME_PICTURE
    return not began_alike or alike(recorded.after, live.after) >= thresholds.OTHER_PICTURE


def _is_blank(screen: Screen, box: Rect) -> bool:
    area = foreground.crop(screen.pixels, box.clip(screen.bounds)) if screen.pixels else None
    return area is not None and area.size > 0 and int(np.ptp(area, axis=(0, 1)).max()) <= thresholds.CHANGED_CONTRAST


def ignored_areas(screen: Screen) -> list[Rect]:
    """The areas whose pixels change by themselves.

    If no status bar is listed, as in a saved capture, a strip at the top stands for it.
    """
    is_listed = any(window.kind == "status bar" for window in screen.windows)
    strip = screen.bounds._replace(bottom=0 if is_listed else round(thresholds.STATUS_BAR * max(screen.size)))
    return [*_restless_areas(screen), strip]


def _restless_areas(screen: Screen) -> list[Rect]:
    """Where the pixels may change with no step to cause it."""
    page = page_of(screen)
    bars = [window.frame for window in screen.windows if window.kind in ("status bar", "navigation bar", "toast")]
    clocks = [node.bounds for node in page.nodes if not node.children and is_running(node.text or node.desc)]
    adverts = [node.bounds for node in page.nodes if is_advert(node, screen)]
    return [*bars, *page.restless, *clocks, *adverts, *filter(None, [screen.keyboard])]
