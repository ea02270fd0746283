"""One node of the UI tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from replay.screen.geometry import Rect
from replay.screen.roles import role_of


@dataclass(eq=False, slots=True)
class Node:
    """Nodes compare by identity, and are not changed once their tree is built. Texts are as the device gave them."""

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

    def _states(self) -> tuple[bool, ...]:
        return self.checked, self.enabled, self.focused, self.selected, self.visible, self.clickable

    def ancestors(self) -> "Iterator[Node]":
        """From the parent up to the window's root."""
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
