"""Steps that touch a control: tap, long press, swipe, drag, pinch and setting a switch."""

from dataclasses import replace

from replay.base.errors import Refusal
from replay.device import actions
from replay.evidence.locate import locate, show
from replay.run.aiming import Sight, Sighting, aim, aim_approved
from replay.run.approval import approve, require_unchanged
from replay.run.attempt import Attempt
from replay.run.fields import await_focus
from replay.run.scrolling import ScrollSearch
from replay.run.settling import settled_approved
from replay.run.stage import Stage
from replay.run.strokes import stroke_across
from replay.run.verifying import await_effect, await_stated_effect, with_pixels_for_effect
from replay.scenario import steps


def touch(stage: Stage, attempt: Attempt, step: steps.Tap | steps.DoubleTap | steps.LongPress | steps.Pinch) -> None:
    sighting = aim_approved(stage, attempt, step.target)
    match = sighting.match
    action: actions.Action
    if isinstance(step, steps.Pinch):
        action = actions.Pinch(match.box, step.scale, match.node)
    elif isinstance(step, steps.LongPress):
        action = actions.LongPress(match.point, step.seconds)
    else:
        action = actions.Tap(match.point) if isinstance(step, steps.Tap) else actions.DoubleTap(match.point)
    before = with_pixels_for_effect(stage, step, sighting.screen)
    stage.remote.act(attempt, action)
    if isinstance(step, steps.Tap) and match.node and match.node.role == "field":
        await_focus(stage, attempt, step, before, match.node)
    else:
        await_effect(stage, attempt, step, before)


def swipe(stage: Stage, attempt: Attempt, step: steps.Swipe) -> None:
    if step.target:
        sighting = aim_approved(stage, attempt, step.target)
        screen, box = sighting.screen, sighting.match.box
    else:
        screen = settled_approved(stage, attempt)
        box = screen.bounds
    start, end = stroke_across(screen, box, step.direction, step.distance)
    before = with_pixels_for_effect(stage, step, screen)
    stage.remote.act(attempt, actions.Swipe(start, end))
    await_effect(stage, attempt, step, before)


def drag(stage: Stage, attempt: Attempt, step: steps.Drag) -> None:
    def with_destination(sighting: Sighting) -> None:
        try:
            locate(step.to, sighting.screen)
        except Refusal as refusal:
            refusal.reason = f"the place to drag to: {refusal.reason}"
            raise

    def ready() -> tuple[Sighting, Sighting]:
        start = aim(stage, attempt, step.target, accept=with_destination)
        end = locate(step.to, start.screen)
        attempt.found(replace(start.match, drift=start.match.drift or end.drift))
        return start, Sighting(start.screen, end)

    start, end = ready()
    if approve(stage, attempt):
        shown, (start, end) = (start, end), ready()
        same_targets = start.agrees_with(shown[0]) and end.agrees_with(shown[1])
        require_unchanged(shown[0].screen, start.screen, same_target=same_targets)
    before = with_pixels_for_effect(stage, step, start.screen)
    stage.remote.act(attempt, actions.Drag(start.match.point, end.match.point))
    await_effect(stage, attempt, step, before)


def scroll_to(stage: Stage, attempt: Attempt, step: steps.ScrollTo) -> None:
    search = ScrollSearch(stage, attempt, step.target, direction=step.direction, container=step.container)
    sight = Sight(stage, attempt, step.target, search=search)
    first = stage.remote.current()
    attempt.found(stage.poller.until(attempt, sight.seen).match)
    attempt.effect = f"{show(step.target)} is visible"
    if search.swipes:
        await_stated_effect(stage, attempt, step, first)
