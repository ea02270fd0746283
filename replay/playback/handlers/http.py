"""The `http` step, and the requests of scripts. Each is sent once, from the host."""

import json
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from email.message import Message
from itertools import islice
from typing import Any
from urllib.parse import urlencode, urljoin, urlsplit

from replay.base import limits
from replay.base.deadline import Deadline
from replay.base.errors import ReplayError, Unverified
from replay.base.text import quoted
from replay.playback.context import StepContext
from replay.playback.handlers.data import keep
from replay.playback.handlers.registry import handles
from replay.playback.loop.approval import approve
from replay.playback.loop.verification import await_stated_effect
from replay.playback.state import StepState
from replay.scenario import steps
from replay.scenario.privacy.fields import sounds_secret

_REDIRECTS = 10
_CREDENTIALS = ("authorization", "cookie", "set-cookie")
_POLL_SECONDS = 0.05
_BODY_SHOWN = 300


class RequestFailed(ReplayError):
    """No usable answer came, which says nothing about the screen."""

    category = "http"


@dataclass(frozen=True)
class Answer:
    """What a server answered."""

    status: int
    headers: dict[str, str] = field(repr=False)
    """By their names in lower case."""
    body: str = field(repr=False)

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    def json(self) -> Any:
        return json.loads(self.body)


@handles(steps.Http)
def http(context: StepContext, state: StepState, step: steps.Http) -> None:
    url, headers, body = step.url, dict(step.headers), step.body
    if step.query:
        url += f"{'&' if '?' in url else '?'}{urlencode(step.query, errors='replace')}"
    if step.json is not None:
        body = json.dumps(step.json)
        if "content-type" not in map(str.lower, headers):
            headers["Content-Type"] = "application/json"
    approve(context, state)
    before = context.screens.current() if step.expect else None
    state.acted = step.verb not in ("GET", "HEAD") or step.risky
    content = None if body is None else body.encode(errors="replace")
    answer = send(step.verb, url, headers, content, Deadline(state.deadline.left), context.screens.pause)
    context.screens.forget()
    if not (answer.status in step.status if step.status else answer.ok):
        said = "" if step.secret else context.scrub_foreign(answer.body[: 100 * _BODY_SHOWN])
        raise Unverified(
            f"the server answered with the status {answer.status}",
            expected=" or ".join(map(str, step.status)) or "a status from 200 to 299",
            seen=said and quoted(said, _BODY_SHOWN),
        )
    parts = _json_parts(answer, state)
    if step.into:
        keep(context, step.into, {".body": answer.body, **parts}, secret=step.secret)
        about = {"status": str(answer.status)} | {f"headers.{name}": text for name, text in answer.headers.items()}
        context.variables.update((f"{step.into}.{name}", text) for name, text in about.items())
        for name in (name for name in answer.headers if name in _CREDENTIALS or sounds_secret(name)):
            context.secrets.add(answer.headers[name])
    state.effect = f"the server answered with the status {answer.status}"
    if before:
        await_stated_effect(context, state, step, before)


def send(
    method: str,
    url: str,
    headers: Mapping[str, str],
    body: bytes | None,
    deadline: Deadline,
    pause: Callable[[float], None],
) -> Answer:
    """Send one request and return its answer. The deadline holds for all of it, however slowly that comes."""
    from urllib3.exceptions import HTTPError

    request = f"{method.upper()} {steps.shown_url(url)}"
    if not url.lower().startswith(("http://", "https://")):
        raise RequestFailed(f"{request}: an address must start with http:// or https://")
    outcome = Future[Answer]()

    def exchange() -> None:
        try:
            outcome.set_result(_exchange(method.upper(), url, headers, body, deadline))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=exchange, name="replay-http", daemon=True).start()
    while not wait([outcome], _POLL_SECONDS).done and not deadline.passed:
        pause(0)
    if not outcome.done() or (outcome.exception() and deadline.passed):
        raise RequestFailed(f"{request} got no whole answer within {deadline.seconds:g} s")
    try:
        return outcome.result()
    except (HTTPError, OSError, ValueError) as error:
        raise RequestFailed(f"{request} failed: {_cause(error)}") from None


def _exchange(method: str, url: str, headers: Mapping[str, str], body: bytes | None, deadline: Deadline) -> Answer:
    import urllib3

    sent = urllib3.HTTPHeaderDict(headers)
    sent.setdefault("Accept-Encoding", "gzip")
    with urllib3.PoolManager(retries=False, timeout=deadline.left + 1) as pool:
        # The library would send a POST again to where a 302 points. Browsers and Maestro fetch that with GET.
        for _ in range(_REDIRECTS + 1):
            response = pool.request(method, url, body=body, headers=sent, preload_content=False, redirect=False)
            if not (location := response.get_redirect_location()):
                break
            response.close()
            origin, url = urlsplit(url)[:2], urljoin(url, location)
            if response.status < 307 and method != "HEAD":
                method, body = "GET", None
            for name in _CREDENTIALS if urlsplit(url)[:2] != origin else ():
                sent.discard(name)
        else:
            raise ValueError(f"it was redirected more than {_REDIRECTS} times")
        with response:
            content = bytearray()
            while piece := response.read1(65_536, decode_content=True):
                content += piece
                if len(content) > limits.ANSWER_BYTES:
                    raise ValueError(f"the answer is longer than the limit of {limits.ANSWER_BYTES:,} bytes")
                if deadline.passed:
                    raise TimeoutError
    kind = Message()
    kind["Content-Type"] = response.headers.get("Content-Type", "")
    try:
        text = content.decode(kind.get_content_charset("utf-8"), errors="replace")
    except LookupError:
        raise ValueError(f"the answer is in the unknown encoding {kind.get_content_charset()}") from None
    named = {name.lower(): ",".join(response.headers.getlist(name)) for name in response.headers}
    return Answer(response.status, named, text.removeprefix("\ufeff"))


def _cause(error: Exception) -> str:
    """Why the request failed. The library's own message would repeat the whole address, or a header."""
    from urllib3 import exceptions

    match error:
        case exceptions.NameResolutionError():
            return "its host is not known"
        case exceptions.NewConnectionError():
            return "nothing answers there"
        case exceptions.SSLError():
            return f"the secure connection was refused: {error}"
        case exceptions.LocationValueError():
            return "that is no address"
        case exceptions.HTTPError() | OSError():
            return "the answer is malformed, or was cut off"
    is_header = "header" in str(error) or isinstance(error, UnicodeError)
    return "a header holds a character that HTTP does not allow" if is_header else str(error)


def _json_parts(answer: Answer, state: StepState) -> dict[str, str]:
    """The values in the body, if that is JSON. One that is announced as JSON must be."""
    try:
        whole = json.loads(answer.body, parse_float=str, parse_int=str)
        parts = dict(islice(_parts(".json", whole), limits.RESULT_VALUES + 1))
    except (ValueError, RecursionError) as error:
        if answer.body and answer.headers.get("content-type", "").partition(";")[0].strip().endswith("json"):
            where = f" at line {error.lineno}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
            raise RequestFailed(f"the answer is announced as JSON, and is malformed{where}") from None
        return {}
    if len(parts) <= limits.RESULT_VALUES:
        return parts
    state.note(f"the answer holds more than {limits.RESULT_VALUES:,} values, so only its body is kept")
    return {}


def _parts(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _parts(f"{name}.{key}", item)
    elif isinstance(value, list):
        for position, item in enumerate(value):
            yield from _parts(f"{name}[{position}]", item)
        yield f"{name}.length", str(len(value))
    else:
        yield name, value if isinstance(value, str) else "" if value is None else str(value).lower()
