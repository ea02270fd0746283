"""What every kind of proposal needs to know about a step that has just been taken."""

import time
from contextlib import suppress

from replay.base.errors import BadFile, ReplayError
from replay.evidence.effects.readings import changed
from replay.evidence.search.locate import resolve
from replay.evidence.selectors.authorship import key_digests
from replay.playback.events import StepFinished
from replay.record.outcomes.effects import is_prompted
from replay.repairs.proposal import AnyStep, Proposal, fields_of
from replay.scenario.load import load_scenario
from replay.scenario.settings import Settings
from replay.scenario.snapshots.authorship import digests_of, load_snapshot, recorders_digests
from replay.scenario.snapshots.store import Snapshot, SnapshotStore
from replay.scenario.steps import ActionStep, Step, walk
from replay.screen import Point, Screen

_MOST_RESTS = 4


def as_written(taken: AnyStep) -> AnyStep:
    """The step in its file, with its variables not yet filled in."""
    assert taken.place
    for step in walk(load_scenario(taken.place.path).all_steps):
        if step.place == taken.place and step.place.revision == taken.place.revision and isinstance(step, type(taken)):
            return step
    raise BadFile("the file was changed during the run", taken.place)


def blank_proposal(event: StepFinished, written: Step, settings: Settings) -> Proposal:
    assert written.place
    result, traits = event.result, event.screens.traits()
    return Proposal(
        path=settings.relative(written.place.path),
        line=written.place.line,
        key=written.key,
        old=fields_of(written),
        new=fields_of(written),
        drift=result.drift,
        why="; ".join(result.explanation if part == "target" else result.effect for part in result.drift),
        held=result.status == "failed" and not result.acted,
        scenario=event.scenario.name,
        number=result.number,
        device=event.scenario.device,
        model=traits.model,
        locale=traits.locale,
        version=traits.app_version,
        revision=written.place.revision,
    )


def snapshot_of(written: ActionStep, settings: Settings) -> Snapshot | None:
    assert written.place
    return load_snapshot(written, SnapshotStore.of(settings, written.place.path)) if written.snapshot else None


def derived_digests(written: ActionStep, new: ActionStep, recorded: Snapshot | None) -> frozenset[str]:
    """The digests of the new step's keys that count as the recorder's.

    What a person wrote stays theirs, and so does whatever takes its place in a target.
    """
    persons = set(digests_of(written) - (recorders_digests(written, recorded) if recorded else frozenset()))
    for name, target in written.targets.items():
        old, now = (set(key_digests(one).values()) for one in (target, new.targets[name]))
        persons |= now - old if (old - now) & persons else set()
    return digests_of(new) - persons


def points_of(event: StepFinished, step: ActionStep, screen: Screen) -> tuple[Point, ...]:
    if not (event.result.point and (targets := step.targets)):
        return ()
    return (event.result.point, resolve(targets["to"], screen).point) if "to" in targets else (event.result.point,)


def screen_after(event: StepFinished, rest: float = 0) -> Screen | None:
    """The masked screen that the step led to. `rest` is for how many seconds it must stay as it is."""
    screens = event.screens
    after = screens.after if event.result.acted else None
    if after and screens.settle:
        with suppress(ReplayError):  # Whatever is wrong with the app or the device, the next step will report it.
            rested = screens.settle()
            for _ in range(_MOST_RESTS if rest else 0):
                time.sleep(rest)
                earlier, rested = rested, screens.settle()
                if not changed(earlier, rested):
                    break
            after = after if is_prompted(rested) else rested
    return screens.mask(after) if after and not is_prompted(after) else None
