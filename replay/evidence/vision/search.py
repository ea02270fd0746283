"""Finding a recorded spot on another screen by pixels alone."""

from collections.abc import Sequence

import numpy as np

from replay.base.errors import Ambiguous, NotFound
from replay.evidence.match import Match
from replay.evidence.target import Recording
from replay.evidence.thresholds import vision as thresholds
from replay.evidence.vision.correlate import sightings
from replay.evidence.vision.spot import touched_mark
from replay.evidence.vision.surroundings import Surroundings
from replay.evidence.vision.view import Resemblance, View, resemblance
from replay.screen import Rect, Screen


def find_recorded(recording: Recording, live: Screen, *, box: Rect | None = None, within: Rect | None = None) -> Match:
    return _Search(recording, live, box, within).match()


def choose_recorded(recording: Recording, live: Screen, boxes: Sequence[Rect], *, box: Rect | None = None) -> int:
    """Which of the boxes, between which the tree cannot decide, shows the recorded spot."""
    match = find_recorded(recording, live, box=box)
    holding = [index for index, each in enumerate(boxes) if each.holds(match.box.centre)]
    if not holding:
        raise NotFound("the recorded picture is in none of the controls that the tree offers")
    return min(holding, key=lambda index: boxes[index].area)


class _Search:
    def __init__(self, recording: Recording, live: Screen, box: Rect | None, within: Rect | None) -> None:
        self.live, self.recorded = View(live), View(recording.screen)
        self.point = recording.point
        self.area = self.live.sketch.from_screen(within or live.bounds)
        self.mark = self.recorded.index_of(touched_mark(self.recorded.sketch, recording.point, box))
        self.around = Surroundings(self.recorded, self.live)
        self.words = self.recorded.words(self.mark)
        if not self.words and not self.area.empty:
            b = self.recorded.marks.box(self.mark)
            for view, scale, area in (
                (self.live, self.around.scale, self.area),
                (self.recorded, 1.0, self.recorded.sketch.bounds),
            ):
                for place in sightings(self.recorded.sketch.rgb, b, view.sketch.rgb, area, scale, 0.8):
                    view.index_of(place, 0.7)
            self.around = Surroundings(self.recorded, self.live)

    def alike(self, view: View) -> dict[int, Resemblance]:
        coarse = self.recorded.marks.similarity(view.marks)[self.mark]
        area = self.area if view is self.live else view.sketch.bounds
        worth = [
            i
            for i in np.flatnonzero(coarse >= thresholds.WORTH_A_LOOK).tolist()
            if area.holds(view.marks.box(i).centre)
        ]
        if view is self.recorded:
            worth = [i for i in worth if not view.marks.box(i).overlaps(view.marks.box(self.mark))]
        found = {i: resemblance(self.recorded, self.mark, view, i) for i in worth}
        if self.words and view is self.live and not any(r.same for r in found.values()):
            for i in self.by_shape()[: thresholds.MOST_READINGS]:
                found[i] = resemblance(self.recorded, self.mark, view, i)
                if found[i].same:
                    break
        return found

    def by_shape(self) -> list[int]:
        marks, old = self.live.marks, self.recorded.marks
        stretch = np.abs(np.log(marks.aspects / old.aspects[self.mark]))
        growth = np.abs(np.log(marks.sizes[:, 1] / old.sizes[self.mark, 1] / self.around.scale))
        taken = {live for o, live in self.around.landmarks.items() if o != self.mark}
        ok = [
            i
            for i in np.flatnonzero((stretch < 0.6) & (growth < 0.6)).tolist()
            if i not in taken and self.area.holds(marks.box(i).centre)
        ]
        d = self.around.displacement(self.mark)
        return sorted(
            ok,
            key=lambda i: (
                stretch[i] + 0.5 * growth[i] + min(float(d[i]), 200) / 400 - self.around.similarity[self.mark, i]
            ),
        )

    def context(self, mark: int, c: int) -> float:
        d = self.around.displacement(mark)[c]
        return 0.8 * self.around.support(mark, c) + 0.2 * float(np.exp(-d / 40))

    def beside(self, around: Surroundings, view: View, label: int, c: int) -> float:
        fit = around.arrangement(self.mark, c, np.array([label]))[0]
        for m in np.argsort(-fit)[:3].tolist():
            if (
                fit[m] >= 0.3
                and around.similarity[label, m] >= thresholds.WORTH_A_LOOK
                and resemblance(self.recorded, label, view, m).same
            ):
                return float(fit[m])
        return 0.0

    def labels(self, twins: list[int]) -> dict[int, float]:
        own = Surroundings(self.recorded, self.recorded)
        near, distances = self.around.neighbours(self.mark)
        out: dict[int, float] = {}
        for n, d in zip(near.tolist(), distances.tolist(), strict=True):
            if (
                d <= thresholds.LABEL_REACH
                and n not in twins
                and len(out) < 3
                and not any(self.beside(own, self.recorded, n, t) > 0.6 for t in twins)
            ):
                out[n] = float(np.sqrt(self.recorded.marks.sizes[n, 0])) / (d + 12)
        return out

    def match(self) -> Match:
        found = self.alike(self.live)
        own = self.alike(self.recorded)
        twins = [i for i, r in own.items() if r.same]
        same = [i for i, r in found.items() if r.same]
        disp = self.around.displacement(self.mark)
        if not same:
            same = [
                i
                for i, r in found.items()
                if r.same_words is None
                and r.picture >= thresholds.SIMILAR_PICTURE
                and (self.around.support(self.mark, i) >= thresholds.GOOD_SUPPORT or disp[i] <= thresholds.IN_PLACE)
            ]
        dbg = f"{self.words!r} tw{len(twins)} " + " ".join(
            f"{r.picture:.2f}/{r.same_words}/{self.context(self.mark, i):.2f}"
            for i, r in sorted(found.items(), key=lambda x: -x[1].picture)[:3]
        )
        if not same:
            raise NotFound("none " + dbg)
        count = len(same)
        labels = self.labels(twins) if twins else {}
        if labels:
            same = [
                c
                for c in same
                if sum(w for n, w in labels.items() if self.beside(self.around, self.live, n, c))
                >= 0.45 * sum(labels.values())
            ]
            if not same:
                raise NotFound("label " + dbg)
        score = {c: self.context(self.mark, c) + 2 * found[c].picture * (not self.words) for c in same}
        ranked = sorted(same, key=lambda c: -score[c])
        best = ranked[0]
        if len(ranked) > 1 and score[best] - score[ranked[1]] < thresholds.CLEAR_MARGIN:
            raise Ambiguous("tie " + dbg)
        rivals = [
            r
            for r in np.flatnonzero(self.around.similarity[:, best] >= thresholds.WORTH_A_LOOK).tolist()
            if not self.recorded.marks.box(r).overlaps(self.recorded.marks.box(self.mark))
        ]
        for r in rivals:
            res = resemblance(self.recorded, r, self.live, best)
            if res.same_words is False or (found[best].same_words and not res.same):
                continue
            if self.context(r, best) + 2 * res.picture * (not self.words) > score[best] - thresholds.CLEAR_MARGIN / 2:
                raise NotFound("other " + dbg)
        support = self.around.support(self.mark, best)
        if (
            twins
            and not labels
            and count != len(twins) + 1
            and not (support >= thresholds.GOOD_SUPPORT and disp[best] <= thresholds.IN_PLACE)
        ):
            raise Ambiguous("count " + dbg)
        if (
            not self.words
            and support < thresholds.SOME_SUPPORT
            and disp[best] > 3 * thresholds.IN_PLACE
            and found[best].picture < 0.97
        ):
            raise NotFound("alone " + dbg)
        old, new = self.recorded.on_screen(self.mark), self.live.on_screen(best)
        point = new.at((self.point[0] - old.left) / old.width, (self.point[1] - old.top) / old.height)
        return Match(
            point=point, box=new, evidence=("pixels",), explanation="its picture and surroundings match the recording"
        )
