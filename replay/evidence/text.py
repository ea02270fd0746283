"""The parts of a text: its words, its numbers and its script, and its form without letter case."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

_CLOSING = " .…:!?。؟"
# Turkish capitals do not fold back to their own small letters, and Greek capitals drop their accents.
_LOCAL_CAPITALS = str.maketrans("ıάέήίόύώϊϋ’‘“”", "iαεηιουωιυ''\"\"", "\u0307\u0301\u0308")
_DIGITS = re.compile(r"\d+")
# Python takes the vowel signs of Thai and the Indic scripts for no letters, and would break words at them.
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff\u0e31-\u0e4e\u0eb1-\u0ecd])*")


@lru_cache(maxsize=16384)
def fold(label: str) -> str:
    """The label without what a theme or a copy editor changes: its letter case and its closing punctuation."""
    folded = caseless(trimmed(label))
    return folded if folded.isascii() else "".join(str(unicodedata.decimal(letter, letter)) for letter in folded)


def caseless(text: str) -> str:
    """The text without letter case. It is equal for a text and its capitals, by the rules of any language."""
    return text.lower() if text.isascii() else text.casefold().translate(_LOCAL_CAPITALS)


def trimmed(label: str) -> str:
    return label.rstrip(_CLOSING).lstrip(" …¡¿") or label


def has_words(text: str, part: str) -> bool:
    """Whether the part is in the text as whole words or a whole number, in any letter case."""
    return _as_words(part).search(text) is not None


def replace_words(text: str, old: str, new: str) -> str:
    return _as_words(old).sub(lambda _: new, text)


@lru_cache(maxsize=256)
def _as_words(part: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z\d])(?<!\d[.,:]){re.escape(trimmed(part))}(?![a-z\d])", re.IGNORECASE)


@lru_cache(maxsize=16384)
def words(label: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(label))


def numbers(label: str) -> tuple[str, ...]:
    return tuple(_DIGITS.findall(label))


def script_of(texts: Iterable[str]) -> str:
    """The script that most of the words are in, such as LATIN. Empty if there are no words."""
    scripts = Counter(unicodedata.name(word[0], "").partition(" ")[0] for text in texts for word in words(text))
    return max(scripts, key=scripts.__getitem__, default="")


def direction_of(text: str) -> str:
    """The Unicode class of the first letter with a direction: "L", or "R" or "AL" if it runs from right to left."""
    return next((kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL")), "L")


def is_legible(text: str) -> bool:
    """Whether the text is more than an icon font's glyph, or the dots that stand for an emoji."""
    return any(letter.isalnum() or letter in "-*#" or unicodedata.category(letter) in ("Sc", "Sm") for letter in text)


def punctuation(label: str) -> str:
    return "".join(letter for letter in label if not (letter.isalnum() or letter.isspace()))


def asks(text: str) -> bool:
    return any(mark in text for mark in "?？؟")
