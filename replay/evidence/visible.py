"""What a user can see of a selector. Assertions, conditions and `expect` all ask here."""

from contextlib import suppress
from dataclasses import replace

from replay.base.errors import Conflict, NotFound, Unverified
from replay.evidence import thresholds
from replay.evidence.controls import shown_boxes
from replay.evidence.masks import fits_masks, has_mask
from replay.evidence.reconcile.check import reconcile
from replay.evidence.search.match import Match
from replay.evidence.search.written import written_matches
from replay.evidence.selectors.css import require_answer
from replay.evidence.selectors.select import find_all, label_fits, text_fits
from replay.evidence.selectors.target import Target, show
from replay.screen import Node, Rect, Screen


def visible(target: Target, screen: Screen) -> list[Match]:
    """Every match that nothing covers and that the pixels, if the screen has them, bear out."""
    shown = []
    for match in _drawn(target, screen) if target.image or target.ocr else _in_tree(target, screen):
        with suppress(Conflict):
            shown.append(reconcile(target, match, screen))
    return [match for match in shown if not is_sliver(match, screen)]


def is_hidden(node: Node, screen: Screen) -> bool:
    """Whether something covers the node, or the pixels show something else in its place."""
    box = shown_boxes(screen)[node]
    try:
        reconcile(Target(), Match(point=box.centre, box=box, node=node), screen)
    except Conflict:
        return True
    return False


def _in_tree(target: Target, screen: Screen) -> list[Match]:
    boxes = shown_boxes(screen)
    if not (found := find_all(target, screen)):
        require_answer(target, screen)
    return [Match(point=boxes[node].centre, box=boxes[node], node=node) for node in found]


def _drawn(target: Target, screen: Screen) -> list[Match]:
    if screen.pixels is None:
        raise Unverified(f"{show(target)} needs a screenshot, and there is none", pixels_may_help=True)
    try:
        return written_matches(target, screen, every=True)
    except NotFound:
        return []


def fits_message(target: Target, message: str) -> bool:
    """Whether the target has only a text or a label, and that fits a message with no node, such as a toast."""
    if target.label is not None and target == Target(label=target.label):
        return label_fits(target.label, message)
    if target.text is None or target != Target(text=target.text):
        return False
    is_masked = isinstance(target.text, str) and has_mask(target.text) and fits_masks(target.text, message)
    return is_masked or text_fits(target.text, message)


def is_sliver(match: Match, screen: Screen) -> bool:
    """Whether an edge cuts off so much of a labelled control that none of its words can be read."""
    node, box = match.node, match.box
    if node is None or not any(part.text or part.desc for part in node.walk()):
        return False
    thickness = min(box.width, box.height) / screen.dp
    if thickness < thresholds.HAIRLINE_DP:
        return True
    is_worded = any(part.text for part in node.walk()) or node.role in ("button", "view")
    is_cut = _is_cut(box, [screen.bounds, *(holder.bounds for holder in node.ancestors())])
    if not (is_cut and is_worded) or node.role == "field":
        return False
    if screen.pixels is None or screen.secure:
        return thickness < thresholds.LOWEST_LINE_DP and box.width > box.height
    from replay.evidence.reconcile.labels import shows_words

    return not shows_words(screen.pixels, node, box)


def _is_cut(box: Rect, holders: list[Rect]) -> bool:
    """Whether the box is a strip with just one long side on the edge of a holder.

    A wrapper shares both long sides, and cuts nothing.
    """
    if max(box.width, box.height) <= thresholds.WIDE_BOX * min(box.width, box.height):
        return False
    sides = ("top", "bottom") if box.width > box.height else ("left", "right")
    return any(sum(getattr(box, side) == getattr(holder, side) for side in sides) == 1 for holder in holders)


def literal(target: Target) -> Target:
    """The target without its recording, so that only its keys count, as an assertion needs.

    A drawn target keeps it, since nothing else identifies that.
    """
    return target if target.drawn else replace(target, recording=None)
