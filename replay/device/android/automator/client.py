"""uiautomator2's on-device server. Its own client resends failed calls and ignores timeouts, so we call it directly."""

import json
import re
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from replay.base.deadline import Deadline
from replay.base.errors import DeviceError
from replay.device.adb.claims import Claim
from replay.device.adb.link import Link, Output
from replay.device.android.automator import programs
from replay.device.android.automator.exposure import PORT, OpenServer, has_network, server_addresses
from replay.device.android.automator.http import Http
from replay.device.failures import NoAnswer, NotSent, Silence, Unreachable

T = TypeVar("T")
Call = tuple[Any, ...]
"""A method's name, then its arguments."""

# Under these the server writes to the device's log: each request with any typed text, the texts of hidden nodes,
# toasts and the clipboard.
LOG_TAGS = (
    *("UIAutomatorStub", "UiObject", "UiDevice", "QueryController", "uidumper"),
    *("AccessibilityNodeInfoDumper", "AccessibilityNodeInfoHelper"),
)

_POST = "POST /jsonrpc/0"
_MAIN_CLASS = "com.wetest.uia2.Main"
_BROKEN = ("UiAutomation not connected", "DeadObjectException", "DeadSystem")
# A server that has just been stopped can hold Android's one automation connection a moment longer.
_REFUSALS = 3


class InjectionRefused(DeviceError):
    """The phone does not let adb send input."""

    fix = (
        'In Developer options, turn on "USB debugging (Security settings)" on Xiaomi, Redmi and POCO, or '
        '"Disable permission monitoring" on OPPO, realme and OnePlus, then restart the phone'
    )


class RivalServer(DeviceError):
    """Android allows one automation client at a time."""

    fix = (
        "Stop Appium, Maestro, `uiautomator dump` or the instrumented test that is using the device, "
        "or restart the device"
    )


class NoSuchObject(DeviceError):
    """A selector matched nothing, so the call did nothing."""


class Automator:
    def __init__(self, link: Link, claim: Claim | None, may_be_open: Callable[[], bool]) -> None:
        """`may_be_open` is asked only when the phone's network can reach the server."""
        self._link = link
        self._claim = claim
        self._may_be_open = may_be_open
        self._network_is_coming = False
        self._http = Http(link, PORT)
        self._lock = threading.Lock()
        self._process: programs.Program | None = None
        self._up = False
        self._installed = False
        self._suspect = False
        self._refusals = 0

    @property
    def borrowed(self) -> bool:
        """Whether someone else started the server. It is then used, and left running."""
        return self._up and self._process is None

    def ensure(self) -> None:
        """Start the server unless it is known to be up."""
        with self._lock:
            if self._up:
                return
            if self._claim:
                self._claim.take()
            running = not self._suspect and self._answers()
            if self._suspect or (running and self._is_exposed()):
                self._evict()
                running = False
            if not running:
                self._launch()
            self._up, self._refusals = True, 0

    def check_again(self, *, network_is_coming: bool = False) -> None:
        """Like `ensure`, but check the server even if it was known to be up."""
        self._network_is_coming |= network_is_coming
        self._up = False
        self._link.insist(self.ensure)

    def insist(self, attempt: Callable[[], T]) -> T:
        """Repeat harmless calls until they get an answer, starting the server whenever it is found gone."""

        def with_server() -> T:
            self.ensure()
            return attempt()

        return self._link.insist(with_server)

    def distrust(self) -> None:
        """Have the next `ensure` replace the server, which also ends any request that is stuck in it."""
        self._suspect = True
        self._up = False

    def stop(self) -> None:
        with self._lock:
            self._up = False
            if self._process:
                self._evict()

    def end(self) -> None:
        """Return once no server is left, so that no request that it holds can still be carried out."""
        with self._lock:
            self._up = False
            self._link.insist(self._evict)

    def process_ids(self) -> list[str]:
        return programs.process_ids(self._link, _MAIN_CLASS)

    def call(self, *calls: Call, seconds: float | None = None) -> list[Any]:
        """Send one request, once. The server runs its calls in order, so several cost one round trip."""
        return self._request(calls, lambda body: self._http.once(_POST, body, seconds))

    def ask(self, *calls: Call, zipped: bool = False) -> list[Any]:
        """Like `call`, for calls that change nothing and may be sent twice. `zipped` helps text, but not a picture."""
        return self._request(calls, lambda body: self._http.repeatable(_POST, body, zipped=zipped))

    def _request(self, calls: Sequence[Call], post: Callable[[str], bytes]) -> list[Any]:
        if not self._up:
            raise NotSent("the automation server is not running")
        requests = [
            {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            for number, (method, *params) in enumerate(calls, 1)
        ]
        try:
            body = self._relayed(json.dumps(requests if len(calls) > 1 else requests[0]), post)
        except Silence:
            self.distrust()
            raise
        except NoAnswer:
            self._up = False
            raise
        return [self._result(answer) for answer in _answers(body, len(calls))]

    def _relayed(self, request: str, send: Callable[[str], bytes]) -> bytes:
        return self._link.relay(request, lambda: Output(send(request), "", 0)).content

    def _result(self, answer: dict[str, Any]) -> Any:
        if "error" not in answer:
            return answer["result"]
        # The error may quote the request, so only the exception's name is passed on.
        error = json.dumps(answer["error"])
        if "INJECT_EVENTS" in error:
            raise InjectionRefused(f"{self._link.name} refuses injected input. {InjectionRefused.fix}")
        if "UiObjectNotFoundException" in error:
            raise NoSuchObject("the control is no longer on the screen")
        if any(sign in error for sign in _BROKEN):
            self.distrust()
        name = re.search(r"\b(?:java|android|androidx|com)\.[\w.$]+(?:Exception|Error)\b", error)
        raise NoAnswer(f"the automation server failed with {name[0] if name else 'an error'}")

    def _answers(self) -> bool:
        try:
            return self._relayed("GET /ping", self._http.once) == b"pong"
        except Unreachable:
            raise
        except NoAnswer:
            return False

    def _is_exposed(self) -> bool:
        if all(address.is_loopback for address in server_addresses(self._link)):
            return False
        return (self._network_is_coming or has_network(self._link)) and not self._may_be_open()

    def _launch(self) -> None:
        self._hang_up()
        if not self._installed:
            programs.install(self._link)
            self._installed = True
        self._process = process = programs.Program(self._link, _MAIN_CLASS, "-p", str(PORT))
        deadline = Deadline(self._link.timeouts.start)
        while not self._answers():
            ended = process.ended.wait(0.03)
            if any("already registered" in line for line in process.output):
                self._hang_up()
                self._refusals += 1
                self._suspect = True  # A server that was asked to stop has closed its port, and lives on.
                failure = RivalServer if self._refusals >= _REFUSALS else NoAnswer
                raise failure(f"another automation tool holds {self._link.name}. {RivalServer.fix}")
            if ended or deadline.passed:
                self._installed = False
                raise NoAnswer(f"the automation server did not start: {process.complaint}")
        if self._is_exposed():
            self._evict()
            problem = f"anyone on the network of {self._link.name} could send commands to the automation server"
            raise OpenServer(f"{problem}, so it was stopped. {OpenServer.fix}")

    def _evict(self) -> None:
        self._hang_up()
        self._http.drop_idle()
        programs.kill_all(self._link, _MAIN_CLASS)
        self._suspect = False

    def _hang_up(self) -> None:
        if self._process:
            self._process.hang_up()
            self._process = None


def _answers(body: bytes, count: int) -> list[dict[str, Any]]:
    try:
        parsed = json.loads(body.decode())
    except (ValueError, RecursionError):
        parsed = None
    answers = parsed if isinstance(parsed, list) else [parsed]
    whole = all(isinstance(answer, dict) and ("result" in answer or "error" in answer) for answer in answers)
    if not whole or len(answers) != count:
        raise NoAnswer("the automation server's answer was garbled")
    return answers
