"""The accessibility tree of a window, as classic views or Compose expose it, and uiautomator2's XML."""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from replay.virtual.ui.view import COMPOSE_HOST, NOWHERE, Box, Node, View, Window

RECYCLER = "androidx.recyclerview.widget.RecyclerView"
PLAIN = "android.view.View"
_COMPOSE_CLASSES = {f"android.widget.{name}" for name in ("TextView", "EditText", "CheckBox", "SeekBar", "ProgressBar")}
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufdd0-\ufddf\ufffe\uffff]")
_BEYOND_BMP = re.compile("[\U00010000-\U0010ffff]")
_ENTITIES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


class TreeBuilder:
    def __init__(self, window: Window, api: int, covered: Box = NOWHERE) -> None:
        self.window = window
        self.api = api
        self.covered = covered

    def build(self) -> Node:
        return self._classic(self.window.root, 0, 0)

    def _shown(self, view: View) -> bool:
        return not view.visible.empty and view.visible.within(self.covered) != view.visible

    def _classic(self, view: View, index: int, order: int) -> Node:
        children = [child for child in view.children if not child.silent]
        if view.cls == COMPOSE_HOST:
            nodes = [self._node(View(PLAIN, visible=view.visible), PLAIN, self._semantics_of(children))]
        else:
            if view.cls == RECYCLER:  # it holds only the rows on screen, so their indexes start again at 0
                children = [child for child in children if self._shown(child)]
            nodes = [self._classic(child, at, at + 1) for at, child in enumerate(children) if self._shown(child)]
        node = self._node(view, view.cls, nodes)
        resource = view.id if ":" in view.id or not view.id else f"{self.window.package}:id/{view.id}"
        node.attributes.update({"index": str(index), "resource-id": resource, "drawing-order": str(order)})
        return node

    def _semantics_of(self, views: list[View]) -> list[Node]:
        nodes = [node for view in views for node in self._semantics(view)]
        for index, node in enumerate(nodes):
            node.attributes["index"] = str(index)
        return nodes

    def _semantics(self, view: View) -> list[Node]:
        """The view's nodes as Compose gives them: none for mere layout, and a control's label in a child node."""
        if view.silent or not self._shown(view):
            return []
        if not (view.text or view.desc or view.tap or view.scroll or view.cls in _COMPOSE_CLASSES):
            return self._semantics_of(view.children)
        parts, own_text = list(view.children), view.text
        if view.tap and not (view.editor and view.text):
            own_text = ""
            if view.lines:
                ink = view.lines[0][1]._replace(bottom=view.lines[-1][1].bottom).within(view.visible)
                parts.append(View("android.widget.TextView", text=view.text or view.hint, visible=ink))
        wraps_icon = view.tap is not None and bool(view.desc) and not view.editor
        if wraps_icon:
            parts.append(View(PLAIN, desc=view.desc, visible=view.visible))
        children = self._semantics_of(parts)
        if view.cls.endswith("Button"):
            role = self._node(View(visible=view.visible), "android.widget.Button", [])
            role.attributes["index"] = str(len(children))
            children.append(role)
        node = self._node(view, view.cls if view.cls in _COMPOSE_CLASSES else PLAIN, children)
        node.attributes.update({"text": own_text, "content-desc": "" if wraps_icon else view.desc, "hint": ""})
        return [node]

    def _node(self, view: View, cls: str, children: list[Node]) -> Node:
        flags = {
            "checkable": view.checked is not None,
            "checked": view.checked,
            "clickable": view.tap,
            "enabled": view.enabled,
            "focusable": view.tap or view.scroll or view.slide,
            "focused": view.focused,
            "scrollable": view.scroll_range,
            "long-clickable": view.long_press or view.editor or view.drop,
            "password": view.editor and view.editor.password,
            "selected": view.selected,
            "visible-to-user": True,
        }
        attributes = {
            "index": "0",
            "text": view.text or view.hint,  # an empty field gives its hint as its text
            "resource-id": "",
            "class": cls,
            "package": self.window.package,
            "content-desc": view.desc,
            **{name: "true" if value else "false" for name, value in flags.items()},
            "bounds": str(view.visible),
            "drawing-order": "0",
            "hint": view.hint,
        }
        if self.api >= 30:
            attributes["display-id"] = str(self.window.display)
        return Node(attributes, view.visible, children, view)


def to_xml(roots: list[Node], rotation: int, max_depth: int = 50) -> str:
    head = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\r\n"
    if not roots:
        return f'{head}<hierarchy rotation="{rotation}" />'
    body = "\r\n".join(line for root in roots for line in _lines(root, 1, max_depth))
    return f'{head}<hierarchy rotation="{rotation}">\r\n{body}\r\n</hierarchy>'


def _lines(node: Node, depth: int, max_depth: int) -> Iterator[str]:
    indent = "  " * depth
    attributes = " ".join(f'{name}="{_clean(value)}"' for name, value in node.attributes.items())
    if not node.children or depth > max_depth:
        yield f"{indent}<node {attributes} />"
        return
    yield f"{indent}<node {attributes}>"
    for child in node.children:
        yield from _lines(child, depth + 1, max_depth)
    yield f"{indent}</node>"


def _clean(value: str) -> str:
    """An attribute's value as Android dumps it. The dumper works on UTF-16 units, and makes each surrogate a dot."""
    if not value or (value.isalnum() and value.isascii()):
        return value
    return escape(_BEYOND_BMP.sub("..", _UNPRINTABLE.sub(".", value)), _ENTITIES)
