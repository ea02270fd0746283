"""What an action meant: the step that a tester would have written for it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, get_args

from replay.base.errors import NotFound, UnderKeyboard
from replay.device import actions
from replay.evidence.controls import Control, shown_boxes
from replay.evidence.effects.readings import changed
from replay.evidence.masks import ANY
from replay.evidence.matching.captions import wheel_of
from replay.evidence.risk import is_command
from replay.evidence.search.gaps import is_told_at
from replay.evidence.selectors.describe import describe, describe_drawn, risky_control_at, touched_control
from replay.evidence.selectors.inventory import InventoryEntry
from replay.evidence.selectors.naming import selector_for
from replay.evidence.selectors.select import find_all
from replay.evidence.selectors.target import Target
from replay.evidence.system import is_bar
from replay.evidence.touch import node_at
from replay.evidence.values import chooser_of, same_chooser, value_of
from replay.playback.loop import prompts
from replay.record.fields import counterpart, field_at, has_keyboard_nodes
from replay.record.touch.log import direction
from replay.scenario import steps
from replay.screen import Node, Point, Rect, Screen

_ORIENTATIONS: tuple[steps.Orientation, ...] = get_args(steps.Orientation)
_NAVIGATION_BUTTONS = {"back": "back", "home": "home", "home_button": "home", "recent_apps": "recents"}
_NAVIGATION_BUTTONS |= {"input_method_nav_back": "back"}
_HALF = 0.5
# A replay's own long press is about this long. Anything well beyond it was meant.
_USUAL_HOLD_SECONDS = 1.5

AT_A_POINT: dict[str, Callable[[Point, Screen], actions.Action]] = {
    "tap": lambda point, _: actions.Tap(point),
    "double_tap": lambda point, _: actions.DoubleTap(point),
    "long_press": lambda point, _: actions.LongPress(point),
    "zoom_in": lambda point, screen: actions.Pinch(_around(point, screen), 2.0),
    "zoom_out": lambda point, screen: actions.Pinch(_around(point, screen), 0.5),
}
"""The gestures that need only one point. The studio has a button for each."""


@dataclass(frozen=True)
class Intent:
    step: steps.ActionStep
    points: tuple[Point, ...] = ()
    checks_itself: bool = False
    """The replay knows what this step must bring about, so it needs no `expect`."""
    needs_snapshot: bool = True


def intent_of(action: actions.Action, before: Screen, after: Screen) -> Intent | None:
    """The step for the action, from masked screens. None for a touch that a replay makes by itself if needed."""
    if isinstance(action, actions.Tap | actions.Swipe | actions.Drag) and (chosen := _value_set(action, before, after)):
        return chosen
    match action:
        case actions.Tap():
            return _tap(action.point, before, after)
        case actions.DoubleTap():
            return _touch(steps.DoubleTap(target=describe(before, *action.point)), action.point, before)
        case actions.LongPress():
            seconds = round(action.seconds, 1) if action.seconds and action.seconds > _USUAL_HOLD_SECONDS else None
            return _touch(
                steps.LongPress(target=describe(before, *action.point), seconds=seconds), action.point, before
            )
        case actions.Swipe():
            return _swipe(action, before)
        case actions.Drag():
            return _drag(action.start, action.end, before)
        case actions.Pinch():
            target = _surface(before, action.box.centre, action.box) or describe(before, *action.box.centre)
            return Intent(steps.Pinch(target=target, scale=round(action.scale, 2)), (action.box.centre,))
        case actions.PressKey():
            return _press(action.key, before, after)
        case actions.Rotate():
            width, height = after.size[::-1] if after.rotation % 2 else after.size
            return _plain(steps.Rotate(orientation=_ORIENTATIONS[(action.rotation + (width > height)) % 4]))
        case actions.OpenLink():
            return Intent(steps.OpenLink(url=action.url, app=action.package))
        case actions.Launch():
            mode: Literal["keep", "restart", "clear"] = (
                "clear" if action.clear else "restart" if action.stop else "keep"
            )
            return _plain(steps.Launch(mode=mode, app=action.package, activity=action.activity))
        case actions.Stop():
            return _plain(steps.Stop(app=action.package))
        case actions.Install():
            return _plain(steps.Install(apk=action.apk))
        case actions.Uninstall() | actions.ClearData() | actions.SetPermissions():
            return None
        case actions.SetText():
            raise TypeError("typing has its own way in: `Recorder.record_typing`")


def navigation_key(screen: Screen, point: Point) -> str | None:
    """The key that the navigation bar has at this point."""
    for node, box in shown_boxes(screen).items():
        key = _NAVIGATION_BUTTONS.get(node.id)
        if key and box.holds(point) and (node.id == "input_method_nav_back" or is_bar(node.root, screen)):
            return key
    return None


def _around(point: Point, screen: Screen) -> Rect:
    return Rect(*point, *point).grow(min(screen.size) // 4).clip(screen.bounds)


def _plain(step: steps.ActionStep) -> Intent:
    return Intent(step, checks_itself=True, needs_snapshot=False)


def _touch(step: steps.ActionStep, point: Point, screen: Screen, *, checks_itself: bool = False) -> Intent:
    return Intent(replace(step, risky=risky_control_at(screen, point) is not None), (point,), checks_itself)


def _press(key: str, before: Screen, after: Screen) -> Intent:
    # Where no keyboard shows, as on most emulators, the same key would leave the page.
    if key == "back" and _closed_keyboard(before, after) and before.activity == after.activity:
        return _plain(steps.HideKeyboard())
    return Intent(steps.Press(button=key))


def _closed_keyboard(before: Screen, after: Screen) -> bool:
    """Whether the keyboard closed, by the windows or the tree. In a slow reading the two are of different moments."""
    was, now = map(has_keyboard_nodes, (before, after))
    return (was and not now) or bool(before.keyboard and not after.keyboard)


def _tap(point: Point, before: Screen, after: Screen) -> Intent | None:
    if key := navigation_key(before, point):
        return _press(key, before, after)
    node = node_at(before, point)
    if node and (answer := prompts.permission_intent(before, node)):
        return _plain(steps.Permission(answer=answer, about=prompts.permission_subject(before)))
    autofill = prompts.decline_button(before)
    if autofill and node and node.root is autofill.root:
        return None
    if (outside := _outside_dialog(point, before, after)) is not None:
        return outside
    if drawn := _words_drawn_over(point, before, after):
        return Intent(steps.Tap(target=describe_drawn(drawn, before, point), risky=is_command(drawn)), (point,))
    target = describe(before, *point)
    control = touched_control(before, point)
    # A switch whose label tells its state has another afterwards, so that label is a value.
    for switch in (target, _with_any_label(target)) if control else ():
        if control and (state := _state_set(control, switch, after)) is not None:
            step = steps.SetSwitch(target=replace(switch, checked=None), to=state)
            return _touch(step, point, before, checks_itself=True)
    field = field_at(before, point)
    focused = field is not None and (now := counterpart(field, after)) is not None and now.focused
    return _touch(steps.Tap(target=target), point, before, checks_itself=focused)


def _outside_dialog(point: Point, before: Screen, after: Screen) -> Intent | None:
    """A Back step, if the touch was beside a dialog or a menu and closed it. No control is there to find again."""
    windows = [root for root in before.roots if root.package == before.package]
    if not windows or any(root.bounds.holds(point) for root in before.roots):
        return None
    still_open = {root.bounds for root in after.roots}
    return None if all(root.bounds in still_open for root in windows) else Intent(steps.Press(button="back"))


def _with_any_label(target: Target) -> Target:
    labels = {key: ANY for key in ("text", "desc") if target.id and getattr(target, key)}
    return replace(target, **labels)  # type: ignore[arg-type]


def _state_set(control: Control, target: Target, after: Screen) -> bool | None:
    """The state that the touch gave to a switch, if the switch is still there to show it."""
    switches = [part for part in control.parts if part.checkable]
    if len(switches) != 1:
        return None
    found = find_all(replace(target, recording=None, checked=None), after)
    taker = touched_control(after, found[0].bounds.centre) if len(found) == 1 else None
    later = [part for part in taker.parts if part.checkable] if taker else []
    return later[0].checked if len(later) == 1 and later[0].checked != switches[0].checked else None


def _value_set(action: actions.Tap | actions.Swipe | actions.Drag, before: Screen, after: Screen) -> Intent | None:
    """A `set_value` step, if the action changed a slider or a wheel. The value is meant, not the finger's path."""
    start, end = (action.point, action.point) if isinstance(action, actions.Tap) else (action.start, action.end)
    control = touched_control(before, start)
    chooser = chooser_of(control.node) if control and (control.role == "slider" or wheel_of(control.node)) else None
    later = same_chooser(chooser, after.nodes) if chooser else None
    value = value_of(later) if later else None
    if chooser is None or value is None or value == value_of(chooser):
        return None
    box = chooser.bounds
    point = (min(max(end[0], box.left), box.right - 1), box.centre[1]) if chooser.role == "slider" else box.centre
    return _touch(steps.SetValue(target=describe(before, *point), to=value), point, before, checks_itself=True)


def _swipe(swipe: actions.Swipe, screen: Screen) -> Intent:
    control = touched_control(screen, swipe.start)
    if control and control.role == "slider":
        return _drag(swipe.start, swipe.end, screen)
    way = direction(swipe.start, swipe.end)
    axis = 1 if way in ("up", "down") else 0
    travel = abs(swipe.end[axis] - swipe.start[axis])
    node = _enclosing(screen, swipe.start, (0, travel) if axis else (travel, 0))
    is_whole_page = node is None or (node.bounds.area > _HALF * screen.bounds.area and not node.id)
    box = screen.bounds if node is None or is_whole_page else node.bounds
    distance = min(1.0, max(0.1, round(travel / max(1, box.height if axis else box.width), 1)))
    target = None if node is None or is_whole_page else selector_for(node, screen)
    # As on "Slide to pay". An upright swipe only happens to begin on a control.
    is_risky = not axis and risky_control_at(screen, swipe.start) is not None
    step = steps.Swipe(direction=way, target=target, distance=distance, risky=is_risky)
    return Intent(step, (swipe.start,) if target else ())


def _drag(start: Point, end: Point, screen: Screen) -> Intent:
    end = min(max(end[0], 0), screen.size[0] - 1), min(max(end[1], 0), screen.size[1] - 1)
    is_risky = any(risky_control_at(screen, point) for point in (start, end))
    return Intent(steps.Drag(target=describe(screen, *start), to=describe(screen, *end), risky=is_risky), (start, end))


def _surface(screen: Screen, point: Point, box: Rect) -> Target | None:
    node = _enclosing(screen, point, (box.width, box.height))
    return selector_for(node, screen) if node else None


def _enclosing(screen: Screen, point: Point, size: tuple[int, int]) -> Node | None:
    """The innermost node at the point with room for a gesture of this size."""
    inner = node_at(screen, point)
    around = (inner, *inner.ancestors()) if inner else ()
    return next((node for node in around if node.bounds.width >= size[0] and node.bounds.height >= size[1]), None)


def _words_drawn_over(point: Point, before: Screen, after: Screen) -> str:
    """The words that took the touch, if they have no node and are drawn over a control that has one. Else empty.

    A web page's menu or a game's dialog can be missing from the tree. The control under it was not what was meant.
    """
    control = touched_control(before, point)
    if control is None or before.pixels is None or before.secure or not changed(before, after, point):
        return ""
    from replay.evidence.reconcile.labels import Drawn, draws_text, read_label
    from replay.evidence.vision.spot import describe_spot

    if any(read_label(before.pixels, part).drawn is Drawn.SAME for part in filter(draws_text, control.parts)):
        return ""
    try:
        spot = describe_spot(before, point)
    except NotFound:
        return ""
    # A button may draw other words than it is called by, but not beyond its own bounds.
    is_foreign = spot.is_text and (not control.box.contains(spot.box) or conflict_at(before, point))
    return spot.name if is_foreign and not is_told_at(spot.name, before, spot.box) else ""


def conflict_at(screen: Screen, point: Point) -> str:
    """Why the touched control conflicts with the windows or the pixels; empty if it does not.

    A replay could not notice this, since it takes the recorded picture for the right one.
    """
    control = touched_control(screen, point)
    conflict = InventoryEntry(control, screen).conflict if control else None
    if control is None or conflict is None or isinstance(conflict, UnderKeyboard):
        return ""
    return f"conflict: this {control.role} {conflict.reason}, so the touch may have hit something else"
