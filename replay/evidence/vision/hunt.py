"""One recorded mark, and the marks of both screens that look like it. Marks go by their index in their view."""

from functools import cached_property

import numpy as np

from replay.evidence.target import Recording
from replay.evidence.thresholds import vision as thresholds
from replay.evidence.vision import ink
from replay.evidence.vision.correlate import sightings
from replay.evidence.vision.likeness import colours_clash
from replay.evidence.vision.spot import touched_mark
from replay.evidence.vision.surroundings import Surroundings
from replay.evidence.vision.view import Resemblance, View, resemblance
from replay.screen import Rect, Screen


class Hunt:
    def __init__(self, recording: Recording, live: Screen, box: Rect | None, within: Rect | None) -> None:
        self.live, self.recorded = View(live), View(recording.screen)
        self.area = self.live.sketch.from_screen(within or live.bounds)
        self.touched = touched_mark(self.recorded.sketch, recording.point, box)
        self.mark = self.recorded.index_of(self.touched.box)
        self.words = self.recorded.words(self.mark)
        self.around = Surroundings(self.recorded, self.live)
        self._resemblances: dict[tuple[int, int], Resemblance] = {}
        self.seen: dict[int, Resemblance] = {}
        """The live marks that were given a close look."""
        if not self.words:
            self._sight(self.recorded, self.recorded.sketch.bounds, (1.0,))
        self._look((1.0,))
        if not (self.words or self.same):
            self._look(thresholds.OTHER_SCALES)

    @property
    def same(self) -> list[int]:
        """The live marks that show the recorded picture or say the recorded words."""
        same = [index for index, likeness in self.seen.items() if likeness.same]
        # A theme may recolour anything, so colour counts only where it set the recorded mark apart.
        return [index for index in same if not self._clashes(self.live, index)] if self._colour_tells else same

    @cached_property
    def twins(self) -> list[int]:
        """The other recorded marks that could be taken for it."""
        return [index for index in self._same_shape if not self._clashes(self.recorded, index)]

    def resemblance(self, old: int, new: int) -> Resemblance:
        if (old, new) not in self._resemblances:
            self._resemblances[old, new] = resemblance(self.recorded, old, self.live, new)
        return self._resemblances[old, new]

    def displacement(self, new: int) -> float:
        return float(self.around.displacement(self.mark)[new])

    def support(self, new: int) -> float:
        return self.around.support(self.mark, new)

    def in_area(self, indexes: ink.Array) -> list[int]:
        return [index for index in indexes.tolist() if self.area.holds(self.live.marks.box(index).centre)]

    def others_like(self, new: int) -> list[int]:
        """The other recorded marks that this live one may be."""
        alike = self._apart(np.flatnonzero(self.around.similarity[:, new] >= thresholds.WORTH_A_LOOK))
        return [index for index in alike if not (self._colour_tells and self._clashes(self.recorded, index))]

    def _apart(self, indexes: ink.Array) -> list[int]:
        marks = self.recorded.marks
        return [index for index in indexes.tolist() if not marks.box(index).overlaps(marks.box(self.mark))]

    @cached_property
    def _same_shape(self) -> list[int]:
        coarse = self.recorded.marks.similarity(self.recorded.marks)[self.mark]
        worth = self._apart(np.flatnonzero(coarse >= thresholds.WORTH_A_LOOK))
        same = [index for index in worth if resemblance(self.recorded, self.mark, self.recorded, index).same]
        boxes = [self.recorded.marks.box(index) for index in same]
        return [index for at, index in enumerate(same) if not any(_is_same_spot(boxes[at], box) for box in boxes[:at])]

    @property
    def _colour_tells(self) -> bool:
        return len(self.twins) < len(self._same_shape)

    def _clashes(self, view: View, index: int) -> bool:
        return not self.words and colours_clash(self.recorded.crop(self.mark), view.crop(index))

    def _look(self, scales: tuple[float, ...]) -> None:
        if not self.words and not self.area.empty:
            self._sight(self.live, self.area, tuple(self.around.scale * scale for scale in scales))
            self.around = Surroundings(self.recorded, self.live)
        coarse = self.around.similarity[self.mark] if scales == (1.0,) else self.around.at_any_size(self.mark)
        worth = self.in_area(np.flatnonzero(coarse >= thresholds.WORTH_A_LOOK))
        for index in sorted(worth, key=lambda index: -self.resemblance(self.mark, index).picture):
            likeness = self.resemblance(self.mark, index)
            # At some size or other, many things are similar.
            if scales == (1.0,) or likeness.same:
                self._keep(index, likeness)
        for index in self._likeliest_phrases() if self.words and not self.same else ():
            self.seen[index] = self.resemblance(self.mark, index)
            if self.seen[index].same:
                break

    def _keep(self, index: int, likeness: Resemblance) -> None:
        """One thing may be cut out in several ways. The closest stands for it."""
        box, marks = self.live.marks.box(index), self.live.marks
        same_spot = [other for other in self.seen if _is_same_spot(box, marks.box(other))]
        if all(self.seen[other].picture < likeness.picture for other in same_spot):
            self.seen = {other: each for other, each in self.seen.items() if other not in same_spot}
            self.seen[index] = likeness

    def _sight(self, view: View, area: Rect, scales: tuple[float, ...]) -> None:
        """An icon on a busy ground, or a patch of a picture, is never cut out alike, so it is slid over the area."""
        box = self.recorded.marks.box(self.mark)
        for scale in scales:
            for place in sightings(self.recorded.sketch.rgb, box, view.sketch.rgb, area, scale, thresholds.SLID):
                view.index_of(place, thresholds.SAME_MARK)

    def _likeliest_phrases(self) -> list[int]:
        """Another font spoils the picture of a phrase, but leaves it about as long, as high and as near."""
        marks, old = self.live.marks, self.recorded.marks
        stretch = np.abs(np.log(marks.aspects / old.aspects[self.mark]))
        growth = np.abs(np.log(marks.sizes[:, 1] / old.sizes[self.mark, 1] / self.around.scale))
        far = np.minimum(self.around.displacement(self.mark) / thresholds.FAR_AWAY, 1)
        cost = stretch + (growth + far) / 2 - self.around.similarity[self.mark]
        taken = {new for index, new in self.around.landmarks.items() if index != self.mark}
        fitting = self.in_area(np.flatnonzero(np.maximum(stretch, growth) < thresholds.OTHER_FONT))
        likeliest = sorted(set(fitting) - taken, key=lambda index: cost[index])[: thresholds.MOST_READINGS]
        nearest = [index for index in self.in_area(np.argsort(far)[:2]) if self.displacement(index) < thresholds.NEARBY]
        return list(dict.fromkeys(likeliest + nearest))


def _is_same_spot(one: Rect, other: Rect) -> bool:
    return one.holds(other.centre) and other.holds(one.centre)
