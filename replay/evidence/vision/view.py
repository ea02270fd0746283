"""The marks of one screen as a search sees them, and whether two of them show the same thing."""

import re
from dataclasses import dataclass

import numpy as np

from replay.base.text import normalise
from replay.evidence.thresholds import vision as thresholds
from replay.evidence.vision import ink
from replay.evidence.vision.correlate import close_fit
from replay.evidence.vision.likeness import compare_looks, look_of_crop
from replay.evidence.vision.sketch import Outlines, sketch_of
from replay.evidence.vision.spot import words_in
from replay.screen import Rect, Screen

_LOOK_ALIKE_LETTERS = str.maketrans("il|o", "1110")


class View:
    """A search adds marks of its own, such as a patch of a picture, so the shared sketch is left as it is."""

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.sketch = sketch_of(screen)
        self.marks = self.sketch.marks
        self._words: dict[int, str] = {}

    def index_of(self, box: Rect, overlap: float = 1.0) -> int:
        """The mark that has this box, give or take the overlap. It is added if there is none."""
        boxes = self.marks.boxes
        sides = np.minimum(boxes[:, 2:], box[2:]) - np.maximum(boxes[:, :2], box[:2])
        shared = np.clip(sides, 0, None).prod(axis=1)
        shares = shared / (self.marks.sizes.prod(axis=1) + box.area - shared)
        if len(shares) and shares.max() >= overlap:
            return int(shares.argmax())
        self.marks += Outlines.of(self.sketch.rgb, np.array([box]))
        return len(self.marks) - 1

    def words(self, index: int) -> str:
        if index not in self._words:
            self._words[index] = words_in(self.screen, self.marks.box(index))
        return self._words[index]

    def crop(self, index: int) -> ink.Array:
        return ink.part(self.sketch.rgb, self.marks.box(index).grow(2))

    def on_screen(self, index: int) -> Rect:
        return self.sketch.to_screen(self.marks.box(index)).clip(self.screen.bounds)


@dataclass(frozen=True, slots=True)
class Resemblance:
    picture: float
    same_words: bool | None = None
    """None where there were no words to compare."""

    @property
    def same(self) -> bool:
        return self.picture >= thresholds.SAME_PICTURE if self.same_words is None else self.same_words

    def __str__(self) -> str:
        words = {None: "", True: ", the same text", False: ", other text"}[self.same_words]
        return f"a picture {self.picture:.0%} alike{words}"


def resemblance(one: View, index: int, other: View, other_index: int) -> Resemblance:
    picture = picture_likeness(one, index, other, other_index)
    if picture >= thresholds.IDENTICAL or not one.words(index):
        return Resemblance(picture)
    if not other.words(other_index):
        return Resemblance(picture)
    return Resemblance(picture, spelling(one.words(index)) == spelling(other.words(other_index)))


def picture_likeness(one: View, index: int, other: View, other_index: int) -> float:
    box, other_box = one.marks.box(index), other.marks.box(other_index)
    stretch = abs(np.log(one.marks.aspects[index] / other.marks.aspects[other_index]))
    fit = close_fit(one.sketch.rgb, box, other.sketch.rgb, other_box) * float(np.clip(1.3 - 1.2 * stretch, 0, 1))
    if one.marks.wordlike[index]:
        return fit
    hashed = compare_looks(look_of_crop(one.crop(index)), look_of_crop(other.crop(other_index)))
    return (1 - thresholds.LOOK_WEIGHT) * fit + thresholds.LOOK_WEIGHT * hashed


def spelling(words: str) -> str:
    """Words without what a new theme or the recogniser may change: case, spaces, and I for l."""
    return re.sub(r"[\s.,:;…'’\"“”!]", "", normalise(words).casefold()).translate(_LOOK_ALIKE_LETTERS)
