"""Live progress and the closing table. All text goes through rich's `Text`, so none of it is read as markup."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self, TextIO

from rich.console import Console, Group
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from replay.base.text import counted, one_line, printable
from replay.playback.events import (
    GREEN,
    Event,
    ScenarioFinished,
    ScenarioResult,
    ScenarioStarted,
    StepFinished,
    StepStarted,
)
from replay.reporters import FinishedRun, Reporter
from replay.results import summary
from replay.scenario.settings import Settings

_STYLES = {
    "passed": "green",
    "failed": "bold red",
    "device trouble": "bold magenta",
    "interrupted": "magenta",
    "not run": "dim",
    "skipped": "dim",
}
_DOUBTFUL = "yellow"


class TerminalReporter(Reporter):
    def __init__(self, settings: Settings, path: Path | None = None, *, stream: TextIO | None = None) -> None:
        super().__init__(settings, path)
        self._stream = stream

    def finish(self, run: FinishedRun) -> None:
        if self.path:
            self.write("\n".join(summary.summary_lines(run.results)))
            return
        print_summary(run.results, stream=self._stream)
        for result in run.results:
            if result.status == "interrupted":
                print(_way_back(result), file=self._stream)


class Progress:
    """A listener. Use it as a context manager, around the whole run.

    With one device, or `verbose`, every step gets a line; with several, only scenarios and steps that need a look.
    A terminal also shows what each device is doing now.
    """

    def __init__(self, devices: Sequence[str], *, stream: TextIO | None = None, verbose: bool = False) -> None:
        self._console = _console(stream)
        self._several = len(devices) > 1
        self._every_step = verbose or not self._several
        self._lock = threading.RLock()
        self._running: dict[int, Spinner] = {}
        self._live: Live | None = None

    def __enter__(self) -> Self:
        if self._console.is_interactive:
            self._live = Live(console=self._console, transient=True, refresh_per_second=8, redirect_stdout=False)
            self._show_running()
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Hand the terminal over, to ask a question. Other devices wait at their next event."""
        with self._lock:
            was_live = self._live is not None
            self.__exit__()
            try:
                yield
            finally:
                if was_live:
                    self.__enter__()

    def __call__(self, event: Event) -> None:
        with self._lock:
            match event:
                case ScenarioStarted():
                    self._now(event, "starting")
                    if not self._several:
                        self._print(Text(one_line(f"{_name(event)} on {event.device}"), "bold"))
                case StepStarted(scenario=scenario):
                    total = f"/{scenario.steps}" if scenario.steps and event.number[0].isdigit() else ""
                    self._now(scenario, f"{event.number}{total}  {event.title}")
                case StepFinished():
                    self._step_finished(event)
                case ScenarioFinished():
                    self._running.pop(id(event.scenario), None)
                    self._show_running()
                    self._scenario_finished(event.result)

    def _step_finished(self, event: StepFinished) -> None:
        step = event.result
        if not self._every_step and (step.status in ("passed", "skipped", "failed")):
            return
        whose = f"{event.scenario.device}  {_name(event.scenario)}" if self._several else ""
        self._print(
            Text.assemble(
                (f"  {'ok' if step.status == 'passed' else step.status:<9} ", _STYLES.get(step.status, _DOUBTFUL)),
                (f"{one_line(whose)} " if whose else "", "dim"),
                f"{step.number:>3}  {one_line(step.title)}",
                (f"  {step.seconds:.1f}s", "dim"),
            )
        )
        drift = [step.explanation if part == "target" else step.effect for part in step.drift]
        unchecked = [step.effect] if summary.is_unchecked(step) and step.effect else []
        for remark in dict.fromkeys([*drift, *unchecked, *step.notes]) if step.status != "failed" else []:
            self._print(Text(f"{'':17}{one_line(remark)}", "dim"))

    def _scenario_finished(self, result: ScenarioResult) -> None:
        word, unchecked = summary.verdict(result), len(summary.unchecked_steps(result))
        self._print(
            Text.assemble(
                (word.upper(), _STYLES.get(word, _DOUBTFUL)),
                f"  {one_line(summary.label(result))} on {one_line(result.device)}",
                (f"  {counted(unchecked, 'unchecked step')}" if unchecked and not self._every_step else "", _DOUBTFUL),
                (f"  {result.seconds:.1f}s" + (", trying again" if result.superseded else ""), "dim"),
            )
        )
        if self._every_step and (tally := summary.tally(result)):
            self._print(Text(tally, "dim"))
        if result.status in ("skipped", "xfailed"):
            self._print(Text(f"  {one_line(result.reason)}", "dim"))
        elif result.failure:
            self._print(Text(summary.failure_text(result)))
        if result.failure or not self._several:
            self._print(Text())

    def _now(self, scenario: ScenarioStarted, doing: str) -> None:
        whose = f"{scenario.device}  {_name(scenario)}  " if self._several else ""
        text = Text(one_line(whose + doing), "dim", no_wrap=True, overflow="ellipsis")
        self._running.setdefault(id(scenario), Spinner("line")).update(text=text)
        self._show_running()

    def _show_running(self) -> None:
        if self._live:
            self._live.update(Group(*self._running.values()))

    def _print(self, text: Text) -> None:
        self._console.print(text, soft_wrap=True)


def print_summary(results: Iterable[ScenarioResult], *, stream: TextIO | None = None) -> None:
    """`summary.summary_lines`, in colour on a terminal."""
    results = summary.final(results)
    console = _console(stream)
    lines = [Text(line) for line in summary.summary_lines(results)]
    _, rows = summary.grid(results)
    lines[0].stylize("bold")
    for line, (name, cells) in zip(lines[1:], rows, strict=False):
        end = len(one_line(name))
        for cell in cells:
            text = one_line(summary.cell_text(cell))
            start = line.plain.index(text, end)
            end = start + len(text)
            line.stylize(_STYLES.get(summary.verdict(cell), _DOUBTFUL) if cell else "dim", start, end)
    colour = _DOUBTFUL if any(map(summary.unchecked_steps, results)) else "green"
    lines[-1].stylize(f"bold {colour if all(result.status in GREEN for result in results) else 'red'}")
    for line in lines:
        console.print(line, soft_wrap=True)


def _way_back(result: ScenarioResult) -> str:
    last = result.steps[-1] if result.steps else None
    done = f"after step {last.number}, {last.title}" if last else "before its first step"
    if last and last.status == "interrupted":
        sent = "was sent but not verified" if last.acted else "was not sent"
        done = f"in step {last.number}, {last.title}, whose action {sent}"
    text = f"{summary.label(result)} on {result.device} was interrupted {done}."
    if result.resume:
        text += f" Step {result.next_step} comes next: {result.resume}"
    elif result.rerun:
        text += f" Run it again: {result.rerun}"
    return printable(text)


def _console(stream: TextIO | None) -> Console:
    return Console(file=stream, markup=False, emoji=False, highlight=False)


def _name(scenario: ScenarioStarted) -> str:
    return f"{scenario.name} [{scenario.variant}]" if scenario.variant else scenario.name
