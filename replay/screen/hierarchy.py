"""Hierarchy XML, as uiautomator2, `uiautomator dump` and Appium write it."""

import re
import sys
from collections.abc import Sequence

from lxml import etree

from replay.base import limits
from replay.base.collector import collector_paused
from replay.base.errors import BadFile
from replay.base.text import encoding_of
from replay.screen.geometry import Rect
from replay.screen.node import Node

_NUMBER = re.compile(r"-?\d{1,10}")
_STRAY_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);)")
_REFERENCE = re.compile(r"&#(?:([0-9]{1,10})|x([0-9a-fA-F]{1,8}));")
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TOO_DEEP = f"is nested deeper than the limit of {limits.TREE_DEPTH:,} levels"
_TEXTS = {"class": "class_name", "package": "package", "resource-id": "resource_id", "text": "text"}
_TEXTS |= {"content-desc": "desc", "hint": "hint"}
_FLAGS = {name: name for name in ("checkable", "checked", "clickable", "focusable", "focused", "scrollable")}
_FLAGS |= {"selected": "selected", "password": "password", "long-clickable": "long_clickable"}


@collector_paused()
def parse_hierarchy(xml: bytes) -> tuple[list[Node], int]:
    """The root node of each window, and the rotation. A dump that was cut short is refused, never half read."""
    hierarchies = list(_document(xml).iter("hierarchy"))
    roots: list[Node] = []
    tops = [element for hierarchy in hierarchies for element in hierarchy]
    # A dump holds the windows of every display, each in its own coordinates. Touches go to the main one.
    tops = [top for top in tops if top.get("display-id", "0") == "0"] or tops
    pending: list[tuple[etree._Element, Node | None, int]] = [(element, None, 1) for element in reversed(tops)]
    count = 0
    while pending:
        element, parent, depth = pending.pop()
        if not isinstance(element.tag, str):
            continue
        count += 1
        if count > limits.TREE_NODES:
            raise BadFile(f"has more than the limit of {limits.TREE_NODES:,} nodes")
        if depth > limits.TREE_DEPTH:
            raise BadFile(_TOO_DEEP)
        node = _node(element, parent)
        (parent.children if parent else roots).append(node)
        pending.extend((child, node, depth + 1) for child in reversed(element))
    return roots, (_integer(hierarchies[0].get("rotation")) if hierarchies else 0) or 0


def _document(xml: bytes) -> etree._Element:
    """The outermost element, without the shell's chatter around it or any declaration of entities before it."""
    text = xml.decode(encoding_of(xml), errors="replace")
    # `uiautomator dump --windows` wraps one hierarchy for each window.
    if not (opening := re.search("<(displays|hierarchy)", text)):
        raise BadFile("holds no <hierarchy> element")
    closing = f"</{opening[1]}>"
    end = text.rfind(closing) + len(closing) if closing in text else text.rfind(">") + 1
    body = _STRAY_AMPERSAND.sub("&amp;", _REFERENCE.sub(_legal_reference, text[opening.start() : end]))
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)
    try:
        return etree.fromstring(legal_text(body), parser)
    except etree.XMLSyntaxError as error:
        raise BadFile(_TOO_DEEP if "depth" in error.msg else f"is not a whole hierarchy: {error.msg}") from None


def legal_text(text: str) -> str:
    """The text with a dot for each character that XML forbids."""
    return _ILLEGAL.sub(".", text)


def _legal_reference(found: re.Match[str]) -> str:
    """The character reference, or a dot if XML forbids its character, as Android's own dumper writes."""
    code = int(found[2], 16) if found[2] else int(found[1])
    return "." if code > sys.maxunicode or _ILLEGAL.match(chr(code)) else found[0]


def write_hierarchy(roots: Sequence[Node], rotation: int) -> bytes:
    """XML that `parse_hierarchy` reads back to the same nodes. Attributes at their defaults are left out."""
    top = etree.Element("hierarchy", rotation=str(rotation))
    pending = [(root, top) for root in reversed(roots)]
    while pending:
        node, parent = pending.pop()
        element = etree.SubElement(parent, "node", _attributes(node))
        pending.extend((child, element) for child in reversed(node.children) if not child.is_part)
    return etree.tostring(top, encoding="utf-8")


def _integer(text: str | None) -> int | None:
    return int(text) if text and _NUMBER.fullmatch(text) else None


def _node(element: etree._Element, parent: Node | None) -> Node:
    get = element.get
    corners = _NUMBER.findall(get("bounds", ""))
    return Node(
        bounds=Rect(*map(int, corners)) if len(corners) == 4 else Rect(0, 0, 0, 0),
        class_name=get("class", ""),
        package=get("package", ""),
        resource_id=get("resource-id", ""),
        text=get("text", ""),
        desc=get("content-desc", ""),
        hint=get("hint", ""),
        checkable=get("checkable") == "true",
        checked=get("checked") == "true",
        clickable=get("clickable") == "true",
        long_clickable=get("long-clickable") == "true",
        enabled=get("enabled") != "false",
        focusable=get("focusable") == "true",
        focused=get("focused") == "true",
        scrollable=get("scrollable") == "true",
        selected=get("selected") == "true",
        password=get("password") == "true",
        visible=(get("visible-to-user") or get("displayed")) != "false",
        index=_integer(get("index")) or 0,
        drawing_order=_integer(get("drawing-order")),
        parent=parent,
    )


def _attributes(node: Node) -> dict[str, str]:
    attributes = {name: getattr(node, field) for name, field in _TEXTS.items() if getattr(node, field)}
    attributes |= {name: "true" for name, field in _FLAGS.items() if getattr(node, field)}
    if not node.enabled:
        attributes["enabled"] = "false"
    if not node.visible:
        attributes["visible-to-user"] = "false"
    if node.index:
        attributes["index"] = str(node.index)
    if node.drawing_order is not None:
        attributes["drawing-order"] = str(node.drawing_order)
    attributes["bounds"] = "[{},{}][{},{}]".format(*node.bounds)
    return attributes
