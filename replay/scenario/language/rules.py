"""What makes a value invalid although each of its fields is fine alone."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from replay.base.traits import Configuration
from replay.evidence.effects.effect import Effect
from replay.evidence.selectors.target import Target
from replay.scenario import steps
from replay.scenario.values import Between, Fraction, Language, OneOf, OrVariable, Package, Pending
from replay.screen.node import ROLES

BORROWED_TYPES: Mapping[type, dict[str, Any]] = {
    Target: {
        "role": Annotated[str, OneOf(ROLES)],
        "index": Annotated[int, OrVariable()],
        "point": tuple[Fraction, Fraction],
    },
    Effect: {"app": Package},
    Configuration: {
        "font_scale": Annotated[float, Between(0.5, 3)],
        "rotation": Annotated[int, Between(0, 3, "quarter turns")],
        "density": Annotated[int, Between(72, 1000)],
        "language": Language,
    },
}
"""Narrower types for fields of classes that know nothing of files."""

_NO_TARGET = Target()


def problem_with(record: object) -> str | None:
    match record:
        case Target() if _says_nothing(record):
            return "this selector is empty; give a text, an id or another key"
        case Effect() if not (record or record.varies):
            return "this expectation is empty; name what appears or vanishes, or write `expect: nothing`"
        case steps.Condition() if replace(record, wait=0) == steps.Condition():
            return "this condition is empty; give `visible`, `not_visible`, `device`, `variables` or `script`"
        case steps.DeviceFilter() if record == steps.DeviceFilter():
            return "this device filter is empty; give a trait such as `form: tablet`"
        case steps.DeviceFilter(min_sdk=int(lowest), max_sdk=int(highest)) if lowest > highest:
            return "`min_sdk` is above `max_sdk`, so no device can match"
        case steps.AssertState(checked=None, enabled=None, selected=None, focused=None):
            return "`assert_state` asserts nothing; give `checked`, `enabled`, `selected` or `focused` beside it"
        case steps.Group(steps=()) | steps.Repeat(steps=()) | steps.RetryBlock(steps=()):
            return f"`{record.key}` holds no steps"
        case steps.Group() | steps.Repeat() | steps.RetryBlock() if record.overrides:
            return f"`{record.key}` takes no overrides; put them on its steps, or use `when: {{device: ...}}`"
        case steps.Repeat(times=0) | steps.RetryBlock(times=0):
            return f"`{record.key}` takes 1 or more; only a variable may be 0"
        case steps.Http() if record.json is not None and record.body is not None:
            return "`http` takes `json` or `body`, not both"
        case steps.Repeat(until=steps.Condition(), as_long_as=steps.Condition()):
            return "`repeat` takes `until` or `as_long_as`, not both"
        case steps.Bounds() if record == steps.Bounds():
            return "these bounds are empty; give `above`, `at_least`, `below` or `at_most`"
        case steps.Swipe() if (record.start or record.end) and not (record.start and record.end and _agrees(record)):
            return f"`start` and `end` go together, take no `target`, and must lead {record.direction}"
        case steps.Swipe(to_edge=True, target=None):
            return "`to_edge` needs a `target` to start on"
        case steps.AddMedia(files=()):
            return "`add_media` names no file"
        case steps.Pinch(scale=1):
            return "a `scale` of 1 moves nothing; go above 1 to zoom in, or below to zoom out"
        case steps.OpenLink(url="") | steps.AssertScreenshot(baseline="") | steps.Screenshot(title=""):
            return f"`{record.key}` cannot be empty"
    return None


def _agrees(swipe: steps.Swipe) -> bool:
    assert swipe.start and swipe.end
    if any(isinstance(value, Pending) for value in (swipe.direction, *swipe.start, *swipe.end)):
        return not swipe.target
    across, down = (end - start for start, end in zip(swipe.start, swipe.end, strict=True))
    return not swipe.target and {"left": -across, "right": across, "up": -down, "down": down}[swipe.direction] > 0


def _says_nothing(target: Target) -> bool:
    if target.id or target.text or target.desc or target.label:
        return False
    blanks: dict[str, Any] = {name: None for name, value in vars(target).items() if value == ""}
    return replace(target, index=None, containing_all=target.containing_all or None, **blanks) == _NO_TARGET
