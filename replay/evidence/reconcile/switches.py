"""Whether a switch is drawn in the state that the tree gives it."""

from replay.evidence.effects.effect import Transition
from replay.evidence.reconcile.shown import PixelCheck, ShownControl
from replay.evidence.thresholds import conflicts as thresholds
from replay.evidence.vision.similarity import difference
from replay.screen import Node, Rect


def check_switch(live: ShownControl, looks: Transition) -> PixelCheck:
    """Only a plain match with the other state's recorded look counts: under another theme neither matches."""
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
        pairs.sort(key=lambda pair: _distance(pair[0].bounds, y))
    return pairs[0] if pairs else None


def _distance(box: Rect, y: int) -> int:
    return abs(box.centre[1] - y)
