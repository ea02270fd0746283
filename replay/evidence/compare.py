"""Whether two texts are the same. Their form may differ; their words and values may not."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from rapidfuzz import fuzz

from replay.evidence.masks import ANY, NUMBER, TIME, fits_masks, has_mask, unmasked_part, without_times
from replay.evidence.text import fold, words

Translations = Callable[[str], Sequence[str]]
"""What a text may read in the live language. Empty if the app's dictionary has no entry for it."""

_VALUE = re.compile(r"\d+(?:[.,٫٬'’]\d+| \d{3}(?!\d))*")
_ELLIPSIS = re.compile(r"(?:[…⋯]|\.\.)[.…⋯]*")
# A reading takes these for each other, and loses accents, spaces and marks, though not those inside a number.
# It gives Latin capitals for the Greek ones that look like them.
_OCR_SLIPS = str.maketrans("l|10αβεζηικμνορτυχ", "iiioabezhikmnoptyx", "".join(map(chr, range(0x300, 0x370))))
_OCR_LOSSES = re.compile(r"(?<!\d)[.,]|[.,](?!\d)|-(?!\W?\d)|[^\w.,$¢-¥₠-₿%\u3099\u309a-]|_")
# In percent, one slip in four letters; and stricter for a part of a text, since a long one has many parts.
_NEARLY_SAME, _NEARLY_A_PART = 75, 80
# Fewer letters than this turn up by chance at the start of a text, and in the middle of one.
_SHORTEST_START, _SHORTEST_PART = 3, 6
# Fewer letters than this before an ellipsis are a word such as "Sending…", and not a text that was cut.
_SHORTEST_CUT_TEXT = 24


@dataclass(frozen=True, slots=True)
class TextComparison:
    """Whether two texts are the same and, if not, why."""

    verdict: Literal["same", "different", "unknown"]
    reason: str = ""


SAME = TextComparison("same")
MISREAD = TextComparison("unknown", "it is nearly the same, and OCR may have misread it")
NO_ENTRY = "the app's dictionary does not have it"


def compare(
    expected: str, seen: str, *, translations: Translations | None = None, drawn: bool = False
) -> TextComparison:
    """Whether the seen text is the expected one, which may hold masks.

    `translations` is given where the page is in another language. `drawn` says that the seen text was read by OCR.
    """
    forms = [expected, *(translations(expected) if translations else ())]
    if any(_is_same(form, seen, drawn=drawn) for form in forms):
        return SAME
    is_long = min(len(expected), len(seen)) >= _SHORTEST_CUT_TEXT
    if drawn and (_is_cut(seen, expected) or (_is_cut(expected, seen) and (is_long or _ELLIPSIS.split(expected)[-1]))):
        return SAME
    if is_long and (_is_cut(seen, expected) or _is_cut(expected, seen)):
        return TextComparison("unknown", "it is cut short")
    if drawn and translations is None and _may_be_misread(expected, seen):
        return MISREAD
    if translations is None:
        return TextComparison("different", "other words" if _words(expected) != _words(seen) else "another value")
    if not _has_same_values(expected, seen):
        return TextComparison("different", "another value")
    if any(_words(form) == _words(seen) or _words(form) == _words(without_times(seen)) for form in forms):
        return SAME  # Each language has its own way to write a number, and its own place for a currency's sign.
    if len(forms) > 1 or not _words(expected):
        return TextComparison("different", "other words")
    return TextComparison("unknown", NO_ENTRY)


def squeezed(text: str, *, drawn: bool = False) -> str:
    """The folded text without spaces and marks, which is the same however it is broken into lines."""
    if not drawn:
        return _OCR_LOSSES.sub("", fold(text))
    return _OCR_LOSSES.sub("", fold(unicodedata.normalize("NFKD", text)).replace("|", "i")).translate(_OCR_SLIPS)


def _is_same(expected: str, seen: str, *, drawn: bool) -> bool:
    if fold(expected) == fold(seen) or (has_mask(expected) and fits_masks(expected, seen)):
        return True
    if not drawn:
        return False
    if not has_mask(expected):
        return squeezed(expected, drawn=True) == squeezed(seen, drawn=True) != ""
    pieces = re.split(r"(\{\w+\})", expected)
    loose = "".join(piece if piece in (TIME, NUMBER, ANY) else piece.replace(" ", "") for piece in pieces)
    return fits_masks(loose, seen.replace(" ", ""))


def _is_cut(part: str, whole: str) -> bool:
    """Whether the part is the whole with an ellipsis for its start, its middle, its end or both ends."""
    pieces, text = _pieces(part), squeezed(whole, drawn=True)
    shortest = _SHORTEST_START if pieces[0] or pieces[-1] else _SHORTEST_PART
    if len(pieces) == 1 or not min(shortest, len(text) // 2 + 1) <= len("".join(pieces)) < len(text):
        return False
    start, end = len(pieces[0]), len(text) - len(pieces[-1])
    return text.startswith(pieces[0]) and text.endswith(pieces[-1]) and "".join(pieces[1:-1]) in text[start:end]


def _may_be_misread(expected: str, seen: str) -> bool:
    """Whether a few wrong letters, or a stray one at each end, would explain the reading."""
    pieces, text = _pieces(seen), squeezed(expected, drawn=True)
    read = "".join(pieces)
    if not text or not read:
        return False
    # A caret spoils the letter beside it, which a longer word can spare.
    cores = (text[1:], text[:-1]) if len(text) > _SHORTEST_START + 1 else (text,)
    if fuzz.ratio(text, read) >= _NEARLY_SAME or (
        0 <= len(read) - len(text) <= 2 and any(core in read for core in cores)
    ):
        return True
    if len(pieces) == 1 or not _SHORTEST_PART <= len(read) < len(text):
        return False
    ends = text[: len(pieces[0])] + text[len(text) - len(pieces[-1]) :]
    return (fuzz.ratio(ends, read) if ends else fuzz.partial_ratio(text, read)) >= _NEARLY_A_PART


def _pieces(text: str) -> list[str]:
    return [squeezed(piece, drawn=True) for piece in _ELLIPSIS.split(text)]


def _words(text: str) -> tuple[str, ...]:
    return words(fold(unmasked_part(text)))


def _has_same_values(expected: str, seen: str) -> bool:
    """Whether both have the same numbers and currency signs, in any order. A mask may stand for more."""
    mine, theirs = _values(unmasked_part(expected)), _values(seen)
    return all(theirs.count(value) >= mine.count(value) for value in mine) if has_mask(expected) else mine == theirs


def _values(text: str) -> list[str]:
    found = [sign for sign in text if unicodedata.category(sign) == "Sc"] + re.findall(r"(?<![\w)])[-−](?=\W?\d)", text)
    for number in _VALUE.findall(fold(text)):
        *groups, last = re.split(r"\D", number)
        found.append("".join(groups) + ("." if groups and len(last) != 3 else "") + last)
    return sorted(found)
