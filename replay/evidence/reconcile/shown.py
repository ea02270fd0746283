"""A control together with the pixels that should show it."""

from dataclasses import dataclass

from replay.evidence.reconcile.labels import draws_text
from replay.screen import Node, Point, Rect, Screen
from replay.screen.pixels import Pixels


@dataclass(frozen=True, slots=True)
class ShownControl:
    screen: Screen
    pixels: Pixels
    node: Node
    box: Rect
    """The part of it that nothing known covers."""
    point: Point

    def labels(self) -> list[Node]:
        """The texts that it claims to show, the nearest to the touch first."""
        labels = [node for node in self.node.walk() if draws_text(node) and self._shows(node.bounds)]
        return sorted(labels, key=lambda label: (self._gap(label.bounds), label.bounds.area))

    def texts(self) -> list[str]:
        return [node.text for node in self.node.walk() if node.text]

    def _shows(self, bounds: Rect) -> bool:
        return not bounds.empty and self.box.contains(bounds)

    def _gap(self, bounds: Rect) -> int:
        x, y = self.point
        return max(0, bounds.left - x, x - bounds.right) + max(0, bounds.top - y, y - bounds.bottom)


@dataclass(frozen=True, slots=True)
class PixelCheck:
    """What the pixels say about a control."""

    problem: str = ""
    """Empty if they bear the tree out."""
    seen: str = ""
    read: bool = False
    """OCR was used."""
