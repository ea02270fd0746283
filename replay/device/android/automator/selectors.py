"""Selectors in the on-device server's JSON."""

from replay.screen import Node

Selector = dict[str, object]

_MASKS = {"text": 0x1, "className": 0x10, "focused": 0x20000, "packageName": 0x80000}
_MASKS |= {"resourceId": 0x200000, "instance": 0x1000000}


def selector(**fields: object) -> Selector:
    mask = sum(_MASKS[name] for name in fields)
    return {"mask": mask, "childOrSibling": [], "childOrSiblingSelector": [], **fields}


def address(node: Node) -> Selector:
    """A selector for exactly this node of the active window.

    With `instance`, the server counts matches in document order and sets the text without a tap of its own.
    """
    named = _names(node)
    twins = lookalikes(node)
    if node.focused and len(twins) > 1:
        # Unlike a position, the focus survives the scrolling that an opening keyboard causes.
        return selector(**named, focused=True, instance=[twin for twin in twins if twin.focused].index(node))
    return selector(**named, instance=twins.index(node))


def focused_address(node: Node) -> Selector:
    """A selector for a node that has no lookalike, which matches only while it has the focus."""
    return selector(**_names(node), focused=True, instance=0)


def _names(node: Node) -> dict[str, str]:
    fields = {"className": node.class_name, "packageName": node.package, "resourceId": node.resource_id}
    return {name: value for name, value in fields.items() if value}


def lookalikes(node: Node) -> list[Node]:
    """The nodes of its window, itself included, that its class, package and id select."""
    return [other for other in node.root.walk() if other is node or (other.visible and is_like(node, other))]


def is_like(node: Node, other: Node) -> bool:
    pairs = (node.class_name, other.class_name), (node.package, other.package), (node.resource_id, other.resource_id)
    return all(wanted in ("", given) for wanted, given in pairs)
