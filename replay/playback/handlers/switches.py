"""Bringing a switch, checkbox or radio button to a state."""

from dataclasses import replace

from replay.base.errors import Ambiguous, NotFound, Refusal, Unverified
from replay.device import actions
from replay.evidence.controls import control_of
from replay.evidence.search.locate import resolve
from replay.evidence.selectors.naming import candidate, selector_for
from replay.playback.context import StepContext
from replay.playback.handlers.registry import handles
from replay.playback.handlers.text.drawn import set_drawn
from replay.playback.loop.actionability import wait_for_approved_target, wait_for_target
from replay.playback.loop.verification import await_stated_effect, with_pixels_for_effect
from replay.playback.state import StepState
from replay.scenario import steps
from replay.screen import Node, Screen


@handles(steps.SetSwitch)
def set_switch(context: StepContext, state: StepState, step: steps.SetSwitch) -> None:
    looks = step.recording if step.expect is not None else None
    position = "on" if step.to else "off"
    resolved = wait_for_approved_target(context, state, step.target, looks=looks)
    if resolved.match.node is None and step.recording:
        set_drawn(context, state, step, resolved)
        await_stated_effect(context, state, step, resolved.screen)
        return
    switch = switch_of(resolved.match.node, resolved.screen)
    if switch.checked == step.to:
        state.effect = f"it was {position} already"
        return
    if switch.clickable and not switch.bounds.holds(resolved.match.point):
        # A row may open a page where its switch would toggle, so a switch that takes touches gets this one.
        resolved = wait_for_target(context, state, selector_for(switch, resolved.screen), looks=looks)
    before = with_pixels_for_effect(context, step, resolved.screen)
    context.screens.act(state, actions.Tap(resolved.match.point))
    any_state = replace(step.target, checked=None)

    def reached(screen: Screen) -> None:
        try:
            checked = switch_of(resolve(any_state, screen).node, screen).checked
        except Refusal as refusal:
            if step.expect:
                return  # Choosing an option may close its dialog; the stated effect is then the evidence.
            raise Unverified(f"the switch cannot be read back: {refusal.reason}") from None
        if checked != step.to:
            raise Unverified(f"the switch did not turn {position}", expected=position, seen="on" if checked else "off")
        state.effect = f"it is {position}"

    context.poller.until(state, reached)
    await_stated_effect(context, state, step, before)
    state.doubt = None


def switch_of(node: Node | None, screen: Screen) -> Node:
    """The node itself, or the one checkable node in the control that it is part of."""
    if node and node.checkable:
        return node
    control = control_of(node, screen) if node else None
    holder = control.node if control and control.interactive else node
    switches = [part for part in holder.walk() if part.checkable] if holder else []
    if holder and holder.checkable:
        return holder
    if len(switches) > 1:
        candidates = [candidate(switch, screen) for switch in switches]
        raise Ambiguous(f"the target holds {len(switches)} switches", candidates=candidates)
    if not switches:
        raise NotFound("the target is not a switch, checkbox or radio button, and holds none")
    return switches[0]
