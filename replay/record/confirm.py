"""Replay a new recording once, and write into its effects what differed between the two runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from replay.device.protocol import Device
from replay.evidence.effects.effect import Effect, Transition
from replay.evidence.effects.stable import learn
from replay.record.effects import without
from replay.run.events import Event, Listener, ScenarioResult, StepFinished
from replay.run.player import Player
from replay.scenario import edit
from replay.scenario.load import load_scenario
from replay.scenario.privacy.secrets import MASK
from replay.scenario.settings import Settings
from replay.scenario.steps import ActionStep
from replay.scenario.variables import escape, names_in


@dataclass(frozen=True)
class Narrowing:
    index: int
    """The step's place in `steps:`, from 0."""
    old: Effect
    new: Effect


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
    """A step of whose effect nothing showed again has failed, and is left as it is."""
    found: list[Narrowing] = []

    def compare(event: Event) -> None:
        if isinstance(event, StepFinished) and (narrowing := _narrowing(event)):
            with edit.editing(path) as draft:
                step = draft.scenario.steps[narrowing.index]
                assert isinstance(step, ActionStep) and step.place
                if names_in(step.expect):
                    return  # A person wrote that, or it would hold no variable.
                draft.replace_step(step.place, replace(step, expect=escape(narrowing.new)))
            found.append(narrowing)

    player = Player(device, replace(settings, strict=False), listeners=[compare, *listeners])
    while True:
        result = player.play(load_scenario(path), start=start, stop_after=stop_after)
        mended = result.status == "failed" and found and result.steps and result.steps[-1].status == "failed"
        if not (mended and result.steps[-1].number == str(found[-1].index + 1)):
            return Confirmation(result, tuple(found))
        if (start := result.next_step) is None:
            return Confirmation(replace(result, status="passed", failure=None), tuple(found))


def _narrowing(event: StepFinished) -> Narrowing | None:
    result, screens, step = event.result, event.screens, event.screens.step
    varied = "effect" in result.drift or (result.failure is not None and result.failure.kind == "Unverified")
    if not (varied and result.acted and result.number.isdigit() and screens.before and screens.after):
        return None
    if not (isinstance(step, ActionStep) and step.effect.recording):
        return None
    take = Transition(screens.mask(screens.before), screens.mask(screens.after), result.point)
    if (learnt := learn(step.effect, take)) is None:
        return None
    learnt = without(learnt, lambda text: MASK in text)
    is_usable = learnt != step.effect and (learnt or not step.effect)
    return Narrowing(int(result.number) - 1, step.effect, learnt) if is_usable else None
