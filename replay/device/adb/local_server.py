"""An adb server of our own for virtual phones, on a free loopback port."""

import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from replay.base.deadline import Deadline
from replay.base.errors import DeviceError
from replay.device.adb.server import AdbServer, find_adb
from replay.device.specs import Address

_WATCHDOG = Path(__file__).with_name("local_server_watchdog.py")
_START_SECONDS = 60


class LocalAdbServer:
    """A private adb server. It starts at once, and again on the same port whenever it is found gone."""

    def __init__(self) -> None:
        self._adb = find_adb(prefer_bundled=True)
        self._lock = threading.Lock()
        self._watchdog: subprocess.Popen[bytes] | None = None
        self._closed = False
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.server = AdbServer(Address(*probe.getsockname()), self.start)
        self.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self.stop()

    def start(self) -> None:
        with self._lock:
            if self._closed or self._listening():
                return
            self._dismiss()
            # In a session of its own, so that it outlasts Ctrl-C for long enough to tidy the phones.
            self._watchdog = watchdog = subprocess.Popen(
                [sys.executable, "-I", "-S", str(_WATCHDOG), self._adb, str(self.server.address.port)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            deadline = Deadline(_START_SECONDS)
            while not self._listening():
                if watchdog.poll() is not None or deadline.passed:
                    self._dismiss()
                    raise DeviceError(f"{self._adb} did not start as a server on {self.server.address}")
                time.sleep(0.01)

    def stop(self) -> None:
        with self._lock:
            self._dismiss()

    def _dismiss(self) -> None:
        if self._watchdog:
            # A byte as well as the end of the pipe, which a forked child could be holding open.
            self._watchdog.communicate(b"\n")
            self._watchdog = None

    def _listening(self) -> bool:
        with socket.socket() as probe:
            probe.settimeout(1)
            return probe.connect_ex(self.server.address) == 0


class _Shared:
    """One server for all the pools of a process, for as long as any of them needs it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._server: LocalAdbServer | None = None
        self._users = 0

    @contextmanager
    def use(self) -> Iterator[LocalAdbServer]:
        with self._lock:
            self._server = server = self._server or LocalAdbServer()
            self._users += 1
        try:
            yield server
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._server = None
                    server.__exit__()


shared_server = _Shared().use
