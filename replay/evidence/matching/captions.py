"""The text beside a field, a switch, a slider or a wheel, which says what it is for."""

from replay.evidence.controls import Control, caption, controls, shown_boxes
from replay.evidence.rows import row_mates
from replay.screen import Node, Rect, Screen


def wheel_of(node: Node) -> Node | None:
    """The picker wheel that the node is a row of."""
    return node.parent if node.parent and node.parent.class_name.endswith("NumberPicker") else None


def caption_of(box: Rect, before: Control | None) -> str:
    """The label that comes before the box in the tree, if it stands just above it or on its line."""
    if before is None or before.interactive or not before.label:
        return ""
    level = before.box.top <= box.centre[1] < before.box.bottom or box.top <= before.box.centre[1] < box.bottom
    return before.label if level or _is_just_above(before.box, box) else ""


def text_beside(switch: Control, screen: Screen) -> str:
    """The first text on the line of a switch that has no label of its own."""
    level = (
        mate for mate in row_mates(switch.node, screen) if switch.box.top <= mate.bounds.centre[1] < switch.box.bottom
    )
    return next(filter(None, map(caption, level)), "")


def text_under(area: Control, screen: Screen) -> str:
    """The only text within a touch area that is laid over it."""
    inside = [text for node, box in shown_boxes(screen).items() if area.box.contains(box) and (text := caption(node))]
    return inside[0] if len(inside) == 1 else ""


def heading_of(wheel: Node, screen: Screen) -> str:
    """The text just above the wheel. It is found by place: in the tree, all headings may precede all wheels."""
    above = (one for one in controls(screen) if not one.interactive and _is_just_above(one.box, wheel.bounds))
    return next((caption(one.node) for one in above if one.box.width <= 2 * wheel.bounds.width), "")


def _is_just_above(label: Rect, box: Rect) -> bool:
    in_line = label.left < box.right and box.left < label.right
    return in_line and label.top < box.top and box.top - label.bottom <= label.height
