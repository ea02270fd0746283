"""One WebDriver session, over the connection of Appium's own client. No request is ever sent again unasked."""

import json
import logging
import re
import threading
import time
import uuid
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import ParseResult

import urllib3
from appium.webdriver.appium_connection import AppiumConnection
from appium.webdriver.client_config import AppiumClientConfig
from selenium.webdriver.common.proxy import Proxy, ProxyType
from urllib3 import exceptions

from replay.base.deadline import Deadline
from replay.base.errors import DeviceError
from replay.base.text import one_line
from replay.device.android.automator.client import InjectionRefused
from replay.device.appium.endpoint import Endpoint
from replay.device.appium.failures import Refused, SessionLost, Unsupported
from replay.device.failures import NoAnswer, NotSent, Silence, Unreachable
from replay.device.timeouts import Timeouts

T = TypeVar("T")

# Servers end a session after 60 to 90 s of silence. A tester who thinks, or a breakpoint, is silent for longer.
_HEARTBEAT_SECONDS = 25.0
# A forgotten studio or agent must not keep a rented phone all night.
_LONGEST_IDLE = 30 * 60
_LONGEST_MESSAGE = 400
_PREAMBLE = "An unknown server-side error occurred while processing the command. "
_GONE = re.compile(
    r"invalid session id|session (?:is either terminated|not started or terminated)|unable to find session"
    r"|instrumentation process is not running",
    re.IGNORECASE,
)
_UNKNOWN = re.compile(r"unknown (?:command|method)|unsupported operation|not (?:yet )?(?:been )?implemented", re.I)
_OLD_UNKNOWN = re.compile(r"unknown mobile command|unsupported execute method", re.IGNORECASE)

_request = threading.local()
"""`seconds` is the deadline of this thread's request, while it has one under way."""


def _is_not_ours(_: logging.LogRecord) -> bool:
    return getattr(_request, "seconds", None) is None


# These loggers would write the address, the capabilities and every typed text.
for _logger in ("selenium.webdriver.remote.remote_connection", "urllib3.connectionpool", "urllib3.util.retry"):
    logging.getLogger(_logger).addFilter(_is_not_ours)


class _Config(AppiumClientConfig):
    timeout = property(lambda _: getattr(_request, "seconds", None), lambda *_: None)


class _Connection(AppiumConnection):
    @classmethod
    def get_remote_connection_headers(cls, parsed_url: ParseResult, keep_alive: bool = True) -> dict[str, Any]:
        """The headers of a request, with a new idempotency key for each new session.

        The client keeps its key in the class, so two threads could be given one session.
        """
        headers = {
            "Accept": "application/json",
            "Accept-Encoding": "gzip",
            "Content-Type": "application/json;charset=UTF-8",
            "User-Agent": cls.user_agent,
            "X-Appium-Is-Sensitive": "true",  # It keeps the bodies out of the server's log.
        }
        return headers | ({"X-Idempotency-Key": str(uuid.uuid4())} if parsed_url.path.endswith("/session") else {})


class Session:
    """A WebDriver session. Its methods may be called from several threads at once."""

    def __init__(self, endpoint: Endpoint, timeouts: Timeouts, tell: Callable[[str], None]) -> None:
        self.endpoint = endpoint
        self.name = endpoint.name
        self.timeouts = timeouts
        self.id = ""
        """Empty before its start, and after its end."""
        self._tell = tell
        self._lost = {"": "it has ended"}
        """Why each session was lost, by its id. An answer about one may come after the next one has started."""
        self._used = time.monotonic()
        self._ended = threading.Event()
        user, key = endpoint.credentials or (None, None)
        # A redirect would take the credentials along.
        pool = {"retries": urllib3.Retry(0, redirect=0), "maxsize": 8}
        config = _Config(
            endpoint.url,
            username=user,
            password=key,
            proxy=Proxy({"proxyType": ProxyType.DIRECT}) if endpoint.local else None,
            init_args_for_pool_manager={"init_args_for_pool_manager": pool},
        )
        self._connection = _Connection(client_config=config)

    def start(self, capabilities: Mapping[str, Any]) -> None:
        """Start a session. Ctrl-C waits for the server's answer, since only that names the session to end."""
        self.end()
        started: Future[None] = Future()

        def create() -> None:
            if not started.set_running_or_notify_cancel():
                return
            try:
                self._create(capabilities)
            except BaseException as error:
                started.set_exception(error)
            else:
                started.set_result(None)

        try:
            # An executor's thread would keep a second Ctrl-C from ending the process.
            threading.Thread(target=create, name="replay-appium-start", daemon=True).start()
            started.result()
        except KeyboardInterrupt:
            if not started.cancel():
                self._tell(f"waiting for {self.name} to start its session, so that it can be ended")
                started.exception()
                self.end()
            raise

    def end(self) -> None:
        """End the session, even one that seems lost: its server may still hold the phone."""
        self._ended.set()
        self._lost[""] = self._lost.get(self.id, "it has ended")
        ending, self.id = self.id, ""
        if ending:
            try:
                self._until_answered(lambda: self._send("DELETE", "/session/$sessionId", {"sessionId": ending}), 5)
            except SessionLost:
                pass
            except DeviceError as error:
                self._tell(f"the session {ending} could not be ended, and is left to its server's timeout: {error}")
        self._connection.close()  # type: ignore[no-untyped-call]

    def call(self, method: str, path: str, body: Mapping[str, Any] | None = None, *, lasting: float = 0) -> Any:
        """Send one request, once. A `$name` in the path is taken from the body."""
        self._used = time.monotonic()
        return self._call(method, path, body or {}, lasting)

    def mobile(self, command: str, /, *, lasting: float = 0, **arguments: Any) -> Any:
        return self.script(f"mobile: {command}", arguments, lasting=lasting)

    def script(self, script: str, *arguments: Any, lasting: float = 0) -> Any:
        return self.call("POST", "/execute/sync", {"script": script, "args": list(arguments)}, lasting=lasting)

    def ask(self, command: str, /, **arguments: Any) -> Any:
        """The answer to a `mobile` command that is harmless to repeat. It is retried until there is one."""
        return self.insist(lambda: self.mobile(command, **arguments))

    def insist(self, attempt: Callable[[], T]) -> T:
        """Repeat what is harmless until it gets an answer. A server that gives none has lost its session."""
        session = self.id
        try:
            return self._until_answered(attempt, self.timeouts.recovery)
        except (Unreachable, Silence) as failure:
            raise self._lose(session, str(failure)) from None
        except NoAnswer as failure:
            raise DeviceError(f"{self.name} gives no usable answer: {failure}") from None

    def _until_answered(self, attempt: Callable[[], T], seconds: float) -> T:
        deadline, pause = Deadline(min(seconds, self.timeouts.recovery)), 0.05
        while True:
            try:
                return attempt()
            except NoAnswer:
                if deadline.passed:
                    raise
            time.sleep(pause := min(pause * 1.5, 1))

    def _create(self, capabilities: Mapping[str, Any]) -> None:
        body = {"capabilities": {"alwaysMatch": capabilities, "firstMatch": [{}]}}
        try:
            # A grid or a cloud holds the request until one of its phones is free.
            answer = self._send("POST", "/session", body, self.timeouts.lease)
        except Unreachable as failure:
            raise DeviceError(f"{failure}. Start the server, or correct the address") from None
        except Unsupported:
            paths = "a cloud's path is usually /wd/hub, and Appium's own server has none"
            raise DeviceError(f"{self.name} is no WebDriver address; {paths}") from None
        except (NoAnswer, Refused, SessionLost) as failure:
            raise DeviceError(f"{self.name} started no session: {failure}") from None
        if not (isinstance(answer, dict) and isinstance(answer.get("sessionId"), str)):
            raise DeviceError(f"{self.name} started no session: {self._shown(json.dumps(answer))}")
        self._lost.pop(answer["sessionId"], None)
        self.id, self._used, self._ended = answer["sessionId"], time.monotonic(), threading.Event()
        threading.Thread(
            target=self._keep_alive, args=[self.id, self._ended], name="replay-appium", daemon=True
        ).start()

    def _keep_alive(self, session: str, ended: threading.Event) -> None:
        while not ended.wait(_HEARTBEAT_SECONDS) and session not in self._lost:
            idle = time.monotonic() - self._used
            if idle > _LONGEST_IDLE and self.endpoint.cloud:
                self._lose(session, f"it was ended after {_LONGEST_IDLE // 60} minutes with nothing to do")
                self.end()
            elif idle >= _HEARTBEAT_SECONDS / 2:
                with suppress(DeviceError):
                    self._call("GET", "/appium/settings", {}, 0)

    def _call(self, method: str, path: str, body: Mapping[str, Any], lasting: float) -> Any:
        if (session := self.id) in self._lost:
            raise self._lose(session, "it has ended")
        try:
            return self._send(method, f"/session/$sessionId{path}", {**body, "sessionId": session}, lasting)
        except SessionLost as failure:
            raise self._lose(session, str(failure)) from None

    def _lose(self, session: str, reason: str) -> SessionLost:
        return SessionLost(f"the session on {self.name} is lost: {self._lost.setdefault(session, reason)}")

    def _send(self, method: str, route: str, body: dict[str, Any], lasting: float = 0) -> Any:
        self._connection.add_command(command := f"{method} {route}", method, route)  # type: ignore[no-untyped-call]
        seconds = self.timeouts.call + lasting
        _request.seconds = urllib3.Timeout(connect=self.timeouts.call, read=seconds)
        try:
            answer = self._connection.execute(command, body)  # type: ignore[no-untyped-call]
        except exceptions.HTTPError as error:
            raise self._failure(getattr(error, "reason", None) or error, seconds) from None
        except (ValueError, TypeError):
            raise NoAnswer("the server's answer was garbled") from None
        finally:
            _request.seconds = None
        if answer.get("status"):
            raise self._refusal(answer["status"], answer["value"])
        return answer["value"]

    def _failure(self, cause: BaseException, seconds: float) -> DeviceError:
        if isinstance(cause, exceptions.ConnectTimeoutError | exceptions.ProxyError):
            why = getattr(cause.__cause__, "strerror", None) or "it does not answer"
            by = " through the proxy" * isinstance(cause, exceptions.ProxyError)
            return Unreachable(f"{self.name} cannot be reached{by}: {why}")
        if isinstance(cause, exceptions.ReadTimeoutError):
            return Silence(f"no answer came within {seconds:g} s")
        if isinstance(cause, exceptions.ResponseError):
            return DeviceError(f"{self.name} redirects to another address; name that one, which may be appium+https://")
        if "CERTIFICATE_VERIFY_FAILED" in str(cause):
            return DeviceError(f"the certificate of {self.name} is not trusted; REQUESTS_CA_BUNDLE can name its issuer")
        if "WRONG_VERSION_NUMBER" in str(cause):
            return DeviceError(f"{self.name} does not speak HTTPS; name it with appium://")
        return NoAnswer(f"the connection broke: {self._shown(str(cause))}")

    def _refusal(self, status: int, value: Any) -> DeviceError:
        code, message = "", str(value)
        with suppress(ValueError, TypeError, KeyError, AttributeError):
            error = value if isinstance(value, dict) else json.loads(value)["value"]
            code, message = error.get("error", ""), str(error["message"])
        shown = self._shown(message.removeprefix(_PREAMBLE))
        if status in (401, 403):
            return Refused(f"it refuses access (HTTP {status}). {self.endpoint.credentials_advice}")
        if _GONE.search(f"{code} {message}"):
            return SessionLost(shown)
        if "INJECT_EVENTS" in message:
            return InjectionRefused(f"{self.name} refuses injected input. {InjectionRefused.fix}")
        if _UNKNOWN.search(code) or _OLD_UNKNOWN.search(message) or (status in (404, 405, 501) and not code):
            return Unsupported(f"{self.name} does not take this command: {shown}")
        if status == 429:
            return NotSent(f"the server is too busy: {shown}")
        return Refused(shown, code) if 400 <= status < 500 else NoAnswer(shown)

    def _shown(self, message: str) -> str:
        text = one_line(self.endpoint.secrets.scrub(message)).removeprefix("Original error: ").rstrip(".")
        return text if len(text) <= _LONGEST_MESSAGE else f"{text[:_LONGEST_MESSAGE]}…"
