"""The part of a step's outcome that the tree does not describe."""

import re
from itertools import islice

from replay.evidence.effects.conditions import Conditions
from replay.evidence.effects.effect import Effect
from replay.evidence.effects.findings import Findings
from replay.evidence.effects.noise import showing
from replay.evidence.effects.statements import top_page
from replay.evidence.touch import canvases
from replay.screen import Node, Rect, Screen

# What these draw is live content, like the rows of a feed, or begins at today's date.
_LIVE_CONTENT = re.compile("map|video|player|camera|preview|chart|graph|calendar|picker", re.IGNORECASE)


def recorded_surface(effect: Effect) -> Rect | None:
    """Where the recorded outcome may have drawn words, other than by a touch on a canvas."""
    after = effect.recording.after if effect and effect.recording and not (effect.pixels or effect.app) else None
    return _surface(after, effect) if after and after.pixels and not after.secure else None


def check_surface(effect: Effect, conditions: Conditions, found: Findings) -> bool:
    """True if pixels were compared."""
    mine, live = recorded_surface(effect), conditions.live.after
    if mine is None:
        return False
    if live.pixels is None or live.secure:
        found.skipped.append("what is only drawn, since there is no screenshot")
        return False
    if (theirs := _surface(live, effect)) is None:
        return False
    from replay.evidence.effects.drawn import check_drawn_page

    check_drawn_page(conditions, mine, theirs, effect.varies, found)
    return True


def _surface(screen: Screen, effect: Effect) -> Rect | None:
    """The largest that has no words of the tree's over it. A backdrop shows the page behind a dialog."""
    varying = {part for target in effect.varies for node in showing(target, screen) for part in node.walk()}
    pages = (one for one in canvases(screen) if one.node.role == "web" or not one.node.clickable)
    boxes = [
        one.box
        for one in pages
        if not (one.node in varying or _shows_live_content(one.node))
        and not any(one.box.contains(text.box) and text.node is not one.node for text in top_page(screen))
    ]
    return max(boxes, key=lambda box: box.area, default=None)


def _shows_live_content(node: Node) -> bool:
    """The surface is often an inner part of the widget that has the name."""
    return any(_LIVE_CONTENT.search(one.id + one.class_name + one.desc) for one in (node, *islice(node.ancestors(), 2)))
