"""Choose the live control that the signals single out, or say why there is none."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nlargest
from math import dist

from rapidfuzz.fuzz import WRatio

from replay.evidence import thresholds
from replay.evidence.matching.context import context_signals
from replay.evidence.matching.features import Features
from replay.evidence.matching.icons import IconComparer
from replay.evidence.matching.identity import identity_signals
from replay.evidence.matching.screen_pair import ScreenPair
from replay.evidence.thresholds import signals
from replay.evidence.thresholds.signals import Signal

_NAMING = {signals.SOLE_ID, signals.LESSER_ID, signals.SAME_LABEL, signals.SAME_VALUE, signals.SAME_ROW}
_NAMING |= {signals.SAME_CAPTION, signals.SAME_WORDS, signals.SHARED_LABEL}
_TELLING = {signals.SAME_ROW, signals.SAME_LOOK, signals.SAME_BUILD, signals.SOLE_CONTENT, signals.SAME_CAPTION}
_TELLING |= {signals.SAME_HEADING}


@dataclass(frozen=True)
class ScoredCandidate:
    """The signals for and against a live control being a recorded one."""

    old: Features
    new: Features
    signals: tuple[Signal, ...]

    @cached_property
    def score(self) -> float:
        return sum(signal.weight for signal in self.signals)

    @cached_property
    def likelihood(self) -> float:
        """A score by which controls are offered. It ignores vetoes, and adds like spelling and nearness."""
        old, new = self.old, self.new
        counted = (signal for signal in self.signals if signal.weight > signals.VETO)
        score = sum(signal.weight / (2 if signal is signals.OTHER_LOOK else 1) for signal in counted)
        spelling = WRatio(old.name, new.name) / 100 if old.name != new.name else 0
        places = (
            [at / side for at, side in zip(one.control.box.centre, one.index.screen.size, strict=True)]
            for one in (old, new)
        )
        nearness = max(0.0, 1 - dist(*places) / thresholds.NEARBY_SHARE) + (old.control.role == new.control.role) / 2
        return score + signals.SAME_LABEL.weight * max(0, 2 * spelling - 1) + signals.LEAD * nearness

    @property
    def has_support(self) -> bool:
        """Whether something speaks for it, besides standing near."""
        return any(signal.weight > 0 for signal in self.signals) or self.likelihood > signals.ENOUGH

    @property
    def named(self) -> bool:
        """Whether an id or a label singles it out, so that its picture need not be compared."""
        if self.old.emoji or self.old.is_slide:
            return False
        if signals.SAME_LABEL in self.signals:
            return len(self.old.twins) == 1 or signals.SAME_ROW in self.signals
        return signals.SOLE_ID in self.signals

    def __str__(self) -> str:
        pros, cons = ([signal.text for signal in self.signals if signal.weight * sign > 0] for sign in (1, -1))
        return "; but ".join(filter(None, (", ".join(pros), ", ".join(cons)))) or "nothing in common"


@dataclass(frozen=True)
class Ranking:
    """The live control that was found for a recorded one, if any, and those that came near."""

    others: list[ScoredCandidate]
    """The runners-up, the near misses, or those that tie."""
    found: ScoredCandidate | None = None
    tied: bool = False
    better_owner: Features | None = None
    """The other recorded control that explains the likeliest live one at least as well."""


def rank(old: Features, screens: ScreenPair) -> Ranking:
    """The ranking of the live controls for a recorded one. Pictures count only if no id or label settles it."""
    ranker = _Ranker(screens)
    ranking = ranker.decide(old)
    if (ranking.found and ranking.found.named) or screens.new.screen.pixels is None:
        return ranking
    ranker.icons = IconComparer()
    return ranker.decide(old)


class _Ranker:
    def __init__(self, screens: ScreenPair) -> None:
        self.screens = screens
        self.icons: IconComparer | None = None
        self._identities: dict[tuple[Features, Features], list[Signal]] = {}
        self._scored: dict[tuple[Features, Features], ScoredCandidate] = {}

    def decide(self, old: Features) -> Ranking:
        ranked = self._candidates(old)
        if not ranked or ranked[0].score < signals.ENOUGH:
            return Ranking(self._near_misses(old))
        best, *rest = ranked
        rivals = [scored for scored in rest if _rivals(scored, best) and not self._better_owner(scored, signals.LEAD)]
        better_owner = self._better_owner(best, -signals.LEAD / 2)
        if rivals and not self._better_owner(best, signals.LEAD):
            return Ranking([best, *rivals], tied=True)
        return Ranking(self._near_misses(old), better_owner=better_owner) if better_owner else Ranking(rest, found=best)

    def _near_misses(self, old: Features) -> list[ScoredCandidate]:
        """The likeliest first. Last come those that take no touch, or are plainly other recorded controls."""
        others = {new for mark, new in self.screens.landmarks.items() if mark is not old}

        def likelihood(scored: ScoredCandidate) -> float:
            return scored.likelihood - signals.ENOUGH * (scored.new in others or signals.OTHER_USE in scored.signals)

        everyone = (self._weigh(old, new) for new in self.screens.new.members if new.system == old.system)
        misses = map(self._with_icons, nlargest(thresholds.LOOKED_AT, everyone, key=likelihood))
        best = nlargest(thresholds.SHORTLIST, misses, key=likelihood)
        return [scored for scored in best if scored.likelihood > signals.WORTH_SHOWING and scored.has_support]

    def _better_owner(self, scored: ScoredCandidate, lead: float) -> Features | None:
        """Another recorded control that fits the live one better by this lead."""
        claims = self._ranked((other, scored.new) for other in self.screens.old.members if other is not scored.old)
        return claims[0].old if claims and claims[0].score > scored.score + lead else None

    def _candidates(self, old: Features) -> list[ScoredCandidate]:
        return self._ranked((old, new) for new in self.screens.new.members)

    def _ranked(self, pairs: Iterable[tuple[Features, Features]]) -> list[ScoredCandidate]:
        length = thresholds.LOOKED_AT if self.icons else thresholds.SHORTLIST
        possible = (self._weigh(*pair) for pair in pairs if not self._is_vetoed(*pair))
        best = nlargest(length, possible, key=lambda scored: scored.score)
        return sorted(map(self._with_icons, best), key=lambda scored: -scored.score)[: thresholds.SHORTLIST]

    def _is_vetoed(self, old: Features, new: Features) -> bool:
        """Whether a signal rules the pair out. Most rows of a long list are, which spares weighing their context."""
        return any(signal.weight == signals.VETO for signal in self._identity(old, new))

    def _identity(self, old: Features, new: Features) -> list[Signal]:
        if (old, new) not in self._identities:
            self._identities[old, new] = identity_signals(old, new, self.screens)
        return self._identities[old, new]

    def _weigh(self, old: Features, new: Features) -> ScoredCandidate:
        if (old, new) not in self._scored:
            own = self._identity(old, new)
            around = context_signals(old, new, self.screens, named=not _NAMING.isdisjoint(own))
            self._scored[old, new] = ScoredCandidate(old, new, (*own, *around))
        return self._scored[old, new]

    def _with_icons(self, scored: ScoredCandidate) -> ScoredCandidate:
        # Where more speaks against it than for it, the same picture cannot make a match.
        is_hopeful = sum(signal.weight for signal in scored.signals if signal.weight > signals.VETO) >= -1
        seen = self.icons.signals(scored.old, scored.new) if self.icons and is_hopeful else []
        if signals.SAME_LOOK in seen:
            return replace(scored, signals=(*(one for one in scored.signals if one is not signals.OTHER_ID), *seen))
        seen += [signals.UNSEEN_LOOK] * (signals.ONE_OF_MANY in scored.signals)
        return replace(scored, signals=(*scored.signals, *seen)) if seen else scored


def _rivals(scored: ScoredCandidate, best: ScoredCandidate) -> bool:
    """Whether it ties with the best: it scores nearly as much, or is a copy that the recording did not have.

    Between such copies, standing nearer proves nothing.
    """
    if scored.score > best.score - signals.LEAD:
        return True
    copy = (
        scored.new.signature == best.new.signature and len(best.old.twins) == 1 and bool(best.new.id or best.new.labels)
    )
    return copy and _TELLING & set(best.signals) <= set(scored.signals)
