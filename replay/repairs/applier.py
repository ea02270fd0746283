"""Putting a proposal into its scenario. Snapshots go first and the file is replaced whole, so nothing is ever lost."""

import difflib
import os
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from replay.base.errors import BadFile
from replay.record.outcomes.edits import Edit
from replay.repairs import new_steps
from replay.repairs.outcome_drafts import OutcomeDrafts
from replay.repairs.proposal import Fields, NewSteps, Proposal, fields_of, load_proposals, snapshots_of, with_fields
from replay.repairs.python_source import PythonDraft
from replay.scenario.edit import Draft
from replay.scenario.language.nodes import revision_of
from replay.scenario.privacy.redact import Redaction, masked_counterparts
from replay.scenario.privacy.secrets import Secrets
from replay.scenario.settings import Settings
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.steps import ActionStep, DeviceFilter, Step, walk
from replay.scenario.variables import escape
from replay.scenario.wordings import accept_wording

Scope = Literal["everywhere", "device", "language", "version"]

_TRAITS = {"device": "model", "language": "language", "version": "version of the app"}


class RepairApplier:
    """The proposals of one run, compared with the files of a project. Nothing is written until `save`."""

    def __init__(self, run: Path, settings: Settings) -> None:
        self.run = run
        self.proposals = load_proposals(run)
        self._settings = settings
        self._drafts: dict[Path, Draft] = {}
        self._python: dict[Path, PythonDraft] = {}
        self._edited_python: dict[Path, PythonDraft] = {}
        self._first_texts: dict[Path, str] = {}
        self._snapshots: dict[Path, list[Proposal]] = {}
        self._wordings: list[tuple[str, str]] = []
        self._outcomes = OutcomeDrafts(snapshots_of(run), settings)

    def is_applied(self, proposal: Proposal) -> bool:
        if proposal.added:
            with suppress(BadFile):
                draft = self._draft(proposal)
                return new_steps.has_steps(draft, new_steps.place_of(proposal, draft, self.proposals), proposal.added)
            return False
        if proposal.edits:
            with suppress(BadFile):
                return self._outcomes.is_applied(proposal, self._draft(proposal))
            return False
        if proposal.is_of_python:
            with suppress(BadFile):
                return self._source(proposal).has(proposal.line, *proposal.new.values())
            return False
        repairs = (fields for fields in (proposal.new, proposal.loose) if fields and fields != proposal.old)
        return any(self._steps_with(proposal, fields) for fields in repairs)

    def follows_new_step(self, proposal: Proposal) -> bool:
        """Whether the run took its step with no step that has been recorded or accepted on that page since."""
        with suppress(BadFile):
            listed = list(walk(self._draft(proposal).scenario.all_steps))
            names = [getattr(step, "snapshot", None) for step in listed]
            earlier = names[: names.index(proposal.old["snapshot"])] if proposal.old.get("snapshot") in names else []
            return any(
                name in earlier for one in self.proposals if one.added for name in new_steps.snapshots_in(one.added)
            )
        return False

    def is_outdated(self, proposal: Proposal) -> bool:
        """Whether its file has changed since the run. Never for Python, whose snapshots go by target, not line."""
        if proposal.is_of_python:
            return False
        try:
            return revision_of(self._first_texts[self._draft(proposal).path]) != proposal.revision
        except BadFile:
            return True

    def obstacle_to(self, proposal: Proposal, scope: Scope) -> str:
        """Why it cannot be applied, or nothing."""
        try:
            if proposal.added:
                new_steps.place_of(proposal, self._draft(proposal), self.proposals)
            elif proposal.edits:
                self._outcomes.check(proposal, self._draft(proposal))
            elif not proposal.is_of_python:
                self._step_for(proposal, scope)
            elif scope != "everywhere":
                raise BadFile("a step in Python has no overrides; ask `android.traits` there")
            elif not self.is_applied(proposal):
                self._source(proposal).edited(proposal.line, *proposal.old.values(), *proposal.new.values())
        except BadFile as error:
            return error.problem
        return ""

    def apply(self, proposal: Proposal, scope: Scope, *, varies: bool = False) -> None:
        """Apply a proposal in memory. With `varies`, its lines or label allow both the recorded text and the run's."""
        if varies and not (proposal.varies or proposal.loose):
            raise BadFile("only a text of an outcome, or a target's label, can be marked as varying")
        if varies:
            proposal = replace(
                proposal, new=proposal.loose or proposal.new, edits=proposal.varies, screens="", wording=None
            )
        if proposal.added:
            self._insert(proposal, proposal.added, scope)
            return
        if proposal.edits:
            self._renew(proposal, scope, proposal.edits)
            return
        if proposal.is_of_python:
            source = self._source(proposal)
            if not self.is_applied(proposal):
                source.replace_target(proposal.line, *proposal.old.values(), *proposal.new.values())
            self._edited_python[source.path] = source
            return
        draft, step = self._draft(proposal), self._step_for(proposal, scope)
        assert step.place
        for reference in _fresh_snapshots(proposal):
            snapshots_of(self.run).verify(reference)
        redaction = self._redaction(proposal, draft.path)
        for name, text in proposal.new.items():
            if name != "snapshot" and redaction.hides(text) and not redaction.hides(proposal.old.get(name, "")):
                raise BadFile("the new step would hold text that has been masked since the run; run it again")
        new = with_fields(step, proposal.new)
        if isinstance(new, ActionStep) and "expect" not in proposal.new:
            new = replace(new, expect=None)
        if scope == "everywhere":
            _replace_keeping_overrides(draft, step, new)
            self._wordings += filter(None, [proposal.wording])
        else:
            draft.add_override(step.place, _filter_for(proposal, scope), new)
        self._snapshots.setdefault(draft.path, []).append(proposal)

    def diff(self) -> list[str]:
        """What `save` would change in the scenarios."""
        lines: list[str] = []
        drafts: dict[Path, Draft | PythonDraft] = {**self._drafts, **self._python}
        for path, draft in drafts.items():
            name = self._settings.relative(path)
            texts = self._first_texts[path].splitlines(), draft.text.splitlines()
            lines += difflib.unified_diff(*texts, f"a/{name}", f"b/{name}", n=2, lineterm="")
        return [*lines, *self._outcomes.diff()]

    def save(self) -> list[Path]:
        """Write the changes, and return the files. Nothing is deleted: another branch may use an old snapshot."""
        saved = list(self._edited_python)
        for source in self._edited_python.values():
            source.save()
        self._edited_python.clear()
        # Before the scenarios, since a review that is killed counts a change as accepted once its scenario has it.
        saved += {accept_wording(self._settings, *pair) for pair in self._wordings}
        self._wordings.clear()
        with TemporaryDirectory() as folder:
            masked = partial(self._masked, SnapshotStore(Path(folder)))
            saved += self._outcomes.save(masked)
            for path, proposals in self._snapshots.items():
                store, branches = SnapshotStore.of(self._settings, path), self._outcomes.branches.pop(path, [])
                fresh = [(one, reference) for one in proposals for reference in _fresh_snapshots(one)]
                with store.locked():
                    for proposal, reference in (*fresh, *((proposals[-1], one) for one in branches)):
                        masked(proposal, reference, path).copy(reference, store)
                    self._drafts[path].save()
                saved += [path] * (self._drafts[path].text != self._first_texts[path])
        self._snapshots.clear()
        return saved

    def _insert(self, proposal: Proposal, added: NewSteps, scope: Scope) -> None:
        draft, steps = self._draft(proposal), new_steps.steps_of(added)
        if scope != "everywhere":
            raise BadFile("a new step goes in for all devices; give it a `when` before you offer it")
        place = new_steps.place_of(proposal, draft, self.proposals).place
        assert place
        for reference in _fresh_snapshots(proposal):
            snapshots_of(self.run).verify(reference)
        draft.insert_beside(place, steps, behind=added.behind)
        self._snapshots.setdefault(draft.path, []).append(proposal)

    def _renew(self, proposal: Proposal, scope: Scope, edits: tuple[Edit, ...]) -> None:
        draft = self._draft(proposal)
        if any(map(self._redaction(proposal, draft.path).hides, (edit.new for edit in edits))):
            raise BadFile("the new line would hold text that has been masked since the run; run it again")
        if scope == "everywhere":
            self._outcomes.apply(proposal, draft, edits)
        else:
            self._outcomes.apply_as_override(proposal, draft, edits, _filter_for(proposal, scope))
        self._snapshots.setdefault(draft.path, []).append(proposal)

    def _masked(self, staged: SnapshotStore, proposal: Proposal, reference: str, path: Path) -> SnapshotStore:
        """A store with a masked copy of a proposed snapshot, since the run may be older than a mask."""
        own = SnapshotStore(staged.folder / reference)
        snapshots_of(self.run).copy(reference, own)
        self._redaction(proposal, path).apply(own)
        return own

    def _redaction(self, proposal: Proposal, path: Path) -> Redaction:
        """The settings' masks, and those that `replay redact` left in the snapshot that is being replaced."""
        texts: list[str] = []
        with suppress(BadFile):  # A step without a sound snapshot has no masks to carry over.
            old = SnapshotStore.of(self._settings, path).load(proposal.old.get("snapshot", ""))
            new = snapshots_of(self.run).load(proposal.screens or proposal.new.get("snapshot", ""))
            for masked, screen in ((old.before, new.before), (old.after, new.after)):
                texts += masked_counterparts(masked, screen) if masked and screen else []
        return Redaction(self._settings.privacy, Secrets(texts))

    def _file(self, proposal: Proposal) -> Path:
        settings = self._settings
        path = Path(os.path.normpath(settings.root / proposal.path))
        if not (path.is_relative_to(settings.root) or path.is_relative_to(settings.scenarios)):
            raise BadFile(f"{proposal.path} is outside this project")
        if not path.is_file():
            raise BadFile(f"this project has no {proposal.path}")
        return path

    def _source(self, proposal: Proposal) -> PythonDraft:
        if (path := self._file(proposal)) not in self._python:
            source = self._python[path] = PythonDraft(path)
            self._first_texts[path] = source.text
        return self._python[path]

    def _draft(self, proposal: Proposal) -> Draft:
        if (path := self._file(proposal)) not in self._drafts:
            draft = self._drafts[path] = Draft(path)
            self._first_texts[path] = draft.text
        return self._drafts[path]

    def _steps_with(self, proposal: Proposal, wanted: Fields) -> list[Step]:
        try:
            steps = list(walk(self._draft(proposal).scenario.all_steps))
        except BadFile:
            return []
        return [step for step in steps if step.key == proposal.key and fields_of(step) == wanted]

    def _step_for(self, proposal: Proposal, scope: Scope) -> Step:
        """The step that the proposal is for. Lines move, so it goes by fields, and by line only between equal ones."""
        if proposal.obstacle:
            raise BadFile(proposal.obstacle)
        self._draft(proposal)
        found = self._steps_with(proposal, proposal.old)
        if not found:
            rivals = [other for other in self.proposals if other.place == proposal.place]
            found = [step for other in rivals for step in self._steps_with(other, other.new)]
            if not found:
                raise BadFile("the step has been edited since the run; run it again")
            if scope == "everywhere":
                raise BadFile("the step has taken another device's repair; this one can still become an override")
        # An override that inherits all of these fields is repaired with its step.
        inheriting = {id(override.step) for step in found for override in step.overrides}
        found = [step for step in found if id(step) not in inheriting]
        return min(found, key=lambda step: abs(step.place.line - proposal.line) if step.place else 0)


def _replace_keeping_overrides(draft: Draft, old: Step, new: Step) -> None:
    """Replace a step, but keep each override that has its own snapshot: that was recorded on its own device."""
    assert isinstance(old, ActionStep) and old.place
    draft.replace_step(old.place, new)
    for index, override in enumerate(old.overrides):
        if getattr(override.step, "snapshot", None) not in (None, old.snapshot):
            now = next(step for step in walk(draft.scenario.all_steps) if step.place == old.place)
            place = now.overrides[index].step.place
            assert place
            draft.replace_step(place, override.step)


def _fresh_snapshots(proposal: Proposal) -> list[str]:
    """The snapshots that the proposal brings into the project."""
    if proposal.added:
        return new_steps.snapshots_in(proposal.added)
    new = proposal.new.get("snapshot")
    return [new] if new and new != proposal.old.get("snapshot") else []


def _filter_for(proposal: Proposal, scope: Scope) -> DeviceFilter:
    if not (trait := trait_of(proposal, scope)):
        raise BadFile(f"{proposal.device} did not tell its {_TRAITS[scope]}")
    if scope == "language":
        return DeviceFilter(language=trait)
    return DeviceFilter(model=escape(trait)) if scope == "device" else DeviceFilter(app_version=escape(trait))


def trait_of(proposal: Proposal, scope: Scope) -> str:
    """The model, the language or the app's version on which it was found."""
    return {"device": proposal.model, "language": language_of(proposal), "version": proposal.version}.get(scope, "")


def language_of(proposal: Proposal) -> str:
    return proposal.locale.replace("_", "-").partition("-")[0]
