"""How a live step's screens differ from the recorded ones for reasons that have nothing to do with the step."""

from dataclasses import dataclass

from replay.evidence.effects.comparison import is_in_adapter, names
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.noise import content, label_of
from replay.evidence.thresholds import effects as thresholds
from replay.screen import Screen


@dataclass(frozen=True, slots=True)
class Conditions:
    translated: bool
    """The app speaks another language, so labels cannot be compared."""
    same_ids: bool
    """The build has the recorded one's ids."""


def conditions_of(recorded: Transition, live: Transition) -> Conditions:
    """The screens before the step have the last word: those after it may differ because the step went wrong."""
    before, after = _is_relabelled(recorded.before, live.before), _is_relabelled(recorded.after, live.after)
    translated = bool(after) if before is None else before and after is not False
    known = names(recorded.before).ids | names(recorded.after).ids
    shared = known & (names(live.before).ids | names(live.after).ids)
    return Conditions(translated, len(shared) > thresholds.SHARED_IDS * len(known))


def _is_relabelled(recorded: Screen, live: Screen) -> bool | None:
    """None if there are too few words to tell. The rows of a list count last, as they may be live content."""
    for words in (_fixed_words, _words):
        was, now = recorded.derived(words), live.derived(words)
        if min(len(was), len(now)) >= thresholds.LANGUAGE_WITNESSES:
            kept = max(len(was & names(live).labels) / len(was), len(now & names(recorded).labels) / len(now))
            return 1 - kept >= thresholds.TRANSLATED_SHARE
    return None


def _words(screen: Screen) -> frozenset[str]:
    return frozenset(label for label in names(screen).labels if any(map(str.isalpha, label)))


def _fixed_words(screen: Screen) -> frozenset[str]:
    return screen.derived(_words) & {label_of(node).casefold() for node in content(screen) if not is_in_adapter(node)}
