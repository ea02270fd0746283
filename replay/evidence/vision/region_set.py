"""The regions of one screen as a search sees them, and whether two of them show the same thing."""

import re
from dataclasses import dataclass

import numpy as np

from replay.base.text import normalise
from replay.evidence import thresholds
from replay.evidence.compare import compare, squeezed
from replay.evidence.vision import foreground
from replay.evidence.vision.regions import DP
from replay.evidence.vision.segmentation import segment
from replay.evidence.vision.similarity import Thumbnails, close_fit, compare_shapes, shape_of_crop
from replay.evidence.vision.spot import words_in
from replay.screen import Rect, Screen

# A radio button or a tick that stands close to its label is read as its first character.
_MARK = re.compile(r"^[O○◯●◉□☐☑✓✔√] (?=\w\S\S)")


class RegionSet:
    """The regions of one screen, for one search.

    A search adds regions of its own, such as a patch of a picture, and leaves the shared segmentation as it is.
    """

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.segments = segment(screen)
        self.regions = self.segments.regions
        self._words: dict[int, str] = {}

    def index_of(self, box: Rect, overlap: float = 1.0) -> int:
        """The region that has this box, give or take the overlap. It is added if there is none."""
        boxes = self.regions.boxes
        sides = np.minimum(boxes[:, 2:], box[2:]) - np.maximum(boxes[:, :2], box[:2])
        shared = np.clip(sides, 0, None).prod(axis=1)
        shares = shared / (self.regions.sizes.prod(axis=1) + box.area - shared)
        if len(shares) and shares.max() >= overlap:
            return int(shares.argmax())
        self.regions += Thumbnails.of(self.segments.rgb, np.array([box]))
        return len(self.regions) - 1

    def words(self, index: int) -> str:
        if index not in self._words:
            self._words[index] = words_in(self.screen, self.regions.box(index))
        return self._words[index]

    def line(self, index: int) -> str:
        """The spelling of the region with the words close to it, since a space may part them on only one screen."""
        box, boxes = self.regions.box(index), self.regions.boxes
        level = (boxes[:, 1] <= box.centre[1]) & (box.centre[1] < boxes[:, 3])
        words = [Rect(*each) for each in boxes[level & (self.regions.sizes[:, 1] <= 2 * box.height)].tolist()]
        reach = box.height
        for word in sorted(words, key=lambda word: abs(word.centre[0] - box.centre[0])):
            box = box.union(word) if word.overlaps(box.grow(reach)) else box
        return spelling(words_in(self.screen, box))

    def plate(self, index: int) -> Rect:
        """The icon that the region is the glyph of, or else the region."""
        box, side = self.regions.box(index), thresholds.PATCH * DP
        icons = map(self.regions.box, np.flatnonzero(self.regions.sizes.max(axis=1) <= side).tolist())
        return max((icon for icon in icons if icon.contains(box)), key=lambda icon: icon.area, default=box)

    def crop(self, index: int) -> foreground.Array:
        return foreground.part(self.segments.rgb, self.regions.box(index).grow(2))

    def on_screen(self, index: int) -> Rect:
        return self.segments.to_screen(self.regions.box(index)).clip(self.screen.bounds)


@dataclass(frozen=True, slots=True)
class RegionSimilarity:
    picture: float
    same_words: bool | None = None
    """None where there were no words to compare."""

    @property
    def same(self) -> bool:
        return self.picture >= thresholds.SAME_DRAWING if self.same_words is None else self.same_words

    def __str__(self) -> str:
        words = {None: "", True: ", the same text", False: ", other text"}[self.same_words]
        return f"a picture {self.picture:.0%} alike{words}"


def region_similarity(one: RegionSet, index: int, other: RegionSet, other_index: int) -> RegionSimilarity:
    picture = picture_likeness(one, index, other, other_index)
    if picture >= thresholds.IDENTICAL or not (one.words(index) and other.words(other_index)):
        return RegionSimilarity(picture)
    return RegionSimilarity(picture, is_same_text(one.words(index), other.words(other_index)))


def picture_likeness(one: RegionSet, index: int, other: RegionSet, other_index: int) -> float:
    box, other_box = one.regions.box(index), other.regions.box(other_index)
    stretch = abs(np.log(one.regions.aspects[index] / other.regions.aspects[other_index]))
    fit = close_fit(one.segments.rgb, box, other.segments.rgb, other_box) * float(np.clip(1.3 - 1.2 * stretch, 0, 1))
    if one.regions.wordlike[index]:
        return fit
    hashed = compare_shapes(shape_of_crop(one.crop(index)), shape_of_crop(other.crop(other_index)))
    return (1 - thresholds.LOOK_WEIGHT) * fit + thresholds.LOOK_WEIGHT * hashed


def is_same_text(one: str, other: str) -> bool:
    return compare(_unmarked(one), _unmarked(other), drawn=True).verdict == "same"


def spelling(words: str) -> str:
    """The words in the form that `compare` gives them, for finding one text inside another."""
    return squeezed(_unmarked(words), drawn=True)


def _unmarked(words: str) -> str:
    return _MARK.sub("", normalise(words))
