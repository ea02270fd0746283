"""The secret values of a run, and taking them out of text."""

import base64
import html
import json
import re
import shlex
import threading
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import product
from urllib.parse import quote, quote_plus
from xml.sax.saxutils import escape

from replay.base.text import normalise, printable
from replay.scenario.privacy.everyday import is_common

MASK = "••••"
"""Stands for whatever was taken out. It has one length, and no letters that OCR would look for."""

# A shorter value turns up by chance inside other words and numbers, so it counts only where it stands alone.
_DISTINCTIVE_LENGTH = 6
_ELLIPSIS = re.compile(r"\.\.\.|…")
_SEPARATORS = r"[\s\-\u2010-\u2015/.()]"


class Secrets:
    """Texts to take out wherever they stand. Safe to share between threads."""

    def __init__(self, values: Iterable[str] = ()) -> None:
        self._lock = threading.Lock()
        self._own: dict[str, re.Pattern[str]] = {}
        for value in values:
            self.add(value)

    def __repr__(self) -> str:
        return "Secrets()"

    def __bool__(self) -> bool:
        return bool(self._patterns)

    @property
    def _patterns(self) -> Mapping[str, re.Pattern[str]]:
        return self._own

    def add(self, value: str) -> None:
        if not _is_blank(value) and value not in self._own:
            pattern = _pattern(value)
            with self._lock:
                self._own = {**self._own, value: pattern}

    def found_in(self, text: str) -> bool:
        return any(pattern.search(text) for pattern in self._patterns.values())

    def fills_field(self, text: str) -> bool:
        """Whether a field's text is a secret that `scrub` does not look for. Here it looks for all."""
        return False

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


class RunSecrets(Secrets):
    """The one set of secrets of a run or a recording, or a test's part of that set.

    A common value, such as "1" or "wrong", is not searched for. That would wipe out the app's own texts, and the gap
    in "•••• email or password" would tell the value. It is hidden only where it is known to be the secret.
    """

    def __init__(self, values: Iterable[str] = (), *, run: "RunSecrets | None" = None) -> None:
        self.used = False
        """A secret was given to this test, or showed on its screen."""
        self.keyed = False
        """A secret has been entered on a pad of the app's own."""
        self._run = run
        self._common = frozenset[str]()
        self._typed = frozenset[str]()
        """The common values that were typed, which a field may hold."""
        super().__init__(values)

    @property
    def _patterns(self) -> Mapping[str, re.Pattern[str]]:
        return self._own if self._run is None else {**self._run._patterns, **self._own}

    @property
    def values(self) -> list[str]:
        """All secret values, longest first."""
        return sorted({*self._patterns, *self._common}, key=lambda value: (-len(value), value))

    def for_test(self) -> "RunSecrets":
        """A test's part. Its short values stay its own, since another test's page may show them by chance."""
        return RunSecrets(run=self)

    def add(self, value: str, *, typed: bool = False) -> None:
        if _is_blank(value):
            return
        self.used = True
        if is_common(value):
            with self._lock:
                self._common |= {value}
                self._typed |= {value} if typed else set()
        elif self._run is not None and len(value) >= _DISTINCTIVE_LENGTH:
            self._run.add(value)
        else:
            super().add(value)

    def forget(self, value: str) -> None:
        """Drop a value that a person has said is no secret."""
        with self._lock:
            self._own = {known: pattern for known, pattern in self._own.items() if known != value}
            self._common, self._typed = self._common - {value}, self._typed - {value}

    def is_secret(self, text: str) -> bool:
        """Whether a whole value, such as a typed text, is a secret or holds one."""
        return text in self._common or self.found_in(text)

    def common_in(self, texts: Iterable[str]) -> set[str]:
        """The common secrets that stand in these texts."""
        pairs = product(self._common, texts) if self._common else ()
        return {value for value, text in pairs if _pattern(value).search(text)}

    def fills_field(self, text: str) -> bool:
        """Whether a field's text is a typed common secret, or most of a secret, which a field may cut short."""
        is_telling = len(text) >= _DISTINCTIVE_LENGTH and not is_common(text)
        return text in self._typed or (
            is_telling and any(text in one and 2 * len(text) > len(one) for one in self._patterns)
        )

    def has_piece(self, text: str) -> bool:
        """Whether the text holds a secret, or a piece of one that is no plain word."""
        ends = range(_DISTINCTIVE_LENGTH, len(text) + 1)
        pieces = [
            piece for end in ends if not (piece := text[end - _DISTINCTIVE_LENGTH : end]).replace(" ", "").isalpha()
        ]
        return self.found_in(text) or any(piece in value for value in self._patterns for piece in pieces)

    def scrub_log(self, text: str) -> str:
        """As `scrub`. A log checks nothing, so common secrets go too, unless they have only one or two characters."""
        return Secrets(value for value in self._common if len(value) > 2).scrub(self.scrub(text))

    def scrub_pieces(self, text: str) -> str:
        return self.scrub_log(super().scrub_pieces(text))


def mask_spans(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Replace these stretches of the text. Those that overlap become one, so that no part of either is left."""
    pieces: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def _is_blank(value: str) -> bool:
    return not value.strip("•●· \t\r\n")


@lru_cache(maxsize=256)
def _pattern(value: str) -> re.Pattern[str]:
    """Every spelling of the value. Plain words keep their case, so "wrong password" spares "Wrong password"."""
    is_words = value.replace(" ", "").isalpha()
    shouted = {value.upper()} if is_words and len(value) >= _DISTINCTIVE_LENGTH else set()
    forms = sorted(_escaped_forms(value) | shouted, key=len, reverse=True)
    patterns = [re.escape(form) for form in forms]
    bare = re.sub(_SEPARATORS, "", value)
    is_code = bare.isalnum() and len(bare) >= _DISTINCTIVE_LENGTH and (value.isupper() or not is_words)
    if is_code or (bare.isdigit() and len(bare) >= 4):
        # Fields group card numbers, codes and dates. Between a few digits, a dot is more likely a price.
        gap = _SEPARATORS if len(bare) >= 8 else r"[\s\-/]"
        patterns.append(f"{gap}{{0,3}}".join(map(re.escape, bare)))
    if len(value) < _DISTINCTIVE_LENGTH:
        patterns = [rf"(?<![A-Za-z0-9])(?:{'|'.join(patterns)})(?![A-Za-z0-9]|[.,]\d\d(?!\d))"]
    patterns += [rf"{re.escape(form[:8])}[^…\n]{{0,{len(form) - 8}}}…" for form in forms if len(form) > 8]
    return re.compile("|".join(patterns), re.NOFLAG if is_words else re.IGNORECASE)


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
