"""The controls of a screen. A clickable wrapper and the labels and icons inside it are one control."""

from dataclasses import dataclass, field
from functools import cached_property

from replay.base.text import normalise, quoted
from replay.evidence import thresholds
from replay.screen import Node, Rect, Screen

_ADAPTER_VIEWS = ("ListView", "GridView")
_ALWAYS_INTERACTIVE = ("field", "slider", "button", "tab", "dropdown")


@dataclass(eq=False)
class Control:
    """Something that a person would touch or read as one thing."""

    node: Node
    """The node that takes the touch, or the lone label or picture."""
    box: Rect
    """The part of it that is on the screen."""
    interactive: bool
    outer: "Control | None"
    """The interactive control that it lies in, as a button lies in a card."""
    parts: list[Node] = field(default_factory=list)
    """Its node and the descendants that are not controls of their own, in document order."""

    @cached_property
    def role(self) -> str:
        if self.node.role != "view":
            return self.node.role
        # Compose tells the role of a clickable through an empty child.
        marked = (part.role for part in self.parts if part.role in ("button", "radio", "switch", "checkbox"))
        return next(marked, "button" if self.interactive else "view")

    @cached_property
    def labels(self) -> list[str]:
        """Its texts, then its descriptions and hints. Never what was typed, nor a word for its state."""
        texts = [caption(part) for part in self.parts]
        others = [normalise(text) for part in self.parts for text in (part.desc, part.hint) if text]
        return list(dict.fromkeys(filter(None, texts + others)))

    @property
    def label(self) -> str:
        return self.labels[0] if self.labels else ""

    @property
    def summary(self) -> str:
        """What it is, for a person."""
        # An icon font's glyph would print as nothing.
        if label := next(filter(str.isprintable, self.labels), self.label):
            return f"{self.role} {quoted(label, 40)}"
        return f"{self.role} with id {self.node.id}" if self.node.id else f"unlabelled {self.role}"


@dataclass(frozen=True)
class ControlTree:
    """What one pass over a tree finds."""

    controls: list[Control]
    boxes: dict[Node, Rect]
    """The part that is on the screen, for each node that has one, in document order."""
    owners: dict[Node, Control]


def controls(screen: Screen) -> list[Control]:
    """Every control that is on the screen, in document order."""
    return screen.derived(_control_tree).controls


def control_of(node: Node, screen: Screen) -> Control | None:
    """The control that the node is part of. A plain container is part of none."""
    return screen.derived(_control_tree).owners.get(node)


def shown_boxes(screen: Screen) -> dict[Node, Rect]:
    """For each node that is on the screen, the part of its bounds that shows, in document order."""
    return screen.derived(_control_tree).boxes


def label_lines(control: Control) -> list[tuple[str, str]]:
    """Its labels, each with the selector's key for it. Flutter joins the labels of a row with line breaks."""
    found = [("text", caption(part)) for part in control.parts]
    for part in control.parts:
        found += [(key, normalise(line)) for key in ("desc", "hint") for line in getattr(part, key).splitlines()]
        if part.role == "field" and part.parent and part.parent.class_name.endswith("NumberPicker"):
            found.append(("text", normalise(part.text)))
    return [(key, label) for key, label in found if label]


def is_in_web_page(node: Node) -> bool:
    return any(holder.role == "web" for holder in node.ancestors())


def caption(node: Node) -> str:
    """The node's text, unless that is a value: what was typed, a slider's position, a switch's ON or OFF."""
    if not node.text or node.password or node.role in ("field", "slider", "progress"):
        return ""
    text = normalise(node.text)
    return "" if node.role == "switch" and text.casefold() in ("on", "off") else text


def _control_tree(screen: Screen) -> ControlTree:
    found = ControlTree([], {}, {})
    largest, speck = thresholds.BACKDROP_SHARE * screen.bounds.area, thresholds.SPECK_DP * screen.dp
    pending: list[tuple[Node, Rect, Control | None]] = [(root, screen.bounds, None) for root in reversed(screen.roots)]
    while pending:
        node, view, outer = pending.pop()
        box = node.bounds.clip(view)
        is_speck = outer is None and max(box.width, box.height) <= speck and not node.children
        if node.visible and not (box.empty or (is_speck and node.role == "text")):
            found.boxes[node] = box
            owner = _owner(node, box, outer, largest, view)
            if owner:
                owner.parts.append(node)
                found.owners[node] = owner
                if owner.node is node:
                    found.controls.append(owner)
            if owner and owner.interactive:
                outer = owner
            if node.scrollable:
                view = box
        pending.extend((child, view, outer) for child in reversed(node.children))
    return found


def _owner(node: Node, box: Rect, outer: Control | None, largest: float, view: Rect) -> Control | None:
    """The control that the node is or is part of. None for a plain container."""
    if _takes_touches(node, box, outer, largest):
        fills = outer is not None and box.grow(thresholds.SAME_OFFSET).contains(outer.box)
        # At the edge of a list, a link fills what little shows of its card.
        is_sliver = (
            box.top <= view.top or box.bottom >= view.bottom
        ) and box.height < thresholds.SLIVER_SHARE * view.height
        if outer and fills and not (is_sliver and node.clickable) and "field" not in (outer.role, node.role):
            return outer
        return Control(node, box, True, outer)
    if outer:
        return outer
    if (node.text or node.desc or not node.children) and not node.is_part:
        return Control(node, box, False, None)
    return None


def _holds_web_link(item: Node) -> bool:
    """Whether it is an item of a web page's list with a link in it.

    Such a list has the class of an adapter view, but a touch beside the link does nothing.
    """
    return any(part.clickable for part in item.walk()) and is_in_web_page(item)


def _takes_touches(node: Node, box: Rect, outer: Control | None, largest: float) -> bool:
    role = node.role
    if role == "field":
        return True
    if node.children and (role in ("list", "web") or box.area > largest):
        return False
    if node.clickable or node.long_clickable:
        return True
    # An adapter view takes the clicks for its rows, which are not always marked.
    if node.parent and node.parent.class_name.endswith(_ADAPTER_VIEWS) and not _holds_web_link(node):
        return True
    return outer is None and (node.checkable or role in _ALWAYS_INTERACTIVE)
