"""The files of a recording. After every change they are a valid scenario with all of its snapshots."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from replay.base import limits
from replay.base.errors import BadFile, UsageError
from replay.base.files import read_bytes, write_whole
from replay.scenario import edit
from replay.scenario.language.scenario_codec import encode_scenario
from replay.scenario.load import load_scenario
from replay.scenario.model import Scenario
from replay.scenario.paths import DRAFT_SUFFIX
from replay.scenario.settings import Settings
from replay.scenario.snapshots.authorship import is_summary_stale, load_snapshot, title_of, with_outcome
from replay.scenario.snapshots.pruning import names_in_file, prune
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.steps import ActionStep, RunFlow, Step
from replay.scenario.variables import escape, names_in
from replay.scenario.write import save_scenario

Backup = dict[Path, bytes]

_OPTIONS = ("name", "timeout", "optional", "when", "risky")


class ScenarioWriter:
    def __init__(self, settings: Settings, path: Path) -> None:
        self.path = path
        self.store = SnapshotStore.of(settings, path)
        self.content, self.scenario = self._read(), load_scenario(path)
        self._settings = settings
        self._foreign = set(self.store.references()) - names_in_file(path)
        """Snapshots that lay here unnamed. They may be another branch's, or those of a file that was moved away."""
        self._options: dict[str, Any] = {}
        self._heir: int | None = None

    def hand_on(self, old: Step) -> None:
        """The next step that is recorded takes this one's options, however often the recorder revises it."""
        self._options = {name: value for name in _OPTIONS if (value := getattr(old, name, None))}
        self._heir = None

    @property
    def was_edited_elsewhere(self) -> bool:
        return self._read() != self.content

    def backup(self) -> Backup:
        """The content of each file. The scenario comes last, so that it is restored after its snapshots."""
        paths = [path for reference in self.store.references() for path in self.store.files(reference)]
        return {path: read_bytes(path, limits.TREE_BYTES) for path in paths} | {self.path.resolve(): self._read()}

    def restore(self, backup: Backup) -> None:
        with self.store.locked():
            for path, content in backup.items():
                write_whole(path, content)
            self.tidy()

    def splice(self, index: int, removed: int, added: Sequence[Step]) -> None:
        """Replace some steps with others, in one write. What a person wrote in the rest of the file stays."""
        if self._options and len(added) == 1 and getattr(added[0], "snapshot", None):
            if self._heir is None or (self._heir == index and removed):
                self._heir, added = index, [replace(added[0], **self._options)]
            else:
                self._options = {}
        try:
            with edit.editing(self.path) as draft:
                if len(draft.scenario.steps) != len(self.scenario.steps):
                    raise BadFile(f"steps were added to {self.path} or taken from it during the recording")
                if added:
                    draft.insert_steps(index + removed, added)
                for _ in range(removed):
                    place = draft.scenario.steps[index].place
                    assert place is not None
                    draft.delete_step(place)
            self.content, self.scenario = self._read(), draft.scenario
        except BadFile:
            with suppress(BadFile):
                self.tidy()
            raise
        if removed:
            self.tidy()

    def with_fresh_summary(self, step: ActionStep) -> ActionStep:
        """The step with its `expect` drawn again from its outcome, which a mask has changed. Write it next."""
        if not (step.snapshot and is_summary_stale(step, self.store)):
            return step
        snapshot = load_snapshot(step, self.store)
        assert snapshot.outcome is not None
        new, snapshot = with_outcome(step, snapshot, snapshot.outcome)
        self.store.revise(step.snapshot, snapshot.outcome, snapshot.derived or (), title_of(new))
        return new

    def tidy(self) -> None:
        """Delete this recording's snapshots that no file names any longer."""
        prune(self._settings, self.store, only=set(self.store.references()) - self._foreign)

    def _read(self) -> bytes:
        return read_bytes(self.path, limits.SCENARIO_BYTES)


@contextmanager
def replacing(settings: Settings, path: Path) -> Iterator[Path]:
    """The file to record into. A scenario that exists stays whole until the block ends well, with a step recorded."""
    if not path.exists():
        yield path
        return
    draft, old = path.with_suffix(DRAFT_SUFFIX), read_bytes(path, limits.SCENARIO_BYTES)
    write_whole(draft, old)
    try:
        yield draft
    finally:
        new = read_bytes(draft, limits.SCENARIO_BYTES)
        if new == old or len(load_scenario(draft).steps) < 2:  # It holds nothing but the launch.
            draft.unlink()
    if draft.exists():
        store, replaced = SnapshotStore.of(settings, path), names_in_file(path)
        write_whole(path, new)
        draft.unlink()
        prune(settings, store, only=replaced)


def refuse_to_overwrite(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise UsageError(f"{path} exists; choose another name, or ask to overwrite it (--overwrite)")


def write_beginning(path: Path, app: str | None, first: Step) -> None:
    """Write a scenario whose only step is `first`. Of one that is there already, only the steps are replaced."""
    old = Scenario(path=path, name=path.stem)
    with suppress(BadFile):  # There is no file, or none that can be understood and edited.
        old = load_scenario(path)
        if old.app == app or names_in(old.app):
            with edit.editing(path) as draft:
                draft.insert_steps(0, [first])
                draft.truncate_steps(1)
            return
    save_scenario(replace(old, app=app, steps=(first,)))


def what_is_kept(path: Path) -> str:
    """A sentence for the person who records over this file."""
    try:
        keys = [key for key in encode_scenario(load_scenario(path)) if key not in ("format", "app", "steps")]
    except BadFile:
        return "The file cannot be read as a scenario, so all of it is replaced."
    kept = f" These are kept: {', '.join(keys)}." if keys else ""
    unrun = " The set-up is not run now, but is before each replay." if "setup" in keys else ""
    return f"Its steps are replaced, with the comments among them. If the app is another, all comments go.{kept}{unrun}"


def run_step(flow: Path, scenario: Path) -> RunFlow:
    return escape(RunFlow(flow=Path(os.path.relpath(flow, scenario.parent))))
