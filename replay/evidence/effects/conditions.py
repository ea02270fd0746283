"""How a live step's screens differ from the recorded ones for reasons that have nothing to do with the step."""

from dataclasses import dataclass

from replay.evidence.effects.comparison import names
from replay.evidence.effects.effect import Transition
from replay.evidence.matching.screen_pair import ScreenPair
from replay.evidence.text import numbers, words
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


def conditions_of(recorded: Transition, live: Transition) -> Conditions:
    """The screens before the step are asked first: those after it may differ because the step went wrong."""
    known = names(recorded.before).ids | names(recorded.after).ids
    shared = known & (names(live.before).ids | names(live.after).ids)
    same_ids = len(shared) > thresholds.SHARED_IDS * len(known)
    was, now = names(recorded.before), names(live.before)
    revised = _each_has_more(was.ids, now.ids) or _each_has_more(_words(recorded.before), _words(live.before))
    return Conditions(same_ids, revised, ScreenPair(recorded.before, live.before).translated)


def _each_has_more(one: frozenset[str], other: frozenset[str]) -> bool:
    return bool(one - other and other - one)


def _words(screen: Screen) -> frozenset[str]:
    """Labels with a number in them are values as often as not."""
    return frozenset(label for label in names(screen).labels if words(label) and not numbers(label))
