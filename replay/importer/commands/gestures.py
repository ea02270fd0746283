"""Commands that touch, swipe and scroll."""

import re
from dataclasses import replace
from typing import Any, get_args

from replay.evidence.effects.effect import Effect
from replay.evidence.selectors.target import Target
from replay.importer.commands.registry import choice, converts
from replay.importer.context import Context
from replay.importer.selectors import inner_selector, point, touch_target
from replay.importer.source import Options
from replay.scenario import steps
from replay.scenario.steps import Step
from replay.scenario.values import Pending

_SCROLL_SECONDS = 20.0
_LONG_PRESS_SECONDS = 3.0
# Where Maestro's finger lands and lifts. The start decides which list takes the swipe.
_STROKES = {
    "up": ((0.5, 0.5), (0.5, 0.1)),
    "down": ((0.5, 0.2), (0.5, 0.9)),
    "left": ((0.9, 0.5), (0.1, 0.5)),
    "right": ((0.1, 0.5), (0.9, 0.5)),
}


@converts("tapOn", "doubleTapOn", "longPressOn", main="text")
def _touch(context: Context, options: Options) -> list[Step]:
    kinds: dict[str, Any] = {"tapOn": steps.Tap, "doubleTapOn": steps.DoubleTap, "longPressOn": steps.LongPress}
    target = touch_target(context, options)
    step = kinds[context.command.name](target=target)
    if isinstance(step, steps.LongPress):
        step = replace(step, seconds=_LONG_PRESS_SECONDS)
    times = int(context.number(options, "repeat") or 1)
    if options.get("delay"):
        context.note("`delay` is not kept")
    if times <= 1 or isinstance(step, steps.DoubleTap):
        return [step]
    context.note("each tap is verified before the next, so they do not come in quick succession")
    return [steps.Repeat(times=times, steps=(replace(step, expect=Effect()),))]


@converts("scroll")
def _scroll(context: Context, options: Options) -> list[Step]:
    return [_stroke("up")]


@converts("swipe")
def _swipe(context: Context, options: Options) -> list[Step]:
    options.get("waitToSettleTimeoutMs")
    if options.get("duration"):
        context.note("`duration` is not kept")
    if options.get("start") or options.get("end"):
        start, end = point(context, options, "start"), point(context, options, "end")
        if isinstance(start[0], Pending) or isinstance(end[0], Pending):
            # JavaScript reads a variable by its bare name.
            x, y = (re.sub("[${}]", "", f"({last} - {first})") for first, last in zip(start, end, strict=True))
            way = f"Math.abs{x} > Math.abs{y} ? {x} > 0 ? 'right' : 'left' : {y} > 0 ? 'down' : 'up'"
            return [steps.Swipe(direction=context.computed(f"${{{way}}}")[0], start=start, end=end, expect=Effect())]
        across, down = end[0] - start[0], end[1] - start[1]
        if start == end:
            return [steps.LongPress(target=Target(point=start))]
        ways: dict[steps.Direction, float] = {"up": -down, "down": down, "left": -across, "right": across}
        return [steps.Swipe(direction=max(ways, key=ways.__getitem__), start=start, end=end, expect=Effect())]
    direction = choice(options, "direction", get_args(steps.Direction))
    if node := options.get("from"):
        inner = Options(node, "from", "text")
        target = touch_target(context, inner)
        inner.finish()
        return [steps.Swipe(direction=direction, target=target, to_edge=True, expect=Effect())]
    return [_stroke(direction)]


@converts("scrollUntilVisible")
def _scroll_until_visible(context: Context, options: Options) -> list[Step]:
    context.optional |= bool(options.flag("optional"))
    # The search measures each scroll, and brings its target wholly into view.
    for key in ("speed", "visibilityPercentage", "centerElement", "waitToSettleTimeoutMs"):
        if options.get(key) and key != "waitToSettleTimeoutMs":
            context.note(f"`{key}` is not kept: `scroll_to` sets its own pace, and brings the control into view")
    direction: steps.Direction = "down"
    if options.get("direction"):
        direction = choice(options, "direction", get_args(steps.Direction))
    target = inner_selector(context, options.require("element"), "element")
    seconds = context.seconds(options, "timeout", _SCROLL_SECONDS)
    return [steps.ScrollTo(target=target, direction=direction, timeout=seconds)]


def _stroke(direction: steps.Direction) -> Step:
    """A swipe that expects no effect: flows swipe a fixed number of times, and so past a list's end."""
    start, end = _STROKES[direction]
    return steps.Swipe(direction=direction, start=start, end=end, expect=Effect())
