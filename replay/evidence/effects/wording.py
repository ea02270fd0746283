"""Whether other words in the place of a recorded message still say the same."""

import re
from functools import lru_cache

from replay.evidence.masks import TIME, masked
from replay.evidence.matching.meaning import other_meaning, plain_words
from replay.evidence.stability import amounts
from replay.evidence.text import contrary, fold, numbers, reworded, words
from replay.evidence.thresholds import effects as thresholds

_MANNER = frozenset({"is", "are", "was", "were", "has", "have", "been", "successfully"})
_COUNT = re.compile(r"\d+(?:[,. ]\d{3})*")


def is_same_message(recorded: str, live: str) -> bool:
    """They differ only in form, in a time, or in a large count that moves by itself."""
    one, other = fold(masked(recorded)), fold(masked(live))
    if one == other:
        return True
    if TIME in one and _without_values(one) == _without_values(other):
        return numbers(one) == numbers(other)[: len(numbers(one))]
    mine, theirs = ([word for word in plain_words(text) if word not in _MANNER] for text in (one, other))
    if mine != theirs or contrary(one, other) or _signs(one) != _signs(other):
        return False
    return (bool(mine) and not has_other_numbers(recorded, live)) or _are_close_counts(recorded, live)


def may_be_reworded(recorded: str, live: str) -> bool:
    """A new version of the app could say the one for the other."""
    one, other = fold(masked(recorded)), fold(masked(live))
    vetoed = other_meaning(one, other, english=True, button=False) is not None
    return is_shortened(recorded, live) or not (vetoed or has_other_numbers(recorded, live) or not reworded(one, other))


def is_shortened(recorded: str, live: str) -> bool:
    """One is the other with a word or two left out."""
    one, other = fold(masked(recorded)), fold(masked(live))
    mine, theirs = set(words(one)), set(words(other))
    fewer, more = sorted((mine, theirs), key=len)
    is_same = not contrary(one, other) and not has_other_numbers(recorded, live)
    return fewer < more and 2 * len(fewer) >= len(more) and is_same


def has_other_numbers(recorded: str, live: str) -> bool:
    """Languages group, order and spell their digits differently, and have their own words for a time."""
    one, other = masked(recorded), masked(live)
    return TIME not in one and _digits(one) != _digits(other) and _digits(recorded) != _digits(live)


def is_large_count(recorded: str, live: str) -> bool:
    """They differ in such a count alone. Results, reviews and likes are counted by a server, not made by a test."""
    mine, theirs = _counts(recorded), _counts(live)
    if amounts(recorded) or not words(recorded) or words(recorded) != words(live) or len(mine) != len(theirs):
        return False
    return all(
        one == other or min(one, other) >= thresholds.LARGE_COUNT for one, other in zip(mine, theirs, strict=True)
    )


def contains(text: str, part: str) -> bool:
    """The part is in the text as whole words, in any letter case."""
    return _as_words(part).search(text) is not None


def replace_words(text: str, old: str, new: str) -> str:
    return _as_words(old).sub(lambda _: new, text)


@lru_cache(maxsize=256)
def _as_words(part: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z\d]){re.escape(part.strip(' .…:!?') or part)}(?![a-z\d])", re.IGNORECASE)


def _digits(text: str) -> list[int]:
    return [int(digit) for digit in re.findall(r"\d", text)]


def _signs(text: str) -> list[str]:
    return re.findall(r"[$€£¥₹₽₩%]|(?<![\w)])[-−](?=[$€£¥₹₽₩]?\d)", text)


def _without_values(text: str) -> tuple[str, ...]:
    return words(re.sub(r"\{\w+\}|\b(?:today|yesterday|tomorrow|now)\b", "", text))


def _are_close_counts(recorded: str, live: str) -> bool:
    counts = zip(_counts(recorded), _counts(live), strict=False)
    return is_large_count(recorded, live) and all(
        abs(one - other) <= thresholds.COUNT_MOVES * one for one, other in counts
    )


def _counts(text: str) -> list[int]:
    return [int(re.sub(r"\D", "", count)[:30]) for count in _COUNT.findall(text)]
