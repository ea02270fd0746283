"""The record of one scenario's run. All that the step loop says leaves through here, and is scrubbed on the way."""

import linecache
import os
import string
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from replay.base.deadline import Deadline
from replay.base.errors import ReplayError, Skipped
from replay.playback.context import StepContext
from replay.playback.events import (
    Event,
    Failure,
    LateSecrets,
    Listener,
    ScenarioFinished,
    ScenarioResult,
    ScenarioStarted,
    ScenarioStatus,
    StepFinished,
    StepResult,
    StepScreens,
    StepStarted,
)
from replay.playback.loop.rest import settled
from replay.playback.numbering import STEPS, Number
from replay.playback.state import StepState
from replay.playback.step_results import failure_of, heading_of, result_of, scrub_error
from replay.scenario.privacy.everyday import is_common
from replay.scenario.privacy.fields import secret_values
from replay.scenario.privacy.masking import all_text, scrubber
from replay.scenario.privacy.pads import is_secret_key
from replay.scenario.privacy.secrets import RunSecrets, Secrets
from replay.scenario.steps import DoubleTap, Step, Tap, Type
from replay.scenario.variables import ENVIRONMENT, map_leaves, map_texts, names_in, spelling
from replay.screen import Screen

Completion = Callable[[ScenarioResult], ScenarioResult]
"""Adds to a result what only its caller knows."""

Said = TypeVar("Said", StepResult, Failure)

_DEVICE_TROUBLE = 3
_NO_TEXTS = ("number", "place", "status", "evidence", "drift", "kind", "category")


class EventEmitter:
    def __init__(self, scenario: ScenarioStarted, context: StepContext, listeners: Sequence[Listener]) -> None:
        self.steps: list[StepResult] = []
        self.failure: Failure | None = None
        """The first failure. Later ones may only be its consequences."""
        self.current: tuple[Number, StepState] | None = None
        self._scenario = scenario
        self._context = context
        self._listeners = listeners
        self._began = context.clock.now()
        self._next: Number | None = None
        self._interrupted = False
        self._retried: list[Failure] = []
        self._failed_at: Number | None = None
        self._written: dict[Number, Step] = {}
        self._secrets_at_first: int | None = None
        """How many secrets were known when the first step ended."""
        self._emit(scenario)

    def reached(self, number: Number, state: StepState) -> None:
        """Note the step that is next, before its variables are filled in."""
        self.current = number, state
        self._written = {outer: step for outer, step in self._written.items() if outer.holds(number)}
        self._written[number] = state.step

    def started(self, number: Number, state: StepState) -> None:
        title = self._exposed(number, state).scrub(self._context.scrub(state.title))
        self._emit(StepStarted(scenario=self._scenario, number=str(number), title=title))

    def finished(self, number: Number, state: StepState, seconds: float, error: Exception | None = None) -> None:
        context = self._context
        seen = [screen for screen in (state.before, state.after) if screen]
        exposed = self._exposed(number, state)
        point = state.match.point if state.match and isinstance(state.step, Tap | DoubleTap) else None
        if is_key := bool(point and state.before and is_secret_key(state.before, point, context.settings.privacy)):
            context.secrets.keyed = context.secrets.used = True
            state.title, exposed = f"{state.step.key} a key of the PIN pad", Secrets(string.digits)
        # A refusal or an explanation may quote any text on the screen, also one that the masks hide.
        scrub_shown = scrubber(context.settings.privacy, context.secrets, seen)
        if context.settings.video != "off" and not context.secrets.used:
            context.secrets.used = any(
                context.secrets.found_in(all_text(screen)) for screen in (*seen, *state.searched.values())
            )

        def scrub(text: str) -> str:
            text = exposed.scrub(scrub_shown(text))
            return text if error is None or isinstance(error, ReplayError) else context.secrets.scrub_pieces(text)

        failure = None
        if isinstance(error, ReplayError):
            scrub_error(error, scrub)
        if isinstance(error, Skipped):
            state.outcome = "skipped"
        elif error:
            failure = failure_of(error, scrub, heading_of(state.step.place, str(number), scrub(state.title)))
        if self.failure is None:
            self.failure, self._failed_at = failure, number
            self._next = number if failure and not state.acted else number.following()
            if error and context.seed_note:
                self.remark(error, context.seed_note)
        self.current = None
        result = result_of(state, str(number), seconds, failure, scrub)
        if is_key:
            result = replace(result, point=None, box=None, explanation="", waiting=(), rivals=())
        self.steps.append(result)
        if self._secrets_at_first is None:
            self._secrets_at_first = len(context.secrets.values)
        screens = StepScreens(
            step=state.step,
            action=state.action,
            before=state.before,
            after=state.after,
            searched=tuple(state.searched.values()),
            awaited=state.awaited,
            difference=state.difference if failure else None,
            typed=tuple(context.typed.values()),
            pictures={scrub(name): png for name, png in state.pictures.items()},
            variables=context.variables,
            mask=context.mask,
            scrub=scrub_shown,
            secrets=context.secrets,
            traits=lambda: context.traits,
            settle=lambda: self._settled(state),
        )
        self._emit(StepFinished(scenario=self._scenario, result=result, screens=screens))

    def failed(self, error: BaseException) -> None:
        """Note an error from outside any step, or one that a step has already reported."""
        if isinstance(error, ReplayError):
            scrub_error(error, self._context.scrub)
        self.failure = self.failure or failure_of(error, self._context.scrub_foreign)

    def interrupted(self) -> None:
        self._interrupted = True
        if self.current is None or self.failure:
            return
        number, state = self.current
        if state.acted:
            state.note("its action was sent, and the run was interrupted before it was verified")
        state.outcome = "interrupted"
        self.finished(number, state, 0.0)
        self._next = number.following() if state.acted else number

    def forgive(self) -> None:
        """Forget the failure, since the caller has caught it and goes on."""
        self.failure = None

    def forgive_inside(self, number: Number) -> None:
        if self._failed_at and number.holds(self._failed_at):
            self.forgive()

    def try_again(self, standing: Failure | None) -> None:
        """Note that a `retry` block starts again, so a pass will be flaky. `standing` is a failure from before it."""
        self._retried += filter(None, [self.steps[-1].failure if standing else self.failure])
        self.failure = standing

    def remark(self, error: BaseException, text: str) -> None:
        """Add a line to the failure that has just been reported."""
        error.add_note(text)
        if self.failure:
            self.failure = replace(self.failure, message=f"{self.failure.message}\n  {text}")

    def close(self, earlier_failures: Sequence[Failure], superseded: bool, complete: Completion) -> ScenarioResult:
        status = self._status()
        scenario, context = self._scenario, self._context
        is_late = self._secrets_at_first not in (None, len(context.secrets.values))
        if is_late:
            self.steps = [_scrubbed_again(step, context.scrub) for step in self.steps]
        has_log = status == "failed" and self.steps
        result = ScenarioResult(
            name=scenario.name,
            path=scenario.path,
            device=scenario.device,
            variant=scenario.variant,
            status=status,
            seconds=self._context.clock.now() - self._began,
            steps=tuple(self.steps),
            failure=self.failure and _scrubbed_again(self.failure, context.scrub),
            logcat=context.secrets.scrub_log(context.scrub(context.screens.device.logcat())) if has_log else "",
            next_step=self._resume_at() if status != "passed" else None,
            earlier_failures=tuple(_scrubbed_again(one, context.scrub) for one in (*earlier_failures, *self._retried)),
            superseded=superseded,
            app=context.under_test.package or "",
            app_version=context.under_test.known_version(context.under_test.package),
        )
        late = LateSecrets(context.scrub, context.mask) if is_late else None
        self._emit(ScenarioFinished(scenario=scenario, result=(result := complete(result)), late=late))
        return result

    def _exposed(self, number: Number, state: StepState) -> Secrets:
        context = self._context
        return note_secrets(context.secrets, self._written.get(number, state.step), state.step, context.variables)

    def _settled(self, state: StepState) -> Screen:
        aside = StepState(state.step, state.title, Deadline(self._context.settings.timeout, self._context.clock))
        return settled(self._context, aside, pixels=True, interruptible=False)

    def _status(self) -> ScenarioStatus:
        if self._interrupted:
            return "interrupted"
        if self.failure is None:
            return "passed"
        return "device trouble" if self.failure.exit_status == _DEVICE_TROUBLE else "failed"

    def _resume_at(self) -> str | None:
        number = self._next
        if number is None or not self._scenario.steps:
            return None
        past_the_end = number.section == STEPS and number.path[0] > self._scenario.steps
        return None if past_the_end else str(number)

    def _emit(self, event: Event) -> None:
        for listener in self._listeners:
            listener(event)


def _scrubbed_again(said: Said, scrub: Callable[[str], str]) -> Said:
    texts: dict[str, Any] = {name: value for name, value in vars(said).items() if name not in _NO_TEXTS}
    failure = texts.pop("failure", None)
    texts = map_texts(texts, lambda text, _: scrub(text))
    return replace(said, **texts, **({"failure": _scrubbed_again(failure, scrub)} if failure else {}))


def note_secrets(secrets: RunSecrets, written: Step, step: Step, variables: Mapping[str, str]) -> Secrets:
    """Add what has a secret's name by now, and return the common secrets that were put into the step.

    `step` is `written` with its variables filled in. In its own result, those common values are the secret.
    """
    arguments = secret_values(getattr(step, "arguments", {}))
    for value in (*secret_values(variables), *arguments):
        secrets.add(value)
    common = secrets.common_in(chain(arguments, _put_into(written, variables)))
    if isinstance(step, Type) and step.text in common:
        secrets.add(step.text, typed=True)
    if isinstance(step, Tap):
        # A test may spell a PIN with one tap for each digit.
        digits = "".join(value for value in secrets.values if value.isdigit())
        common |= {
            text for text in (_put_into(written, variables) if digits else ()) if len(text) == 1 and text in digits
        }
    return Secrets(common)


def _put_into(written: Step, variables: Mapping[str, str]) -> Iterator[str]:
    """The texts of the step that its file does not spell out, and so may be made from a secret."""
    path = written.place.path if written.place else Path()
    source = "".join(linecache.getlines(str(path)))
    if path.suffix == ".py":
        texts: list[str] = []
        map_leaves(written, lambda item: texts.append(item) if isinstance(item, str) else None)
        yield from (text for text in texts if f'"{text}"' not in source and f"'{text}'" not in source)
    for name in (*names_in(written), *written.variables_asked):
        if name.startswith(ENVIRONMENT):
            yield os.environ.get(name.removeprefix(ENVIRONMENT), "")
        elif (value := variables.get(spelling(name, variables) or "", "")) not in source or is_common(value):
            yield value
