"""Whether tree and pixels agree around a control whose own pixels leave a doubt."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from replay.evidence import thresholds
from replay.evidence.reconcile import measures
from replay.evidence.reconcile.labels import Drawn, draws_text, is_cut_off, is_short, read_label
from replay.evidence.reconcile.shown import ShownControl
from replay.screen import Node, Rect


@dataclass(frozen=True, slots=True)
class NeighbourCheck:
    """Whether the labels around a control are drawn as the tree has them."""

    drawn: bool = False
    """The nearest label is drawn as the tree has it."""
    beside: Node | None = None
    """A label right beside the control that is drawn so."""
    missing: bool = False
    """The labels around it are not drawn so."""


def check_neighbours(control: ShownControl) -> NeighbourCheck:
    pixels = control.pixels
    missing: list[bool] = []
    reach = thresholds.NEIGHBOUR_REACH * max(pixels.size)
    for label, is_stacked in nearest_labels(control):
        drawn = read_label(pixels, label).drawn
        near = _gaps(control.box, label.bounds)[1] <= reach
        if drawn is Drawn.SAME:
            if near or not any(missing):
                return NeighbourCheck(near or not missing, label if near else None)
        # A page that lies under the control's own is rightly hidden, and an icon's text is often only its name.
        elif not (is_stacked or is_cut_off(label) or (drawn is Drawn.UNCLEAR and _may_be_icon(control, label))):
            missing.append(near)
    return NeighbourCheck(missing=len(missing) > 1 or any(missing))


def nearest_labels(control: ShownControl) -> Iterator[tuple[Node, bool]]:
    """A few labels near the control, each with whether its part of the tree lies over or under that.

    The nearest in the tree come first: what lies behind a sheet is close on the screen, but far in the tree.
    """
    return islice(_labels_outwards(control), thresholds.LABELS_READ)


def _labels_outwards(control: ShownControl) -> Iterator[tuple[Node, bool]]:
    branch, box = control.node, control.box
    for parent in control.node.ancestors():
        siblings = (child for child in parent.children if child is not branch)
        labels = [(one, child.bounds.holds(box.centre)) for child in siblings for one in child.walk()]
        yield from sorted(
            (one for one in labels if _is_readable(one[0], control)), key=lambda one: _distance(box, one[0])
        )
        branch = parent


def _may_be_icon(control: ShownControl, label: Node) -> bool:
    is_named = not (is_short(label.text) or measures.is_wide(label.bounds))
    return is_named or not measures.crossings(control.pixels, label.bounds)


def _is_readable(label: Node, control: ShownControl) -> bool:
    box = label.bounds
    whole = not box.empty and control.screen.bounds.contains(box) and not box.overlaps(control.box)
    return whole and draws_text(label) and not label.children and label.role != "field"


def _gaps(box: Rect, other: Rect) -> tuple[int, int]:
    across = max(0, box.left - other.right, other.left - box.right)
    return across, max(0, box.top - other.bottom, other.top - box.bottom)


def _distance(box: Rect, label: Node) -> float:
    across, down = _gaps(box, label.bounds)
    return thresholds.SIDEWAYS_WEIGHT * across + down
