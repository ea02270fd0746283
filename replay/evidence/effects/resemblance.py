"""How much of all that a recorded step changed, named in its effect or not, a live step changed too."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from replay.evidence.effects.comparison import names, tally
from replay.evidence.effects.conditions import Conditions
from replay.evidence.effects.noise import content, label_of
from replay.evidence.thresholds import effects as thresholds
from replay.screen import Screen

Marks = frozenset[str]


@dataclass(frozen=True, slots=True)
class Overlap:
    """The ids or the labels that each of the two steps brought."""

    recorded: int = 0
    live: int = 0
    shared: int = 0

    @classmethod
    def of(cls, before: Marks, after: Marks, live_before: Marks, live_after: Marks) -> "Overlap":
        brought, live = after - before, live_after - live_before
        # What one device showed all along, as a tablet's second pane does, speaks neither for nor against.
        return cls(len(brought - (live_before & live_after)), len(live - (before & after)), len(brought & live))

    def reaches(self, share: float) -> bool:
        """Each side is mostly the other's."""
        return self.shared >= share * max(self.recorded, self.live)

    def falls_below(self, share: float) -> bool:
        """Neither side is even a part of the other."""
        return self.shared <= share * min(self.recorded, self.live)


@dataclass(frozen=True)
class Resemblance:
    """A recorded step beside a live one."""

    conditions: Conditions

    @cached_property
    def ids(self) -> Overlap:
        return Overlap.of(*(names(screen).ids for screen in self._screens)) if self.conditions.same_ids else Overlap()

    @cached_property
    def labels(self) -> Overlap:
        comparable = not self.conditions.translated
        return Overlap.of(*(names(screen).labels for screen in self._screens)) if comparable else Overlap()

    def is_same_change(self) -> bool:
        """Enough is alike to vouch for a named control that does not show, or cannot be told."""
        if not tally(self.conditions.live.after) - tally(self.conditions.live.before):
            return False
        ids, labels = self.ids, self.labels
        if not (ids.recorded or labels.recorded):
            return self._has_same_shape()
        both = Overlap(ids.recorded + labels.recorded, ids.live + labels.live, ids.shared + labels.shared)
        return both.reaches(thresholds.SAME_CHANGE)

    def is_other_page(self) -> bool:
        """Screens share titles and buttons, so the few named controls may show on one that is nothing like it."""
        before, after, live_before, live_after = (self._marks(screen) for screen in self._screens)
        staying = before & after & live_before
        if len(staying) >= thresholds.TELLING_MARKS and len(staying & live_after) < thresholds.OTHER_SCREEN * len(
            staying
        ):
            return True
        telling = [each for each in (self.ids, self.labels) if each.recorded >= thresholds.TELLING_MARKS]
        if self.conditions.same_ids and self.ids in telling:
            return all(each.falls_below(thresholds.OTHER_SCREEN) for each in telling)
        # With no ids to go by, other labels may be other content. Then the kinds of widget must differ too.
        return bool(telling) and self.labels.falls_below(thresholds.OTHER_SCREEN) and not self._has_same_shape()

    @property
    def _screens(self) -> tuple[Screen, ...]:
        return (
            self.conditions.recorded.before,
            self.conditions.recorded.after,
            self.conditions.live.before,
            self.conditions.live.after,
        )

    def _marks(self, screen: Screen) -> Marks:
        return names(screen).ids if self.conditions.same_ids else names(screen).labels

    def _has_same_shape(self) -> bool:
        shape, live = _shape(self.conditions.recorded.after), _shape(self.conditions.live.after)
        return (shape & live).total() >= thresholds.SAME_SHAPE * max(shape.total(), live.total())


def _shape(screen: Screen) -> Counter[str]:
    return Counter(node.role for node in content(screen) if label_of(node) or node.clickable)
