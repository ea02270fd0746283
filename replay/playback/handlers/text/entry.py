"""Steps that put text into a field, and read it back."""

from collections.abc import Callable

from replay.base.errors import Candidate, Conflict, NotFound, Unverified
from replay.base.settling import Settling
from replay.base.text import quoted
from replay.device import actions
from replay.evidence.search.locate import show
from replay.evidence.selectors.target import Target
from replay.evidence.typed import reads_back
from replay.playback.context import StepContext
from replay.playback.handlers.registry import handles
from replay.playback.handlers.text.action_key import enter_action
from replay.playback.handlers.text.code_boxes import CodeBoxes, code_boxes
from replay.playback.handlers.text.drawn import drawn_field, type_drawn
from replay.playback.handlers.text.fields import same_field
from replay.playback.handlers.text.pad_entry import enter_on_pad, is_pad
from replay.playback.loop.actionability import Resolved, wait_for_approved_target
from replay.playback.loop.keyboard import await_keyboard
from replay.playback.loop.verification import await_effect, await_stated_effect, note_any_change
from replay.playback.state import Again, StepState
from replay.scenario import steps
from replay.scenario.privacy.fields import is_card_number, is_secret_field
from replay.screen import Node, Point, Rect, Screen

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
    typed = _press_action_key(context, state)
    if step.expect is not None:
        await_effect(context, state, step, typed)
        return

    def moved_on(screen: Screen) -> None:
        # Closing the keyboard or passing focus on is all that many action keys do.
        if screen.fingerprint == typed.fingerprint and screen.keyboard == typed.keyboard:
            raise Unverified("the action key changed nothing", expected="some change, or `expect: nothing`")

    context.poller.until(state, moved_on, interruptible=False)
    state.doubt = None
    if step.effect.outcome is None:
        note_any_change(state, state.effect)
    await_stated_effect(context, state, step, typed)


def _press_action_key(context: StepContext, state: StepState) -> Screen:
    """Press the keyboard's action key, and return the screen from before that."""
    keyboards = Settling[Rect]()
    keyboards.add(state.before.keyboard if state.before else None)

    def press(screen: Screen) -> Screen | Again:
        keyboards.add(screen.keyboard)
        # The windows may list a keyboard before the tree has its keys.
        if screen.keyboard and not keyboards.is_settled():
            return Again("the keyboard is coming up", Conflict("the keyboard does not hold still"))
        # The next step's screenshot is known to be current by how it differs from this one.
        context.screens.pictured(screen, worth_waiting=lambda: False)
        context.screens.act(state, enter_action(screen), second=True)
        return screen

    return context.poller.until(state, press)


@handles(steps.Clear)
def clear_field(context: StepContext, state: StepState, step: steps.Clear) -> None:
    await_stated_effect(context, state, step, _fill(context, state, step, step.target, ""))
    await_keyboard(context, state)


def _fill(context: StepContext, state: StepState, step: steps.ActionStep, target: Target, text: str) -> Screen:
    """Put the text into the target and read it back. Returns the screen from before the text went in."""
    if is_card_number(text):
        context.secrets.add(text)
    resolved = wait_for_approved_target(context, state, target)
    if isinstance(step, steps.Type) and is_pad(resolved):
        enter_on_pad(context, state, step, resolved.screen)
        return resolved.screen
    if isinstance(step, steps.Type) and (recorded := drawn_field(target, resolved)):
        type_drawn(context, state, step, recorded, resolved)
        return resolved.screen
    boxes = code_boxes(resolved.match.node) if resolved.match.node and not getattr(step, "append", False) else None
    if boxes and (len(text) > 1 or not boxes.are_fields):
        _fill_boxes(context, state, step, boxes, text)
        return resolved.screen
    field = _field_of(resolved, target)
    if is_secret_field(field, resolved.screen, context.settings.privacy):
        context.secrets.add(text, typed=True)
    shortened = isinstance(step, steps.Clear) and step.characters
    secret = context.secrets.is_secret(field.text if shortened else text)
    point = resolved.match.point if field.bounds.holds(resolved.match.point) else None
    action, is_right = _edit(step, field, text, point)
    put_away = field.focused and context.has_soft_keyboard and not resolved.screen.keyboard
    if tapped := bool(put_away and isinstance(step, steps.Type) and step.enter and action.node):
        # Setting a text brings up no keyboard, and the action key is on it.
        context.screens.act(state, actions.Tap(point or field.bounds.centre))
    context.screens.act(state, action, second=tapped)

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
        state.effect = "the text reads back" if text or now.content else "the field is empty"
        state.doubt = None

    try:
        context.poller.until(state, holds_text)
    finally:
        # A secret that arrived garbled is still most of a secret.
        if secret and state.after and (now := same_field(field, state.after)) and not now.password:
            context.secrets.add(now.content, typed=True)
    return resolved.screen


def _fill_boxes(context: StepContext, state: StepState, step: steps.ActionStep, boxes: CodeBoxes, text: str) -> None:
    """Enter a code by keys, since setting the text would put all of it into one box. A code is always a secret."""
    context.secrets.add(text)
    old = boxes.content
    if text and len(text) != len(boxes.boxes):
        raise Unverified(f"the code has {len(boxes.boxes)} boxes, and the text has {len(text)} characters")
    # Erasing starts from the last character, and moves back through the boxes.
    context.screens.act(state, actions.Tap(boxes.boxes[max(len(old) - 1, 0)].bounds.centre))

    def type_keys(screen: Screen) -> None:
        now = boxes.on(screen)
        focused = [node for node in screen.nodes if node.focused and node.role == "field"]
        # A hidden field shows its focus only by the keyboard, and by no other field having it.
        ready = all(node.bounds.overlaps(now.holder.bounds) for node in focused) if now else False
        if not (ready and (focused or (screen.keyboard and not boxes.are_fields))):
            raise Unverified("the code's boxes did not take the focus when tapped, so nothing was typed")
        context.screens.act(state, actions.SetText(None, "\b" * len(old) + text), second=True)

    def holds_code(screen: Screen) -> None:
        now = boxes.on(screen)
        if now and now.holds(text):
            state.effect, state.doubt = "the code reads back", None
        elif not (step.expect and (now is None or not now.content)):
            # Boxes may submit themselves when full, or only draw their dots; the stated effect is then the evidence.
            raise Unverified("the boxes do not show what was typed; if they cannot, say what follows with `expect`")

    context.poller.until(state, type_keys)
    context.poller.until(state, holds_code)


def _edit(
    step: steps.ActionStep, field: Node, text: str, point: Point | None
) -> tuple[actions.SetText, Callable[[Node], bool]]:
    """The action, and how the field must read after it. No tree shows the cursor, so only keys can go there."""
    old = field.content
    if isinstance(step, steps.Clear) and step.characters and step.characters < len(old):
        left = len(old) - step.characters
        action = actions.SetText(None, "\b" * step.characters) if field.focused else _set(field, old[:left], point)
        return action, lambda now: len(now.content) <= left
    if not (isinstance(step, steps.Type) and step.append and old):
        return actions.SetText(field, text, point), lambda now: reads_back(text, now)
    if not (field.focused and text.isascii() and text.isprintable()):
        return _set(field, old + text, point), lambda now: reads_back(old + text, now)

    def has_text(now: Node) -> bool:
        """Whether the text arrived: at the end, in place of a selection, or anywhere between."""
        return reads_back(old + text, now) or reads_back(text, now) or now.text.count(text) > old.count(text)

    return actions.SetText(None, text), has_text


def _set(field: Node, text: str, point: Point | None) -> actions.SetText:
    if field.password:
        raise Unverified("a password cannot be read, so it can be edited only with the focus, and only in ASCII")
    return actions.SetText(field, text, point)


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
