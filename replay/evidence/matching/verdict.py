"""Choose the live control that the clues single out, or refuse."""

from dataclasses import dataclass
from heapq import nlargest

from replay.evidence.matching.clues import Case, weigh
from replay.evidence.matching.pairing import Pairing
from replay.evidence.matching.traits import Traits
from replay.evidence.thresholds import clues as weights
from replay.evidence.thresholds import locating as thresholds


@dataclass(frozen=True)
class Verdict:
    ranked: list[Case]
    """The likeliest live controls, best first."""
    found: bool = False
    tied: bool = False
    doubt: str = ""
    """Why the best is not taken."""


def judge(old: Traits, pairing: Pairing) -> Verdict:
    ranked = _best([weigh(old, new, pairing) for new in pairing.new.members], pairing)
    if not ranked or ranked[0].score < weights.ENOUGH:
        return Verdict(ranked, doubt="nothing is enough like it")
    best = ranked[0]
    claims = _best([weigh(other, best.new, pairing) for other in pairing.old.members if other is not old], pairing)
    if claims and claims[0].score > best.score - weights.MARGIN / 2:
        return Verdict(ranked, doubt=f"the likeliest is the recorded {claims[0].old.control.summary}")
    if len(ranked) > 1 and ranked[1].score > best.score - weights.MARGIN:
        return Verdict(ranked, tied=True)
    return Verdict(ranked, found=True)


def _best(cases: list[Case], pairing: Pairing) -> list[Case]:
    return nlargest(thresholds.SHORTLIST, cases, key=lambda case: case.score)
