"""Which phone is behind a serial, and whether it is ready."""

import re
import time

from replay.base.deadline import Deadline
from replay.base.errors import DeviceError
from replay.device.adb.link import Link
from replay.device.adb.outputs import parse_properties

_LOCAL_EMULATOR = re.compile(r"emulator-(\d+)|(?:localhost|127\.0\.0\.1):(\d+)")


def await_boot(link: Link) -> None:
    """Wait until Android has finished starting. adb answers long before Android's services do."""
    deadline = Deadline(link.timeouts.boot)
    while link.run("getprop", "sys.boot_completed").text.strip() != "1":
        if deadline.passed:
            raise DeviceError(f"{link.name} has not finished starting Android after {deadline.seconds:g} s")
        time.sleep(0.2)


def current_user(link: Link) -> str:
    """The id of the user in the foreground. Android 7 has no such command, so the owner, "0", is assumed."""
    answer = link.run("am", "get-current-user").text.strip()
    return answer if answer.isdecimal() else "0"


def identity_of(link: Link) -> str:
    """A key for the phone that is the same by cable and by Wi-Fi, on any port. Wiping the phone changes it."""
    android_id = link.beside(lambda: link.run("settings", "--user", "0", "get", "secure", "android_id").text.strip())
    properties = parse_properties(link.run("getprop").text)
    serial_number = properties.get("ro.serialno", "")
    is_emulator = "1" in (properties.get("ro.kernel.qemu"), properties.get("ro.boot.qemu"))
    # Copies of one image share both numbers, so only their addresses tell them apart.
    place = f"{link.server.address}/{_emulator_address(link.serial)}" if is_emulator or not serial_number else ""
    return "/".join(filter(None, (serial_number, android_id.result(), place)))


def _emulator_address(serial: str) -> str:
    """A local emulator's adb port, such as 5555 for emulator-5554. Any other serial is returned as it is."""
    found = _LOCAL_EMULATOR.fullmatch(serial)
    return (found[2] or str(int(found[1]) + 1)) if found else serial
