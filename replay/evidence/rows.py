"""Rows and cards: the repeated pieces of a screen, in which like controls are told apart."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice, pairwise

from replay.base.text import normalise
from replay.evidence import thresholds
from replay.evidence.controls import Control, caption, control_of, is_in_web_page, shown_boxes
from replay.screen import Node, Screen

_ADAPTED = ("RecyclerView", "ListView", "GridView")
_BARE = "android.view.View"
TURNING = ("ViewFlipper", "ViewSwitcher", "TextSwitcher", "ViewAnimator")
"""The classes that show their children in turn."""


@dataclass(frozen=True)
class _Rows:
    item_of: dict[Node, Node]
    """The nearest list item or repeated card that each node lies in, or is."""
    labelled: list[Node]
    """The nodes with a text or description, by their top edge."""
    tallest: int
    inside: dict[Node, list[Node]] = field(default_factory=dict)


def row_of(node: Node, screen: Screen) -> Node | None:
    """The list item or repeated card that the node lies in, or is."""
    return screen.derived(_find_rows).item_of.get(node)


def list_of(node: Node, screen: Screen) -> Node | None:
    """The list that fills the node's row with data, so that another run may show another item in its place."""
    item = row_of(node, screen)
    holder = item.parent if item else None
    if item is None or holder is None:
        return None
    # Compose and Flutter show a list as a bare view.
    lazy = holder.class_name == _BARE and (holder in scrollers(screen) or _is_described_row(item))
    return holder if lazy or holder.class_name.endswith(_ADAPTED) else None


def scrollers(screen: Screen) -> frozenset[Node]:
    """The nodes that scroll, whether or not they are marked so."""
    return screen.derived(_find_scrollers)


def is_pager(node: Node) -> bool:
    """Whether it is a ViewPager or the like, which shows one page at a time and turns to another on a swipe."""
    return node.class_name.endswith(("Pager", "Pager2"))


def turns_pages(node: Node) -> bool:
    """Whether it is a pager, or the RecyclerView inside a ViewPager2, which fills it and shows one page."""
    parent = node.parent
    wrapped = parent is not None and is_pager(parent) and parent.bounds == node.bounds
    return is_pager(node) or (wrapped and [child.bounds for child in node.children] == [node.bounds])


def _find_scrollers(screen: Screen) -> frozenset[Node]:
    marked = {node for node in screen.nodes if node.scrollable}
    filled = (node for node in screen.nodes if node.class_name == _BARE and _is_filled_with_rows(node, screen))
    return frozenset(marked | {node for node in filled if marked.isdisjoint(node.ancestors())})


def _is_filled_with_rows(node: Node, screen: Screen) -> bool:
    """Whether the node's children run one below the other down to its edge, as a list's rows do.

    Flutter and web pages do not always mark a list as scrolling.
    """
    view = node.bounds
    if len(node.children) < thresholds.MIXED_LIST or view.height < thresholds.BACKDROP_SHARE * screen.size[1]:
        return False
    rows = [child.bounds for child in node.children if 2 * child.bounds.width > view.width]
    if len(rows) < thresholds.MIXED_LIST or any(2 * row.height > view.height for row in rows):
        return False
    stacked = all(one.bottom <= other.top + thresholds.SAME_OFFSET for one, other in pairwise(rows))
    return stacked and view.bottom - rows[-1].bottom < thresholds.ROOMY * screen.dp


def is_accessory(control: Control, screen: Screen) -> bool:
    """Whether it is a button or a switch in a list's row, which means nothing without that row's item."""
    item = row_of(control.node, screen)
    if item is None or item is control.node or list_of(control.node, screen) is None:
        return False
    if not control.interactive or control.role == "field" or 2 * control.box.area > item.bounds.area:
        return False
    return control.role != "text" or _labelled_inside(item, screen.derived(_find_rows), screen)[:1] != [control.node]


def row_texts(node: Node, screen: Screen) -> list[str]:
    """The texts, then the descriptions, in the node's row, apart from those of its own control."""
    mates = row_mates(node, screen)
    texts = [caption(mate) for mate in mates] + [normalise(mate.desc) for mate in mates]
    return list(dict.fromkeys(filter(None, texts)))


def row_mates(node: Node, screen: Screen) -> list[Node]:
    """The labelled nodes of other controls in the node's row. Where the tree has no rows, those level with it."""
    rows = screen.derived(_find_rows)
    control = control_of(node, screen)
    item = rows.item_of.get(node)
    for holder in (item, control.outer.node if control and control.outer else None):
        if holder is not None:
            mates = _others(_labelled_inside(holder, rows, screen), node, screen)
            if mates:
                return mates
    level = _others(_level_with(node, rows, screen), node, screen)
    if item is not None:
        # Compose leaves out containers, so that the pieces of a row are all children of the list.
        return [mate for mate in level if mate.parent is item.parent and not mate.clickable]
    return [mate for mate in level if mate.root is node.root]


def _others(nodes: list[Node], node: Node, screen: Screen) -> list[Node]:
    own = control_of(node, screen)
    # A table's cell repeats the words of the link in it.
    echoes = {node, *(holder for holder in node.ancestors() if own and holder.text and caption(holder) in own.labels)}
    return [other for other in nodes if other not in echoes and (own is None or control_of(other, screen) is not own)]


def _labelled_inside(holder: Node, rows: _Rows, screen: Screen) -> list[Node]:
    if holder not in rows.inside:
        boxes = shown_boxes(screen)
        rows.inside[holder] = [node for node in holder.walk() if node in boxes and (node.desc or caption(node))]
    return rows.inside[holder]


def _level_with(node: Node, rows: _Rows, screen: Screen) -> list[Node]:
    box = node.bounds
    start = bisect_left(rows.labelled, box.top - rows.tallest, key=_top)
    end = bisect_left(rows.labelled, box.bottom, key=_top)
    level = []
    for other in rows.labelled[start:end]:
        shared = min(box.bottom, other.bounds.bottom) - max(box.top, other.bounds.top)
        if 2 * shared >= min(box.height, other.bounds.height) and not other.bounds.contains(box):
            level.append(other)
        if len(level) > thresholds.WIDEST_ROW:
            return []
    return level


def _top(node: Node) -> int:
    return node.bounds.top


def _find_rows(screen: Screen) -> _Rows:
    boxes = shown_boxes(screen)
    labelled = [node for node in boxes if node.desc or caption(node)]
    first_label: dict[Node, Node] = {}
    for label in labelled:
        first_label.setdefault(label, label)
        for holder in label.ancestors():
            if holder in first_label:
                break
            first_label[holder] = label
    largest = thresholds.BACKDROP_SHARE * screen.bounds.area
    item_of: dict[Node, Node] = {}
    for node in screen.nodes:
        around = item_of.get(node)
        items = _items(node, first_label) if node.children else set()
        for child in node.children:
            if (child in items or _is_described_row(child)) and child.bounds.area <= largest:
                item_of[child] = child
            elif around is not None:
                item_of[child] = around
    leaves = sorted((node for node in labelled if not node.children or node.text), key=_top)
    return _Rows(item_of, leaves, max((node.bounds.height for node in leaves), default=0))


def _items(parent: Node, first_label: dict[Node, Node]) -> set[Node]:
    """The children of a list, or those that repeat one layout."""
    if _is_list(parent):
        return set(parent.children)
    if _is_table_row(parent):
        return set()
    layouts = {
        child: _layout(child, first_label[child])
        for child in parent.children
        if child in first_label and child.children
    }
    counts = Counter(layouts.values())
    repeated = {layout[:2] for layout, count in counts.items() if count > 1}
    return {child for child in parent.children if child.children and (child.class_name, child.id) in repeated}


def _is_table_row(node: Node) -> bool:
    """Whether its children are the cells of one row of a web page's table. They are alike, but are no rows."""
    first, last = node.children[0].bounds, node.children[-1].bounds
    in_table = any(holder.class_name.endswith("GridView") for holder in islice(node.ancestors(), 2))
    return in_table and first.top == last.top and first != last and is_in_web_page(node)


def _is_described_row(node: Node) -> bool:
    """Whether it is a row as Flutter makes them, with its words on itself and only its buttons inside."""
    is_wide = node.parent is not None and node.bounds.width == node.parent.bounds.width
    has_button = any(child.clickable and 2 * child.bounds.width < node.bounds.width for child in node.children)
    return bool(node.desc) and node.class_name == _BARE and is_wide and has_button


def _is_list(node: Node) -> bool:
    if node.class_name.endswith(_ADAPTED):
        return True
    # A ScrollView has one child, which holds the rows.
    scrolls = node.role == "list" or (node.parent and node.parent.role == "list" and len(node.parent.children) == 1)
    return bool(scrolls) and len(node.children) > 1 and not node.clickable


def _layout(item: Node, label: Node) -> tuple[object, ...]:
    indent = (label.bounds.left - item.bounds.left) // (2 * thresholds.SAME_OFFSET)
    return item.class_name, item.id, label.class_name, label.id, indent, label.bounds.height
