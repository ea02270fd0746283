"""Approve: a risky step needs a match without drift, or a person's yes."""

from replay.base.errors import Candidate, Conflict, NotApproved
from replay.evidence.effects.changes import changed
from replay.run.attempt import Attempt
from replay.run.operator import Operator, Request
from replay.run.stage import Stage
from replay.scenario.steps import ActionStep
from replay.screen import Screen

_MOST_CONTENT_LINES = 25


def approve(stage: Stage, attempt: Attempt) -> bool:
    """Raise unless the step may act. True if a person was asked, so that the screen must be read again."""
    step, operator = attempt.step, stage.operator
    drifted = "target" in attempt.drift
    if drifted and stage.settings.strict:
        raise _refusal(attempt, "the target has drifted, and the run is strict")
    if not (isinstance(step, ActionStep) and step.risky):
        return False
    if operator and (operator.confirms or (drifted and operator.takes_over)):
        _ask(stage, attempt, operator, drifted)
        return True
    if drifted:
        raise _refusal(attempt, "this step is risky and its target has drifted; see `replay review`, or use --confirm")
    return False


def require_unchanged(shown: Screen, now: Screen, *, same_target: bool = True) -> None:
    """A person's yes takes time, and holds only for the control and the content that they were shown."""
    if not same_target or changed(shown, now):
        raise Conflict("the screen changed while the step waited for approval")


def _ask(stage: Stage, attempt: Attempt, operator: Operator, drifted: bool) -> None:
    screen = stage.mask(attempt.before or stage.remote.read(pixels=False))
    texts = (node.text for node in screen.nodes if node.text and node.package == (screen.package or node.package))
    request = Request(
        device=stage.remote.device.name,
        title=stage.scrub(attempt.title),
        match=stage.scrub(attempt.match.explanation) if attempt.match else "",
        drift=drifted,
        content=tuple(texts)[:_MOST_CONTENT_LINES],
    )
    with attempt.deadline.paused():
        approved = operator.approve(request)
    stage.remote.latest = None
    if not approved:
        raise NotApproved("the risky step was not approved")
    attempt.note("approved by a person")


def _refusal(attempt: Attempt, reason: str) -> NotApproved:
    match = attempt.match
    if match is None:
        return NotApproved(reason)
    return NotApproved(
        reason, seen=match.explanation, candidates=[Candidate("the likely match", match.box), *match.rivals]
    )
