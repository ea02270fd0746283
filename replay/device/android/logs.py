"""The device's log since a scenario began, and the crashes and hangs in it."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from replay.base.errors import DeviceError
from replay.device.adb.link import Link
from replay.device.android.automator.client import LOG_TAGS
from replay.device.protocol import Trouble

LOGCAT = ("logcat", "-d", "-v", "epoch", "-b", "main", "-b", "system", "-b", "crash")
_TROUBLE_FILTER = ("AndroidRuntime:E", "ActivityManager:E", "DEBUG:F", "*:S")
# In the format `epoch`, or in `threadtime`.
_LINE = re.compile(r" *((?:\d{1,12}|\d\d-\d\d \d\d:\d\d:\d\d)\.\d{3})\d* +(\d+) +\d+ [VDIWEF] (.*?) *: ?(.*)")
# These repeat our own requests, and so whatever was typed or passed to a launch.
ECHOING_TAGS = frozenset({*LOG_TAGS, "adbd"})
KEPT_LINES = 2000
_TROUBLE_LINES = 200
_SIGNS = {
    "AndroidRuntime": re.compile(r"Process: ([^\s,]+), PID"),
    "DEBUG": re.compile(r">>> (\S+) <<<"),
    "ActivityManager": re.compile(r"^ANR in (\S+)"),
}


class LogLine(NamedTuple):
    stamp: str
    pid: str
    tag: str
    message: str
    line: str


class Logcat:
    """Reads the log from a timestamp on. The log is never cleared, since other tools may be reading it."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._package = ""
        self._since = "0.000"

    def watch(self, package: str) -> None:
        stamps = [entry.stamp for entry in parse_log(self._link.run(*LOGCAT, "-t", "1").text)]
        self._since = max(stamps, key=float, default=self._since)
        self._package = package

    def trouble(self) -> Trouble | None:
        if not self._package:
            return None
        text = self._link.run(*LOGCAT, "-T", self._since, *_TROUBLE_FILTER).text
        return find_trouble(self._recent(text), self._package)

    def tail(self) -> str:
        try:
            text = self._link.run_once([*LOGCAT, "-t", str(KEPT_LINES)]).text
        except DeviceError:
            return ""
        return "\n".join(entry.line for entry in self._recent(text) if entry.tag not in ECHOING_TAGS)

    def _recent(self, text: str) -> list[LogLine]:
        return [entry for entry in parse_log(text) if float(entry.stamp) > float(self._since)]


def parse_log(text: str) -> Iterator[LogLine]:
    for line in text.split("\n"):
        if found := _LINE.fullmatch(line.rstrip("\r")):
            yield LogLine(found[1], found[2], found[3], found[4], found[0].strip())


def find_trouble(entries: list[LogLine], package: str) -> Trouble | None:
    """The first Java crash, native crash or ANR in any of the app's processes."""
    return next((one for one in troubles_in(entries) if one.process.partition(":")[0] == package), None)


def troubles_in(entries: list[LogLine]) -> Iterator[Trouble]:
    for position, entry in enumerate(entries):
        found = _SIGNS[entry.tag].search(entry.message) if entry.tag in _SIGNS else None
        if found:
            # A Java crash names its thread on the line before.
            start = max(position - 1, 0) if entry.tag == "AndroidRuntime" else position
            report = (other.message for other in entries[start:] if (other.pid, other.tag) == (entry.pid, entry.tag))
            log = "\n".join(islice(report, _TROUBLE_LINES))
            yield Trouble("anr" if entry.tag == "ActivityManager" else "crash", found[1], log)
