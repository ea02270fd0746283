"""Whether a swipe only scrolled, which is part of reaching a target and no step of its own."""

from collections import Counter
from dataclasses import replace

from replay.device.actions import Swipe
from replay.evidence.controls import shown_boxes
from replay.evidence.matching.labels import start_of
from replay.evidence.rows import scrollers, turns_pages
from replay.evidence.search.recorded import recorded_control
from replay.evidence.search.scrolling import is_wide_block
from replay.evidence.selectors.naming import selector_for
from replay.evidence.selectors.target import Target
from replay.evidence.system import is_system
from replay.record.touch.log import direction
from replay.scenario.steps import OPPOSITE, Direction
from replay.screen import Node, Screen

# Moving these changes what the app shows or holds, so the swipe is the point.
_NOT_LISTS = ("NumberPicker", "SeekBar", "Spinner", "Gallery")
_WIDEST_STRIP = 0.5


def scroll_of(swipe: Swipe, before: Screen, after: Screen) -> Direction | None:
    """Where the content that the swipe brought in lay; None if the swipe was no scroll."""
    way = direction(swipe.start, swipe.end)
    vertical = way in ("up", "down")
    boxes = shown_boxes(before)
    under = [node for node, box in boxes.items() if _scrolls(node, before) and box.holds(swipe.start)]
    under = [node for node in under if not is_system(node, before)]
    if not under or _is_no_list(under[-1]):
        return None
    for container in reversed(under):
        later = None if _is_no_list(container) else _same_container(container, after)
        sideways = _is_strip(container, before) or is_wide_block(container)
        if later and _scrolled(container, later, way, before) and (vertical or sideways):
            return OPPOSITE[way]
    return None


def anchor_for(target: Target) -> Target:
    """What a `scroll_to` names for this target. It has no snapshot and holds literally, so it has no key to spare.

    A long text is named by its first words: the rest may be cut off, or edited.
    """
    if target.recording and (control := recorded_control(target)):
        target = selector_for(control.node, target.recording.screen)
    starts = {key: start_of(text) for key in ("text", "desc", "row") if isinstance(text := getattr(target, key), str)}
    return replace(target, recording=None, **starts)  # type: ignore[arg-type]


def _scrolls(node: Node, screen: Screen) -> bool:
    return node in scrollers(screen) or node.role == "web"


def _is_no_list(node: Node) -> bool:
    """Whether the node turns pages, or is a chooser of values or a part of one."""
    return turns_pages(node) or any(part.class_name.endswith(_NOT_LISTS) for part in (node, node.parent) if part)


def _is_strip(container: Node, screen: Screen) -> bool:
    """Whether the container is low enough to scroll sideways. A tall one turns pages or dismisses rows."""
    return container.bounds.height < _WIDEST_STRIP * screen.size[1]


def _same_container(container: Node, screen: Screen) -> Node | None:
    kin = [
        node
        for node in screen.nodes
        if (node.class_name, node.resource_id) == (container.class_name, container.resource_id)
        and _scrolls(node, screen)
        and node.bounds.overlaps(container.bounds)
    ]
    return min(kin, key=lambda node: abs(node.bounds.area - container.bounds.area), default=None)


def _scrolled(container: Node, later: Node, way: str, screen: Screen) -> bool:
    old, new = _landmarks(container), _landmarks(later)
    shared = old.keys() & new.keys()
    axis = 1 if way in ("up", "down") else 0
    sign = 1 if way in ("down", "right") else -1
    shifts = [sign * (new[name].bounds.centre[axis] - old[name].bounds.centre[axis]) for name in shared]
    moved = sum(shift > 0 for shift in shifts)
    # A header and a side bar that stick may outnumber what moves. Then texts leave at one edge and come at the other.
    has_passed = axis and moved > 1 and min(shifts) == 0 and old.keys() - shared and new.keys() - shared
    if moved * 2 > len(shifts) or has_passed:
        return True
    if not shared:
        # A fling leaves nothing of the first view. A page that was turned sideways does not either.
        return bool(axis) or container.bounds.height < _WIDEST_STRIP * screen.size[1] / 2
    # Nothing moved. Pulling up at the end of a list does nothing; pulling down may refresh it.
    return way == "up" or (way == "down" and old.keys() == new.keys() and not _refreshes(container))


def _refreshes(container: Node) -> bool:
    return any("refresh" in (node.class_name + node.id).casefold() for node in (container, *container.ancestors()))


def _landmarks(container: Node) -> dict[tuple[str, str], Node]:
    named = [node for node in container.walk() if (node.text or node.desc) and not node.bounds.empty]
    counts = Counter((node.text, node.desc) for node in named)
    return {(node.text, node.desc): node for node in named if counts[node.text, node.desc] == 1}
