"""What a called function prints. It is held back until its secrets are known, and then goes to standard error.

The descriptors are diverted, so the output of a library or of a child process is caught too. They belong to the whole
process, so calls on several devices share one diversion, and their output is passed on when the last has ended.
"""

import os
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import cache
from typing import BinaryIO, TextIO

from replay.base.process import TolerantOutput
from replay.base.text import printable

_STANDARD = (1, 2)
# A line that is left open for this long asks something, as `input` and a debugger do.
_PROMPT_SECONDS = 0.5


class _Diversion:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.scrubs: list[Callable[[str], str]] = []
        self.calls = 0
        self.secret_calls = 0
        self._running = 0
        self._undo = ExitStack()
        self._passed_on = 0

    def count(self, change: int) -> None:
        """Add to the count of functions that are running. The streams are diverted while it is above zero."""
        with self.lock:
            was_diverted, self._running = self._running > 0, self._running + change
            if was_diverted and not self._running:
                self._undo.close()
            elif self._running and not was_diverted:
                self._divert()

    def pass_on(self, *, prompt_only: bool = False) -> None:
        with self.lock:
            _file().seek(self._passed_on)
            content = _file().read()
            if not content or (prompt_only and (self.secret_calls or content.endswith(b"\n"))):
                return
            self._passed_on += len(content)
            text = content.decode(errors="replace").replace("\r\n", "\n")
            for scrub in self.scrubs:
                text = scrub(text)
            self._undo.close()
            print(printable(text), end="", file=sys.stderr, flush=True)
            if self._running:
                self._divert()

    def _divert(self) -> None:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        for number in _STANDARD:
            with suppress(OSError):  # It is closed.
                self._undo.callback(os.close, original := os.dup(number))
                self._undo.callback(os.dup2, original, number)
                os.dup2(_file().fileno(), number)
        self._undo.enter_context(redirect_stdout(_stream()))
        self._undo.enter_context(redirect_stderr(_stream()))
        for buffered in filter(None, (sys.__stdout__, _stream())):
            self._undo.callback(TolerantOutput(buffered).flush)


_diversion = _Diversion()


@contextmanager
def held_back(scrub: Callable[[str], str], *, is_secret: bool) -> Iterator[None]:
    """Hold back output from the start of a call until its result is kept. If `is_secret`, prompts are held too."""
    ended = threading.Event()

    def show_prompts() -> None:
        while not ended.wait(_PROMPT_SECONDS):
            _diversion.pass_on(prompt_only=True)

    with _diversion.lock:
        _diversion.scrubs.append(scrub)
        _diversion.calls += 1
        _diversion.secret_calls += is_secret
        _diversion.count(1)
    threading.Thread(target=show_prompts, name="replay-prompts", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
        with _diversion.lock:
            _diversion.count(-1)
            _diversion.calls -= 1
            _diversion.secret_calls -= is_secret
            if not _diversion.calls:
                _diversion.pass_on()
                _diversion.scrubs.clear()


@contextmanager
def let_through() -> Iterator[None]:
    """Suspend `held_back` around a step that the function takes."""
    _diversion.count(-1)
    try:
        yield
    finally:
        _diversion.count(1)


@contextmanager
def own_streams() -> Iterator[None]:
    """Give the command's output descriptors of its own, so that a call on one device does not divert another's."""
    with ExitStack() as stack:
        for stream, redirect in ((sys.stdout, redirect_stdout), (sys.stderr, redirect_stderr)):
            if isinstance(stream, TolerantOutput):
                stream.flush()
                copy = os.fdopen(os.dup(stream.fileno()), "w", 1, stream.encoding, stream.errors)
                stack.enter_context(redirect(own := TolerantOutput(stack.enter_context(copy))))
                stack.callback(_hand_back, own, stream)
        yield


def _hand_back(own: TolerantOutput, original: TolerantOutput) -> None:
    own.flush()
    original.error = original.error or own.error


@cache
def _file() -> BinaryIO:
    """The file that holds the diverted output. It has no name, and goes with the process."""
    return tempfile.TemporaryFile("a+b", buffering=0)


@cache
def _stream() -> TextIO:
    """A stream on standard error's descriptor, so that a logger which a function set up works between calls."""
    return os.fdopen(2, "w", 1, "utf-8", "backslashreplace", closefd=False)
