"""A run from the studio: the yes to its risky steps, its verdict in words, and the changes that it proposes."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

from replay.agent.runs import Run
from replay.base.errors import Refusal, UsageError
from replay.base.text import counted
from replay.playback.approver import Choice, Request
from replay.playback.events import GREEN, ScenarioResult, StepResult
from replay.record.alignment import actions_among
from replay.repairs.applier import RepairApplier
from replay.repairs.changes import ProposedChange, changes_in
from replay.results import summary
from replay.results.folders import REPORT
from replay.scenario import steps
from replay.scenario.settings import Settings
from replay.studio.inspector import Json

_POLL_SECONDS = 0.1
_DOUBTS = {
    "drift": "It was found or checked by other evidence than what was recorded",
    "unchecked": "Its outcome was not checked",
}


class PageApprover:
    """Asks for approval on the page, which shows `request` until the person answers or stops the run."""

    confirms = True
    takes_over = False

    def __init__(self, stop: threading.Event, changed: Callable[[], None]) -> None:
        self.request: Request | None = None
        self._stop = stop
        self._changed = changed
        self._answered = threading.Event()
        self._yes = False

    def approve(self, request: Request) -> bool:
        self._answered.clear()
        self.request, self._yes = request, False
        self._changed()
        while not (self._answered.wait(_POLL_SECONDS) or self._stop.is_set()):
            pass
        self.request = None
        self._changed()
        return self._yes

    def answer(self, *, yes: bool) -> None:
        if self.request is None:
            raise UsageError("no step is waiting for a yes")
        self.request, self._yes = None, yes
        self._answered.set()

    def take_over(self, device: str, message: str, refusal: Refusal, *, acted: bool) -> Choice:
        return "fail"


class Staleness:
    """Which outcomes were recorded after other actions than those that now lead to them."""

    def __init__(self) -> None:
        self._paths: dict[str, list[list[steps.Step]]] = {}

    def numbers(self, given: Sequence[steps.Step]) -> list[int]:
        """The numbers of the steps whose outcomes are stale. One that is met for the first time is taken to fit."""
        known, taken, stale = set(self._paths), list[steps.Step](), []
        for number, step in enumerate(given, 1):
            acting = actions_among([step])
            taken = taken + [
                replace(one, snapshot=None) if isinstance(one, steps.ActionStep) else one for one in acting
            ]
            if isinstance(step, steps.ActionStep) and step.snapshot:
                if step.snapshot not in known:
                    self._paths.setdefault(step.snapshot, []).append(taken)
                elif taken not in self._paths[step.snapshot]:
                    stale.append(number)
        return stale

    def forget(self) -> None:
        self._paths.clear()


def remark_on(step: StepResult) -> str:
    """Why a step did not simply pass."""
    if failure := step.failure:
        parts = (failure.reason, *(f"{key}: {text}" for key in ("expected", "seen") if (text := getattr(failure, key))))
        return "\n".join(parts)
    why = step.explanation if "target" in step.drift else step.effect
    return ": ".join(filter(None, (_DOUBTS[step.status], why))) if step.status in _DOUBTS else ""


def verdict_of(run: Run, settings: Settings) -> Json:
    applier = RepairApplier(run.folder, settings)
    green = bool(run.results) and all(result.status in GREEN for result in run.results)
    return {
        "green": green,
        "results": [{"status": summary.verdict(result), "text": _in_words(result)} for result in run.results],
        "report": (run.folder / REPORT).exists(),
        "changes": [_change_outline(change, applier) for change in changes_in(applier.proposals)],
    }


def accept(run: Run, settings: Settings, number: int, *, varies: bool) -> None:
    applier = RepairApplier(run.folder, settings)
    change = next((one for one in changes_in(applier.proposals) if one.number == number), None)
    if change is None or change.obstacle:
        raise UsageError(change.obstacle if change else f"the run has no change {number}")
    for proposals in reversed(change.steps):
        if not any(map(applier.is_applied, proposals)):
            applier.apply(proposals[0], "everywhere", varies=varies)
    applier.save()


def _in_words(result: ScenarioResult) -> str:
    name = f"{result.variant}: " * bool(result.variant)
    if result.status == "passed":
        return f"{name}Passed in {result.seconds:.1f} s. {counted(len(result.steps), 'step')}: {summary.tally(result)}."
    if result.status == "interrupted":
        return f"{name}Stopped, so there is no verdict."
    blamed = next((step for step in reversed(result.steps) if step.failure and step.failure == result.failure), None)
    why = result.failure.reason if result.failure else result.reason
    others = [step.number for step in result.steps if step.failure and blamed and step.number != blamed.number]
    where, also = f" at step {blamed.number}" if blamed else "", f" Step {', '.join(others)} failed too." * bool(others)
    return f"{name}{result.status.capitalize()}{where}{f': {why}' * bool(why)}.{also}"


def _change_outline(change: ProposedChange, applier: RepairApplier) -> Json:
    first = change.proposals[0]
    return {
        "number": change.number,
        "steps": list(dict.fromkeys(proposal.number for proposal in change.proposals)),
        "lines": change.lines,
        "note": change.obstacle or change.candidate or change.doubt or ("" if change.lines else first.why),
        "possible": not change.obstacle,
        "may_vary": bool(change.varied),
        "accepted": all(any(map(applier.is_applied, proposals)) for proposals in change.steps),
    }
