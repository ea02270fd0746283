"""Text fields, followed from screen to screen."""

from replay.evidence.controls import shown_boxes
from replay.evidence.system import is_keyboard
from replay.evidence.touch import control_at
from replay.playback.handlers.text.fields import same_field
from replay.scenario.privacy.fields import shows_hint
from replay.screen import Node, Point, Screen


def fields_of(screen: Screen) -> list[Node]:
    return [node for node in shown_boxes(screen) if node.role == "field" and not is_keyboard(node, screen)]


def focused_field(screen: Screen) -> Node | None:
    return next((node for node in fields_of(screen) if node.focused), None)


def field_at(screen: Screen, point: Point) -> Node | None:
    control = control_at(screen, point)
    return control.node if control and control.node.role == "field" else None


def has_keyboard_nodes(screen: Screen) -> bool:
    """Whether the tree has a keyboard. `screen.keyboard` is what the windows say, at another moment."""
    return any(is_keyboard(root, screen) for root in screen.roots)


def counterpart(field: Node, screen: Screen) -> Node | None:
    """The same field on another screen. A lone field with another hint is another page's."""
    if field.order < len(screen.nodes) and screen.nodes[field.order] is field:
        return field
    found = same_field(field, screen)
    return None if found is None or (field.hint and found.hint and field.hint != found.hint) else found


def content(field: Node) -> str:
    """`Node.content`, but also "" for a text such as "Password" where the tree has no hints, as before API 26.

    That is a guess, so a replay does not make it: an assertion would pass on a field that does hold that word.
    """
    return "" if shows_hint(field) else field.text
