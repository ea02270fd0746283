"""The devices of a run, of which each process holds one. It never waits while it holds one, so none can deadlock."""

import hashlib
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress

from replay import virtual
from replay.base.deadline import Deadline
from replay.base.errors import DeviceError, ReplayError
from replay.device.android import AndroidDevice
from replay.device.leases import Busy
from replay.device.pool import DevicePool, Phone
from replay.device.timeouts import Timeouts
from replay.plugin.board import Board

_POLL_SECONDS = 0.25
# A device that would not open is left alone for this many times as long as the attempt took. So one that is plugged
# in again is back for the next test, and one that hangs costs a run a tenth of its time at most.
_REST_FACTOR = 10


def expand(specs: Sequence[str]) -> list[str]:
    """A name for each device meant. One that cannot be reached keeps its name, and its own tests say why."""
    names: list[str] = []
    with DevicePool() as pool:
        for spec in specs:
            try:
                names += pool.resolve([spec])
            except ReplayError:
                names.append(spec)
    return list(dict.fromkeys(names))


class Shelf:
    def __init__(self, board: Board, tell: Callable[[str], None], timeouts: Timeouts | None = None) -> None:
        self._board = board
        self._tell = tell
        self._timeouts = timeouts or Timeouts()
        self._pool = DevicePool(_start_virtual, timeouts=self._timeouts)
        self._held: tuple[str, AndroidDevice] | None = None
        self._resting: dict[str, tuple[Deadline, DeviceError]] = {}

    def take(self, names: Sequence[str]) -> AndroidDevice:
        """The first of these that is free, or already held. "" is the only attached device."""
        began, deadline = time.monotonic(), Deadline(self._timeouts.lease)
        told = False
        while True:
            busy: dict[str, Busy] = {}
            for name in names:
                try:
                    return self._open(name)
                except Busy as error:
                    busy[name] = error
                except DeviceError:
                    continue
            self.release()
            if not busy:
                raise DeviceError("\n".join(str(self._resting[name][1]) for name in names))
            if any(self._board.get(_note(name)) for name in busy):
                # Another worker of this run has it, and lets go when its tests are done, however long they take.
                deadline = Deadline(self._timeouts.lease)
            elif deadline.passed:
                for name, refusal in busy.items():
                    self._rest(name, began, DeviceError(f"{refusal} (waited {deadline.seconds:g} s)"))
            elif not told:
                told = True
                self._tell(f"waiting up to {deadline.seconds:g} s: {next(iter(busy.values()))}")
            time.sleep(_POLL_SECONDS)

    def release(self) -> None:
        """Put the device back as it was, and end its lease."""
        if self._held:
            (name, device), self._held = self._held, None
            self._board.put(_note(name), False)
            with suppress(DeviceError):
                device.close()

    def close(self) -> None:
        with self._pool:
            self.release()

    def _open(self, name: str) -> AndroidDevice:
        if self._held and self._held[0] == name:
            return self._held[1]
        if name in self._resting and not self._resting[name][0].passed:
            raise self._resting[name][1]
        began = time.monotonic()
        try:
            device = self._pool.open(name, wait=0)
        except Busy:
            raise
        except DeviceError as error:
            self._rest(name, began, error)
            raise
        self.release()
        self._held = name, device
        self._board.put(_note(name), True)
        return device

    def _rest(self, name: str, began: float, error: DeviceError) -> None:
        self._resting[name] = Deadline((time.monotonic() - began) * _REST_FACTOR), error


def _note(name: str) -> str:
    return f"held-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:16]}"


def _start_virtual(name: str) -> AbstractContextManager[Phone]:
    return virtual.start(name)
