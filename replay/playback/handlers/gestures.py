"""Steps that touch a control: tap, long press, swipe, drag, pinch and setting a switch."""

from dataclasses import replace

from replay.base.errors import Refusal
from replay.device import actions
from replay.evidence.matching.screen_pair import ScreenPair
from replay.evidence.reconcile.check import uncovered_part
from replay.evidence.search.locate import locate, show
from replay.playback.context import StepContext
from replay.playback.handlers.registry import handles
from replay.playback.handlers.text.fields import await_focus
from replay.playback.loop.actionability import ActionabilityCheck, Resolved, wait_for_approved_target, wait_for_target
from replay.playback.loop.approval import approve, require_unchanged
from replay.playback.loop.rest import settled_approved
from replay.playback.loop.scroll_search import ScrollSearch
from replay.playback.loop.strokes import stroke_across, stroke_to_edge
from replay.playback.loop.verification import await_effect, await_stated_effect, with_pixels_for_effect
from replay.playback.state import StepState
from replay.scenario import steps
from replay.screen import Screen


@handles(steps.Tap, steps.DoubleTap, steps.LongPress, steps.Pinch)
def touch(
    context: StepContext, state: StepState, step: steps.Tap | steps.DoubleTap | steps.LongPress | steps.Pinch
) -> None:
    resolved = wait_for_approved_target(context, state, step.target)
    match = resolved.match
    action: actions.Action
    if isinstance(step, steps.Pinch):
        action = actions.Pinch(match.box, step.scale, match.node)
    elif isinstance(step, steps.LongPress):
        action = actions.LongPress(match.point, step.seconds)
    else:
        action = actions.Tap(match.point) if isinstance(step, steps.Tap) else actions.DoubleTap(match.point)
    before = with_pixels_for_effect(context, step, resolved.screen)
    context.screens.act(state, action)
    if isinstance(step, steps.Tap) and match.node and match.node.role == "field":
        await_focus(context, state, step, before, match.node)
    else:
        await_effect(context, state, step, before)


@handles(steps.Swipe)
def swipe(context: StepContext, state: StepState, step: steps.Swipe) -> None:
    if step.target:
        # What a swiped row reveals is at its end, where floating buttons stand.
        resolved = wait_for_approved_target(context, state, step.target, whole=step.direction in ("left", "right"))
        screen, box, free = resolved.screen, resolved.match.box, uncovered_part(resolved.match)
    else:
        screen = settled_approved(context, state)
        box = free = screen.bounds
    if step.start and step.end:
        start, end = box.at(*step.start), box.at(*step.end)
    elif step.to_edge:
        start, end = stroke_to_edge(screen, resolved.match.point, step.direction)
    else:
        direction = _as_laid_out(step, screen)
        share = box.width / free.width if direction in ("left", "right") else box.height / free.height
        start, end = stroke_across(screen, free, direction, step.distance * share)
    before = with_pixels_for_effect(context, step, screen)
    context.screens.act(state, actions.Swipe(start, end))
    await_effect(context, state, step, before)


def _as_laid_out(step: steps.Swipe, screen: Screen) -> steps.Direction:
    """The swipe's direction, mirrored if the live layout runs the other way than the recorded one."""
    recorded = step.target.recording.screen if step.target and step.target.recording else None
    if recorded is None and step.recording:
        recorded = step.recording.before
    sideways = step.direction in ("left", "right")
    return (
        steps.OPPOSITE[step.direction]
        if sideways and recorded and ScreenPair(recorded, screen).mirrored
        else step.direction
    )


@handles(steps.Drag)
def drag(context: StepContext, state: StepState, step: steps.Drag) -> None:
    def with_destination(resolved: Resolved) -> None:
        try:
            locate(step.to, resolved.screen)
        except Refusal as refusal:
            refusal.reason = f"the place to drag to: {refusal.reason}"
            raise

    def ready() -> tuple[Resolved, Resolved]:
        start = wait_for_target(context, state, step.target, accept=with_destination)
        end = locate(step.to, start.screen)
        state.found(replace(start.match, drift=start.match.drift or end.drift))
        return start, Resolved(start.screen, end)

    start, end = ready()
    if approve(context, state):
        shown, (start, end) = (start, end), ready()
        same_targets = start.agrees_with(shown[0]) and end.agrees_with(shown[1])
        require_unchanged(shown[0].screen, start.screen, same_target=same_targets)
    before = with_pixels_for_effect(context, step, start.screen)
    context.screens.act(state, actions.Drag(start.match.point, end.match.point))
    await_effect(context, state, step, before)


@handles(steps.ScrollTo)
def scroll_to(context: StepContext, state: StepState, step: steps.ScrollTo) -> None:
    search = ScrollSearch(context, state, step.target, direction=step.direction, container=step.container)
    actionability = ActionabilityCheck(context, state, step.target, search=search)
    first = context.screens.current()
    state.found(context.poller.until(state, actionability.seen).match)
    state.effect = f"{show(step.target)} is visible"
    if search.swipes:
        await_stated_effect(context, state, step, first)
