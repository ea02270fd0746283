"""Whether the pixels show the control that the tree offers."""

from dataclasses import replace

from replay.base.text import quoted
from replay.evidence.reconcile import measures
from replay.evidence.reconcile.labels import (
    Drawn,
    is_cut_off,
    is_cut_sideways,
    is_run_into,
    other_number,
    other_sense,
    read_label,
)
from replay.evidence.reconcile.neighbours import NeighbourCheck, check_neighbours, has_bright_neighbour
from replay.evidence.reconcile.shown import PixelCheck, ShownControl
from replay.evidence.reconcile.windows import is_tinted
from replay.evidence.stability import is_ticking
from replay.evidence.thresholds import conflicts as thresholds
from replay.evidence.thresholds.locating import CANVAS_SHARE, LOOKED_AT
from replay.evidence.vision import foreground
from replay.evidence.vision.similarity import compare_shapes, difference, likeness, same_proportions, shape_of
from replay.screen import Node, Rect

_NOT_DRAWN = "is in the tree, but is not drawn"
_SOMETHING_ELSE = "is in the tree, but something else is drawn in its place"


def check_pixels(live: ShownControl, recorded: ShownControl | None, named: Node | None = None) -> PixelCheck:
    """The cheapest evidence that settles it. `named` is the label that the target spells out, if there is one."""
    if recorded and _is_as_recorded(live, recorded):
        return PixelCheck()
    if _is_under_scrim(live, recorded):
        return PixelCheck("is behind a scrim", "it and its surroundings are dimmed")
    if _is_faded(live) and not (recorded and _is_faded(recorded)) and not _is_pale_by_design(live):
        return PixelCheck("is in the tree, but can hardly be seen", f"a trace on a flat {_colour(live, live.box)}")
    labels = live.labels()
    if not labels:
        return _check_description(live, recorded) or _check_picture(live, recorded)
    return _check_labels(live, recorded, [named] if named and named in labels else labels)


def _is_as_recorded(live: ShownControl, recorded: ShownControl) -> bool:
    if live.texts() != recorded.texts() or not same_proportions(live.box, recorded.box):
        return False
    # A pale drawing differs little even from nothing at all.
    contrast = measures.peak_contrast(recorded.pixels, recorded.box)
    allowed = min(thresholds.SAME_PATCH, thresholds.SAME_FLAT_COLOUR + contrast / 4)
    if difference(live.pixels, live.box, recorded.pixels, recorded.box) > allowed:
        return False
    # One flat colour is much like another, so a flat control needs its surroundings as well.
    if foreground.is_blank(live.pixels, live.box):
        around = (control.box.grow(control.box.height // 2) for control in (live, recorded))
        apart = difference(live.pixels, next(around), recorded.pixels, next(around))
        return apart <= thresholds.SAME_PATCH and foreground.is_blank(recorded.pixels, recorded.box.grow(-1))
    return True


def _is_under_scrim(live: ShownControl, recorded: ShownControl | None) -> bool:
    if not live.node.enabled or is_tinted(live.screen, live.box):
        return False
    if recorded and measures.is_darkened(recorded.pixels, recorded.box, live.pixels, live.box):
        return True
    if not measures.is_dimmed(live.pixels, live.box) or _is_backdrop(live):
        return False
    if recorded and measures.is_dimmed(recorded.pixels, recorded.box):
        return False
    return not has_bright_neighbour(live.pixels, live.node, live.box)


def _is_faded(control: ShownControl) -> bool:
    """A disabled control is faint by design, and an empty field may have no more than a hairline."""
    if not control.node.enabled or control.node.role == "field" or _is_backdrop(control):
        return False
    return measures.is_faint(control.pixels, control.box)


def _is_pale_by_design(control: ShownControl) -> bool:
    """A veil or a fade takes in the label beside a control too. An unlit star or a placeholder is pale alone."""
    if control.labels() or not _is_framed(control):
        return False
    return check_neighbours(control.pixels, control.node, control.box).strong


def _is_backdrop(control: ShownControl) -> bool:
    large = control.node.bounds.area >= CANVAS_SHARE * control.screen.bounds.area
    return large and not control.node.text and not control.node.children


def _check_labels(live: ShownControl, recorded: ShownControl | None, labels: list[Node]) -> PixelCheck:
    labels_read = []
    for label in labels[: thresholds.LABELS_READ]:
        label_read = read_label(live.pixels, label, label.bounds)
        if label_read.drawn is Drawn.SAME:
            if other_number(label.text, label_read) and not is_ticking(label.text):
                return _other_text(label, label_read.text)
            if other_sense(label.text, label_read) and not _has_spoilt_end(live, label):
                return _other_text(label, label_read.text)
            return PixelCheck(read=True)
        labels_read.append(label_read)
    first, label = labels_read[0], labels[0]
    if recorded and not _shows_its_text(recorded):
        return _check_picture(live, recorded)
    # A list's edge may leave only padding of a label, but no less than it left in the recording.
    as_cut = recorded is not None and not _is_cut(live, recorded)
    if is_cut_off(label) and not as_cut and _check_neighbours(live, recorded).confirmed:
        return PixelCheck(read=True)
    if first.drawn is Drawn.OTHER:
        return _other_text(label, first.text)
    if first.drawn is Drawn.BLANK:
        return PixelCheck(
            _NOT_DRAWN, f"a flat {_colour(live, label.bounds)} where {quoted(label.text)} should be", True
        )
    if first.drawn is Drawn.UNREADABLE:
        return _check_script(live, label)
    # OCR often fails on a character or two, such as the count on a badge.
    if not recorded or len(label.text.strip()) < thresholds.LEGIBLE_LETTERS:
        return _check_picture(live, recorded)
    # It should be legible, so only the word of a close neighbour excuses it.
    if measures.crossings(live.pixels, label.bounds) or not _check_neighbours(live, recorded).confirmed:
        return PixelCheck(_SOMETHING_ELSE, f"nothing that reads as {quoted(label.text)}", True)
    return PixelCheck(read=True)


def _has_spoilt_end(live: ShownControl, label: Node) -> bool:
    return is_cut_sideways(label, live.screen) or is_run_into(live.pixels, label)


def _check_description(live: ShownControl, recorded: ShownControl | None) -> PixelCheck | None:
    """Flutter and web links give their drawn words as a description. None unless that is known to be so here."""
    node = live.node
    if not _has_only_description(node) or not live.box.contains(node.bounds):
        return None
    known = recorded or _described_neighbour(live)
    if known is None or not _has_only_description(known.node):
        return None
    if read_label(known.pixels, known.node, known.node.bounds).drawn is not Drawn.SAME:
        return None
    shown = read_label(live.pixels, node, node.bounds)
    differs = other_sense(node.desc, shown) or (other_number(node.desc, shown) and not is_ticking(node.desc))
    if shown.drawn is Drawn.OTHER or differs:
        return _other_text(node, shown.text)
    return PixelCheck(read=True) if shown.drawn is Drawn.SAME else None


def _has_only_description(node: Node) -> bool:
    """An icon's description is not drawn, and an icon is squarish."""
    is_wide = node.bounds.width > thresholds.WIDE_BOX * node.bounds.height
    return is_wide and node.role in ("button", "view") and not node.text and any(map(str.isalpha, node.desc))


def _described_neighbour(live: ShownControl) -> ShownControl | None:
    """With no recording, a plain label shows how the toolkit works: a button's own words may be lacking."""
    labels = (node for node in live.node.root.walk() if _has_only_description(node) and not node.clickable)
    label = next((node for node in labels if node is not live.node), None) if live.node.role == "button" else None
    return replace(live, node=label) if label else None


def _shows_its_text(recorded: ShownControl) -> bool:
    """False for an icon that carries undrawn text, and for lettering that OCR cannot make out."""
    labels = recorded.labels()[: thresholds.LABELS_READ]
    drawn = (read_label(recorded.pixels, label, label.bounds).drawn for label in labels)
    return not labels or any(each in (Drawn.SAME, Drawn.UNREADABLE) for each in drawn)


def _check_script(live: ShownControl, label: Node) -> PixelCheck:
    """Text that OCR cannot read must still keep to its bounds, as must its neighbours."""
    nearby = check_neighbours(live.pixels, live.node, live.box)
    if nearby.missing or (measures.leaves_its_box(live.pixels, label.bounds) and not nearby.confirmed):
        return PixelCheck(_SOMETHING_ELSE, nearby.missing or "shapes that run across its edges", True)
    return PixelCheck()


def _check_picture(live: ShownControl, recorded: ShownControl | None) -> PixelCheck:
    if foreground.is_blank(live.pixels, live.box):
        return _check_blank(live, recorded)
    if recorded and _has_lost_its_middle(live, recorded):
        return PixelCheck(_NOT_DRAWN, f"a flat {_colour(live, live.box)} where its picture was")
    alike = _likeness(live, recorded) if recorded else 0.0
    if alike >= thresholds.AS_RECORDED:
        return PixelCheck()
    if alike >= thresholds.LIKE_RECORDED:
        # Simple shapes reach this by chance, so a neighbour that is not drawn outweighs it.
        missing = _check_neighbours(live, recorded).missing
        return PixelCheck(_SOMETHING_ELSE, missing, True) if missing else PixelCheck()
    if recorded and _is_same_plate(live, recorded):
        return _check_blank(replace(live, box=_middle(live.box)), replace(recorded, box=_middle(recorded.box)))
    if recorded and (rival := _drawn_elsewhere(live, recorded)):
        return PixelCheck("is one control in the tree and another in the pixels", f"its recorded look at {list(rival)}")
    nearby = _check_neighbours(live, recorded)
    if nearby.missing and not _shows_its_description(live):
        return PixelCheck(_SOMETHING_ELSE, nearby.missing, True)
    if _is_framed(live):
        return PixelCheck(read=nearby.confirmed)
    if recorded:
        # A photo or a control at the edge of a list never kept to its box, so its new look says nothing against it.
        plausible = nearby.confirmed and (not _is_framed(recorded) or _is_cut(live, recorded))
    else:
        plausible = nearby.drawn or measures.crossings(live.pixels, live.box) <= thresholds.STRAY_CROSSINGS
    if not plausible and not _shows_its_description(live):
        return PixelCheck(_SOMETHING_ELSE, "shapes that do not keep to its bounds", True)
    return PixelCheck(read=nearby.confirmed)


def _has_lost_its_middle(live: ShownControl, recorded: ShownControl) -> bool:
    """What is drawn only along the box's edges belongs to something else. A field or a cut control may look so."""
    if live.node.role == "field" or _is_backdrop(live) or _is_cut(live, recorded):
        return False
    return [foreground.is_blank(each.pixels, _core(each.box)) for each in (live, recorded)] == [True, False]


def _is_same_plate(live: ShownControl, recorded: ShownControl) -> bool:
    """Both are one flat colour but for their corners, which is all that a stretched plate keeps of its look."""
    middles = [(control.pixels, _middle(control.box)) for control in (live, recorded)]
    if not all(foreground.is_blank(*middle) for middle in middles):
        return False
    one, other = (foreground.commonest_colour(foreground.crop(*middle)) for middle in middles)
    return max(abs(a - b) for a, b in zip(one, other, strict=True)) <= thresholds.SAME_FLAT_COLOUR


def _shows_its_description(control: ShownControl) -> bool:
    """Flutter and web links give their drawn words as a description."""
    node = control.node
    return (
        len(node.desc) > thresholds.LEGIBLE_LETTERS
        and read_label(control.pixels, node, control.box).drawn is Drawn.SAME
    )


def _is_framed(control: ShownControl) -> bool:
    """The ink sits in the middle of the box and stays inside it, as a view's own drawing does."""
    drawn = foreground.ink_box(control.pixels, control.box)
    if drawn is None or measures.crossings(control.pixels, control.box):
        return False
    across, down = measures.off_centre(drawn, control.box)
    # A switch's thumb stands at one end, and its track may be too pale to count as ink.
    widest_centred = 1 if control.node.checkable else thresholds.WIDE_BOX
    keeps_to_a_side = control.box.width > widest_centred * control.box.height
    return (down if keeps_to_a_side else max(across, down)) <= thresholds.OFF_CENTRE


def _is_cut(live: ShownControl, recorded: ShownControl) -> bool:
    one, other = sorted(control.box.width / control.box.height for control in (live, recorded))
    return one < thresholds.CUT_PROPORTION * other


def _check_neighbours(live: ShownControl, recorded: ShownControl | None) -> NeighbourCheck:
    """Neighbours that were not drawn in the recording either have nothing to say."""
    nearby = check_neighbours(live.pixels, live.node, live.box)
    if nearby.missing and recorded and check_neighbours(recorded.pixels, recorded.node, recorded.box).missing:
        return NeighbourCheck()
    return nearby


def _check_blank(live: ShownControl, recorded: ShownControl | None) -> PixelCheck:
    """Empty fields, swatches and surfaces are flat by nature. Their neighbours tell whether they are there."""
    if recorded:
        # A rim or a track may reach into a shape's box on one screen, and not on another.
        is_shape = measures.stands_out(live.pixels, live.box)
        may_be_flat = foreground.is_blank(recorded.pixels, _core(recorded.box) if is_shape else recorded.box)
    else:
        may_be_flat = _is_backdrop(live) or measures.stands_out(live.pixels, live.box)
    # A saved screen has its secrets painted over, and bullets for their text.
    may_be_flat |= (live.node.role == "field" or "••" in live.node.text) and not live.labels()
    if not may_be_flat:
        return PixelCheck(_NOT_DRAWN, f"a flat {_colour(live, live.box)}")
    nearby = _check_neighbours(live, recorded)
    if nearby.missing:
        return PixelCheck(_NOT_DRAWN, f"a flat {_colour(live, live.box)}, and {nearby.missing}", True)
    return PixelCheck(read=nearby.confirmed)


def _likeness(live: ShownControl, recorded: ShownControl) -> float:
    """The better of the whole boxes and their middles, which a divider along one edge does not reach."""
    whole = likeness(live.pixels, live.box, recorded.pixels, recorded.box)
    return max(whole, likeness(live.pixels, _middle(live.box), recorded.pixels, _middle(recorded.box)))


def _middle(box: Rect) -> Rect:
    return box.grow(-min(box.width, box.height) // 8)


def _core(box: Rect) -> Rect:
    """Small enough to lie inside a round control."""
    return box.grow(-min(box.width, box.height) // 4)


def _drawn_elsewhere(live: ShownControl, recorded: ShownControl) -> Rect | None:
    """Another control that has the recorded one's look, which none had in the recording."""
    if live.node.checkable or _look_alike(recorded, recorded):
        return None
    return _look_alike(live, recorded)


def _look_alike(control: ShownControl, recorded: ShownControl) -> Rect | None:
    wanted = shape_of(recorded.pixels, recorded.box)
    x, y = control.point
    boxes = [
        node.bounds
        for node in control.node.root.walk()
        if node.clickable and node.role == control.node.role and not node.bounds.overlaps(control.box)
    ]
    boxes.sort(key=lambda box: abs(box.centre[0] - x) + abs(box.centre[1] - y))
    for box in boxes[:LOOKED_AT]:
        if compare_shapes(wanted, shape_of(control.pixels, box)) >= thresholds.AS_RECORDED:
            return box
    return None


def _other_text(label: Node, read: str) -> PixelCheck:
    return PixelCheck(
        "shows other text than the tree claims",
        f"{quoted(read)} where {quoted(label.text or label.desc)} should be",
        True,
    )


def _colour(control: ShownControl, box: Rect) -> str:
    return "#{:02x}{:02x}{:02x}".format(*foreground.commonest_colour(foreground.crop(control.pixels, box)))
