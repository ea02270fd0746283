"""The ways to name a device."""

import os
import re
from dataclasses import dataclass
from typing import NamedTuple

from replay.base.errors import UsageError
from replay.base.text import quoted

VIRTUAL = "virtual:"
ALL = "all"
APPIUM = ("appium://", "appium+http://", "appium+https://")

_DEFAULT_PORT = 5037
_HOST = r"[\w.-]+"
_REMOTE = re.compile(rf"adb://({_HOST})(?::(\d{{1,5}}))?(?:/(.*))?", re.ASCII)
_NETWORK_SERIAL = re.compile(rf"(?:{_HOST}|\[[\w:.%]+\]):\d{{1,5}}", re.ASCII)


class Address(NamedTuple):
    """Where an adb server listens."""

    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    @property
    def local(self) -> bool:
        return self.host == "127.0.0.1"


@dataclass(frozen=True, slots=True)
class Spec:
    """A device that is not virtual."""

    server: Address
    serial: str
    """Empty for the server's only device, or `ALL`."""
    prefix: str = ""
    """What goes before a serial to name a device of the same server."""


def is_appium(text: str) -> bool:
    return text.lower().startswith(APPIUM)


def refuse_credentials(text: str) -> None:
    """Raise UsageError if a device's name holds credentials or a query.

    The name is shown and saved everywhere, so the error does not repeat it.
    """
    if re.match(r"(\S*://)?[^/@]*:[^/].*@|\s*(appium|http)\S*://.*[@?]", text, re.DOTALL | re.IGNORECASE):
        raise UsageError(
            "a device's name must hold no credentials and no query, since reports show it. Take out USER:KEY@, "
            "and set REPLAY_APPIUM_USER and REPLAY_APPIUM_KEY; write a token in the path as ${env:NAME}"
        )


def parse_spec(text: str) -> Spec:
    refuse_credentials(text)
    if found := _REMOTE.fullmatch(text):
        server = _address(found[1], found[2] or str(_DEFAULT_PORT), quoted(text))
        spec = Spec(server, found[3] or "", f"adb://{server}/")
    else:
        spec = Spec(default_server(), text)
    if "://" in spec.serial or not spec.serial.isprintable() or len(spec.serial) > 500:
        raise UsageError(
            f"{quoted(text)} does not name a device: give a serial, HOST:PORT, adb://HOST[:PORT]/SERIAL, "
            "appium://HOST[:PORT], appium+https://HOST/PATH or virtual:PROFILE"
        )
    return spec


def is_network_serial(serial: str) -> bool:
    """Whether adb reaches this device by `adb connect`."""
    return bool(_NETWORK_SERIAL.fullmatch(serial))


def default_server() -> Address:
    """The server that adb itself, or adbutils, would use."""
    if socket := os.environ.get("ADB_SERVER_SOCKET"):
        host, _, port = socket.removeprefix("tcp:").rpartition(":")
        return _address(host, port, "ADB_SERVER_SOCKET")
    host = os.environ.get("ANDROID_ADB_SERVER_ADDRESS") or os.environ.get("ANDROID_ADB_SERVER_HOST", "")
    return _address(host, os.environ.get("ANDROID_ADB_SERVER_PORT") or str(_DEFAULT_PORT), "ANDROID_ADB_SERVER_PORT")


def _address(host: str, port: str, source: str) -> Address:
    if not re.fullmatch(r"[0-9]{1,5}", port) or not 0 < int(port) < 65536:
        raise UsageError(f"{source} needs a TCP port from 1 to 65535, not {quoted(port)}")
    # One spelling, so that a device has one lease.
    return Address("127.0.0.1" if host.lower() in ("", "localhost") else host.lower(), int(port))
