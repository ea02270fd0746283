"""The person at the terminal, who approves risky steps and takes over refused ones."""

import queue
import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager

from replay.base.errors import Refusal
from replay.base.terminal import read_line
from replay.base.text import printable
from replay.playback.approver import Choice, Request

_CHOICES: dict[str, Choice] = {"a": "again", "d": "done", "f": "fail"}


class TerminalApprover:
    """Asks the person at the terminal, on standard error. If standard input has ended, the answer is no."""

    def __init__(
        self,
        *,
        confirms: bool,
        takes_over: bool,
        turn: Callable[[], AbstractContextManager[object]],
        stop: threading.Event,
    ) -> None:
        """`turn` is a context manager that gives the terminal to one asker at a time."""
        self.confirms = confirms
        self.takes_over = takes_over
        self._turn = turn
        self._stop = stop

    def approve(self, request: Request) -> bool:
        with self._turn():
            _say(f"\nRisky step on {request.device}: {request.title}")
            if request.match:
                _say(f"  target: {'DRIFTED, ' if request.drift else ''}{request.match}")
            _say(f"  on the screen: {' | '.join(request.content)}")
            return self._ask("Go ahead? [y/N]") in ("y", "yes")

    def take_over(self, device: str, message: str, refusal: Refusal, *, acted: bool) -> Choice:
        choices = {key: choice for key, choice in _CHOICES.items() if not (acted and choice == "again")}
        offers = ["[d] I have done this step by hand", "[f] fail"]
        if not acted:
            offers.insert(0, "[a] look again")
            # A conflict's candidate is the very control that cannot be reached.
            pickable = [candidate for candidate in refusal.candidates if candidate.selector]
            if len(pickable) == len(refusal.candidates) > 0:
                choices |= {str(number): candidate for number, candidate in enumerate(pickable, 1)}
                offers.insert(0, f"[1{f'-{len(pickable)}' if pickable[1:] else ''}] use that candidate")
        with self._turn():
            _say(f"\nPaused on {device}: {message}")
            while (answer := self._ask(f"{', '.join(offers)}:")) is not None:
                if choice := choices.get(answer if answer.isdigit() else answer[:1]):
                    return choice
        return "fail"

    def _ask(self, question: str) -> str | None:
        print(f"{question} ", end="", file=sys.stderr, flush=True)
        # Ctrl-C reaches only the main thread, so this one must not block in a read.
        lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        threading.Thread(target=lambda: lines.put(read_line()), daemon=True).start()
        while not self._stop.is_set():
            try:
                line = lines.get(timeout=0.1)
            except queue.Empty:
                continue
            if not (line and sys.stdin.isatty()):
                _say(line.strip() or "(no answer)")
            return line.strip().casefold() if line else None
        raise KeyboardInterrupt


def _say(text: str) -> None:
    print("\n".join(map(printable, text.split("\n"))), file=sys.stderr, flush=True)
