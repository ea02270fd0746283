"""Texts that are cut off or overlap, and controls that a bar or the screen's edge has taken."""

from collections.abc import Iterator
from itertools import combinations
from math import dist

import numpy as np

from replay.audit.ink import Ink, read_ink
from replay.audit.view import Fault, View, sides_on
from replay.base.text import quoted
from replay.evidence.compare import squeezed
from replay.evidence.controls import is_in_web_page
from replay.evidence.page import Item
from replay.evidence.search.scrolling import axis_of
from replay.evidence.vision import foreground, ocr
from replay.screen import Node, Rect

# Two makers' fonts differ by less than this in the length of one text.
_SHORTER = 0.88
_SAME_SIZE_DP = 2.5
_READ_SHARE = 0.9
_LETTER_GAP_DP = 4
_LONGEST_ROW_LABEL = 30
_SAME_COLOUR = 12
# Between two lines that only touch, some row of pixels has less than this share of the ink of each line's fullest.
_BRIDGE = 0.3
# No space between words is wider than this many heights of the line.
_WORD_SPACE = 0.6
# Two texts in one place have about 1.7 times the ink of one.
_OVERPRINTED = 1.25
# A control that has lost less than a third of itself is still easy to see and to touch.
_LOST = 1 / 3
_AXIS_OF = {"left": "horizontal", "right": "horizontal", "top": "vertical", "bottom": "vertical"}


def cut_off(view: View) -> Iterator[Fault]:
    """A fault for each text that is cut off. Needs pixels, and a recording that shows the text whole."""
    for item in view.texts if view.screen.pixels and view.recorded else ():
        twin = view.twin_text(item)
        if not (twin and view.recorded and (how := how_cut(item, view) or _lost_end(item, twin, view))):
            continue
        ink, whole = view.ink(item), view.recorded.ink(twin)
        is_old = ink and whole and item.text == twin.text and _is_as_recorded(ink.box, whole.box, view)
        if not (is_old or _is_data(item)) and _is_whole(twin, view.recorded):
            yield Fault(item.node, f"{how}; the recording shows it whole")


def overlap(view: View) -> Iterator[Fault]:
    """A fault for each two texts whose ink collides. Needs pixels, and a recording that shows them apart.

    Boxes often overlap where their texts do not.
    """
    for one, other in combinations(view.texts if view.screen.pixels and view.recorded else (), 2):
        # What scrolls passes under what floats, as it should.
        if not one.box.overlaps(other.box) or view.page.views_of(one.node) != view.page.views_of(other.node):
            continue
        first, second = view.twin_text(one), view.twin_text(other)
        if not (first and second and view.recorded and _collide(one, other, view)):
            continue
        is_old = _is_as_recorded(one.box.clip(other.box), first.box.clip(second.box), view)
        if not (is_old or _collide(first, second, view.recorded) or _is_one_hidden(one, other, view)):
            yield Fault(one.node, f"it runs into {quoted(other.text, len(other.text) + 1)}", other.node)


def out_of_view(view: View) -> Iterator[Fault]:
    """A fault for each control under a bar or off the screen that cannot be scrolled in.

    Needs a recording that shows the control whole.
    """
    for control in view.controls if view.recorded else ():
        node = control.node
        if not (view.recorded and (twin := view.twin(node))):
            continue
        holders = (one for one in view.page.views_of(node) if one.scrollable or one.role != "web")
        scrolls = {axis_of(holder, view.screen) for holder in holders}
        if "vertical" not in scrolls and (bar := _bar_over(node, view)) and not _bar_over(twin, view.recorded):
            yield Fault(node, f"the {bar} lies over it; in the recording it is clear")
        elif (side := _side_lost(node, twin, view, view.recorded)) and _AXIS_OF[side] not in scrolls:
            yield Fault(node, f"it runs off the {side} of the screen; the recording shows it whole")


def how_cut(item: Item, view: View) -> str:
    """What the ink alone tells of a cut; empty if nothing."""
    ink, pixels = view.ink(item), view.screen.pixels
    if not (ink and pixels and ink.is_plain and ink.could_be(item.text, cut=True)):
        return ""
    if not any(dots in item.text for dots in ("…", "..", "。。")) and _is_cramped(item, ink) and ink.ends_in_ellipsis:
        return "it ends in an ellipsis"
    is_sliced = not view.scroll_edges(item.node) & {"top", "bottom"} and ink.is_sliced(pixels, item.box)
    return "the edge of its box runs through its letters" if is_sliced else ""


def _is_as_recorded(box: Rect, recorded_box: Rect, view: View) -> bool:
    """Whether the two have one size. A snapshot's picture is too blurred for finer questions."""
    assert view.recorded
    now, then = (
        (one.width / dp, one.height / dp)
        for one, dp in ((box, view.screen.dp), (recorded_box, view.recorded.screen.dp))
    )
    return dist(now, then) <= _SAME_SIZE_DP


def _is_cramped(item: Item, ink: Ink) -> bool:
    """Whether the ink takes about half of its box or more. A line with more room to spare has dropped nothing."""
    return 2 * ink.box.width >= item.box.width - 4 * ink.height


def _is_whole(item: Item, view: View) -> bool:
    """Whether the text is drawn in full.

    Blur may join the dots of an ellipsis, so OCR must find all of the text too, where it knows the script.
    """
    if not (view.screen.pixels and view.ink(item)) or how_cut(item, view):
        return False
    read = ocr.read_line(view.screen.pixels, item.box).text if ocr.can_read(item.text) else item.text
    return len(squeezed(read).rstrip(".…")) >= _READ_SHARE * len(squeezed(item.text).rstrip(".…"))


def _is_data(item: Item) -> bool:
    """Whether it is a long text in a list of data, which shortens those on purpose."""
    return item.feed is not None and len(item.text) > _LONGEST_ROW_LABEL


def _lost_end(item: Item, twin: Item, view: View) -> str:
    """The fault's words if the text's end was dropped with no mark, or else "".

    OCR is slow, so it is asked only about ink that has become shorter.
    """
    recorded = view.recorded
    if not (recorded and recorded.screen.pixels and view.screen.pixels):
        return ""
    ink = view.ink(item)
    # A caret spoils the measure.
    if not (ink and ink.is_plain and _is_cramped(item, ink)) or item.text != twin.text or item.focused:
        return ""
    if not (whole := recorded.ink(twin)) or ink.length > _SHORTER * whole.length:
        return ""
    if _is_as_recorded(ink.box, whole.box, view) or view.scroll_edges(item.node) or not ocr.can_read(item.text):
        return ""
    then, now = (
        "".join(ocr.read_line(pixels, box).text.split())
        for pixels, box in ((recorded.screen.pixels, twin.box), (view.screen.pixels, item.box))
    )
    # A paragraph's box may hold a link that is no part of its text.
    then = then[: len("".join(item.text.split()))]
    return "its end is missing" if 1 < len(now) < len(then) - 1 and then.startswith(now[:-1]) else ""


def _collide(one: Item, other: Item, view: View) -> bool:
    """Whether ink runs unbroken from one text into the other, and both are drawn where they meet."""
    if one.node in other.node.ancestors() or other.node in one.node.ancestors() or one.text == other.text:
        return False
    first, second, pixels = view.ink(one), view.ink(other), view.screen.pixels
    if not (first and second and pixels and first.is_plain and second.is_plain):
        return False
    # In a paragraph, the box of a run of text that wraps holds parts of its neighbours.
    if is_in_web_page(one.node) and len(first.lines) + len(second.lines) > 2:
        return False
    shared, height = first.box.clip(second.box), min(first.height, second.height)
    if shared.width < height / 2 or shared.height < height / 4 or dist(first.ground, second.ground) > _SAME_COLOUR:
        return False
    if not (both := read_ink(pixels, one.box.union(other.box))):
        return False
    upper, lower = sorted((first.box, second.box), key=lambda box: box.top)
    if min(lower.top - upper.top, lower.bottom - upper.bottom) > height / 8:
        return _is_bridged(both, shared)
    return _is_overprinted(both, shared, height)


def _is_one_hidden(one: Item, other: Item, view: View) -> bool:
    """Whether one text reads well and the other not at all, as when the other is on a hidden page."""
    assert view.screen.pixels
    read = squeezed(ocr.read_line(view.screen.pixels, one.box.union(other.box)).text)
    texts = squeezed(one.text), squeezed(other.text)
    shows = (any(text[at : at + 3] in read for at in range(max(1, len(text) - 2))) for text in texts)
    return any(text in read for text in texts) and not all(shows)


def _is_bridged(both: Ink, shared: Rect) -> bool:
    """Whether no nearly empty row of pixels parts the upper line from the lower."""
    rows = both.within(shared._replace(top=both.box.top, bottom=both.box.bottom)).sum(axis=1)
    fullest = np.minimum(np.maximum.accumulate(rows), np.maximum.accumulate(rows[::-1])[::-1])
    return bool(
        (rows > _BRIDGE * fullest)[max(0, shared.top - both.box.top - 1) : shared.bottom - both.box.top + 1].all()
    )


def _is_overprinted(both: Ink, shared: Rect, height: int) -> bool:
    """Whether a line runs into the shared part with no gap, and has more ink there than it had alone."""
    space, reach = round(_WORD_SPACE * height), 4 * height
    before = both.within(shared._replace(left=shared.left - reach, right=shared.left))[:, ::-1]
    after = both.within(shared._replace(left=shared.right, right=shared.right + reach))
    alone = [side.mean() for side in (before, after) if side.shape[1] > height and side[:, :space].any()]
    return bool(alone) and bool(both.within(shared).mean() > _OVERPRINTED * max(alone))


def _bar_over(node: Node, view: View) -> str:
    """The kind of the system bar that covers over a third of the control, or else ""."""
    bars = (window for window in view.screen.windows if window.kind in ("status bar", "navigation bar"))
    return next((bar.kind for bar in bars if bar.frame.clip(node.bounds).area > _LOST * node.bounds.area), "")


def _side_lost(node: Node, twin: Node, view: View, recorded: View) -> str:
    """The side of the screen that the control runs off, or else "".

    Android gives bounds as the screen cuts them, so such a control is now at an edge, and much smaller.
    """
    for side in sides_on(node.bounds, view.screen.bounds) - sides_on(twin.bounds, recorded.screen.bounds):
        is_across = _AXIS_OF[side] == "horizontal"
        now, then = (
            (box.width if is_across else box.height) / screen.dp
            for box, screen in ((node.bounds.clip(view.screen.bounds), view.screen), (twin.bounds, recorded.screen))
        )
        if now < (1 - _LOST) * then and _is_drawn_up_to(side, node, view):
            return side
    return ""


def _is_drawn_up_to(side: str, node: Node, view: View) -> bool:
    """Whether its label or icon is cut too, or gone. A cell of a grid may be narrower and still whole."""
    if view.screen.pixels is None:
        return False
    ink = foreground.ink_box(view.screen.pixels, node.bounds)
    return ink is None or side in sides_on(ink.grow(round(_LETTER_GAP_DP * view.screen.dp)), view.screen.bounds)
