"""Bringing a slider, a rating or a picker wheel to a value, and reading that back."""

from collections.abc import Callable

from replay.base.errors import NotFound, Unverified
from replay.base.text import quoted
from replay.device import actions
from replay.evidence.search.locate import resolve, show
from replay.evidence.values import as_number, chooser_of, chosen_row, same_chooser, same_value, value_of
from replay.playback.context import StepContext
from replay.playback.handlers.registry import handles
from replay.playback.loop.actionability import wait_for_approved_target
from replay.playback.loop.verification import await_stated_effect, with_pixels_for_effect
from replay.playback.state import StepState
from replay.scenario import steps
from replay.screen import Node, Screen

# Two touches measure a straight scale, and the rest are for one that is stepped or curved.
_MOST_SLIDES = 8
# Enough for a century of years.
_MOST_TURNS = 120
# A touch may leave the value as it was, which only several equal readings show.
_READINGS_OF_NO_CHANGE = 3
_USUAL_STARS = 5

_Move = Callable[[Node, actions.Action], Node]


@handles(steps.SetValue)
def set_value(context: StepContext, state: StepState, step: steps.SetValue) -> None:
    resolved = wait_for_approved_target(context, state, step.target)
    chooser = chooser_of(resolved.match.node) if resolved.match.node else None
    if chooser is None:
        raise NotFound(f"{show(step.target)} is not a slider, a rating or a picker wheel")
    if value_of(chooser) is None:
        raise Unverified(f"the tree does not tell the value of {show(step.target)}; use `drag`, with an `expect`")
    if _is_at(chooser, step.to):
        state.effect = f"it was at {step.to} already"
        return
    before = with_pixels_for_effect(context, step, resolved.screen)

    def move(chooser: Node, action: actions.Action) -> Node:
        began = context.clock.now()
        context.screens.act(state, action)
        later = _await_value(context, state, step, chooser)
        if value_of(later) != value_of(chooser):
            state.deadline.refund(context.clock.now() - began)
        return later

    if chooser.role == "slider":
        aim = resolved.match.point[0] if step.target.recording else None
        chooser, reached = _slide(chooser, step, aim, move)
    else:
        chooser = _turn(chooser, step.to, move)
        reached = _is_at(chooser, step.to)
    if not reached:
        raise Unverified(f"{show(step.target)} did not reach {step.to}", expected=step.to, seen=value_of(chooser) or "")
    nearest = "" if _is_at(chooser, step.to) else ", as near as a finger can set it"
    state.effect = f"it is at {value_of(chooser)}{nearest}"
    await_stated_effect(context, state, step, before)
    state.doubt = None


def _is_at(chooser: Node, wanted: str) -> bool:
    return same_value(value_of(chooser) or "", wanted)


def _await_value(context: StepContext, state: StepState, step: steps.SetValue, chooser: Node) -> Node:
    """The chooser once its value has come to rest."""
    values: list[str | None] = []

    def rested(screen: Screen) -> Node:
        later = same_chooser(chooser, screen.nodes)
        if later is None and (node := resolve(step.target, screen).node):
            later = chooser_of(node)
        if later is None or value_of(later) is None:
            raise Unverified("the value cannot be read back")
        values.append(value_of(later))
        needed = _READINGS_OF_NO_CHANGE if values[-1] == value_of(chooser) else 2
        if values[-needed:] != values[-1:] * needed:
            raise Unverified("the value does not come to rest", seen=values[-1] or "")
        return later

    return context.poller.until(state, rested)


def _slide(slider: Node, step: steps.SetValue, aim: int | None, move: _Move) -> tuple[Node, bool]:
    """The slider after the touches, and whether it reached the value.

    The tree gives no range, so the scale is learnt from the values that touches bring.
    """
    wanted, box = as_number(step.to), slider.bounds
    if wanted is None:
        raise NotFound(f"a slider takes a number, not {quoted(step.to)}")
    if aim is None:
        is_rating = slider.class_name.endswith("RatingBar")
        aim = box.at(min(1, max(0, (wanted - 0.4) / _USUAL_STARS)) if is_rating else 0.5, 0.5)[0]
    y, seen = box.centre[1], dict[int, float]()
    for _ in range(1 if step.risky else _MOST_SLIDES):
        # A touch on the thumb does not move it, so a correction starts well away from that.
        start = box.at(0.3 if aim > box.centre[0] else 0.7, 0.5)
        slider = move(slider, actions.Swipe(start, (aim, y), fling=False) if seen else actions.Tap((aim, y)))
        value = seen[aim] = as_number(slider.text) or 0.0
        if value == wanted:
            return slider, True
        line = _nearest_line(seen, wanted)
        if line is None:
            aim = box.at(0.25 if aim >= box.centre[0] and len(seen) == 1 else 0.75, 0.5)[0]
            continue
        x, slope = line
        if abs(value - wanted) <= abs(_slope(seen, min(seen), max(seen))):
            return slider, True
        aim = min(max(round(x + (wanted - seen[x]) / slope), box.left), box.right - 1)
        if aim in seen:
            break
    return slider, False


def _nearest_line(seen: dict[int, float], wanted: float) -> tuple[int, float] | None:
    """A touch and a slope through it: between the nearest values on each side, or else through the outermost."""
    by_value = sorted(seen, key=seen.__getitem__)
    below, above = [x for x in by_value if seen[x] < wanted], [x for x in by_value if seen[x] > wanted]
    one, other = (below[-1], above[0]) if below and above else (by_value[0], by_value[-1])
    return None if seen[one] == seen[other] else (one, _slope(seen, one, other))


def _slope(seen: dict[int, float], one: int, other: int) -> float:
    return (seen[other] - seen[one]) / (other - one)


def _turn(wheel: Node, wanted: str, move: _Move) -> Node:
    """The wheel after turning it row by row, to one end and then the other. A fling would land anywhere."""
    now, goal = as_number(value_of(wheel) or ""), as_number(wanted)
    above = _next_row(wheel, onward=False)
    back = (above and same_value(above.text, wanted)) or (now is not None and goal is not None and goal < now)
    for onward in (not back, bool(back)):
        passed: list[str | None] = []
        while (row := _next_row(wheel, onward=onward)) and len(passed) < _MOST_TURNS:
            passed.append(value_of(wheel))
            wheel = move(wheel, actions.Tap(row.bounds.centre))
            if _is_at(wheel, wanted) or value_of(wheel) in passed:
                return wheel
    return wheel


def _next_row(wheel: Node, *, onward: bool) -> Node | None:
    chosen = chosen_row(wheel)
    middle = wheel.bounds.centre[1]
    rows = (row for row in wheel.children if row is not chosen and not row.bounds.empty)
    return next((row for row in rows if (row.bounds.centre[1] > middle) == onward), None)
