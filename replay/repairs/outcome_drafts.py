"""Accepted edits of outcomes, held until a review saves them."""

import difflib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from replay.base.errors import BadFile
from replay.evidence.effects.outcome import Outcome
from replay.record.outcomes.edits import Edit, edited, is_made
from replay.repairs.proposal import Proposal
from replay.scenario.edit import Draft
from replay.scenario.settings import Settings
from replay.scenario.snapshots.authorship import load_snapshot, title_of, with_outcome
from replay.scenario.snapshots.outcome_file import outcome_text
from replay.scenario.snapshots.store import Snapshot, SnapshotStore
from replay.scenario.steps import ActionStep, DeviceFilter, walk


@dataclass
class _Pending:
    store: SnapshotStore
    title: str
    first: Snapshot
    now: Snapshot
    screens: Proposal | None = None
    """The proposal whose screens take the place of the recorded ones."""


class OutcomeDrafts:
    def __init__(self, proposed: SnapshotStore, settings: Settings) -> None:
        self._proposed = proposed
        self._settings = settings
        self._pending: dict[tuple[Path, str], _Pending] = {}
        self.branches: dict[Path, list[str]] = {}
        """For each scenario, the snapshots of its new overrides, which lie among the proposed ones."""

    def is_applied(self, proposal: Proposal, draft: Draft) -> bool:
        """Whether the edits are made already, in the step or in an override of it."""
        step = self._step(proposal, draft)
        own = (one for one in (step, *(override.step for override in step.overrides)) if isinstance(one, ActionStep))
        outcomes = [self._snapshot(one, draft).outcome for one in own if one.snapshot]
        choices = list(filter(None, (proposal.edits, proposal.varies)))
        return any(
            one is not None and all(is_made(edit, one) for edit in edits) for one in outcomes for edits in choices
        )

    def check(self, proposal: Proposal, draft: Draft) -> None:
        """Raise BadFile if it cannot be applied."""
        self._edited(proposal, self._snapshot(self._step(proposal, draft), draft), proposal.edits)

    def apply(self, proposal: Proposal, draft: Draft, edits: tuple[Edit, ...]) -> None:
        step = self._step(proposal, draft)
        assert step.snapshot
        snapshot, store = self._snapshot(step, draft), SnapshotStore.of(self._settings, draft.path)
        outcome = self._edited(proposal, snapshot, edits)
        pending = self._pending.setdefault(self._key(step, draft), _Pending(store, title_of(step), snapshot, snapshot))
        derived = frozenset[str]()
        for user in reversed(self._users(proposal, draft)):
            assert user.place
            new, pending.now = with_outcome(user, snapshot, outcome)
            derived |= pending.now.derived or frozenset()
            draft.replace_step(user.place, new)
        pending.now, pending.screens = (
            replace(pending.now, derived=derived),
            proposal if proposal.screens else pending.screens,
        )

    def apply_as_override(
        self, proposal: Proposal, draft: Draft, edits: tuple[Edit, ...], device: DeviceFilter
    ) -> None:
        base = self._step(proposal, draft)
        step = next((one.step for one in base.overrides if one.device == device and not one.variables), base)
        assert isinstance(step, ActionStep) and step.snapshot and base.place
        snapshot = self._snapshot(step, draft)
        new, snapshot = with_outcome(step, snapshot, self._edited(proposal, snapshot, edits))
        assert snapshot.outcome is not None
        if not (screens := proposal.screens) and not self._is_branch(screens := step.snapshot, draft):
            SnapshotStore.of(self._settings, draft.path).copy(screens, self._proposed)
        reference = self._proposed.branch(screens, snapshot.outcome, snapshot.derived or (), title_of(new))
        draft.add_override(base.place, device, replace(new, snapshot=reference))
        self.branches[draft.path] = [*(one for one in self.branches.get(draft.path, ()) if one != screens), reference]

    def diff(self) -> Iterator[str]:
        for (folder, reference), pending in self._pending.items():
            name = self._settings.relative(folder / f"{reference}.yaml")
            old, new = (outcome_text(one.outcome or Outcome(), pending.title) for one in (pending.first, pending.now))
            yield from difflib.unified_diff(
                old.splitlines(), new.splitlines(), f"a/{name}", f"b/{name}", n=1, lineterm=""
            )

    def save(self, masked: Callable[[Proposal, str, Path], SnapshotStore]) -> list[Path]:
        """Write the outcomes, and return their files. `masked` gives a store with a proposed snapshot, masked."""
        saved = []
        for (_, reference), pending in self._pending.items():
            with pending.store.locked():
                if proposal := pending.screens:
                    source = masked(proposal, proposal.screens, self._settings.root / proposal.path)
                    pending.store.take_screens(reference, source, proposal.screens)
                pending.store.revise(reference, pending.now.outcome, pending.now.derived or (), pending.title)
            saved.append(pending.store.home_of(reference).outcome_path(reference))
        self._pending.clear()
        return saved

    def _edited(self, proposal: Proposal, snapshot: Snapshot, edits: tuple[Edit, ...]) -> Outcome:
        if snapshot.outcome is None:
            raise BadFile("the step no longer has an outcome; run it again")
        outcome = edited(snapshot.outcome, edits)
        if any(edit.old and edited(snapshot.outcome, [edit]) == snapshot.outcome for edit in edits):
            raise BadFile("that line of the outcome has been edited since the run; run it again")
        return (self._proposed.outcome(proposal.screens) or Outcome()) if proposal.screens else outcome

    def _users(self, proposal: Proposal, draft: Draft) -> list[ActionStep]:
        """The steps with its snapshot, but for overrides that only inherit that."""
        steps = [one for one in walk(draft.scenario.all_steps) if isinstance(one, ActionStep)]
        found = [one for one in steps if one.snapshot == proposal.old.get("snapshot")]
        inheriting = {id(override.step) for one in found for override in one.overrides}
        return [one for one in found if id(one) not in inheriting]

    def _step(self, proposal: Proposal, draft: Draft) -> ActionStep:
        if not (found := self._users(proposal, draft)):
            raise BadFile("the step has been edited since the run; run it again")
        return min(found, key=lambda step: abs(step.place.line - proposal.line) if step.place else 0)

    def _snapshot(self, step: ActionStep, draft: Draft) -> Snapshot:
        assert step.snapshot
        if self._is_branch(step.snapshot, draft):
            return self._proposed.load(step.snapshot)
        pending = self._pending.get(self._key(step, draft))
        if pending is None:
            return load_snapshot(step, SnapshotStore.of(self._settings, draft.path))
        # A step in another file may still have the summary from before.
        return replace(
            pending.now, derived=(pending.now.derived or frozenset()) | (pending.first.derived or frozenset())
        )

    def _is_branch(self, reference: str, draft: Draft) -> bool:
        return reference in self.branches.get(draft.path, ())

    def _key(self, step: ActionStep, draft: Draft) -> tuple[Path, str]:
        assert step.snapshot
        return SnapshotStore.of(self._settings, draft.path).home_of(step.snapshot).folder, step.snapshot
