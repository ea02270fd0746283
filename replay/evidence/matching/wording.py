"""How alike two labels are."""

import re
from functools import lru_cache

from replay.evidence.thresholds import locating as thresholds

_TRIMMINGS = " .…:!?"
_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"[^\W\d_]+")
_ID_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def fold(label: str) -> str:
    """The label without what a theme or a copy editor changes: its case and its closing punctuation."""
    return (label.strip(_TRIMMINGS) or label).casefold()


@lru_cache(maxsize=16384)
def words(label: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(label))


def numbers(label: str) -> tuple[str, ...]:
    return tuple(_DIGITS.findall(label))


def id_words(name: str) -> frozenset[str]:
    return frozenset(word.lower() for word in _ID_WORD.findall(name))


def reworded(one: str, other: str) -> bool:
    """One label is the other with words added, or with a few of them changed."""
    mine, theirs = set(words(one)), set(words(other))
    shared = mine & theirs
    if sum(map(len, shared)) < thresholds.SHARED_LETTERS:
        return False
    if shared in (mine, theirs):
        return len(shared) >= thresholds.KEPT_OF_LONGER * len(mine | theirs)
    return len(shared) >= thresholds.KEPT_WORDS * max(len(mine), len(theirs))
