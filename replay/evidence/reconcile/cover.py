"""Things that lie over a control, and the part of it that they leave free."""

from collections.abc import Sequence
from dataclasses import dataclass

from replay.evidence import thresholds
from replay.screen import Node, Rect


@dataclass(frozen=True, slots=True)
class Cover:
    """An area in which a touch would go to something else."""

    area: Rect
    name: str
    keyboard: bool = False
    certain: bool = True
    """False where the stacking order is unknown: worth avoiding, but no ground for a refusal."""
    guessed: Node | None = None
    """The control that is only taken to be on top, since the tree has no drawing order."""


def free_part(box: Rect, obstacles: Sequence[Rect]) -> Rect | None:
    """A large rectangle of the box that no obstacle overlaps, or None if only slivers are left."""
    parts = [box]
    for obstacle in obstacles:
        parts = [rest for part in parts for rest in _around(part, obstacle) if _is_usable(rest, box)]
        parts = sorted(set(parts), key=lambda part: (-part.area, part))[: thresholds.FREE_PARTS_KEPT]
    return parts[0] if parts else None


def _around(part: Rect, obstacle: Rect) -> list[Rect]:
    if not part.overlaps(obstacle):
        return [part]
    return [
        part._replace(bottom=obstacle.top),
        part._replace(top=obstacle.bottom),
        part._replace(right=obstacle.left),
        part._replace(left=obstacle.right),
    ]


def _is_usable(part: Rect, box: Rect) -> bool:
    return part.area >= thresholds.FREE_SHARE * box.area and not part.empty
