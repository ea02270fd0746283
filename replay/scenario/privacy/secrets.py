"""The secret values of a run, and taking them out of text."""

import base64
import html
import json
import re
import shlex
import threading
from collections.abc import Iterable
from itertools import product
from urllib.parse import quote, quote_plus
from xml.sax.saxutils import escape

from replay.base.text import normalise, printable

MASK = "••••"
"""Stands for whatever was taken out. It has one length, and no letters that OCR would look for."""

# A shorter value turns up by chance inside other words and numbers, so it counts only where it stands alone.
_DISTINCTIVE_LENGTH = 6
_COMMONPLACE = re.compile(r".{,7}|[A-Za-z][a-z ]{,14}")
_ELLIPSIS = re.compile(r"\.\.\.|…")
_SEPARATORS = r"[\s\-\u2010-\u2015/.()]"


class Secrets:
    """Values that must reach no file, log or exception. Safe to share between threads."""

    def __init__(self, values: Iterable[str] = ()) -> None:
        self._lock = threading.Lock()
        self._patterns: dict[str, re.Pattern[str]] = {}
        self.has_own = False
        """It holds more than what it inherited."""
        for value in values:
            self.add(value)

    def __repr__(self) -> str:
        return "Secrets()"

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def add(self, value: str) -> None:
        if not value.strip("•●· \t\r\n"):
            return
        self.has_own = True
        if value not in self._patterns:
            pattern = re.compile("|".join(_spellings(value)), re.IGNORECASE)
            with self._lock:
                self._patterns = {**self._patterns, value: pattern}

    def adopt(self, other: "Secrets") -> None:
        with self._lock:
            self._patterns = {**self._patterns, **other._patterns}
            self.has_own |= other.has_own

    def inherit(self, other: "Secrets") -> None:
        """Take on another test's secrets, which the app may still show, unless it could show them by chance."""
        with self._lock:
            unlikely = {value: one for value, one in other._patterns.items() if not _COMMONPLACE.fullmatch(value)}
            self._patterns = {**self._patterns, **unlikely}

    def found_in(self, text: str) -> bool:
        return any(pattern.search(text) for pattern in self._patterns.values())

    def scrub(self, text: str) -> str:
        """The text with every secret replaced by MASK, however a field reformatted it or a message quoted it."""
        spans = [found.span() for pattern in self._patterns.values() for found in pattern.finditer(text)]
        return mask_spans(text, spans)

    def scrub_pieces(self, text: str) -> str:
        """As `scrub`, and also any telling piece of a secret. pytest shortens long values, and shows where two differ.

        It is not for screens, where a password such as "password1" would take the field's label with it.
        """
        text = self.scrub(text)
        forms = {form for value in self._patterns for form in (value, repr(value)[1:-1], ascii(value)[1:-1])}
        length = _DISTINCTIVE_LENGTH
        pieces = {form[start : start + length] for form in forms for start in range(len(form) - length + 1)}
        spans = [(at, at + length) for at in range(len(text) if pieces else 0) if text[at : at + length] in pieces]
        for cut, form, size in product(_ELLIPSIS.finditer(text), forms, range(2, length)):
            if text.endswith(form[:size], 0, cut.start()):
                spans.append((cut.start() - len(form[:size]), cut.start()))
            if text.startswith(form[-size:], cut.end()):
                spans.append((cut.end(), cut.end() + len(form[-size:])))
        return mask_spans(text, spans)


def mask_spans(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Replace these stretches of the text. Those that overlap become one, so that no part of either is left."""
    pieces: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def _spellings(value: str) -> list[str]:
    """Regular expressions for the value, longest first."""
    forms = sorted(_escaped_forms(value), key=len, reverse=True)
    patterns = [re.escape(form) for form in forms]
    bare = re.sub(_SEPARATORS, "", value)
    if len(bare) >= 4 and (bare.isdigit() or (bare.isalnum() and len(bare) >= _DISTINCTIVE_LENGTH)):
        # Fields group card numbers, codes and dates. Between a few digits, a dot is more likely a price.
        gap = _SEPARATORS if len(bare) >= 8 else r"[\s\-/]"
        patterns.append(f"{gap}{{0,3}}".join(map(re.escape, bare)))
    if len(value) < _DISTINCTIVE_LENGTH:
        return [rf"(?<![A-Za-z0-9])(?:{'|'.join(patterns)})(?![A-Za-z0-9])"]
    cut_short = [rf"{re.escape(form[:8])}[^…\n]{{0,{len(form) - 8}}}…" for form in forms if len(form) > 8]
    return patterns + cut_short


def _escaped_forms(value: str) -> set[str]:
    forms = set()
    for plain in {value, value.strip(), normalise(value)}:
        encoded = plain.encode(errors="replace")
        in_json = json.dumps(plain, ensure_ascii=False)[1:-1]
        forms |= {plain, printable(plain), in_json, printable(in_json), json.dumps(plain)[1:-1]}
        forms |= {
            repr(plain)[1:-1],
            repr(f'{plain}"')[1:-2],
            repr(encoded)[2:-1],
            repr(in_json)[1:-1],
            ascii(plain)[1:-1],
        }
        forms |= {html.escape(plain), escape(plain), escape(plain, {'"': "&quot;"})}
        forms |= {quote(encoded), quote(encoded, safe=""), quote_plus(encoded)}
        forms |= {plain.replace("'", "''"), shlex.quote(f" {plain}")[2:-1], re.escape(plain)}
        if len(plain) >= _DISTINCTIVE_LENGTH:
            forms.add(base64.b64encode(encoded).decode().rstrip("="))
    return forms - {""}
