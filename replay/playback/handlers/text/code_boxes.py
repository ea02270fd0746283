"""Code and PIN inputs: a box for each character, over real fields or over one that the tree leaves out."""

from dataclasses import dataclass

from replay.evidence.typed import reads_back
from replay.screen import Node, Rect, Screen

_FEWEST_BOXES = 4
# A box holds one character, so it is at most this much wider than high.
_WIDEST = 1.6


@dataclass(frozen=True)
class CodeBoxes:
    holder: Node
    boxes: list[Node]
    """In order."""

    @property
    def content(self) -> str:
        return "".join(node.content.strip() for box in self.boxes for node in box.walk())

    @property
    def are_fields(self) -> bool:
        return any(node.role == "field" for node in self.boxes[0].walk())

    def holds(self, text: str) -> bool:
        return reads_back(text, Node(Rect(0, 0, 0, 0), text=self.content))

    def on(self, screen: Screen) -> "CodeBoxes | None":
        """The same boxes on a later screen, where the keyboard may have moved them up."""
        rows = (_row_in(node) for node in screen.nodes if _trace(node) == _trace(self.holder))
        found = [row for row in rows if row and (len(row.boxes), row.are_fields) == (len(self.boxes), self.are_fields)]
        return found[0] if len(found) == 1 else None


def code_boxes(node: Node) -> CodeBoxes | None:
    """The row of boxes that the node is, holds, or is part of."""
    inside = [row for part in node.walk() if (row := _row_in(part))]
    if inside:
        return inside[0] if len(inside) == 1 and node.role != "field" else None
    around = (_row_in(ancestor) for ancestor in node.ancestors())
    return next((row for row in around if row and any(node in box.walk() for box in row.boxes)), None)


def _row_in(holder: Node) -> CodeBoxes | None:
    boxes = [child for child in holder.children if 0 < child.bounds.width <= _WIDEST * child.bounds.height]
    if len(boxes) < _FEWEST_BOXES:
        return None
    first = boxes[0].bounds
    alike = all(abs(box.bounds.width - first.width) <= 2 and abs(box.bounds.top - first.top) <= 2 for box in boxes)
    parts = [node for box in boxes for node in box.walk()]
    # A row of icons or of a number pad's keys has the same shape.
    plain = not any(node.role in ("button", "image", "tab") or len(node.text.strip()) > 1 for node in parts)
    return CodeBoxes(holder, sorted(boxes, key=lambda box: box.bounds.left)) if alike and plain else None


def _trace(holder: Node) -> object:
    return holder.resource_id, holder.class_name, holder.bounds.left, holder.bounds.right
