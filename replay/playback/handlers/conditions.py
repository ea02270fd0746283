"""Conditions as a whole: alternatives, negations, numbers and waiting. `assert_true` checks one."""

import operator

from replay.base.deadline import Deadline
from replay.base.errors import Unverified
from replay.base.text import quoted
from replay.playback.context import StepContext
from replay.playback.handlers.assertions import condition_holds
from replay.playback.handlers.data import number_in
from replay.playback.handlers.registry import handles
from replay.playback.handlers.scripts.steps import script_holds
from replay.playback.state import StepState
from replay.scenario import steps
from replay.scenario.variables import look_up
from replay.scenario.write import dump_condition

_COMPARISONS = {"above": operator.gt, "at_least": operator.ge, "below": operator.lt, "at_most": operator.le}
_PAUSE = 0.1


def holds(context: StepContext, state: StepState, condition: steps.Condition, *, negated: bool = False) -> bool:
    if not all(_within(context, name, bounds) for name, bounds in condition.numbers.items()):
        return False
    if condition.script is not None and not script_holds(context, state, condition.script):
        return False
    if any(holds(context, state, part, negated=not negated) for part in condition.none_of):
        return False
    if condition.any_of and not any(holds(context, state, part, negated=negated) for part in condition.any_of):
        return False
    if not condition_holds(context, state, steps.Condition(device=condition.device, variables=condition.variables)):
        return False
    give_up = context.screens.acted_at + condition.wait
    while condition.visible or condition.not_visible:
        # Looking must not use up the time of the step that the condition guards.
        own, state.deadline = state.deadline, Deadline(context.settings.timeout, context.clock)
        try:
            with own.paused():
                if condition_holds(context, state, condition, negated=negated):
                    break
                if context.clock.now() >= give_up:
                    return False
                context.screens.pause(_PAUSE)
        finally:
            state.deadline = own
    return True


@handles(steps.AssertTrue)
def assert_true(context: StepContext, state: StepState, step: steps.AssertTrue) -> None:
    looks = any(part.visible or part.not_visible for part in step.condition.parts())
    while not holds(context, state, step.condition):
        if not looks or state.deadline.passed:
            probed = (name for name in step.variables_probed if name in context.variables)
            names = dict.fromkeys([*step.variables_asked, *probed])
            seen = ", ".join(f"{name} is {quoted(context.scrub(look_up(name, context.variables)))}" for name in names)
            raise Unverified("the condition does not hold", expected=dump_condition(step.condition), seen=seen)
        context.screens.pause(_PAUSE)
    state.effect = "it holds"


def _within(context: StepContext, name: str, bounds: steps.Bounds) -> bool:
    value = number_in(context, look_up(name, context.variables), f"the variable {name}")
    limits = {key: text for key in _COMPARISONS if (text := getattr(bounds, key)) is not None}
    return all(_COMPARISONS[key](value, number_in(context, text, f"`{key}`")) for key, text in limits.items())
