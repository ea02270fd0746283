"""Take one step, and decide what its refusal means."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from replay.base.deadline import Deadline
from replay.base.errors import (
    AppError,
    Candidate,
    DeviceError,
    NotApproved,
    NotFound,
    Refusal,
    Unverified,
)
from replay.device.protocol import ScreenChanged
from replay.evidence.target import Target
from replay.run.attempt import Attempt
from replay.run.kinds import TAKERS
from replay.run.stage import Stage
from replay.scenario.load import parse_target
from replay.scenario.steps import ActionStep, Assertion, Permission, Step
from replay.screen import Rect, Screen

# What may well not come is not waited for as long as what must.
_OPTIONAL_SECONDS = 2.0


def deadline_for(stage: Stage, step: Step) -> Deadline:
    seconds = stage.settings.timeout
    if step.optional or isinstance(step, Permission):
        seconds = min(seconds, _OPTIONAL_SECONDS)
    return Deadline(seconds if step.timeout is None else step.timeout)


def take(stage: Stage, attempt: Attempt) -> None:
    """Return if the step passed or may be left out; raise its error otherwise."""
    if isinstance(attempt.step, ActionStep) and attempt.step.review:
        attempt.note(f"marked for review: {attempt.step.review}")
    while True:
        try:
            TAKERS[type(attempt.step)](stage, attempt, attempt.step)
        except ScreenChanged as change:
            attempt.log.add(str(change))
            if attempt.acted or attempt.deadline.passed:
                raise
            continue
        except Refusal as refusal:
            _rule_out_other_causes(stage, attempt)
            if _may_be_left_out(attempt, refusal):
                attempt.outcome = "skipped"
                attempt.note(f"optional, and left out: {refusal.reason}")
            elif _taken_over(stage, attempt, refusal):
                continue
        break
    if attempt.doubt:
        raise _undelivered(attempt)
    if stage.settings.strict and attempt.outcome != "manual":
        _hold_to_strict(attempt)


def complete_evidence(stage: Stage, attempt: Attempt) -> None:
    """Give a failed or drifted step a picture of its last screen, if that screen is still showing."""
    last = attempt.after or attempt.before
    if last is None or last.pixels or not stage.remote.can_capture(last):
        return
    with suppress(DeviceError):
        attempt.saw(stage.remote.read(pixels=True))


def _rule_out_other_causes(stage: Stage, attempt: Attempt) -> None:
    """A crash, or an action that may never have arrived, explains a refusal better than the screen does."""
    try:
        stage.health.confirm()
    except AppError as crash:
        raise crash from None
    if attempt.doubt:
        raise _undelivered(attempt) from None


def _undelivered(attempt: Attempt) -> DeviceError:
    return DeviceError(f"{attempt.doubt}. The screen does not show that it arrived, and an action is never sent twice")


def _may_be_left_out(attempt: Attempt, refusal: Refusal) -> bool:
    step = attempt.step
    if not step.optional or attempt.acted:
        return False
    return isinstance(refusal, NotFound) or (isinstance(step, Assertion) and isinstance(refusal, Unverified))


def _taken_over(stage: Stage, attempt: Attempt, refusal: Refusal) -> bool:
    """True to try the step again, False if a person has done it. Otherwise the refusal stands."""
    operator = stage.operator
    if operator is None or not operator.takes_over:
        raise refusal
    message = stage.scrub(f"{attempt.title}: {refusal}")
    choice = operator.take_over(stage.remote.device.name, message, refusal, acted=attempt.acted)
    stage.remote.latest = None
    if choice == "done":
        attempt.outcome = "manual"
        attempt.note(f"done by a person, after: {refusal.reason}")
        return False
    if choice == "fail" or attempt.acted:
        raise refusal
    attempt.note(f"a person had it tried again, after: {refusal.reason}")
    if isinstance(choice, Candidate) and attempt.before:
        attempt.step = _aimed_at(attempt.step, _target_for(choice, attempt.before))
        attempt.outcome = "manual"
        attempt.note(f"a person picked {choice.selector or choice.summary}")
    attempt.drift.clear()
    attempt.deadline = deadline_for(stage, attempt.step)
    return True


def _target_for(candidate: Candidate, screen: Screen) -> Target:
    if candidate.selector:
        return parse_target(candidate.selector)
    x, y = Rect(*candidate.box).centre
    return Target(point=(x / screen.size[0], y / screen.size[1]))


def _aimed_at(step: Step, target: Target) -> Step:
    names = [name for name, value in vars(step).items() if isinstance(value, Target)]
    changes: dict[str, Any] = dict.fromkeys(names[:1], target)
    return replace(step, **changes)


def _hold_to_strict(attempt: Attempt) -> None:
    if attempt.drift:
        raise NotApproved(f"the {' and '.join(attempt.drift)} has drifted, and the run is strict", seen=attempt.effect)
    if attempt.outcome == "unchecked":
        raise NotApproved("the step has no effect to look for, and the run is strict")
