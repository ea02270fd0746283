"""Whether two controls show the same picture, for those that their words and ids do not tell apart."""

from typing import TYPE_CHECKING

from replay.evidence.controls import shown_boxes
from replay.evidence.matching.features import Features, is_lost_emoji
from replay.evidence.thresholds import locating as thresholds
from replay.evidence.thresholds import signals
from replay.evidence.thresholds.signals import Signal
from replay.screen import Rect

if TYPE_CHECKING:
    from replay.evidence.vision.similarity import Shape


class IconComparer:
    def __init__(self) -> None:
        self._shapes: dict[Features, Shape | None] = {}

    def signals(self, old: Features, new: Features) -> list[Signal]:
        likeness = self._likeness(old, new)
        if likeness is None:
            return []
        if likeness < thresholds.OTHER_ICON:
            return [] if _stretched(old, new) else [signals.OTHER_LOOK]
        if self._has_better_twin(old, new):
            return [signals.OTHER_LOOK]
        if likeness < thresholds.SAME_ICON:
            return []
        # A folder or a default avatar stands in every row, and says nothing of which row it is.
        position = old.peers.positions[old]
        around = (peer for peer in old.peers[max(0, position - 2) : position + 3] if peer is not old)
        common = any((self._likeness(old, peer) or 0) > likeness - thresholds.CLOSER_ICON for peer in around)
        return [] if common or (old.worded and not old.listed) else [signals.SAME_LOOK]

    def differ(self, old: Features, new: Features) -> bool:
        likeness = self._likeness(old, new)
        return likeness is not None and (likeness < thresholds.SAME_ICON or self._has_better_twin(old, new))

    def _has_better_twin(self, old: Features, new: Features) -> bool:
        """Faces and badges share an outline, and so are all alike. One of them is plainly the most alike."""
        bar = max((self._likeness(old, new) or 0) + thresholds.CLOSER_ICON, thresholds.SAME_ICON)
        twins = new.twins if bar <= 1 and len(new.twins) <= thresholds.LOOKED_AT and not old.row_key else []
        return any((self._likeness(old, twin) or 0) >= bar for twin in twins)

    def _likeness(self, one: Features, other: Features) -> float | None:
        if not (has_picture(one) and has_picture(other)):
            return None
        from replay.evidence.vision.similarity import compare_shapes

        mine, theirs = self._shape(one), self._shape(other)
        return compare_shapes(mine, theirs) if mine else None

    def _shape(self, member: Features) -> "Shape | None":
        from replay.evidence.vision.similarity import shape_of

        if member not in self._shapes:
            pixels, box = member.index.screen.pixels, picture_box(member)
            self._shapes[member] = shape_of(pixels, box) if pixels and box else None
        return self._shapes[member]


def _stretched(old: Features, new: Features) -> bool:
    """A button that fills the width, or that a list's edge cuts, is another shape and so another picture."""
    one, other = (box.width / box.height for box in (old.control.box, new.control.box))
    return max(one, other) > thresholds.STRETCHED * min(one, other) and (
        min(one, other) > thresholds.STRETCHED or _is_at_edge(old) or _is_at_edge(new)
    )


def _is_at_edge(member: Features) -> bool:
    box, view = member.control.box, member.scroller.bounds if member.scroller else None
    return view is not None and (box.top <= view.top or box.bottom >= view.bottom)


def has_picture(member: Features) -> bool:
    screen = member.index.screen
    return screen.pixels is not None and not screen.secure and picture_box(member) is not None


def picture_box(member: Features) -> Rect | None:
    """An icon's box, or that of the icon beside a label. What a switch or a field looks like is its state.

    A card shows the controls inside it, and no picture of its own.
    """
    control = member.control
    if member.kind != "plain" or control in member.index.wrappers:
        return None
    if all(not part.text or is_lost_emoji(part.text) for part in control.parts):
        return control.box
    icon = next((part for part in control.parts if part.role == "image"), None)
    return shown_boxes(member.index.screen)[icon] if icon else None
