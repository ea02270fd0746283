"""The resource tables of an installed package."""

from replay.device.link import Link
from replay.device.packages import pm

# Android's own table is some 30 MB, which a slow link takes a while over.
_SECONDS = 120


def apk_paths(link: Link, package: str) -> tuple[str, ...]:
    """Its base and its splits. They change with each installation, and so tell one build from another."""
    listed = pm(link, "path", package).text.splitlines()
    return tuple(line.strip().removeprefix("package:") for line in listed if line.startswith("package:"))


def resource_table(link: Link, apk: str) -> bytes:
    """Empty for a split of native code, and before Android 9, which has no `unzip`."""
    output = link.insist(lambda: link.run_once(["unzip", "-p", apk, "resources.arsc"], seconds=_SECONDS))
    return b"" if output.status else output.content
