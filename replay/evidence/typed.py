"""Whether a field holds what was typed into it."""

import re

from replay.base.text import normalise
from replay.screen import Node

_MASKS = frozenset("•●·∙*◦⦁⬤")
# Dumpers cannot write these into XML: uiautomator2 puts a dot for each UTF-16 unit, Appium a question mark.
_UNDUMPABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\U00010000-\U0010ffff]")
_NUMBER = re.compile(r"[\d\s()+/-]*\d[\d\s()+/-]*")
_AMOUNT = re.compile(r"(-?\d+)(?:[.,](\d+))?")
# In threes, or in India's twos before the last three.
_GROUPED = re.compile(r"(-?\d{1,3}([.,' ’])(?:(?:\d{3}\2)*|(?:\d{2}\2)*)\d{3}|-?\d+)(?:(?!\2)[.,](\d+))?")
_CURRENCY = re.compile(r"[$¢-¥₠-₿%]")
# A currency or a unit in letters. A word for thousands or millions is none: it changes the amount.
_UNIT = re.compile(r"^[^\W\d_]{1,3}\.? ?(?=-?\d)|(?<=\d) ?(?!(?:[kKMB万億]|[mb]n|Mio|rb|jt)\.?$)[^\W\d_]{1,3}\.?$")
_SEPARATORS = re.compile(r"[\s()/-]")
_GROUPING_MARKS = re.compile(r"[\s()/.:-]")


def reads_back(typed: str, node: Node) -> bool:
    """Whether the field shows the typed text, allowing for masks, formatting and what a dump cannot carry.

    Every typed character must be accounted for: a dropped or an extra key fails.
    """
    shown = normalise(node.text)
    if not typed:
        return not shown or shown == normalise(node.hint)
    if any(shown == normalise(form) for form in dumped_forms(typed)):
        return True
    if shown == normalise(node.hint):
        return False
    if node.password or (shown and set(shown) <= _MASKS):
        return _masks(typed, node.text)
    return _formats(normalise(typed), shown)


def dumped_forms(typed: str) -> tuple[str, ...]:
    """The text, and what each kind of dump makes of it where XML cannot hold a character."""
    dotted = _UNDUMPABLE.sub(lambda found: "." * _units(found.group()), typed)
    asked = _UNDUMPABLE.sub(lambda found: "?" * _units(found.group()), typed)
    return typed, dotted, asked, _UNDUMPABLE.sub("?", typed)


def _units(text: str) -> int:
    """The text's length in UTF-16 units, which is how Android counts."""
    return sum(2 if ord(character) > 0xFFFF else 1 for character in text)


def _masks(typed: str, shown: str) -> bool:
    """Whether the field shows one mask for each typed character. The last one may still be in the clear."""
    if not shown or len(shown) not in (len(typed), _units(typed)):
        return False
    return set(shown[:-1]) <= _MASKS and (shown[-1] in _MASKS or shown[-1] == typed[-1])


def _formats(typed: str, shown: str) -> bool:
    """Whether the shown text is the typed one as a field formats it: grouped, or with a currency or a unit."""
    bare = _UNIT.sub("", _CURRENCY.sub("", shown).strip(), count=1).strip()
    if (amount := _AMOUNT.fullmatch(typed)) and (dressed := _GROUPED.fullmatch(bare)):
        whole = re.sub(r"[^\d-]", "", dressed[1])
        if whole == amount[1] and (dressed[3] or "").rstrip("0") == (amount[2] or "").rstrip("0"):
            return True
    # One full stop among digits is a decimal point, and changes the number. More of them, or a colon, only group it.
    if typed.isdecimal() and not re.fullmatch(r"\d*\.\d*", shown) and shown[:1].isdecimal():
        return typed == _GROUPING_MARKS.sub("", shown)
    if not any(character.isdigit() for character in typed) or typed.startswith("-") != shown.startswith("-"):
        return False
    # A number may be regrouped at will. In other text a separator may be added, but a typed one must not be lost.
    if _NUMBER.fullmatch(typed):
        return _SEPARATORS.sub("", typed) == _SEPARATORS.sub("", shown)
    return typed == _SEPARATORS.sub("", shown)
