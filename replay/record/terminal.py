"""A recording as the tester sees it in a terminal, and the commands that they can type meanwhile."""

import queue
import sys
import threading
from collections.abc import Callable
from typing import TextIO

from replay.base.errors import Refusal, UsageError
from replay.base.terminal import read_line
from replay.base.text import printable, quoted
from replay.evidence.selectors.select import find_all
from replay.evidence.selectors.target import Target
from replay.record.events import Notice, Question, Readiness, RecordedStep, RecordingEvent, StepRemoved, StepWritten
from replay.record.live.recording import LiveRecording
from replay.scenario import steps
from replay.scenario.load import parse_step
from replay.scenario.variables import escape

HELP = """\
  see TEXT         assert that this text is visible
  gone TEXT        assert that it is not
  assert_...: ...  any assertion or wait_for, as YAML on one line
  undo             take back the last step, and ignore touches until `go`
  redo             bring it back
  done             finish (also Ctrl-C)"""

_POLL_SECONDS = 0.2


class Transcript:
    """A listener that prints each step as it is understood. It only ever adds lines, so typing is not disturbed."""

    def __init__(self, stream: TextIO | None = None) -> None:
        self._stream = stream or sys.stdout
        self._shown: dict[int, list[str]] = {}
        self._announced = False

    def __call__(self, event: RecordingEvent) -> None:
        match event:
            case StepWritten():
                self._show(event.entry)
            case StepRemoved():
                self._shown.pop(event.index, None)
            case Notice():
                self.say(f"{'   ! ' if event.level == 'warning' else '     '}{event.text}")
            case Question():
                self.say(f"   ? {event.text} Type `secret` or `plain`.")
            case Readiness():
                if event.ready and not self._announced:
                    self.say("     ready")
                self._announced = event.ready

    def say(self, text: str) -> None:
        print(printable(text), file=self._stream, flush=True)

    def _show(self, entry: RecordedStep) -> None:
        step = entry.step
        lines = [f"{entry.index + 1:>3}  {step.caption}"]
        if isinstance(step, steps.Type):
            lines[0] += f": {quoted(step.text, 40)}{', then the action key' if step.enter else ''}"
        if isinstance(step, steps.ActionStep):
            lines[0] += "  (risky)" if step.risky else ""
            lines += [f"   ! needs review: {step.review}"] if step.review else []
        lines += [f"   ! {warning}" for warning in entry.warnings]
        earlier = self._shown.get(entry.index, [])
        self._shown[entry.index] = lines
        if not set(lines) <= set(earlier):
            self.say("\n".join([lines[0], *(line for line in lines[1:] if line not in earlier)]))


class Commands:
    def __init__(self, live: LiveRecording, say: Callable[[str], None]) -> None:
        self._live = live
        self._say = say

    def serve(self) -> None:
        """Take commands until `done`, the end of the input, or the end of the recording."""
        while line := self._next_line():
            if line.strip().casefold() in ("done", "q", "quit", "exit"):
                return
            try:
                self.run(line.strip())
            except (UsageError, Refusal) as error:
                self._say(f"   ! not done: {self._live.session.recorder.scrub(str(error))}")

    def run(self, line: str) -> None:
        word, _, text = line.partition(" ")
        if word in ("undo", "u", "redo"):
            done = self._live.redo() if word == "redo" else self._live.undo()
            wanted = f" Put the phone where step {self._live.session.recorder.position} leaves it, then type `go`."
            self._say(f"     {done}{wanted if self._live.session.alignment.problem else ''}")
        elif word in ("secret", "plain"):
            self._live.answer(is_secret=word == "secret")
        elif word == "go":
            self._live.go_on()
        elif word in ("see", "gone") and text.strip():
            self._live.add_assertion(self._visibility(text.strip(), visible=word == "see"))
        elif word.startswith(("assert_", "wait_for", "{")):
            self._live.add_assertion(parse_step(line))
        elif line:
            self._say(HELP)

    def _visibility(self, text: str, *, visible: bool) -> steps.Step:
        screen = self._live.screen
        by_text, by_description = Target(text=text), Target(desc=text)
        target = by_description if find_all(by_description, screen) and not find_all(by_text, screen) else by_text
        return escape(steps.AssertVisible(target=target) if visible else steps.AssertNotVisible(target=target))

    def _next_line(self) -> str:
        """The next typed line; empty at the end. The wait is on a thread, since a pulled cable must end it too."""
        lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        threading.Thread(target=lambda: lines.put(read_line()), name="replay-commands", daemon=True).start()
        while not self._live.ended:
            try:
                return lines.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
        return ""
