"""Steps that put text into a field, and read it back."""

from collections.abc import Callable

from replay.base.errors import Candidate, NotFound, Unverified
from replay.base.text import quoted
from replay.device import actions
from replay.evidence.effects.typed import reads_back
from replay.evidence.locate import show
from replay.evidence.target import Target
from replay.run.actionability import Resolved, wait_for_approved_target
from replay.run.context import StepContext
from replay.run.fields import same_field
from replay.run.handlers import handles
from replay.run.keyboard import await_keyboard
from replay.run.state import StepState
from replay.run.verifying import await_effect, await_stated_effect
from replay.scenario import steps
from replay.scenario.privacy.fields import is_card_number, is_secret_field
from replay.screen import Node, Point, Screen

_FOCUSED_FIELD = Target(role="field", focused=True)


@handles(steps.Type)
def type_text(context: StepContext, state: StepState, step: steps.Type) -> None:
    before = _fill(context, state, step, step.into or _FOCUSED_FIELD, step.text)
    if not step.enter:
        await_stated_effect(context, state, step, before)
        await_keyboard(context, state)
        return
    if state.doubt:
        raise state.doubt
    # Closing the keyboard may be all that the key does, and that shows only if it had come up.
    await_keyboard(context, state)
    typed = context.screens.current()
    context.screens.send(state, actions.PressKey("enter"))
    if step.expect is not None:
        await_effect(context, state, step, typed)
        return

    def moved_on(screen: Screen) -> None:
        # Closing the keyboard or passing focus on is all that many action keys do.
        if screen.fingerprint == typed.fingerprint and screen.keyboard == typed.keyboard:
            raise Unverified("the action key changed nothing", expected="some change, or `expect: nothing`")

    context.poller.until(state, moved_on, interruptible=False)
    state.doubt = None


@handles(steps.Clear)
def clear_field(context: StepContext, state: StepState, step: steps.Clear) -> None:
    await_stated_effect(context, state, step, _fill(context, state, step, step.target, ""))
    await_keyboard(context, state)


def _fill(context: StepContext, state: StepState, step: steps.ActionStep, target: Target, text: str) -> Screen:
    """Returns the screen from before the text went in."""
    if is_card_number(text):
        context.secrets.add(text)
    resolved = wait_for_approved_target(context, state, target)
    field = _field_of(resolved, target)
    if is_secret_field(field, resolved.screen, context.settings.privacy):
        context.secrets.add(text)
    shortened = isinstance(step, steps.Clear) and step.characters
    secret = context.secrets.found_in(field.text if shortened else text)
    point = resolved.match.point if field.bounds.holds(resolved.match.point) else None
    action, is_right = _edit(step, field, text, point)
    context.screens.act(state, action)

    def holds_text(screen: Screen) -> None:
        now = same_field(field, screen)
        if now is None and step.expect:
            return  # A code field may submit itself once it is full; the stated effect is then the evidence.
        if now is None:
            raise Unverified("the field is gone, so its text cannot be read back; say what follows with `expect`")
        if not is_right(now):
            raise Unverified(
                "the field does not hold what was typed",
                expected="the secret" if secret else quoted(text),
                seen="something else" if secret else quoted(now.text),
                candidates=[Candidate("the field", now.bounds)],
            )
        state.effect = "the text reads back" if text or _content(now) else "the field is empty"
        state.doubt = None

    try:
        context.poller.until(state, holds_text)
    finally:
        # A secret that arrived garbled is still most of a secret.
        if secret and state.after and (now := same_field(field, state.after)) and not now.password:
            context.secrets.add(now.text if now.text != now.hint else "")
    return resolved.screen


def _edit(
    step: steps.ActionStep, field: Node, text: str, point: Point | None
) -> tuple[actions.SetText, Callable[[Node], bool]]:
    """The action, and how the field must read after it. No tree shows the cursor, so only keys can go there."""
    old = _content(field)
    if isinstance(step, steps.Clear) and step.characters and step.characters < len(old):
        left = len(old) - step.characters
        action = actions.SetText(None, "\b" * step.characters) if field.focused else _set(field, old[:left], point)
        return action, lambda now: len(_content(now)) <= left
    if not (isinstance(step, steps.Type) and step.append and old):
        return actions.SetText(field, text, point), lambda now: reads_back(text, now)
    if not (field.focused and text.isascii() and text.isprintable()):
        return _set(field, old + text, point), lambda now: reads_back(old + text, now)

    def has_text(now: Node) -> bool:
        """At the end, in place of a selection, or anywhere between."""
        return reads_back(old + text, now) or reads_back(text, now) or now.text.count(text) > old.count(text)

    return actions.SetText(None, text), has_text


def _set(field: Node, text: str, point: Point | None) -> actions.SetText:
    if field.password:
        raise Unverified("a password cannot be read, so it can be edited only with the focus, and only in ASCII")
    return actions.SetText(field, text, point)


def _content(field: Node) -> str:
    return "" if field.text == field.hint else field.text


def _field_of(resolved: Resolved, target: Target) -> Node:
    """The node itself, the field that it labels from inside, or the one field in it."""
    node = resolved.match.node
    if node:
        around = [part for part in (node, *node.ancestors()) if part.role == "field"]
        inside = [part for part in node.walk() if part.role == "field"]
        if around or len(inside) == 1:
            return (around or inside)[0]
    candidates = [Candidate(node.role if node else "a drawn spot", resolved.match.box)]
    raise NotFound(f"{show(target)} is not a text field", candidates=candidates)
