"""The version of an installed app."""

import re

from replay.device.protocol import Device, ShellDevice


def app_version(device: Device, package: str) -> str:
    """Its `versionName`; empty if it is not installed, or the device has no shell to ask."""
    listing = device.shell(["dumpsys", "package", package]) if isinstance(device, ShellDevice) else ""
    # An updated system app is listed again further down, in the version that it came with.
    found = re.search(r"^ *versionName=(.*)$", listing, re.MULTILINE)
    return found[1].strip() if found and found[1].strip() != "null" else ""
