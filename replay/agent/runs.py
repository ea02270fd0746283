"""Run a scenario on a device that is held open, through the one runner, and say why it failed."""

import io
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from replay.api.android import Android
from replay.base.traits import Configuration
from replay.device.protocol import Device
from replay.playback.approver import Approver
from replay.playback.events import Listener, ScenarioResult
from replay.playback.handlers.call.modules import forget_modules
from replay.repairs.changes import changes_in
from replay.repairs.proposal import load_proposals
from replay.results import summary
from replay.results.reader import read_run
from replay.runner.leases import DeviceLeases
from replay.runner.options import RunOptions
from replay.runner.runner import Runner
from replay.scenario.load import load_scenario
from replay.scenario.privacy.secrets import RunSecrets
from replay.scenario.settings import Settings

_COMPARISONS = {
    "before": "Before the step, from the recording to this run",
    "after": "After the step, from the recording to this run",
    "step": "What the step changed in this run",
}
_MOST_CHANGES = 25


class HeldDevice(DeviceLeases):
    """Gives the runner a device that is open already. The server or the studio holds its lease."""

    def __init__(self, device: Device) -> None:
        self._device = device

    def take(self, names: Sequence[str]) -> Device:
        return self._device

    def release(self) -> None:
        pass


@dataclass(frozen=True)
class Run:
    results: list[ScenarioResult]
    folder: Path

    @property
    def passed(self) -> bool:
        return bool(self.results) and all(result.status == "passed" for result in self.results)

    def verdicts(self) -> str:
        lines = []
        for result in self.results:
            lines.append(" ".join(filter(None, (f"{summary.verdict(result)}:", result.name, result.variant))))
            doubtful = (step for step in result.steps if step.status != "passed")
            lines += [f"  step {step.number}, {step.title}: {step.status}" for step in doubtful]
            lines += [f"  {result.failure.reason}"] if result.failure else []
        return "\n".join(lines)

    def explanation(self) -> str:
        """The first failure, explained. The screens that it compares were masked when they were saved."""
        reason = next(result.failure.reason for result in self.results if result.failure)
        failed = (one for one in read_run(self.folder).tries if one.result.failure and not one.result.superseded)
        saved = max(failed, key=lambda one: bool(one.result.failure and one.result.failure.reason == reason))
        assert saved.result.failure
        lines = [saved.result.failure.message]
        for step, evidence in zip(saved.result.steps, saved.evidence, strict=True):
            if step.failure is None:
                continue
            lines += [f"Its action was {'sent' if step.acted else 'not sent'}.", *step.notes]
            lines += ["While it waited:", *(f"  {line}" for line in step.waiting)] if step.waiting else []
            for name, changes in evidence.get("changes", {}).items():
                lines.append(f"{_COMPARISONS.get(name, name)}:{'' if changes else ' nothing'}")
                lines += [f"  {old or '(nothing)'} -> {new or '(nothing)'}" for old, new in changes[:_MOST_CHANGES]]
            break
        return "\n".join(lines)

    def proposals(self) -> str:
        lines = []
        for change in changes_in(load_proposals(self.folder)):
            places = ", ".join(proposals[0].place for proposals in change.steps)
            note = change.obstacle or change.candidate or change.doubt or change.proposals[0].why
            lines.append(f"{change.number}. {places}: {note}")
            lines += [
                f"  {mark} {line}" for pair in change.lines for mark, line in zip("-+", pair, strict=True) if line
            ]
        return "\n".join(lines)


def run_scenario(
    device: Device,
    settings: Settings,
    path: Path,
    stop: threading.Event,
    secrets: RunSecrets,
    *,
    listeners: Sequence[Listener],
    approver: Approver | None = None,
    renew: bool = False,
) -> Run:
    scenario = load_scenario(path)
    forget_modules()  # They may have been edited since the last run.
    with Runner(RunOptions(device=[device.name], renew=renew or None), settings.root) as runner:
        runner.stop, runner.android, runner.secrets = stop, Android, secrets
        runner.approver = approver
        runner.listeners += listeners
        cases = runner.cases(scenario)
        for case in cases:
            runner.check(case)
        try:
            for case in cases:
                if not stop.is_set():
                    runner.play(case, HeldDevice(device))
        finally:
            runner.finish(io.StringIO())
        if settings.matrix:
            device.configure(Configuration(), scenario.app or "")
        return Run(runner.results, runner.folder)
