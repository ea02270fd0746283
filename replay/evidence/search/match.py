"""What locating found."""

from dataclasses import dataclass
from typing import Literal

from replay.base.errors import Candidate
from replay.screen import Node, Point, Rect

EvidenceKind = Literal["tree", "windows", "pixels", "ocr", "point"]


@dataclass(frozen=True, kw_only=True)
class Match:
    """The one control that the evidence singles out."""

    point: Point
    """Where to touch it."""
    box: Rect
    """The part of it that is on the screen."""
    node: Node | None = None
    """The recorded control, or the node that written fields name; None for a spot that the tree does not know."""
    taker: Node | None = None
    """The node that takes the touch: `node`, or the clickable wrapper of which `node` is a label or an icon."""
    drift: bool = False
    """Neither the recorded id nor the recorded label singled it out; other evidence did."""
    risky: bool = False
    """It drifted, and its live label or id sends, pays or deletes, whatever the recorded one did."""
    other_terms: bool = False
    """The screen asks for another sum, or in other words, than the recording agreed to."""
    explanation: str = ""
    evidence: tuple[EvidenceKind, ...] = ("tree",)
    rivals: tuple[Candidate, ...] = ()
    """The runners-up, best first."""
    cut: Node | None = None
    """The control or its row, if the edge of a list cuts off so much that it should be scrolled in first."""
