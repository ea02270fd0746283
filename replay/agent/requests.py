"""What an agent asks for, as a step of a scenario. Its texts stand for themselves, and never for a variable."""

from dataclasses import dataclass, replace
from typing import Literal

from replay.agent.project import require_files_inside
from replay.agent.views import REFERENCE, View
from replay.base.errors import UsageError
from replay.evidence.effects.effect import Effect
from replay.evidence.selectors.describe import touched_control
from replay.evidence.selectors.naming import selector_for
from replay.evidence.selectors.select import find_all
from replay.evidence.selectors.target import Regex, Target
from replay.scenario import steps
from replay.scenario.load import parse_target, step_from
from replay.scenario.prepare import anchor_paths
from replay.scenario.settings import Settings
from replay.scenario.variables import ENVIRONMENT, escape, map_leaves
from replay.screen import Node, Point

ActionName = Literal[
    "tap", "double_tap", "long_press", "type", "set", "set_value", "scroll", "swipe", "drag", "pinch", "press",
    "hide_keyboard", "open_link", "rotate",
]  # fmt: skip

_WITH_VALUE = ("set", "set_value", "scroll", "swipe", "drag", "pinch", "press", "open_link", "rotate")
_WITHOUT_TARGET = ("press", "hide_keyboard", "open_link", "rotate")
_ANYTHING = {"role": "view"}


@dataclass(frozen=True)
class ActRequest:
    action: ActionName
    target: str | None = None
    value: str | None = None
    secret: str | None = None
    point: Point | None = None
    risky: bool = False
    unchecked: bool = False
    variable: str | None = None
    """The variable whose value is typed."""

    @property
    def references(self) -> list[str]:
        named = (self.target, self.value if self.action == "drag" else None)
        return [name for name in named if name and REFERENCE.fullmatch(name)]

    def step(self, view: View, settings: Settings) -> steps.ActionStep:
        """The request as a step. For `scroll`, that is the swipe that does it."""
        self._check()
        target = self._spot(view) if self.point else target_of(self.target, view, settings) if self.target else None
        step = self._without_target()
        if isinstance(step, steps.Type):
            text = f"${{{ENVIRONMENT}{self.secret}}}" if self.secret else escape(self.value or "")
            step = replace(step, text=text, into=escape(target))
        elif isinstance(step, steps.Drag):
            step = replace(step, to=escape(target_of(self.value or "", view, settings)))
        if target and hasattr(step, "target"):
            step = replace(step, target=escape(target))  # type: ignore[call-arg]
        return replace(step, risky=self.risky, expect=Effect() if self.unchecked else None)

    def _check(self) -> None:
        action, aimed = self.action, bool(self.target or self.point)
        if action == "type" and (self.value is None) == (self.secret is None):
            raise UsageError("type takes one of `value`, `secret` and `variable`")
        if action != "type" and self.secret is not None:
            raise UsageError("only type takes `secret`")
        if action != "type" and (action in _WITH_VALUE) != bool(self.value):
            raise UsageError(f"{action} {'needs a' if action in _WITH_VALUE else 'takes no'} `value`")
        if self.target and self.point:
            raise UsageError("give `target` or `point`, not both")
        if action not in ("type", "scroll", "swipe") and aimed == (action in _WITHOUT_TARGET):
            raise UsageError(f"{action} {'takes no' if aimed else 'needs a'} `target`")

    def _without_target(self) -> steps.ActionStep:
        """The step with no real target yet. It is parsed, so that its value is checked as a scenario's would be."""
        action, value = self.action, escape(self.value)
        keys: object
        match action:
            case "type":
                keys = {"type": "text"}
            case "scroll":
                keys = {"swipe": steps.OPPOSITE.get(value or "", value)}
            case "set" | "set_value" | "drag":
                keys = {action: _ANYTHING, "to": _ANYTHING if action == "drag" else value}
            case "pinch":
                keys = {action: _ANYTHING, "scale": value}
            case "hide_keyboard":
                keys = action
            case _:
                keys = {action: value or _ANYTHING}
        step = step_from(keys)
        assert isinstance(step, steps.ActionStep)
        return step

    def _spot(self, view: View) -> Target:
        """A target for the request's point.

        A point on a control is refused, since it would avoid the check of that control against the pixels.
        """
        assert self.point
        x, y = point = view.point(self.point)
        control, keyboard = touched_control(view.live, point), view.live.keyboard
        if control or (keyboard and keyboard.holds(point)):
            raise UsageError("the tree has a control at that point, so give its reference as `target`")
        return Target(point=(x / view.live.size[0], y / view.live.size[1]))


def target_of(given: str, view: View, settings: Settings, *, masked: bool = False) -> Target:
    """The target for a reference or a selector. Only one that is made on the `masked` screen may be stored or shown."""
    if REFERENCE.fullmatch(given):
        return _selector_of(view.node(given), view, masked=masked)
    target = parse_target(given)
    require_files_inside(settings, target, settings.scenarios)
    if target.point:
        raise UsageError("a selector takes no `point` here; use the tool's own `point`")
    if view.may_hide and _has_pattern(target):
        # Whether a pattern fits the live screen would spell out masked text, one character after another.
        found = find_all(target, view.masked)
        if len(found) != 1:
            raise UsageError("a `regex` must fit exactly one control of the outline here; give a reference or a text")
        return _selector_of(found[0], view, masked=masked)
    return anchor_paths(target, settings.scenarios)


def _selector_of(shown: Node, view: View, *, masked: bool) -> Target:
    return selector_for(shown, view.masked) if masked else selector_for(view.unmasked(shown), view.live)


def _has_pattern(target: Target) -> bool:
    return map_leaves(target, lambda item: None if isinstance(item, Regex) else item) != target
