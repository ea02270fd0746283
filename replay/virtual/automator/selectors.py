"""uiautomator2's selectors, matched against accessibility nodes."""

import re
from collections.abc import Iterable
from typing import Any

from replay.virtual.ui.view import Node

Selector = dict[str, Any]
_STRINGS = {
    "text": "text",
    "className": "class",
    "description": "content-desc",
    "packageName": "package",
    "resourceId": "resource-id",
}
_FLAGS = {
    **{name: name for name in ("checkable", "checked", "clickable", "enabled", "focusable", "focused")},
    "scrollable": "scrollable",
    "selected": "selected",
    "longClickable": "long-clickable",
}


def find_all(selector: Selector, roots: list[Node]) -> list[Node]:
    """Matches in document order. Like the real server, callers then take the first without complaint."""
    everything = [node for root in roots for node in root.walk()]
    found = _filter(selector, everything)
    for relation, inner in zip(
        selector.get("childOrSibling", ()), selector.get("childOrSiblingSelector", ()), strict=True
    ):
        if relation == "sibling":
            found = [parent for parent in everything if any(child in found for child in parent.children)]
        found = _filter(inner, (node for parent in found for child in parent.children for node in child.walk()))
    return found


def _filter(selector: Selector, nodes: Iterable[Node]) -> list[Node]:
    found = [node for node in nodes if _matches(selector, node.attributes)]
    return found[selector["instance"] :][:1] if "instance" in selector else found


def _matches(selector: Selector, attributes: dict[str, str]) -> bool:
    for key, attribute in _STRINGS.items():
        value = attributes.get(attribute, "")
        if (
            selector.get(key, value) != value
            or selector.get(f"{key}Contains", "") not in value
            or not value.startswith(selector.get(f"{key}StartsWith", ""))
            or (f"{key}Matches" in selector and not re.fullmatch(selector[f"{key}Matches"], value, re.DOTALL))
        ):
            return False
    if "index" in selector and str(selector["index"]) != attributes.get("index"):
        return False
    return all(selector[key] == (attributes.get(name) == "true") for key, name in _FLAGS.items() if key in selector)


def is_plain(selector: Selector) -> bool:
    """Whether it makes a BySelector. Only then does the server look beyond the active window, or tap before setText."""
    return not ("index" in selector or "instance" in selector or selector.get("childOrSibling"))


def describe(node: Node) -> dict[str, object]:
    attributes, bounds = node.attributes, node.box._asdict()
    return {
        **{key: attributes.get(name) == "true" for key, name in _FLAGS.items()},
        "bounds": bounds,
        "visibleBounds": bounds,
        "childCount": len(node.children),
        "className": attributes.get("class"),
        "contentDescription": attributes.get("content-desc") or None,
        "packageName": attributes.get("package"),
        "resourceName": attributes.get("resource-id") or None,
        "text": attributes.get("text") or None,
    }
