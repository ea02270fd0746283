"""Reading what a person types."""

import sys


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
