"""The outcome that an update run gives a written step: what a recording would expect, and every take bears out."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from replay.base.errors import BadFile, Refusal
from replay.evidence.effects.effect import Act, Effect
from replay.evidence.effects.verify import findings_of, verdict_of
from replay.evidence.effects.written import written_parts
from replay.record.outcomes.effects import effect_of
from replay.repairs.proposal import Proposal, effect_from, snapshots_of
from replay.scenario import steps
from replay.scenario.load import load_scenario
from replay.scenario.settings import Settings
from replay.scenario.snapshots.migration import SELF_CHECKING
from replay.scenario.snapshots.outcomes import filled, history_of, regions_of, variables_near
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.variables import fill
from replay.screen import Point, Screen

# Without `expect`, these pass on any change. The other kinds check their own result.
_UNSPECIFIC = (
    steps.Tap,
    steps.DoubleTap,
    steps.LongPress,
    steps.Swipe,
    steps.Drag,
    steps.Pinch,
    steps.Press,
    steps.OpenLink,
)


def lacks_outcome(taken: steps.ActionStep, written: steps.ActionStep) -> bool:
    """Whether the step should get an outcome. Not with overrides, which would inherit it on devices not seen."""
    is_wanted = isinstance(taken, _UNSPECIFIC + SELF_CHECKING) and (taken.expect is None or bool(taken.expect))
    return is_wanted and taken.effect.outcome is None and not written.overrides


def lacks_expect(step: steps.ActionStep) -> bool:
    return isinstance(step, _UNSPECIFIC) and step.expect is None


def variables_for(written: steps.Step, variables: Mapping[str, str]) -> dict[str, str]:
    """The variables that the step's outcome may name. Another caller of its file may not have the rest."""
    listed, index = _in_its_file(written)
    return variables_near(listed, index, variables)


def outcome_of(
    written: steps.ActionStep,
    screens: tuple[Screen, Screen],
    point: Point | None,
    variables: Mapping[str, str],
    typed: Sequence[str],
    settings: Settings,
) -> Effect:
    """The step's effect and outcome, as the recorder would write them. `variables` and `typed` are the run's."""
    assert written.place
    (listed, index), near = _in_its_file(written), variables_for(written, variables)
    history = history_of(listed[:index], SnapshotStore.of(settings, written.place.path), (*near.values(), *typed))
    effect = effect_of(Act(written.key, point), *screens, history, near)
    # A change in the picture is looked for around the touch.
    return replace(effect, pixels=effect.pixels and point is not None)


def agreed(run: Path, takes: Sequence[Proposal]) -> Proposal | None:
    """Of all that was proposed for one step, by each row, caller and device, the first whose outcome fits them all."""
    first, store = takes[0], snapshots_of(run)
    for take in (take for take in takes if take.take and store.outcome(take.new["snapshot"]) is not None):
        if all(_fits(store, take, other) for other in takes if other is not take):
            return take
    if not first.needs_snapshot:
        return None
    store.revise(first.new["snapshot"], None, store.load(first.new["snapshot"]).derived or (), "")
    return replace(first, new={**first.old, "snapshot": first.new["snapshot"]})


def _fits(store: SnapshotStore, take: Proposal, other: Proposal) -> bool:
    recorded, live = (store.load(one.new["snapshot"]) for one in (take, other))
    if not (recorded.transition and live.transition) or recorded.outcome is None:
        return False
    inputs = dict(zip(recorded.outcome.inputs, live.outcome.inputs if live.outcome else (), strict=False))
    with suppress(Refusal, BadFile):
        recording = replace(recorded.transition, outcome=filled(recorded.outcome, other.variables))
        # What a person has written, each run has checked already.
        written = written_parts(effect_from(take.new.get("expect", "nothing")), recorded.derived)
        effect = Effect(varies=(*fill(written.varies, other.variables), *regions_of(written)), recording=recording)
        seen = replace(live.transition, typed=inputs)
        verdict = verdict_of(findings_of(effect, seen), seen, needs_proof=False)
        return not (verdict.drift and take.device == other.device)
    return False


def _in_its_file(written: steps.Step) -> tuple[list[steps.Step], int]:
    assert written.place
    listed = list(steps.walk(load_scenario(written.place.path).all_steps))
    return listed, next((at for at, step in enumerate(listed) if step.place == written.place), 0)
