"""What two screens say of each other as wholes: their landmarks, their scale, and whether the language changed."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property

from replay.evidence.controls import Control, control_of
from replay.evidence.matching.features import ControlIndex, Features, index_of, is_name
from replay.evidence.matching.language import ENGLISH, LATIN, RIGHT_TO_LEFT, language_of
from replay.evidence.text import words
from replay.evidence.thresholds import locating as thresholds
from replay.evidence.translation import Translated, translator_for
from replay.screen import Screen


class ScreenPair:
    def __init__(self, recorded: Screen, live: Screen) -> None:
        self._recorded = recorded
        self._translated = translator_for(recorded, live).translated if live.dictionary else Translated(recorded)
        self.old, self.new = index_of(self._translated.screen), index_of(live)

    def recorded(self, control: Control) -> Features:
        """A control of the recorded screen, with its labels in the live language as far as the dictionary goes."""
        screen = self.old.screen
        return self.old.of[control_of(screen.nodes[control.node.order], screen) or control]

    def can_compare(self, label: str) -> bool:
        """The recorded label is in the live screen's language, so that other words mean something else."""
        return label in self._translated.known or self._same_language

    @cached_property
    def english(self) -> bool:
        return language_of(_names(self.old) | _names(self.new)) == ENGLISH

    @cached_property
    def _same_language(self) -> bool:
        if self.translated:
            return False
        before, after = _names(self.old), _names(self.new)
        return self.kept >= thresholds.FEW_NAMES_KEPT or language_of(before) == language_of(after) != LATIN

    @cached_property
    def landmarks(self) -> dict[Features, Features]:
        """The recorded controls that a label or an id pairs beyond doubt, with their live selves."""
        pairs: dict[Features, Features] = {}
        taken: set[Features] = set()
        named = [(old, old.name, self.old.by_label, self.new.by_label) for old in self.old.informative if old.worded]
        tagged = [(old, old.id, self.old.by_id, self.new.by_id) for old in self.old.informative if not old.listed]
        for old, key, mine, theirs in named + tagged:
            sole = len(mine.get(key, ())) == len(theirs.get(key, ())) == 1
            if sole and old not in pairs and theirs[key][0] not in taken:
                pairs[old] = theirs[key][0]
                taken.add(pairs[old])
        return pairs

    @cached_property
    def scale(self) -> float:
        """Live pixels to one recorded pixel."""
        old, new = self.old.screen, self.new.screen
        if old.density and new.density:
            return new.density / old.density
        return min(new.size) / min(old.size)

    @cached_property
    def kept(self) -> float:
        """The share of the names that both screens have, on the one that shows fewer."""
        return _overlap(_names(self.old), _names(self.new))

    @cached_property
    def has_other_words(self) -> bool:
        """Few names are the recorded ones, nor are their words. It may still be the same page, with other data."""
        if self.kept >= thresholds.FEW_NAMES_KEPT or self.translated:
            return False
        mine, theirs = ({word for name in _names(index) for word in words(name)} for index in (self.old, self.new))
        return _overlap(mine, theirs) < thresholds.MOST_NAMES_KEPT

    @cached_property
    def translated(self) -> bool:
        """The same screen in another language. Another page, or a list that has scrolled, has other words too."""
        if self._translated.confirmed:
            return True
        mine, theirs = (
            Counter(one.id or one.layout_key for one in index.informative) for index in (self.old, self.new)
        )
        if (mine & theirs).total() < thresholds.SAME_FRAME * min(mine.total(), theirs.total()):
            return False
        before, after = _names(self.old), _names(self.new)
        gone, fresh = language_of(before - after), language_of(after - before)
        if not gone or not fresh or gone == fresh != LATIN:
            return False
        fixed = {member.name for member in self.old.informative if member.worded and not member.listed}
        changed, kept = len(fixed - after), len(fixed & after)
        if gone == fresh:
            return changed > thresholds.FEWEST_TRANSLATED and fixed & after <= {"ok"}
        if len(before - after) < thresholds.FEWEST_TRANSLATED:
            return False
        return changed > kept or (
            self.kept < thresholds.FEW_NAMES_KEPT and (self.same_pattern or LATIN not in (gone, fresh))
        )

    @cached_property
    def mirrored(self) -> bool:
        """One of the two languages is written from right to left, which turns the layout round."""
        if reads_leftwards(self._recorded) == reads_leftwards(self.new.screen):
            return False
        # The words may be the user's own, and an app need not turn round, so controls that are on both screens decide.
        sides = [_side(old) * _side(new) for old, new in self.landmarks.items()]
        return sum(sides) <= 0

    @cached_property
    def same_pattern(self) -> bool:
        """Both have the same irregular run of controls, which no scrolling could have brought about."""
        mine, theirs = (
            [(m.layout_key, m.shape) for m in index.informative if m.item] for index in (self.old, self.new)
        )
        # The last row may be cut off by the edge.
        length = min(len(mine), len(theirs)) - 1
        return length >= thresholds.SHORTEST_PATTERN and mine[:length] == theirs[:length] and _irregular(mine[:length])

    def rows_translated(self, old: Features) -> bool:
        """The rows of the control's list are in another language, and not only the words around them."""
        return self.translated and old.layout_key not in self._untranslated

    @cached_property
    def _untranslated(self) -> set[Hashable]:
        """The series of which the live screen still has a good part by name, as it would of products or people."""
        layouts = set()
        for layout_key, peers in self.old.by_layout.items():
            names = [name for peer in peers if is_name(name := peer.row_key if len(peer.twins) > 1 else peer.name)]
            if sum(name in self.new.by_label for name in names) > thresholds.FEW_NAMES_KEPT * len(names):
                layouts.add(layout_key)
        return layouts


def reads_leftwards(screen: Screen) -> bool:
    return language_of(_names(index_of(screen))) in RIGHT_TO_LEFT


def _names(index: ControlIndex) -> set[str]:
    return {label for member in index.informative for label in member.labels if is_name(label)}


def _side(member: Features) -> float:
    return member.control.box.centre[0] / member.index.screen.size[0] - 0.5


def _overlap(mine: set[str], theirs: set[str]) -> float:
    return len(mine & theirs) / min(len(mine), len(theirs)) if mine and theirs else 1.0


def _irregular(run: Sequence[Hashable]) -> bool:
    """It does not repeat, even if a heading at its start is left out."""
    return not any(run[1 + period :] == run[1:-period] for period in range(1, min(len(run) // 2, 8) + 1))
