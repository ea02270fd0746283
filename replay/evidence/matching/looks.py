"""Whether two controls show the same picture, for those that their words and ids do not tell apart."""

from typing import TYPE_CHECKING

from replay.evidence.controls import shown_boxes
from replay.evidence.matching.traits import Traits
from replay.evidence.thresholds import clues as weights
from replay.evidence.thresholds import locating as thresholds
from replay.evidence.thresholds.clues import Clue
from replay.screen import Rect

if TYPE_CHECKING:
    from replay.evidence.vision.likeness import Look


class Looks:
    def __init__(self) -> None:
        self._looks: dict[Traits, Look | None] = {}

    def clues(self, old: Traits, new: Traits) -> list[Clue]:
        likeness = self._likeness(old, new)
        if likeness is None:
            return []
        if likeness < thresholds.OTHER_PICTURE:
            return [] if _stretched(old, new) else [weights.OTHER_LOOK]
        if likeness < thresholds.SAME_PICTURE:
            return []
        # A folder or a default avatar stands in every row, and says nothing of which row it is.
        turn = old.peers.turns[old]
        around = (peer for peer in old.peers[max(0, turn - 2) : turn + 3] if peer is not old)
        common = any((self._likeness(old, peer) or 0) >= thresholds.SAME_PICTURE for peer in around)
        return [weights.COMMON_LOOK if common or (old.worded and not old.listed) else weights.SAME_LOOK]

    def differ(self, old: Traits, new: Traits) -> bool:
        likeness = self._likeness(old, new)
        return likeness is not None and likeness < thresholds.SAME_PICTURE

    def _likeness(self, one: Traits, other: Traits) -> float | None:
        if not (has_picture(one) and has_picture(other)):
            return None
        from replay.evidence.vision.likeness import compare_looks

        mine, theirs = self._look(one), self._look(other)
        return compare_looks(mine, theirs) if mine else None

    def _look(self, member: Traits) -> "Look | None":
        from replay.evidence.vision.likeness import look_of

        if member not in self._looks:
            pixels, box = member.cast.screen.pixels, picture_box(member)
            self._looks[member] = look_of(pixels, box) if pixels and box else None
        return self._looks[member]


def _stretched(old: Traits, new: Traits) -> bool:
    """A button that fills the width is another shape on another screen, and so another picture."""
    one, other = (box.width / box.height for box in (old.control.box, new.control.box))
    return max(one, other) > thresholds.STRETCHED * min(one, other) and min(one, other) > thresholds.STRETCHED


def has_picture(member: Traits) -> bool:
    screen = member.cast.screen
    return screen.pixels is not None and not screen.secure and picture_box(member) is not None


def picture_box(member: Traits) -> Rect | None:
    """An icon's box, or that of the icon beside a label. What a switch or a field looks like is its state.

    A card shows the controls inside it, and no picture of its own.
    """
    control = member.control
    if member.kind != "plain" or control in member.cast.wrappers:
        return None
    if not any(part.text for part in control.parts):
        return control.box
    icon = next((part for part in control.parts if part.role == "image"), None)
    return shown_boxes(member.cast.screen)[icon] if icon else None
