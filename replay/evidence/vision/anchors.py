"""The regions that go with a region: the label of an icon, or the name of the row that a button stands in."""

import re
from functools import cached_property

import numpy as np

from replay.evidence import thresholds
from replay.evidence.vision.candidates import VisualSearch
from replay.evidence.vision.region_set import RegionSet, region_similarity
from replay.evidence.vision.regions import DP
from replay.evidence.vision.surroundings import Surroundings

_AGE = re.compile(r"\d\d? ?[^\W\d]{1,2}")


class Anchors:
    """The recorded regions that tell the searched one from its twins, and whether they are there on the live screen."""

    def __init__(self, search: VisualSearch) -> None:
        self._search = search

    @cached_property
    def labels(self) -> dict[int, float]:
        """The nearby recorded regions that none of its twins has beside it, each with a weight."""
        search, regions = self._search, self._search.recorded.regions
        if not search.twins:
            return {}
        near = zip(*(each.tolist() for each in search.around.neighbours(search.region)), strict=True)
        distances = {index: dp for index, dp in near if dp <= thresholds.LABEL_REACH and self._tells(index)}
        words = {index: text for index in distances if (text := search.recorded.words(index))}
        # In a feed, "4h" is the age of the next card an hour later.
        if all(map(_AGE.fullmatch, words.values())) and self._heading is not None and self._tells(self._heading):
            return {self._heading: 1.0}
        # The pieces of a photograph are not cut alike at two sizes, so words come first.
        chosen = list(words or distances)
        # Rows are reordered and respaced, so where its own row has a name, the next row's says nothing.
        chosen = [index for index in chosen if self._is_level(index) and regions.wordlike[index]] or chosen
        return {
            index: float(np.sqrt(regions.sizes[index, 0])) / (distances[index] + thresholds.IN_PLACE)
            for index in chosen[: thresholds.LABELS_ASKED]
        }

    @property
    def names_row(self) -> bool:
        """Whether its labels are words of its own row. Those must then be found, and its place cannot stand in."""
        return any(self._is_level(index) and self._search.recorded.words(index) for index in self.labels)

    def is_in_another_row(self, look_alike: int) -> bool:
        return self.names_row and not self._is_level(look_alike)

    def labelled_share(self, new: int) -> float:
        """How much of the labels stands beside this live region too."""
        search = self._search
        found = (weight for index, weight in self.labels.items() if self._fit(search.around, search.live, index, new))
        return sum(found) / sum(self.labels.values())

    @cached_property
    def partner(self) -> int | None:
        """For an icon its caption, and for a phrase its icon: right after it in its row, or right under it."""
        search, regions = self._search, self._search.recorded.regions
        for index in search.around.neighbours(search.region)[0].tolist():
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
        return [index for index in worth if search.similarity(partner, index).same]

    def has_partner(self, new: int) -> bool:
        pairs = ((index, new) if self._search.words else (new, index) for index in self.live_partners())
        return any(is_captioned(self._search.live, *pair) for pair in pairs)

    @cached_property
    def _heading(self) -> int | None:
        """The line above it, if each of its twins has one of its own too, as the cards of a feed do."""
        copies = [self._search.region, *self._search.twins]
        headings = [_line_above(self._search.recorded, index) for index in copies]
        return headings[0] if all(one is not None and one not in copies for one in headings) else None

    @cached_property
    def _own_surroundings(self) -> Surroundings:
        return Surroundings(self._search.recorded, self._search.recorded)

    def _tells(self, label: int) -> bool:
        recorded, twins = self._search.recorded, self._search.twins
        fits = (self._fit(self._own_surroundings, recorded, label, twin) for twin in twins)
        return label not in twins and not any(fit > thresholds.LABEL_OF_TWIN for fit in fits)

    def _is_level(self, index: int) -> bool:
        one, other = (self._search.recorded.regions.box(each) for each in (index, self._search.region))
        return one.is_level_with(other)

    def _fit(self, around: Surroundings, view: RegionSet, label: int, candidate: int) -> float:
        """How well a region that is this label lies to the candidate as the label did to the recorded region."""
        recorded = self._search.recorded
        # A card may be stretched to any height, and its last line still stands under its heading.
        above = _line_above(view, candidate) if label == self._heading else None
        if above is not None and _paragraph(view, above) == _paragraph(recorded, label):
            return 1.0
        fits = around.arrangement(self._search.region, candidate, np.array([label]))[0]
        arranged = [index for index in np.argsort(-fits).tolist() if fits[index] >= thresholds.ARRANGED]
        alike = [index for index in arranged if around.similarity[label, index] >= thresholds.LIKE_THUMBNAIL]
        for index in alike[: thresholds.LABELS_ASKED]:
            if region_similarity(recorded, label, view, index).same:
                return float(fits[index])
        for index in arranged[:1] if recorded.words(label) else ():
            if view.line(index) == recorded.line(label) != "":
                return float(fits[index])
        return 0.0


def _line_above(view: RegionSet, index: int, reach: float = thresholds.LARGEST_REGION * DP) -> int | None:
    """The first thing that is met straight above the region, if that is text."""
    box = view.regions.box(index)
    column = box._replace(top=box.top - round(reach), bottom=box.top)
    met = (other for other in range(len(view.regions)) if view.regions.box(other).overlaps(column))
    above = (other for other in met if view.regions.box(other).bottom <= box.top)
    first = max(above, key=lambda other: view.regions.box(other).bottom, default=None)
    return first if first is not None and view.words(first) else None


def _paragraph(view: RegionSet, last_line: int) -> str:
    """The spelling of the paragraph that ends in this line. It is the same wherever the lines break."""
    earlier = _line_above(view, last_line, view.regions.box(last_line).height)
    return ("" if earlier is None else _paragraph(view, earlier)) + view.line(last_line)


def is_captioned(view: RegionSet, icon: int, phrase: int) -> bool:
    picture, text = view.plate(icon), view.regions.box(phrase)
    if max(picture.width, picture.height) > thresholds.PATCH * DP or picture.height < text.height * 0.8:
        return False
    level = picture.top <= text.centre[1] <= picture.bottom
    centred = abs(picture.centre[0] - text.centre[0]) <= thresholds.DOT * DP
    after = level and 0 <= text.left - picture.right <= thresholds.CAPTION_BESIDE * DP
    return after or (centred and 0 <= text.top - picture.bottom <= thresholds.CAPTION_BELOW * DP)
