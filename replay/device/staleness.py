"""Whether an action that was chosen on one reading may still go out after a later one."""

from replay.device import actions
from replay.device.actions import Input
from replay.screen import Point, Screen


def still_applies(action: Input, chosen_on: Screen, now: Screen) -> bool:
    points = actions.points_of(action)
    return _outline(chosen_on) == _outline(now) and all(_at(chosen_on, point) == _at(now, point) for point in points)


def _outline(screen: Screen) -> object:
    windows = [(window.title, window.frame) for window in screen.windows if window.kind != "toast"]
    focus = {node.bounds for node in screen.nodes if node.focused}
    return screen.rotation, screen.activity, windows, focus


def _at(screen: Screen, point: Point) -> object:
    """All that lies level with the point, since a row's button is known by the label beside it."""
    return {
        (node.class_name, node.resource_id, node.text, node.desc, node.bounds, node.checked, node.enabled)
        for node in screen.nodes
        if node.bounds.top <= point[1] < node.bounds.bottom
    }
