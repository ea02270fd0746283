"""What a screen tells its user: each text, with its state and the kind of place that it stands in."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from replay.base.text import normalise
from replay.evidence import thresholds
from replay.evidence.controls import caption, control_of, is_in_web_page, shown_boxes
from replay.evidence.reconcile.layers import open_drawer
from replay.evidence.reconcile.windows import window_covers
from replay.evidence.rows import list_of, row_mates, row_of, row_texts, scrollers
from replay.evidence.selectors.select import state_of
from replay.evidence.stability import is_generated
from replay.evidence.system import is_keyboard, is_system
from replay.evidence.text import fold, words
from replay.screen import Node, Rect, Screen

_CLOCKS = ("Chronometer", "TextClock", "DigitalClock")
NOWHERE = Node(Rect(0, 0, 0, 0))
"""The node of a text that is not in the tree."""
STATES = ("checked", "selected", "enabled", "focused")


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Item:
    """One text of a page."""

    node: Node
    box: Rect
    text: str
    id: str = ""
    """Empty if the node has none that will last."""
    control: bool = False
    icon: bool = False
    """It describes a picture or a container, so its words are not drawn."""
    row: Node | None = None
    row_name: str = ""
    """The key of the first words in its row."""
    feed: Node | None = None
    """The list that fills its row with data."""
    checked: bool | None = None
    selected: bool = False
    enabled: bool = True
    focused: bool = False

    @property
    def key(self) -> str:
        """Equal for texts that differ only in letter case or closing punctuation."""
        return fold(self.text)

    @property
    def is_value(self) -> bool:
        """Whether the text is what a field holds."""
        return self.node.role == "field" and bool(self.node.text) and normalise(self.node.hint) != self.text


def unplaced_item(text: str) -> Item:
    """An item for a text with no known place, such as a toast or a line that a person added to an outcome."""
    return Item(node=NOWHERE, box=NOWHERE.bounds, text=text)


class Page:
    """The nodes and texts of a screen, without Android's bars, the keyboard, spinners and clocks.

    `page_of` builds it once for each screen.
    """

    def __init__(self, screen: Screen) -> None:
        self.screen = screen.with_pixels(None)
        self.nodes: list[Node] = []
        """Those that show, in document order."""
        self.restless: list[Rect] = []
        """Where the pixels change by themselves."""
        layouts = ((node, drawer) for node in screen.nodes if (drawer := open_drawer(node)))
        pages = (page for layout, drawer in layouts for page in layout.children if page is not drawer)
        self.behind_drawer = frozenset(node for page in pages for node in page.walk())
        dropped, boxes = set(self.behind_drawer), shown_boxes(screen)
        for node in screen.nodes:
            if node in dropped or node.parent in dropped:
                dropped.add(node)
            elif _is_furniture(node, screen):
                dropped.add(node)
                self.restless.append(node.bounds)
            elif node in boxes and not node.is_part:
                self.nodes.append(node)

    @cached_property
    def all_items(self) -> list[Item]:
        """Every text in document order, those behind a dialog too."""
        found = [item for node in self.nodes for item in self._items_of(node)]
        names = {one.row: one.key for one in reversed(found) if one.row and not one.icon and words(one.text)}
        feeds = _data_rows(found, self.screen)
        return [
            replace(one, row_name=names.get(one.row, ""), feed=feeds.get(one.row)) if one.row else one for one in found
        ]

    @cached_property
    def items(self) -> list[Item]:
        """The texts of the top page, without those behind a dialog."""
        behind = {root for root in self.screen.roots if _is_behind_dialog(root, self.screen)}
        return [one for one in self.all_items if one.node.root not in behind] if behind else self.all_items

    @cached_property
    def keys(self) -> Counter[str]:
        return Counter(one.key for one in self.all_items)

    @property
    def package(self) -> str:
        """The app in front. For a saved capture, which does not say, that of the largest window."""
        roots = [root for root in self.screen.roots if not is_system(root, self.screen)]
        return self.screen.package or (max(roots, key=lambda root: root.bounds.area).package if roots else "")

    @property
    def has_keyboard(self) -> bool:
        return self.screen.keyboard is not None or any(is_keyboard(root, self.screen) for root in self.screen.roots)

    def views_of(self, node: Node) -> list[Node]:
        """The containers around the node that scroll, or would on a smaller screen, from the innermost out."""
        scrolling = scrollers(self.screen)
        return [holder for holder in node.ancestors() if holder in scrolling or holder.role in ("list", "web")]

    def is_message_bar(self, item: Item) -> bool:
        """Whether it is in a snackbar, or in a toast that the app draws itself."""
        names = " ".join(node.id + node.class_name for node in (item.node, *item.node.ancestors())).casefold()
        return "snackbar" in names or "toast" in names

    def is_where_messages_pass(self, item: Item) -> bool:
        """Whether the text is in a message bar, or is low on the screen and does not scroll.

        Compose, Flutter and web pages do not name a snackbar, so there only its place tells.
        """
        screen = self.screen
        is_low = item.box.top >= thresholds.SNACKBAR_TOP * (screen.keyboard.top if screen.keyboard else screen.size[1])
        scrolls = any(view.role != "web" for view in self.views_of(item.node))
        return self.is_message_bar(item) or (is_low and not (scrolls or item.icon or item.node.role == "field"))

    def _items_of(self, node: Node) -> list[Item]:
        drawn = node.text if node.role == "field" and not node.password else caption(node) and node.text
        if not (label := drawn or node.desc or node.hint):
            is_nameless = node.checkable and node.id and not row_mates(node, self.screen) and node not in self._holders
            switch = Item(node=node, box=node.bounds, text=node.id, id=node.id, icon=True, checked=node.checked)
            return [switch] if is_nameless and not row_texts(node, self.screen) else []
        screen, control = self.screen, control_of(node, self.screen)
        checked = state_of(node, "checked", screen)
        item = Item(
            node=node,
            box=shown_boxes(screen)[node],
            text="",
            id="" if is_generated(node.id) else node.id,
            control=control is not None and control.interactive,
            icon=self._is_wordless(node) if label == node.desc != drawn else self._repeats_its_parts(node),
            row=row_of(node, screen),
            checked=self._switch_labels.get(node) if checked is None else checked,
            selected=bool(state_of(node, "selected", screen)),
            enabled=bool(state_of(node, "enabled", screen)),
            focused=node.focused,
        )
        # Flutter joins the labels of a row with line breaks.
        lines = label.splitlines() if label == node.desc != drawn else [label]
        return [replace(item, text=text) for text in map(normalise, lines) if any(map(_is_legible, text))]

    @cached_property
    def _switch_labels(self) -> dict[Node, bool]:
        """For each box or switch without words of its own, the nearest text on its line, with its state."""
        labels = {}
        for node in (node for node in self.nodes if node.checkable):
            control, box = control_of(node, self.screen), node.bounds
            if not (control and control.labels):
                level = (
                    one
                    for one in row_mates(node, self.screen)
                    if one.bounds.top < box.bottom > box.top < one.bounds.bottom
                )
                if label := min(level, key=lambda one: abs(one.order - node.order), default=None):
                    labels[label] = node.checked
        return labels

    @cached_property
    def _holders(self) -> set[Node]:
        """The nodes with words inside them.

        A row with only descriptions inside is not one: in Flutter it has its own words, and those are its buttons.
        """
        holders: set[Node] = set()
        for node in (node for node in self.nodes if node.text or node.desc):
            holders.update(one for one in node.ancestors() if node.text or one is not row_of(node, self.screen))
        return holders

    def _repeats_its_parts(self, node: Node) -> bool:
        """Whether the node's text is only a name for the texts inside it, and so is not drawn itself.

        A web page names cells, headings and sections in this way.
        """
        parts = (part.text or part.desc for part in node.walk() if part is not node) if node in self._holders else ()
        return any(part and (node.role in ("view", "list") or part in node.text) for part in parts)

    def _is_wordless(self, node: Node) -> bool:
        """Whether the node's description names a picture or a container, and so is not drawn."""
        is_picture = node.role == "image" or "Image" in node.class_name
        is_small = node.bounds.width <= thresholds.ICON_DP * self.screen.dp
        is_square = node.bounds.width < thresholds.ICON_SHAPE * node.bounds.height
        return is_picture or (is_small and is_square) or node.role in ("web", "list") or node in self._holders


def page_of(screen: Screen) -> Page:
    return screen.derived(Page)


def is_home(package: str) -> bool:
    """Whether the package is a home screen, as far as its name tells."""
    return "launcher" in package or package.endswith(".home")


def _is_legible(letter: str) -> bool:
    """Whether the character says something, unlike an icon font's glyph, a separator or a dump's dots."""
    return letter.isalnum() or letter in "•+−×✓✔✗✘★☆"


def _data_rows(items: list[Item], screen: Screen) -> dict[Node | None, Node]:
    """The rows that hold data, with their lists. Unlike a receipt's, such a row takes a touch or has a picture."""
    lists = defaultdict(list)
    for row in dict.fromkeys(one.row for one in items if one.row):
        if (holder := list_of(row, screen)) and not is_in_web_page(row):
            lists[holder].append(row)
    found: dict[Node | None, Node] = {}
    for holder, rows in lists.items():
        data = [row for row in rows if _may_hold_data(row, holder)]
        # Compose and Flutter show a scrolling form just as they show a list, but its parts are not alike.
        if holder.class_name == "android.view.View":
            makes = Counter(map(_make, data))
            data = [row for row in data if makes[_make(row)] >= thresholds.LIKE_ROWS]
        # The headings between rows of data follow the data.
        is_feed = 2 * len(data) > len(rows)
        found |= dict.fromkeys(rows[rows.index(data[0]) : rows.index(data[-1]) + 1] if is_feed else data, holder)
    return found


def _may_hold_data(row: Node, holder: Node) -> bool:
    parts = list(row.walk())
    is_rich = any(part.clickable or part.long_clickable or part.role == "image" for part in parts)
    return (is_rich or holder.class_name.endswith(("ListView", "GridView"))) and all(
        part.role != "field" for part in parts
    )


def _make(row: Node) -> tuple[object, ...]:
    return row.class_name, row.clickable, row.bounds.width, bool(row.children)


def _is_furniture(node: Node, screen: Screen) -> bool:
    """Whether the node is a spinner, a clock, a system bar or the keyboard."""
    if node.role == "progress" or node.class_name.endswith(_CLOCKS) or node.resource_id.endswith("BarBackground"):
        return True
    # The shade, and the dialogs of System UI, are something that a step can open.
    return is_system(node, screen) and (is_keyboard(node, screen) or 2 * node.root.bounds.area <= screen.bounds.area)


def _is_behind_dialog(root: Node, screen: Screen) -> bool:
    covers = window_covers(screen, root, root.bounds.centre) if screen.windows else []
    return any(cover.certain and not cover.keyboard and cover.area.contains(root.bounds) for cover in covers)
