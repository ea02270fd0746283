"""The regions that go with a region: the label of an icon, or the name of the row that a button stands in."""

from functools import cached_property

import numpy as np

from replay.evidence.thresholds import vision as thresholds
from replay.evidence.vision.candidates import VisualSearch
from replay.evidence.vision.region_set import RegionSet, resemblance
from replay.evidence.vision.regions import DP
from replay.evidence.vision.surroundings import Surroundings


class Anchors:
    def __init__(self, search: VisualSearch) -> None:
        self._search = search

    @cached_property
    def labels(self) -> dict[int, float]:
        """The nearby recorded regions that none of its twins has beside it, each with a weight."""
        search, regions = self._search, self._search.recorded.regions
        if not search.twins:
            return {}
        own = Surroundings(search.recorded, search.recorded)
        labels: dict[int, float] = {}
        for index, distance in zip(*(each.tolist() for each in search.around.neighbours(search.region)), strict=True):
            if distance > thresholds.LABEL_REACH or len(labels) == thresholds.LABELS_ASKED:
                break
            shared = (self._fit(own, search.recorded, index, twin) > thresholds.LABEL_OF_TWIN for twin in search.twins)
            if index not in search.twins and not any(shared):
                labels[index] = float(np.sqrt(regions.sizes[index, 0])) / (distance + thresholds.IN_PLACE)
        # Rows are reordered and respaced, so where its own row has a name, the next row's says nothing.
        level = {index: weight for index, weight in labels.items() if self._is_level(index) and regions.wordlike[index]}
        return level or labels

    @property
    def names_row(self) -> bool:
        """Its labels are the words of its row, which no place can stand in for."""
        return any(self._is_level(index) and self._search.recorded.words(index) for index in self.labels)

    def labelled_share(self, new: int) -> float:
        """How much of the labels stands beside this live region too."""
        search = self._search
        found = (weight for index, weight in self.labels.items() if self._fit(search.around, search.live, index, new))
        return sum(found) / sum(self.labels.values())

    @cached_property
    def partner(self) -> int | None:
        """For an icon its caption, and for a phrase its icon: right after it in its row, or right under it."""
        search, regions = self._search, self._search.recorded.regions
        for index in search.around.neighbours(search.region)[0][: thresholds.LABELS_ASKED].tolist():
            icon, phrase = (index, search.region) if search.words else (search.region, index)
            placed = is_captioned(search.recorded, icon, phrase) and not regions.wordlike[icon]
            if placed and search.recorded.words(phrase) and not search.recorded.words(icon):
                return int(index)
        return None

    def live_partners(self) -> list[int]:
        search, partner = self._search, self.partner
        if partner is None:
            return []
        worth = np.flatnonzero(search.around.similarity[partner] >= thresholds.LIKE_THUMBNAIL).tolist()
        return [index for index in worth if search.resemblance(partner, index).same]

    def has_partner(self, new: int) -> bool:
        pairs = ((index, new) if self._search.words else (new, index) for index in self.live_partners())
        return any(is_captioned(self._search.live, *pair) for pair in pairs)

    def _is_level(self, index: int) -> bool:
        one, other = (self._search.recorded.regions.box(each) for each in (index, self._search.region))
        return one.top < other.bottom and other.top < one.bottom

    def _fit(self, around: Surroundings, view: RegionSet, label: int, candidate: int) -> float:
        """How well a region that is this label lies to the candidate as the label did to the recorded region."""
        fits = around.arrangement(self._search.region, candidate, np.array([label]))[0]
        for index in np.argsort(-fits)[: thresholds.LABELS_ASKED].tolist():
            worth = fits[index] >= thresholds.ARRANGED and around.similarity[label, index] >= thresholds.LIKE_THUMBNAIL
            if worth and resemblance(self._search.recorded, label, view, index).same:
                return float(fits[index])
        return 0.0


def is_captioned(view: RegionSet, icon: int, phrase: int) -> bool:
    picture, text = view.regions.box(icon), view.regions.box(phrase)
    if max(picture.width, picture.height) > thresholds.PATCH * DP or picture.height < text.height * 0.8:
        return False
    level = picture.top <= text.centre[1] <= picture.bottom
    centred = abs(picture.centre[0] - text.centre[0]) <= thresholds.DOT * DP
    after = level and 0 <= text.left - picture.right <= thresholds.CAPTION_BESIDE * DP
    return after or (centred and 0 <= text.top - picture.bottom <= thresholds.CAPTION_BELOW * DP)
