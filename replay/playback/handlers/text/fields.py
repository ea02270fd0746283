"""Following one text field from reading to reading."""

from dataclasses import replace

from replay.base.errors import Unverified
from replay.evidence.effects.readings import changed
from replay.playback.context import StepContext
from replay.playback.loop.keyboard import await_keyboard
from replay.playback.loop.verification import await_stated_effect, note_any_change
from replay.playback.state import StepState
from replay.scenario.steps import ActionStep
from replay.screen import Node, Screen


def same_field(field: Node, screen: Screen) -> Node | None:
    """The field on a later screen. Its selector may no longer fit: typing replaces a hint that was its text."""
    kin = [node for node in screen.nodes if (node.resource_id, node.role) == (field.resource_id, field.role)]
    if field.resource_id and len(kin) == 1:
        return kin[0]
    for narrow in (
        lambda node: bool(field.hint) and node.hint == field.hint,
        lambda node: bool(field.desc) and node.desc == field.desc,
        lambda node: _path(node) == _path(field),
        lambda node: node.focused,
        lambda node: node.bounds == field.bounds,
    ):
        if len(narrowed := list(filter(narrow, kin))) == 1:
            return narrowed[0]
    return None


def await_focus(context: StepContext, state: StepState, step: ActionStep, before: Screen, field: Node) -> None:
    """Wait until the tapped field has focus, which it may have already, or has opened something such as a picker."""
    effect = step.expect
    only_focus = not effect or not (effect.vanishes or effect.app or any(not part.focused for part in effect.appears))

    def focused(screen: Screen) -> None:
        now = same_field(field, screen)
        if now and now.focused:
            state.effect = "the field has focus"
        elif step.expect is None and (now is None or not field.focusable) and changed(before, screen):
            note_any_change(state, "the screen changed")
        else:
            raise Unverified("the field did not take focus")

    if only_focus:
        context.poller.until(state, focused)
        state.doubt = None
        await_stated_effect(context, state, replace(step, expect=None), before)
    else:
        await_stated_effect(context, state, step, before)
    await_keyboard(context, state)


def _path(node: Node) -> tuple[int, ...]:
    return tuple(part.index for part in (node, *node.ancestors()))
