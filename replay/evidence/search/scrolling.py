"""Where to scroll for a target that is missing or cut off."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Literal

from replay.evidence import thresholds
from replay.evidence.controls import control_of, is_in_web_page, shown_boxes
from replay.evidence.matching.screen_pair import ScreenPair
from replay.evidence.rows import is_accessory, is_pager, row_of, scrollers, turns_pages
from replay.evidence.selectors.select import find_all
from replay.evidence.selectors.target import Target
from replay.evidence.system import is_system
from replay.evidence.touch import canvases, node_at
from replay.screen import Node, Rect, Screen

Axis = Literal["vertical", "horizontal"]

_SIDEWAYS = ("HorizontalScrollView", "HorizontalGridView", "Gallery")
_UPRIGHT = ("ScrollView", "ListView", "WebView")
_VALUE_CHOOSERS = ("Spinner", "NumberPicker", "SeekBar")


@dataclass(frozen=True, slots=True)
class Scroll:
    """A container that may hold the target."""

    node: Node
    box: Rect
    axis: Axis
    forward: bool
    """The likelier direction is towards the content below or to the right. The other is worth trying after it."""


def scroll_plan(target: Target, screen: Screen) -> list[Scroll]:
    """The containers to search, the likeliest first. Pagers and choosers of values are left out."""
    boxes = shown_boxes(screen)
    found = [node for node in boxes if _scrolls(node, screen) and not turns_pages(node) and not is_system(node, screen)]
    found.sort(key=lambda node: (axis_of(node, screen) != "vertical", -boxes[node].area))
    if holders := set(find_all(target.within, screen) if target.within else ()):
        around = {ancestor for holder in holders for ancestor in holder.ancestors()}
        inside = [node for node in found if node in holders or not holders.isdisjoint(node.ancestors())]
        found = inside or [node for node in found if node in around]
    recording = target.recording
    touched = node_at(recording.screen, recording.point) if recording else None
    if recording is None or touched is None:
        return [Scroll(node, boxes[node], axis_of(node, screen), True) for node in found]
    if is_in_web_page(touched):
        # A WebView without nodes does not say whether it scrolls.
        found += [gap.node for gap in canvases(screen) if gap.node.role == "web" and gap.node not in found]
    homes = [node for node in touched.ancestors() if _scrolls(node, recording.screen) and not turns_pages(node)]
    screens = ScreenPair(recording.screen, screen)
    plan = []
    for node in _for_homes(found, homes, recording.screen, screen):
        axis = axis_of(node, screen)
        plan.append(Scroll(node, boxes[node], axis, _lies_ahead(touched, node, axis, screens)))
    # A table is searched for the row first, and then for the column.
    return sorted(plan, key=lambda scroll: is_wide_block(scroll.node) and not _shows_row(touched, scroll.node, screens))


def axis_of(container: Node, screen: Screen) -> Axis:
    """The axis along which the container scrolls: by its class, or else by how its children are laid out."""
    if is_pager(container) or container.class_name.endswith(_SIDEWAYS):
        return "horizontal"
    if container.class_name.endswith(_UPRIGHT):
        return "vertical"
    boxes = shown_boxes(screen)
    if is_wide_block(container):
        return "horizontal"
    children = [boxes[child] for child in container.children if child in boxes]
    if len(children) < 2:
        return "vertical"
    if all(one.is_level_with(other) for one, other in pairwise(children)):
        # A chip strip, or a grid of which one row shows: only the strip is as tall as its container.
        view = boxes.get(container, container.bounds)
        filled = max(box.height for box in children) > thresholds.CLIPPED_SHARE * view.height
        return "horizontal" if filled else "vertical"
    return "vertical"


def is_wide_block(container: Node) -> bool:
    """Whether it holds a table that is wider than its web page, and scrolls sideways while that scrolls down."""
    in_page = container.scrollable and any(node.role == "web" and node.scrollable for node in container.ancestors())
    return in_page and any(node.class_name.endswith("GridView") for node in container.walk())


def cut_part(node: Node, screen: Screen, known_height: float = 0) -> Node | None:
    """What should be scrolled in before a touch: a control of which little shows, or the row of a row's button.

    A button's row is where its effect shows, so all of that is wanted. A recording knows the control's height.
    """
    control = control_of(node, screen)
    node = control.node if control else node
    if _is_cut(node, screen, partial(_least_length, known_height=known_height)):
        return node
    row = row_of(node, screen) if control and is_accessory(control, screen) else None
    return row if row and _is_cut(row, screen, _whole_length) else None


def _is_cut(node: Node, screen: Screen, needed: Callable[[Node, Axis, Screen], float]) -> bool:
    boxes = shown_boxes(screen)
    for container in node.ancestors():
        if _scrolls(container, screen) and container in boxes and node in boxes:
            axis = axis_of(container, screen)
            (start, end), (first, last) = span_of(boxes[node], axis), span_of(boxes[container], axis)
            if (start <= first) != (end >= last) and end - start < needed(node, axis, screen):
                return True
    return False


def _least_length(node: Node, axis: Axis, screen: Screen, known_height: float) -> float:
    whole = max(_whole_length(node, axis, screen), known_height if axis == "vertical" else 0)
    # Part of a large card is room enough for a finger.
    least = min(thresholds.CLIPPED_SHARE * whole, thresholds.ROOMY * screen.dp)
    return max(least, thresholds.LOWEST_LINE_DP * screen.dp)


def _whole_length(node: Node, axis: Axis, screen: Screen) -> float:
    """The node's length along the axis if nothing cut it off.

    Android reports bounds as they are cut, so this is the median length of the same part in the other rows.
    """
    container = next((holder for holder in node.ancestors() if _scrolls(holder, screen)), None)
    rows = container.walk() if container and row_of(node, screen) else iter([node])
    make = node.class_name, node.id, node.clickable
    alike = (other for other in rows if (other.class_name, other.id, other.clickable) == make)
    lengths = sorted(end - start for start, end in (span_of(other.bounds, axis) for other in alike))
    return lengths[len(lengths) // 2] - thresholds.SAME_OFFSET


def _scrolls(node: Node, screen: Screen) -> bool:
    return node in scrollers(screen) and not node.class_name.endswith(_VALUE_CHOOSERS) and node.role != "field"


def _for_homes(found: list[Node], homes: list[Node], recorded: Screen, live: Screen) -> list[Node]:
    """The live containers that stand for those that the control was recorded in, from the innermost out."""
    chosen: list[Node] = []
    for home in homes:
        named = [node for node in found if home.id and node.id == home.id]
        chosen += named or [node for node in found if axis_of(node, live) == axis_of(home, recorded)]
    # What fitted the recorded screen may have to be scrolled to on a smaller one.
    return list(dict.fromkeys(chosen)) or [node for node in found if axis_of(node, live) == "vertical"] or found


def _lies_ahead(touched: Node, container: Node, axis: Axis, screens: ScreenPair) -> bool:
    """Whether the control is likelier to be further on than further back, by the rows that both screens show."""
    place = span_of(touched.bounds, axis)[0]
    marks = _landmarks_in(container, screens)
    ahead = 2 * sum(span_of(mark, axis)[0] <= place for mark, _ in marks) >= len(marks)
    return ahead != (axis == "horizontal" and screens.mirrored)


def _shows_row(touched: Node, container: Node, screens: ScreenPair) -> bool:
    """Whether the container shows the control's row. A strip of it at the screen's edge may lack the control."""
    level = (pair for pair in _landmarks_in(container, screens) if pair[0].is_level_with(touched.bounds))
    return any(now.height >= thresholds.CUT_PROPORTION * was.height * screens.scale for was, now in level)


def _landmarks_in(container: Node, screens: ScreenPair) -> list[tuple[Rect, Rect]]:
    """The recorded and the live box of each control that the live container shows."""
    pairs = screens.landmarks.items()
    return [(old.control.box, new.control.box) for old, new in pairs if container in new.control.node.ancestors()]


def span_of(box: Rect, axis: Axis) -> tuple[int, int]:
    """The start and the end of the box along the axis."""
    return (box.top, box.bottom) if axis == "vertical" else (box.left, box.right)
