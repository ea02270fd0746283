"""Where to scroll for a target that is missing or cut off."""

from dataclasses import dataclass
from typing import Literal

from replay.evidence.controls import shown_boxes
from replay.evidence.system import is_system
from replay.evidence.target import Target
from replay.screen import Node, Rect, Screen


@dataclass(frozen=True, slots=True)
class Scroll:
    """A container that may hold the target."""

    node: Node
    box: Rect
    axis: Literal["vertical", "horizontal"]
    forward: bool
    """The likelier direction is towards the content below or to the right. The other is worth trying after it."""


def scroll_plan(target: Target, screen: Screen) -> list[Scroll]:
    """The containers to search, the likeliest first."""
    boxes = shown_boxes(screen)
    nodes = [node for node in boxes if node.scrollable and not is_system(node, screen)]
    return [Scroll(node, boxes[node], "vertical", True) for node in sorted(nodes, key=lambda node: -boxes[node].area)]


def is_clipped(node: Node, screen: Screen) -> bool:
    return False
