"""When one reading is enough: it shows the target at rest, and its screenshot is as new as its tree."""

from collections.abc import Callable

from replay.evidence import thresholds
from replay.evidence.search.match import Match
from replay.evidence.selectors.target import Recording, Target
from replay.evidence.stability import is_running
from replay.scenario.steps import DoubleTap, LongPress, Press, Step, Tap
from replay.screen import Node, Rect, Screen
from replay.screen.pixels import Pixels

_MOST_TEXTS_COMPARED = 6
# Far above what JPEG does to an unchanged region, and below the contrast of any readable text.
_REDRAWN = 48


def is_where_it_rested(target: Target, match: Match, screen: Screen, earlier: Screen | None) -> bool:
    """Whether the target is where it was before the last action, or in the recording. A moving one is at neither."""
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
    from replay.evidence.vision.similarity import difference

    return difference(now, match.box, then, match.box) <= thresholds.SAME_PATCH


def changed_boxes(screen: Screen, earlier: Screen, touched: Rect | None) -> list[Rect]:
    """Where the tree has texts that are new or, failing that, where it has lost labels, such as a keyboard's keys.

    The touched control proves nothing, since it lights up before its effect comes; nor does a clock.
    """

    def only_in(one: Screen, other: Screen, label: Callable[[Node], str]) -> list[Rect]:
        known = {(label(node), node.bounds) for node in other.nodes}
        own = (node for node in one.nodes if label(node) and (label(node), node.bounds) not in known)
        boxes = (node.bounds.clip(screen.bounds) for node in own if not is_running(label(node)))
        return [box for box in boxes if not box.empty and not (touched and touched.overlaps(box))]

    fresh = only_in(screen, earlier, lambda node: node.text)
    return fresh or only_in(earlier, screen, lambda node: node.text or node.desc)


def is_redrawn_at(pixels: Pixels, earlier: Pixels, boxes: list[Rect]) -> bool:
    """Whether these boxes (a sample, if many) differ from the earlier screenshot, so this one is as new as the tree."""
    from PIL import ImageChops

    compared = boxes[:: len(boxes) // _MOST_TEXTS_COMPARED + 1]
    differences = (ImageChops.difference(pixels.image.crop(box), earlier.image.crop(box)) for box in compared)
    return pixels.size == earlier.size and all(any(each.convert("L").histogram()[_REDRAWN:]) for each in differences)


def shows_the_recording(
    pixels: Pixels, screen: Screen, recording: Recording, box: Rect, earlier: Pixels | None
) -> bool:
    """Whether the box is drawn as it was when the next step was recorded, and was not before the last action.

    It proves a screenshot current where the tree has no new text: a control that only lights up looks like neither.
    """
    then = recording.screen.pixels
    if then is None or _frame(recording.screen) != _frame(screen) or (earlier and earlier.size != then.size):
        return False
    from replay.evidence.vision.similarity import difference

    was_so = earlier is not None and difference(earlier, box, then, box) <= thresholds.SAME_PATCH
    return not was_so and difference(pixels, box, then, box) <= thresholds.SAME_PATCH


def text_to_await(step: Step, before: Screen) -> str | None:
    """A text that the recorded step brought, word for word, and that this screen lacks.

    It is the middle one, since a page's title comes before its content, and its end may lie beyond the edge.
    """
    recorded = step.recording if isinstance(step, Tap | DoubleTap | LongPress | Press) else None
    if recorded is None or recorded.outcome is None or any(node.web for node in before.nodes):
        return None  # The phone cannot look for a text that only DevTools tells.
    now, then = ({node.text for node in screen.nodes if node.text} for screen in (before, recorded.before))
    if 2 * len(now & then) < min(len(now), len(then)):
        return None  # The app speaks another language.
    lines = {line.text for line in (*recorded.outcome.key, *recorded.outcome.shows)} - now
    brought = [node.text for node in recorded.after.nodes if node.text in lines]
    return brought[len(brought) // 2] if brought else None


def _has_in_place(witness: Screen, node: Node, screen: Screen) -> bool:
    same = (other for other in witness.nodes if other.bounds == node.bounds)
    return _frame(witness) == _frame(screen) and any(_identity(other) == _identity(node) for other in same)


def _identity(node: Node) -> object:
    return node.class_name, node.id, node.checked, node.enabled


def _frame(screen: Screen) -> object:
    return screen.size, screen.rotation, screen.keyboard
