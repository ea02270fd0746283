"""The marks that go with a mark: the label of an icon, or the name of the row that a button stands in."""

from functools import cached_property

import numpy as np

from replay.evidence.thresholds import vision as thresholds
from replay.evidence.vision.hunt import Hunt
from replay.evidence.vision.marks import DP
from replay.evidence.vision.surroundings import Surroundings
from replay.evidence.vision.view import View, resemblance


class Companions:
    def __init__(self, hunt: Hunt) -> None:
        self._hunt = hunt

    @cached_property
    def labels(self) -> dict[int, float]:
        """The nearby recorded marks that none of its twins has beside it, each with a weight."""
        hunt, marks = self._hunt, self._hunt.recorded.marks
        if not hunt.twins:
            return {}
        own = Surroundings(hunt.recorded, hunt.recorded)
        labels: dict[int, float] = {}
        for index, distance in zip(*(each.tolist() for each in hunt.around.neighbours(hunt.mark)), strict=True):
            if distance > thresholds.LABEL_REACH or len(labels) == thresholds.LABELS_ASKED:
                break
            shared = (self._fit(own, hunt.recorded, index, twin) > thresholds.SHARED_LABEL for twin in hunt.twins)
            if index not in hunt.twins and not any(shared):
                labels[index] = float(np.sqrt(marks.sizes[index, 0])) / (distance + thresholds.IN_PLACE)
        # Rows are reordered and respaced, so where its own row has a name, the next row's says nothing.
        level = {index: weight for index, weight in labels.items() if self._is_level(index) and marks.wordlike[index]}
        return level or labels

    def labelled_share(self, new: int) -> float:
        """How much of the labels stands beside this live mark too."""
        hunt = self._hunt
        found = (weight for index, weight in self.labels.items() if self._fit(hunt.around, hunt.live, index, new))
        return sum(found) / sum(self.labels.values())

    @cached_property
    def partner(self) -> int | None:
        """For an icon its caption, and for a phrase its icon: right after it in its row, or right under it."""
        hunt, marks = self._hunt, self._hunt.recorded.marks
        for index in hunt.around.neighbours(hunt.mark)[0][: thresholds.LABELS_ASKED].tolist():
            icon, phrase = (index, hunt.mark) if hunt.words else (hunt.mark, index)
            placed = is_captioned(hunt.recorded, icon, phrase) and not marks.wordlike[icon]
            if placed and hunt.recorded.words(phrase) and not hunt.recorded.words(icon):
                return int(index)
        return None

    def live_partners(self) -> list[int]:
        hunt, partner = self._hunt, self.partner
        if partner is None:
            return []
        worth = np.flatnonzero(hunt.around.similarity[partner] >= thresholds.WORTH_A_LOOK).tolist()
        return [index for index in worth if hunt.resemblance(partner, index).same]

    def has_partner(self, new: int) -> bool:
        pairs = ((index, new) if self._hunt.words else (new, index) for index in self.live_partners())
        return any(is_captioned(self._hunt.live, *pair) for pair in pairs)

    def _is_level(self, index: int) -> bool:
        one, other = (self._hunt.recorded.marks.box(each) for each in (index, self._hunt.mark))
        return one.top < other.bottom and other.top < one.bottom

    def _fit(self, around: Surroundings, view: View, label: int, candidate: int) -> float:
        """How well a mark that is this label lies to the candidate as the label did to the recorded mark."""
        fits = around.arrangement(self._hunt.mark, candidate, np.array([label]))[0]
        for index in np.argsort(-fits)[: thresholds.LABELS_ASKED].tolist():
            worth = fits[index] >= thresholds.ARRANGED and around.similarity[label, index] >= thresholds.WORTH_A_LOOK
            if worth and resemblance(self._hunt.recorded, label, view, index).same:
                return float(fits[index])
        return 0.0


def is_captioned(view: View, icon: int, phrase: int) -> bool:
    picture, text = view.marks.box(icon), view.marks.box(phrase)
    if max(picture.width, picture.height) > thresholds.PATCH * DP or picture.height < text.height * 0.8:
        return False
    level = picture.top <= text.centre[1] <= picture.bottom
    centred = abs(picture.centre[0] - text.centre[0]) <= thresholds.DOT * DP
    after = level and 0 <= text.left - picture.right <= thresholds.CAPTION_BESIDE * DP
    return after or (centred and 0 <= text.top - picture.bottom <= thresholds.CAPTION_BELOW * DP)
