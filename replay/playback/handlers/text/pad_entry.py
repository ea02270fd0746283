"""Entering a text on a pad of the app's own buttons. Nothing that is reported says which key was touched."""

from functools import partial

from replay.base.errors import Conflict, NotFound, Refusal, Unverified
from replay.device import actions
from replay.evidence.search.locate import selector_for
from replay.evidence.selectors.target import Target
from replay.playback.context import StepContext
from replay.playback.handlers.text.code_boxes import code_boxes
from replay.playback.loop.actionability import ActionabilityCheck, Resolved
from replay.playback.state import Again, StepState
from replay.scenario import steps
from replay.scenario.privacy.fields import secret_fields, shows_hint
from replay.scenario.privacy.pads import asks_for_secret, entered, labels_on, pad_on
from replay.screen import Screen


def is_pad(resolved: Resolved) -> bool:
    node, pad = resolved.match.node, pad_on(resolved.screen)
    if not (node and pad and pad.is_named_by(node, resolved.screen)):
        return False
    return pad.has_all_digits or code_boxes(node) is None


def enter_on_pad(context: StepContext, state: StepState, step: steps.Type, screen: Screen) -> None:
    """Touch the key of each character once, after the checks that any target gets.

    Where the tree counts what was entered, each key must add one to that count.
    """
    privacy, pad = context.settings.privacy, pad_on(screen)
    assert pad
    if asks_for_secret(screen, privacy) or context.secrets.is_secret(step.text):
        context.secrets.add(step.text, typed=True)
        context.secrets.keyed = True
    if not step.text or set(step.text) - pad.keys.keys():
        raise Unverified("the text is empty, or has a character for which the pad has no key, so nothing was entered")
    fields = [node for node in secret_fields(screen, privacy) if node.role == "field" or node.password]
    if not step.append and any(node.text and not shows_hint(node) for node in fields) and len(fields) == 1:
        raise Unverified("the pad's field is not empty; erase it first, or say `append: true`")
    start = entered(screen, privacy)
    is_counted = bool(fields)

    def has_arrived(count: int, now: Screen) -> None:
        if is_counted and (entered(now, privacy) or 0) != (start or 0) + count:
            raise Unverified("the pad's field does not show one character for each key that was touched")
        state.doubt = None if is_counted else state.doubt

    def press(checks: dict[Target, ActionabilityCheck], done: int, now: Screen) -> Again | None:
        nonlocal is_counted
        # Dots may show only once there are any.
        is_counted |= done > 0 and entered(now, privacy) == (start or 0) + done
        has_arrived(done, now)
        if state.doubt:
            raise Unverified("nothing shows whether the last key arrived")
        touch = _touch(context, state, checks, step.text[done], now)
        if isinstance(touch, Again):
            return touch
        context.screens.act(state, touch, second=True)
        return None

    def is_complete(now: Screen) -> None:
        if step.expect:
            return  # A pad may submit itself once it is full; the stated effect is then the evidence.
        if pad_on(now) is None:
            state.effect, state.doubt, state.outcome = "the pad has closed", None, "unchecked"
        elif is_counted:
            has_arrived(len(step.text), now)
            state.effect = "the pad's field shows a character for each key"
        else:
            state.outcome = "unchecked"
        if state.outcome == "unchecked":
            state.note("the tree does not show what the pad took; say what follows with `expect`")

    try:
        for done in range(len(step.text)):
            context.poller.until(state, partial(press, {}, done))
        context.poller.until(state, is_complete)
    finally:
        if context.secrets.is_secret(step.text) and state.after:
            _keep_echo_secret(context, step.text, state.after)


def _keep_echo_secret(context: StepContext, text: str, screen: Screen) -> None:
    """Mask each label that repeats the digits so far in a form of its own, such as "$72.91"."""
    for node in labels_on(screen) if pad_on(screen) else ():
        digits = "".join(filter(str.isdigit, node.text)).lstrip("0")
        if digits and text.lstrip("0").startswith(digits):
            context.secrets.add(node.text)


def _touch(
    context: StepContext, state: StepState, checks: dict[Target, ActionabilityCheck], character: str, screen: Screen
) -> actions.Tap | Again:
    """The touch for this key, once it is visible and at rest. The usual refusals would name the key and its place."""
    pad = pad_on(screen)
    if pad is None or character not in pad.keys:
        raise NotFound("the pad, or one of its keys, went away before the whole text was entered")
    target = selector_for(pad.keys[character].node, screen)
    check = checks.setdefault(target, ActionabilityCheck(context, state, target, scroll=False))
    refusal = Conflict("a key of the pad is covered, disabled or moving")
    try:
        key = check.steady(screen)
    except Refusal:
        raise refusal from None
    return Again("looking at a key", refusal, key.pixels) if isinstance(key, Again) else actions.Tap(key.match.point)
