"""How a live step's screens differ from the recorded ones for reasons that have nothing to do with the step."""

from dataclasses import dataclass, replace
from functools import cached_property

from replay.evidence.effects.comparison import names
from replay.evidence.effects.difference import Difference, difference, is_out_of_view
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.proposals import touched_labels
from replay.evidence.effects.statements import Statement, statements
from replay.evidence.effects.wording import replace_words
from replay.evidence.masks import ANY
from replay.evidence.matching.language import ENGLISH, LATIN, language_of
from replay.evidence.matching.screen_pair import ScreenPair
from replay.evidence.text import fold, numbers, words
from replay.evidence.thresholds import effects as thresholds
from replay.evidence.translation import Translated, translator_for
from replay.screen import Point, Screen


@dataclass(frozen=True)
class Conditions:
    """The screens before the step are asked: those after it may differ because the step went wrong."""

    original: Transition
    live: Transition

    @cached_property
    def recorded(self) -> Transition:
        """The recording in the live language, as far as the app's dictionary goes."""
        before, after = self._translations
        return Transition(before.screen, after.screen, self.original.point, typed={old: old for old in self.live.typed})

    @cached_property
    def pairs(self) -> Difference:
        return difference(statements(self.recorded.before), statements(self.live.before))

    @cached_property
    def same_ids(self) -> bool:
        """The build has the recorded one's ids."""
        known = names(self.recorded.before).ids | names(self.recorded.after).ids
        shared = known & (names(self.live.before).ids | names(self.live.after).ids)
        return len(shared) > thresholds.SHARED_IDS * len(known)

    @cached_property
    def translated(self) -> bool:
        if ScreenPair(self.original.before, self.live.before).translated:
            return True
        # A screen with hardly a word does not show its language, and Android's own dialogs have the system's.
        is_mute = sum(bool(words(one.key)) for one in self.pairs.same) < thresholds.TELLING_WORDS
        scripts = {language_of(names(step.after).labels) for step in (self.original, self.live)}
        is_other_script = len(scripts) > 1 and not scripts <= {ENGLISH, LATIN, ""}
        return (is_mute or is_other_script) and ScreenPair(self.original.after, self.live.after).translated

    @cached_property
    def revised(self) -> bool:
        """It is another version or layout of the app: even before the step, the controls were not the same."""
        return any(_is_frame(one) for one in self._differing if self.can_compare(one))

    @cached_property
    def other_data(self) -> bool:
        """The app showed other data before the step, so that it may show other data after it."""
        said = (one for one in self._differing if one.says_something and one.node.role != "field")
        return bool(self.inputs) or any(map(self.can_compare, said))

    @cached_property
    def inputs(self) -> dict[str, str]:
        """Recorded texts that this run has others for: what was typed, and what was touched."""
        typed = typed_instead(self.pairs)
        mine, theirs = (touched_labels(step.before, step.point) for step in (self.recorded, self.live))
        touched = {old: new for old, new in zip(mine, theirs, strict=False) if old not in theirs and new not in mine}
        earlier = {old: new for old, new in self.live.typed.items() if old != new}
        return {**earlier, **typed, **({} if self.translated else touched)}

    def with_inputs(self, text: str) -> str:
        """A recorded text as it should read after this run's inputs."""
        for old, new in self.inputs.items():
            text = replace_words(text, old, new) if len(old) >= thresholds.SHORTEST_ECHO else text
        return text

    def can_compare(self, statement: Statement) -> bool:
        """The recorded words are in the live language, so that other words mean something else."""
        known = any(fold(statement.text) in each.known for each in self._translations)
        return not self.translated or known or not (words(statement.text) or statement.is_value)

    @cached_property
    def _differing(self) -> list[Statement]:
        """What only one of the screens says, other than because they show different parts of the page."""
        was, now, agreed = self.recorded.before, self.live.before, replace(self.pairs, replaced={})
        lost = [one for one in agreed.lost if not is_out_of_view(one, agreed, was, now)]
        backwards = self.pairs.reversed()
        return lost + [one for one in self.pairs.added if not is_out_of_view(one, backwards, now, was)]

    @cached_property
    def _translations(self) -> tuple[Translated, Translated]:
        return _translated(self.original.before, self.live.before), _translated(self.original.after, self.live.after)


def typed_instead(pairs: Difference) -> dict[str, str]:
    """What the recorded fields held, and what the live ones hold in its place."""
    values = ((old, new) for old, new in pairs.replaced.items() if old.is_value and new.is_value)
    return {old.text: new.text for old, new in values if ANY not in old.key}


def typed_at(screen: Screen, point: Point) -> str | None:
    """What the recorded field holds. The keyboard may have moved it, but then it has the focus."""
    fields = [one for one in statements(screen) if one.is_value and ANY not in one.key]
    typed = [one for one in fields if one.node.focused] or [one for one in fields if one.box.holds(point)]
    return typed[0].text if typed else None


def _translated(recorded: Screen, live: Screen) -> Translated:
    return translator_for(recorded, live).translated if live.dictionary else Translated(recorded)


def _is_frame(one: Statement) -> bool:
    """The app itself says it, whatever data it shows."""
    return not (one.feed or one.node.role == "field" or numbers(one.text)) and one.says_something
