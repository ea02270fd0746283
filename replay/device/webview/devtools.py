"""Chromium's DevTools server in an app's process: its socket, its list of pages, and a connection to one page."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from http.client import HTTPException, HTTPResponse
from itertools import count
from typing import Any, NamedTuple

from replay.base import limits
from replay.base.deadline import Deadline
from replay.device.adb.link import Link
from replay.device.adb.server import Channel
from replay.device.failures import NoAnswer
from replay.screen import Rect

# A page that shows an alert, or whose script never ends, does not answer at all.
_SECONDS = 5.0
_CHUNK = 256 * 1024
# aw_devtools_server.cc names the socket after the process.
_SOCKET = re.compile(r"(?m)@(webview_devtools_remote_(?:[\w.]+_)?(\d+))\s*$")

Call = tuple[str, dict[str, Any]]


class ListedPage(NamedTuple):
    """A WebView that is being shown."""

    socket: str
    id: str
    box: Rect
    """All of the view, in display pixels, also where its parent cuts it off."""


def sockets_of(link: Link, package: str) -> list[str]:
    """The DevTools sockets of the package's processes, so that no other app's pages are ever asked for."""
    found = dict(_SOCKET.findall(link.run_once(["cat", "/proc/net/unix"]).text))
    names = {socket: link.run_once(["cat", f"/proc/{pid}/cmdline"]).text for socket, pid in found.items()}
    return [socket for socket, name in names.items() if re.split("[:\0]", name)[0] == package]


def shown_pages(link: Link, socket: str) -> list[ListedPage]:
    with _open(link, socket) as channel:
        channel.send(b"GET /json/list HTTP/1.1\r\nHost: localhost\r\n\r\n")
        response = HTTPResponse(channel)  # type: ignore[arg-type]
        try:
            response.begin()
            return parse_pages(socket, json.loads(response.read(limits.ANSWER_BYTES)))
        except (HTTPException, ValueError, TypeError):
            raise NoAnswer("DevTools' list of pages was garbled") from None


def parse_pages(socket: str, targets: Iterable[Any]) -> list[ListedPage]:
    """The WebViews that are shown, from DevTools' list of targets.

    Chromium's aw_devtools_manager_delegate.cc describes a view in JSON. A worker has no description, and an empty view
    no size.
    """
    pages = []
    for target in targets:
        with suppress(ValueError, KeyError, TypeError):
            view = json.loads(target["description"])
            # A view that is in no window counts as visible.
            if view["attached"] and view["visible"] and re.fullmatch(r"[\w-]+", target["id"], re.ASCII):
                left, top, width, height = (int(view[key]) for key in ("screenX", "screenY", "width", "height"))
                pages.append(ListedPage(socket, target["id"], Rect(left, top, left + width, top + height)))
    return pages


class Connection:
    """A WebSocket to one page. It is of no more use once a call has raised NoAnswer."""

    def __init__(self, link: Link, page: ListedPage) -> None:
        from websockets.client import ClientProtocol
        from websockets.uri import parse_uri

        self._numbers = count(1)
        self._protocol = ClientProtocol(
            parse_uri(f"ws://localhost/devtools/page/{page.id}"), max_size=limits.TREE_BYTES
        )
        self._channel = _open(link, page.socket)
        self._pieces: list[bytes] = []
        try:
            self._protocol.send_request(self._protocol.connect())
            while self._protocol.state.name != "OPEN":
                self._receive()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._channel.close()

    def call(self, *calls: Call) -> tuple[list[dict[str, Any] | None], list[dict[str, Any]]]:
        """Each call's result, or None for its error; and the events meanwhile. All go out in one round trip."""
        self._channel.deadline = Deadline(_SECONDS)
        numbers = [next(self._numbers) for _ in calls]
        for number, (method, params) in zip(numbers, calls, strict=True):
            self._protocol.send_text(json.dumps({"id": number, "method": method, "params": params}).encode())
        results: dict[int, dict[str, Any] | None] = {}
        events = []
        while not results.keys() >= set(numbers):
            for message in self._receive():
                if "id" in message:
                    results[message["id"]] = message.get("result")
                elif "method" in message:
                    events.append(message)
        return [results[number] for number in numbers], events

    def _receive(self) -> list[dict[str, Any]]:
        """Send what is waiting, and return the messages that the next bytes complete."""
        from websockets.frames import DATA_OPCODES, Frame

        protocol, messages = self._protocol, []
        if waiting := b"".join(protocol.data_to_send()):
            self._channel.send(waiting)
        received = self._channel.read(_CHUNK)
        if received:
            protocol.receive_data(received)
        if not received or protocol.handshake_exc or protocol.parser_exc or protocol.close_rcvd:
            raise NoAnswer("DevTools closed the connection")
        for frame in protocol.events_received():
            if isinstance(frame, Frame) and frame.opcode in DATA_OPCODES:
                self._pieces.append(bytes(frame.data))
                if frame.fin:
                    text, self._pieces = b"".join(self._pieces).decode(errors="replace"), []
                    try:
                        messages.append(dict(json.loads(text)))
                    except (ValueError, TypeError):
                        raise NoAnswer("DevTools' answer was garbled") from None
        return messages


def _open(link: Link, socket: str) -> Channel:
    """A channel to the socket through adb. A forwarded port would open the app's pages to the whole host."""
    channel = link.channel(_SECONDS)
    try:
        channel.request(f"localabstract:{socket}")
    except BaseException:
        channel.close()
        raise
    return channel
