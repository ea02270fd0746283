"""A tree as lines for people, and what differs between two of them. Positions are ignored: devices differ in those."""

from collections import Counter
from collections.abc import Iterator

from replay.base.text import quoted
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


def tree_changes(before: Screen, after: Screen) -> list[Change]:
    """A node that kept its id, or else its text, is shown as changed; the others as gone or new."""
    gone, new = _only_in(before, after), _only_in(after, before)
    changes: list[Change] = []
    for attribute in ("id", "text"):
        new_by_key, gone_by_key = _unique_by(attribute, new), _unique_by(attribute, gone)
        pairs = {node: new_by_key[key] for key, node in gone_by_key.items() if key in new_by_key}
        changes += [(node_line(old), node_line(now)) for old, now in pairs.items()]
        paired = set(pairs.values())
        gone, new = [node for node in gone if node not in pairs], [node for node in new if node not in paired]
    share = max(_MOST_CHANGES - len(changes), 2) // 2
    changes = changes[:_MOST_CHANGES] + [(node_line(node), "") for node in gone[:share]]
    changes += [(f"… and {len(gone) - share} more", "")] if len(gone) > share else []
    changes += [("", node_line(node)) for node in new[:share]]
    return changes + ([("", f"… and {len(new) - share} more")] if len(new) > share else [])


def _only_in(screen: Screen, other: Screen) -> list[Node]:
    spare = Counter(map(node_line, telling_nodes(other)))
    nodes = []
    for node in telling_nodes(screen):
        line = node_line(node)
        spare[line] -= 1
        if spare[line] < 0:
            nodes.append(node)
    return nodes


def _unique_by(attribute: str, nodes: list[Node]) -> dict[str, Node]:
    counts = Counter(getattr(node, attribute) for node in nodes)
    return {key: node for node in nodes if (key := getattr(node, attribute)) and counts[key] == 1}
