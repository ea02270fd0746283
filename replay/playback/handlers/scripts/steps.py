"""The `script` step and condition, and the answers to what a script asks: variables, requests and test data."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from replay.base import limits
from replay.base.deadline import Deadline
from replay.base.errors import Place
from replay.base.files import from_here
from replay.playback.context import StepContext
from replay.playback.handlers.data import faker_of, keep, random_of
from replay.playback.handlers.http import send
from replay.playback.handlers.registry import handles
from replay.playback.handlers.scripts.engine import Result, ScriptFailed
from replay.playback.handlers.scripts.fakes import fake_value
from replay.playback.loop.approval import approve
from replay.playback.state import StepState
from replay.scenario import steps
from replay.scenario.privacy.fields import sounds_secret
from replay.scenario.privacy.secrets import Secrets
from replay.scenario.textfile import TextFile
from replay.scenario.variables import LONGEST_VALUE, is_part_of

# What Maestro takes for false, in the text of a condition's value.
_FALSE = re.compile(r"\s*(|(?i:false)|undefined|null|NaN|[+-]?(0+\.?0*|\.0+))\s*")
_FROM_ENVIRONMENT = "MAESTRO_"
_LINES_LOGGED = 50
_LONGEST_LINE = 2_000
_RANDOMS_AT_ONCE = 64


@handles(steps.Script)
def script(context: StepContext, state: StepState, step: steps.Script) -> None:
    approve(context, state)
    state.acted = step.risky
    if isinstance(step.source, Path):
        code, place = TextFile.read(step.source, limits.SCENARIO_BYTES).unix_text, Place(from_here(step.source))
    else:
        code, place = step.source, _place_of(step)
    # An optional step's own deadline is the short one for something that may not come.
    seconds = context.settings.timeout if step.timeout is None else step.timeout
    run = _Run(context, state, Deadline(seconds), step.arguments, secret=step.secret)
    result = run.result(code, place, wanted=bool(step.into))
    if step.into:
        keep(context, step.into, {"": result.text, **result.parts}, secret=step.secret)
    state.effect = "the script ran"


def script_holds(context: StepContext, state: StepState, code: str) -> bool:
    with state.deadline.paused():
        run = _Run(context, state, Deadline(context.settings.timeout), {})
        return not _FALSE.fullmatch(run.result(code, _place_of(state.step), wanted=True).text)


class _Run:
    def __init__(
        self,
        context: StepContext,
        state: StepState,
        deadline: Deadline,
        arguments: Mapping[str, str],
        *,
        secret: bool = False,
    ) -> None:
        self._context = context
        self._state = state
        self._deadline = deadline
        self._arguments = arguments
        self._secret = secret
        self._logged: list[str] = []
        self._longest_wait = deadline.seconds

    def result(self, code: str, place: Place, *, wanted: bool) -> Result:
        context, engine = self._context, self._context.engine
        held = {name: text for name, text in context.variables.items() if _is_kept(name)}
        answers: dict[str, Any] = {"variable": self._variable, "http": self._http, "log": self._log}
        answers |= {"fake": self._fake, "random": self._randoms}
        try:
            result = engine.run(
                code,
                place,
                changed={name: text for name, text in held.items() if engine.kept.get(name) != text},
                wanted=wanted,
                answers=answers,
                deadline=self._deadline,
                pause=context.screens.pause,
            )
            self._keep(held, result)
            if result.error is not None:
                raise ScriptFailed(result.error)
        except ScriptFailed as error:
            raise ScriptFailed(self._shown(str(error))) from None
        finally:
            for line in self._logged if not self._secret else ():
                self._state.note(f"console: {self._shown(line)}")
        return result

    def _keep(self, earlier: Mapping[str, str], result: Result) -> None:
        variables = self._context.variables
        for name in earlier:
            del variables[name]
        variables.update((name, text) for name, text in result.kept.items() if len(text) <= LONGEST_VALUE)
        for name, text in result.kept.items() if self._secret else ():
            if earlier.get(name) != text and not name.endswith(".length"):
                self._context.secrets.add(text)

    def _shown(self, text: str) -> str:
        """The text, shortened and scrubbed. A script may print a piece of a secret, or a token that it just got."""
        context = self._context
        known = {**context.variables, **self._arguments}
        named = Secrets(value for name, value in known.items() if sounds_secret(name) and not name.endswith(".length"))
        text = context.scrub_foreign(named.scrub(text[: 10 * _LONGEST_LINE]))
        return text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…"

    def _variable(self, name: str) -> dict[str, str]:
        """The variable, or all its parts."""
        context = self._context
        known = {**context.variables, **self._arguments}
        if found := {part: text for part, text in known.items() if is_part_of(part, name)}:
            return found
        if name in known:
            return {name: known[name]}
        own = {"FILENAME": context.path.stem if context.path else "", "DEVICE_UDID": context.screens.device.name}
        own |= {"SHARD_ID": "1", "SHARD_INDEX": "0"}
        if not name.startswith(_FROM_ENVIRONMENT):
            return {}
        if text := own.get(name.removeprefix(_FROM_ENVIRONMENT)):
            return {name: text}
        if not (text := os.environ.get(name)):
            return {}
        context.secrets.add(text)
        context.variables[name] = text
        return {name: text}

    def _http(self, method: object, url: str, options: Any) -> dict[str, object]:
        if not isinstance(options, dict) or not isinstance(headers := options.get("headers") or {}, dict):
            raise ScriptFailed("a request's options, and its `headers`, must be objects")
        headers = {name: _text(value) for name, value in headers.items()}
        body = options.get("body")
        if not isinstance(body, str | None):
            raise ScriptFailed("a request's `body` must be a string; use JSON.stringify")
        content = None if body is None else body.encode(errors="replace")
        if form := options.get("multipartForm"):
            content, headers["Content-Type"] = _multipart(form)
        deadline = self._deadline_for(options.get("timeout"))
        answer = send(str(method), url, headers, content, deadline, self._context.screens.pause)
        # The server may have changed what the screen shows.
        self._context.screens.forget()
        return {"ok": answer.ok, "status": answer.status, "body": answer.body, "headers": answer.headers}

    def _deadline_for(self, milliseconds: object) -> Deadline:
        """A request's deadline. Its timeout adds to the script's only once, or a loop of requests would never end."""
        if milliseconds in (None, ""):
            return self._deadline
        if not re.fullmatch(r"[1-9]\d{0,6}", str(milliseconds)):
            raise ScriptFailed("a request's `timeout` must be a whole number of milliseconds, below 10,000,000")
        seconds = int(str(milliseconds)) / 1000
        self._deadline.refund(max(seconds - self._longest_wait, 0))
        self._longest_wait = max(seconds, self._longest_wait)
        return Deadline(seconds) if seconds < self._deadline.left else self._deadline

    def _log(self, line: str) -> None:
        if len(self._logged) <= _LINES_LOGGED:
            whole = line.encode(errors="replace").decode()
            self._logged.append(whole if len(self._logged) < _LINES_LOGGED else "(further lines are left out)")

    def _fake(self, provider: str, method: str, arguments: list[Any]) -> object:
        with self._deadline.paused():
            fake = faker_of(self._context, self._state)
        return fake_value(fake, provider, method, arguments)

    def _randoms(self) -> list[float]:
        source = random_of(self._context, self._state)
        return [source.random() for _ in range(_RANDOMS_AT_ONCE)]


def _is_kept(name: str) -> bool:
    return any(is_part_of(name, whole) for whole in steps.SCRIPT_OBJECTS)


def _place_of(step: steps.Step) -> Place:
    place = step.place or Place(Path("script"))
    return replace(place, path=from_here(place.path), column=0)


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else "null" if value is None else str(value)


def _multipart(form: object) -> tuple[bytes, str]:
    """The body and its content type."""
    from urllib3 import encode_multipart_formdata

    if not isinstance(form, dict) or any(isinstance(value, dict) for value in form.values()):
        raise ScriptFailed("`multipartForm` takes texts only, since a script reaches no file; upload one with `call`")
    return encode_multipart_formdata({name: _text(value).encode(errors="replace") for name, value in form.items()})
