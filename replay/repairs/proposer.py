"""The listener that turns drift into proposals. It writes only into the run's folder."""

import os
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from replay.base.errors import BadFile, Place, ReplayError
from replay.base.text import printable
from replay.evidence.effects.changes import changed as tree_changed
from replay.evidence.effects.effect import Act, Transition
from replay.evidence.effects.stable import learn
from replay.evidence.locate import resolve
from replay.evidence.recorded import is_recorded
from replay.record.effects import is_prompted
from replay.repairs.candidates import narrowed
from replay.repairs.outcomes import lacks_outcome, outcome_of
from replay.repairs.proposal import (
    AnyStep,
    Proposal,
    fields_of,
    is_saved,
    proposed_snapshots,
    save_proposal,
)
from replay.repairs.refit import Unrepairable, backs, repaired_effect, repaired_target
from replay.repairs.renamed import renamed
from replay.run.events import Event, StepFinished
from replay.scenario.authorship import digests_of, recorders_digests
from replay.scenario.load import load_scenario
from replay.scenario.privacy.secrets import MASK
from replay.scenario.python_steps import can_have_snapshot, listing_of
from replay.scenario.settings import Settings
from replay.scenario.steps import ActionStep, Step, Tap, walk
from replay.scenario.store import Snapshot, SnapshotStore
from replay.scenario.variables import escape, names_in
from replay.screen import Point, Screen

# A dialog that closes can show the page behind it for a moment, before the real outcome.
_REST_SECONDS = 0.5
_MOST_RESTS = 4


class Proposer:
    """Any number of them, in any number of processes, may write to one run.

    With `update`, a step that passes and lacks a snapshot or an outcome gets a proposal too.
    """

    def __init__(self, run: Path, settings: Settings, *, update: bool = False) -> None:
        self._run = run
        self._settings = settings
        self._update = update
        self._rest = min(_REST_SECONDS, settings.timeout)
        self._store = SnapshotStore(proposed_snapshots(run), settings.privacy.keep)

    def __call__(self, event: Event) -> None:
        if not isinstance(event, StepFinished):
            return
        step, before = event.screens.step, event.screens.before
        if not (step.place and before):
            return
        try:
            if event.result.failure and event.result.failure.kind == "Ambiguous":
                self._offer_candidates(event, before)
            elif not isinstance(step, ActionStep):
                return
            elif event.result.failure and event.result.failure.kind == "Unverified":
                self._offer_varying(event, step, before)
            elif event.result.failure and event.result.failure.kind == "NotFound":
                self._offer_new_name(event, step)
            elif step.place.path.suffix == ".py":
                if self._update and not event.result.failure:
                    self._add_python_evidence(event, step, before)
            elif _has_drifted(event):
                self._propose(event, step, before)
            elif self._update and event.result.status in ("passed", "unchecked"):
                self._add_evidence(event, step, before)
        except ReplayError as error:
            # A lost proposal never changes the verdict.
            problem = printable(event.screens.scrub(str(error)))
            print(f"replay: nothing was proposed for step {event.result.number}: {problem}", file=sys.stderr)

    def _propose(self, event: StepFinished, taken: ActionStep, live: Screen) -> None:
        screens = event.screens
        written = _as_written(taken)
        proposal = self._blank(event, written)
        points = _points(event, taken, live)
        before, after = screens.mask(live), _after(event)
        try:
            repaired = _repaired(written, taken, before, after, points)
            proposal = replace(proposal, new=fields_of(repaired))
            changed = [text for name, text in proposal.new.items() if text != proposal.old.get(name)]
            if any(screens.scrub(text) != text for text in changed):
                raise Unrepairable("the new step would hold text that is masked")
        except Unrepairable as obstacle:
            save_proposal(self._run, replace(proposal, new=proposal.old, obstacle=screens.scrub(str(obstacle))))
            return
        if not is_saved(self._run, proposal):
            if after is None and (recorded := self._recorded(written)):
                after = recorded.after
            snapshot = self._store.save(taken.key, before, after, points, self._derived(written, repaired))
            save_proposal(self._run, replace(proposal, new={**proposal.new, "snapshot": snapshot}))

    def _add_evidence(self, event: StepFinished, taken: ActionStep, live: Screen) -> None:
        if not (_lacks_snapshot(taken) or lacks_outcome(taken)):
            return
        screens, written = event.screens, _as_written(taken)
        if written.snapshot and any(map(names_in, written.targets.values())):
            return  # Each data row would replace the snapshot of the row before.
        proposal, outcome_wanted = self._blank(event, written), lacks_outcome(written)
        if not outcome_wanted and is_saved(self._run, proposal):
            return
        before, after, points = screens.mask(live), _after(event, self._rest), _points(event, taken, live)
        backed = all(map(backs, taken.targets.values(), [before] * 2, points))
        points = points if backed else ()
        proposal = replace(proposal, needs_snapshot=backed and _lacks_snapshot(taken))
        completed = written
        if outcome_wanted:
            point = next(iter(points), None)
            outcome = outcome_of(written, taken, before, after, point, screens.variables) if after else None
            completed = replace(written, expect=outcome)
            new = fields_of(completed)
            take = f"{event.scenario.name} {before.fingerprint} {after and after.fingerprint}"
            hidden = screens.scrub(new.get("expect", "")) != new.get("expect", "")
            proposal = replace(proposal, new=proposal.old if hidden else new, take=take)
        if (outcome_wanted or proposal.needs_snapshot) and not is_saved(self._run, proposal):
            snapshot = self._store.save(taken.key, before, after, points, self._derived(written, completed))
            save_proposal(self._run, replace(proposal, new={**proposal.new, "snapshot": snapshot}))

    def _add_python_evidence(self, event: StepFinished, taken: ActionStep, live: Screen) -> None:
        """Only the target is backed: what follows a step in Python may depend on any value."""
        screens, test, number = event.screens, event.scenario, event.result.number
        listed = test.path and listing_of(self._settings, test.path) and not test.variant.endswith("tear-down")
        if not (test.path and listed and can_have_snapshot(taken) and event.result.point and number.isdigit()):
            return
        (target,), before = taken.targets.values(), screens.mask(live)
        entry = Tap(target=escape(target), snapshot=taken.snapshot, place=Place(test.path))
        proposal = replace(
            self._blank(event, entry), drift=(), take=f"{test.name} {number}", needs_snapshot=not taken.snapshot
        )
        shown = f"{test.name} {proposal.old['target']}"
        if screens.scrub(shown) == shown and backs(target, before, event.result.point):
            snapshot = taken.snapshot or self._store.save(taken.key, before, None, [event.result.point], ())
            save_proposal(self._run, replace(proposal, new={**proposal.new, "snapshot": snapshot}))

    def _offer_new_name(self, event: StepFinished, taken: ActionStep) -> None:
        screens = event.screens
        if event.result.acted or not (taken.snapshot and taken.place and len(taken.targets) == 1):
            return
        ((name, target),), in_python = taken.targets.items(), taken.place.path.suffix == ".py"
        written = escape(replace(taken, expect=None, snapshot=None)) if in_python else _as_written(taken)
        for before in () if names_in(written.targets[name]) else map(screens.mask, screens.searched):
            if found := renamed(target, before):
                repaired = replace(written, **{name: escape(found[0])})  # type: ignore[arg-type]
                why = screens.scrub(f"it is not found as it is written, and {found[1].explanation}")
                proposal = replace(self._blank(event, written), new=fields_of(repaired), drift=("target",), why=why)
                if MASK in (both := proposal.old[name] + proposal.new[name]) or screens.scrub(both) != both:
                    return
                if recorded := not in_python and self._recorded(written):
                    derived = self._derived(written, repaired)
                    snapshot = self._store.save(taken.key, before, recorded.after, [found[1].point], derived)
                    proposal = replace(proposal, new={**proposal.new, "snapshot": snapshot})
                save_proposal(self._run, proposal)
                return

    def _offer_candidates(self, event: StepFinished, live: Screen) -> None:
        screens, failure = event.screens, event.result.failure
        taken = screens.step
        if (
            len(taken.targets) != 1
            or _snapshot(taken)
            or not (failure and taken.place)
            or taken.place.path.suffix == ".py"
        ):
            return
        written = _as_written(taken)
        ((name, target),) = taken.targets.items()
        blank, masked = replace(self._blank(event, written), drift=("target",), why=failure.reason), screens.mask(live)
        for candidate in failure.candidates:
            if chosen := narrowed(written.targets[name], target, candidate, masked):
                new = fields_of(replace(written, **{name: chosen}))  # type: ignore[arg-type]
                if MASK not in new[name] and screens.scrub(new[name]) == new[name]:
                    described = f"{candidate.summary} at {list(candidate.box)}"
                    save_proposal(self._run, replace(blank, new=new, candidate=described))

    def _offer_varying(self, event: StepFinished, taken: ActionStep, live: Screen) -> None:
        """Only a person can say that a failed run was a second take, so this too is accepted by its number."""
        screens, failure = event.screens, event.result.failure
        if not (failure and taken.effect.recording and event.result.acted and screens.after):
            return
        written = _as_written(taken)
        take = Transition(screens.mask(live), screens.mask(screens.after), event.result.point)
        learnt = None if names_in(written.expect) else learn(taken.effect, take)
        if learnt is not None and learnt.varies != taken.effect.varies:
            new = fields_of(replace(written, expect=escape(replace(learnt, recording=None))))
            if MASK not in new["expect"] and screens.scrub(new["expect"]) == new["expect"]:
                blank = replace(self._blank(event, written), drift=("effect",), why=failure.reason)
                save_proposal(self._run, replace(blank, new=new, candidate=failure.seen or failure.expected))

    def _blank(self, event: StepFinished, written: Step) -> Proposal:
        assert written.place
        result, traits = event.result, event.screens.traits()
        return Proposal(
            path=Path(os.path.relpath(written.place.path, self._settings.root)).as_posix(),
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
            revision=written.place.revision,
        )

    def _derived(self, written: ActionStep, new: ActionStep) -> frozenset[str]:
        """What a person wrote stays theirs."""
        recorded = self._recorded(written)
        persons = digests_of(written) - (recorders_digests(written, recorded) if recorded else frozenset())
        return digests_of(new) - persons

    def _recorded(self, written: ActionStep) -> Snapshot | None:
        assert written.place
        store = SnapshotStore.of(self._settings, written.place.path)
        return store.load(written.snapshot) if written.snapshot else None


def _has_drifted(event: StepFinished) -> bool:
    """A drifted touch whose effect did not show may have been the wrong touch, and is no basis for a repair."""
    result = event.result
    held = result.failure is not None and result.failure.kind == "NotApproved"
    return bool(result.drift) and (held or result.status not in ("failed", "interrupted"))


def _lacks_snapshot(step: ActionStep) -> bool:
    """It has a target or an effect, and no snapshot; or a person has edited its target away from its snapshot."""
    targets = step.targets.values()
    return bool(targets or step.expect) and (step.snapshot is None or not all(map(is_recorded, targets)))


def _as_written(taken: AnyStep) -> AnyStep:
    """The step in its file, with its variables not yet filled in."""
    assert taken.place
    for step in walk(load_scenario(taken.place.path).all_steps):
        if step.place == taken.place and step.place.revision == taken.place.revision and isinstance(step, type(taken)):
            return step
    raise BadFile("the file was changed during the run", taken.place)


def _snapshot(step: Step) -> str | None:
    return step.snapshot if isinstance(step, ActionStep) else None


def _points(event: StepFinished, step: ActionStep, screen: Screen) -> tuple[Point, ...]:
    if not (event.result.point and (targets := step.targets)):
        return ()
    return (event.result.point, resolve(targets["to"], screen).point) if "to" in targets else (event.result.point,)


def _after(event: StepFinished, rest: float = 0) -> Screen | None:
    screens = event.screens
    after = screens.after if event.result.acted else None
    if after and screens.settle:
        with suppress(ReplayError):  # Whatever is wrong with the app or the device, the next step will report it.
            rested = screens.settle()
            for _ in range(_MOST_RESTS if rest else 0):
                time.sleep(rest)
                earlier, rested = rested, screens.settle()
                if not tree_changed(earlier, rested):
                    break
            after = after if is_prompted(rested) else rested
    return screens.mask(after) if after and not is_prompted(after) else None


def _repaired(
    written: ActionStep, taken: ActionStep, before: Screen, after: Screen | None, points: tuple[Point, ...]
) -> ActionStep:
    changes: dict[str, Any] = {
        name: repaired_target(getattr(written, name), target, before, point)
        for (name, target), point in zip(taken.targets.items(), points, strict=False)
    }
    if written.expect and taken.expect and after:
        act = Act(taken.key, points[0] if points else None)
        changes["expect"] = repaired_effect(written.expect, taken.expect, act, before, after)
    return replace(written, **changes)
