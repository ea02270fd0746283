"""The review's HTTP server. It listens on loopback only, behind the studio's guard."""

import json
import secrets
import threading
from typing import Self

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from replay.base.errors import ReplayError, UsageError
from replay.results.bundle import assets, bundle
from replay.results.reader import SavedRun
from replay.results.records import Record
from replay.review.entries import PageReview
from replay.scenario.settings import Settings
from replay.studio.guard import LOOPBACK, Guard
from replay.studio.server import _json_of, _listen

_ENDING_SECONDS = 3


class ReviewServer:
    """The server, as a context manager. It serves from a thread of its own, and writes each decision at once."""

    def __init__(self, run: SavedRun, settings: Settings, port: int = 0) -> None:
        self._run, self._settings = run, settings
        self._socket = _listen(port)
        port, token = self._socket.getsockname()[1], secrets.token_urlsafe(24)
        self.address = f"http://{LOOPBACK}:{port}/?token={token}"
        self._page = bundle(
            assets("replay.review", ["review.html"])[0],
            styles=[*assets("replay.results", ["report.css"]), *assets("replay.review", ["review.css"])],
            scripts=[*assets("replay.results", ["screens.js"]), *assets("replay.review", ["review.js"])],
            sources="img-src data:; connect-src 'self'",
        )
        routes = [Route("/", self._index), Route("/api/{name}", self._api, methods=["POST"])]
        app = Guard(Starlette(routes=routes), port=port, token=token)
        # An access log would show the token.
        config = uvicorn.Config(app, lifespan="off", ws="none", log_config=None, access_log=False, proxy_headers=False)
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([self._socket],), daemon=True)
        self._turn = threading.Lock()

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.should_exit = True
        self._thread.join(_ENDING_SECONDS)
        with self._turn:  # A decision that is being written is finished.
            self._socket.close()

    async def _index(self, _: Request) -> Response:
        policy = f"{self._page.policy}; frame-ancestors 'none'"
        return HTMLResponse(self._page.html, headers={"content-security-policy": policy})

    async def _api(self, request: Request) -> Response:
        try:
            answer = await run_in_threadpool(self._answer, request.path_params["name"], await _json_of(request))
        except (ReplayError, ClientDisconnect) as error:
            return Response(json.dumps({"error": str(error)}), 400, media_type="application/json")
        return Response(json.dumps(answer), media_type="application/json")

    def _answer(self, name: str, asked: object) -> Record:
        with self._turn:
            review = PageReview(self._run, self._settings)
            match name, asked:
                case "changes", _:
                    return {"project": self._run.project, "run": self._run.folder.name, "changes": review.entries()}
                case "screens", {"number": int(number), "position": int(position)}:
                    return review.screens(str(number), position)
                case "choose", {"number": int(number), "choice": str(choice), **rest}:
                    spared = rest.get("spared", [])
                    if isinstance(spared, list):
                        return review.choose(str(number), choice, spared)
        raise UsageError("the review has no such request")
