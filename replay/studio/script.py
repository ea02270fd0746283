"""The scenario that is open in the studio: its recorder, its steps as the page shows them, and undo."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from replay.base import limits
from replay.base.errors import UsageError
from replay.base.files import read_bytes, write_whole
from replay.base.text import quoted
from replay.evidence.target import Target
from replay.evidence.weakness import weakness
from replay.record.recorder import Recorder
from replay.repairs.proposal import TARGET_FIELDS, fields_of
from replay.report.records import relative_path
from replay.run.titles import title
from replay.scenario import steps
from replay.scenario.privacy.secrets import Secrets
from replay.scenario.settings import Settings
from replay.scenario.store import SnapshotStore
from replay.scenario.textfile import TextFile
from replay.studio.inspector import Json


@dataclass(frozen=True)
class _Deletion:
    """All that it takes to bring a deleted step back, with its comments and its snapshot."""

    before: bytes
    after: bytes
    snapshots: dict[Path, bytes]
    position: int
    floor: int


class Script:
    def __init__(self, settings: Settings, path: Path, secrets: Secrets) -> None:
        self.path = path
        self.recorder = Recorder.resume(settings, path)
        self._settings = settings
        self._secrets = secrets
        self._floor = self.recorder.position
        """Undo takes back no step before this one: those were not recorded here, or not just now."""
        self._deletions: list[_Deletion] = []
        self._written = b""
        self.saved()

    def saved(self) -> None:
        """The recorder has written. A replay from the studio will need its secrets, in this process only."""
        self._written = self._read()
        for name, value in self.recorder.variables.items():
            if value:
                os.environ[name] = value
                self._secrets.add(value)

    @property
    def was_edited_elsewhere(self) -> bool:
        return self._read() != self._written

    def reopen(self, *, position: int | None = None, settings: Settings | None = None) -> None:
        """Read the file afresh, and go on recording after this many steps."""
        old = self.recorder
        if settings:
            self._settings = settings
            self._deletions.clear()  # They hold snapshots from before the new masks.
        self.recorder = Recorder.resume(self._settings, self.path)
        count = len(self.recorder.steps)
        if position is None:
            position = count if old.position == len(old.steps) else min(old.position, count)
        if (position, count) != (old.position, len(old.steps)):
            self._floor = position
        self.recorder = Recorder.resume(self._settings, self.path, after=position)
        self.saved()

    @property
    def can_undo(self) -> bool:
        return self._can_restore or self.recorder.position > self._floor

    def undo(self) -> str:
        """Says what it did."""
        if self._can_restore:
            deletion = self._deletions.pop()
            for path, content in {**deletion.snapshots, self.path.resolve(): deletion.before}.items():
                write_whole(path, content)
            self.reopen(position=deletion.position)
            self._floor = deletion.floor
            return "The deleted step is back."
        if not self.can_undo:
            raise UsageError("there is nothing to undo")
        step = self.recorder.delete(self.recorder.position - 1)
        return f"Took back {title(step)}. The device is as that step left it."

    def delete(self, index: int) -> None:
        store = SnapshotStore.of(self._settings, self.path)
        named = (getattr(step, "snapshot", None) for step in steps.walk([self.step(index)]))
        files = (path for name in named if name in store.references() for path in store.files(str(name)))
        snapshots = {path: read_bytes(path, limits.TREE_BYTES) for path in files}
        before, position, floor = self._read(), self.recorder.position, self._floor
        self.recorder.delete(index)
        self._floor -= index < self._floor
        self._deletions.append(_Deletion(before, self._read(), snapshots, position, floor))

    def set_risky(self, index: int, risky: bool) -> None:
        step = self.step(index)
        if not isinstance(step, steps.ActionStep):
            raise UsageError("only a step that acts can be risky")
        self.recorder.revise(index, replace(step, risky=risky))

    def step(self, index: int) -> steps.Step:
        if not 0 <= index < len(self.recorder.steps):
            raise UsageError(f"there is no step {index + 1}")
        return self.recorder.steps[index]

    def outline(self) -> Json:
        recorder = self.recorder
        return {
            "path": relative_path(self.path, self._settings.root),
            "app": recorder.app,
            "position": recorder.position,
            "steps": [_step_outline(step) for step in recorder.steps],
            "text": TextFile.read(self.path, limits.SCENARIO_BYTES).unix_text,
            "variables": list(recorder.variables),
            "personal": [f"{found.kind}: {found.text}" for found in recorder.personal_texts()],
            "undo": self.can_undo,
        }

    @property
    def _can_restore(self) -> bool:
        return bool(self._deletions) and self._deletions[-1].after == self._written

    def _read(self) -> bytes:
        return read_bytes(self.path, limits.SCENARIO_BYTES)


def _step_outline(step: steps.Step) -> Json:
    acts = isinstance(step, steps.ActionStep)
    doubts = [f"weak target: {why}" for name in TARGET_FIELDS if (why := _weakness_of(step, name))]
    if isinstance(step, steps.ActionStep) and step.review:
        doubts.append(f"needs review: {step.review}")
    if isinstance(step, steps.ActionStep) and step.expect is not None and not step.expect:
        doubts.append("nothing was seen to change; add an assertion after it")
    detail = title(replace(step, name=None)).removeprefix(step.key).strip()
    return {
        "kind": step.key,
        "detail": step.name or (f"{quoted(step.text, 40)} {detail}" if isinstance(step, steps.Type) else detail),
        "expect": fields_of(step).get("expect", "") if isinstance(step, steps.ActionStep) and step.expect else "",
        "acts": acts,
        "risky": any(getattr(inner, "risky", False) for inner in steps.walk([step])),
        "doubts": doubts,
    }


def _weakness_of(step: steps.Step, name: str) -> str | None:
    target = getattr(step, name, None)
    return weakness(target) if isinstance(target, Target) else None
