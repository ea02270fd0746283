"""A verified outcome must still hold before the next touch, and at the end of the test."""

from dataclasses import replace

from replay.base.deadline import Deadline
from replay.base.text import quoted
from replay.device.protocol import ScreenChanged
from replay.evidence.compare import NO_ENTRY
from replay.evidence.effects.failure import OutcomeDiffers
from replay.evidence.effects.findings import Kind
from replay.evidence.effects.verify import check_still_holds
from replay.evidence.selectors.select import find_all
from replay.playback.context import StepContext
from replay.playback.events import Difference
from replay.playback.state import StepState
from replay.scenario import steps
from replay.screen import Screen

# These may change the app from outside.
_OUTSIDE = (steps.Call, steps.Script, steps.Http, steps.Shell)
_REDRAW_SECONDS = 1.0


def check_last_step(context: StepContext, state: StepState) -> None:
    """Raise OutcomeDiffers if the last verified outcome no longer holds.

    An app may show a step's effect at once, and the server's refusal a moment later. Texts that are only missing get
    time to come back, since a page may be redrawing. If they do, ScreenChanged has the step look at the page anew.
    """
    screens, first = context.screens, context.screens.latest
    patience = Deadline(_REDRAW_SECONDS, context.clock)
    while difference := _late_difference(context, state):
        if patience.passed or any(one.kind not in (Kind.MISSING, Kind.LEFT) for one in difference.refusal.findings):
            screens.standing, state.difference = None, difference
            raise difference.refusal
        screens.pause(_REDRAW_SECONDS / 10)
        state.saw(screens.read(pixels=False))
    if screens.latest is not first and not state.acted:
        state.deadline.refund(patience.seconds - patience.left)
        raise ScreenChanged("the page was redrawn just before the action")


def _late_difference(context: StepContext, state: StepState) -> Difference | None:
    """How the latest reading differs from the last verified outcome. None if that still holds."""
    standing, now = context.screens.standing, context.screens.latest
    if standing is None or now is None:
        return None
    step, verified = standing
    following = _recorded_before(state.step) if state.step is not step else None
    is_as_verified = (verified.after.fingerprint, verified.after.toast) == (now.fingerprint, now.toast)
    if is_as_verified or (
        following is None and state.step is not step and _has_awaited(state.step, verified.after, now)
    ):
        return None
    live = replace(verified, after=now, between=context.screens.since_action(now).between)
    try:
        unknown = check_still_holds(step.effect, live, following)
    except OutcomeDiffers as refusal:
        return Difference(step, live, refusal, is_late=True)
    if unknown:
        state.outcome = "unchecked"
        state.note(f"not checked: {quoted(unknown[0], 60)} came before this step, and {NO_ENTRY}")
    return None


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
