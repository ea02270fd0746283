"""Where each part of one node's text is drawn, found from the ink alone, in any script."""

from functools import cached_property

import numpy as np

from replay.evidence import thresholds
from replay.evidence.vision import foreground
from replay.evidence.vision.lines import lettering, line_boxes
from replay.screen import Point, Rect
from replay.screen.pixels import Pixels

Span = tuple[int, int]
"""The first and the last place of a part of a text."""


def span_at(spans: list[Span], place: int) -> int | None:
    return next((at for at, (start, end) in enumerate(spans) if start <= place <= end), None)


class TextLayout:
    """The places in one node's drawn text.

    A place is a count of inked columns in reading order, so wrapping and spacing do not change it.
    """

    def __init__(self, pixels: Pixels, box: Rect, leftwards: bool) -> None:
        self._box = foreground.on_image(pixels, box)
        self._rgb = foreground.crop(pixels, box)
        self._mask = lettering(self._rgb)
        self._columns: list[tuple[Rect, int]] = []
        for line in line_boxes(self._rgb):
            inked = np.flatnonzero(self._mask[line.top : line.bottom].any(axis=0)).tolist()
            self._columns += [(line, x) for x in (inked[::-1] if leftwards else inked)]
        self.length = len(self._columns)

    def place_of(self, point: Point) -> int | None:
        """The nearest place, or None if the point is well away from the text."""
        x, y = point[0] - self._box.left, point[1] - self._box.top
        gaps = [
            (abs(column - x) + max(0, line.top - y, y - line.bottom)) / line.height for line, column in self._columns
        ]
        place = int(np.argmin(gaps)) if gaps else None
        return place if place is not None and (gaps[place] <= 1 or len(self.groups) > 1) else None

    def point_at(self, place: int) -> Point:
        line, x = self._columns[place]
        return self._box.left + x, self._box.top + line.centre[1]

    @cached_property
    def groups(self) -> list[Span]:
        """The separate things of a text that has one line: they stand further apart than any words do."""
        if len({line for line, _ in self._columns}) != 1:
            return []
        gaps = np.abs(np.diff([x for _, x in self._columns]))
        ends = np.flatnonzero(gaps > 2 * self._columns[0][0].height).tolist()
        return list(zip([0, *(end + 1 for end in ends)], [*ends, self.length - 1], strict=True))

    @cached_property
    def links(self) -> list[Span]:
        """Each coloured stretch in a text that is otherwise plain."""
        ground = np.array(foreground.commonest_colour(self._rgb))
        tints = []
        for line, x in self._columns:
            ink = self._rgb[line.top : line.bottom, x][self._mask[line.top : line.bottom, x]]
            tints.append(np.ptp(ink.mean(axis=0) - ground))
        height = self._columns[0][0].height if self._columns else 1
        # Compression bleeds colour, and a thin stroke has little of it, so a letter's width is taken together.
        smooth = (
            np.convolve(np.array(tints) > thresholds.COLOURED, np.ones(height) / height)[height // 2 :]
            if tints
            else np.zeros(0)
        )
        coloured = smooth[: self.length] > 0.4
        if not coloured.any() or coloured.mean() > thresholds.LINK_SHARE:
            return []
        edges = np.flatnonzero(np.diff(coloured, prepend=False, append=False)).tolist()
        return [(start, end - 1) for start, end in zip(edges[::2], edges[1::2], strict=True) if end - start > height]
