"""One test's JavaScript engine. It keeps `output` between scripts, and limits their time and memory."""

import json
import queue
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

from replay.base import limits
from replay.base.deadline import Deadline
from replay.base.errors import Place, ReplayError

Answers = Mapping[str, Callable[..., object]]
"""By question, the function that answers a script. A ReplayError in it is thrown in the script."""

_STARTING_SECONDS = 60.0
# A script whose request has used up its time gets this long to fail by itself, which says more and keeps the engine.
_GRACE_SECONDS = 1.0
_POLL_SECONDS = 0.05
_FIRST_LINE = 1000
_FRAME = re.compile(r"<input>:(\d+)")
_LINE_END = re.compile("[\n\r\u2028\u2029]")
_MEMORY = f"the script needs more than the limit of {limits.SCRIPT_MEMORY // 1_000_000} MB of memory"


class ScriptFailed(ReplayError):
    """A script threw an error or met a limit, which says nothing about the screen."""

    category = "script"


@dataclass(frozen=True)
class Result:
    kept: dict[str, str]
    """The parts of `output` and `maestro`, as variables."""
    text: str = ""
    """The value of the last expression."""
    parts: dict[str, str] = field(default_factory=dict)
    """Its parts, by what follows a variable's name, such as `.id` or `[0]`."""
    error: str | None = None


class Engine:
    """Runs scripts in a process, which starts with the first and again after a script that had to be ended."""

    def __init__(self) -> None:
        self.kept: dict[str, str] = {}
        """What the last script left in `output` and `maestro`."""
        self._process: subprocess.Popen[bytes] | None = None
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._first_lines: dict[tuple[str, Place], int] = {}
        """The engine knows no files, so each script gets line numbers of its own, by which a stack names it."""
        self._free_line = _FIRST_LINE

    def run(
        self,
        code: str,
        place: Place,
        *,
        changed: Mapping[str, str],
        wanted: bool,
        answers: Answers,
        deadline: Deadline,
        pause: Callable[[float], None],
    ) -> Result:
        """Run a script. `changed` is what steps have put into `output` and `maestro`; a value is read if `wanted`."""
        if (code, place) not in self._first_lines:
            self._first_lines[code, place] = self._free_line
            self._free_line += len(_LINE_END.findall(code)) + 2
        job = {"code": code, "line": self._first_lines[code, place], "changed": changed, "wanted": wanted}
        try:
            if self._process is None:
                with deadline.paused():
                    self._start(pause)
            self._send(job | {"most": limits.RESULT_VALUES, "deepest": limits.RESULT_DEPTH})
            done = self._converse(answers, deadline, pause)
        except BaseException as error:
            self.close()
            raise ScriptFailed(f"{place}: {error}") if isinstance(error, ScriptFailed) else error from None
        self.kept, stack = done["kept"], done.pop("stack", "")
        if "error" not in done:
            return Result(**done)
        # With too little memory left for an error, the engine throws null.
        said = _MEMORY if done["error"] in ("InternalError: out of memory", "null") else done["error"]
        first, *callers = self._places_in(stack) or [place]
        return Result(self.kept, error="\n  called at ".join([f"{first}: {said}", *map(str, callers)]))

    def close(self) -> None:
        process, self._process, self.kept = self._process, None, {}
        if process and process.stdin:
            process.kill()
            process.wait()
            with suppress(OSError):
                process.stdin.close()

    def _start(self, pause: Callable[[float], None]) -> None:
        command = [sys.executable, "-P", str(Path(__file__).with_name("worker.py")), str(limits.SCRIPT_MEMORY)]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self._lines = queue.SimpleQueue()
        threading.Thread(target=_pass_on, args=(self._process.stdout, self._lines), daemon=True).start()
        if not self._next_line(Deadline(_STARTING_SECONDS), pause):
            raise ScriptFailed("the JavaScript engine did not start; install the package quickjs-ng again")

    def _converse(self, answers: Answers, deadline: Deadline, pause: Callable[[float], None]) -> Any:
        """The script's result, once all its questions are answered."""
        while line := self._next_line(deadline, pause):
            question, details = json.loads(line)
            if question == "done":
                return details
            try:
                self._send({"answer": answers[question](*details)})
            except ReplayError as error:
                self._send({"error": str(error)})
                if deadline.passed and (line := self._next_line(Deadline(_GRACE_SECONDS), pause)):
                    question, details = json.loads(line)
                    if question == "done" and "error" in details:
                        return details
                if deadline.passed:
                    raise ScriptFailed(str(error)) from None
        if line is None:
            raise ScriptFailed(f"the script did not end within {deadline.seconds:g} s; `timeout` gives it longer")
        raise ScriptFailed(f"the engine has stopped; most likely {_MEMORY}")

    def _send(self, message: object) -> None:
        assert self._process and self._process.stdin
        with suppress(OSError):  # Its end shows in what it prints.
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()

    def _next_line(self, deadline: Deadline, pause: Callable[[float], None]) -> bytes | None:
        """The engine's next line: None if the time is over, and empty if the process has ended."""
        while not deadline.passed:
            pause(0)
            with suppress(queue.Empty):
                return self._lines.get(timeout=_POLL_SECONDS)
        return None

    def _places_in(self, stack: str) -> list[Place]:
        """The places that a stack names, innermost first. Code inside a scenario is known by its step's line."""
        places = []
        for line in (line for line in map(int, _FRAME.findall(stack)) if line >= _FIRST_LINE):
            (_, place), first = [each for each in self._first_lines.items() if each[1] <= line][-1]
            places.append(place if place.line else replace(place, line=line - first + 1))
        return list(dict.fromkeys(places))


def _pass_on(output: IO[bytes], lines: queue.SimpleQueue[bytes]) -> None:
    with output:
        for line in output:
            lines.put(line if line.endswith(b"\n") else b"")
    lines.put(b"")
