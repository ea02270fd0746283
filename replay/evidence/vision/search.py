"""Finding a recorded spot on another screen by pixels alone: the one region that the evidence singles out, or none."""

from collections.abc import Iterable

import numpy as np

from replay.base.errors import Ambiguous, Candidate, NotFound
from replay.base.text import quoted
from replay.evidence import thresholds
from replay.evidence.search.match import Match
from replay.evidence.selectors.target import Recording
from replay.evidence.vision.anchors import Anchors
from replay.evidence.vision.candidates import VisualSearch
from replay.evidence.vision.region_set import RegionSet, spelling
from replay.evidence.vision.replacements import replacements
from replay.evidence.vision.spot import is_fenced_off, is_on_edge
from replay.screen import Point, Rect, Screen


def find_recorded(recording: Recording, live: Screen, *, box: Rect | None = None, within: Rect | None = None) -> Match:
    """The live match for the recorded touch. Raises NotFound or Ambiguous.

    `box` is the touched control on the recorded screen, and `within` is where to look.
    """
    search = VisualSearch(recording, live, box, within)
    choice = _Choice(search)
    index, reason, drift = choice.make()
    new = search.live.on_screen(index)
    point = new.centre if drift and search.words else _carried(search, recording.point, new)
    rivals = choice.candidates(other for other in choice.likeliest if other != index)[:1]
    runner_up = f"the runner-up has {rivals[0].evidence}" if rivals else "there is no runner-up"
    return Match(
        point=point,
        box=new.union(Rect(*point, point[0] + 1, point[1] + 1)),
        drift=drift,
        evidence=("pixels", "ocr") if search.words else ("pixels",),
        explanation=f"the drawn spot has {reason}; {runner_up}",
        rivals=rivals,
    )


def _carried(search: VisualSearch, point: Point, new: Rect) -> Point:
    """The same part of the region or, for a touch that was beside it, the same way off."""
    old = search.recorded.on_screen(search.region)
    across, down = (point[0] - old.left) / old.width, (point[1] - old.top) / old.height
    if not search.touched.beside:
        return new.at(across, down)
    carried = new.left + round(across * new.width), new.top + round(down * new.height)
    if not (search.live.screen.bounds.holds(carried) and _has_same_ground(search, point, carried, new)):
        raise NotFound("the screenshot shows what stood beside the recorded spot, but not the spot itself")
    return carried


def _has_same_ground(search: VisualSearch, point: Point, carried: Point, new: Rect) -> bool:
    """Whether the carried point lies to the region as the recorded one did.

    A touch on an outline needs one still, and a touch on the region's own ground must not end up beyond one.
    """
    was, now = search.recorded.segments, search.live.segments
    point, carried = was.point_from_screen(point), now.point_from_screen(carried)
    if is_on_edge(was, point, 0):
        return is_on_edge(now, carried)
    return is_fenced_off(was, point, search.touched.box) or not is_fenced_off(now, carried, now.from_screen(new))


class _Choice:
    def __init__(self, search: VisualSearch) -> None:
        self._search = search
        self._anchors = Anchors(search)
        self._by_turn = False
        self._what = f"the drawn text {quoted(search.words, 40)}" if search.words else "the recorded picture"

    @property
    def likeliest(self) -> list[int]:
        seen = self._search.seen
        return sorted(seen, key=lambda index: (not seen[index].same, -seen[index].picture))

    def make(self) -> tuple[int, str, bool]:
        """The live region, what speaks for it, and whether that is drift."""
        search = self._search
        if alike := search.same or self._redrawn():
            best = self._best_of(alike)
            self._require_no_better_claim(best)
            self._require_setting(best)
            return best, self._evidence(best), not search.seen[best].same
        found = replacements(search, self._anchors)
        if len(found) > 1:
            raise self._tie([replacement.index for replacement in found], "and it is not as it was recorded")
        if not found:
            raise self._absence("nothing that is enough like it", self.likeliest)
        return found[0].index, found[0].reason, True

    def candidates(self, indexes: Iterable[int]) -> tuple[Candidate, ...]:
        return tuple(map(self._candidate, list(indexes)[: thresholds.CANDIDATES_SHOWN]))

    def _redrawn(self) -> list[int]:
        """The merely similar pictures beside the recorded caption or, with none, where the recorded one stood."""
        search, anchors = self._search, self._anchors
        similar = [
            index
            for index, likeness in search.seen.items()
            if likeness.same_words is None and thresholds.SIMILAR_PICTURE <= likeness.picture < thresholds.SAME_DRAWING
        ]
        if search.touched.patch:
            return []  # Most of a patch is background, which stays when the thing on it goes.
        if anchors.partner is not None and not search.words:
            return list(filter(anchors.has_partner, similar))
        return [
            index
            for index in similar
            if search.support(index) >= thresholds.GOOD_SUPPORT or search.displacement(index) <= thresholds.IN_PLACE
        ]

    def _best_of(self, alike: list[int]) -> int:
        search, anchors, count = self._search, self._anchors, len(alike)
        if anchors.labels and not (count == 1 and self._is_unmoved(alike[0]) and not anchors.names_row):
            labelled = [index for index in alike if anchors.labelled_share(index) >= thresholds.LABELLED]
            if not labelled:
                raise self._absence("its look-alikes, but none with what stood beside it", alike)
            alike = labelled
        scores = {index: self._score(search.region, index) for index in alike}
        best, *rest = sorted(alike, key=lambda index: -scores[index])
        if search.twins and not anchors.labels:
            turn = self._same_turn(alike)
            if turn is not None and scores[turn] > scores[best] - 2 * thresholds.CLEAR_MARGIN:
                self._by_turn = True
                return turn
            # On a screen of another height, a place may be tied to either edge, and so may be any row's.
            is_unsure = count <= len(search.twins) and search.recorded.screen.size != search.live.screen.size
            if is_unsure or count != len(search.twins) + 1:
                raise self._tie([best, *rest], f"where the recording had {len(search.twins) + 1}")
        if tied := [index for index in rest if scores[best] - scores[index] < thresholds.CLEAR_MARGIN]:
            raise self._tie([best, *tied], "and their surroundings do not tell them apart")
        return best

    def _is_unmoved(self, index: int) -> bool:
        search = self._search
        return search.support(index) >= thresholds.GOOD_SUPPORT and search.displacement(index) <= thresholds.IN_PLACE

    def _same_turn(self, alike: list[int]) -> int | None:
        """The live region at the recorded one's place in a line of twins. None unless the line is still as long."""
        search = self._search
        old, new = _in_line(search.recorded, [search.region, *search.twins]), _in_line(search.live, alike)
        if old and new and old[0] == new[0] and len(old[1]) == len(new[1]):
            return new[1][old[1].index(search.region)]
        return None

    def _require_no_better_claim(self, best: int) -> None:
        search = self._search
        if not search.words and not search.twins and self._anchors.has_partner(best):
            return
        # In the recorded spot's own place, it is the other that must prove itself.
        lead = 1 if search.displacement(best) <= thresholds.IN_PLACE else -1
        bar = self._score(search.region, best) + lead * thresholds.CLEAR_MARGIN / 2
        for other in search.others_like(best):
            likeness = search.similarity(other, best)
            outspoken = likeness.same_words is False or (search.seen[best].same_words and not likeness.same)
            told_apart = (self._by_turn and other in search.twins) or self._anchors.is_in_another_row(other)
            if not (outspoken or told_apart) and self._score(other, best) > bar:
                raise self._absence("only a look-alike, which is another spot of the recorded screen", [best])

    def _require_setting(self, best: int) -> None:
        """Raises NotFound if the region has lost both its place and its neighbours, and is not unmistakable."""
        search, anchors = self._search, self._anchors
        if search.support(best) >= thresholds.SOME_SUPPORT or search.displacement(best) <= thresholds.NEARBY_DP:
            return
        if anchors.names_row:
            sure = True  # It has kept its row's name, or it would not have come this far.
        elif search.words:
            sure = not self._is_part_of_another(best)
        elif anchors.partner is not None:
            sure = anchors.has_partner(best)
        else:
            sure = search.seen[best].picture >= thresholds.UNMISTAKABLE
        if not sure:
            raise self._absence("a look-alike, in another place and among other things", [best])

    def _is_part_of_another(self, best: int) -> bool:
        """Whether the words are a piece of another phrase that was recorded in that place.

        Phrases are not cut alike on every screen.
        """
        search = self._search
        box = search.live.regions.box(best)
        shifts = np.abs(search.recorded.regions.boxes[:, :2] * search.around.scale - box[:2]).max(axis=1)
        there = int(shifts.argmin())
        near = there != search.region and shifts[there] <= thresholds.NEARBY_DP * thresholds.WORKING_SCALE
        return near and spelling(search.words) in spelling(search.recorded.words(there))

    def _score(self, old: int, new: int) -> float:
        """How well the live region fits the recorded one: mostly by its neighbours, and a little by its place.

        Between drawings, the likeness counts too.
        """
        search = self._search
        nearness = float(np.exp(-search.around.displacement(old)[new] / thresholds.NEARBY_DP))
        setting = (1 - thresholds.PLACE_WEIGHT) * search.around.support(old, new) + thresholds.PLACE_WEIGHT * nearness
        return setting if search.words else setting + thresholds.PICTURE_WEIGHT * search.similarity(old, new).picture

    def _evidence(self, index: int) -> str:
        search = self._search
        place = f"{search.displacement(index):.0f} dp from its place"
        return f"{search.similarity(search.region, index)}, {search.support(index):.0%} of its neighbours, {place}"

    def _candidate(self, index: int) -> Candidate:
        search = self._search
        box, (width, height) = search.live.on_screen(index), search.live.screen.size
        words = search.live.words(index) if search.words else ""
        point = f"{{point: [{box.centre[0] / width:.3f}, {box.centre[1] / height:.3f}]}}"
        return Candidate(f"drawn {quoted(words, 40) if words else 'spot'}", box, point, self._evidence(index))

    def _absence(self, seen: str, near_misses: list[int]) -> NotFound:
        return NotFound(
            f"the screenshot does not show {self._what}", seen=seen, candidates=self.candidates(near_misses)
        )

    def _tie(self, indexes: list[int], detail: str) -> Ambiguous:
        spots = "1 spot" if len(indexes) == 1 else f"{len(indexes)} spots"
        return Ambiguous(f"{spots} could be {self._what}, {detail}", candidates=self.candidates(indexes))


def _in_line(view: RegionSet, indexes: list[int]) -> tuple[int, list[int]] | None:
    """The axis along which the regions stand in one line, and their order on it."""
    centres = view.regions.centres[indexes]
    along = int(np.ptp(centres, axis=0).argmax())
    if np.ptp(centres[:, 1 - along]) > thresholds.DOT * thresholds.WORKING_SCALE:
        return None
    return along, [indexes[turn] for turn in np.argsort(centres[:, along]).tolist()]
