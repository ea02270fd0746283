"""Choose the live control that the clues single out, or say why there is none."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nlargest

from replay.evidence.matching.clues import identity_clues
from replay.evidence.matching.looks import Looks
from replay.evidence.matching.pairing import Pairing
from replay.evidence.matching.setting import setting_clues
from replay.evidence.matching.traits import Traits
from replay.evidence.thresholds import clues as weights
from replay.evidence.thresholds import locating as thresholds
from replay.evidence.thresholds.clues import Clue

_NAMING = {weights.SOLE_ID, weights.LESSER_ID, weights.SAME_LABEL, weights.SAME_VALUE, weights.SAME_ROW}


@dataclass(frozen=True)
class Case:
    """The clues for and against a live control being a recorded one."""

    old: Traits
    new: Traits
    clues: tuple[Clue, ...]

    @cached_property
    def score(self) -> float:
        return sum(clue.weight for clue in self.clues)

    @property
    def promise(self) -> float:
        """The score without what rules it out, by which near misses are worth showing."""
        return sum(clue.weight for clue in self.clues if clue.weight > weights.VETO)

    @property
    def named(self) -> bool:
        """An id or a label speaks for it, so its picture need not."""
        if weights.SAME_LABEL in self.clues:
            return len(self.old.twins) == 1 or weights.SAME_ROW in self.clues
        return weights.SOLE_ID in self.clues

    def __str__(self) -> str:
        pros, cons = ([clue.text for clue in self.clues if clue.weight * sign > 0] for sign in (1, -1))
        return "; but ".join(filter(None, (", ".join(pros), ", ".join(cons)))) or "nothing in common"


@dataclass(frozen=True)
class Verdict:
    others: list[Case]
    """The runners-up, the near misses, or those that tie."""
    found: Case | None = None
    tied: bool = False
    claimant: Traits | None = None
    """The other recorded control that explains the likeliest live one at least as well."""


def judge(old: Traits, pairing: Pairing) -> Verdict:
    """By the trees if an id or a label settles it, and else with the controls' pictures as well."""
    court = _Court(pairing)
    verdict = court.decide(old)
    if (verdict.found and verdict.found.named) or pairing.new.screen.pixels is None:
        return verdict
    court.looks = Looks()
    return court.decide(old)


class _Court:
    def __init__(self, pairing: Pairing) -> None:
        self.pairing = pairing
        self.looks: Looks | None = None
        self._cases: dict[tuple[Traits, Traits], Case] = {}

    def decide(self, old: Traits) -> Verdict:
        ranked = self._suitors(old)
        if not ranked or ranked[0].score < weights.ENOUGH:
            everyone = (self._weigh(old, new) for new in self.pairing.new.members)
            misses = nlargest(thresholds.SHORTLIST, everyone, key=lambda case: case.promise)
            return Verdict([self._with_looks(case) for case in misses])
        best, *rest = ranked
        rivals = [case for case in rest if _rivals(case, best) and not self._claimant(case, weights.MARGIN)]
        claimant = self._claimant(best, -weights.MARGIN / 2)
        if rivals and not self._claimant(best, weights.MARGIN):
            return Verdict([best, *rivals], tied=True)
        return Verdict(ranked, claimant=claimant) if claimant else Verdict(rest, found=best)

    def _claimant(self, case: Case, lead: float) -> Traits | None:
        """Another recorded control that fits the live one better by this lead, and has no better self elsewhere."""
        claims = self._ranked((other, case.new) for other in self.pairing.old.members if other is not case.old)
        for claim in claims:
            if claim.score <= case.score + lead:
                break
            if claim.score > case.score or self._suitors(claim.old)[0].score < claim.score + weights.MARGIN:
                return claim.old
        return None

    def _suitors(self, old: Traits) -> list[Case]:
        return self._ranked((old, new) for new in self.pairing.new.members)

    def _ranked(self, pairs: Iterable[tuple[Traits, Traits]]) -> list[Case]:
        length = thresholds.LOOKED_AT if self.looks else thresholds.SHORTLIST
        best = nlargest(length, (self._weigh(*pair) for pair in pairs), key=lambda case: case.score)
        return sorted(map(self._with_looks, best), key=lambda case: -case.score)[: thresholds.SHORTLIST]

    def _weigh(self, old: Traits, new: Traits) -> Case:
        if (old, new) not in self._cases:
            clues = identity_clues(old, new, self.pairing)
            clues += setting_clues(old, new, self.pairing, named=not _NAMING.isdisjoint(clues))
            self._cases[old, new] = Case(old, new, tuple(clues))
        return self._cases[old, new]

    def _with_looks(self, case: Case) -> Case:
        if self.looks is None or case.score < weights.WORTH_A_LOOK:
            return case
        return replace(case, clues=(*case.clues, *self.looks.clues(case.old, case.new)))


def _rivals(case: Case, best: Case) -> bool:
    """It is nearly as likely, or is a copy that the recording did not have: standing nearer proves nothing then."""
    if case.score > best.score - weights.MARGIN:
        return True
    copy = case.new.wording == best.new.wording and len(best.old.twins) == 1 and bool(best.new.id or best.new.labels)
    telling = {weights.SAME_ROW, weights.SAME_LOOK, weights.SAME_HOLDER, weights.SAME_BUILD, weights.SAME_CONTENT}
    return copy and case.score >= weights.ENOUGH and telling & set(best.clues) <= set(case.clues)
