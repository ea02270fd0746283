"""The terminal: reading what a person types, and telling how far a long job has come."""

import sys
import time
from collections.abc import Collection, Iterator
from typing import TypeVar

T = TypeVar("T")

_QUIET_SECONDS = 2.0
_TERMINAL_SECONDS = 0.2
_LOG_SECONDS = 10.0
_ERASE = "\r\x1b[K"


def read_line() -> str:
    """One line of standard input, or "" if there is none.

    It is read unbuffered where possible: a thread that is left holding the buffer's lock makes Python abort at exit.
    """
    raw = getattr(getattr(sys.stdin, "buffer", None), "raw", None)
    try:
        if raw is None:
            return sys.stdin.readline() if sys.stdin else ""
        line: bytes = raw.readline()
    except (OSError, ValueError):
        return ""
    return line.decode(sys.stdin.encoding or "utf-8", errors="replace")


def with_progress(items: Collection[T], doing: str) -> Iterator[T]:
    """The items. A short job says nothing; a long one keeps one line on a terminal, and adds lines to a log."""
    is_terminal, due = sys.stderr.isatty(), time.monotonic() + _QUIET_SECONDS
    has_shown = False
    try:
        for done, item in enumerate(items):
            if (now := time.monotonic()) >= due:
                line = f"{doing}: {done:,} of {len(items):,}"
                print(f"{_ERASE}{line}\r" if is_terminal else f"{line}\n", end="", file=sys.stderr, flush=True)
                has_shown, due = True, now + (_TERMINAL_SECONDS if is_terminal else _LOG_SECONDS)
            yield item
    finally:
        if has_shown and is_terminal:
            print(_ERASE, end="", file=sys.stderr, flush=True)
