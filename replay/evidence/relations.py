"""Where one box lies, seen from another."""

from collections.abc import Mapping, Sequence

from replay.screen import Node, Rect

RELATIONS = ("below", "above", "left_of", "right_of")


def beside(box: Rect, side: str, anchor: Rect) -> bool:
    """The box's centre is past the anchor's edge. To be left or right of it, the box must also be level with it."""
    x, y = box.centre
    if side in ("below", "above"):
        return y >= anchor.bottom if side == "below" else y < anchor.top
    level = box.top < anchor.bottom and anchor.top < box.bottom
    return level and (x >= anchor.right if side == "right_of" else x < anchor.left)


def nearest(nodes: Sequence[Node], side: str, anchor: Rect, boxes: Mapping[Node, Rect]) -> list[Node]:
    """The nodes on that side that come first, going out from the anchor. Those in line with it go before the rest."""
    ranks = {node: _rank(boxes[node], side, anchor) for node in nodes if beside(boxes[node], side, anchor)}
    best = min(ranks.values(), default=None)
    return [node for node, rank in ranks.items() if rank == best]


def _rank(box: Rect, side: str, anchor: Rect) -> tuple[bool, int]:
    if side in ("left_of", "right_of"):
        return False, box.left if side == "right_of" else -box.right
    in_line = box.left < anchor.right and anchor.left < box.right
    return not in_line, box.top if side == "below" else -box.bottom
