"""Keep two hosts off one phone. A claim is a process on the phone, which ends with its host's connection."""

import hashlib
import platform
import re
from collections.abc import Callable

from replay.base.deadline import Deadline
from replay.base.files import state_folder
from replay.device.adb.link import Lines, Link
from replay.device.android.automator.programs import process_ids
from replay.device.leases import Busy

_MARK = "replay_host_"


class Claim:
    def __init__(self, link: Link) -> None:
        self._link = link
        # Processes with the same key share their leases, so a claim with our key is one that lost its connection.
        self._host = hashlib.sha256(f"{platform.node()} {state_folder()}".encode(errors="replace")).hexdigest()[:12]
        self._stream: Lines | None = None

    def wait_and_take(self, seconds: float, on_wait: Callable[[str], None] | None) -> None:
        def is_free() -> bool:
            return self._link.insist(self._hosts) <= {self._host}

        if seconds and not is_free():
            if on_wait:
                on_wait(f"waiting up to {seconds:g} s for {self._link.name}, which is in use by another host or user")
            Deadline(seconds).wait_for(is_free, pause=0.5)
        self._link.insist(self.take)

    def take(self) -> None:
        """Claim the phone until the link is closed, or again after a lost connection. Raises Busy if another has it."""
        hosts = self._hosts()
        if hosts - {self._host}:
            raise Busy(f"{self._link.name} is in use by another host or user; if that run is over, restart the phone")
        if not (self._stream and hosts):
            self._stream = self._link.stream(["read", f"{_MARK}{self._host}"])

    def _hosts(self) -> set[str]:
        lines = [f"/proc/{pid}/cmdline" for pid in process_ids(self._link, _MARK)]
        return set(re.findall(rf"{_MARK}([0-9a-f]+)", self._link.run_once(["cat", *lines]).text if lines else ""))
