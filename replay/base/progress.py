"""Telling how far a long job has come."""

import sys
import time
from collections.abc import Collection, Iterator
from typing import TypeVar

T = TypeVar("T")

_QUIET_SECONDS = 2.0
_TERMINAL_SECONDS = 0.2
_LOG_SECONDS = 10.0
_ERASE = "\r\x1b[K"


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
