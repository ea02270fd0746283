"""The search by pixels in the parts of a screen that have no nodes. It never overrules a node that is there."""

from dataclasses import replace

from replay.base.errors import NotFound, Refusal
from replay.evidence import thresholds
from replay.evidence.compare import compare, squeezed
from replay.evidence.controls import Control, controls
from replay.evidence.matching.features import index_of
from replay.evidence.page import page_of
from replay.evidence.search.match import Match
from replay.evidence.search.written import region_of
from replay.evidence.selectors.describe import touched_control
from replay.evidence.selectors.naming import candidate
from replay.evidence.selectors.target import Recording, Target, show
from replay.evidence.system import is_system
from replay.evidence.touch import canvases, control_at, is_surface
from replay.screen import Rect, Screen


def find_drawn(target: Target, recording: Recording, screen: Screen) -> Match:
    """The live match for a spot that the recorded tree had no node for. Raises NotFound or Ambiguous."""
    from replay.evidence.vision.search import find_recorded

    region = _region(target, screen)
    match = find_recorded(recording, screen, within=region)
    control = control_at(screen, match.point)
    is_another = control is not None and control.box != region and not is_surface(control, screen)
    if control and is_another and touched_control(recording.screen, recording.point):
        # The recorded words were drawn over a control, so these may be too, unless they are the control's own.
        is_another = is_told_at(target.drawn or "", screen, match.box)
    elif control and is_another:
        is_another = _is_known(control, recording.screen, screen)
    if control and is_another:
        raise NotFound(
            f"{show(target)} is not on the screen",
            seen="a like picture, but the tree says that it is another control",
            candidates=[candidate(control.node, screen, match.explanation)],
        )
    return match


def is_told_at(drawn: str, screen: Screen, box: Rect) -> bool:
    """Whether a node at the box has these drawn words, more than them, or a part of them.

    OCR reads a checkbox with its label, and a link with the sentence around it.
    """
    control, read = control_at(screen, box.centre), squeezed(drawn, drawn=True)
    items = page_of(screen).all_items
    near = [one.text for one in items if one.box.overlaps(box) or (control and one.node in control.parts)]
    verdicts = (compare(text, form, drawn=True).verdict for text in near for form in (drawn, f"…{drawn}…"))
    parts = (squeezed(text, drawn=True) for text in near)
    return any(verdict != "different" for verdict in verdicts) or any(len(one) > 1 and one in read for one in parts)


def find_in_new_gap(recording: Recording, control: Control, screen: Screen) -> Match | None:
    """The match by pixels for a control that was a node, on a live surface that has none. Else None.

    A WebView that does not publish its page is such a surface.
    """
    if screen.pixels is None or recording.screen.pixels is None:
        return None
    for gap in new_gaps(recording.screen, screen)[:1]:
        from replay.evidence.vision.search import find_recorded

        try:
            match = find_recorded(recording, screen, box=control.box, within=gap.box)
        except Refusal:
            return None
        if control_at(screen, match.point) is gap:
            return replace(match, drift=True, explanation=f"the tree has nothing there now; {match.explanation}")
    return None


def new_gaps(recorded: Screen, live: Screen) -> list[Control]:
    """The live screen's large surfaces, if the recorded one had none."""
    return [] if _gaps(recorded) else _gaps(live)


def _gaps(screen: Screen) -> list[Control]:
    least = thresholds.CANVAS_SHARE * screen.bounds.area
    # A backdrop has the page's controls over it.
    return [
        gap
        for gap in canvases(screen)
        if gap.box.area > least
        and not any(
            gap.box.contains(other.control.box) for other in index_of(screen).informative if other.control is not gap
        )
    ]


def _region(target: Target, screen: Screen) -> Rect | None:
    """The box of the surface to search, or None for the whole screen.

    A build without ids no longer names the surface, and Compose gives a canvas no node at all.
    """
    try:
        return region_of(target.within, screen)
    except NotFound:
        surfaces = [control for control in controls(screen) if is_surface(control, screen)]
        nameless = [control.box for control in surfaces if not control.node.id and not is_system(control.node, screen)]
        if nameless:
            return max(nameless, key=lambda box: box.area)
        if any(node.id and not node.resource_id.startswith("android:") for node in page_of(screen).nodes):
            raise
        return None


def _is_known(control: Control, recorded: Screen, live: Screen) -> bool:
    """Whether the live control is Android's own, or one that the recorded screen had too."""
    old, member = index_of(recorded), index_of(live).of[control]
    return (
        member.system or member.name in old.by_label or (member.id in old.by_id and member in member.index.informative)
    )
