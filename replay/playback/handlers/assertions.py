"""Steps that only look: assertions on the tree, waits, conditions and reading text. None of them drifts."""

from collections.abc import Callable

from replay.base.errors import Ambiguous, Candidate, Conflict, Unverified
from replay.base.text import normalise, quoted
from replay.evidence.absence import sightings
from replay.evidence.effects.messages import has_shown
from replay.evidence.page import page_of
from replay.evidence.search.locate import show
from replay.evidence.selectors.select import STATES, state_of, text_fits
from replay.evidence.selectors.target import Target, show_text
from replay.evidence.visible import is_sliver, literal, visible
from replay.playback.context import StepContext
from replay.playback.handlers.absence import assert_not_visible, require_ready
from replay.playback.handlers.registry import handles
from replay.playback.handlers.switches import switch_of
from replay.playback.loop.actionability import ActionabilityCheck, Resolved
from replay.playback.loop.rest import settled
from replay.playback.state import Again, StepState
from replay.scenario import steps
from replay.scenario.prepare import device_matches
from replay.scenario.privacy.fields import is_secret_field
from replay.screen import Node, Screen


def look_at(
    context: StepContext,
    state: StepState,
    target: Target,
    check: Callable[[Resolved], Again | None] = lambda _: None,
    *,
    scroll: bool = True,
) -> Resolved:
    """The target, once it is visible and passes the check."""
    actionability = ActionabilityCheck(context, state, target, scroll=scroll)

    def holds(screen: Screen) -> Resolved | Again:
        resolved = actionability.seen(screen)
        if isinstance(resolved, Again):
            return resolved
        state.match = resolved.match
        return check(resolved) or resolved

    resolved = context.poller.until(state, holds)
    state.found(resolved.match)
    return resolved


@handles(steps.AssertVisible)
def assert_visible(context: StepContext, state: StepState, step: steps.AssertVisible) -> None:
    _await_shown(context, state, literal(step.target), scroll=True)


@handles(steps.WaitFor)
def wait_for(context: StepContext, state: StepState, step: steps.WaitFor) -> None:
    if step.gone:
        assert_not_visible(context, state, step)
        return
    _await_shown(context, state, step.target, scroll=False)


@handles(steps.AssertText)
def assert_text(context: StepContext, state: StepState, step: steps.AssertText) -> None:
    def says(resolved: Resolved) -> None:
        text = _text_of(context, resolved, step.target)
        if not text_fits(step.equals, text):
            node = resolved.match.node
            secret = node is not None and is_secret_field(node, resolved.screen, context.settings.privacy)
            seen = "another secret text" if secret else quoted(text, 200)
            raise Unverified("the text differs", expected=show_text(step.equals), seen=seen)

    look_at(context, state, step.target, says)
    state.effect = "the text matches"


@handles(steps.AssertState)
def assert_state(context: StepContext, state: StepState, step: steps.AssertState) -> None:
    wanted = {name: getattr(step, name) for name in STATES if getattr(step, name) is not None}

    def has_state(resolved: Resolved) -> None:
        node = _node_of(resolved, step.target)
        seen = {name: _state_of(node, name, resolved.screen) for name in wanted}
        if seen != wanted:
            raise Unverified("the state differs", expected=_show_states(wanted), seen=_show_states(seen))

    look_at(context, state, step.target, has_state)
    state.effect = _show_states(wanted)


@handles(steps.AssertToast)
def assert_toast(context: StepContext, state: StepState, step: steps.AssertToast) -> None:
    def toasted(screen: Screen) -> None:
        if not (screen.toast and text_fits(step.text, screen.toast)):
            seen = quoted(screen.toast) if screen.toast else "no toast since the last action"
            raise Unverified("the toast did not show", expected=show_text(step.text), seen=seen)

    context.poller.until(state, toasted)
    state.effect = "the toast showed"


@handles(steps.AssertApp)
def assert_app(context: StepContext, state: StepState, step: steps.AssertApp) -> None:
    def in_front(screen: Screen) -> None:
        if screen.package != step.package:
            raise Unverified("another app is in the foreground", expected=step.package, seen=screen.package or "none")

    context.poller.until(state, in_front)
    state.effect = "it is in the foreground"


@handles(steps.Read)
def read(context: StepContext, state: StepState, step: steps.Read) -> None:
    resolved = look_at(context, state, step.target)
    text, node = _text_of(context, resolved, step.target), resolved.match.node
    if node and is_secret_field(node, resolved.screen, context.settings.privacy):
        context.secrets.add(text)
    if node and step.or_hint:
        text = text or normalise(node.hint or node.desc)
    context.variables[step.into] = text
    state.effect = f"{step.into} is {quoted(context.scrub(text))}"


def condition_holds(
    context: StepContext, state: StepState, condition: steps.Condition, *, negated: bool = False
) -> bool:
    """Whether the condition holds on the screen at rest. It waits for a ready page, but not for its subject.

    If the page stays unready, an absence cannot make the whole condition true, so that is refused. `negated` says that
    this part must be false for the whole to hold.
    """
    if condition.device and not device_matches(condition.device, context.traits):
        return False
    if not all(text_fits(text, context.variables.get(name, "")) for name, text in condition.variables.items()):
        return False
    looks = [(target, shown) for target, shown in ((condition.visible, True), (condition.not_visible, False)) if target]
    if not looks:
        return True
    drawn = any(target.image or target.ocr for target, _ in looks)
    settled(context, state, pixels=drawn or context.screens.policy == "check")
    answer = False

    def judged(screen: Screen) -> None:
        nonlocal answer
        found = [
            bool(visible(target, screen) if shown else sightings(literal(target), screen)) for target, shown in looks
        ]
        answer = found == [shown for _, shown in looks]
        is_refuted = any(seen and not shown for seen, (_, shown) in zip(found, looks, strict=True))
        if not (all(found) or is_refuted):
            require_ready(context, state, screen, outwaits=answer != negated)

    try:
        context.poller.until(state, judged)
    except Unverified as refusal:
        if answer != negated:
            raise
        state.note(f"its condition was judged on a page that was not ready: {refusal.seen}")
    return answer


def _await_shown(context: StepContext, state: StepState, target: Target, *, scroll: bool) -> None:
    """Wait until the target shows. Nothing is touched, so any match will do, as will a message that has passed."""
    actionability = ActionabilityCheck(context, state, target, scroll=scroll)

    def shown(screen: Screen) -> str | Again:
        if has_shown(target, context.screens.since_action(screen)):
            return "a short-lived message showed it"
        try:
            resolved = actionability.seen(screen)
        except Ambiguous:
            if target.recording or not (matches := visible(target, screen)):
                raise
            if screen.pixels is None and context.screens.policy == "check" and not screen.secure:
                return Again("found in the tree", Unverified("no screenshot could be taken"), pixels=True)
            return f"{len(matches)} are visible"
        if isinstance(resolved, Again):
            return resolved
        state.found(match := resolved.match)
        if is_sliver(match, screen):
            raise Conflict(f"too little of {show(target)} shows", candidates=[Candidate("what shows", match.box)])
        context.screens.asserted.update(one.text for one in page_of(screen).items if one.node is match.node)
        return "it is visible"

    state.effect = context.poller.until(state, shown)


def _node_of(resolved: Resolved, target: Target) -> Node:
    if resolved.match.node is None:
        raise Unverified(f"{show(target)} is only drawn, so it has no state to read")
    return resolved.match.node


def _text_of(context: StepContext, resolved: Resolved, target: Target) -> str:
    """A node's own text; a container's texts, joined by spaces; or what is drawn, for a spot with no node."""
    node, pixels = resolved.match.node, resolved.screen.pixels
    if node is None and pixels:
        from replay.evidence.vision.ocr import read_line

        return read_line(pixels, resolved.match.box).text
    node = _node_of(resolved, target)
    if node.role == "field":
        return normalise(node.content)
    return normalise(node.text or " ".join(part.text for part in node.walk()) or "") or normalise(node.desc)


def _state_of(node: Node, name: str, screen: Screen) -> bool:
    if name == "checked":
        return switch_of(node, screen).checked
    return bool(state_of(node, name, screen))


def _show_states(states: dict[str, bool]) -> str:
    return ", ".join(name if value else f"not {name}" for name, value in states.items())
