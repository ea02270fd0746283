"""Verify: read fresh state until a step's effect shows."""

from dataclasses import replace

from replay.base.errors import Unverified
from replay.evidence.effects.changes import changed
from replay.evidence.effects.effect import Effect, Verdict
from replay.evidence.effects.verify import verify
from replay.run.again import LookAgain
from replay.run.attempt import Attempt
from replay.run.stage import Stage
from replay.scenario.steps import ActionStep
from replay.screen import Screen


def with_pixels_for_effect(stage: Stage, step: ActionStep, screen: Screen) -> Screen:
    """An effect in the pixels needs the pixels from before the action."""
    if step.expect and step.expect.pixels and screen.pixels is None and stage.remote.can_capture(screen):
        return screen.with_pixels(stage.remote.read(pixels=True).pixels)
    return screen


def await_effect(stage: Stage, attempt: Attempt, step: ActionStep, before: Screen) -> None:
    """The stated effect; or, for a step that states none, any real change."""
    if step.expect is None:
        _await_change(stage, attempt, before)
    elif not await_stated_effect(stage, attempt, step, before):
        leave_unchecked(stage, attempt)


def await_stated_effect(stage: Stage, attempt: Attempt, step: ActionStep, before: Screen) -> bool:
    """False if the step states nothing that can be looked for."""
    effect = step.expect or Effect()
    if effect.pixels and before.pixels is None:
        attempt.note("the effect in the pixels was not checked, since no screenshot may be taken")
        effect = replace(effect, pixels=False)
    if not effect:
        return False
    drifted = False

    def shows(screen: Screen) -> Verdict:
        nonlocal drifted
        was_drifted, drifted = drifted, False
        if effect.pixels and screen.pixels is None and stage.remote.can_capture(screen):
            raise LookAgain("the effect is in the pixels", Unverified("no screenshot could be taken"), pixels=True)
        verdict = verify(effect, before, screen, point=attempt.match.point if attempt.match else None)
        drifted = verdict.drift
        if drifted and not was_drifted:
            # In mid-transition an exact effect can look drifted.
            unsteady = Unverified("the effect did not last", seen=verdict.explanation)
            raise LookAgain("the effect shows, with drift", unsteady, pixels=screen.pixels is not None)
        return verdict

    if effect.pixels and stage.remote.latest is None:
        stage.remote.read(pixels=True)
    verdict = stage.poller.until(attempt, shows)
    if verdict.unchecked:
        return False
    attempt.effect = "; ".join(filter(None, (attempt.effect, verdict.explanation)))
    attempt.doubt = None
    if verdict.drift:
        attempt.drift.append("effect")
    if verdict.used_pixels:
        attempt.used("pixels")
    return True


def leave_unchecked(stage: Stage, attempt: Attempt) -> None:
    attempt.after = stage.remote.read(pixels=False)
    stage.health.examine(attempt.after)
    attempt.outcome = "unchecked"


def _await_change(stage: Stage, attempt: Attempt, before: Screen) -> None:
    point = attempt.match.point if attempt.match else None

    def differs(screen: Screen) -> None:
        if not changed(before, screen, point=point):
            raise Unverified(
                "nothing changed on the screen",
                expected="some change; write `expect: nothing` if this step shows none",
                pixels_may_help=before.pixels is not None,
            )

    # A prompt that the action brings up is a change, and the next step may want to see it.
    stage.poller.until(attempt, differs, interruptible=False)
    attempt.effect = "the screen changed"
    attempt.doubt = None
