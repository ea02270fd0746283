"""One recorded region, and the regions of both screens that look like it. Regions go by their index in their view."""

from functools import cached_property

import numpy as np

from replay.evidence import thresholds
from replay.evidence.selectors.target import Recording
from replay.evidence.vision import foreground
from replay.evidence.vision.region_set import RegionSet, RegionSimilarity, region_similarity
from replay.evidence.vision.similarity import colours_clash, matching_places
from replay.evidence.vision.spot import touched_region
from replay.evidence.vision.surroundings import Surroundings
from replay.screen import Rect, Screen


class VisualSearch:
    """The likeness of the touched region to the regions of both screens."""

    def __init__(self, recording: Recording, live: Screen, box: Rect | None, within: Rect | None) -> None:
        self.live, self.recorded = RegionSet(live), RegionSet(recording.screen)
        self.area = self.live.segments.from_screen(within or live.bounds)
        self.touched = touched_region(self.recorded.segments, recording.point, box)
        self.region = self.recorded.index_of(self.touched.box)
        self.words = self.recorded.words(self.region)
        self.around = Surroundings(self.recorded, self.live)
        self._similarities: dict[tuple[int, int], RegionSimilarity] = {}
        self.seen: dict[int, RegionSimilarity] = {}
        """The live regions that were given a close look."""
        if not self.words:
            self._slide(self.recorded, self.recorded.segments.bounds, (1.0,))
        self._look((1.0,))
        if not (self.words or self.same):
            self._look(thresholds.OTHER_SCALES)

    @property
    def same(self) -> list[int]:
        """The live regions that show the recorded picture or say the recorded words."""
        same = [index for index, likeness in self.seen.items() if likeness.same]
        # A theme may recolour anything, so colour counts only where it set the recorded region apart.
        return [index for index in same if not self._clashes(self.live, index)] if self._colour_tells else same

    @cached_property
    def twins(self) -> list[int]:
        """The other recorded regions that could be taken for it."""
        return [index for index in self._same_shape if not self._clashes(self.recorded, index)]

    def similarity(self, old: int, new: int) -> RegionSimilarity:
        if (old, new) not in self._similarities:
            self._similarities[old, new] = region_similarity(self.recorded, old, self.live, new)
        return self._similarities[old, new]

    def displacement(self, new: int) -> float:
        return float(self.around.displacement(self.region)[new])

    def support(self, new: int) -> float:
        return self.around.support(self.region, new)

    def in_area(self, indexes: foreground.Array) -> list[int]:
        return [index for index in indexes.tolist() if self.area.holds(self.live.regions.box(index).centre)]

    def others_like(self, new: int) -> list[int]:
        """The other recorded regions that this live one may be."""
        alike = self._apart(np.flatnonzero(self.around.similarity[:, new] >= thresholds.LIKE_THUMBNAIL))
        return [index for index in alike if not (self._colour_tells and self._clashes(self.recorded, index))]

    def _apart(self, indexes: foreground.Array) -> list[int]:
        regions = self.recorded.regions
        return [index for index in indexes.tolist() if not regions.box(index).overlaps(regions.box(self.region))]

    @cached_property
    def _same_shape(self) -> list[int]:
        coarse = self.recorded.regions.similarity(self.recorded.regions)[self.region]
        worth = self._apart(np.flatnonzero(coarse >= thresholds.LIKE_THUMBNAIL))
        same = [index for index in worth if region_similarity(self.recorded, self.region, self.recorded, index).same]
        boxes = [self.recorded.regions.box(index) for index in same]
        return [index for at, index in enumerate(same) if not any(_is_same_spot(boxes[at], box) for box in boxes[:at])]

    @property
    def _colour_tells(self) -> bool:
        return len(self.twins) < len(self._same_shape)

    def _clashes(self, view: RegionSet, index: int) -> bool:
        return not self.words and colours_clash(self.recorded.crop(self.region), view.crop(index))

    def _look(self, scales: tuple[float, ...]) -> None:
        if not self.words and not self.area.empty:
            self._slide(self.live, self.area, tuple(self.around.scale * scale for scale in scales))
            self.around = Surroundings(self.recorded, self.live)
        coarse = self.around.similarity[self.region] if scales == (1.0,) else self.around.at_any_size(self.region)
        worth = self.in_area(np.flatnonzero(coarse >= thresholds.LIKE_THUMBNAIL))
        for index in sorted(worth, key=lambda index: -self.similarity(self.region, index).picture):
            likeness = self.similarity(self.region, index)
            # At some size or other, many things are similar.
            if scales == (1.0,) or likeness.same:
                self._keep(index, likeness)
        for index in self._likeliest_phrases() if self.words and not self.same else ():
            self.seen[index] = self.similarity(self.region, index)
            if self.seen[index].same:
                break

    def _keep(self, index: int, likeness: RegionSimilarity) -> None:
        """Add the region to `seen`, unless a closer one has the same spot. One thing may be cut out in several ways."""
        box, regions = self.live.regions.box(index), self.live.regions
        same_spot = [other for other in self.seen if _is_same_spot(box, regions.box(other))]
        if all(self.seen[other].picture < likeness.picture for other in same_spot):
            self.seen = {other: each for other, each in self.seen.items() if other not in same_spot}
            self.seen[index] = likeness

    def _slide(self, view: RegionSet, area: Rect, scales: tuple[float, ...]) -> None:
        """Add to the view each place in the area that correlates with the recorded region.

        An icon on a busy ground, or a patch of a picture, is never cut out alike on two screens.
        """
        box = self.recorded.regions.box(self.region)
        for scale in scales:
            for place in matching_places(
                self.recorded.segments.rgb, box, view.segments.rgb, area, scale, thresholds.SLID
            ):
                view.index_of(place, thresholds.SAME_REGION)

    def _likeliest_phrases(self) -> list[int]:
        """The few live regions that are worth reading for the recorded words.

        Another font spoils the picture of a phrase, but leaves it about as long, as high and as near.
        """
        regions, old = self.live.regions, self.recorded.regions
        stretch = np.abs(np.log(regions.aspects / old.aspects[self.region]))
        growth = np.abs(np.log(regions.sizes[:, 1] / old.sizes[self.region, 1] / self.around.scale))
        far = np.minimum(self.around.displacement(self.region) / thresholds.FAR_AWAY, 1)
        cost = stretch + (growth + far) / 2 - self.around.similarity[self.region]
        taken = {new for index, new in self.around.landmarks.items() if index != self.region}
        fitting = self.in_area(np.flatnonzero(np.maximum(stretch, growth) < thresholds.OTHER_FONT))
        likeliest = sorted(set(fitting) - taken, key=lambda index: cost[index])[: thresholds.MOST_READINGS]
        nearest = [
            index for index in self.in_area(np.argsort(far)[:2]) if self.displacement(index) < thresholds.NEARBY_DP
        ]
        return list(dict.fromkeys(likeliest + nearest))


def _is_same_spot(one: Rect, other: Rect) -> bool:
    return one.holds(other.centre) and other.holds(one.centre)
