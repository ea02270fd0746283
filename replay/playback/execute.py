"""Execute one step, and decide what its refusal means."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from replay.base.deadline import Deadline
from replay.base.errors import AppError, Candidate, DeviceError, NotApproved, NotFound, Refusal, Unverified
from replay.device.protocol import ScreenChanged, refusal_hint
from replay.evidence.selectors.target import Target
from replay.playback.context import StepContext
from replay.playback.handlers import (  # noqa: F401 - they fill HANDLERS
    assertions,
    choosers,
    conditions,
    data,
    device_state,
    gestures,
    pictures,
    shell,
    switches,
    system,
)
from replay.playback.handlers.call import call_step  # noqa: F401 - they fill HANDLERS
from replay.playback.handlers.registry import HANDLERS
from replay.playback.handlers.text import entry  # noqa: F401 - they fill HANDLERS
from replay.playback.loop.late_check import release_last_step
from replay.playback.loop.near_miss import near_misses
from replay.playback.loop.verification import note_typing
from replay.playback.state import StepState
from replay.scenario.load import parse_target
from replay.scenario.steps import ActionStep, Assertion, Call, Permission, Step, Type
from replay.screen import Rect, Screen

# The timeout of an optional step or a permission prompt, which may well never come.
_OPTIONAL_SECONDS = 2.0


def deadline_for(context: StepContext, step: Step) -> Deadline:
    seconds = context.settings.timeout
    if step.optional or isinstance(step, Permission):
        seconds = min(seconds, _OPTIONAL_SECONDS)
    return Deadline(seconds if step.timeout is None else step.timeout, context.clock)


def execute(context: StepContext, state: StepState) -> None:
    """Return if the step passed or may be left out; raise its error otherwise."""
    if isinstance(state.step, ActionStep) and state.step.review:
        state.note(f"marked for review: {state.step.review}")
    if isinstance(state.step, Type):
        note_typing(context, state.step)
    while True:
        try:
            HANDLERS[type(state.step)](context, state, state.step)
        except ScreenChanged as change:
            state.log.add(str(change))
            if state.acted or state.deadline.passed:
                raise
            continue
        except Refusal as refusal:
            _rule_out_other_causes(context, state)
            _add_device_hint(context, state, refusal)
            if _may_be_left_out(state, refusal):
                state.outcome = "skipped"
                state.note(f"optional, and left out: {refusal.reason}")
            elif _taken_over(context, state, _with_near_misses(context, state, refusal)):
                continue
        break
    if state.doubt:
        raise _undelivered(state)
    release_last_step(context, state)
    if isinstance(state.step, ActionStep) and state.step.review and state.outcome == "passed":
        state.outcome = "unchecked"
        state.effect = "; ".join(filter(None, (state.effect, "not checked: whether this is the step that was meant")))
    if context.settings.strict and state.outcome != "manual":
        _hold_to_strict(state)


def complete_evidence(context: StepContext, state: StepState) -> None:
    """Give a failed or drifted step a picture of its last screen, if that screen is still showing."""
    last = state.after or state.before
    if last is None or last.pixels or not context.screens.can_capture(last):
        return
    with suppress(DeviceError):
        state.saw(context.screens.read(pixels=True))


def _rule_out_other_causes(context: StepContext, state: StepState) -> None:
    """Raise a crash, or an action's unknown delivery. Either explains a refusal better than the screen does."""
    try:
        context.health.confirm()
    except AppError as crash:
        raise crash from None
    if state.doubt:
        raise _undelivered(state) from None


def _add_device_hint(context: StepContext, state: StepState, refusal: Refusal) -> None:
    if (last := state.after or state.before) and (hint := refusal_hint(context.screens.device, last)):
        refusal.seen = "; ".join(filter(None, (refusal.seen, hint)))


def _with_near_misses(context: StepContext, state: StepState, refusal: Refusal) -> Refusal:
    if isinstance(refusal, NotFound) and state.before and not state.acted:
        screens = (context.mask(screen.with_pixels(None)) for screen in (*state.searched.values(), state.before))
        refusal.seen = "; ".join(filter(None, (refusal.seen, near_misses(state.step.targets.values(), screens))))
    return refusal


def _undelivered(state: StepState) -> DeviceError:
    return DeviceError(f"{state.doubt}. The screen does not show that it arrived, and an action is never sent twice")


def _may_be_left_out(state: StepState, refusal: Refusal) -> bool:
    step = state.step
    if not step.optional or state.acted:
        return False
    return isinstance(refusal, NotFound) or (isinstance(step, Assertion | Call) and isinstance(refusal, Unverified))


def _taken_over(context: StepContext, state: StepState, refusal: Refusal) -> bool:
    """True to try the step again, False if a person has done it. Otherwise the refusal stands."""
    approver = context.approver
    if approver is None or not approver.takes_over:
        raise refusal
    message = context.scrub(f"{state.title}: {refusal}")
    choice = approver.take_over(context.screens.device.name, message, refusal, acted=state.acted)
    context.screens.latest = None
    if choice == "done":
        state.outcome = "manual"
        state.note(f"done by a person, after: {refusal.reason}")
        return False
    if choice == "fail" or state.acted:
        raise refusal
    state.note(f"a person had it tried again, after: {refusal.reason}")
    if isinstance(choice, Candidate) and state.before:
        state.step = _aimed_at(state.step, _target_for(choice, state.before))
        state.outcome = "manual"
        state.note(f"a person picked {choice.selector or choice.summary}")
    state.drift.clear()
    state.deadline = deadline_for(context, state.step)
    return True


def _target_for(candidate: Candidate, screen: Screen) -> Target:
    if candidate.selector:
        return parse_target(candidate.selector)
    x, y = Rect(*candidate.box).centre
    return Target(point=(x / screen.size[0], y / screen.size[1]))


def _aimed_at(step: Step, target: Target) -> Step:
    changes: dict[str, Any] = dict.fromkeys(list(step.targets)[:1], target)
    return replace(step, **changes)


def _hold_to_strict(state: StepState) -> None:
    if state.drift:
        raise NotApproved(f"the {' and '.join(state.drift)} has drifted, and the run is strict", seen=state.effect)
    if state.outcome == "unchecked" and not state.lacks_outcome:
        raise NotApproved("the step's outcome could not be checked, and the run is strict", seen=state.effect)
