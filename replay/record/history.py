"""Corrections to a recording: deleting steps, and undo. They change the files, and leave the device as it is."""

from dataclasses import dataclass

from replay.base.errors import UsageError
from replay.record.recorder import Recorder
from replay.record.writer import Backup


@dataclass(frozen=True)
class _Correction:
    """All that it takes to go back to how things were before it."""

    files: Backup
    position: int
    floor: int
    result: bytes
    """The scenario as the correction left it. It can be taken back only from there."""


class History:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._floor = recorder.position
        """Undo takes back no step before this one: those were not recorded here, or not just now."""
        self._done: list[_Correction] = []

    @property
    def can_undo(self) -> bool:
        return self._is_current(self._done) or self._recorder.position > self._floor

    def undo(self) -> str:
        """Take back the last deletion, or else the last step. Says what it did."""
        if self._is_current(self._done):
            self._restore(self._done.pop())
            return "The deleted step is back."
        if not self.can_undo:
            raise UsageError("there is nothing to undo")
        return f"Took back {self._recorder.delete(self._recorder.position - 1).caption}."

    def delete(self, index: int) -> None:
        recorder = self._recorder
        before = recorder.writer.backup(), recorder.position, self._floor
        recorder.delete(index)
        self._floor -= index < self._floor
        self._done.append(_Correction(*before, recorder.writer.content))

    def move_to(self, position: int) -> None:
        """New steps go in after this many."""
        if position != self._recorder.position:
            self._floor = self._recorder.position = position

    def reload(self) -> None:
        """Something else has changed the files. Older versions may hold what has been masked since."""
        recorder, count = self._recorder, len(self._recorder.steps)
        recorder.reload()
        self._done.clear()
        if len(recorder.steps) != count:
            was_at_end = recorder.position == count
            self.move_to(len(recorder.steps) if was_at_end else min(recorder.position, len(recorder.steps)))

    def _is_current(self, corrections: list[_Correction]) -> bool:
        return bool(corrections) and corrections[-1].result == self._recorder.writer.content

    def _restore(self, correction: _Correction) -> None:
        self._recorder.writer.restore(correction.files)
        self._recorder.reload()
        self._recorder.position, self._floor = correction.position, correction.floor
