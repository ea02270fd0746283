"""Masks stand for what varies inside a text, as in "Backup finished at {time}"."""

import re
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache

from replay.evidence.stability import LONG_DATE, amounts, is_ticking
from replay.evidence.target import Regex, Target, Text

TIME, NUMBER, ANY = "{time}", "{number}", "{any}"
LABELS = ("text", "desc", "hint")

MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?"
)
_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun|to|yester)day|tomorrow|mon|tue|wed|thu|fri|sat|sun"
_UNIT = r"st|nd|rd|th|[ap]\.?m\b|[shdwy]|secs?|mins?|hrs?|(?:second|minute|hour|day|week|month|year)s?"
_TIME_WORD = rf"""(?:
      {LONG_DATE}
    | \d+(?:[:：./-]\d+)* (?:\s?[年月日時分秒] | \.?\s?(?:{_UNIT})\b\.? | \.(?=\ [a-z]))?
    | \b(?:{MONTH}|{_DAY}|ago|just\ now|good\ (?:morning|afternoon|evening|night))\b
)"""
_TIME_PHRASE = rf"{_TIME_WORD}(?:(?:,?\ |,?\ at\ |(?<=[年月日時分])){_TIME_WORD})*"
_TIMES = re.compile(rf"(?<![\d$€£¥₹.,#]){_TIME_PHRASE}", re.VERBOSE | re.IGNORECASE)
_SERIAL = r"""
      (?<=\#)\s?\d+ | (?<![\d.,])\d{4,}(?![.,]\d)
    | \b(?=[A-Z-]*\d)(?=[\d-]*[A-Z])[A-Z\d-]{5,}\b
    | \b(?=[a-f-]*\d)(?=[\d-]*[a-f])[a-f\d][a-f\d-]{7,}\b
"""
_SERIALS = re.compile(_SERIAL, re.VERBOSE)
_SECRET = re.compile("•{3,}")
_PATTERNS = {
    TIME: f"(?ix:{_TIME_PHRASE})",
    NUMBER: rf"(?:\d+(?:[.,:/ -]\d+)*|(?x:{_SERIAL}))",
    ANY: ".*",
}
_MASKS = re.compile(f"({'|'.join(map(re.escape, _PATTERNS))})")
_PIECES = re.compile(r"\{\w+\}|\d+(?:[.,:/-]\d+)*|[^\W\d]+|.")


@lru_cache(maxsize=16384)
def without_times(text: str) -> str:
    if not is_ticking(text):
        return text
    return _TIMES.sub(lambda found: TIME if is_ticking(found[0]) else found[0], text)


@lru_cache(maxsize=16384)
def masked(text: str) -> str:
    """The text with masks for its times, serial numbers and secrets. Sums of money stay."""
    text = _SECRET.sub(ANY, without_times(text))
    sums = {str(groups[0]) for groups in amounts(text)}
    return _SERIALS.sub(lambda found: found[0] if found[0] in sums else NUMBER, text)


def has_mask(text: str) -> bool:
    return _MASKS.search(text) is not None


def unmasked_part(text: str) -> str:
    return _MASKS.sub("", text)


def as_pattern(text: Text) -> Text:
    """What a selector must say to fit every text that the masks stand for."""
    if isinstance(text, Regex) or not has_mask(text):
        return text
    return Regex("".join(_PATTERNS.get(piece) or re.escape(piece) for piece in _MASKS.split(text)))


def with_patterns(target: Target) -> Target:
    """In `expect`, a text may hold masks."""
    texts = {key: as_pattern(text) for key in (*LABELS, "row") if (text := getattr(target, key)) is not None}
    return replace(target, **texts)  # type: ignore[arg-type]


def common_mask(one: str, other: str) -> str:
    """One text that fits both, with a mask wherever they differ."""
    mine, theirs = _PIECES.findall(one), _PIECES.findall(other)
    pieces: list[str] = []
    for change, start, end, other_start, other_end in SequenceMatcher(None, mine, theirs, autojunk=False).get_opcodes():
        differing = mine[start:end] + theirs[other_start:other_end]
        if change == "equal":
            pieces += mine[start:end]
        else:
            pieces.append(NUMBER if len(differing) == 2 and all(each[0].isdigit() for each in differing) else ANY)
    # Two names may share a space or a comma by chance.
    return re.sub(r"\{any\}(?:\W*\{any\})+", ANY, "".join(pieces))
