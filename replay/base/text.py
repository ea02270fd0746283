"""Text from apps and people: comparing it, and showing it safely."""

import json
import re
import unicodedata

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_UNICODE = ["utf_8", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]


def normalise(text: str) -> str:
    """The form in which texts are compared: NFKC, without invisible marks, with single spaces."""
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    return " ".join(text.split())


def printable(text: str) -> str:
    """The text with control characters spelled out, so that it cannot drive a terminal."""
    return _CONTROL.sub(lambda found: ascii(found.group())[1:-1], text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def quoted(text: str, longest: int = 80) -> str:
    """The text in quotes on one line, cut if it is long."""
    shown = text if len(text) <= longest else text[: longest - 1] + "…"
    return printable(json.dumps(shown, ensure_ascii=False))


def encoding_of(content: bytes) -> str:
    """UTF-8, unless zero bytes show a wider Unicode, as PowerShell and Excel write. No code page is ever guessed."""
    if b"\0" not in content:
        return "utf_8"
    from charset_normalizer import from_bytes

    found = from_bytes(content, cp_isolation=_UNICODE, preemptive_behaviour=False, threshold=0.9).best()
    return found.encoding if found else "utf_8"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
