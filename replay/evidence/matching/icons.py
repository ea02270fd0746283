"""Whether two controls show the same picture, for those that their words and ids do not tell apart."""

from typing import TYPE_CHECKING

from replay.evidence import thresholds
from replay.evidence.controls import shown_boxes
from replay.evidence.matching.features import Features
from replay.evidence.thresholds import signals
from replay.evidence.thresholds.signals import Signal
from replay.screen import Rect

if TYPE_CHECKING:
    from replay.evidence.vision.similarity import Shape


class IconComparer:
    def __init__(self) -> None:
        self._shapes: dict[Features, Shape | None] = {}
        self._known: dict[tuple[Features, Features], float] = {}

    def signals(self, old: Features, new: Features) -> list[Signal]:
        likeness = self._likeness(old, new)
        if likeness is None:
            return []
        if old.kind == "field":
            return [signals.SAME_FRAME] * (likeness >= thresholds.SAME_ICON)
        if old.emoji:
            return [signals.OTHER_LOOK if self.differ(old, new) else signals.SAME_LOOK]
        if likeness < thresholds.SAME_ICON and self._is_other_slide(old, new):
            return [signals.UNSEEN_LOOK]
        if likeness < thresholds.OTHER_ICON:
            is_item = _is_large(old) and old.listed and len(old.twins) > 1 and not (old.row_key or old.labels)
            return [] if _stretched(old, new) else [signals.UNSEEN_LOOK if is_item else signals.OTHER_LOOK]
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
        if likeness is None or old.kind == "field":
            return False
        return likeness < thresholds.SAME_ICON or self._has_better_twin(old, new)

    def _is_other_slide(self, old: Features, new: Features) -> bool:
        """Whether a banner shows another picture. One that the edge of its page cuts cannot be compared."""
        return old.is_slide and not _is_cut(old, new) and self._in_colour(old, new) < thresholds.OTHER_ICON

    def _has_better_twin(self, old: Features, new: Features) -> bool:
        """Whether a twin of the live control looks plainly more like the recorded one.

        Faces and badges share an outline and so are all alike, which leaves only the closest to go by.
        """
        bar = max((self._likeness(old, new) or 0) + thresholds.CLOSER_ICON, thresholds.SAME_ICON)
        twins = new.twins if len(new.twins) <= thresholds.LOOKED_AT and not old.row_key else []
        return any((self._likeness(old, twin) or 0) >= bar for twin in twins)

    def _likeness(self, one: Features, other: Features) -> float | None:
        if not (has_picture(one) and has_picture(other)):
            return None
        from replay.evidence.vision.similarity import compare_shapes

        if one.emoji:
            return self._in_colour(one, other)
        # A photo that is the same in colour leads any that only has its outline.
        if _is_large(one) and _is_large(other) and self._in_colour(one, other) >= thresholds.SAME_ICON:
            return 1 + 2 * thresholds.CLOSER_ICON
        mine, theirs = self._shape(one), self._shape(other)
        return compare_shapes(mine, theirs) if mine else None

    def _in_colour(self, one: Features, other: Features) -> float:
        from replay.evidence.matching.pictures import banner_likeness, emoji_likeness, photo_likeness
        from replay.evidence.vision.foreground import crop

        if (one, other) not in self._known:
            crops = [crop(each.index.screen.pixels, picture_box(each)) for each in (one, other)]  # type: ignore[arg-type]
            measure = emoji_likeness if one.emoji else banner_likeness if one.is_slide else photo_likeness
            self._known[one, other] = measure(*crops) if all(each.size for each in crops) else 0.0
        return self._known[one, other]

    def _shape(self, member: Features) -> "Shape | None":
        from replay.evidence.vision.similarity import shape_of

        if member not in self._shapes:
            pixels, box = member.index.screen.pixels, picture_box(member)
            self._shapes[member] = shape_of(pixels, box) if pixels and box else None
        return self._shapes[member]


def _is_large(member: Features) -> bool:
    return (picture_box(member) or member.control.box).width > thresholds.PHOTO * member.index.screen.dp


def _stretched(old: Features, new: Features) -> bool:
    """Whether the two boxes differ so much in shape that their pictures cannot be compared.

    That is so for a button that fills the width, or that a list's edge cuts.
    """
    one, other = (box.width / box.height for box in (old.control.box, new.control.box))
    return max(one, other) > thresholds.STRETCHED * min(one, other) and (
        min(one, other) > thresholds.STRETCHED or _is_at_edge(old) or _is_at_edge(new)
    )


def _is_at_edge(member: Features) -> bool:
    box, view = member.control.box, member.scroller.bounds if member.scroller else None
    return view is not None and (box.top <= view.top or box.bottom >= view.bottom)


def _is_cut(old: Features, new: Features) -> bool:
    """Whether one of the two has lost height, in dp and for its width, at the edge of a page that scrolls."""
    lower, higher = sorted((old, new), key=lambda one: one.control.box.height / one.index.screen.dp)
    box, whole = lower.control.box, higher.control.box
    shares = box.height / lower.index.screen.dp / (whole.height / higher.index.screen.dp), whole.width / box.width
    has_lost = max(shares[0], shares[1] * box.height / whole.height) < thresholds.CUT_PROPORTION
    pages = (one.bounds for one in lower.control.node.ancestors() if one.scrollable)
    return has_lost and any(box.top <= page.top or box.bottom >= page.bottom for page in pages)


def has_picture(member: Features) -> bool:
    screen = member.index.screen
    return screen.pixels is not None and not screen.secure and picture_box(member) is not None


def picture_box(member: Features) -> Rect | None:
    """The box of the control's icon, or of the icon beside its label. None if it has no picture to compare.

    The look of a switch or a filled field is only its state. A card with words in the controls inside it has no picture
    of its own.
    """
    control = member.control
    if member.emoji:
        return shown_boxes(member.index.screen)[member.emoji]
    if member.kind not in ("plain", "field") or any(inner.drawn for inner in member.index.wrappers.get(control, ())):
        return None
    if not any(part.text for part in control.parts):
        return control.box
    icon = next((part for part in control.parts if part.role == "image"), None)
    return shown_boxes(member.index.screen)[icon] if icon else None
