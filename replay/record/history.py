"""Corrections to a recording, with undo and redo. They change the files, and leave the device as it is."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace

from replay.base.errors import UsageError
from replay.record.alignment import Alignment
from replay.record.recorder import Recorder
from replay.record.writer import Backup
from replay.scenario.privacy.declare import swap
from replay.scenario.settings import Privacy
from replay.scenario.steps import Type


@dataclass(frozen=True)
class _Change:
    """All that it takes to go back to how things were before it."""

    title: str
    is_step: bool
    """It took back a step, so there is no correction to undo once that is redone."""
    files: Backup
    privacy: tuple[Privacy, Privacy]
    """Before it and after it."""
    position: int
    floor: int
    secrets_known: int
    result: bytes
    """The scenario as the change left it. It can be taken back only from there."""


class History:
    def __init__(self, recorder: Recorder, alignment: Alignment) -> None:
        self._recorder = recorder
        self._alignment = alignment
        self._floor = recorder.position
        """Undo takes back no step before this one: those were not recorded here, or not just now."""
        self._done: list[_Change] = []
        self._undone: list[_Change] = []

    @property
    def can_undo(self) -> bool:
        return self._is_current(self._done) or self._recorder.position > self._floor

    @property
    def can_redo(self) -> bool:
        return self._is_current(self._undone)

    def undo(self) -> str:
        """Take back the last correction, or else the last step. Says what it did."""
        if not self.can_undo:
            raise UsageError("there is nothing to undo")
        if not self.can_redo:
            self._undone.clear()
        recorder = self._recorder
        if self._is_current(self._done):
            return f"Took back {self._revert(self._done, self._undone)}."
        title = f"step {recorder.position}, {recorder.steps[recorder.position - 1].caption}"
        with self._alignment.through("a step was taken back"), self._kept(self._undone, title, is_step=True):
            recorder.delete(recorder.position - 1)
        return f"Took back {title}."

    def redo(self) -> str:
        if not self.can_redo:
            raise UsageError("there is nothing to redo")
        return f"Brought back {self._revert(self._undone, [] if self._undone[-1].is_step else self._done)}."

    def delete(self, index: int) -> str:
        title = f"step {index + 1}, {self._recorder.step(index).caption}"
        with self._alignment.through("a step was deleted"), self.correcting(f"the deletion of {title}"):
            self._recorder.delete(index)
            self._floor -= index < self._floor
        return f"Deleted {title}."

    @contextmanager
    def correcting(self, title: str) -> Iterator[None]:
        """Around a change to the files that undo can take back."""
        with self._kept(self._done, title):
            yield
        self._undone.clear()

    @contextmanager
    def retyping(self) -> Iterator[None]:
        """Around typing, which may take the place of the last step. If that one typed too, undo brings it back."""
        recorder, changes = self._recorder, list[_Change]()
        position = recorder.position
        follows_typing = position > 0 and isinstance(recorder.steps[position - 1], Type)
        with self._kept(changes, f"the new text of step {position}") if follows_typing else nullcontext():
            yield
        if recorder.position == position:
            self._done += changes

    def forget(self) -> None:
        """Drop undo and redo, since older versions of the files hold what must not come back."""
        self._done.clear()
        self._undone.clear()

    def move_to(self, position: int) -> None:
        """New steps go in after this many."""
        if position != self._recorder.position:
            self._floor = self._recorder.position = position

    def reload(self) -> None:
        """Read the files again, after something else has changed them."""
        recorder, count = self._recorder, len(self._recorder.steps)
        with self._alignment.through("the file was edited"):
            recorder.reload()
            self.forget()
            if len(recorder.steps) != count:
                was_at_end = recorder.position == count
                self.move_to(len(recorder.steps) if was_at_end else min(recorder.position, len(recorder.steps)))

    def _is_current(self, changes: list[_Change]) -> bool:
        return bool(changes) and changes[-1].result == self._recorder.writer.content

    @contextmanager
    def _kept(self, changes: list[_Change], title: str, *, is_step: bool = False) -> Iterator[None]:
        recorder = self._recorder
        files, privacy = recorder.writer.backup(), recorder.settings.privacy
        state = recorder.position, self._floor, recorder.registry.learnt
        yield
        now = recorder.writer.backup()
        lost = {path: content for path, content in files.items() if now.get(path) != content}
        privacies = privacy, recorder.settings.privacy
        changes.append(_Change(title, is_step, lost, privacies, *state, recorder.writer.content))

    def _revert(self, source: list[_Change], opposite: list[_Change]) -> str:
        recorder, change = self._recorder, source[-1]
        before, after = change.privacy
        alignment = self._alignment
        following = alignment.through("the steps before it were changed") if before == after else alignment.keeping()
        with following, self._kept(opposite, change.title):
            recorder.writer.restore(change.files)
            recorder.settings = replace(recorder.settings, privacy=swap(recorder.settings, after, before))
            recorder.reload()
            recorder.position, self._floor = change.position, change.floor
            if change.secrets_known != recorder.registry.learnt:
                recorder.mask_stored()
        source.pop()
        return change.title
