"""What page.js tells of a page's frames, as nodes of the UI tree with the classes that Chromium gives on Android."""

from collections.abc import Mapping
from typing import NamedTuple

import msgspec

from replay.screen import Node, Rect
from replay.screen.hierarchy import legal_text
from replay.screen.node import WebFacts

Box = tuple[float, float, float, float]
Path = tuple[int, ...]
Covers = tuple[tuple[Rect, str], ...]


class _Cover(msgspec.Struct):
    box: Box
    name: str


class _Slot(msgspec.Struct):
    """Where a frame lies in the one around it, which knows it by this number."""

    number: int
    left: float
    top: float
    scale: float


class _Element(msgspec.Struct, rename="camel"):
    parent: int
    index: int
    kind: str
    box: Box
    covers: list[_Cover]
    id: str = ""
    text: str = ""
    desc: str = ""
    hint: str = ""
    css: frozenset[str] = frozenset()
    order: int = 1
    checkable: bool = False
    checked: bool = False
    clickable: bool = False
    disabled: bool = False
    focusable: bool = False
    focused: bool = False
    scrollable: bool = False
    selected: bool = False
    password: bool = False
    is_part: bool = False
    frame: _Slot | None = None


class Frame(msgspec.Struct):
    path: Path
    """The numbers of the frames that lead to it from the top."""
    invalid: frozenset[str]
    left: float
    top: float
    width: float
    """With `left` and `top`, the part of the layout that zooming leaves in view."""
    scrollable: bool
    nodes: list[_Element]
    context: int | None = None
    """DevTools' number for its scripts; None at the top."""


class _Transform(NamedTuple):
    """The mapping from a frame's CSS pixels to the display's pixels."""

    left: float
    top: float
    scale: float

    def of(self, box: Box) -> Rect:
        origin = self.left, self.top, self.left, self.top
        return Rect(*(round(start + edge * self.scale) for start, edge in zip(origin, box, strict=True)))


def fill(view: Node, box: Rect, page: str, frames: Mapping[Path, Frame], selectors: frozenset[str]) -> None:
    """Put the page in the place of the view's children. `box` is all of the view, which its node may show a part of."""
    top = frames[()]
    scale = box.width / top.width
    view.web = WebFacts(page=page, asked=selectors, invalid=top.invalid)
    placing = _Transform(box.left - top.left * scale, box.top - top.top * scale, scale)
    _fill_frame(view, top, placing, page, frames, ())


def _fill_frame(
    holder: Node, frame: Frame, placing: _Transform, page: str, frames: Mapping[Path, Frame], over: Covers
) -> None:
    holder.children, holder.scrollable = [], frame.scrollable
    nodes: dict[int, Node] = {}
    for number, element in enumerate(frame.nodes):
        parent = nodes.get(element.parent, holder)
        bounds = placing.of(element.box).clip(holder.bounds)
        if bounds.empty:
            nodes[number] = parent
            continue
        own = tuple((placing.of(cover.box), legal_text(cover.name)) for cover in element.covers)
        covers = own + (over if element.clickable or element.frame else ())
        facts = WebFacts(page=page, context=frame.context, css=element.css, covers=covers, is_part=element.is_part)
        node = nodes[number] = _node(element, bounds, parent, facts)
        parent.children.append(node)
        if (slot := element.frame) is None:
            continue
        if slot.number >= 0 and (inner := frames.get((*frame.path, slot.number))):
            left, top = placing.left + slot.left * placing.scale, placing.top + slot.top * placing.scale
            _fill_frame(node, inner, _Transform(left, top, placing.scale * slot.scale), page, frames, covers)
        else:
            node.class_name = "android.webkit.WebView"  # It stays a gap.


def _node(element: _Element, bounds: Rect, parent: Node, facts: WebFacts) -> Node:
    return Node(
        bounds=bounds,
        class_name="android.view.View" if element.kind == "View" else f"android.widget.{legal_text(element.kind)}",
        package=parent.package,
        resource_id=legal_text(element.id),
        text=legal_text(element.text),
        desc=legal_text(element.desc),
        hint=legal_text(element.hint),
        checkable=element.checkable,
        checked=element.checked,
        clickable=element.clickable,
        enabled=not element.disabled,
        focusable=element.focusable,
        focused=element.focused,
        scrollable=element.scrollable,
        selected=element.selected,
        password=element.password,
        index=element.index,
        drawing_order=element.order,
        parent=parent,
        web=facts,
    )
