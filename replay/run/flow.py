"""The order of steps: conditions, groups, repeats and sub-flows."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NoReturn

from replay.base import limits
from replay.base.errors import BadFile, DeviceError, ReplayError, Unverified
from replay.run.assertions import condition_holds
from replay.run.attempt import Attempt
from replay.run.interruptions import Interruptions
from replay.run.journal import Journal
from replay.run.numbering import Number
from replay.run.span import Span, flatten
from replay.run.stage import Stage
from replay.run.taking import complete_evidence, deadline_for, take
from replay.run.titles import title
from replay.scenario.load import load_scenario
from replay.scenario.model import Scenario
from replay.scenario.prepare import prepare_popups, prepare_step
from replay.scenario.steps import Condition, Group, Permission, Read, Repeat, RunFlow, Step
from replay.scenario.variables import bind_variables, fill


class _LeftOut(Exception):
    """The first step of an optional container found nothing to act on, so the rest is left out with it."""

    def __init__(self, container: Number) -> None:
        self.container = container


class Flow:
    def __init__(self, stage: Stage, interruptions: Interruptions, journal: Journal) -> None:
        self.span = Span()
        self._stage = stage
        self._interruptions = interruptions
        self._journal = journal
        self._opening: Number | None = None
        """The optional container whose first step comes next."""

    def enter(self, scenario: Scenario, variables: Mapping[str, str]) -> None:
        """Bring in what a scenario declares around its steps."""
        stage = self._stage
        stage.variables = bind_variables(scenario, variables)
        stage.app = fill(scenario.app, stage.variables) or stage.app
        popups = (*prepare_popups(scenario, stage.variables, stage.settings), *self._interruptions.popups)
        self._interruptions.popups = tuple(dict.fromkeys(popups))
        steps = flatten([*scenario.setup, *scenario.steps, *scenario.teardown])
        stage.permissions.announce(step for step in steps if isinstance(step, Permission))

    def take_all(self, steps: Sequence[Step], parent: Number, taken: int = 0) -> None:
        """`taken` is how many steps under this parent came before these."""
        for position, step in enumerate(steps, taken + 1):
            if self.span.includes(number := parent.child(position)):
                self.take(step, number)

    def take(self, written: Step, number: Number) -> None:
        began = time.monotonic()
        stage = self._stage
        attempt = Attempt(written, title(written), deadline_for(stage, written))
        self._journal.current = number, attempt
        try:
            attempt.step = step = self._prepared(written)
            attempt.title, attempt.deadline = title(step), deadline_for(stage, step)
            wanted = self.span.starts_inside(number) or self._holds(attempt, step.when)
        except ReplayError as error:
            self._journal.started(number, attempt)
            self._fail(number, attempt, began, error)
        if wanted and isinstance(step, Group | Repeat | RunFlow):
            self._take_container(step, number)
            return
        opening, self._opening = (self._opening, None) if wanted else (None, self._opening)
        if opening:
            attempt.step = replace(step, optional=True)
            attempt.deadline = deadline_for(stage, attempt.step)
        self._journal.started(number, attempt)
        try:
            if wanted:
                take(stage, attempt)
            else:
                attempt.outcome = "skipped"
                attempt.note("its condition does not hold")
        except ReplayError as error:
            self._fail(number, attempt, began, error)
        if "effect" in attempt.drift:
            complete_evidence(stage, attempt)
        self._journal.finished(number, attempt, time.monotonic() - began)
        if opening and attempt.outcome == "skipped":
            raise _LeftOut(opening)

    def include(self, flow: Scenario, variables: Mapping[str, str], number: Number) -> None:
        """A sub-flow sees its caller's variables; only what it reads from the screen comes back."""
        stage = self._stage
        callers = stage.variables, stage.app, self._interruptions.popups
        known = dict(stage.variables)
        self.enter(flow, {**known, **variables})
        at_entry = dict(stage.variables)
        body = [*flow.setup, *flow.steps]
        try:
            self.take_all(body, number)
        except ReplayError as error:
            self.tear_down(flow, number, len(body), after=error)
            raise
        else:
            self.tear_down(flow, number, len(body))
        finally:
            read = {step.into for step in flatten(body) if isinstance(step, Read)}
            learnt = {
                name: text for name, text in stage.variables.items() if name in read or at_entry.get(name) != text
            }
            flows_app = stage.app
            stage.variables, stage.app, self._interruptions.popups = callers
            stage.variables.update(learnt)
            stage.app = stage.app or flows_app

    def tear_down(self, scenario: Scenario, parent: Number, taken: int = 0, after: ReplayError | None = None) -> None:
        """It runs after a failure too, but not on a lost device; and its own failure never hides the first."""
        if isinstance(after, DeviceError):
            return
        try:
            self.take_all(scenario.teardown, parent, taken)
        except ReplayError:
            if after is None:
                raise

    def _prepared(self, step: Step) -> Step:
        stage = self._stage
        return prepare_step(step, variables=stage.variables, traits=stage.remote.device.traits, settings=stage.settings)

    def _holds(self, attempt: Attempt, condition: Condition | None) -> bool:
        return condition is None or condition_holds(self._stage, attempt, condition)

    def _fail(self, number: Number, attempt: Attempt, began: float, error: ReplayError) -> NoReturn:
        if not isinstance(error, DeviceError):
            complete_evidence(self._stage, attempt)
        self._journal.finished(number, attempt, time.monotonic() - began, error)
        raise error

    def _take_container(self, step: Group | Repeat | RunFlow, number: Number) -> None:
        if isinstance(step, RunFlow) and len(number.path) > limits.FLOW_DEPTH + limits.YAML_DEPTH:
            raise BadFile("sub-flows call each other without end", step.place)
        outer = self._opening
        if step.optional and not self.span.starts_inside(number):
            self._opening = number
        try:
            if isinstance(step, RunFlow):
                self.include(load_scenario(step.flow), step.arguments, number)
            elif isinstance(step, Group):
                self.take_all(step.steps, number)
            else:
                self._repeat(step, number)
        except _LeftOut as left_out:
            if left_out.container != number:
                raise
        finally:
            self._opening = outer if self._opening is not None else None

    def _repeat(self, step: Repeat, number: Number) -> None:
        for turn in range(step.times + 1):
            upcoming = number.child(turn * len(step.steps) + 1)
            if step.until and self.span.includes(upcoming) and self._reached(step, number, last=turn == step.times):
                return
            if turn < step.times:
                self.take_all(step.steps, number, turn * len(step.steps))

    def _reached(self, step: Repeat, number: Number, *, last: bool) -> bool:
        began = time.monotonic()
        attempt = Attempt(step, title(step), deadline_for(self._stage, step))
        try:
            reached = self._holds(attempt, step.until)
            if last and not reached:
                raise Unverified(f"`until` does not hold after {step.times} times")
        except ReplayError as error:
            self._journal.started(number, attempt)
            self._fail(number, attempt, began, error)
        return reached
