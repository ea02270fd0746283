"""Whether a switch is drawn in the state that the tree gives it."""

import cv2

from replay.evidence import thresholds
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.picture import changed_box
from replay.evidence.reconcile.shown import PixelCheck, ShownControl
from replay.evidence.vision import foreground
from replay.evidence.vision.similarity import difference
from replay.screen import Node, Point, Rect, Screen


def check_switch(live: ShownControl, looks: Transition) -> PixelCheck:
    """A problem if the switch plainly has the recorded look of its other state.

    Under another theme neither look matches, and that is no problem.
    """
    before, after = looks.before.pixels, looks.after.pixels
    flipped = _flipped(looks)
    if before is None or after is None or flipped is None:
        return PixelCheck()
    was, now = flipped
    switch = next((node for node in live.node.walk() if node.checkable and node.role == was.role), None)
    if switch is None:
        return PixelCheck()
    pictures = {was.checked: (before, was.bounds), now.checked: (after, now.bounds)}
    if difference(*pictures[True], *pictures[False]) < thresholds.SWITCH_LOOKS_APART:
        return PixelCheck()
    claimed = difference(live.pixels, switch.bounds, *pictures[switch.checked])
    opposite = difference(live.pixels, switch.bounds, *pictures[not switch.checked])
    if opposite <= thresholds.SAME_PATCH and claimed >= thresholds.SWITCH_LOOKS_APART:
        state, drawn = ("on", "off") if switch.checked else ("off", "on")
        return PixelCheck(f"is {state} in the tree, but is drawn {drawn}", f"the look that it had when it was {drawn}")
    return PixelCheck()


def drawn_state(screen: Screen, point: Point, looks: Transition) -> bool | None:
    """Whether a switch with no node is on, by the part that the recorded touch redrew. None if it has neither look."""
    flipped = _flipped(looks)
    tick = changed_box(looks.before, looks.after, flipped[0].bounds) if flipped else None
    if not (flipped and tick and looks.point and screen.pixels):
        return None
    # An empty box is as blank as the page around it, so its outline must be part of the look.
    tick = tick.grow(round(thresholds.SWITCH_OUTLINE_DP * looks.before.dp)).clip(looks.before.bounds)
    scale, (x, y) = screen.dp / looks.before.dp, looks.point
    edges = zip(tick, (x, y, x, y), point * 2, strict=True)
    place = Rect(*(round(now + (edge - then) * scale) for edge, then, now in edges))
    around = foreground.crop(screen.pixels, place.grow(round(thresholds.SWITCH_SHIFT_DP * screen.dp)))
    if around.shape[0] < place.height or around.shape[1] < place.width:
        return None
    fitting = []
    for node, recorded in zip(flipped, (looks.before.pixels, looks.after.pixels), strict=True):
        assert recorded
        look = cv2.resize(foreground.crop(recorded, tick), (place.width, place.height), interpolation=cv2.INTER_AREA)
        error = (max(0.0, float(cv2.matchTemplate(around, look, cv2.TM_SQDIFF).min())) / look.size) ** 0.5
        fitting.append((error, float(look.std(axis=(0, 1)).mean()), node.checked))
    (nearer, from_blank, checked), (further, _, _) = sorted(fitting)
    return checked if nearer < min(thresholds.SWITCH_NEARER * further, from_blank) else None


def _flipped(looks: Transition) -> tuple[Node, Node] | None:
    """The switch that the recorded touch turned, before and after."""
    after = {(node.bounds, node.resource_id): node for node in looks.after.nodes if node.checkable}
    pairs = [
        (node, other)
        for node in looks.before.nodes
        if node.checkable and (other := after.get((node.bounds, node.resource_id))) and other.checked != node.checked
    ]
    if looks.point:
        y = looks.point[1]
        pairs.sort(key=lambda pair: abs(pair[0].bounds.centre[1] - y))
    return pairs[0] if pairs else None
