"""Assertions about pixels: a control's colour, and a screenshot against its baseline."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageColor

from replay.base.errors import Unverified
from replay.evidence import thresholds
from replay.evidence.vision import foreground
from replay.evidence.vision.foreground import Array, Colour
from replay.screen import Rect
from replay.screen.pixels import Pixels

_CHANGED, _MASKED = (230, 0, 60), (190, 205, 235)


def check_colour(pixels: Pixels, box: Rect, expected: str, tolerance: int) -> None:
    """Raises Unverified unless the control's own colour is the expected one, within the tolerance in each channel."""
    seen = colour_of(pixels, box)
    if seen is None:
        raise Unverified("the control is outside the screenshot, so it has no colour", expected=expected)
    if _distance(seen, ImageColor.getrgb(expected)[:3]) > tolerance:
        raise Unverified(
            "the control has another colour",
            expected=f"{expected}, give or take {tolerance}",
            seen="#{:02x}{:02x}{:02x}".format(*seen),
        )


def colour_of(pixels: Pixels, box: Rect) -> Colour | None:
    """A control's fill or, where it is drawn straight on what surrounds it, the colour of its text or icon."""
    rgb = foreground.crop(pixels, box)
    if not rgb.size:
        return None
    fill = foreground.commonest_colour(rgb)
    if _distance(fill, foreground.border_colour(foreground.crop(pixels, box.grow(3)))) > thresholds.SAME_FILL:
        return fill
    strength = foreground.contrast(rgb, fill)
    drawn = foreground.ink_mask(strength)
    if np.count_nonzero(drawn) < thresholds.BLANK_PIXELS:
        return fill
    # The edges of strokes are blended with the ground, so only their cores have the true colour.
    return foreground.commonest_colour(rgb[strength >= np.median(strength[drawn])])


@dataclass(frozen=True, eq=False)
class PixelDiff:
    """Which pixels of a screenshot differ from its baseline."""

    actual: Array
    changed: Array
    masked: Array
    same_size: bool

    @property
    def share(self) -> float:
        """The share of the compared pixels that changed."""
        return int(np.count_nonzero(self.changed)) / max(1, int(np.count_nonzero(~self.masked)))

    def spots(self, field: Rect | None, dp: float) -> list[Rect]:
        """The changes that a person would notice. A thin upright one in the focused field is its cursor."""
        _, _, stats, _ = cv2.connectedComponentsWithStats(self.changed.astype(np.uint8))
        boxes = [
            Rect(x, y, x + width, y + height) for x, y, width, height, area in stats[1:].tolist() if area > dp * dp
        ]

        def is_cursor(box: Rect) -> bool:
            is_thin = box.width <= thresholds.CURSOR_DP * dp + 2 and box.height >= thresholds.CURSOR_HEIGHT_DP * dp
            return field is not None and field.overlaps(box) and is_thin

        return [box for box in boxes if not is_cursor(box)]

    def picture(self) -> bytes:
        """A PNG of the actual picture, paled, with changes in red and masks in blue."""
        pale = 255 - (255 - cv2.cvtColor(self.actual, cv2.COLOR_RGB2GRAY)) // 4
        rgb = np.dstack([pale] * 3)
        rgb[self.masked], rgb[self.changed] = _MASKED, _CHANGED
        encoded = io.BytesIO()
        Image.fromarray(rgb).save(encoded, "PNG")
        return encoded.getvalue()


def compare_screenshot(baseline: Pixels, actual: Pixels, *, masks: Sequence[Rect] = ()) -> PixelDiff:
    """Which pixels differ by more than compression explains. Raises Unverified if the masks leave none to compare."""
    width, height = map(max, baseline.size, actual.size)
    shared = Rect(0, 0, *map(min, baseline.size, actual.size))
    masked, changed = np.zeros((height, width), bool), np.ones((height, width), bool)
    for mask in masks:
        foreground.part(masked, mask)[:] = True
    if masked.all():
        raise Unverified("the masks cover the whole picture, so nothing is left to compare")
    old, new = foreground.part(baseline.rgb, shared), foreground.part(actual.rgb, shared)
    foreground.part(changed, shared)[:] = _changes(
        old, np.where(foreground.part(masked, shared)[..., np.newaxis], old, new)
    )
    padded = np.full((height, width, 3), 255, np.uint8)
    foreground.part(padded, Rect(0, 0, *actual.size))[:] = actual.rgb
    return PixelDiff(padded, changed & ~masked, masked, baseline.size == actual.size)


def _changes(old: Array, new: Array) -> Array:
    """A mask of the pixels that differ.

    JPEG rings around edges and smears their colour, so the allowance grows with the contrast nearby.
    """
    step = foreground.strongest_channel(cv2.absdiff(cv2.blur(old, (3, 3)), cv2.blur(new, (3, 3))))
    nearby = foreground.strongest_channel(cv2.morphologyEx(old, cv2.MORPH_GRADIENT, np.ones((7, 7), np.uint8)))
    return np.asarray(step > thresholds.CHANGED_LEVELS + thresholds.CHANGED_SHARE_OF_EDGE * nearby)


def _distance(one: Sequence[int], other: Sequence[int]) -> int:
    return max(abs(mine - theirs) for mine, theirs in zip(one, other, strict=True))
