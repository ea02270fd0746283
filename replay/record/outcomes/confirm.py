"""Replay a new recording once, and mask in its outcomes the numbers and codes that differed between the two runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from replay.device.protocol import Device
from replay.evidence.effects.findings import FAULTS
from replay.playback.events import Event, Listener, ScenarioResult, StepFinished
from replay.playback.player import Player
from replay.record.outcomes.edits import Edit, differences, edited
from replay.scenario import edit
from replay.scenario.load import load_scenario
from replay.scenario.settings import Settings
from replay.scenario.snapshots.authorship import load_snapshot, title_of, with_outcome
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.steps import ActionStep


@dataclass(frozen=True)
class Narrowing:
    index: int
    """The step's place in `steps:`, from 0."""
    edits: tuple[Edit, ...]


@dataclass(frozen=True)
class Confirmation:
    result: ScenarioResult
    """Of the last stretch of the replay, which goes on after each step that it narrows."""
    dropped: tuple[Narrowing, ...]


def confirm(
    device: Device,
    settings: Settings,
    path: Path,
    listeners: Sequence[Listener] = (),
    *,
    start: str | None = None,
    stop_after: str | None = None,
) -> Confirmation:
    """Replay the scenario, and mask the counts and codes that differ from the recording.

    Other words, or another sum, fail the step. Only a person can say that those vary.
    """
    found: list[Narrowing] = []

    def compare(event: Event) -> None:
        if isinstance(event, StepFinished) and (narrowing := _narrow(event, path, SnapshotStore.of(settings, path))):
            found.append(narrowing)

    player = Player(device, replace(settings, strict=False, renew=False), listeners=[compare, *listeners])
    while True:
        known = len(found)
        result = player.play(load_scenario(path), start=start, stop_after=stop_after)
        if result.status != "failed" or len(found) == known:
            return Confirmation(result, tuple(found))
        if (start := result.next_step) is None or (stop_after and int(start.partition(".")[0]) > int(stop_after)):
            return Confirmation(replace(result, status="passed", failure=None), tuple(found))


def _narrow(event: StepFinished, path: Path, store: SnapshotStore) -> Narrowing | None:
    difference = event.screens.difference
    if difference is None or (taken := difference.step.effect.outcome) is None:
        return None
    with edit.editing(path) as draft:
        steps = draft.scenario.steps
        index = next((at for at, one in enumerate(steps) if one.place == difference.step.place), None)
        if index is None or not isinstance(step := steps[index], ActionStep) or not (step.snapshot and step.place):
            return None
        snapshot, faults = (
            load_snapshot(step, store),
            [one for one in difference.refusal.findings if one.kind in FAULTS],
        )
        assert snapshot.outcome is not None
        found = differences(faults, taken, snapshot.outcome, difference.live, scrub=event.screens.scrub)
        edits = tuple(one.varies for one in found if one.is_count and one.varies)
        if not edits or len(edits) < len(faults):
            return None
        new, snapshot = with_outcome(step, snapshot, edited(snapshot.outcome, edits))
        draft.replace_step(step.place, new)
    store.revise(step.snapshot, snapshot.outcome, snapshot.derived or (), title_of(new))
    return Narrowing(index, edits)
