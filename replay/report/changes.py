"""A tree as lines for people, and what differs between two of them. Positions are ignored: devices differ in those."""

from collections.abc import Iterator

from replay.base.text import quoted
from replay.evidence.tree_diff import tree_diff
from replay.screen import Node, Screen

_MOST_CHANGES = 80

Change = tuple[str, str]
"""A line before and after. One of them is empty where a node came or went."""


def telling_nodes(screen: Screen) -> Iterator[Node]:
    """Those that say something or take a touch, without the layouts around them."""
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


def changed_lines(before: Screen, after: Screen) -> list[Change]:
    """The changed nodes, then some of those that went and of those that came."""
    nodes = tree_diff(telling_nodes(before), telling_nodes(after), says=node_line)
    lines = [(node_line(old) if old else "", node_line(new) if new else "") for old, new in nodes]
    changes = [line for line in lines if all(line)][:_MOST_CHANGES]
    gone, new = ([line for line in lines if not line[side]] for side in (1, 0))
    share = max(_MOST_CHANGES - len(changes), 2) // 2
    changes += gone[:share] + [(f"… and {len(gone) - share} more", "")] * (len(gone) > share)
    return changes + new[:share] + [("", f"… and {len(new) - share} more")] * (len(new) > share)
