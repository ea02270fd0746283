"""Measures of what is drawn in a control's box that need no reading."""

import cv2
import numpy as np

from replay.evidence import thresholds
from replay.evidence.vision import foreground
from replay.evidence.vision.foreground import Array
from replay.screen import Rect
from replay.screen.pixels import Pixels

_WHITE = 255


def stands_out(pixels: Pixels, box: Rect) -> bool:
    """Whether each side of a flat box differs from what lies beyond it, as a colour swatch's does."""
    own = foreground.commonest_colour(foreground.crop(pixels, box))
    beyond = [foreground.crop(pixels, side) for side in _sides(box.grow(thresholds.EDGE_REACH))]
    contrasts = [float(np.median(foreground.contrast(side, own))) for side in beyond if side.size]
    return len(contrasts) >= 3 and min(contrasts) > thresholds.SHAPE_CONTRAST


def is_faint(pixels: Pixels, box: Rect) -> bool:
    """Whether something is drawn in the box, but in almost the colour of its ground."""
    pale = peak_contrast(pixels, box) < thresholds.FAINT_CONTRAST
    return pale and not foreground.is_blank(pixels, box) and not stands_out(pixels, box)


def peak_contrast(pixels: Pixels, box: Rect) -> int:
    rgb = foreground.crop(pixels, box)
    return int(foreground.contrast(rgb, foreground.commonest_colour(rgb)).max()) if rgb.size else 0


def crossings(pixels: Pixels, box: Rect) -> int:
    """How many outlines run through the box's edges. A view draws inside its bounds; a cover ignores them."""
    reach = thresholds.EDGE_REACH
    count = 0
    for side, (inner, outer) in enumerate(zip(_sides(box.grow(1 - reach)), _sides(box.grow(reach)), strict=True)):
        along = {"left": box.left, "right": box.right} if side < 2 else {"top": box.top, "bottom": box.bottom}
        lines = [foreground.crop(pixels, line._replace(**along)).reshape(-1, 3) for line in (inner, outer)]
        if len(lines[0]) == len(lines[1]) > 2 * reach:
            inside, outside = (_steps(line) for line in lines)
            near = np.convolve(outside, np.ones(2 * reach + 1))[reach:-reach] > 0
            count += int(np.count_nonzero(np.diff((inside & near).astype(np.int8), prepend=0) == 1))
    return count


def is_framed(pixels: Pixels, box: Rect, *, sideways: bool = False) -> bool:
    """Whether a drawing sits in the middle of the box and stays inside it, as a view's own does.

    A cover's seldom does. `sideways` lets it stand at one side. Where something else runs through the box, it must be
    centred exactly.
    """
    own, foreign, inner = _outlines(pixels, box)
    if any(
        _is_plate(Rect(x, y, x + wide, y + high), inner)
        for x, y, wide, high, _ in cv2.connectedComponentsWithStats(own.astype(np.uint8))[2][1:].tolist()
    ):
        return True
    middle = inner.grow(-min(box.width, box.height) // 8)
    if (
        not own.any()
        or foreground.part(foreign, middle).sum() > thresholds.STRAY_INK * foreground.part(own, middle).sum()
    ):
        return False
    across, down = off_centre(foreground.extent(own), inner)
    allowed = (
        thresholds.CENTRED
        if foreground.part(foreign, inner.grow(-thresholds.EDGE_REACH)).any()
        else thresholds.OFF_CENTRE
    )
    return (down if sideways else max(across, down)) <= allowed


def _is_plate(outline: Rect, box: Rect) -> bool:
    """Whether the outline is round or square and takes the very middle, as an app's icon does on any wallpaper."""
    shorter, longer = sorted((outline.width, outline.height))
    is_large = shorter >= max(thresholds.PLATE_SHARE * min(box.width, box.height), thresholds.CUT_PROPORTION * longer)
    return is_large and not is_wide(box) and max(off_centre(outline, box)) <= thresholds.CENTRED


def is_cut_through(pixels: Pixels, box: Rect, lines: list[Rect]) -> bool:
    """Whether the box's edge goes through letters of these lines."""
    _, foreign, inner = _outlines(pixels, box)
    across, down = inner.left - max(box.left, 0), inner.top - max(box.top, 0)
    return any(
        foreground.part(foreign, foreground.shifted(line, across, down).grow(-1)).sum() > line.height for line in lines
    )


def _outlines(pixels: Pixels, box: Rect) -> tuple[Array, Array, Rect]:
    """Masks of the outlines that keep to the box and of those that leave it, and where the box is in them."""
    reach, box = thresholds.EDGE_REACH, foreground.on_image(pixels, box)
    around = foreground.on_image(pixels, box.grow(reach + 1))
    inner = foreground.shifted(box, -around.left, -around.top)
    slope = foreground.slope(foreground.crop(pixels, around))
    peak = int(foreground.part(slope, inner.grow(-reach)).max(initial=0))
    edges = slope > max(thresholds.EDGE_CONTRAST, thresholds.INK_SHARE_OF_PEAK * peak)
    outlines = cv2.connectedComponents(edges.astype(np.uint8))[1]
    beyond = outlines.copy()
    foreground.part(beyond, inner.grow(reach))[:] = 0
    foreign = edges & np.isin(outlines, np.unique(beyond))
    return edges & ~foreign, foreign, inner


def is_wide(box: Rect) -> bool:
    """Whether the box has the shape of a text or a row. An icon is squarish."""
    return box.width > thresholds.WIDE_BOX * box.height


def off_centre(drawn: Rect, box: Rect) -> tuple[float, float]:
    """How far the ink is from the middle of its box, across and down, as shares of the box."""
    return abs(drawn.centre[0] - box.centre[0]) / box.width, abs(drawn.centre[1] - box.centre[1]) / box.height


def is_bright(pixels: Pixels, box: Rect) -> bool:
    """Whether something in the box is lighter than a scrim would leave it."""
    return _peak(pixels, box) > thresholds.SCRIM_GREYS[1] + thresholds.SCRIM_NOISE


def is_dimmed(pixels: Pixels, box: Rect) -> bool:
    """Whether much of the screen is the even grey that a scrim makes of white, and nothing in the box is brighter."""
    darkest, lightest = thresholds.SCRIM_GREYS
    if is_bright(pixels, box):
        return False
    peak = _peak(pixels, box)
    sample = np.asarray(pixels.image.resize((48, 96), 0)).reshape(-1, 3).astype(np.intp)
    levels = sample.max(axis=1)
    greys = levels[(np.ptp(sample, axis=1) <= thresholds.SCRIM_NOISE) & (levels >= darkest) & (levels <= lightest)]
    even = np.count_nonzero(np.abs(greys - peak) <= thresholds.SCRIM_NOISE)
    return bool(even >= thresholds.SCRIM_SHARE * len(sample))


def is_darkened(recorded: Pixels, recorded_box: Rect, live: Pixels, live_box: Rect) -> bool:
    """Whether the control and its surroundings have lost the same share of their light, as under a scrim.

    A dark theme inverts the colours instead.
    """
    live_peak = _peak(live, live_box)
    if not 0 < live_peak <= thresholds.SCRIM_LIGHT_LEFT * _WHITE:
        return False
    peak = _peak(recorded, recorded_box)
    if live_peak > thresholds.SCRIM_LIGHT_LEFT * peak:
        return False
    for margin in (0, live_box.height):
        scaled = round(margin * recorded_box.height / live_box.height)
        was = foreground.commonest_colour(foreground.crop(recorded, recorded_box.grow(scaled)))
        now = foreground.commonest_colour(foreground.crop(live, live_box.grow(margin)))
        if np.abs(np.array(was) * live_peak / peak - now).max() > thresholds.SCRIM_NOISE:
            return False
    # On black, a greyer ink alone would pass for a scrim.
    return max(was) * (1 - live_peak / peak) > thresholds.SCRIM_NOISE / 2


def _peak(pixels: Pixels, box: Rect) -> int:
    light = cv2.blur(foreground.strongest_channel(foreground.crop(pixels, box)), (2, 2))
    return int(light.max())


def _sides(box: Rect) -> tuple[Rect, ...]:
    """The outermost line of pixels at the top, the bottom, the left and the right."""
    return (
        box._replace(bottom=box.top + 1),
        box._replace(top=box.bottom - 1),
        box._replace(right=box.left + 1),
        box._replace(left=box.right - 1),
    )


def _steps(line: Array) -> Array:
    """Where the colour changes sharply along a line of pixels."""
    colours = line.astype(np.int16)
    return np.asarray(np.abs(colours[2:] - colours[:-2]).max(axis=1) > thresholds.EDGE_CONTRAST)
