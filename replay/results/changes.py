"""A tree as lines for people, and what differs between two of them. Positions are ignored: devices differ in those."""

from collections.abc import Iterator

from replay.base.text import quoted
from replay.evidence.align import align
from replay.evidence.page import Item
from replay.screen import Node, Screen

_MOST_CHANGES = 80

Change = tuple[str, str]
"""A line before and after. One of them is empty where a node came or went."""


def meaningful_nodes(screen: Screen) -> Iterator[Node]:
    """The nodes that have a text or take a touch, without the layouts around them."""
    for node in screen.nodes:
        if not node.bounds.empty and (node.text or node.desc or node.hint or node.clickable or node.checkable):
            yield node


def node_line(node: Node) -> str:
    words = [node.role, quoted(node.text) if node.text else ""]
    words += [f"{name}={quoted(text)}" for name, text in (("desc", node.desc), ("hint", node.hint)) if text]
    words.append(f"#{node.id}" if node.id else "")
    states = {"checked": node.checked, "selected": node.selected, "disabled": not node.enabled}
    words += [f"({state})" for state, holds in {**states, "not visible": not node.visible}.items() if holds]
    return " ".join(filter(None, words))


def _item(node: Node) -> Item:
    return Item(
        node=node, box=node.bounds, text=node.text or node.desc or node.hint or node.id or node.role, id=node.id
    )


def changed_lines(before: Screen, after: Screen) -> list[Change]:
    """The changed nodes, then some of those that went and of those that came."""
    pairs = align(*(list(map(_item, meaningful_nodes(screen))) for screen in (before, after)))
    lines = ((node_line(old.node), node_line(new.node)) for old, new in (*pairs.replaced.items(), *pairs.same.items()))
    changes = [line for line in lines if line[0] != line[1]][:_MOST_CHANGES]
    gone, new = [(node_line(one.node), "") for one in pairs.lost], [("", node_line(one.node)) for one in pairs.added]
    share = max(_MOST_CHANGES - len(changes), 2) // 2
    changes += gone[:share] + [(f"… and {len(gone) - share} more", "")] * (len(gone) > share)
    return changes + new[:share] + [("", f"… and {len(new) - share} more")] * (len(new) > share)
