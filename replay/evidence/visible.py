"""What a user can see of a selector. Assertions, conditions and `expect` all ask here."""

from contextlib import suppress

from replay.base.errors import Conflict, NotFound, Unverified
from replay.evidence.controls import shown_boxes
from replay.evidence.match import Match
from replay.evidence.reconcile.check import reconcile
from replay.evidence.select import find_all
from replay.evidence.show import show
from replay.evidence.target import Target
from replay.evidence.written import written_matches
from replay.screen import Screen


def visible(target: Target, screen: Screen) -> list[Match]:
    """Every match that nothing covers and that the pixels, if the screen has them, bear out."""
    shown = []
    for match in _drawn(target, screen) if target.image or target.ocr else _in_tree(target, screen):
        with suppress(Conflict):
            shown.append(reconcile(target, match, screen))
    return shown


def _in_tree(target: Target, screen: Screen) -> list[Match]:
    boxes = shown_boxes(screen)
    return [Match(point=boxes[node].centre, box=boxes[node], node=node) for node in find_all(target, screen)]


def _drawn(target: Target, screen: Screen) -> list[Match]:
    if screen.pixels is None:
        raise Unverified(f"{show(target)} needs a screenshot, and there is none", pixels_may_help=True)
    try:
        return written_matches(target, screen, every=True)
    except NotFound:
        return []
