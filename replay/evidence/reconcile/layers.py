"""What lies over a control inside its own window: drawers, sheets, scrims and banners."""

from collections.abc import Iterator

from replay.base.text import quoted
from replay.evidence import thresholds
from replay.evidence.reconcile.cover import Cover
from replay.screen import Node, Rect


def layer_covers(node: Node, box: Rect, taker: Node | None = None) -> list[Cover]:
    """What in the node's own window would take a touch on its box.

    Android offers a touch to siblings from the last drawn to the first, and a clickable one keeps it.
    """
    # In a page that DevTools has read, the browser has told what is on top.
    found = [cover for part in (node, taker) if part and part.web for cover in part.web.covers]
    covers = [Cover(area, name) for area, name in dict.fromkeys(found)]
    branch = node = taker or node
    for parent in node.ancestors():
        if parent.web:
            branch = parent
            continue
        drawer = open_drawer(parent)
        if drawer and drawer is not branch:
            covers.append(Cover(drawer.bounds, "an open drawer"))
            covers.append(Cover(parent.bounds, "the scrim of an open drawer"))
        for sibling in parent.children:
            if sibling is not branch and sibling.bounds.overlaps(box) and drawer is not branch:
                covers.extend(_sibling_covers(sibling, branch, node, box))
        branch = parent
    return covers


def open_drawer(layout: Node) -> Node | None:
    """The layout's drawer, if it is a DrawerLayout and that is open.

    A drawer is in the tree only while it is out, and the rest of the screen is then under a scrim.
    """
    if not layout.class_name.endswith("DrawerLayout") or len(layout.children) < 2:
        return None
    whole = layout.bounds
    if not any(child.bounds.width == whole.width for child in layout.children):
        return None
    narrowest, widest = (share * whole.width for share in thresholds.DRAWER_WIDTHS)
    for child in layout.children:
        at_side = child.bounds.left == whole.left or child.bounds.right == whole.right
        if child.visible and child.children and at_side and narrowest <= child.bounds.width <= widest:
            return child
    return None


def _sibling_covers(sibling: Node, branch: Node, node: Node, box: Rect) -> Iterator[Cover]:
    # Children are listed by position, not by depth, so only `drawing-order` tells which is on top. 0 is unset.
    ours, theirs = branch.drawing_order, sibling.drawing_order
    if ours and theirs and theirs < ours:
        return
    on_top = bool(ours and theirs and theirs > ours)
    for taker in _takers(sibling, box):
        if (on_top and not _stands_in_for(taker, node)) or (not ours and _floats_over(taker, sibling, node)):
            yield Cover(taker.bounds, _name(taker), guessed=None if on_top else taker)
        elif node.clickable and (taker.bounds.area < box.area or _runs_into(taker, node, box)):
            yield Cover(taker.bounds, _name(taker), certain=False)


def _runs_into(taker: Node, node: Node, box: Rect) -> bool:
    """Whether a later control is drawn over one end of this one, as happens on too narrow a screen."""
    return taker.order > node.order and not taker.bounds.contains(box)


def _floats_over(taker: Node, layer: Node, node: Node) -> bool:
    """Whether the taker is a small control that stays put while the node scrolls past it.

    With no drawing order, such a control is taken to be on top. A whole page beside the scrolling one is not, since it
    may as well lie behind it.
    """
    scroller = next((holder for holder in node.ancestors() if holder.scrollable), None)
    if scroller is None or scroller in taker.ancestors() or any(part.scrollable for part in layer.walk()):
        return False
    is_small = layer.bounds.area <= thresholds.STAND_IN_SHARE * scroller.bounds.area
    return (
        is_small
        and not _stands_in_for(taker, node)
        and any(part.text or part.desc or part.role in ("button", "image") for part in taker.walk())
    )


def _takers(top: Node, box: Rect) -> Iterator[Node]:
    """The outermost nodes at the box that keep a touch for themselves."""
    pending = [top]
    while pending:
        node = pending.pop()
        if not node.visible or not node.bounds.overlaps(box):
            continue
        if node.clickable or node.long_clickable:
            yield node
        else:
            pending.extend(node.children)


def _stands_in_for(taker: Node, node: Node) -> bool:
    """Whether the taker is a bare view laid over a card or a label to take its touches, and so no cover."""
    if taker.children or (taker.text and taker.role != "field"):
        return False
    small = taker.bounds.area <= thresholds.STAND_IN_SHARE * node.root.bounds.area
    return small and (not node.clickable or taker.bounds == node.bounds)


def _name(taker: Node) -> str:
    label = next(filter(None, (node.text or node.desc for node in taker.walk())), "")
    kind = "layer" if taker.role == "view" else taker.role
    if label:
        return f"the {kind} {quoted(label, 40)}"
    return f"the {kind} with id {taker.id}" if taker.id else f"an unnamed {kind} at {list(taker.bounds)}"
