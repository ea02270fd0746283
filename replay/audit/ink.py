"""How one text is drawn: its lines, its colours and its size, measured from the pixels of its box."""

from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce

import cv2
import numpy as np

from replay.evidence.vision import foreground
from replay.evidence.vision.foreground import Array, Colour
from replay.evidence.vision.lines import line_boxes
from replay.screen import Rect
from replay.screen.pixels import Pixels

# Compression moves the pixels of a flat colour by up to this much.
NOISE = 6
# Ink that is nearer to its ground than this is strengthened before its lines are looked for.
_FAINT = 96
# On a photo or a gradient, fewer of the pixels between the letters have one colour.
_PLAIN_SHARE = 0.6
# The edge of a plate or an icon is crossed by fewer strokes than that of a word.
_FEWEST_STROKES = 4
_LINEAR = np.array([c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in np.arange(256) / 255])
_WEIGHTS = np.array([0.2126, 0.7152, 0.0722])
_LUMA = np.array([0.299, 0.587, 0.114])


@dataclass(frozen=True)
class Ink:
    lines: list[Rect]
    """From the top, each trimmed to its letters."""
    rgb: Array
    """The pixels of `box`."""
    ground: Colour
    mask: Array
    """Which pixels of `box` are more letter than ground."""
    is_plain: bool
    """The ground has one colour."""

    @cached_property
    def box(self) -> Rect:
        return reduce(Rect.union, self.lines)

    @property
    def height(self) -> int:
        return max(line.height for line in self.lines)

    @property
    def length(self) -> float:
        """The length of all lines together, in their own heights. It is the same for one text at any size."""
        return sum(line.width for line in self.lines) / self.height

    @property
    def stroke(self) -> float:
        """The mean width of the letters' strokes in pixels: twice their area by their outline."""
        outlines = cv2.findContours(self.mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        return 2 * np.count_nonzero(self.mask) / max(1.0, sum(cv2.arcLength(one, True) for one in outlines))

    def could_be(self, text: str, *, cut: bool = False) -> bool:
        """Whether it is about as long as the text would be. If not, it is an icon, or something else is drawn there."""
        has_strokes = np.count_nonzero(np.diff(self.mask, axis=1), axis=1).max() >= min(len(text), _FEWEST_STROKES)
        return bool(has_strokes) and len(text) > 1 and (0 if cut else 0.25) <= self.length / len(text) <= 1.5

    def within(self, part: Rect) -> Array:
        """The mask of a part of the screen, as far as that lies in `box`."""
        return foreground.part(self.mask, foreground.shifted(part, -self.box.left, -self.box.top))

    @cached_property
    def contrast(self) -> tuple[float, Colour]:
        """WCAG's ratio, and the text's colour.

        A JPEG smears the hue of a thin stroke over its ground, and keeps only its brightness in place. So the hue is
        summed around it, and the strength is that of the strongest pixels, since edges are blended with the ground.
        """
        offsets = self.rgb.astype(np.float32) - np.array(self.ground, np.float32)
        hue = offsets[cv2.dilate(self.mask.astype(np.uint8), np.ones((5, 5), np.uint8)) > 0].sum(axis=0)
        axis = _LUMA if abs(hue @ _LUMA) > 0.15 * np.abs(hue).max() else hue
        scale = np.percentile(offsets[self.mask] @ axis / ((hue @ axis) or 1), 95)
        red, green, blue = colour = np.clip(np.array(self.ground) + scale * hue, 0, 255).round().astype(int).tolist()
        darker, lighter = sorted(float(_LINEAR[list(one)] @ _WEIGHTS) for one in (colour, self.ground))
        return (lighter + 0.05) / (darker + 0.05), (red, green, blue)

    @cached_property
    def ends_in_ellipsis(self) -> bool:
        """Whether three like dots stand evenly at one end of the last line, which may be written from either side."""
        line = self.lines[-1]
        stats = cv2.connectedComponentsWithStats(self.within(line).astype(np.uint8))[2][1:]
        marks = sorted(Rect(x, y, x + width, y + height) for x, y, width, height, _ in stats.tolist())
        return len(marks) > 3 and (_are_dots(marks[-3:], line.height) or _are_dots(marks[:3], line.height))

    def is_sliced(self, pixels: Pixels, box: Rect) -> bool:
        """Whether letters break off at the top or bottom of the box, where a whole line has only their tips."""
        inked, rows = self.box, np.count_nonzero(self.mask, axis=1)
        for row, gap, outside in (
            (0, inked.top - box.top, box.top - 5),
            (-1, box.bottom - inked.bottom, box.bottom + 2),
        ):
            strokes = np.count_nonzero(np.diff(self.mask[row])) // 2
            if gap <= 1 and strokes >= _FEWEST_STROKES and rows[row] > 0.5 * np.median(rows[rows > 0]):
                # Letters that go on beyond the edge belong to another text.
                beyond = foreground.crop(pixels, inked._replace(top=outside, bottom=outside + 3))
                return not beyond.size or int(np.ptp(beyond, axis=1).max()) < _FAINT / 2
        return False


def is_flat(pixels: Pixels, box: Rect) -> bool:
    """Whether nothing at all is drawn in the middle of the box. Its rim may have a border or round corners."""
    rgb = foreground.crop(pixels, box.grow(-(min(box.width, box.height) // 4)))
    return bool(rgb.size) and int(np.ptp(rgb, axis=(0, 1)).max()) <= NOISE


def read_ink(pixels: Pixels, box: Rect) -> Ink | None:
    """None if the box holds no lettering."""
    box = foreground.on_image(pixels, box)
    return None if box.empty else _read(pixels.crop(box).tobytes(), box)


# One screen of a run has most of its texts in common with the next.
@lru_cache(maxsize=96)
def _read(crop: bytes, box: Rect) -> Ink | None:
    rgb = np.frombuffer(crop, np.uint8).reshape(box.height, box.width, 3)
    strength = foreground.contrast(rgb, foreground.commonest_colour(rgb))
    if (peak := int(strength.max())) <= NOISE:
        return None
    clearer = rgb if peak >= _FAINT else cv2.cvtColor(cv2.multiply(strength, _FAINT / peak), cv2.COLOR_GRAY2RGB)
    if not (lines := line_boxes(clearer)):
        return None
    inked = reduce(Rect.union, lines)
    around, rgb = foreground.part(rgb, inked.grow(2)), np.ascontiguousarray(foreground.part(rgb, inked))
    ground = foreground.border_colour(around)
    strength = foreground.contrast(rgb, ground)
    if not (mask := strength > max(NOISE, strength.max() // 2)).any():
        return None
    between = strength[cv2.dilate(mask.astype(np.uint8), np.ones((3, 3), np.uint8)) == 0]
    is_plain = np.count_nonzero(between <= 2 * NOISE) > _PLAIN_SHARE * len(between)
    return Ink([foreground.shifted(line, box.left, box.top) for line in lines], rgb, ground, mask, bool(is_plain))


def _are_dots(marks: list[Rect], line_height: int) -> bool:
    first, second, third = marks
    are_small = all(max(mark.width, mark.height) <= max(2, line_height / 3.5) for mark in marks)
    are_level = max(mark.bottom for mark in marks) - min(mark.bottom for mark in marks) <= 1
    gaps = second.left - first.left, third.left - second.left
    return are_small and are_level and abs(gaps[0] - gaps[1]) <= 2 and max(gaps) < line_height / 2
