"""Approve: a risky step needs a match without drift, or a person's yes."""

from replay.base.errors import Candidate, Conflict, NotApproved
from replay.evidence.effects.readings import changed
from replay.playback.approver import Approver, Request
from replay.playback.context import StepContext
from replay.playback.loop.late_check import check_last_step
from replay.playback.state import StepState
from replay.scenario.steps import ActionStep, Call, Script
from replay.screen import Screen

_MOST_CONTENT_LINES = 25


def approve(context: StepContext, state: StepState) -> bool:
    """Raise unless the step may act. True if a person was asked, so that the screen must be read again."""
    step, approver = state.step, context.approver
    check_last_step(context, state)
    drifted = "target" in state.drift
    if drifted and context.settings.strict:
        raise _refusal(state, "the target has drifted, and the run is strict")
    is_risky_now = state.match is not None and state.match.risky
    if not (is_risky_now or (isinstance(step, ActionStep | Call | Script) and step.risky)):
        return False
    drifted |= state.match is not None and state.match.other_terms
    if approver and (approver.confirms or ((drifted or context.changed) and approver.takes_over)):
        _ask(context, state, approver, drifted)
        return True
    if drifted:
        raise _refusal(state, "this step is risky and its target has drifted; see `replay review`, or use --confirm")
    if context.changed:
        raise _refusal(state, "this step is risky, and an outcome before it has changed; review that, or use --confirm")
    return False


def require_unchanged(shown: Screen, now: Screen, *, same_target: bool = True) -> None:
    """Raise if the screen or the target has changed. A person's yes holds only for what they were shown."""
    if not same_target or changed(shown, now):
        raise Conflict("the screen changed while the step waited for approval")


def _ask(context: StepContext, state: StepState, approver: Approver, drifted: bool) -> None:
    screen = context.mask(state.before or context.screens.read(pixels=False))
    texts = (node.text for node in screen.nodes if node.text and node.package == (screen.package or node.package))
    request = Request(
        device=context.screens.device.name,
        title=context.scrub(state.title),
        match=context.scrub(state.match.explanation) if state.match else "",
        drift=drifted,
        content=tuple(texts)[:_MOST_CONTENT_LINES],
    )
    with state.deadline.paused():
        approved = approver.approve(request)
    context.screens.latest = None
    if not approved:
        raise NotApproved("the risky step was not approved")
    state.note("approved by a person")


def _refusal(state: StepState, reason: str) -> NotApproved:
    match = state.match
    if match is None:
        return NotApproved(reason)
    return NotApproved(
        reason, seen=match.explanation, candidates=[Candidate("the likely match", match.box), *match.rivals]
    )
