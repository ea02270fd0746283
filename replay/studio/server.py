"""The studio's HTTP server. It listens on loopback only; `guard` decides whom it answers."""

import asyncio
import json
import secrets
import socket
import threading
import time
from contextlib import suppress
from typing import Self

import uvicorn
from starlette import requests
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from replay.base.errors import DeviceError, ReplayError, UsageError
from replay.results.bundle import assets, bundle
from replay.studio.commands import COMMANDS, QUESTIONS, PageRequest
from replay.studio.guard import LOOPBACK, Guard
from replay.studio.outline import thumbnail
from replay.studio.session import StudioSession

_SCRIPTS = ("client.js", "stage.js", "typing.js", "inspector.js", "forms.js", "runs.js", "steps.js", "main.js")
_REQUEST_BYTES = 200_000
_LONG_POLL_SECONDS = 2.0
_POLL_TICK_SECONDS = 0.025
_GLANCE_SECONDS = 0.3
# With no page open, the device is not read.
_UNWATCHED_SECONDS = 5.0
_ENDING_SECONDS = 3


class Studio:
    """The server, as a context manager. It serves from threads of its own."""

    def __init__(self, session: StudioSession, port: int = 0) -> None:
        self._session = session
        self._socket = _listen(port)
        self.port: int = self._socket.getsockname()[1]
        self.token = secrets.token_urlsafe(24)
        self._page = bundle(
            assets("replay.studio", ["studio.html"])[0],
            styles=assets("replay.studio", ["studio.css"]),
            scripts=assets("replay.studio", _SCRIPTS),
            sources="img-src blob: data:; connect-src 'self'",
        )
        self._watched_at = -_UNWATCHED_SECONDS
        self._ending = threading.Event()

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/?token={self.token}"

    def __enter__(self) -> Self:
        routes = [
            Route("/", self._index),
            Route("/report", self._report),
            Route("/api/{name}", self._api, methods=["POST"]),
        ]
        app = Guard(Starlette(routes=routes), port=self.port, token=self.token)
        config = uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,  # It would show the token.
            proxy_headers=False,
            timeout_graceful_shutdown=_ENDING_SECONDS,
        )
        self._server = uvicorn.Server(config)
        self._threads = [
            threading.Thread(target=self._server.run, args=([self._socket],), name="replay-studio", daemon=True),
            threading.Thread(target=self._watch, name="replay-studio-watch", daemon=True),
        ]
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ending.set()
        self._session.stop()
        self._server.should_exit = True
        for thread in self._threads:
            thread.join(2 * _ENDING_SECONDS)
        self._socket.close()

    def _watch(self) -> None:
        while not self._ending.wait(_GLANCE_SECONDS):
            if time.monotonic() - self._watched_at < _UNWATCHED_SECONDS:
                with suppress(ReplayError):
                    self._session.refresh()

    async def _index(self, _: requests.Request) -> Response:
        policy = f"{self._page.policy}; frame-ancestors 'none'"
        return HTMLResponse(self._page.html, headers={"content-security-policy": policy})

    def _report(self, _: requests.Request) -> Response:
        """The last run's report. A sandbox gives it an origin of its own, so that it cannot drive the studio."""
        report = self._session.report
        if report is None or not report.exists():
            return PlainTextResponse("There is no report. Press Run in the studio.", 404)
        policy = "sandbox allow-scripts allow-popups allow-downloads; frame-ancestors 'none'"
        return HTMLResponse(report.read_bytes(), headers={"content-security-policy": policy})

    async def _api(self, http: requests.Request) -> Response:
        name = http.path_params["name"]
        try:
            request = PageRequest(self._session, await _json_of(http))
            if name == "state":
                await self._next_change(request.get("version", int))
                return _json(self._session.state())
            return await run_in_threadpool(self._answer, name, request)
        except ReplayError as error:
            status = 503 if isinstance(error, DeviceError) else 400
            return _json({"error": self._session.scrub(str(error)), "category": error.category}, status)
        except requests.ClientDisconnect:
            return Response(status_code=400)

    def _answer(self, name: str, request: PageRequest) -> Response:
        if name == "picture":
            return Response(request.frame.picture or b"", media_type="image/jpeg")
        if name == "thumbnail":
            store = self._session.recorder.writer.store
            return Response(thumbnail(store, request.get("snapshot", str)), media_type="image/jpeg")
        if name in QUESTIONS:
            return _json(QUESTIONS[name](request))
        if name not in COMMANDS:
            return _json({"error": "the studio has no such command", "category": "usage"}, 404)
        COMMANDS[name](request)
        return _json(self._session.state())

    async def _next_change(self, version: int) -> None:
        """Wait until the state changes, or for a while at most: the page must also learn that a device is silent."""
        self._watched_at = time.monotonic()
        give_up = self._watched_at + _LONG_POLL_SECONDS
        while self._session.version == version and time.monotonic() < give_up and not self._ending.is_set():
            await asyncio.sleep(_POLL_TICK_SECONDS)


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise UsageError(f"cannot listen on port {port}: {error}") from None


async def _json_of(http: requests.Request) -> object:
    body = b""
    async for chunk in http.stream():
        body += chunk
        if len(body) > _REQUEST_BYTES:
            raise UsageError(f"a request may have at most {_REQUEST_BYTES:,} bytes")
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        raise UsageError("the request is not JSON") from None


def _json(value: object, status: int = 200) -> Response:
    return Response(json.dumps(value), status, media_type="application/json")
