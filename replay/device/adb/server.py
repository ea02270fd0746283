"""An adb server, through adbutils' connections, with a deadline on every exchange."""

import io
import os
import re
import shutil
import socket
import subprocess
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import adbutils

from replay.base.compat import adb_client_class
from replay.base.deadline import Deadline
from replay.base.errors import DeviceError
from replay.device.adb.outputs import ListedDevice, parse_devices
from replay.device.failures import NoAnswer, Silence, Unreachable
from replay.device.specs import Address

_HOST_SECONDS = 15
_LONGEST_REQUEST = 0xFFFF
_LARGEST_ANSWER = 200_000_000


class Refused(NoAnswer):
    """The adb server answered FAIL."""


class Channel(io.RawIOBase):
    """One connection to the server. The deadline bounds the whole exchange, however slowly bytes trickle in."""

    def __init__(self, connection: socket.socket, deadline: Deadline) -> None:
        self._socket = connection
        self.deadline: Deadline | None = deadline

    def close(self) -> None:
        # Closing alone would not wake a thread that is blocked in reading.
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def request(self, service: str) -> None:
        payload = service.encode(errors="replace")
        if len(payload) > _LONGEST_REQUEST:
            raise DeviceError(f"a command is longer than adb's limit of {_LONGEST_REQUEST:,} bytes")
        self.send(b"%04x%b" % (len(payload), payload))
        status = self.exactly(4)
        if status == b"FAIL":
            raise Refused(self.block())
        if status != b"OKAY":
            raise NoAnswer("the answer was not adb's")

    def send(self, content: bytes) -> None:
        try:
            self._arm()
            self._socket.sendall(content)
        except OSError as error:
            raise self._failure(error) from None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        """The number of bytes read; 0 once the other side has closed."""
        try:
            self._arm()
            return self._socket.recv_into(buffer)
        except OSError as error:
            raise self._failure(error) from None

    def makefile(self, _mode: str = "rb") -> io.BufferedReader:
        return io.BufferedReader(self)

    def exactly(self, count: int) -> bytes:
        if count > _LARGEST_ANSWER:
            raise NoAnswer("the answer was garbled")
        missing = content = memoryview(bytearray(count))
        while missing:
            if not (received := self.readinto(missing)):
                raise NoAnswer("the connection closed in mid-answer")
            missing = missing[received:]
        return bytes(content)

    def block(self) -> str:
        length = self.exactly(4)
        if not re.fullmatch(rb"[0-9a-fA-F]{4}", length):
            raise NoAnswer("the answer was not adb's")
        return self.exactly(int(length, 16)).decode(errors="replace")

    def _arm(self) -> None:
        left = self.deadline.left if self.deadline else None
        if left == 0:
            raise TimeoutError
        self._socket.settimeout(left)

    def _failure(self, error: OSError) -> NoAnswer:
        if isinstance(error, TimeoutError) and self.deadline:
            return Silence(f"no answer came within {self.deadline.seconds:g} s")
        return NoAnswer("the connection was lost")


@dataclass(frozen=True)
class AdbServer:
    address: Address
    start: Callable[[], None] | None = field(default=None, compare=False)
    """Starts the server when nothing listens. Another host's has none."""

    @property
    def client(self) -> adbutils.AdbClient:
        return adb_client_class()(*self.address)

    def open(self, deadline: Deadline) -> Channel:
        try:
            return Channel(self.client.make_connection().conn, deadline)
        except (adbutils.AdbError, OSError, UnicodeError):
            raise Unreachable(f"no adb server answers at {self.address}") from None

    def devices(self) -> list[ListedDevice]:
        return parse_devices(self._ask("host:devices-l"))

    def state(self, serial: str) -> str | None:
        return next((device.state for device in self.devices() if device.serial == serial), None)

    def connect(self, serial: str) -> str:
        """Run `adb connect`, and return adb's message. A failure shows only in that message."""
        return self._ask(f"host:connect:{serial}")

    def disconnect(self, serial: str) -> None:
        with suppress(NoAnswer), self.open(Deadline(_HOST_SECONDS)) as channel:
            channel.request(f"host:disconnect:{serial}")

    def _ask(self, service: str) -> str:
        try:
            channel = self.open(Deadline(_HOST_SECONDS))
        except Unreachable:
            if not self.start:
                raise
            self.start()
            channel = self.open(Deadline(_HOST_SECONDS))
        with channel:
            try:
                channel.request(service)
                return channel.block()
            except NoAnswer as failure:
                raise Unreachable(f"the adb server at {self.address} failed: {failure}") from None


def server_at(address: Address) -> AdbServer:
    """The user's adb server at this address. A local one is started if need be, as by any adb command."""

    def start() -> None:
        command = [find_adb(prefer_bundled=False), "-P", str(address.port), "start-server"]
        quiet = subprocess.DEVNULL
        with suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, timeout=_HOST_SECONDS, check=False)

    return AdbServer(address, start if address.local else None)


def find_adb(*, prefer_bundled: bool) -> str:
    """The path of an adb that runs.

    The user's server should come from their own adb, since one of another version would restart it.
    """
    bundled = [shutil.which("adb", path=Path(adbutils.__file__).parent / "binaries")]
    system = [shutil.which("adb"), *(shutil.which("adb", path=sdk / "platform-tools") for sdk in _sdk_folders())]
    chosen = os.environ.get("ADBUTILS_ADB_PATH")
    for candidate in [chosen] if chosen else bundled + system if prefer_bundled else system + bundled:
        if candidate and _runs(candidate):
            return candidate
    problem = f"ADBUTILS_ADB_PATH names {chosen}, which does not run" if chosen else "adb was not found"
    raise DeviceError(
        f"{problem}. Install Android's platform tools (`brew install android-platform-tools`, `apt install adb`, "
        "or https://developer.android.com/tools/releases/platform-tools) and put adb on the PATH"
    )


def _sdk_folders() -> list[Path]:
    """Where the SDK may be: the folders that variables name, then the usual ones on macOS, Linux and Windows.

    Android Studio sets no variable.
    """
    folders = [Path(sdk) for name in ("ANDROID_HOME", "ANDROID_SDK_ROOT") if (sdk := os.environ.get(name))]
    folders += [Path.home() / "Library/Android/sdk", Path.home() / "Android/Sdk"]
    return folders + [Path(data, "Android/Sdk") for data in filter(None, [os.environ.get("LOCALAPPDATA")])]


def _runs(adb: str) -> bool:
    try:
        return subprocess.run([adb, "version"], capture_output=True, timeout=_HOST_SECONDS).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False
