"""One node of the UI tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from replay.screen.geometry import Rect

# The first ending that fits wins, so longer names come before the ones that they end in.
_ROLE_BY_ENDING = (
    (("EditText", "AutoCompleteTextView"), "field"),
    (("Switch", "SwitchCompat", "SwitchMaterial", "ToggleButton"), "switch"),
    (("CheckBox", "CheckedTextView"), "checkbox"),
    (("RadioButton",), "radio"),
    (("Button",), "button"),
    (("SeekBar", "RatingBar", "Slider"), "slider"),
    (("ProgressBar",), "progress"),
    (("Spinner",), "dropdown"),
    (("$Tab", "TabView"), "tab"),
    (("TextView", "Chronometer", "TextClock"), "text"),
    (("ImageView", ".Image"), "image"),
    (("WebView",), "web"),
    (("RecyclerView", "ListView", "GridView", "ScrollView", "ViewPager"), "list"),
)

ROLES = (*(role for _, role in _ROLE_BY_ENDING), "view")


@dataclass(frozen=True, slots=True, kw_only=True)
class WebFacts:
    """What DevTools tells of a WebView or of a node in its page, beyond what a dump can. It is never saved."""

    page: str
    context: int | None = None
    """DevTools' number for the scripts of the node's frame; None at the top."""
    css: frozenset[str] = frozenset()
    """Those of the test's CSS selectors that fit the node."""
    covers: tuple[tuple[Rect, str], ...] = ()
    """What the browser finds on top of it, by area and name."""
    is_part: bool = False
    """It is a piece of a text, and has a node only for the sake of a CSS selector."""
    asked: frozenset[str] = frozenset()
    """Of a WebView: the selectors that its page was tested against."""
    invalid: frozenset[str] = frozenset()


@dataclass(eq=False, slots=True)
class Node:
    """One widget, with its texts as the device gave them.

    Nodes compare by identity, and are not changed once their tree is built.
    """

    bounds: Rect
    class_name: str = ""
    package: str = ""
    resource_id: str = ""
    text: str = ""
    desc: str = ""
    hint: str = ""
    checkable: bool = False
    checked: bool = False
    clickable: bool = False
    long_clickable: bool = False
    enabled: bool = True
    focusable: bool = False
    focused: bool = False
    scrollable: bool = False
    selected: bool = False
    password: bool = False
    visible: bool = True
    index: int = 0
    drawing_order: int | None = None
    web: WebFacts | None = field(default=None, repr=False)
    order: int = 0
    """Its position in `Screen.nodes`."""
    parent: "Node | None" = field(default=None, repr=False)
    children: "list[Node]" = field(default_factory=list, repr=False)

    @property
    def id(self) -> str:
        """The resource id without its package, which differs between builds of one app."""
        return self.resource_id.rpartition(":id/")[2]

    @property
    def role(self) -> str:
        return role_of(self.class_name, checkable=self.checkable, scrollable=self.scrollable)

    @property
    def content(self) -> str:
        """The text, or "" if that is only the hint: Android gives an empty field's hint as its text."""
        return "" if self.text == self.hint else self.text

    @property
    def is_part(self) -> bool:
        """Whether it is only a piece of a web page's text, which has a node so that a CSS selector can pick it."""
        return self.web is not None and self.web.is_part

    @property
    def root(self) -> "Node":
        node = self
        while node.parent:
            node = node.parent
        return node

    def appearance(self) -> tuple[object, ...]:
        """Equal for two nodes whose trees say the same."""
        return tuple(
            (n.bounds, n.class_name, n.resource_id, n.text, n.desc, n.hint, len(n.children), n._states())
            for n in self.walk()
        )

    def _states(self) -> tuple[object, ...]:
        return self.checked, self.enabled, self.focused, self.selected, self.visible, self.clickable, self.web

    def ancestors(self) -> "Iterator[Node]":
        """The nodes from its parent up to the window's root."""
        node = self.parent
        while node:
            yield node
            node = node.parent

    def walk(self) -> "Iterator[Node]":
        """This node and all below it, in document order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))


@lru_cache(maxsize=4096)
def role_of(class_name: str, *, checkable: bool, scrollable: bool) -> str:
    for endings, role in _ROLE_BY_ENDING:
        if class_name.endswith(endings):
            return role
    if checkable:
        return "checkbox"
    return "list" if scrollable else "view"
