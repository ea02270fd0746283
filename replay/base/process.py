"""Keeping a process on course when it is told to stop, or when its output has nowhere to go."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, TextIO

INTERRUPTED = 130


def interrupt_on_signals(grace_seconds: float, *, force: bool) -> Callable[[], None]:
    """Make a cancelled CI job and a closed terminal end the process as Ctrl-C does. Returns what undoes this.

    Further signals are ignored for `grace_seconds`, so that the device is left tidy and the report is written. After
    that one interrupts again or, with `force`, ends the process at once: a second KeyboardInterrupt would let Python
    shut down under threads that are still in native code.
    """
    first: float | None = None

    def interrupt(*_: object) -> None:
        nonlocal first
        if first is not None and time.monotonic() - first < grace_seconds:
            return
        if first is not None and force:
            os._exit(INTERRUPTED)
        first = time.monotonic()
        raise KeyboardInterrupt

    if threading.current_thread() is not threading.main_thread():
        return lambda: None
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    # One that is ignored, as under nohup, or that has a handler of its own, stays so.
    usual = [number for number in numbers if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler)]
    before = {number: signal.signal(number, interrupt) for number in usual}

    def undo() -> None:
        for number, handler in before.items():
            signal.signal(number, handler)

    return undo


class TolerantOutput:
    """Standard output or error that drops what cannot be written, so that the work goes on to its end."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.error: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def writelines(self, lines: list[str]) -> None:
        self.write("".join(lines))

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, output: Callable[[], object]) -> None:
        try:
            output()
        except OSError as error:
            self.error = error
            # What is still buffered would fail again when Python flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())


def tolerate_lost_output() -> Callable[[], OSError | None]:
    """Returns what tells, at the end, why standard output was lost. A reader that left, as `head` does, is no loss."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    output = TolerantOutput(sys.stdout or open(os.devnull, "w"))  # noqa: PTH123, SIM115 - it lasts as long as we do
    sys.stdout, sys.stderr = output, sys.stderr and TolerantOutput(sys.stderr)

    def loss() -> OSError | None:
        output.flush()
        return None if isinstance(output.error, BrokenPipeError) else output.error

    return loss
