"""Whether scrolling may free a control that something lies over."""

from replay.base.errors import Refusal
from replay.evidence.controls import controls, shown_boxes
from replay.evidence.rows import scrollers
from replay.evidence.search.locate import resolve
from replay.evidence.search.scrolling import Scroll, axis_of
from replay.evidence.selectors.target import Target
from replay.evidence.visible import is_hidden
from replay.screen import Node, Screen


def way_out(target: Target, screen: Screen) -> Scroll | None:
    """The scroll that would move a covered control to a free part of its list. None if that would not help.

    Floating buttons and sticky bars stand at the ends of a list, so the control goes to the middle or, if it is there
    already, to where it was recorded. A dialog or a scrim covers those places as well.
    """
    try:
        match = resolve(target, screen)
    except Refusal:
        return None
    boxes = shown_boxes(screen)
    holders = (node for node in match.node.ancestors() if node in scrollers(screen)) if match.node else ()
    holder = next((node for node in holders if node in boxes and axis_of(node, screen) == "vertical"), None)
    if holder is None:
        return None
    view = boxes[holder]
    now, goal = match.box.centre[1], view.centre[1]
    if 4 * abs(now - goal) < view.height:
        recording = target.recording
        goal = recording.point[1] * screen.size[1] // recording.screen.size[1] if recording else now
    if abs(now - goal) <= match.box.height or not _shows_at(goal, holder, screen):
        return None
    return Scroll(holder, view, "vertical", forward=now > goal)


def _shows_at(height: int, holder: Node, screen: Screen) -> bool:
    inside = set(holder.walk())
    labelled = (control for control in controls(screen) if control.labels and control.node in inside)
    nearest = min(labelled, key=lambda control: abs(control.box.centre[1] - height), default=None)
    return nearest is not None and not is_hidden(nearest.node, screen)
