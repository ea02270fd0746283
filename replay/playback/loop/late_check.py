"""A verified outcome must still hold before the next touch, and at the end of the test."""

from dataclasses import replace

from replay.base.text import quoted
from replay.evidence.compare import NO_ENTRY
from replay.evidence.effects.failure import OutcomeDiffers
from replay.evidence.effects.verify import check_still_holds
from replay.evidence.selectors.select import find_all
from replay.playback.context import StepContext
from replay.playback.events import Difference
from replay.playback.state import StepState
from replay.scenario import steps
from replay.screen import Screen

# These may change the app from outside.
_OUTSIDE = (steps.Call, steps.Script, steps.Http, steps.Shell)


def check_last_step(context: StepContext, state: StepState) -> None:
    """Raise OutcomeDiffers if the last verified outcome no longer holds.

    An app may show a step's effect at once, and the server's refusal a moment later.
    """
    standing, now = context.screens.standing, context.screens.latest
    if standing is None or now is None:
        return
    step, verified = standing
    following = _recorded_before(state.step) if state.step is not step else None
    is_as_verified = (verified.after.fingerprint, verified.after.toast) == (now.fingerprint, now.toast)
    if is_as_verified or (
        following is None and state.step is not step and _has_awaited(state.step, verified.after, now)
    ):
        return
    live = replace(verified, after=now, between=context.screens.since_action(now).between)
    try:
        unknown = check_still_holds(step.effect, live, following)
    except OutcomeDiffers as refusal:
        context.screens.standing, state.difference = None, Difference(step, live, refusal, is_late=True)
        raise
    if unknown:
        state.outcome = "unchecked"
        state.note(f"not checked: {quoted(unknown[0], 60)} came before this step, and {NO_ENTRY}")


def release_last_step(context: StepContext, state: StepState) -> None:
    """After a step that passed: if it needed the app to go on, the last outcome is no longer expected to hold."""
    standing, now = context.screens.standing, context.screens.latest
    if standing is None or standing[0] is state.step:
        return
    if isinstance(state.step, _OUTSIDE) or (now and _has_awaited(state.step, standing[1].after, now)):
        context.screens.standing = None


def _recorded_before(step: steps.Step) -> Screen | None:
    if isinstance(step, steps.ActionStep) and step.recording:
        return step.recording.before
    return next((target.recording.screen for target in step.targets.values() if target.recording), None)


def _has_awaited(step: steps.Step, then: Screen, now: Screen) -> bool:
    """Whether what a written step names has come, gone or changed since."""

    def named(screen: Screen) -> list[object]:
        by_tree = (one for one in step.targets.values() if not (one.image or one.ocr or one.drawn or one.point))
        nodes = (part for target in by_tree for node in find_all(target, screen) for part in node.walk())
        return [(node.text, node.desc, node.checked, node.enabled, node.selected) for node in nodes]

    is_drawn = then.fingerprint != now.fingerprint and any(one.image or one.ocr for one in step.targets.values())
    return is_drawn or named(then) != named(now) or (isinstance(step, steps.AssertToast) and then.toast != now.toast)
