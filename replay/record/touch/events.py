"""One line of getevent's output, in any of its forms."""

import re
from typing import NamedTuple

from replay.record.touch import codes

_EVENT = re.compile(
    r"(?:\[ {0,12}(?P<time>\d{1,12}\.\d{1,9})\]\s*|(?P<seconds>\d{1,12})-(?P<micros>\d{1,6}):\s*)?"
    r"(?:(?P<device>/dev/input/\w{1,32}):\s*)?"
    r"(?P<type>EV_[A-Z_]{2,12}|[0-9a-f]{4})\s+(?P<code>\w{1,32})\s+(?P<value>\w{1,20})"
    r"(?:\s+rate \d+)?",
    re.ASCII,
)
_HEX_CODE = re.compile("[0-9a-f]{4}")
_HEX_VALUE = re.compile("[0-9a-f]{8}")
_LONGEST_LINE = 400
UNKNOWN = -1


class Event(NamedTuple):
    time: float | None
    device: str
    """Empty where getevent was given one device, and so names none."""
    type: int
    code: int
    """UNKNOWN for a label that has no number here."""
    value: int
    label: str


def parse_event(line: str) -> Event | None:
    """None for banners, noise, lines that were cut short, and events of no interest."""
    found = _EVENT.fullmatch(line.strip()) if len(line) <= _LONGEST_LINE else None
    if not found:
        return None
    kind = codes.TYPES.get(found["type"]) if found["type"].startswith("EV_") else int(found["type"], 16)
    value = _value(found["value"])
    if kind is None or value is None:
        return None
    return Event(_time(found), found["device"] or "", kind, code_of(found["code"]), value, found["code"])


def code_of(label: str) -> int:
    return int(label, 16) if _HEX_CODE.fullmatch(label) else codes.CODES.get(label, UNKNOWN)


def _value(text: str) -> int | None:
    if not _HEX_VALUE.fullmatch(text):
        return codes.VALUES.get(text)
    return int.from_bytes(bytes.fromhex(text), "big", signed=True)


def _time(found: re.Match[str]) -> float | None:
    if found["seconds"]:  # Before Android 4.1, and the microseconds were not padded.
        return int(found["seconds"]) + int(found["micros"]) / 1e6
    return float(found["time"]) if found["time"] else None
