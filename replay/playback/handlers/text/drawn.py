"""Typing into a field and setting a switch that were nodes in the recording, and are only drawn now."""

from replay.base.errors import Unverified
from replay.base.text import quoted
from replay.device import actions
from replay.evidence.compare import compare
from replay.evidence.effects.drawn import page_surface, read_drawn
from replay.evidence.effects.readings import changed
from replay.evidence.search.recorded import recorded_control
from replay.evidence.selectors.target import Target
from replay.playback.context import StepContext
from replay.playback.loop.actionability import Resolved
from replay.playback.state import Again, StepState
from replay.scenario import steps
from replay.scenario.privacy.fields import is_secret_field
from replay.screen import Node, Screen


def drawn_field(target: Target, resolved: Resolved) -> Node | None:
    """The recorded field that the spot stands for."""
    control = recorded_control(target) if resolved.match.node is None else None
    return control.node if control and control.role == "field" else None


def type_drawn(context: StepContext, state: StepState, step: steps.Type, field: Node, resolved: Resolved) -> None:
    """Tap a drawn field and type by keys, which add to what is there.

    The spot was found by its look, so it is empty if the recorded field was.
    """
    assert step.into and step.into.recording
    if field.content or not (step.text.isascii() and step.text.isprintable()):
        raise Unverified("a field that is only drawn takes only ASCII text, and only while it is empty")
    if is_secret_field(field, step.into.recording.screen, context.settings.privacy):
        context.secrets.add(step.text, typed=True)
    before, point = resolved.screen, resolved.match.point
    context.screens.act(state, actions.Tap(point))
    focused = before

    def type_keys(screen: Screen) -> Again | None:
        nonlocal focused
        _require_pixels(screen)
        if not ((screen.keyboard and not before.keyboard) or changed(before, screen, point)):
            raise Unverified("nothing shows that the drawn field took the focus, so nothing was typed")
        # The keyboard may yet move the page.
        earlier, focused = focused, screen
        if earlier.keyboard != screen.keyboard or earlier is before:
            return Again("the field has answered", Unverified("the keyboard does not hold still"), pixels=True)
        context.screens.act(state, actions.SetText(None, step.text), second=True)
        return None

    def shows_text(screen: Screen) -> None:
        _require_pixels(screen)
        if context.secrets.is_secret(step.text):
            state.effect, state.outcome = "not checked: the secret cannot be read back from pixels", "unchecked"
        elif _times_drawn(step.text, screen) > _times_drawn(step.text, focused):
            state.effect, state.doubt = "the text is drawn", None
        elif changed(focused, screen, point) and state.deadline.passed:
            state.effect, state.outcome = "not checked: the field changed, but its text could not be read", "unchecked"
        else:
            raise Unverified("the drawn field does not show what was typed", expected=quoted(step.text))

    context.poller.until(state, type_keys)
    context.poller.until(state, shows_text)


def set_drawn(context: StepContext, state: StepState, step: steps.SetSwitch, resolved: Resolved) -> None:
    """Bring a drawn switch to its state, which is read by comparing it with its two recorded looks."""
    from replay.evidence.reconcile.switches import drawn_state

    point, position = resolved.match.point, "on" if step.to else "off"

    def is_on(screen: Screen) -> bool:
        _require_pixels(screen)
        checked = drawn_state(screen, point, step.recording) if step.recording else None
        if checked is None:
            raise Unverified("the switch is only drawn, and has neither of its recorded looks")
        return checked

    def reached(screen: Screen) -> None:
        if is_on(screen) != step.to:
            raise Unverified(f"the switch did not turn {position}")

    if is_on(resolved.screen) == step.to:
        state.effect = f"it was drawn {position} already"
        return
    context.screens.act(state, actions.Tap(point))
    context.poller.until(state, reached)
    state.effect, state.doubt = f"it is drawn {position}", None


def _require_pixels(screen: Screen) -> None:
    if screen.pixels is None:
        raise Unverified("the control is only drawn, and no screenshot could be taken", pixels_may_help=True)


def _times_drawn(text: str, screen: Screen) -> int:
    """How many drawn lines say the text. A bar at a line's end is ignored, since OCR may read the caret as one."""
    lines = read_drawn(screen, surface.box) if (surface := page_surface(screen)) else []
    return sum(compare(text, line.text.rstrip("|"), drawn=True).verdict == "same" for line in lines)
