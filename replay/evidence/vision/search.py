"""Finding a recorded spot on another screen by pixels alone: the one mark that the evidence singles out, or none."""

from collections.abc import Iterable

import numpy as np

from replay.base.errors import Ambiguous, Candidate, NotFound
from replay.base.text import quoted
from replay.evidence.match import Match
from replay.evidence.target import Recording
from replay.evidence.thresholds import vision as thresholds
from replay.evidence.vision.companions import Companions
from replay.evidence.vision.hunt import Hunt
from replay.evidence.vision.spot import is_fenced_off, is_on_edge
from replay.evidence.vision.successors import successors
from replay.evidence.vision.view import View, spelling
from replay.screen import Point, Rect, Screen


def find_recorded(recording: Recording, live: Screen, *, box: Rect | None = None, within: Rect | None = None) -> Match:
    """`box` is the touched control on the recorded screen, and `within` where to look. Raises NotFound or Ambiguous."""
    hunt = Hunt(recording, live, box, within)
    choice = _Choice(hunt)
    index, reason, drift = choice.make()
    new = hunt.live.on_screen(index)
    point = new.centre if drift and hunt.words else _carried(hunt, recording.point, new)
    rivals = choice.candidates(other for other in choice.likeliest if other != index)[:1]
    runner_up = f"the runner-up has {rivals[0].evidence}" if rivals else "there is no runner-up"
    return Match(
        point=point,
        box=new.union(Rect(*point, point[0] + 1, point[1] + 1)),
        drift=drift,
        evidence=("pixels", "ocr") if hunt.words else ("pixels",),
        explanation=f"the drawn spot has {reason}; {runner_up}",
        rivals=rivals,
    )


def _carried(hunt: Hunt, point: Point, new: Rect) -> Point:
    """The same part of the mark or, for a touch that was beside it, the same way off."""
    old = hunt.recorded.on_screen(hunt.mark)
    across, down = (point[0] - old.left) / old.width, (point[1] - old.top) / old.height
    if not hunt.touched.beside:
        return new.at(across, down)
    carried = new.left + round(across * new.width), new.top + round(down * new.height)
    if not (hunt.live.screen.bounds.holds(carried) and _has_same_ground(hunt, point, carried, new)):
        raise NotFound("the screenshot shows what stood beside the recorded spot, but not the spot itself")
    return carried


def _has_same_ground(hunt: Hunt, point: Point, carried: Point, new: Rect) -> bool:
    """A touch on an outline needs one still, and a touch on the mark's own ground must not end up beyond one."""
    was, now = hunt.recorded.sketch, hunt.live.sketch
    point, carried = was.point_from_screen(point), now.point_from_screen(carried)
    if is_on_edge(was, point, 0):
        return is_on_edge(now, carried)
    return is_fenced_off(was, point, hunt.touched.box) or not is_fenced_off(now, carried, now.from_screen(new))


class _Choice:
    def __init__(self, hunt: Hunt) -> None:
        self._hunt = hunt
        self._companions = Companions(hunt)
        self._by_turn = False
        self._what = f"the drawn text {quoted(hunt.words, 40)}" if hunt.words else "the recorded picture"

    @property
    def likeliest(self) -> list[int]:
        seen = self._hunt.seen
        return sorted(seen, key=lambda index: (not seen[index].same, -seen[index].picture))

    def make(self) -> tuple[int, str, bool]:
        """The live mark, what speaks for it, and whether that is drift."""
        hunt = self._hunt
        if alike := hunt.same or self._redrawn():
            best = self._best_of(alike)
            self._require_no_better_claim(best)
            self._require_setting(best)
            return best, self._evidence(best), not hunt.seen[best].same
        found = successors(hunt, self._companions)
        if len(found) > 1:
            raise self._tie([successor.index for successor in found], "and it is not as it was recorded")
        if not found:
            raise self._absence("nothing that is enough like it", self.likeliest)
        return found[0].index, found[0].reason, True

    def candidates(self, indexes: Iterable[int]) -> tuple[Candidate, ...]:
        return tuple(map(self._candidate, list(indexes)[: thresholds.CANDIDATES_SHOWN]))

    def _redrawn(self) -> list[int]:
        """Similar pictures will do beside the recorded caption or, with none, where the recorded one stood."""
        hunt, companions = self._hunt, self._companions
        similar = [
            index
            for index, likeness in hunt.seen.items()
            if likeness.same_words is None and thresholds.SIMILAR_PICTURE <= likeness.picture < thresholds.SAME_PICTURE
        ]
        if hunt.touched.patch:
            return []  # Most of a patch is background, which stays when the thing on it goes.
        if companions.partner is not None and not hunt.words:
            return list(filter(companions.has_partner, similar))
        return [
            index
            for index in similar
            if hunt.support(index) >= thresholds.GOOD_SUPPORT or hunt.displacement(index) <= thresholds.IN_PLACE
        ]

    def _best_of(self, alike: list[int]) -> int:
        hunt, companions, count = self._hunt, self._companions, len(alike)
        if companions.labels:
            labelled = [index for index in alike if companions.labelled_share(index) >= thresholds.LABELLED]
            if not labelled:
                raise self._absence("its look-alikes, but none with what stood beside it", alike)
            alike = labelled
        scores = {index: self._score(hunt.mark, index) for index in alike}
        best, *rest = sorted(alike, key=lambda index: -scores[index])
        if hunt.twins and not companions.labels:
            turn = self._same_turn(alike)
            if turn is not None and scores[turn] > scores[best] - 2 * thresholds.CLEAR_MARGIN:
                self._by_turn = True
                return turn
            unmoved = hunt.support(best) >= thresholds.GOOD_SUPPORT and hunt.displacement(best) <= thresholds.IN_PLACE
            if count != len(hunt.twins) + 1 and not unmoved:
                raise self._tie([best, *rest], f"where the recording had {len(hunt.twins) + 1}")
        if tied := [index for index in rest if scores[best] - scores[index] < thresholds.CLEAR_MARGIN]:
            raise self._tie([best, *tied], "and their surroundings do not tell them apart")
        return best

    def _same_turn(self, alike: list[int]) -> int | None:
        """Third of four in a line is a clue while there are still four in a line."""
        hunt = self._hunt
        old, new = _in_line(hunt.recorded, [hunt.mark, *hunt.twins]), _in_line(hunt.live, alike)
        if old and new and old[0] == new[0] and len(old[1]) == len(new[1]):
            return new[1][old[1].index(hunt.mark)]
        return None

    def _require_no_better_claim(self, best: int) -> None:
        hunt = self._hunt
        bar = self._score(hunt.mark, best) - thresholds.CLEAR_MARGIN / 2
        for other in hunt.others_like(best):
            likeness = hunt.resemblance(other, best)
            outspoken = likeness.same_words is False or (hunt.seen[best].same_words and not likeness.same)
            if not (outspoken or (self._by_turn and other in hunt.twins)) and self._score(other, best) > bar:
                raise self._absence("only a look-alike, which is another spot of the recorded screen", [best])

    def _require_setting(self, best: int) -> None:
        """A mark that has lost both its place and its neighbours must be unmistakable."""
        hunt, companions = self._hunt, self._companions
        if hunt.support(best) >= thresholds.SOME_SUPPORT or hunt.displacement(best) <= thresholds.NEARBY:
            return
        if hunt.words:
            sure = not self._is_part_of_another(best)
        elif companions.partner is not None:
            sure = companions.has_partner(best)
        else:
            sure = hunt.seen[best].picture >= thresholds.UNMISTAKABLE
        if not sure:
            raise self._absence("a look-alike, in another place and among other things", [best])

    def _is_part_of_another(self, best: int) -> bool:
        """Phrases are not cut alike on every screen, so the words may be a piece of the one that was recorded there."""
        hunt = self._hunt
        box = hunt.live.marks.box(best)
        shifts = np.abs(hunt.recorded.marks.boxes[:, :2] * hunt.around.scale - box[:2]).max(axis=1)
        there = int(shifts.argmin())
        near = there != hunt.mark and shifts[there] <= thresholds.NEARBY * thresholds.SKETCH_SCALE
        return near and spelling(hunt.words) in spelling(hunt.recorded.words(there))

    def _score(self, old: int, new: int) -> float:
        """Neighbours count for most and the place for a little. Between drawings, so does the closer likeness."""
        hunt = self._hunt
        nearness = float(np.exp(-hunt.around.displacement(old)[new] / thresholds.NEARBY))
        setting = (1 - thresholds.PLACE_WEIGHT) * hunt.around.support(old, new) + thresholds.PLACE_WEIGHT * nearness
        return setting if hunt.words else setting + thresholds.PICTURE_WEIGHT * hunt.resemblance(old, new).picture

    def _evidence(self, index: int) -> str:
        hunt = self._hunt
        place = f"{hunt.displacement(index):.0f} dp from its place"
        return f"{hunt.resemblance(hunt.mark, index)}, {hunt.support(index):.0%} of its neighbours, {place}"

    def _candidate(self, index: int) -> Candidate:
        hunt = self._hunt
        box, (width, height) = hunt.live.on_screen(index), hunt.live.screen.size
        words = hunt.live.words(index) if hunt.words else ""
        point = f"{{point: [{box.centre[0] / width:.3f}, {box.centre[1] / height:.3f}]}}"
        return Candidate(f"drawn {quoted(words, 40) if words else 'spot'}", box, point, self._evidence(index))

    def _absence(self, seen: str, near_misses: list[int]) -> NotFound:
        return NotFound(
            f"the screenshot does not show {self._what}", seen=seen, candidates=self.candidates(near_misses)
        )

    def _tie(self, indexes: list[int], detail: str) -> Ambiguous:
        spots = "1 spot" if len(indexes) == 1 else f"{len(indexes)} spots"
        return Ambiguous(f"{spots} could be {self._what}, {detail}", candidates=self.candidates(indexes))


def _in_line(view: View, indexes: list[int]) -> tuple[int, list[int]] | None:
    """The axis along which the marks stand in one line, and their order on it."""
    centres = view.marks.centres[indexes]
    along = int(np.ptp(centres, axis=0).argmax())
    if np.ptp(centres[:, 1 - along]) > thresholds.DOT * thresholds.SKETCH_SCALE:
        return None
    return along, [indexes[turn] for turn in np.argsort(centres[:, along]).tolist()]
