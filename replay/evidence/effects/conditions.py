"""How a live step's screens differ from the recorded ones for reasons that have nothing to do with the step."""

from collections import Counter
from dataclasses import dataclass

from replay.evidence.effects.comparison import is_in_adapter, names
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.noise import content, label_of
from replay.evidence.thresholds import effects as thresholds
from replay.screen import Screen


@dataclass(frozen=True, slots=True)
class Conditions:
    same_ids: bool
    """The build has the recorded one's ids."""
    revised: bool
    """It is another version of the app: even before the step, each screen had things that the other lacked."""
    translated: bool
    """The app speaks another language, so labels cannot be compared."""
    guessed: bool = False
    """Only the screen after the step shows that language."""


def conditions_of(recorded: Transition, live: Transition) -> Conditions:
    """The screens before the step are asked first: those after it may differ because the step went wrong."""
    known = names(recorded.before).ids | names(recorded.after).ids
    shared = known & (names(live.before).ids | names(live.after).ids)
    same_ids = len(shared) > thresholds.SHARED_IDS * len(known)
    was, now = names(recorded.before), names(live.before)
    revised = _each_has_more(was.ids, now.ids) or _each_has_more(_words(recorded.before), _words(live.before))
    before, after = _is_relabelled(recorded.before, live.before), _is_relabelled(recorded.after, live.after)
    if before and after is not False:
        return Conditions(same_ids, revised, translated=True)
    guessed = _has_relabelled_buttons(recorded.after, live.after)
    return Conditions(same_ids, revised, translated=guessed, guessed=guessed)


def _each_has_more(one: frozenset[str], other: frozenset[str]) -> bool:
    return bool(one - other and other - one)


def _is_relabelled(recorded: Screen, live: Screen) -> bool | None:
    """None if there are too few words to tell. The rows of a list count last, as they may be live content."""
    for words in (_fixed_words, _words):
        was, now = recorded.derived(words), live.derived(words)
        if min(len(was), len(now)) >= thresholds.LANGUAGE_WITNESSES:
            kept = max(len(was & names(live).labels) / len(was), len(now & names(recorded).labels) / len(now))
            return 1 - kept >= thresholds.TRANSLATED_SHARE
    return None


def _has_relabelled_buttons(recorded: Screen, live: Screen) -> bool:
    """Texts change with the content, but a screen's own buttons only with the language."""
    was, now = recorded.derived(_buttons), live.derived(_buttons)
    shared = was.keys() & now.keys()
    relabelled = sum(was[name] != now[name] for name in shared)
    return relabelled >= max(thresholds.RELABELLED_BUTTONS, thresholds.RELABELLED_SHARE * len(shared))


def _buttons(screen: Screen) -> dict[str, str]:
    counts = Counter(node.id for node in content(screen))
    own = (node for node in content(screen) if node.id and not node.resource_id.startswith("android:"))
    buttons = (node for node in own if node.clickable and counts[node.id] == 1 and label_of(node))
    return {node.id: label_of(node).casefold() for node in buttons}


def _words(screen: Screen) -> frozenset[str]:
    """Labels with a number in them are values as often as not."""
    return frozenset(label for label in names(screen).labels if _is_wording(label))


def _is_wording(label: str) -> bool:
    return any(map(str.isalpha, label)) and not any(map(str.isdigit, label))


def _fixed_words(screen: Screen) -> frozenset[str]:
    return screen.derived(_words) & {label_of(node).casefold() for node in content(screen) if not is_in_adapter(node)}
