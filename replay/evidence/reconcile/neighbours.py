"""Whether tree and pixels agree around a control that has no legible text of its own."""

from dataclasses import dataclass

from replay.base.text import quoted
from replay.evidence.controls import is_in_web_page
from replay.evidence.reconcile import measures
from replay.evidence.reconcile.labels import Drawn, draws_text, is_cut_off, read_label
from replay.evidence.thresholds import conflicts as thresholds
from replay.screen import Node, Rect
from replay.screen.pixels import Pixels


@dataclass(frozen=True, slots=True)
class NeighbourCheck:
    drawn: bool = False
    """The nearest label is drawn as the tree has it."""
    confirmed: bool = False
    """A label right beside the control is."""
    strong: bool = False
    """That label is in full contrast."""
    missing: str = ""
    """Which nearby label is not drawn, if none of them is."""


def check_neighbours(pixels: Pixels, node: Node, box: Rect) -> NeighbourCheck:
    missing = []
    reach = thresholds.NEIGHBOUR_REACH * max(pixels.size)
    for label in _nearest_labels(node, box, Rect(0, 0, *pixels.size)):
        drawn = read_label(pixels, label, label.bounds).drawn
        # A web page gives a button's name as its text, whatever it draws on the button.
        is_named_only = drawn is Drawn.OTHER and label.role == "button" and is_in_web_page(label)
        if is_named_only or (drawn is not Drawn.SAME and is_cut_off(label)):
            continue
        if drawn is Drawn.UNREADABLE:
            drawn = Drawn.OTHER if measures.leaves_its_box(pixels, label.bounds) else Drawn.SAME
        elif drawn is Drawn.UNCLEAR and not measures.crossings(pixels, label.bounds):
            continue
        near = _gaps(box, label.bounds)[1] <= reach
        if drawn is not Drawn.SAME:
            missing.append((label, near))
        elif near or not any(was_near for _, was_near in missing):
            return NeighbourCheck(not missing or near, near, near and not measures.is_faint(pixels, label.bounds))
    if len(missing) > 1 or any(near for _, near in missing):
        return NeighbourCheck(missing=f"the nearby text {quoted(missing[0][0].text, 40)} is not drawn either")
    return NeighbourCheck()


def has_bright_neighbour(pixels: Pixels, node: Node, box: Rect) -> bool:
    """Its nearest label is drawn in full light. A scrim dims kin alike, where a theme may dim only an idle tab."""
    labels = _nearest_labels(node, box, Rect(0, 0, *pixels.size))[:1]
    bright = (label for label in labels if measures.is_bright(pixels, label.bounds))
    return any(read_label(pixels, label, label.bounds).drawn is Drawn.SAME for label in bright)


def _nearest_labels(node: Node, box: Rect, display: Rect) -> list[Node]:
    """Kin come before strangers: what lies behind a sheet is close on the screen, but far in the tree."""
    found: list[Node] = []
    branch = node
    for parent in node.ancestors():
        others = (other for child in parent.children if child is not branch for other in child.walk())
        labels = [other for other in others if _is_readable_neighbour(other, box, display)]
        found += sorted(labels, key=lambda label: _distance(box, label.bounds))[: thresholds.LABELS_READ]
        if len(found) >= thresholds.LABELS_READ:
            break
        branch = parent
    return found[: thresholds.LABELS_READ]


def _is_readable_neighbour(label: Node, box: Rect, display: Rect) -> bool:
    whole = not label.bounds.empty and display.contains(label.bounds) and not label.bounds.overlaps(box)
    return whole and draws_text(label) and not label.children and label.role != "field"


def _gaps(box: Rect, other: Rect) -> tuple[int, int]:
    across = max(0, box.left - other.right, other.left - box.right)
    return across, max(0, box.top - other.bottom, other.top - box.bottom)


def _distance(box: Rect, other: Rect) -> float:
    across, down = _gaps(box, other)
    return thresholds.SIDEWAYS_WEIGHT * across + down
