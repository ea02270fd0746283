"""Whether the pixels show the control that the tree offers."""

from replay.base.text import quoted
from replay.evidence.reconcile import drawing
from replay.evidence.reconcile.shown import Finding, Shown
from replay.evidence.reconcile.windows import is_tinted
from replay.evidence.reconcile.witnesses import Testimony, ask_neighbours, has_bright_neighbour
from replay.evidence.reconcile.words import Drawn, is_cut_off, other_number, sight
from replay.evidence.stability import is_ticking
from replay.evidence.thresholds import conflicts as thresholds
from replay.evidence.vision import ink
from replay.evidence.vision.likeness import compare_looks, likeness, look_of
from replay.screen import Node, Rect

_NOT_DRAWN = "is in the tree, but is not drawn"
_SOMETHING_ELSE = "is in the tree, but something else is drawn in its place"


def look_at(live: Shown, recorded: Shown | None, named: Node | None = None) -> Finding:
    """The cheapest evidence that settles it. `named` is the label that the target spells out, if there is one."""
    if recorded and _is_as_recorded(live, recorded):
        return Finding()
    if _is_under_scrim(live, recorded):
        return Finding("is behind a scrim", "it and its surroundings are dimmed")
    if _is_faded(live) and not (recorded and _is_faded(recorded)):
        return Finding("is in the tree, but can hardly be seen", f"a trace on a flat {_colour(live, live.box)}")
    labels = live.labels()
    if not labels:
        return _look_at_picture(live, recorded)
    return _look_at_labels(live, recorded, [named] if named and named in labels else labels)


def _is_as_recorded(live: Shown, recorded: Shown) -> bool:
    if live.texts() != recorded.texts():
        return False
    # A pale drawing differs little even from nothing at all.
    contrast = drawing.peak_contrast(recorded.pixels, recorded.box)
    allowed = min(thresholds.SAME_PATCH, thresholds.SAME_FLAT_COLOUR + contrast / 4)
    if drawing.difference(live.pixels, live.box, recorded.pixels, recorded.box) > allowed:
        return False
    # One flat colour is much like another, so a flat control needs its surroundings as well.
    if ink.is_blank(live.pixels, live.box):
        around = (control.box.grow(control.box.height // 2) for control in (live, recorded))
        apart = drawing.difference(live.pixels, next(around), recorded.pixels, next(around))
        return apart <= thresholds.SAME_PATCH and ink.is_blank(recorded.pixels, recorded.box.grow(-1))
    return True


def _is_under_scrim(live: Shown, recorded: Shown | None) -> bool:
    if not live.node.enabled or is_tinted(live.screen, live.box):
        return False
    if recorded and drawing.is_darkened(recorded.pixels, recorded.box, live.pixels, live.box):
        return True
    if not drawing.is_dimmed(live.pixels, live.box) or _is_backdrop(live):
        return False
    if recorded and drawing.is_dimmed(recorded.pixels, recorded.box):
        return False
    return not has_bright_neighbour(live.pixels, live.node, live.box)


def _is_faded(control: Shown) -> bool:
    """A disabled control is faint by design, and an empty field may have no more than a hairline."""
    if not control.node.enabled or control.node.role == "field" or _is_backdrop(control):
        return False
    return drawing.is_faint(control.pixels, control.box)


def _is_backdrop(control: Shown) -> bool:
    large = control.node.bounds.area >= thresholds.CANVAS_SHARE * control.screen.bounds.area
    return large and not control.node.text and not control.node.children


def _look_at_labels(live: Shown, recorded: Shown | None, labels: list[Node]) -> Finding:
    sightings = []
    for label in labels[: thresholds.LABELS_READ]:
        sighting = sight(live.pixels, label, label.bounds)
        if sighting.drawn is Drawn.SAME:
            if other_number(label.text, sighting) and not is_ticking(label.text):
                return _other_text(label, sighting.text)
            return Finding(read=True)
        sightings.append(sighting)
    first, label = sightings[0], labels[0]
    if recorded and not _shows_its_text(recorded):
        return _look_at_picture(live, recorded)
    # A list's edge may leave only padding of a label, but no less than it left in the recording.
    as_cut = recorded is not None and not _is_cut(live, recorded)
    if is_cut_off(label) and not as_cut and _ask_neighbours(live, recorded).confirmed:
        return Finding(read=True)
    if first.drawn is Drawn.OTHER:
        return _other_text(label, first.text)
    if first.drawn is Drawn.BLANK:
        return Finding(_NOT_DRAWN, f"a flat {_colour(live, label.bounds)} where {quoted(label.text)} should be", True)
    if first.drawn is Drawn.UNREADABLE:
        return _look_at_script(live, label)
    # OCR often fails on a character or two, such as the count on a badge.
    if not recorded or len(label.text.strip()) < thresholds.LEGIBLE_LETTERS:
        return _look_at_picture(live, recorded)
    # It should be legible, so only the word of a close neighbour excuses it.
    if drawing.crossings(live.pixels, label.bounds) or not _ask_neighbours(live, recorded).confirmed:
        return Finding(_SOMETHING_ELSE, f"nothing that reads as {quoted(label.text)}", True)
    return Finding(read=True)


def _shows_its_text(recorded: Shown) -> bool:
    """False for an icon that carries undrawn text, and for lettering that OCR cannot make out."""
    labels = recorded.labels()[: thresholds.LABELS_READ]
    drawn = (sight(recorded.pixels, label, label.bounds).drawn for label in labels)
    return not labels or any(each in (Drawn.SAME, Drawn.UNREADABLE) for each in drawn)


def _look_at_script(live: Shown, label: Node) -> Finding:
    """Text that OCR cannot read must still keep to its bounds, as must its neighbours."""
    testimony = ask_neighbours(live.pixels, live.node, live.box)
    if testimony.denial or (drawing.crossings(live.pixels, label.bounds) and not testimony.confirmed):
        return Finding(_SOMETHING_ELSE, testimony.denial or "shapes that run across its edges", True)
    return Finding()


def _look_at_picture(live: Shown, recorded: Shown | None) -> Finding:
    if ink.is_blank(live.pixels, live.box):
        return _look_at_blank(live, recorded)
    alike = _likeness(live, recorded) if recorded else 0.0
    if alike >= thresholds.UNMISTAKABLE_LOOK:
        return Finding()
    if alike >= thresholds.SAME_LOOK:
        # Simple shapes reach this by chance, so a neighbour that is not drawn outweighs it.
        denial = _ask_neighbours(live, recorded).denial
        return Finding(_SOMETHING_ELSE, denial, True) if denial else Finding()
    if recorded and (rival := _drawn_elsewhere(live, recorded)):
        return Finding("is one control in the tree and another in the pixels", f"its recorded look at {list(rival)}")
    testimony = _ask_neighbours(live, recorded)
    if testimony.denial:
        return Finding(_SOMETHING_ELSE, testimony.denial, True)
    if _is_framed(live):
        return Finding(read=testimony.confirmed)
    if recorded:
        # A photo or a control at the edge of a list never kept to its box, so its new look says nothing against it.
        plausible = testimony.confirmed and (not _is_framed(recorded) or _is_cut(live, recorded))
    else:
        plausible = testimony.confirmed or drawing.crossings(live.pixels, live.box) <= thresholds.STRAY_CROSSINGS
    if not plausible:
        return Finding(_SOMETHING_ELSE, "shapes that do not keep to its bounds", True)
    return Finding(read=testimony.confirmed)


def _is_framed(control: Shown) -> bool:
    """The ink sits in the middle of the box and stays inside it, as a view's own drawing does."""
    drawn = ink.ink_box(control.pixels, control.box)
    if drawn is None or drawing.crossings(control.pixels, control.box):
        return False
    return drawing.off_centre(drawn, control.box) <= thresholds.OFF_CENTRE


def _is_cut(live: Shown, recorded: Shown) -> bool:
    one, other = sorted(control.box.width / control.box.height for control in (live, recorded))
    return one < thresholds.CUT_PROPORTION * other


def _ask_neighbours(live: Shown, recorded: Shown | None) -> Testimony:
    """Neighbours that were not drawn in the recording either have nothing to say."""
    testimony = ask_neighbours(live.pixels, live.node, live.box)
    if testimony.denial and recorded and ask_neighbours(recorded.pixels, recorded.node, recorded.box).denial:
        return Testimony()
    return testimony


def _look_at_blank(live: Shown, recorded: Shown | None) -> Finding:
    """Empty fields, swatches and surfaces are flat by nature. Their neighbours tell whether they are there."""
    if recorded:
        may_be_flat = ink.is_blank(recorded.pixels, recorded.box)
    else:
        may_be_flat = _is_backdrop(live) or drawing.stands_out(live.pixels, live.box)
    # A saved screen has its secrets painted over, and bullets for their text.
    may_be_flat |= (live.node.role == "field" or "••" in live.node.text) and not live.labels()
    if not may_be_flat:
        return Finding(_NOT_DRAWN, f"a flat {_colour(live, live.box)}")
    testimony = _ask_neighbours(live, recorded)
    if testimony.denial:
        return Finding(_NOT_DRAWN, f"a flat {_colour(live, live.box)}, and {testimony.denial}", True)
    return Finding(read=testimony.confirmed)


def _likeness(live: Shown, recorded: Shown) -> float:
    """The better of the whole boxes and their middles, which a divider along one edge does not reach."""
    whole = likeness(live.pixels, live.box, recorded.pixels, recorded.box)
    if whole >= thresholds.UNMISTAKABLE_LOOK:
        return whole
    return max(whole, likeness(live.pixels, _middle(live.box), recorded.pixels, _middle(recorded.box)))


def _middle(box: Rect) -> Rect:
    return box.grow(-min(box.width, box.height) // 8)


def _drawn_elsewhere(live: Shown, recorded: Shown) -> Rect | None:
    """Another control that has the recorded one's look, which none had in the recording."""
    if live.node.checkable or _look_alike(recorded, recorded):
        return None
    return _look_alike(live, recorded)


def _look_alike(control: Shown, recorded: Shown) -> Rect | None:
    wanted = look_of(recorded.pixels, recorded.box)
    x, y = control.point
    boxes = [
        node.bounds
        for node in control.node.root.walk()
        if node.clickable and node.role == control.node.role and not node.bounds.overlaps(control.box)
    ]
    boxes.sort(key=lambda box: abs(box.centre[0] - x) + abs(box.centre[1] - y))
    for box in boxes[: thresholds.RIVALS_COMPARED]:
        if compare_looks(wanted, look_of(control.pixels, box)) >= thresholds.UNMISTAKABLE_LOOK:
            return box
    return None


def _other_text(label: Node, read: str) -> Finding:
    return Finding(
        "shows other text than the tree claims", f"{quoted(read)} where {quoted(label.text)} should be", True
    )


def _colour(control: Shown, box: Rect) -> str:
    return "#{:02x}{:02x}{:02x}".format(*ink.commonest_colour(ink.crop(control.pixels, box)))
