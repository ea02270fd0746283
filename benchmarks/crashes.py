"""Stop each command that writes at random moments, and see that the project is whole afterwards.

    python -m benchmarks.crashes [COMMAND...] [--kills 100] [--others 25]

A moment is one of the command's writes, renames or deletions, and up to 2 ms more. Then one of three things happens:
the process dies with no chance to tidy up, it gets Ctrl-C, or the disk is full from there on. A full disk is simulated:
the kernel's limit on file size cuts every write short, and no folder can be made.

Afterwards `replay check` must pass, each file must hold its old content or its new, and a command that needs no device
must finish its work when it is given again.
"""

import argparse
import errno
import multiprocessing
import os
import pkgutil
import random
import re
import resource
import shutil
import signal
import socket
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import Literal
from urllib.error import URLError

import replay
from benchmarks.terminal import Terminal
from benchmarks.writing_commands import COMMANDS, RESULTS, Command, lay_out_project, quietly
from replay import virtual
from replay.base.files import HALF_WRITTEN
from replay.cli.main import main as replay_main
from replay.device.adb.local_server import shared_server
from replay.results.folders import saved_runs
from replay.results.reader import read_run

Mishap = Literal["kill", "Ctrl-C", "full disk"]
Files = dict[str, bytes]


@dataclass(frozen=True)
class Moment:
    mishap: Mishap
    operation: int
    share: float
    """Of the 2 ms that may pass, or of the 2,000 bytes that a file may still hold."""


def _victim(words: list[str], folder: Path, watched: str, moment: Moment | None, terminal: socket.socket) -> None:
    """The command's own process. It prints a zero byte for each operation, and a one when the mishap comes."""
    os.chdir(folder)
    for number in (0, 1, 2):
        os.dup2(terminal.fileno(), number)
    sys.stdin, sys.stdout, sys.stderr = open(0), open(1, "w", 1), open(2, "w", 1)  # noqa: SIM115 - until the end
    sys.argv = ["replay", *words]
    count = 0

    def strike(*_: object) -> None:
        terminal.send(b"\1")
        signal.raise_signal(signal.SIGINT)

    def watch(event: str, arguments: tuple[object, ...]) -> None:
        nonlocal count
        writes = event == "open" and isinstance(arguments[2], int) and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if not (writes or event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir")):
            return
        path = os.path.abspath(str(arguments[0]))  # noqa: PTH100 - resolving would be audited too
        if not re.match(watched, path):
            return
        count += 1
        terminal.send(b"\0")
        if moment and count == moment.operation:
            if moment.mishap == "full disk":
                resource.setrlimit(resource.RLIMIT_FSIZE, (int(moment.share**4 * 2000),) * 2)
                terminal.send(b"\1")
            else:
                signal.setitimer(signal.ITIMER_REAL, 1e-6 + moment.share * 0.002)
        is_full = moment and moment.mishap == "full disk" and count >= moment.operation
        if is_full and event == "os.mkdir" and not Path(path).exists():
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), path)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Left to its default, SIGALRM ends a process exactly as SIGKILL does.
    signal.signal(signal.SIGALRM, strike if moment and moment.mishap == "Ctrl-C" else signal.SIG_DFL)
    sys.addaudithook(watch)
    status = replay_main()
    signal.setitimer(signal.ITIMER_REAL, 0)
    sys.exit(status)


class Trial:
    """One command, with the project as it is before and after an undisturbed run."""

    def __init__(self, command: Command, work: Path, phone: virtual.VirtualPhone) -> None:
        self._command, self._phone = command, phone
        self._start, self._folder = work / "start", work / "project"
        self._start.mkdir(parents=True)
        with chdir(self._start):
            lay_out_project()
            command.prepare()
        self._old = _files(self._start)
        status, printed = self._run(None)
        assert status == 0, printed
        self._operations, self._new = printed.count("\0"), _files(self._folder)
        assert command.of_results or self._new != self._old, "the command changed nothing"
        self._judged: dict[frozenset[tuple[str, bytes]], str] = {}

    def problem_after(self, mishap: Mishap, choose: random.Random) -> str:
        """Empty if all is well. A moment that the command does not live to see is drawn again."""
        for _ in range(10):
            moment = Moment(mishap, choose.randint(1, self._operations), choose.random())
            status, printed = self._run(moment)
            if status == -signal.SIGALRM or "\1" in printed:
                break
        else:
            return f"the mishap never came: {printed[-500:]}"
        files = _files(self._folder)
        if "Traceback" in printed and mishap == "full disk":
            return f"{moment}: {printed[-1500:]}"
        if status == 0 and mishap == "full disk" and _work(files) != _work(self._new):
            return f"{moment}: it did not do its work, and reported success: {printed[-500:]}"
        state = frozenset(files.items())
        if state not in self._judged or self._command.of_results:
            with chdir(self._folder):
                self._judged[state] = self._problem_with(files)
        return self._judged[state] and f"{moment}: {self._judged[state]}"

    @property
    def states(self) -> int:
        return len(self._judged)

    def _problem_with(self, files: Files) -> str:
        status, printed = quietly("check")
        if status:
            return printed
        for name in self._old.keys() | self._new.keys():
            old, new, now = self._old.get(name), self._new.get(name), files.get(name)
            is_growing = self._command.grows and now and new and new.startswith(now)
            if now not in (old, new) and not is_growing:
                return f"{name} is neither the old file nor the new"
        for run in saved_runs(Path(RESULTS)) if self._command.of_results else ():
            if len(read_run(run).results) < self._command.copies_results:
                return f"{run} lacks results, and nothing says so"
            status, printed = quietly(f"report --no-open {run}")
            if status:
                return printed
        if not self._command.needs_phone:
            status, printed = quietly(self._command.words)
            if status or _work(_files(self._folder)) != _work(self._new):
                return f"the command does not finish its work when it is given again: {printed}"
        return ""

    def _run(self, moment: Moment | None) -> tuple[int, str]:
        shutil.rmtree(self._folder, ignore_errors=True)
        shutil.copytree(self._start, self._folder)
        words = self._command.words.split()
        if self._command.needs_phone:
            words += ["--device", self._phone.address]
        watched = re.escape(f"{self._folder}/") + ("" if self._command.of_results else f"(?!{RESULTS})")
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(_modules())
        ours, theirs = socket.socketpair()
        process = context.Process(target=_victim, args=(words, self._folder, watched, moment, theirs))
        process.start()
        theirs.close()
        assert process.pid
        terminal = Terminal(ours, process.pid)
        try:
            with suppress(ConnectionError, ProcessLookupError, URLError, HTTPException):  # It has died.
                self._command.user(terminal, self._phone)
            terminal.read_to_end()
        finally:
            process.join(10)
            process.kill()
        return process.exitcode or int(terminal.told_of_error), terminal.printed


def _modules() -> list[str]:
    """They are imported once, and each victim is a fork."""
    ours = (module.name for module in pkgutil.walk_packages(replay.__path__, "replay."))
    return [__name__, "adbutils", "numpy", *(name for name in ours if not re.search("__main__|plugin|watchdog", name))]


def _files(folder: Path) -> Files:
    """A new snapshot's name differs from run to run, and `replay check` answers for what it holds."""
    paths = (path for path in folder.rglob("*") if path.is_file() and not HALF_WRITTEN.fullmatch(path.name))
    named = {path.relative_to(folder).as_posix(): path for path in paths}
    return {
        name: re.sub(rb"(snapshot: \w+)-\w+", rb"\1", path.read_bytes())
        for name, path in named.items()
        if not name.startswith(RESULTS)
    }


def _work(files: Files) -> Files:
    """Without the trees and pictures, of which unused ones may be left over."""
    return {name: content for name, content in files.items() if not re.match(r"snapshots/.*\.(gz|webp|json)$", name)}


@contextmanager
def _phone_on_a_private_server(state: Path) -> Iterator[virtual.VirtualPhone]:
    with shared_server() as private, virtual.start("small") as phone:
        for name in ("ADB_SERVER_SOCKET", "ANDROID_ADB_SERVER_ADDRESS", "ANDROID_ADB_SERVER_HOST"):
            os.environ.pop(name, None)
        os.environ.update(ANDROID_ADB_SERVER_PORT=str(private.server.address.port), REPLAY_STATE_DIR=str(state))
        private.server.connect(phone.address)
        yield phone


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("commands", nargs="*", metavar="COMMAND", help=", ".join(COMMANDS))
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--others", type=int, default=25, help="how often Ctrl-C comes, and how often the disk fills")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    counts: dict[Mishap, int] = {"kill": arguments.kills, "Ctrl-C": arguments.others, "full disk": arguments.others}
    harmed = 0
    with tempfile.TemporaryDirectory() as work, _phone_on_a_private_server(Path(work, "state")) as phone:
        for name in arguments.commands or COMMANDS:
            trial, whole = Trial(COMMANDS[name], Path(work, name).resolve(), phone), Counter[str]()
            for mishap, count in counts.items():
                choose = random.Random(f"{arguments.seed} {name} {mishap}")
                for problem in (trial.problem_after(mishap, choose) for _ in range(count)):
                    whole[mishap] += not problem
                    harmed += bool(problem)
                    if problem:
                        print(f"  {name}: {problem.strip()}", flush=True)
            shares = ", ".join(f"{mishap} {whole[mishap]}/{count}" for mishap, count in counts.items())
            print(f"{name:10} whole after {shares}; {trial.states} different states", flush=True)
    return 1 if harmed else 0


if __name__ == "__main__":
    sys.exit(main())
