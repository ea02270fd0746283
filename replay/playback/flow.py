"""The order of steps: conditions, groups, repeats and sub-flows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from typing import NoReturn, cast

from replay.base import limits
from replay.base.deadline import Deadline
from replay.base.errors import BadFile, DeviceError, NotApproved, Place, Refusal, ReplayError, Skipped, Unverified
from replay.evidence.controls import control_of
from replay.evidence.effects.readings import changed
from replay.evidence.risk import is_risky
from replay.playback.builds import Origin
from replay.playback.context import StepContext
from replay.playback.dictionary import with_resources
from replay.playback.emitter import EventEmitter
from replay.playback.execute import complete_evidence, deadline_for, execute
from replay.playback.handlers.call.call_step import CallFailed, NotWritten
from replay.playback.handlers.conditions import holds
from replay.playback.handlers.http import RequestFailed
from replay.playback.handlers.scripts.engine import ScriptFailed
from replay.playback.loop.interruptions import Interruptions
from replay.playback.loop.late_check import check_last_step
from replay.playback.loop.lookahead import looking_ahead
from replay.playback.numbering import Number, StepRange, flatten
from replay.playback.state import StepState
from replay.scenario.load import load_scenario
from replay.scenario.model import Scenario
from replay.scenario.prepare import prepare_popups, prepare_step
from replay.scenario.steps import (
    Assign,
    Block,
    Call,
    Condition,
    Group,
    Permission,
    Repeat,
    RetryBlock,
    RunFlow,
    Script,
    Step,
)
from replay.scenario.variables import bind_variables, fill, is_pending, names_in, spelling
from replay.scenario.write import dump_condition


class _LeftOut(Exception):
    """The first step of an optional container found nothing to act on, so the rest is left out with it."""

    def __init__(self, container: Number) -> None:
        self.container = container


class Flow:
    def __init__(self, context: StepContext, interruptions: Interruptions, emitter: EventEmitter) -> None:
        self.step_range = StepRange()
        self._context = context
        self._interruptions = interruptions
        self._emitter = emitter
        self._opening: Number | None = None
        """The optional container whose first step comes next."""
        self._last: Number | None = None
        """The last step that acted."""
        self._retrying = 0
        """How many `retry` blocks are open."""
        self._risky_steps: list[Number] = []
        """The risky steps that have acted inside a `retry` block."""
        self.inner_numbers: Iterator[Number] | None = None
        """The numbers for the steps that a called Python function takes."""

    def enter(self, scenario: Scenario, variables: Mapping[str, str]) -> None:
        """Bring in what a scenario declares around its steps."""
        context = self._context
        context.variables = bind_variables(scenario, variables)
        if scenario.app:
            origin: Origin = "run" if names_in(scenario.app) else "file" if scenario.steps else "python"
            context.app = context.under_test.to_drive(
                fill(scenario.app, context.variables), origin, Place(scenario.path)
            )
        context.app = context.app or context.under_test.package
        context.scrolls = scenario.scroll
        popups = (*prepare_popups(scenario, context.variables, context.settings), *self._interruptions.popups)
        self._interruptions.popups = tuple(dict.fromkeys(popups))
        context.screens.follow_css((popups, scenario.setup, scenario.steps, scenario.teardown))
        steps = flatten([*scenario.setup, *scenario.steps, *scenario.teardown])
        context.permissions.announce(step for step in steps if isinstance(step, Permission))

    def require(self, condition: Condition, place: Place) -> None:
        """Raise Skipped unless the test's own condition holds."""
        step = self._prepared(Group(steps=(), when=condition, place=place))
        if not self._holds(
            StepState(step, step.caption, deadline_for(self._context, step)),
            step.when,
        ):
            raise Skipped(f"its condition does not hold: {dump_condition(condition)}")

    def execute_all(self, steps: Sequence[Step], parent: Number, taken: int = 0) -> None:
        """Execute the steps that are in range. `taken` is how many steps under this parent came before these."""
        for position, step in enumerate(steps, taken + 1):
            if self.step_range.includes(number := parent.child(position)):
                with looking_ahead(self._context, next(iter(steps[position - taken :]), None)):
                    self.execute(step, number)

    def execute(self, written: Step, number: Number) -> None:
        began = self._context.clock.now()
        context = self._context
        state = StepState(written, written.caption, Deadline(0, context.clock))
        self._emitter.reached(number, state)
        try:
            state.step = step = self._prepared(written)
            state.title, state.deadline = step.caption, deadline_for(context, step)
            wanted = self.step_range.starts_inside(number) or self._holds(state, step.when)
        except ReplayError as error:
            self._emitter.started(number, state)
            self._fail(number, state, began, error)
        if wanted and isinstance(step, Block | RunFlow):
            self._execute_container(step, written, number)
            return
        # A step that only works out a value is not what an optional container begins with.
        opens = wanted and not (isinstance(step, Script) or (isinstance(step, Assign) and step.local))
        opening, self._opening = (self._opening, None) if opens else (None, self._opening)
        if opening:
            state.step = replace(step, optional=True)
            state.deadline = deadline_for(context, state.step)
        self._emitter.started(number, state)
        try:
            if wanted:
                self._execute_step(state, number)
            else:
                state.outcome = "skipped"
                state.note("its condition does not hold")
        except ReplayError as error:
            if not self._goes_on(state, error):
                self._fail(number, state, began, error)
            with suppress(Unverified):
                self._fail(number, state, began, error)
            return
        if "effect" in state.drift:
            complete_evidence(context, state)
        self._emitter.finished(number, state, self._context.clock.now() - began)
        if opening and state.outcome == "skipped":
            raise _LeftOut(opening)

    def include(self, flow: Scenario, variables: Mapping[str, str], number: Number) -> None:
        """Run a sub-flow. It sees its caller's variables, and only those that its steps set come back."""
        context = self._context
        callers = context.variables, context.app, self._interruptions.popups
        known, scrolls = dict(context.variables), context.scrolls
        self.enter(flow, {**known, **variables})
        at_entry = dict(context.variables)
        body = [*flow.setup, *flow.steps]
        try:
            self.execute_all(body, number)
        except ReplayError as error:
            self.tear_down(flow, number, len(body), after=error)
            raise
        else:
            self.tear_down(flow, number, len(body))
        finally:
            read = {name for step in flatten(body) for name in step.variables_set}
            learnt = {
                name: text for name, text in context.variables.items() if name in read or at_entry.get(name) != text
            }
            flows_app, replaced = context.app, at_entry.keys() - context.variables.keys()
            context.variables, context.app, self._interruptions.popups = callers
            context.variables.update(learnt)
            for name in replaced:
                context.variables.pop(name, None)
            context.scrolls = scrolls
            context.app = context.app or flows_app
            _end_locals(flow.all_steps, context.variables, known)

    def tear_down(self, scenario: Scenario, parent: Number, taken: int = 0, after: ReplayError | None = None) -> None:
        """Run the scenario's tear-down steps. `after` is the error that ended its other steps, if any.

        They are left out on a lost device. Their own failure is raised only if there was no earlier one.
        """
        if isinstance(after, DeviceError):
            return
        if after:
            self._context.screens.forget()  # What the failed step left behind is not held against these steps.
        try:
            self.execute_all(scenario.teardown, parent, taken)
        except ReplayError:
            if after is None:
                raise

    def conclude(self) -> None:
        """Raise if the last outcome no longer holds, or if a renewing run has gone on past a changed one."""
        context = self._context
        if context.screens.standing and self._last:
            step, began = context.screens.standing[0], self._context.clock.now()
            state = StepState(step, f"{step.caption}, at the end", Deadline(0, context.clock), acted=True)
            state.before = context.screens.standing[1].before
            context.screens.actor = None  # No touch follows, so no screenshot goes beside this reading.
            state.saw(context.screens.read(pixels=False))
            try:
                context.health.examine(context.screens.current())
                check_last_step(context, state)
            except Unverified as error:
                self._emitter.started(self._last, state)
                self._fail(self._last, state, began, error)
            context.screens.standing = None
        if context.changed:
            raise context.changed

    def _goes_on(self, state: StepState, error: ReplayError) -> bool:
        """Whether a renewing run goes on past this error. A tap that did nothing leaves no page to go on from."""
        context, difference = self._context, state.difference
        if not (context.settings.renew and difference and difference.refusal is error and state.acted):
            return False
        if self._retrying or not changed(difference.live.before, difference.live.after):
            return False
        context.changed = context.changed or difference.refusal
        return True

    def _execute_step(self, state: StepState, number: Number) -> None:
        outer = self.inner_numbers
        if isinstance(state.step, Call):
            self.inner_numbers = map(number.child, count(1))
        try:
            with self._minding_known_failures(state):
                execute(self._context, state)
        finally:
            self.inner_numbers = outer
            self._last = number if state.acted else self._last
            if self._retrying and _did_something_risky(state):
                self._risky_steps.append(number)
        if isinstance(state.step, Call):
            # The function may have caught the failure of one of its own steps.
            self._emitter.forgive_inside(number)

    @contextmanager
    def _minding_known_failures(self, state: StepState) -> Iterator[None]:
        """Around a step: shorten its wait if it has failed in earlier tests, and note how it ends now.

        This applies only to a step of a sub-flow whose failure fails the test, so that a short wait never leaves a step
        out.
        """
        known, place = self._context.known_failures, state.step.place
        is_shared = place and place.path != self._context.path and place.path.suffix != ".py"
        if not is_shared or self._retrying or state.step.optional:
            yield
            return
        known.shorten(state)
        try:
            yield
        except Refusal as refusal:
            known.failed(state, refusal.reason)
            raise
        known.passed(state)

    def _prepared(self, step: Step) -> Step:
        context = self._context
        step = prepare_step(step, variables=context.variables, traits=context.traits, settings=context.settings)
        context.screens.follow_css(step)
        step = context.under_test.apply(step)
        return with_resources(step, context.screens.dictionary) if context.screens.dictionary else step

    def _holds(self, state: StepState, condition: Condition | None) -> bool:
        return condition is None or holds(self._context, state, condition)

    def _fail(self, number: Number, state: StepState, began: float, error: ReplayError) -> NoReturn:
        if not isinstance(error, DeviceError):
            complete_evidence(self._context, state)
        self._emitter.finished(number, state, self._context.clock.now() - began, error)
        raise error

    def _execute_container(self, step: Block | RunFlow, written: Step, number: Number) -> None:
        if isinstance(step, RunFlow) and len(number.path) > limits.FLOW_DEPTH + limits.YAML_DEPTH:
            raise BadFile("sub-flows call each other without end", step.place)
        outer = self._opening
        if step.optional and not self.step_range.starts_inside(number):
            self._opening = number
        try:
            if isinstance(step, RunFlow):
                self.include(load_scenario(step.flow), step.arguments, number)
            elif isinstance(step, Group):
                self._group(step, number)
            elif isinstance(step, RetryBlock):
                self._retry(step, number)
            else:
                self._repeat(step, written, number)
        except _LeftOut as left_out:
            if left_out.container != number:
                raise
        finally:
            self._opening = outer if self._opening is not None else None

    def _group(self, step: Group, number: Number) -> None:
        known = dict(self._context.variables)
        try:
            self.execute_all(step.steps, number)
        finally:
            _end_locals(step.steps, self._context.variables, known)

    def _retry(self, step: RetryBlock, number: Number) -> None:
        risky_before, failure_before = len(self._risky_steps), self._emitter.failure
        for turn in range(step.times + 1):
            self._retrying += 1
            try:
                self.execute_all(step.steps, number, turn * len(step.steps))
            except (Refusal, CallFailed, ScriptFailed, RequestFailed) as error:
                if turn == step.times or isinstance(error, NotApproved | NotWritten):
                    raise
                if risky := self._risky_steps[risky_before:]:
                    self._emitter.remark(error, f"not tried again, since the risky step {risky[0]} has acted")
                    raise
                self._emitter.try_again(failure_before)
                self._context.screens.forget()
            else:
                return
            finally:
                self._retrying -= 1

    def _repeat(self, step: Repeat, written: Step, number: Number) -> None:
        for turn in range(step.times + 1):
            upcoming = number.child(turn * len(step.steps) + 1)
            is_last = turn == step.times
            asks = (step.until or (step.as_long_as and not is_last)) and self.step_range.includes(upcoming)
            if asks and self._reached(step, written, number, last=is_last):
                return
            if not is_last:
                self.execute_all(step.steps, number, turn * len(step.steps))

    def _reached(self, step: Repeat, written: Step, number: Number, *, last: bool) -> bool:
        """Whether the repeat is over. A selector that holds variables is filled in before each look, as in Maestro."""
        began = self._context.clock.now()
        state = StepState(step, step.caption, deadline_for(self._context, step))
        try:
            now = cast(Repeat, self._prepared(written)) if is_pending(tuple(written.conditions)) else step
            reached = self._holds(state, now.until or now.as_long_as) == bool(step.until)
            if last and not reached:
                raise Unverified(f"`until` does not hold after {step.times} times")
        except ReplayError as error:
            self._emitter.started(number, state)
            self._fail(number, state, began, error)
        return reached


def _end_locals(steps: Sequence[Step], variables: dict[str, str], outer: Mapping[str, str]) -> None:
    """Give the variables that these steps set for themselves the values that they had outside, or none."""
    for written in (name for step in steps if isinstance(step, Assign) and step.local for name in step.values):
        name = spelling(written, variables) or written
        variables.pop(name, None)
        if name in outer:
            variables[name] = outer[name]


def _did_something_risky(state: StepState) -> bool:
    """Whether the step acted, and is marked risky or touched a risky control. Written steps are seldom marked."""
    if not (state.acted or state.outcome == "manual"):
        return False
    if getattr(state.step, "risky", False):
        return True
    touched, screen = state.match and state.match.node, state.before
    if not (touched and screen):
        return False
    # The match may come from an earlier reading of the same screen.
    in_its_place = (control_of(node, screen) for node in screen.nodes if node.bounds == touched.bounds)
    return any(control and is_risky(control, screen) for control in in_its_place)
