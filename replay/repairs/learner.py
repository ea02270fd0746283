"""The snapshots and outcomes that an update run proposes for the steps that pass."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from replay.base.errors import Place
from replay.evidence.effects.effect import Effect
from replay.evidence.effects.outcome import Outcome
from replay.evidence.search.recorded import is_recorded
from replay.playback.events import StepFinished
from replay.record.outcomes.effects import (
    after_second_reading,
    carried_over,
    is_prompted,
    with_outcome_of,
    with_passed_messages,
)
from replay.repairs.finished_step import (
    as_written,
    blank_proposal,
    derived_digests,
    points_of,
    screen_after,
    snapshot_of,
)
from replay.repairs.outcomes import lacks_expect, lacks_outcome, outcome_of, variables_for
from replay.repairs.proposal import Proposal, fields_of, is_saved, save_proposal
from replay.repairs.refit import backs
from replay.scenario.settings import Settings
from replay.scenario.snapshots.authorship import title_of, with_outcome
from replay.scenario.snapshots.outcome_file import outcome_text
from replay.scenario.snapshots.python_steps import can_have_snapshot, listing_of
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.steps import ActionStep, Tap
from replay.scenario.variables import escape, names_in
from replay.screen import Point, Screen

# A dialog that closes can show the page behind it for a moment, and the next step may not wait for more.
_REST_SECONDS = 0.5


@dataclass(frozen=True, kw_only=True)
class _Take:
    """One passing of a step. Its screens are masked."""

    proposal: Proposal
    written: ActionStep
    taken: ActionStep
    before: Screen
    after: Screen | None
    points: tuple[Point, ...]
    variables: Mapping[str, str]
    typed: tuple[str, ...]
    needs_outcome: bool
    scrub: Callable[[str], str]
    deadline: float
    """Half the step's timeout from its end. A slower replay would not wait for an outcome that shows later."""

    @property
    def point(self) -> Point | None:
        return next(iter(self.points), None)

    def effect(self, settings: Settings) -> Effect:
        if self.after is None:
            return Effect()
        return outcome_of(self.written, (self.before, self.after), self.point, self.variables, self.typed, settings)


class Learner:
    """Learns from one run of one test. A step's outcome stays open until the next has shown whether it lasted."""

    def __init__(self, run: Path, settings: Settings, store: SnapshotStore) -> None:
        self._run = run
        self._settings = settings
        self._store = store
        self._open: _Take | None = None

    def learn(self, event: StepFinished, taken: ActionStep, live: Screen) -> None:
        if not (_lacks_snapshot(taken) or lacks_outcome(taken, taken)):
            return
        settings, screens, written = self._settings, event.screens, as_written(taken)
        needs_outcome = lacks_outcome(taken, written) and event.result.acted
        if written.snapshot and any(map(names_in, written.targets.values())):
            return  # Each data row would replace the snapshot of the row before.
        proposal = blank_proposal(event, written, settings)
        if not needs_outcome and is_saved(self._run, proposal):
            return
        deadline = time.monotonic() + (settings.timeout if taken.timeout is None else taken.timeout) / 2
        before, points = screens.mask(live), points_of(event, taken, live)
        backed = all(map(backs, taken.targets.values(), [before] * 2, points))
        self._open = _Take(
            proposal=replace(proposal, needs_snapshot=backed and _lacks_snapshot(taken)),
            written=written,
            taken=taken,
            before=before,
            after=screen_after(event, min(_REST_SECONDS, settings.timeout) if lacks_expect(written) else 0),
            points=points if backed else (),
            variables=dict(screens.variables),
            typed=screens.typed,
            needs_outcome=needs_outcome,
            scrub=screens.scrub,
            deadline=deadline,
        )

    def conclude(self, following: StepFinished | None) -> None:
        """Propose what the open step has shown."""
        take, self._open = self._open, None
        if take is None:
            return
        proposal, completed, outcome = take.proposal, take.written, None
        recorded = snapshot_of(take.written, self._settings)
        if take.needs_outcome:
            take, effect = _lasting(take, following, self._settings)
            outcome = effect.outcome
            if lacks_expect(completed):
                completed, outcome = replace(completed, expect=effect or None), outcome if effect else None
            new = fields_of(completed)
            seen = f"{proposal.scenario} {take.before.fingerprint} {take.after and take.after.fingerprint}"
            said = outcome_text(outcome or Outcome(), "")
            new, outcome = (new, outcome) if take.scrub(said) == said else (dict(proposal.old), None)
            named = variables_for(take.written, take.variables)
            known = {name: value for name, value in named.items() if take.scrub(value) == value}
            proposal = replace(proposal, new=new, take=seen, variables=known)
        elif recorded and recorded.outcome is not None and recorded.transition:
            outcome = carried_over(
                recorded.outcome, recorded.transition, take.effect(self._settings).outcome or Outcome()
            )
            completed = with_outcome(completed, recorded, outcome)[0]
            proposal = replace(proposal, new=fields_of(completed))
        if (proposal.take or proposal.needs_snapshot) and not is_saved(self._run, proposal):
            derived = derived_digests(take.written, completed, recorded)
            screens, title = (take.before, take.after), take.scrub(title_of(completed))
            snapshot = self._store.save(take.taken.key, *screens, take.points, derived, outcome, title)
            save_proposal(self._run, replace(proposal, new={**proposal.new, "snapshot": snapshot}))

    def learn_from_python(self, event: StepFinished, taken: ActionStep, live: Screen) -> None:
        """Propose a snapshot for the target alone: what follows a step in Python may depend on any value."""
        screens, test, number = event.screens, event.scenario, event.result.number
        listed = test.path and listing_of(self._settings, test.path) and not test.variant.endswith("tear-down")
        if not (test.path and listed and can_have_snapshot(taken) and event.result.point and number.isdigit()):
            return
        (target,), before = taken.targets.values(), screens.mask(live)
        entry = Tap(target=escape(target), snapshot=taken.snapshot, place=Place(test.path))
        blank = blank_proposal(event, entry, self._settings)
        proposal = replace(blank, drift=(), take=f"{test.name} {number}", needs_snapshot=not taken.snapshot)
        shown = f"{test.name} {proposal.old['target']}"
        if screens.scrub(shown) == shown and backs(target, before, event.result.point):
            snapshot = taken.snapshot or self._store.save(taken.key, before, None, [event.result.point], ())
            save_proposal(self._run, replace(proposal, new={**proposal.new, "snapshot": snapshot}))


def _lasting(take: _Take, following: StepFinished | None, settings: Settings) -> tuple[_Take, Effect]:
    """The take and its effect, by a later screen if the app went on by itself while the following step waited."""
    first, awaited = take.effect(settings), following.screens.awaited if following else None
    if not (following and awaited) or is_prompted(awaited.screen) or awaited.at > take.deadline:
        return take, first
    screen = following.screens.mask(awaited.screen)
    if first.recording and (outcome := after_second_reading(first.recording, screen)) is not None:
        return take, with_outcome_of(first, outcome)
    later = replace(take, after=screen)
    effect = with_passed_messages(later.effect(settings), first.outcome)
    return (later, effect) if effect else (take, first)


def _lacks_snapshot(step: ActionStep) -> bool:
    """Whether the step has a target or an effect but no snapshot, or a target that was edited away from it."""
    targets = step.targets.values()
    return bool(targets or step.expect) and (step.snapshot is None or not all(map(is_recorded, targets)))
