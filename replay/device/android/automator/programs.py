"""The Java programs that run on the phone: uiautomator2's jar, with our own few classes from `dex/` ahead of it."""

import hashlib
import io
import re
import threading
from collections import deque
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from replay.base.deadline import Deadline
from replay.base.errors import DeviceError
from replay.device.adb.link import Link
from replay.device.failures import NoAnswer

_STOP_SECONDS = 2.0


class Program:
    """A program on the phone. It runs while its stream is open, and would block if nobody read its output."""

    def __init__(self, link: Link, main_class: str, *arguments: str, outlives_hang_up: bool = False) -> None:
        words = ["app_process", "/", main_class, *arguments]
        class_path = f"CLASSPATH={':'.join(_files())}"
        self._lines = link.stream(words, environment=class_path, outlives_hang_up=outlives_hang_up)
        self.ended = threading.Event()
        self._output: deque[str] = deque(maxlen=100)
        threading.Thread(target=self._drain, name="replay-program", daemon=True).start()

    @property
    def output(self) -> list[str]:
        return list(self._output.copy())

    @property
    def complaint(self) -> str:
        output = self.output
        errors = [line for line in output if "Exception" in line or "Error" in line]
        return (errors or output or ["it printed nothing"])[-1].strip()[:300]

    def hang_up(self) -> None:
        self._lines.close()

    def _drain(self) -> None:
        for line in self._lines:
            self._output.append(line)
        self.ended.set()


def install(link: Link) -> None:
    listed = link.run_once(["toybox", "md5sum", *_files()]).text
    for path, content in _files().items():
        if hashlib.md5(content, usedforsecurity=False).hexdigest() not in listed:
            link.push(io.BytesIO(content), path, link.timeouts.install)


def process_ids(link: Link, pattern: str) -> list[str]:
    """The ids of the processes whose command line fits the pattern, which must end in a plain character."""
    # The brackets keep it from matching the shell that looks for it.
    return re.findall(r"(?m)^\d+", link.run_once(["pgrep", "-f", f"{pattern[:-1]}[{pattern[-1]}]"]).text)


def kill_all(link: Link, main_class: str) -> None:
    """Kill every program with this main class.

    Closing a stream does not stop one that we did not start, or whose stream was lost with the network.
    """
    deadline = Deadline(_STOP_SECONDS)
    while pids := process_ids(link, main_class):
        if deadline.passed:
            raise NoAnswer(f"{main_class} cannot be stopped")
        link.run_once(["kill", "-9", *pids])


@cache
def _files() -> dict[str, bytes]:
    """The contents of the files to push, by their paths on the phone, in the order of the class path."""
    # Found without importing uiautomator2, which is slow.
    package = find_spec("uiautomator2")
    if not package or not package.origin:
        raise DeviceError("the uiautomator2 package is not installed")
    files = Path(__file__).with_name("dex") / "replay.dex", Path(package.origin).with_name("assets") / "u2.jar"
    return {f"/data/local/tmp/{file.name}": file.read_bytes() for file in files}
