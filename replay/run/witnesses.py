"""What spares a step its second reading: signs that the first shows the target at rest, in pixels of its moment."""

from replay.evidence.match import Match
from replay.evidence.stability import is_ticking
from replay.evidence.target import Target
from replay.evidence.thresholds import conflicts as thresholds
from replay.evidence.vision.similarity import difference
from replay.screen import Node, Rect, Screen
from replay.screen.pixels import Pixels

_MOST_TEXTS_COMPARED = 6
# Far above what JPEG does to an unchanged region, and below the contrast of any readable text.
_REDRAWN = 48


def is_where_it_rested(target: Target, match: Match, screen: Screen, earlier: Screen | None) -> bool:
    """It is exactly where it was before the last action, or in the recording. A moving control is at neither place."""
    node, recording = match.node, target.recording
    if node and earlier and _has_in_place(earlier, node, screen):
        return True
    if recording is None:
        return False
    if node:
        return node.bounds.holds(recording.point) and _has_in_place(recording.screen, node, screen)
    then, now = recording.screen.pixels, screen.pixels
    if not (then and now and _frame(recording.screen) == _frame(screen)):
        return False
    return difference(now, match.box, then, match.box) <= thresholds.SAME_PATCH


def shows_the_news(
    pixels: Pixels, screen: Screen, earlier: Screen, touched: Rect | None, *, typed: bool = False
) -> bool:
    """The screenshot is not older than the tree: each text that is new in the tree has been drawn anew.

    The touched control proves nothing, since it lights up before its effect comes; nor does a clock. A text that
    was `typed` into it needs no proof: Android had set it before the screenshot was asked for.
    """
    from PIL import ImageChops

    if earlier.pixels is None or earlier.size != screen.size:
        return False
    known = {(node.text, node.bounds) for node in earlier.nodes}
    fresh = (node for node in screen.nodes if node.text and (node.text, node.bounds) not in known)
    boxes = (node.bounds.clip(screen.bounds) for node in fresh if not is_ticking(node.text))
    news = [box for box in boxes if not box.empty and not (touched and touched.overlaps(box))]
    for box in news[:: len(news) // _MOST_TEXTS_COMPARED + 1]:
        difference = ImageChops.difference(pixels.image.crop(box), earlier.pixels.image.crop(box))
        if not any(difference.convert("L").histogram()[_REDRAWN:]):
            return False
    return bool(news) or typed


def _has_in_place(witness: Screen, node: Node, screen: Screen) -> bool:
    same = (other for other in witness.nodes if other.bounds == node.bounds)
    return _frame(witness) == _frame(screen) and any(_identity(other) == _identity(node) for other in same)


def _identity(node: Node) -> object:
    return node.class_name, node.id, node.checked, node.enabled


def _frame(screen: Screen) -> object:
    return screen.size, screen.rotation, screen.keyboard
