"""Which nodes of two trees differ. A node that only moved does not."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

from replay.screen import Node

NodeChange = tuple[Node, Node] | tuple[Node, None] | tuple[None, Node]
"""A node before and after. One of them is None where a node came or went."""


def tree_diff(old: Iterable[Node], new: Iterable[Node], says: Callable[[Node], Hashable]) -> list[NodeChange]:
    """First the nodes that kept their place, id or text and say something else; then the new ones; then the rest."""
    gone, came = dict.fromkeys(old), dict.fromkeys(new)

    def pair(key: Callable[[Node], Hashable], *, unique: bool = False) -> list[tuple[Node, Node]]:
        was, now = _grouped(gone, key), _grouped(came, key)
        groups = ((was[name], nodes) for name, nodes in now.items() if name and name in was)
        pairs = [two for sides in groups if not unique or _are_single(*sides) for two in zip(*sides, strict=False)]
        for one, other in pairs:
            del gone[one], came[other]
        return pairs

    # Among twins, such as the switches of a list, the one that changed is known by its place.
    pair(lambda node: (_place(node), says(node)))
    pair(says)
    altered = pair(_place) + pair(lambda node: node.id, unique=True) + pair(lambda node: node.text, unique=True)
    return [*altered, *((None, node) for node in came), *((node, None) for node in gone)]


def _place(node: Node) -> Hashable:
    return node.class_name, node.id, node.bounds.top, node.id or node.bounds.left


def _grouped(nodes: Iterable[Node], key: Callable[[Node], Hashable]) -> dict[Hashable, list[Node]]:
    groups: dict[Hashable, list[Node]] = defaultdict(list)
    for node in nodes:
        groups[key(node)].append(node)
    return groups


def _are_single(one: list[Node], other: list[Node]) -> bool:
    return len(one) == len(other) == 1
