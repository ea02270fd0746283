"""How a recorded step's texts read in the language of a live one."""

from functools import cached_property

from replay.base.text import normalise
from replay.evidence import thresholds
from replay.evidence.align import Alignment
from replay.evidence.compare import Translations
from replay.evidence.effects.effect import Transition
from replay.evidence.masks import unmasked_part
from replay.evidence.page import Item, page_of
from replay.evidence.text import fold, script_of, words
from replay.evidence.translation import has_same_layout, translator_for
from replay.screen import Screen


class Language:
    """Whether a live step is in another language than the recorded one, and how its texts then read.

    The screens before the step decide, since those after it may differ because the step went wrong.
    """

    def __init__(self, recorded: Transition, live: Transition, before: Alignment) -> None:
        self._recorded, self._live, self._before = recorded, live, before

    @cached_property
    def translations(self) -> Translations | None:
        """A function from a recorded text to what it may read now. None if the language is the recorded one."""
        return self._look_up if self._has_changed() else None

    def _has_changed(self) -> bool:
        recorded, live, before = self._recorded, self._live, self._before
        if _is_translated(recorded.before, live.before):
            return True
        kept, others = (len({one.key for one in side if _is_wording(one)}) for side in (before.same, before.replaced))
        is_reworded = others >= thresholds.FEWEST_REWORDED and others >= thresholds.REWORDED_TO_KEPT * kept
        if is_reworded and has_same_layout(recorded.before, live.before):
            return True
        # A page of names and numbers does not show its language, and neither does one with hardly a word.
        if _is_translated(recorded.after, live.after):
            return not any(translator_for(recorded.after, live.after).tells_language(one.text) for one in before.same)
        scripts = {script_of(one.text for one in page_of(step.after).items) for step in (recorded, live)} - {""}
        return len(scripts) > 1 and kept < min(thresholds.TELLING_WORDS, others + 1)

    def _look_up(self, text: str) -> list[str]:
        forms = [*filter(None, [self._by_place.get(text)])]
        for side in ("after", "before") if self._live.after.dictionary else ():
            forms += translator_for(getattr(self._recorded, side), getattr(self._live, side)).translations(text)
        # A name that read the same before the step is not translated.
        return forms or [text] * (fold(text) in self._untranslated or not words(unmasked_part(text)))

    @cached_property
    def _by_place(self) -> dict[str, str]:
        """The translations that depend on a text's neighbours, as for the pieces of a sentence around a link."""
        if not self._live.after.dictionary:
            return {}
        recorded = self._recorded.after
        pairs = zip(recorded.nodes, translator_for(recorded, self._live.after).translated.screen.nodes, strict=True)
        texts = ((old.text or old.desc, new.text or new.desc) for old, new in pairs)
        return {normalise(old): normalise(new) for old, new in texts if old != new}

    @cached_property
    def _untranslated(self) -> set[str]:
        return {one.key for one in self._before.same} | set(map(fold, self._live.typed.values()))


def _is_translated(recorded: Screen, live: Screen) -> bool:
    return live.dictionary is not None and translator_for(recorded, live).translated.confirmed


def _is_wording(item: Item) -> bool:
    """Whether the text has words of the app's own, and is no row of data or value of a field."""
    return bool(words(item.text)) and not (item.feed or item.is_value)
