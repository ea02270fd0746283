"""The way to one device: its services and its shell, and mending the connection when it breaks."""

import shlex
import struct
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import BinaryIO, NamedTuple, TypeVar
from weakref import WeakSet

from replay.base.deadline import Deadline
from replay.base.errors import DeviceError, UsageError
from replay.device.adb.server import AdbServer, Channel
from replay.device.failures import NoAnswer, Unreachable
from replay.device.specs import is_network_serial
from replay.device.timeouts import Timeouts

T = TypeVar("T")
U = TypeVar("U")
Words = Sequence[str]

_SIDE_BY_SIDE = 8
# A device that has been waited for in vain gets only this long, so that each remaining test fails quickly.
_RECOVERY_ONCE_LOST = 2.0
_SYNC_CHUNK = 64 * 1024
_STDOUT, _STDERR, _EXIT = 1, 2, 3
_IGNORE_HANG_UP = "trap '' HUP; "


class Output(NamedTuple):
    content: bytes
    errors: str
    status: int

    @property
    def text(self) -> str:
        return self.content.decode(errors="replace")

    @property
    def everything(self) -> str:
        return (self.text + self.errors).strip()


Relay = Callable[[str, Callable[[], Output]], Output]
"""Is given each request and the way to get its answer, and returns the answer."""


def directly(_request: str, ask: Callable[[], Output]) -> Output:
    return ask()


class Lines:
    """The output of a command that runs until it is closed. Any thread may close it, which ends the iteration."""

    def __init__(self, channel: Channel) -> None:
        channel.deadline = None
        self._channel = channel
        self._file = channel.makefile()

    def __iter__(self) -> Iterator[str]:
        with suppress(NoAnswer):
            yield from (line.rstrip(b"\r\n").decode(errors="replace") for line in self._file)

    def close(self) -> None:
        self._channel.close()


class Link:
    def __init__(self, server: AdbServer, serial: str, name: str, timeouts: Timeouts, relay: Relay = directly) -> None:
        self.relay = relay
        self.server = server
        self.serial = serial
        self.name = name
        self.timeouts = timeouts
        self.user = "0"
        """The Android user in the foreground. `pm` would act on the owner unless told."""
        self._lost = False
        self._closed = False
        self._mending = threading.Lock()
        self._tracking = threading.Lock()
        self._channels: WeakSet[Channel] = WeakSet()
        self._workers = ThreadPoolExecutor(_SIDE_BY_SIDE, "replay-device")

    def close(self) -> None:
        self._closed = True
        # Or a worker that waits for an answer would keep the interpreter from exiting.
        with self._tracking:
            channels = list(self._channels)
        for channel in channels:
            channel.close()
        self._workers.shutdown(wait=False)

    def channel(self, seconds: float | None = None) -> Channel:
        """A connection on which the next request goes to the device. Nothing has reached the device yet."""
        self._require_open()
        channel = self.server.open(Deadline(seconds or self.timeouts.call))
        with self._tracking:
            self._channels.add(channel)
        try:
            channel.request(f"host:transport:{self.serial}")
        except NoAnswer as failure:
            channel.close()
            raise Unreachable(str(failure).partition("\n")[0]) from None
        return channel

    def run_once(self, *commands: Words, seconds: float | None = None) -> Output:
        """Run the commands in turn until one fails. The shell protocol's exit packet proves the output whole."""
        line = " && ".join(map(_quote, commands))
        return self.relay(line, lambda: self._shell(line, seconds))

    def _shell(self, line: str, seconds: float | None) -> Output:
        streams: dict[int, list[bytes]] = {_STDOUT: [], _STDERR: []}
        with self.channel(seconds) as channel:
            channel.request(f"shell,v2,raw:{line}")
            while True:
                kind, length = struct.unpack("<BI", channel.exactly(5))
                if kind == _EXIT and length == 1:
                    errors = b"".join(streams[_STDERR]).decode(errors="replace")
                    return Output(b"".join(streams[_STDOUT]), errors, channel.exactly(1)[0])
                if kind not in streams:
                    raise NoAnswer("the shell's answer was garbled")
                streams[kind].append(channel.exactly(length))

    def run(self, *words: str) -> Output:
        """Run a command that is harmless to repeat, until it answers."""
        return self.insist(lambda: self.run_once(words))

    def stream(self, words: Words, *, environment: str = "", outlives_hang_up: bool = False) -> Lines:
        """Closing the stream, or losing the connection, hangs up on the command."""
        return self._stream(f"{_IGNORE_HANG_UP * outlives_hang_up}{environment} {_quote(words)}".lstrip())

    def at_hang_up(self, words: Words) -> Lines:
        """Have the device run a command once the returned stream closes, even if that is because we were killed."""
        return self._stream(f"{_IGNORE_HANG_UP}read nothing; {_quote(words)}")

    def _stream(self, command: str) -> Lines:
        # Plain `shell:` has a terminal, so output is not buffered.
        channel = self.channel()
        try:
            channel.request(f"shell:{command}")
        except BaseException:
            channel.close()
            raise
        return Lines(channel)

    def push(self, source: BinaryIO, path: str, seconds: float) -> None:
        source.seek(0)
        with self.channel(seconds) as channel:
            channel.request("sync:")
            target = f"{path},{0o100644}".encode()
            channel.send(struct.pack("<4sI", b"SEND", len(target)) + target)
            while chunk := source.read(_SYNC_CHUNK):
                channel.send(struct.pack("<4sI", b"DATA", len(chunk)) + chunk)
            channel.send(struct.pack("<4sI", b"DONE", int(time.time())))
            status, length = struct.unpack("<4sI", channel.exactly(8))
            if status != b"OKAY":
                reason = channel.exactly(length).decode(errors="replace")
                raise DeviceError(f"{self.name}: cannot write {path}: {reason}")

    def beside(self, work: Callable[[], T]) -> Future[T]:
        """Start work on another thread. It must not itself wait for work that is started this way."""
        try:
            return self._workers.submit(work)
        except RuntimeError:
            raise DeviceError(f"{self.name} has been closed") from None

    def each(self, work: Callable[[T], U], items: Iterable[T]) -> list[U]:
        """The results of the work on all items, done side by side."""

        def start(item: T) -> Future[U]:
            return self.beside(lambda: work(item))

        futures = [start(item) for item in items]
        return [future.result() for future in futures]

    def insist(self, attempt: Callable[[], T]) -> T:
        """Repeat something harmless until it gets an answer, mending the connection in between."""
        deadline = Deadline(min(self.timeouts.recovery, _RECOVERY_ONCE_LOST) if self._lost else self.timeouts.recovery)
        pause = 0.0
        while True:
            try:
                result = attempt()
            except NoAnswer as failure:
                # A call that was never answered may have used up the time, and still deserves a second try.
                if deadline.passed and (pause or self._lost):
                    self._lost = True
                    raise DeviceError(f"{self.name} did not recover in {deadline.seconds:g} s: {failure}") from None
                time.sleep(min(pause, deadline.left))
                pause = min(pause * 2 + 0.02, 0.5)
                if isinstance(failure, Unreachable):
                    self._mend()
            else:
                self._lost = False
                return result

    def _mend(self) -> None:
        with self._mending, suppress(NoAnswer):
            self._require_open()
            state = self.server.state(self.serial)
            # adb finds a USB device again by itself, but retries a network one only every ten seconds.
            if is_network_serial(self.serial) and state in (None, "offline"):
                self.server.disconnect(self.serial)
                self.server.connect(self.serial)

    def _require_open(self) -> None:
        if self._closed:
            raise DeviceError(f"{self.name} has been closed")


def _quote(words: Words) -> str:
    if any("\0" in word for word in words):
        raise UsageError("a device command cannot hold a NUL character")
    return shlex.join(words)
