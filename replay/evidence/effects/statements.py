"""What a page tells its user: each text of the top page, with what kind of place it stands in."""

from dataclasses import dataclass, replace

from replay.base.text import normalise
from replay.evidence.controls import caption, control_of, shown_boxes
from replay.evidence.effects.comparison import scroller_of
from replay.evidence.effects.noise import content
from replay.evidence.masks import masked, unmasked_part
from replay.evidence.reconcile.windows import window_covers
from replay.evidence.rows import list_of, row_of
from replay.evidence.stability import is_generated
from replay.evidence.text import fold, words
from replay.evidence.thresholds import effects as thresholds
from replay.screen import Node, Rect, Screen


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    node: Node
    box: Rect
    text: str
    key: str
    """The text, masked and folded. Statements with one key say the same."""
    id: str
    """Empty if the node has none that will last."""
    control: bool
    icon: bool
    """It describes a picture or a container, so the words are not drawn."""
    row: Node | None
    row_name: str
    """The key of the first words in its row."""
    scroller: Node | None
    feed: Node | None
    """The list that fills its row with data."""
    covered: bool
    """It is on a page behind a dialog."""

    @property
    def is_value(self) -> bool:
        """It is what a field holds."""
        return self.node.role == "field" and normalise(self.node.hint) != self.text

    @property
    def says_something(self) -> bool:
        return any(letter.isalnum() for letter in unmasked_part(self.key))


def statements(screen: Screen) -> list[Statement]:
    """In document order, with those behind a dialog."""
    return screen.derived(_statements)


def top_page(screen: Screen) -> list[Statement]:
    return [statement for statement in statements(screen) if not statement.covered]


def row_order(screen: Screen) -> dict[str, str]:
    """The keys and texts of the names of a page's rows, from the top."""
    names = (one for one in statements(screen) if one.scroller and one.row and one.row_name == one.key)
    return {one.key: one.text for one in sorted(names, key=lambda one: (one.box.top, one.box.left))}


def key_of(text: str) -> str:
    return fold(masked(text))


def _statements(screen: Screen) -> list[Statement]:
    boxes, behind = shown_boxes(screen), {root for root in screen.roots if _is_behind_dialog(root, screen)}
    nodes = content(screen)
    # A row of Flutter's has its words in its description, and only buttons inside it.
    holders = {
        holder
        for node in nodes
        if node.text or node.desc
        for holder in node.ancestors()
        if node.text or holder is not row_of(node, screen)
    }
    found = []
    for node in nodes:
        drawn = node.text if node.role == "field" and not node.password else caption(node) and node.text
        label = drawn or node.desc or node.hint
        control, row = control_of(node, screen), row_of(node, screen)
        pager = next((holder for holder in node.ancestors() if _is_carousel(holder, screen)), None) if label else None
        # Flutter joins the labels of a row with line breaks.
        lines = label.splitlines() if label == node.desc else [label]
        found += [
            Statement(
                node=node,
                box=boxes[node],
                text=text,
                key=key_of(text),
                id="" if is_generated(node.id) else node.id,
                control=control is not None and control.interactive and not _is_sentence_beside(node, text),
                icon=label == node.desc != drawn and _is_wordless(node, holders, screen),
                row=row,
                row_name="",
                scroller=scroller_of(node),
                feed=list_of(node, screen) or pager,
                covered=node.root in behind,
            )
            for text in filter(None, map(normalise, lines))
        ]
    names = {one.row: one.key for one in reversed(found) if one.row and not one.icon and words(unmasked_part(one.key))}
    return [replace(one, row_name=names.get(one.row, "")) if one.row else one for one in found]


def _is_wordless(node: Node, holders: set[Node], screen: Screen) -> bool:
    is_picture = node.role == "image" or "Image" in node.class_name
    is_small = node.bounds.width <= thresholds.ICON_DP * screen.dp
    is_square = node.bounds.width < thresholds.ICON_SHAPE * node.bounds.height
    return is_picture or (is_small and is_square) or node.role in ("web", "list") or node in holders


def _is_sentence_beside(node: Node, text: str) -> bool:
    """A message with a link in it is not that link's name."""
    takes_touches = any(one.clickable or one.checkable for one in (node, *node.ancestors()))
    return not takes_touches and len(words(text)) > thresholds.HEADLINE_WORDS


def _is_carousel(node: Node, screen: Screen) -> bool:
    """A pager that fills the screen holds pages. A smaller one holds banners."""
    return "Pager" in node.class_name and 2 * node.bounds.area < screen.bounds.area


def _is_behind_dialog(root: Node, screen: Screen) -> bool:
    covers = window_covers(screen, root, root.bounds.centre) if screen.windows else []
    return any(cover.certain and not cover.keyboard and cover.area.contains(root.bounds) for cover in covers)
