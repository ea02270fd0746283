"""One action or assertion of an agent's: through the step loop, and into the open recording."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from replay.agent.answer import Answer
from replay.agent.consent import Question
from replay.agent.guard import risk_of
from replay.agent.project import require_secrets
from replay.agent.requests import ActRequest, target_of
from replay.agent.views import REFERENCE, View
from replay.agent.workspace import Workspace
from replay.base.errors import DeviceError, Refusal, ReplayError, UsageError
from replay.device import actions
from replay.evidence.controls import caption, shown_boxes
from replay.evidence.effects.readings import changed
from replay.evidence.rows import scrollers
from replay.evidence.search.locate import locate
from replay.evidence.selectors.naming import is_readable
from replay.evidence.system import is_system
from replay.playback.events import Event, StepFinished
from replay.playback.loop.approval import require_unchanged
from replay.playback.loop.strokes import stroke_across
from replay.playback.player import Player
from replay.record.assertions import AssertionKind, assertion_for, target_to_read
from replay.record.outcomes.effects import is_prompted
from replay.record.rest import perform
from replay.record.session import RecordingSession, is_recordable
from replay.scenario import steps
from replay.scenario.load import step_from
from replay.scenario.privacy.secrets import MASK
from replay.scenario.variables import escape, fill
from replay.scenario.write import dump_step
from replay.screen import Screen

Check = Literal[AssertionKind, "toast"]

_SCROLLED_SHARE = 0.6


def resolved(space: Workspace, request: ActRequest) -> ActRequest:
    """The request with the value of its variable filled in."""
    if request.variable is None:
        return request
    if request.action != "type" or request.value is not None:
        raise UsageError("only type takes `variable`, in place of `value`")
    return replace(request, value=_value_of(space, request.variable))


def question_for(space: Workspace, request: ActRequest) -> Question | None:
    """What to ask a person before this action; None if it is not risky.

    It is judged on the screen that the agent was shown, so the question is the same each time.
    """
    view = space.view
    step = request.step(view, space.settings)
    if request.action == "scroll":
        return None
    try:
        points = [locate(fill(target, {}), view.live).point for target in step.targets.values()]
    except Refusal:
        if not step.risky:
            return None  # The step loop says why, or the guard does once the control has shown.
        points = []
    touches: list[actions.Action] = [] if isinstance(step, steps.Type) else [actions.Tap(point) for point in points]
    sent = [actions.PressKey(step.button)] if isinstance(step, steps.Press) else touches
    risk = next(filter(None, (risk_of(action, view.live, space.allowed.app) for action in sent)), "")
    if not (risk or step.risky):
        return None
    shown = [node.text for node in shown_boxes(view.masked) if node.text and not is_system(node, view.masked)]
    return Question.about_action(space.device.name, space.scrub(risk or step.caption), shown)


def act(space: Workspace, answer: Answer, request: ActRequest, *, approved: bool) -> None:
    view, recording = space.view, space.recording
    step = request.step(view, space.settings)
    require_secrets([request.secret] if request.secret else [], space.offered)
    if recording:
        recording.alignment.require()
    before = _fresh(space, view, request.references)
    if request.point:
        view.require_spot(view.point(request.point), before)
    if approved:
        require_unchanged(view.live, before)
    position = recording.recorder.position if recording else 0
    if request.action == "scroll":
        assert isinstance(step, steps.Swipe)
        _scroll(space, step, before)
    else:
        event = _execute(space, replace(step, risky=approved or step.risky), before, approved=approved)
        if recording and event:
            position = _record(space, answer, recording, event, position, request.variable)
    if recording and (recorded := space.steps_since(position)):
        answer.say("Done, and recorded:")
        answer.quote(recorded)
    else:
        answer.say("Done. It needs no step." if recording else "Done, and not recorded: no scenario is open.")
    if recording and any(f"${{{name}}}" in (request.value or "") for name in recording.values.known):
        answer.say("`value` was taken letter for letter. To type a variable's value, `undo` and give `variable`.")


def remember(space: Workspace, answer: Answer, name: str, kind: steps.DataKind | None, given: str | None) -> None:
    recording, view = space.opened(), space.view
    if (kind is None) == (given is None):
        raise UsageError("give either `generate` or `target`")
    step = step_from({"generate": kind, "into": name} if kind else {"read": {"role": "view"}, "into": name})
    if given is not None and isinstance(step, steps.Read):
        screen = space.mask(_fresh(space, view, [given] if REFERENCE.fullmatch(given) else []))
        step = replace(step, target=escape(target_to_read(target_of(given, view, space.settings, masked=True), screen)))
    position = recording.recorder.position
    recording.take(step, stop=space.stop)
    answer.say("Done, and recorded:")
    answer.quote(
        f"{space.steps_since(position)}\n# its value now: {space.scrub(recording.values.known.get(name, MASK))}"
    )


def add_assertion(
    space: Workspace, answer: Answer, check: Check, given: str | None, equals: str | None, variable: str | None
) -> None:
    recording, view = space.opened(), space.view
    recording.alignment.require()
    screen = space.mask(_fresh(space, view, [given] if given and REFERENCE.fullmatch(given) else []))
    if equals is not None and check not in ("text", "count", "toast"):
        raise UsageError(f"{check} takes no `equals`")
    step: steps.Step
    if check == "toast":
        if not (text := equals or screen.toast or view.masked.toast):
            raise UsageError("no toast has shown since the last action")
        step = steps.AssertToast(text=text)
    elif given is None:
        raise UsageError(f"{check} needs a `target`")
    else:
        target = target_of(given, view, space.settings, masked=True)
        if check == "visible" and REFERENCE.fullmatch(given) and not target.text:
            # An id such as "title" is on every page, and the agent means the words that it was shown.
            words = caption(view.node(given))
            target = replace(target, text=words) if is_readable(words) else target
        step = assertion_for(check, target, screen)
    if MASK in dump_step(step):
        raise UsageError("that text is masked, so it cannot be asserted")
    if equals is not None and isinstance(step, steps.AssertText):
        step = replace(step, equals=equals)
    elif equals is not None and isinstance(step, steps.AssertCount):
        if not equals.isdecimal():
            raise UsageError("for count, `equals` is a whole number")
        step = replace(step, equals=int(equals))
    step = escape(step)
    if variable is not None:
        if equals is not None or not isinstance(step, steps.AssertText):
            raise UsageError("only text takes `variable`, in place of `equals`")
        _value_of(space, variable)
        step = replace(step, equals=f"${{{variable}}}")
    position = recording.recorder.position
    try:
        recording.add_assertion(step)
    except Refusal as refusal:
        advice = "It does not hold, so it was not recorded. If the app is wrong, report that; do not assert less."
        answer.refuse(space.without_masked_pixels(refusal), space.scrub, advice=advice)
        return
    answer.say("It holds, and is recorded:")
    answer.quote(space.steps_since(position))


def _value_of(space: Workspace, variable: str) -> str:
    """The variable's value. It raises if that is masked text, which typing would bring into view."""
    value = space.opened().values[variable]
    if space.scrub(value) != value:
        raise UsageError("that variable holds masked text")
    return value


def _fresh(space: Workspace, view: View, references: list[str]) -> Screen:
    screen = space.read()
    for reference in references:
        view.require_node(reference, screen)
    return screen


def _scroll(space: Workspace, swipe: steps.Swipe, before: Screen) -> None:
    """Scroll without a fling. A scenario's swipe flings, and would pass rows that the agent has not seen."""
    lists = [box for node, box in shown_boxes(before).items() if node in scrollers(before)]
    box = max(lists, key=lambda box: box.area, default=before.bounds)
    box = locate(fill(swipe.target, {}), before.with_pixels(None)).box if swipe.target else box
    action = actions.Swipe(*stroke_across(before, box, swipe.direction, _SCROLLED_SHARE), fling=False)
    if space.recording:
        space.recording.act(action, before)
    else:
        perform(space.device, space.settings, action, before)


def _execute(space: Workspace, step: steps.ActionStep, before: Screen, *, approved: bool) -> StepFinished | None:
    device, recording = space.device, space.recording
    events: list[Event] = []
    settings = replace(space.settings, strict=False)
    player = Player(device, settings, listeners=[events.append], stop=space.stop, secrets=space.secrets)
    app = recording.recorder.app if recording else None
    try:
        with device.approving([""] if approved else []), player.session("agent", app=app) as running:
            running.execute(step)
    except (ReplayError, KeyboardInterrupt):
        acted = device.refused is None and any(isinstance(one, StepFinished) and one.result.acted for one in events)
        if recording and acted:
            recording.seal()
            if _has_changed(space, before):
                recording.alignment.lose("an action changed the screen, and could not be recorded")
        raise
    return next(filter(is_recordable, events), None)


def _has_changed(space: Workspace, before: Screen) -> bool:
    with suppress(DeviceError):
        return changed(before, space.device.read(pixels=False))
    return True


def _record(
    space: Workspace,
    answer: Answer,
    recording: RecordingSession,
    event: StepFinished,
    position: int,
    variable: str | None,
) -> int:
    """Record the step, and return the position where the new steps begin. Typing replaces the tap on its field."""
    written = dump_step(event.screens.step)
    is_kept_as_written = not event.result.acted or isinstance(event.screens.step, steps.SetValue)
    if is_kept_as_written and space.scrub(written) != written:
        recording.alignment.lose("a step could not be recorded")
        raise UsageError("the control is named by masked text, so no step was recorded")
    recorded = recording.add_executed(event, variable)
    if recorded is None:
        return position
    if space.gap and isinstance(recorded.step, steps.ActionStep):
        recording.recorder.revise(recorded.index, replace(recorded.step, review=space.gap))
        space.gap = None
    known = filter(None, (recording.recorder.registry[name] for name in recording.recorder.variables))
    space.offered |= {variable.name for variable in known if variable.was_typed}
    if recording.recorder.pads.question and recorded.index == position:
        answer.say("These keys are kept secret. Ask the user whether they are a PIN; see the step's `review`.")
    # Under a prompt of the system's, the step's effect is taken once that is answered.
    if recorded.warnings and not (space.device.latest and is_prompted(space.device.latest)):
        answer.say("Warning:")
        answer.quote(space.scrub("\n".join(recorded.warnings)))
    return min(position, recorded.index)
