"""The version of an installed app."""

import re

from replay.base.errors import UsageError
from replay.device.protocol import Device, shell_of


def app_version(device: Device, package: str) -> str:
    """Its `versionName`; empty if it is not installed, or the device has no shell to ask."""
    try:
        listing = shell_of(device).shell(["dumpsys", "package", package])
    except UsageError:  # A wrapper has the method even where its device has no shell.
        return ""
    # An updated system app is listed again further down, in the version that it came with.
    found = re.search(r"^ *versionName=(.*)$", listing, re.MULTILINE)
    return found[1].strip() if found and found[1].strip() != "null" else ""
