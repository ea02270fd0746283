"""adbd's reverse service: ports of the phone whose connections it hands to the adb server."""

import re

from replay.virtual.adb.daemon import Stream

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
