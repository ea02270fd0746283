"""Whether the pixels show the control that the tree offers.

A control's own pixels decide. Its neighbours are asked only where those leave a doubt.
"""

from dataclasses import replace
from itertools import islice
from statistics import median

from replay.base.text import quoted
from replay.evidence import thresholds
from replay.evidence.reconcile import lettering, measures
from replay.evidence.reconcile.labels import Drawn, draws_text, is_cut_off, is_short, read_label
from replay.evidence.reconcile.neighbours import NeighbourCheck, check_neighbours, nearest_labels
from replay.evidence.reconcile.shown import PixelCheck, ShownControl
from replay.evidence.reconcile.windows import is_tinted
from replay.evidence.vision import foreground, ocr
from replay.evidence.vision.similarity import compare_shapes, difference, likeness, same_proportions, shape_of
from replay.screen import Node, Rect

_NOT_DRAWN = "is in the tree, but is not drawn"
_SOMETHING_ELSE = "is in the tree, but something else is drawn in its place"


def check_pixels(live: ShownControl, recorded: ShownControl | None, named: Node | None = None) -> PixelCheck:
    """What the pixels say about the control, by the cheapest evidence that settles it.

    `named` is the label that the target spells out, if there is one.
    """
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
    # A scrim would dim the nearest label too, where a theme may dim only an idle tab.
    label, _ = next(nearest_labels(live), (None, False))
    return not (label and measures.is_bright(live.pixels, label.bounds) and _is_drawn(live, label))


def _is_faded(control: ShownControl) -> bool:
    """Whether the control can hardly be seen.

    A disabled control is exempt, being faint by design, and so is a field, which may have only a hairline.
    """
    if not control.node.enabled or control.node.role == "field" or _is_backdrop(control):
        return False
    return measures.is_faint(control.pixels, control.box)


def _is_pale_by_design(control: ShownControl) -> bool:
    """Whether it is pale while the label beside it is not, as an unlit star or a placeholder is.

    A veil or a fade would take in that label too.
    """
    if control.labels() or not _is_framed(control):
        return False
    beside = check_neighbours(control).beside
    return beside is not None and not measures.is_faint(control.pixels, beside.bounds)


def _is_backdrop(control: ShownControl) -> bool:
    large = control.node.bounds.area >= thresholds.CANVAS_SHARE * control.screen.bounds.area
    return large and not control.node.text and not control.node.children


def _check_labels(live: ShownControl, recorded: ShownControl | None, labels: list[Node]) -> PixelCheck:
    label = labels[0]
    # A squarish button may draw an icon and have its name for a text.
    is_wide = measures.is_wide(label.bounds) or measures.is_wide(live.box)
    if recorded and is_wide and (compared := _compare_letters(live, recorded, label)):
        return compared
    first = read_label(live.pixels, label)
    if first.drawn is Drawn.SAME:
        return PixelCheck(read=bool(first.text))
    # One of a control's texts may be meant only for screen readers.
    if not first.is_near and any(_is_drawn(live, other) for other in labels[1 : thresholds.LABELS_READ]):
        return PixelCheck(read=True)
    if recorded and not _shows_its_text(recorded):
        return _check_picture(live, recorded)
    # A list's edge may leave only padding of a label, but no less than it left in the recording.
    as_cut = recorded is not None and not _is_cut(live, recorded)
    if is_cut_off(label) and not (as_cut or first.is_near) and check_neighbours(live).beside:
        return PixelCheck(read=True)
    if first.drawn is Drawn.OTHER:
        return _other_text(label, first.text)
    if first.drawn is Drawn.BLANK:
        flat = f"a flat {_colour(live, label.bounds)} where {quoted(label.text)} should be"
        return PixelCheck(_NOT_DRAWN, flat, True)
    # OCR often fails on a character or two, such as the count on a badge. An icon's text may be only its name.
    if is_short(label.text) or not (recorded or is_wide):
        return _check_picture(live, recorded)
    # It should be legible, so it takes a close neighbour to excuse it, or with no recording a drawing in its frame.
    nearby = _check_neighbours(live, recorded)
    is_inside = not measures.crossings(live.pixels, label.bounds)
    is_drawing = not (recorded or nearby.missing) and measures.is_framed(live.pixels, label.bounds)
    if (nearby.beside and (is_inside or not recorded)) or (is_drawing and is_inside):
        return PixelCheck(read=True)
    return PixelCheck(_SOMETHING_ELSE, f"nothing that reads as {quoted(label.text)}", True)


def _compare_letters(live: ShownControl, recorded: ShownControl, label: Node) -> PixelCheck | None:
    """For a script that OCR does not know, what the recorded picture of the same text says. None if nothing."""
    if ocr.can_read(label.text or label.desc) or (alike := _letters_alike(live, recorded, label)) is None:
        return None
    if alike >= thresholds.SAME_LETTERS:
        return PixelCheck()
    # Another phone may have another face. That shows in the page's other texts as well.
    apart = (node for node in live.screen.nodes if not node.bounds.overlaps(live.box))
    others = (node for node in apart if draws_text(node) or (node.desc and node.role in ("button", "view")))
    kin = (node for node in others if not ocr.can_read(node.text or node.desc))
    known = [
        fit for node in islice(kin, thresholds.LOOKED_AT) if (fit := _letters_alike(live, recorded, node)) is not None
    ]
    is_same_face = bool(known) and median(known) >= thresholds.SAME_LETTERS
    return _other_text(label, "") if is_same_face and alike < thresholds.OTHER_LETTERS else None


def _letters_alike(live: ShownControl, recorded: ShownControl, label: Node) -> float | None:
    was = (
        node
        for node in (*recorded.node.walk(), *recorded.screen.nodes)
        if (node.text, node.desc) == (label.text, label.desc)
    )
    other = next(was, None)
    return lettering.likeness(live.pixels, label.bounds, recorded.pixels, other.bounds) if other else None


def _is_drawn(control: ShownControl, label: Node) -> bool:
    return read_label(control.pixels, label).drawn is Drawn.SAME


def _check_description(live: ShownControl, recorded: ShownControl | None) -> PixelCheck | None:
    """The check of a description that is drawn as words, as in Flutter and on web links.

    None unless the description is known to be drawn here.
    """
    node = live.node
    if not _has_only_description(node) or not live.box.contains(node.bounds):
        return None
    shown = read_label(live.pixels, node)
    known = recorded or _described_neighbour(live)
    is_known = known is not None and _has_only_description(known.node) and _is_drawn(known, known.node)
    if is_known and recorded and (compared := _compare_letters(live, recorded, node)):
        return compared
    if is_known and shown.drawn is Drawn.OTHER:
        return _other_text(node, shown.text)
    if (
        is_known
        and shown.drawn is Drawn.UNCLEAR
        and node.role == "button"
        and not measures.is_framed(live.pixels, live.box)
    ):
        return PixelCheck(_SOMETHING_ELSE, f"nothing that reads as {quoted(node.desc)}", True)
    return PixelCheck(read=bool(shown.text)) if shown.drawn is Drawn.SAME else None


def _has_only_description(node: Node) -> bool:
    """Whether its only words are a description, in a wide box. An icon's, which is not drawn, is squarish."""
    is_worded = node.role in ("button", "view") and not node.text and any(map(str.isalpha, node.desc))
    return is_worded and measures.is_wide(node.bounds)


def _described_neighbour(live: ShownControl) -> ShownControl | None:
    """A plain label whose description is drawn, if the control is a button.

    With no recording, it shows whether this toolkit draws descriptions. The button cannot, since its own words may be
    lacking.
    """
    labels = (node for node in live.node.root.walk() if _has_only_description(node) and not node.clickable)
    first = islice(labels, thresholds.LABELS_READ) if live.node.role == "button" else ()
    label = next((node for node in first if node is not live.node and _is_drawn(live, node)), None)
    return replace(live, node=label) if label else None


def _shows_its_text(recorded: ShownControl) -> bool:
    """Whether the recording draws its text legibly. An icon may carry a text that is not drawn."""
    labels = recorded.labels()[: thresholds.LABELS_READ]
    return not labels or any(_is_drawn(recorded, label) for label in labels)


def _check_picture(live: ShownControl, recorded: ShownControl | None) -> PixelCheck:
    if foreground.is_blank(live.pixels, live.box):
        return _check_blank(live, recorded)
    if recorded and _has_lost_its_middle(live, recorded):
        return PixelCheck(_NOT_DRAWN, f"a flat {_colour(live, live.box)} where its picture was")
    alike = _likeness(live, recorded) if recorded else 0.0
    is_framed = _is_framed(live)
    # Simple shapes are a little alike by chance.
    is_like = alike >= thresholds.LIKE_RECORDED and (is_framed or not _check_neighbours(live, recorded).missing)
    if is_like or alike >= thresholds.AS_RECORDED:
        return PixelCheck()
    if recorded and _is_same_plate(live, recorded):
        return _check_blank(replace(live, box=_middle(live.box)), replace(recorded, box=_middle(recorded.box)))
    if recorded and (rival := _drawn_elsewhere(live, recorded)):
        return PixelCheck("is one control in the tree and another in the pixels", f"its recorded look at {list(rival)}")
    # With a recording, another look is a doubt even where it is framed.
    if is_framed and not recorded and live.box.area <= thresholds.FRAMED_SHARE * live.screen.bounds.area:
        return PixelCheck()
    nearby = _check_neighbours(live, recorded)
    if is_framed:
        plausible = nearby.drawn or not (nearby.missing or measures.crossings(live.pixels, live.box))
    elif recorded:
        # A photo or a control at the edge of a list never kept to its box, so its new look says nothing against it.
        plausible = nearby.beside is not None and (not _is_framed(recorded) or _is_cut(live, recorded))
    else:
        is_tidy = measures.crossings(live.pixels, live.box) <= thresholds.STRAY_CROSSINGS
        plausible = nearby.drawn or (is_tidy and not (nearby.missing or live.labels()))
    if plausible or (not is_short(live.node.desc) and _is_drawn(live, live.node)):
        return PixelCheck(read=nearby.drawn)
    seen = "another drawing than was recorded" if is_framed else "shapes that do not keep to its bounds"
    return PixelCheck(_SOMETHING_ELSE, seen, True)


def _has_lost_its_middle(live: ShownControl, recorded: ShownControl) -> bool:
    """Whether the middle of the box is blank now, and was not in the recording.

    What is drawn only along the edges belongs to something else. Fields and cut controls may look so, and are exempt.
    """
    if live.node.role == "field" or _is_backdrop(live) or _is_cut(live, recorded):
        return False
    return [foreground.is_blank(each.pixels, _core(each.box)) for each in (live, recorded)] == [True, False]


def _is_same_plate(live: ShownControl, recorded: ShownControl) -> bool:
    """Whether both are the same flat colour but for their corners, which is all that a stretched plate keeps."""
    middles = [(control.pixels, _middle(control.box)) for control in (live, recorded)]
    if not all(foreground.is_blank(*middle) for middle in middles):
        return False
    one, other = (foreground.commonest_colour(foreground.crop(*middle)) for middle in middles)
    return max(abs(a - b) for a, b in zip(one, other, strict=True)) <= thresholds.SAME_FLAT_COLOUR


def _is_framed(control: ShownControl) -> bool:
    """Whether the control's drawing keeps to its box.

    A row may have its content at one side. So may a switch, whose track may be too pale to count as ink.
    """
    box = control.box
    is_long = measures.is_wide(box) or (control.node.checkable and box.width > box.height)
    return measures.is_framed(control.pixels, box, sideways=is_long)


def _is_cut(live: ShownControl, recorded: ShownControl) -> bool:
    one, other = sorted(control.box.width / control.box.height for control in (live, recorded))
    return one < thresholds.CUT_PROPORTION * other


def _check_neighbours(live: ShownControl, recorded: ShownControl | None) -> NeighbourCheck:
    """The check of the live neighbours. It is neutral if they were not drawn in the recording either."""
    nearby = check_neighbours(live)
    if nearby.missing and recorded and check_neighbours(recorded).missing:
        return NeighbourCheck()
    return nearby


def _check_blank(live: ShownControl, recorded: ShownControl | None) -> PixelCheck:
    """The check of a control whose box is blank.

    Empty fields, swatches and surfaces are flat by nature, so their neighbours tell whether they are there.
    """
    is_shape = measures.stands_out(live.pixels, live.box)
    if recorded:
        # A rim or a track may reach into a shape's box on one screen, and not on another.
        may_be_flat = foreground.is_blank(recorded.pixels, _core(recorded.box) if is_shape else recorded.box)
    else:
        may_be_flat = is_shape or _is_backdrop(live)
    # A saved screen has its secrets painted over, and bullets for their text.
    may_be_flat |= (live.node.role == "field" or "••" in live.node.text) and not live.labels()
    if may_be_flat and (is_shape or not _check_neighbours(live, recorded).missing):
        return PixelCheck()
    return PixelCheck(_NOT_DRAWN, f"a flat {_colour(live, live.box)}")


def _likeness(live: ShownControl, recorded: ShownControl) -> float:
    """The better of the whole boxes and their middles, which a divider along one edge does not reach."""
    whole = likeness(live.pixels, live.box, recorded.pixels, recorded.box)
    return max(whole, likeness(live.pixels, _middle(live.box), recorded.pixels, _middle(recorded.box)))


def _middle(box: Rect) -> Rect:
    return box.grow(-min(box.width, box.height) // 8)


def _core(box: Rect) -> Rect:
    """The middle of the box, small enough to lie inside a round control."""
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
    for box in boxes[: thresholds.LOOKED_AT]:
        if compare_shapes(wanted, shape_of(control.pixels, box)) >= thresholds.AS_RECORDED:
            return box
    return None


def _other_text(label: Node, read: str) -> PixelCheck:
    seen = f"{quoted(read) if read else 'other letters'} where {quoted(label.text or label.desc)} should be"
    return PixelCheck("shows other text than the tree claims", seen, True)


def _colour(control: ShownControl, box: Rect) -> str:
    return "#{:02x}{:02x}{:02x}".format(*foreground.commonest_colour(foreground.crop(control.pixels, box)))
