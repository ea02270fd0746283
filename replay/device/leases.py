"""Keep two workers or processes of one machine off one device. The system frees a lease whose holder dies."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from replay.base.errors import DeviceError
from replay.base.files import file_name, state_folder
from replay.device.specs import Address


class Busy(DeviceError):
    """Another worker or process holds the device."""


class Lease:
    def __init__(self, server: Address | None, name: str) -> None:
        """A lease on the serial `name` of a server; or, with no server, on the phone whose identity is `name`."""
        digest = hashlib.sha256(f"{server}/{name}".encode()).hexdigest()[:12]
        stem = f"{file_name(name) if server else 'phone'}-{digest}"
        self._folder = state_folder()
        self.backup = self._folder / f"{stem}.json"
        self._note = self._folder / f"{stem}.holder"
        self._lock_file = self._folder / f"{stem}.lock"

    @contextmanager
    def hold(self, name: str, seconds: float, on_wait: Callable[[str], None] | None = None) -> Iterator[None]:
        # One thread may open a device and another close it.
        lock = FileLock(self._lock_file, thread_local=False)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(timeout=0)
            except Timeout:
                if on_wait and seconds:
                    on_wait(f"waiting up to {seconds:g} s for {name}, which is in use by {self._noted()}")
                lock.acquire(timeout=seconds)
        except Timeout:
            waited = f" (waited {seconds:g} s)" if seconds else ""
            raise Busy(f"{name} is in use by {self._noted()}{waited}") from None
        except OSError as error:
            raise DeviceError(
                f"cannot keep a lease in {self._folder}: {error.strerror}; set REPLAY_STATE_DIR to another folder"
            ) from None
        try:
            with suppress(OSError):
                self._note.write_text(_this_process(), encoding="utf-8", errors="replace")
            yield
        finally:
            with suppress(OSError):
                self._note.unlink()
            lock.release()

    def holder(self) -> str:
        """Who holds it; empty if nobody does."""
        if not self._note.exists():
            return ""
        try:
            with FileLock(self._lock_file, timeout=0):
                return ""
        except OSError:
            return self._noted()

    def _noted(self) -> str:
        with suppress(OSError):
            if note := self._note.read_text(encoding="utf-8", errors="replace"):
                return note
        return "another process"


def _this_process() -> str:
    # Not the command line, which may hold secrets.
    worker = os.environ.get("PYTEST_XDIST_WORKER")
    program = f"pytest worker {worker}" if worker else Path(sys.argv[0]).name
    return f"process {os.getpid()} ({program}) since {datetime.now():%H:%M:%S}"
