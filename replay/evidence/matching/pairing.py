"""What two screens say of each other as wholes: their landmarks, their scale, and whether the language changed."""

from collections import Counter
from functools import cached_property
from statistics import median

from replay.evidence.matching.traits import Cast, Traits, cast_of
from replay.evidence.matching.wording import reworded
from replay.evidence.thresholds import locating as thresholds
from replay.screen import Screen


class Pairing:
    def __init__(self, recorded: Screen, live: Screen) -> None:
        self.old, self.new = cast_of(recorded), cast_of(live)

    @cached_property
    def landmarks(self) -> dict[Traits, Traits]:
        """The recorded controls that a label or an id pairs beyond doubt, with their live selves."""
        pairs: dict[Traits, Traits] = {}
        taken: set[Traits] = set()
        for by_label in (True, False):
            for old in self.old.members:
                if old.system or old in pairs or not (by_label or old.item is None):
                    continue
                mine, theirs = (cast.by_label if by_label else cast.by_id for cast in (self.old, self.new))
                key = old.name if by_label else old.id
                if len(mine.get(key, ())) == len(theirs.get(key, ())) == 1 and theirs[key][0] not in taken:
                    pairs[old] = theirs[key][0]
                    taken.add(pairs[old])
        return pairs

    @cached_property
    def scale(self) -> float:
        """Live pixels to one recorded pixel."""
        old, new = self.old.screen, self.new.screen
        if old.density and new.density:
            return new.density / old.density
        if len(self.landmarks) >= thresholds.FEWEST_LANDMARKS and sorted(old.size) != sorted(new.size):
            return median(b.control.box.height / a.control.box.height for a, b in self.landmarks.items())
        return min(new.size) / min(old.size)

    @cached_property
    def dp(self) -> float:
        """Recorded pixels to one dp."""
        screen = self.old.screen
        return screen.density / 160 if screen.density else min(screen.size) / thresholds.PHONE_WIDTH

    @cached_property
    def kept(self) -> float:
        """The share of the recorded labels that the live screen still has."""
        names = {member.name for member in self.old.members if member.worded and not member.system}
        return sum(name in self.new.by_label for name in names) / len(names) if names else 1.0

    @cached_property
    def same_frame(self) -> float:
        """The share of the controls that have a counterpart of the same make, whatever they say."""
        mine, theirs = (Counter(m.mould for m in cast.members if not m.system) for cast in (self.old, self.new))
        return 2 * (mine & theirs).total() / max(1, mine.total() + theirs.total())

    @cached_property
    def translated(self) -> bool:
        """The same screen in other words. A scrolled list also changes most words, but not those around it."""
        if self.same_frame < thresholds.SAME_FRAME:
            return False
        changed, kept = self._changes(self.old, self.new)
        return changed >= thresholds.FEWEST_TRANSLATED and changed > kept

    @staticmethod
    def _changes(old: Cast, new: Cast) -> tuple[int, int]:
        """How many of the labels that scrolling cannot replace are gone, and how many are still there."""
        fixed = [m for m in old.members if m.worded and not m.system and not (m.scroller and old.moulds[m.mould] > 1)]
        names = {member.name for member in fixed}
        fresh = [m.name for m in new.members if m.worded and m.name not in old.by_label][: thresholds.SHORTLIST * 8]
        kept = sum(name in new.by_label or any(reworded(name, other) for other in fresh) for name in names)
        return len(names) - kept, kept
