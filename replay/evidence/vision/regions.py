"""Cutting an image into regions: the phrases and icons that a person would point at.

Everything here is in the pixels of a segmentation, which has a fixed number of them to a dp.
"""

from collections.abc import Callable

import cv2
import numpy as np

from replay.evidence import thresholds
from replay.evidence.vision import foreground
from replay.evidence.vision.foreground import Array

DP = thresholds.WORKING_SCALE
_BLOCK = 128


def edge_mask(rgb: Array) -> Array:
    """A mask of where the colour steps. It is the same in a dark theme, since either side may be the darker."""
    strength = foreground.strongest_channel(cv2.morphologyEx(rgb, cv2.MORPH_GRADIENT, _kernel(2, 2)))
    floor = cv2.convertScaleAbs(cv2.dilate(strength, _kernel(9, 9)), alpha=thresholds.INK_SHARE_OF_PEAK)
    return np.asarray(strength > np.maximum(floor, thresholds.EDGE_CONTRAST)).view(np.uint8)


def find_regions(edges: Array) -> Array:
    """One row of left, top, right and bottom for each region. A glyph on a round button is a region inside a region."""
    length = round(thresholds.RULE_LENGTH * DP) | 1
    rules: Array = _runs(edges, length, 1) | _runs(edges, 1, length)
    strokes = edges & (1 - cv2.dilate(rules, _kernel(3, 3)))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(strokes)
    left, top, width, height, area = stats[1:].T
    # What is left of a frame without its long sides: a thin line that led into one of them.
    joins = np.bincount(labels[(strokes & cv2.dilate(rules, _kernel(5, 5))).view(bool)], minlength=count)[1:]
    remnant = (joins > 0) & (joins <= 16) & (area <= 2.6 * (width + height))
    hairline = (width <= 5) & (height > 24 * DP)
    keep = (area >= 5) & (height <= thresholds.LARGEST_REGION * DP) & ~hairline & ~remnant
    boxes = np.stack([left, top, left + width, top + height], axis=1)[keep]
    for belong_together in (_same_glyph, _same_phrase, _same_phrase):
        boxes = _join(boxes, belong_together)
    width, height = boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]
    return np.asarray(boxes[(np.maximum(width, height) >= 5 * DP) & (np.minimum(width, height) >= 3)])


def _kernel(width: int, height: int) -> Array:
    return np.ones((height, width), np.uint8)


def _runs(edges: Array, width: int, height: int) -> Array:
    """The straight runs of edge that fill a window of this size. Box filters cost the same at any length."""
    full = cv2.boxFilter(edges, -1, (width, height), normalize=False, borderType=cv2.BORDER_CONSTANT) == width * height
    return np.asarray(cv2.boxFilter(full.view(np.uint8), -1, (width, height), normalize=False) > 0).view(np.uint8)


class _BoxPairs:
    """How each of some boxes lies to each of some others. A negative gap is an overlap."""

    def __init__(self, some: Array, others: Array) -> None:
        left, top, right, bottom = some.T[:, :, np.newaxis]
        other_left, other_top, other_right, other_bottom = others.T[:, np.newaxis, :]
        self.gap_across = np.maximum(left, other_left) - np.minimum(right, other_right)
        self.gap_down = np.maximum(top, other_top) - np.minimum(bottom, other_bottom)
        self.narrower = np.minimum(right - left, other_right - other_left)
        self.wider = np.maximum(right - left, other_right - other_left)
        self.shorter = np.minimum(bottom - top, other_bottom - other_top)
        self.taller = np.maximum(bottom - top, other_bottom - other_top)


def _same_glyph(pairs: _BoxPairs) -> Array:
    dot = thresholds.DOT * DP
    stacked = -pairs.gap_across >= 0.6 * pairs.narrower
    bars = (pairs.taller <= dot) & (pairs.gap_down <= 4 * DP) & (pairs.wider <= 26 * DP)
    bars &= pairs.narrower >= 0.5 * pairs.wider
    accent = (pairs.gap_down <= 1.5 * DP) & (pairs.gap_down >= 0) & (pairs.shorter <= 0.4 * pairs.taller)
    accent &= pairs.taller <= 24 * DP
    entwined = (pairs.gap_down < -0.3 * pairs.shorter) & (pairs.taller <= 28 * DP) & (pairs.wider <= 40 * DP)
    return np.asarray(stacked & (bars | accent | entwined))


def _same_phrase(pairs: _BoxPairs) -> Array:
    level = -pairs.gap_down >= 0.6 * pairs.shorter
    nested = (-pairs.gap_across >= pairs.narrower) & (pairs.taller > 1.4 * pairs.shorter) & (pairs.taller > 22 * DP)
    letters = (pairs.taller <= 1.9 * pairs.shorter) & (pairs.gap_across <= thresholds.WORD_GAP * pairs.shorter)
    letters &= pairs.gap_across <= np.maximum(5 * DP + 0.12 * pairs.shorter, pairs.shorter / 3)
    punctuation = (pairs.shorter <= thresholds.DOT * DP) & (pairs.gap_across <= 0.4 * pairs.taller)
    punctuation &= (pairs.taller <= 40 * DP) & (pairs.gap_down < 0)
    return np.asarray(((level & letters) | punctuation) & ~nested)


def _join(boxes: Array, belong_together: Callable[[_BoxPairs], Array]) -> Array:
    """The boxes, with each chain of those that belong together replaced by its bounds."""
    boxes = boxes[np.argsort(boxes[:, 1], kind="stable")]
    leaders = list(range(len(boxes)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    # Only boxes at about one height can belong together, which keeps a page of text from costing its square.
    for start in range(0, len(boxes), _BLOCK):
        block = boxes[start : start + _BLOCK]
        end = np.searchsorted(boxes[:, 1], block[:, 3].max() + thresholds.DOT * DP)
        links = np.triu(belong_together(_BoxPairs(block, boxes[start:end])), 1)
        for one, other in (np.argwhere(links) + start).tolist():
            leaders[leader(other)] = leader(one)
    _, firsts, groups = np.unique(
        [leader(index) for index in range(len(boxes))], return_index=True, return_inverse=True
    )
    joined = boxes[firsts]
    np.minimum.at(joined[:, :2], groups, boxes[:, :2])
    np.maximum.at(joined[:, 2:], groups, boxes[:, 2:])
    return np.asarray(joined)
