"""Correlating pictures: closely, for two boxes that are known, and widely, to find where one might be."""

import itertools
from collections.abc import Iterable

import cv2
import numpy as np

from replay.evidence.vision import ink
from replay.evidence.vision.ink import Array
from replay.evidence.vision.sketch import resized
from replay.screen import Rect

_SLACK = 3
_MARGIN = 2
_CLOSE_HEIGHT = 36
_SEARCH_SIDE = 14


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


def sightings(one: Array, box: Rect, other: Array, area: Rect, scale: float, least: float) -> list[Rect]:
    """The places in an area of the other image that correlate with the box at this scale, best first."""
    taken = box.grow(_MARGIN).clip(Rect(0, 0, one.shape[1], one.shape[0]))
    template = ink.part(one, taken)
    channel = int(cv2.meanStdDev(template)[1].argmax())
    shrink = min(0.6, _SEARCH_SIDE / (scale * min(taken.width, taken.height)))
    field = _reduced(cv2.extractChannel(ink.part(other, area), channel), shrink)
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
        ink.part(fits, Rect(x - across, y - down, x + across + 1, y + down + 1))[:] = 0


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
