"""Which texts and ids will still be there on the next run."""

import re
from functools import lru_cache

from replay.screen import Node, Screen
from replay.translations.cldr import money_spans, time_spans

_CLOCK = re.compile(r"\d[:：]\d\d | \d\s?[ap]\.?m\b", re.VERBOSE | re.IGNORECASE)
_DURATION = re.compile(
    r"""
      \d\s?秒 | \bjust\ now\b | \bago$
    | \b\d+\s?(?:s|h|d|w|y|secs?|mins?|hrs?|(?:second|minute|hour|day|week|month|year)s?)\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_DATE = re.compile(r"\d[./-]\d\d?[./-]\d|\d\s?[年月日]|\b\d\d?\b.{1,16}\b(?:19|20)\d\d\b")
_AMOUNT = re.compile(r"[$€£¥₹₽₩]\s?\d | \d\s?[$€£¥₹₽₩%°元] | \b\d+\s?(?:m|[kmg]b|items?)\b | ••", re.VERBOSE | re.I)
_NUMBERED = re.compile(
    r"""
      \d[.,]\d | \d{4}                               # a measurement or a serial number
    | ^\d+\s | \(\d+\) | \d\s?(?:/|of)\s?\d           # a count
    """,
    re.VERBOSE | re.IGNORECASE,
)
_GENERATED = re.compile(
    r"""
      ^\d+$ | \d{5} | ^0x[0-9a-f]+$ | obfuscated | name\ removed
    | (?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{8}            # a hash or a UUID
    | ^:r\w+:$ | ^(?:ember|mat-[a-z-]+|mui|radix|react-select)-?:?\w?\d+   # counters of web frameworks
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ADVERT = re.compile(r"(?:^|[_.])(?i:ads?|advert\w*|admob|sponsored)(?:$|[_.A-Z])|[a-z]Ads?(?:$|[A-Z])")
_CHART_OR_MAP = re.compile("(?<!bit)(?<!site)map|chart|(?<!para)graph(?!ic)", re.IGNORECASE)
_MOVING_PICTURE = re.compile("video|player|camera|preview|calendar|picker", re.IGNORECASE)
_MINIFIED = re.compile(r"(?!ok$|no$|go$|up$|on$|to$|id$)[a-z][a-z0-9_]?|[a-z](?:[0-9_][a-z]|[a-z]_)")


@lru_cache(maxsize=16384)
def is_volatile(text: str) -> bool:
    """Whether the text holds a value that may change by itself: a time, date, amount, count or bare number."""
    return is_passing(text) or _NUMBERED.search(text) is not None


@lru_cache(maxsize=16384)
def is_passing(text: str) -> bool:
    """Whether the text has the shape of a time, date, amount or bare number.

    Other volatile text, such as "Order 1042", is a name. This is asked of every label, so it does not use the CLDR,
    which takes a while to load.
    """
    bare_number = any(map(str.isdigit, text)) and not any(map(str.isalpha, text))
    return bare_number or is_running(text) or bool(_DATE.search(text) or _AMOUNT.search(text))


@lru_cache(maxsize=16384)
def is_ticking(text: str) -> bool:
    """Whether the text follows the clock or the calendar. Counts and amounts do not: a step may change those."""
    return is_running(text) or (any(map(str.isdigit, text)) and bool(time_spans(text)))


def is_running(text: str) -> bool:
    """Whether the text has a time or a duration, which may change within one step. A date does not."""
    return _CLOCK.search(text) is not None or is_duration(text)


def is_duration(text: str) -> bool:
    return _DURATION.search(text) is not None


@lru_cache(maxsize=16384)
def amounts(text: str) -> tuple[tuple[int, ...], ...]:
    """The sums of money in the text, each as its groups of digits, which are the same in any language."""
    return tuple(tuple(map(int, re.findall(r"\d{1,30}", text[start:end]))) for start, end in money_spans(text))


@lru_cache(maxsize=16384)
def is_generated(resource_id: str) -> bool:
    """Whether a tool made the id up, so that the next build may give it to another control."""
    name = resource_id.rpartition(":id/")[2]
    return bool(_GENERATED.search(name) or _MINIFIED.fullmatch(name))


def is_advert(node: Node, screen: Screen) -> bool:
    """Whether the node's id or class names an advert, and it takes half of the screen at most."""
    return (
        bool(_ADVERT.search(node.id) or _ADVERT.search(node.class_name)) and 2 * node.bounds.area <= screen.bounds.area
    )


def is_chart_or_map(node: Node) -> bool:
    return _CHART_OR_MAP.search(node.id + node.class_name) is not None


def is_live_picture(node: Node) -> bool:
    """Whether the node's name says that it draws live content, or something that begins at today's date."""
    name = node.id + node.class_name + node.desc
    return bool(_CHART_OR_MAP.search(name) or _MOVING_PICTURE.search(name))
