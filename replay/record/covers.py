"""A touch on a control that the tree offers and the tester could not see."""

from replay.base.errors import UnderKeyboard
from replay.evidence.describe import touched_control
from replay.evidence.inventory import Item
from replay.screen import Point, Screen


def conflict_at(screen: Screen, point: Point) -> str:
    """Empty if there is none. A recording cannot tell: a replay takes the recorded picture for the right one."""
    control = touched_control(screen, point)
    conflict = Item(control, screen).conflict if control else None
    if control is None or conflict is None or isinstance(conflict, UnderKeyboard):
        return ""
    return f"conflict: this {control.role} {conflict.reason}, so the touch may have hit something else"
