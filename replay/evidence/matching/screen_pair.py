"""What two screens say of each other as wholes: their landmarks, their scale, and whether the language changed."""

from collections.abc import Hashable, Sequence
from functools import cached_property

from replay.evidence import thresholds
from replay.evidence.align import align
from replay.evidence.controls import Control, control_of
from replay.evidence.matching.features import ControlIndex, Features, index_of, is_name
from replay.evidence.matching.labels import LabelCheck, check_for
from replay.evidence.page import page_of
from replay.evidence.selectors.target import Target
from replay.evidence.text import script_of, words
from replay.evidence.translation import Translated, has_same_layout, reworded, translator_for
from replay.screen import Screen
from replay.translations.wordings import STARTING, Wordings


class ScreenPair:
    """A recorded screen and a live one, for finding a control of the first on the second.

    `old` indexes the recorded controls, in the live screen's words as far as those are known, and `new` the live ones.
    """

    def __init__(self, recorded: Screen, live: Screen, further: Wordings = ()) -> None:
        """`further` are wordings to try beside the accepted ones."""
        self._recorded = recorded
        self._translated = translator_for(recorded, live).translated if live.dictionary else Translated(recorded)
        wordings = [*further, *(live.dictionary.wordings() if live.dictionary else STARTING)]
        self.old, self.new = index_of(reworded(self._translated.screen, live, wordings)), index_of(live)
        # An obfuscated or rebuilt page has many new ids, which then say no more than none do.
        mine, theirs = _own_ids(self.old), _own_ids(self.new)
        if len(mine - theirs) > 1 and _overlap(mine, theirs) < thresholds.MOST_NAMES_KEPT and not self.has_other_words:
            self.old, self.new = (ControlIndex(index.screen, mine ^ theirs) for index in (self.old, self.new))
        self._aims: dict[Features, tuple[Target, Control]] = {}
        self._checks: dict[Features, LabelCheck] = {}

    def aim(self, target: Target, control: Control) -> Features:
        """The target's control of the recorded screen, in the live screen's words as far as those are known."""
        screen = self.old.screen
        old = self.old.of[control_of(screen.nodes[control.node.order], screen) or control]
        self._aims[old] = target, control
        return old

    def is_target(self, old: Features) -> bool:
        return old in self._aims

    def check_of(self, old: Features) -> LabelCheck:
        """What the target's selector asks of a label. Any other recorded control is known by its name."""
        if old not in self._aims:
            return LabelCheck(old.labels and (old.name,))
        if old not in self._checks:
            target, control = self._aims[old]
            self._checks[old] = check_for(target, index_of(self._recorded).of[control], old)
        return self._checks[old]

    def accepting(self, pair: tuple[str, str], old: Features) -> tuple["ScreenPair", Features]:
        """The same screens and target, as they would be if these two wordings were accepted."""
        screens = ScreenPair(self._recorded, self.new.screen, [pair])
        return screens, screens.aim(*self._aims[old])

    def can_compare(self, label: str) -> bool:
        """Whether the recorded label is in the live screen's language, so that other words mean something else."""
        return label in self._translated.known or not self.translated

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
        """Whether few of the names, and not most of their words, are the recorded ones.

        It may still be the same page, with other data.
        """
        if self.kept >= thresholds.FEW_NAMES_KEPT or self.translated:
            return False
        return _overlap(_words(_names(self.old)), _words(_names(self.new))) < thresholds.MOST_NAMES_KEPT

    @cached_property
    def translated(self) -> bool:
        """Whether it is the same screen in another language.

        Other words alone do not show that: another page, or a list that has scrolled, has them too.
        """
        if self._translated.confirmed:
            return True
        if len(_names(self.old) - _names(self.new)) < thresholds.FEWEST_TRANSLATED:
            return False
        if not has_same_layout(self._recorded, self.new.screen):
            return False
        texts = align(*(page_of(index.screen).items for index in (self.old, self.new)))
        pairs = [(old, new) for old, new in texts.replaced.items() if is_name(old.text) and is_name(new.text)]
        gone, fresh = {old.key for old, _ in pairs}, {new.key for _, new in pairs}
        # Two pages in one language share words.
        if (
            len(gone) < thresholds.FEWEST_TRANSLATED
            or _overlap(_words(gone), _words(fresh)) >= thresholds.FEW_NAMES_KEPT
        ):
            return False
        # The names of products and people stay in any language. Those of a menu or a side bar do not.
        kept = len({one.key for one in texts.same if is_name(one.text) and not one.feed})
        changed = len({old.key for old, _ in pairs if not old.feed or self.same_pattern})
        if _alphabet(gone) != _alphabet(fresh):
            return changed > kept or (self.kept < thresholds.FEW_NAMES_KEPT and script_of(gone) != script_of(fresh))
        return changed >= max(thresholds.FEWEST_IN_ONE_ALPHABET, thresholds.TRANSLATED_TO_KEPT * kept)

    @cached_property
    def mirrored(self) -> bool:
        """Whether the layout is turned round, since just one of the two languages is written from right to left."""
        if reads_leftwards(self._recorded) == reads_leftwards(self.new.screen):
            return False
        # The words may be the user's own, and an app need not turn round, so controls that are on both screens decide.
        sides = [_side(old) * _side(new) for old, new in self.landmarks.items()]
        return sum(sides) <= 0

    @cached_property
    def same_pattern(self) -> bool:
        """Whether both have the same irregular run of controls, which no scrolling could have brought about."""
        mine, theirs = (
            [(m.layout_key, m.shape) for m in index.informative if m.item] for index in (self.old, self.new)
        )
        # The last row may be cut off by the edge.
        length = min(len(mine), len(theirs)) - 1
        return length >= thresholds.SHORTEST_PATTERN and mine[:length] == theirs[:length] and _irregular(mine[:length])

    def rows_translated(self, old: Features) -> bool:
        """Whether the rows of the control's list are in another language, and not only the words around them."""
        return self.translated and old.layout_key not in self._untranslated

    @cached_property
    def _untranslated(self) -> set[Hashable]:
        """The layout keys of the rows of which a good part kept their names, as products or people do."""
        layouts = set()
        for layout_key, peers in self.old.by_layout.items():
            names = [name for peer in peers if is_name(name := peer.row_key if len(peer.twins) > 1 else peer.name)]
            if sum(name in self.new.by_label for name in names) > thresholds.FEW_NAMES_KEPT * len(names):
                layouts.add(layout_key)
        return layouts


def reads_leftwards(screen: Screen) -> bool:
    return script_of(_names(index_of(screen))) in ("ARABIC", "HEBREW")


def _names(index: ControlIndex) -> set[str]:
    return {label for member in index.informative for label in member.labels if is_name(label)}


def _own_ids(index: ControlIndex) -> set[str]:
    parts = (part for member in index.informative for part in member.control.parts)
    return {index.id_of(part) for part in parts if not part.resource_id.startswith("android:")} - {""}


def _words(names: set[str]) -> set[str]:
    return {word for name in names for word in words(name)}


def _alphabet(names: set[str]) -> tuple[str, bool]:
    """The script, and whether it is Latin without any accents."""
    return script_of(names), all(word.isascii() for word in _words(names))


def _side(member: Features) -> float:
    return member.control.box.centre[0] / member.index.screen.size[0] - 0.5


def _overlap(mine: set[str], theirs: set[str]) -> float:
    return len(mine & theirs) / min(len(mine), len(theirs)) if mine and theirs else 1.0


def _irregular(run: Sequence[Hashable]) -> bool:
    """Whether the run does not repeat, even if a heading at its start is left out."""
    return not any(run[1 + period :] == run[1:-period] for period in range(1, min(len(run) // 2, 8) + 1))
