"""What a stream can be opened to: the shell, file transfer, and the uiautomator2 server's port."""

import re
import struct
import time
from functools import partial

from replay.virtual.adb.daemon import Service, Stream
from replay.virtual.adb.wire import Dropped, Wire, damage
from replay.virtual.android.storage import FOLDERS, real_path
from replay.virtual.android.system import System
from replay.virtual.automator.server import Server
from replay.virtual.shell.call import Terminal
from replay.virtual.shell.interpreter import Shell

STDOUT, STDERR, EXIT = 1, 2, 3
SYNC_CHUNK = 64 * 1024
_KINDS = {
    "action": re.compile(r"(^|[;&] *)input "),
    "screenshot": re.compile(r"(^|[;&] *)screencap\b"),
    "dump": re.compile(r"(^|[;&] *)uiautomator dump"),
}
FIRST_FREE_PORT = 1024


def serve_reverse(request: str, stream: Stream) -> None:
    """Answer an `adb reverse` request. The listeners belong to one connection of the adb server, and go with it."""
    ports = stream.link.reverses
    added, removed = re.fullmatch(r"forward:tcp:(\d+);(.+)", request), re.fullmatch(r"killforward:tcp:(\d+)", request)
    if request == "list-forward":
        stream.write(_text("".join(f"host-1 tcp:{port} {destination}\n" for port, destination in ports.items())))
    elif added and int(added[1]) < FIRST_FREE_PORT:
        stream.write(b"FAIL" + _text("cannot bind listener: Permission denied"))
    elif added:
        ports[int(added[1])] = added[2]
        stream.write(b"OKAY")
    elif removed:
        was_there = ports.pop(int(removed[1]), None)
        stream.write(b"OKAY" if was_there else b"FAIL" + _text(f"listener 'tcp:{removed[1]}' not found"))
    else:
        stream.write(b"FAIL" + _text("not a reverse forwarding command"))


def _text(text: str) -> bytes:
    return b"%04x%b" % (len(text), text.encode())


class Services:
    def __init__(self, system: System, wire: Wire) -> None:
        self.system, self.wire = system, wire
        self.server = Server(system, wire)

    def open(self, name: str) -> Service | None:
        service, _, argument = name.partition(":")
        kind, *options = service.split(",")
        if kind in ("shell", "exec") and argument:
            return partial(self._shell, argument, "v2" in options)
        if kind == "reverse":
            return partial(serve_reverse, argument)
        if kind == "sync":
            return self._sync
        running = self.system.server if self.system.listening else None
        return self.server.serve if kind == "tcp" and running and argument == str(running.port) else None

    def _shell(self, line: str, framed: bool, stream: Stream) -> None:
        pending = bytearray()

        def write(channel: int, data: bytes) -> None:
            if data:
                pending.extend(struct.pack("<BI", channel, len(data)) + data if framed else data)

        def flush() -> None:
            data = bytes(pending)
            pending.clear()
            stream.write(data)

        def perform(mishap: str) -> bytes:
            def out(data: bytes) -> None:
                write(STDOUT, damage(data, mishap))

            terminal = Terminal(out, partial(write, STDERR), flush, stream.read, stream.closed)
            status = Shell(self.system, terminal).run(line)
            if framed:
                write(EXIT, bytes([status]))
            return bytes(pending)

        with self.system:
            self.system.calls["shell"] += 1
        call = next((kind for kind, pattern in _KINDS.items() if pattern.search(line)), "shell")
        self.wire.carry(call, perform, stream.write, stream.closed, window_dumps=line.count("dumpsys window"))

    def _sync(self, stream: Stream) -> None:
        files = self.system.files
        while True:
            request, length = struct.unpack("<4sI", stream.read(8))
            path = stream.read(length).decode(errors="replace")
            if request == b"STAT":
                mode = 0o100644 if path in files else 0o40771 if files.is_folder(path) else 0
                stream.write(b"STAT" + struct.pack("<III", mode, len(files.get(path, b"")), mode and int(time.time())))
            elif request == b"SEND":
                self._receive(stream, path.rpartition(",")[0])
            elif request == b"RECV" and path in files:
                chunks = (files[path][at : at + SYNC_CHUNK] for at in range(0, len(files[path]), SYNC_CHUNK))
                stream.write(b"".join(_packet(b"DATA", chunk) for chunk in chunks) + _packet(b"DONE"))
            elif request == b"QUIT":
                return
            else:
                _fail(stream, "No such file or directory" if request == b"RECV" else "unknown command")

    def _receive(self, stream: Stream, path: str) -> None:
        content = bytearray()
        while (header := struct.unpack("<4sI", stream.read(8)))[0] == b"DATA":
            content += stream.read(header[1])
        if not real_path(path).startswith(tuple(f"{folder}/" for folder in FOLDERS)):
            _fail(stream, "couldn't create file: Read-only file system")
        self.system.files[path] = bytes(content)
        stream.write(_packet(b"OKAY"))


def _packet(kind: bytes, data: bytes = b"") -> bytes:
    return kind + struct.pack("<I", len(data)) + data


def _fail(stream: Stream, reason: str) -> None:
    stream.write(_packet(b"FAIL", reason.encode()))
    raise Dropped
