"""HTTP requests to a port of the device."""

import gzip
import io
import math
import time
import zlib
from collections import deque
from contextlib import suppress
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from typing import Any

from replay.base.deadline import Deadline
from replay.device.adb.link import Link
from replay.device.adb.server import Channel, Refused
from replay.device.failures import NoAnswer, NotSent, Silence, Unreachable

# The server drops a connection that has been idle for five seconds.
_KEPT_SECONDS = 4.0
# The server writes an answer's head and body apart. On a reused stream the body then waits this long for TCP's delayed
# acknowledgement, so keeping one pays only where opening one takes longer.
_STALL_SECONDS = 0.04


class Http:
    def __init__(self, link: Link, port: int) -> None:
        self._link = link
        self._port = port
        self._idle: deque[tuple[Channel, float]] = deque()
        self._quickest_opening = math.inf

    def once(self, request: str, body: str = "", seconds: float | None = None) -> bytes:
        """Send a request once, and return the answer's body.

        It takes a new stream: a failure to open that proves that nothing was sent, which a reused one never could.
        """
        with self._open(seconds) as channel:
            return _exchange(channel, request, body, zipped=False)

    def repeatable(self, request: str, body: str, *, zipped: bool) -> bytes:
        """Send a request that may arrive twice, and return the answer's body.

        Over a slow link, the stream is kept for the next request.
        """
        if channel := self._take_idle():
            try:
                return self._keep_after(channel, request, body, zipped)
            except Silence:
                raise
            except NoAnswer:
                self.drop_idle()
        return self._keep_after(self._open(None), request, body, zipped)

    def drop_idle(self) -> None:
        while channel := self._take_idle():
            channel.close()

    def _take_idle(self) -> Channel | None:
        with suppress(IndexError):
            while True:
                channel, since = self._idle.pop()
                if time.monotonic() - since < _KEPT_SECONDS:
                    channel.deadline = Deadline(self._link.timeouts.call)
                    return channel
                channel.close()
        return None

    def _keep_after(self, channel: Channel, request: str, body: str, zipped: bool) -> bytes:
        try:
            answer = _exchange(channel, request, body, zipped=zipped)
        except BaseException:
            channel.close()
            raise
        if self._quickest_opening > _STALL_SECONDS:
            self._idle.append((channel, time.monotonic()))
        else:
            channel.close()
        return answer

    def _open(self, seconds: float | None) -> Channel:
        began = time.monotonic()
        channel = self._link.channel(seconds)
        try:
            channel.request(f"tcp:{self._port}")
        except NoAnswer as failure:
            channel.close()
            if isinstance(failure, Refused):
                raise NotSent("the automation server is not running") from None
            raise Unreachable(str(failure)) from None
        self._quickest_opening = min(self._quickest_opening, time.monotonic() - began)
        return channel


class _Borrowed(io.RawIOBase):
    """A reader that leaves its channel open. An HTTP response closes what it reads from."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._channel.readinto(buffer)

    def makefile(self, _mode: str) -> io.BufferedReader:
        return io.BufferedReader(self)


def _exchange(channel: Channel, request: str, body: str, *, zipped: bool) -> bytes:
    headers = ["Host: localhost", "Content-Type: application/json", f"Content-Length: {len(body)}"]
    headers += ["Accept-Encoding: gzip"] if zipped else []
    channel.send("\r\n".join([f"{request} HTTP/1.1", *headers, "", body]).encode())
    response = HTTPResponse(_Borrowed(channel))  # type: ignore[arg-type]
    try:
        response.begin()
        if response.status == HTTPStatus.OK:
            content = response.read()
            return gzip.decompress(content) if response.getheader("Content-Encoding") == "gzip" else content
    except (HTTPException, ConnectionError):
        raise NoAnswer("the automation server closed the connection without an answer") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise NoAnswer("the automation server's answer was garbled") from None
    raise NoAnswer("the automation server answered with an HTTP error")
