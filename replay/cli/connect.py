"""The `--device` argument, and opening what it names. The driver is imported only when a device is wanted."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from replay.base.text import printable

if TYPE_CHECKING:
    from replay.device.adb.link import Relay
    from replay.device.pool import DevicePool, Phone
    from replay.device.protocol import Device

_FORMS = "an adb serial, HOST:PORT, adb://HOST[:PORT]/SERIAL, appium[+https]://HOST[:PORT] or virtual:PROFILE[+FAULT]"


def add_device_argument(parser: argparse.ArgumentParser, *, several: bool = False) -> None:
    """Add `--device`. `arguments.device` is then a name or None; with `several`, a list of names."""
    if several:
        summary = f"{_FORMS}, or `all`; may be repeated (default: the only attached device)"
        parser.add_argument("-d", "--device", action="append", default=[], help=summary)
    else:
        parser.add_argument("-d", "--device", help=f"{_FORMS} (default: the only attached device)")


def device_pool(relay: "Relay | None" = None, project: Path = Path()) -> "DevicePool":
    """A pool that can start virtual phones, and says when it waits for a device. Use it in a `with`."""
    from replay.device.adb.link import directly
    from replay.device.pool import DevicePool

    return DevicePool(_start_virtual, on_wait=_tell, relay=relay or directly, project=project)


@contextmanager
def open_device(spec: str | None, *, steady: bool = True, project: Path = Path()) -> "Iterator[Device]":
    with device_pool(project=project) as pool:
        yield pool.open(spec or "", steady=steady, attended=True)


def usual_app(device: str) -> str | None:
    """The shop's package on a virtual phone, which has no other app to test; None on any other device."""
    if not device.startswith("virtual:"):
        return None
    from replay import virtual

    return virtual.PACKAGE


def _start_virtual(name: str) -> "AbstractContextManager[Phone]":
    from replay import virtual

    return virtual.start(name)


def _tell(message: str) -> None:
    print(f"replay: {printable(message)}", file=sys.stderr)
