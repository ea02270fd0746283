"""Which control a finger lands on, and where on a control to put one."""

from replay.evidence import thresholds
from replay.evidence.controls import Control, control_of, controls, shown_boxes
from replay.evidence.reconcile.layers import open_drawer
from replay.evidence.rows import scrollers
from replay.evidence.system import is_system
from replay.screen import Node, Point, Screen


def control_at(screen: Screen, point: Point) -> Control | None:
    """The control on top at the point."""
    window = _window_at(screen, point)
    under = [control for control in controls(screen) if control.box.holds(point) and control.node.root is window]
    exposed = [control for control in under if not any(_is_over(other.node, control.node) for other in under)]
    exposed = [control for control in exposed if not _is_behind_drawer(control.node, point)]
    return min(_uppermost(exposed, screen, point), key=_touch_rank, default=None)


def _uppermost(found: list[Control], screen: Screen, point: Point) -> list[Control]:
    """Those of the controls at the point that may be on top.

    A web page keeps what lies under a sheet in its tree, with no drawing order, so the pixels are asked.
    """
    takers = [control for control in found if control.interactive]
    innermost = [control for control in takers if not any(other.outer is control for other in takers)]
    if len(innermost) < 2:
        return found
    if screen.pixels is not None and not screen.secure:
        from replay.evidence.reconcile.labels import drawn_at

        shown = drawn_at(screen.pixels, [control.parts for control in innermost], point)
        innermost = [control for control, is_shown in zip(innermost, shown, strict=True) if is_shown] or innermost
    # Content scrolls beneath whatever stays put.
    fixed = [control for control in innermost if scrollers(screen).isdisjoint(control.node.ancestors())]
    covers = [control for control in fixed if control.labels]
    # A sheet comes after the page that it covers, and so does an icon that lies on a field.
    return [control for control in fixed if any(control.node.order >= one.node.order for one in covers)] or innermost


def node_at(screen: Screen, point: Point) -> Node | None:
    """The smallest node at the point, in the window on top."""
    window = _window_at(screen, point)
    boxes = shown_boxes(screen)
    under = [node for node in window.walk() if node in boxes and boxes[node].holds(point)] if window else []
    return min(reversed(under), key=lambda node: boxes[node].area, default=None)


def is_surface(control: Control, screen: Screen) -> bool:
    """Whether the tree says nothing of what is drawn on it, as for a canvas, a map or an opaque WebView."""
    if len(control.parts) > 1 or control.role in ("field", "slider") or control.node.text:
        return False
    if control.node.role in ("view", "web", "list") and not control.interactive and not control.labels:
        return control.box.area > thresholds.GAP_SHARE * screen.bounds.area
    share = thresholds.BACKDROP_SHARE if control.node.role in ("button", "image") else 2 * thresholds.GAP_SHARE
    return control.box.area > share * screen.bounds.area


def canvases(screen: Screen) -> list[Control]:
    """The app's surfaces that may draw words, and not only a picture."""
    surfaces = (one for one in controls(screen) if one.node.role in ("view", "web") and is_surface(one, screen))
    return [one for one in surfaces if not is_system(one.node, screen)]


def clear_point(control: Control, wanted: Point, screen: Screen) -> Point:
    """The wanted point, or another on the control if one of the controls inside it would take that touch."""
    inner = [other.box for other in controls(screen) if other.outer is control]
    if control.box.holds(wanted) and not any(box.holds(wanted) for box in inner):
        return wanted
    boxes = shown_boxes(screen)
    labels = [boxes[part].centre for part in control.parts if part.text or part.desc]
    steps = (0.5, 0.3, 0.7, 0.1, 0.9, 0.02, 0.98)
    grid = [control.box.at(across, down) for down in steps for across in steps]
    free = (point for point in labels + grid if control.box.holds(point) and not any(box.holds(point) for box in inner))
    return next(free, control.box.centre)


def taker_of(node: Node, screen: Screen) -> Node:
    """The node that takes a touch on this one."""
    control = control_of(node, screen)
    return control.node if control else node


def _touch_rank(control: Control) -> tuple[bool, int, int]:
    # A touch falls through a label or a picture to whatever is clickable under it.
    return not control.interactive, control.box.area, -control.node.order


def _window_at(screen: Screen, point: Point) -> Node | None:
    """The root of the window on top at the point.

    A dump does not tell the stacking order. But it leaves out hidden windows, so the smaller one is on top.
    """
    roots = [root for root in screen.roots if root.bounds.holds(point)]
    for window in screen.windows:
        if window.kind != "wallpaper" and window.takes_touch(point):
            roots = [root for root in roots if root.package == window.package] or roots
            break
    if len(roots) > 1:
        owners = {control.node.root for control in controls(screen) if control.box.holds(point)}
        roots = [root for root in roots if root in owners] or roots
    if not roots:
        roots = [control.node.root for control in controls(screen) if control.box.holds(point)]
    return min(reversed(roots), key=lambda root: root.bounds.area, default=None)


def _is_over(upper: Node, lower: Node) -> bool:
    """Whether the upper node is clickable and drawn later.

    Only `drawing-order` tells that, since children are listed by position.
    """
    if upper is lower or not upper.clickable:
        return False
    branches = {node.parent: node for node in (lower, *lower.ancestors())}
    for node in (upper, *upper.ancestors()):
        other = branches.get(node.parent)
        if other is not None:
            return bool(node.drawing_order and other.drawing_order and node.drawing_order > other.drawing_order)
    return False


def _is_behind_drawer(node: Node, point: Point) -> bool:
    path = (node, *node.ancestors())
    return any(drawer not in path and drawer.bounds.holds(point) for drawer in filter(None, map(open_drawer, path[1:])))
