"""Masks stand for what varies inside a text, as in "Backup finished at {time}"."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache, lru_cache

from replay.evidence.text import trimmed
from replay.translations.cldr import is_time, time_spans

TIME, NUMBER, ANY = "{time}", "{number}", "{any}"

_MASKS = re.compile(f"({'|'.join(map(re.escape, (TIME, NUMBER, ANY)))})")
_NUMBER = re.compile(r"[-−+]?\d+(?:[.,:/'’ -]\d+)*|[a-z\d_-]*\d[a-z\d_-]*", re.IGNORECASE)
_PIECES = re.compile(r"\{\w+\}|[a-zA-Z]*\d[a-zA-Z\d]*(?:[.,:/-]\d+)*|[^\W\d]+|.")
_LONGEST_VALUE = 80
# A number with a sign that names it, a code of capitals and digits, or a digest. A bare number counts only if it is
# long, not round, and stands apart, since it may be an amount or the end of a phone number.
SERIAL = re.compile(
    r"(?<=[#№])\d+ | (?<=[#№]\ )\d+ | (?<=No\ )\d{3,} "
    r"| (?<![\w.,])(?<!\d\ )\d{6,}(?<!00)(?!\w|[.,]\d)"
    r"| \b(?=[A-Z-]*\d)(?=[\d-]*[A-Z][\d-]*[A-Z]|[A-Z]-?\d{4})(?!\d+[A-Z]+\b)[A-Z\d-]{6,}\b"
    r"| \b(?=[a-f-]*\d)(?=[\d-]*[a-f])[a-f\d][a-f\d-]{7,}\b",
    re.VERBOSE,
)


def has_mask(text: str) -> bool:
    return "{" in text and _MASKS.search(text) is not None


def unmasked_part(text: str) -> str:
    return _MASKS.sub("", text)


def has_literal_text(text: str) -> bool:
    """Whether the text has a letter or a digit outside its masks."""
    return any(map(str.isalnum, unmasked_part(text)))


def without_times(text: str) -> str:
    """The text with `{time}` for each of its times and dates."""
    for start, end in reversed(time_spans(text)):
        text = text[:start] + TIME + text[end:]
    return text


@lru_cache(maxsize=8192)
def fits_masks(masked: str, text: str) -> bool:
    """Whether the text is the masked one with a fitting value for each mask, in any letter case."""
    pieces, text = _MASKS.split(trimmed(masked).lower()), trimmed(text).lower()

    @cache
    def fits_from(turn: int, start: int) -> bool:
        if not text.startswith(pieces[turn], start):
            return False
        start += len(pieces[turn])
        if turn + 1 == len(pieces):
            return start == len(text)
        ends = [len(text)] if pieces[turn + 2 :] == [""] else _places_of(pieces[turn + 2], text, start)
        return any(fits_from(turn + 2, end) and _is_value(pieces[turn + 1], text[start:end]) for end in ends)

    return fits_from(0, 0)


def common_mask(one: str, other: str) -> str:
    """One text that fits both, with a mask wherever they differ."""
    mine, theirs = _PIECES.findall(one), _PIECES.findall(without_times(other) if TIME in one else other)
    pieces: list[str] = []
    for change, start, end, other_start, other_end in SequenceMatcher(None, mine, theirs, autojunk=False).get_opcodes():
        sides = "".join(mine[start:end]), "".join(theirs[other_start:other_end])
        if change == "equal":
            pieces.append(sides[0])
        elif all(side == TIME or is_time(side) for side in sides):
            pieces.append(TIME)
        else:
            pieces.append(NUMBER if all(side == NUMBER or _NUMBER.fullmatch(side) for side in sides) else ANY)
    # Two names may share a space or a comma by chance.
    return re.sub(r"\{any\}(?:\W*\{any\})+", ANY, "".join(pieces))


def _places_of(literal: str, text: str, start: int) -> Iterator[int]:
    while (start := text.find(literal, start)) >= 0:
        yield start
        start += 1


def _is_value(mask: str, value: str) -> bool:
    if mask in (ANY, value):
        return True
    return len(value) <= _LONGEST_VALUE and (is_time(value) if mask == TIME else _NUMBER.fullmatch(value) is not None)
