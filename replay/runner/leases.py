"""A worker's lease. It holds one device at a time, and never waits while it holds one, so workers cannot deadlock."""

import hashlib
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from replay.base.deadline import Deadline
from replay.base.errors import DeviceError
from replay.device.leases import Busy
from replay.device.pool import DevicePool
from replay.device.protocol import Device
from replay.device.timeouts import Timeouts
from replay.runner.shared import SharedState

_POLL_SECONDS = 0.25
# A device that would not open is left alone for this many times as long as the attempt took. So one that is plugged
# in again is back for the next test, and one that hangs costs a run a tenth of its time at most.
_REST_FACTOR = 10


class DeviceLeases:
    def __init__(
        self, pool: DevicePool, shared: SharedState, tell: Callable[[str], None], stop: threading.Event
    ) -> None:
        self._pool = pool
        self._shared = shared
        self._tell = tell
        self._stop = stop
        self._held: tuple[str, Device] | None = None
        self._resting: dict[str, tuple[Deadline, DeviceError]] = {}

    def take(self, names: Sequence[str]) -> Device:
        """The first of these devices that is free or already held, waiting if all are busy.

        "" is the only one attached.
        """
        began, deadline = time.monotonic(), Deadline(Timeouts.lease)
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
            if any(self._shared.get(_held_key(name)) for name in busy):
                # Another worker of this run has it, and lets go when its tests are done, however long they take.
                deadline = Deadline(Timeouts.lease)
            elif deadline.passed:
                for name, refusal in busy.items():
                    self._rest(name, began, DeviceError(f"{refusal} (waited {deadline.seconds:g} s)"))
            elif not told:
                told = True
                self._tell(f"waiting up to {deadline.seconds:g} s: {next(iter(busy.values()))}")
            if self._stop.wait(_POLL_SECONDS):
                raise KeyboardInterrupt

    def release(self) -> None:
        """Put the device back as it was, and end its lease."""
        if self._held:
            (name, device), self._held = self._held, None
            self._shared.put(_held_key(name), False)
            with suppress(DeviceError):
                device.close()

    def _open(self, name: str) -> Device:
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
        self._shared.put(_held_key(name), True)
        return device

    def _rest(self, name: str, began: float, error: DeviceError) -> None:
        self._resting[name] = Deadline((time.monotonic() - began) * _REST_FACTOR), error


def _held_key(name: str) -> str:
    return f"held-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:16]}"
