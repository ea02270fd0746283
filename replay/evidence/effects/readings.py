"""How two readings of one device differ: whether at all, in what they name, and in where their lists stand."""

import re
from collections import Counter
from dataclasses import dataclass

from replay.base.text import normalise
from replay.evidence import thresholds
from replay.evidence.page import page_of
from replay.evidence.stability import is_advert, is_running
from replay.screen import Node, Point, Screen

Signature = tuple[str, str, str, bool, bool, bool]


@dataclass(frozen=True)
class Names:
    """The ids and labels that a screen has, wherever they stand and however often."""

    ids: frozenset[str]
    labels: frozenset[str]


def content(screen: Screen) -> list[Node]:
    """The page's nodes without those of its adverts, which change by themselves."""
    return screen.derived(_content)


def label_of(node: Node) -> str:
    """What the node says, be it a caption or a value. The digits of a time are left out, and so is a bare time."""
    text = normalise(node.text or node.desc or node.hint)
    return re.sub(r"[\d:]+", "", text).strip(" ./-") if is_running(text) else text


def names(screen: Screen) -> Names:
    return screen.derived(_names)


def signature(node: Node) -> Signature:
    return node.class_name, node.id, label_of(node), node.checked, node.selected, node.enabled


def tally(screen: Screen) -> Counter[Signature]:
    """How many nodes of each signature the page has."""
    return screen.derived(_tally)


def fresh_nodes(before: Screen, after: Screen) -> list[Node]:
    """The nodes after the step whose signature is more frequent than it was before."""
    gained = tally(after) - tally(before)
    return [node for node in content(after) if signature(node) in gained]


def is_navigation(before: Screen, after: Screen) -> bool:
    """Whether another page has replaced the first, or has been laid over it."""
    was, now = names(before), names(after)
    kept = len(was.ids & now.ids) + len(was.labels & now.labels)
    most = max(len(each.ids) + len(each.labels) for each in (was, now))
    return kept < thresholds.NAVIGATION_KEPT * most


def scroller_of(node: Node) -> Node | None:
    return next((holder for holder in node.ancestors() if holder.scrollable or holder.role == "list"), None)


def scroll_between(before: Screen, after: Screen) -> tuple[int, int] | None:
    """Which way the rows went, as signs across and down, if a list moved and nothing else happened."""
    was, now = before.derived(_anchors), after.derived(_anchors)
    shifts = Counter(_direction(was[key], now[key]) for key in was.keys() & now.keys())
    del shifts[0, 0]
    if len(shifts) != 1 or not only_lists_differ(before, after):
        return None
    direction = next(iter(shifts))
    # What scrolls in does so behind the rows that stayed. An inserted row pushes them from among them instead.
    stayed = [now[key] for key in was.keys() & now.keys() if _direction(was[key], now[key]) == direction]
    arrived = [node for key, node in now.items() if key not in was]
    last = min(_along(node, direction) for node in stayed)
    if any(_along(node, direction) > last + node.bounds.height for node in arrived):
        return None
    unmoved = (now[key] for key in was.keys() & now.keys() if _direction(was[key], now[key]) == (0, 0))
    return None if any(scroller_of(node) is scroller_of(stayed[0]) for node in unmoved) else direction


def only_lists_differ(before: Screen, after: Screen) -> bool:
    return before.derived(_frame) == after.derived(_frame)


def _content(screen: Screen) -> list[Node]:
    nodes = page_of(screen).nodes
    adverts = {part for node in nodes if is_advert(node, screen) for part in node.walk()}
    return [node for node in nodes if node not in adverts]


def _names(screen: Screen) -> Names:
    nodes = content(screen)
    ids = {node.id for node in nodes if node.id}
    return Names(frozenset(ids), frozenset(label.casefold() for label in map(label_of, nodes) if label))


def _tally(screen: Screen) -> Counter[Signature]:
    return Counter(map(signature, content(screen)))


def _frame(screen: Screen) -> Counter[Signature]:
    """The tally of the labelled nodes outside all lists."""
    return Counter(signature(node) for node in content(screen) if label_of(node) and not scroller_of(node))


def _anchors(screen: Screen) -> dict[Signature, Node]:
    """The labelled nodes in lists whose signature occurs only once."""
    counts = tally(screen)
    labelled = (node for node in content(screen) if label_of(node) and counts[signature(node)] == 1)
    return {signature(node): node for node in labelled if scroller_of(node)}


def _direction(was: Node, now: Node) -> tuple[int, int]:
    """Which way the node moved, as signs across and down.

    The edge of a list cuts a row short, so the side that moved further counts.
    """
    left, top, right, bottom = (new - old for old, new in zip(was.bounds, now.bounds, strict=True))
    across, down = max(left, right, key=abs), max(top, bottom, key=abs)
    if max(abs(across), abs(down)) < thresholds.MOVED:
        return 0, 0
    if abs(down) >= abs(across):
        return 0, 1 if down > 0 else -1
    return 1 if across > 0 else -1, 0


def _along(node: Node, direction: tuple[int, int]) -> int:
    x, y = node.bounds.centre
    return x * direction[0] + y * direction[1]


def changed(before: Screen, after: Screen, point: Point | None = None) -> bool:
    """Whether anything changed other than clocks, spinners, adverts, system bars and the keyboard.

    Given the point of the touch, and pixels on both screens, a redrawing there counts too.
    """
    if after.toast or _place(before) != _place(after) or _focus(after) not in (None, _focus(before)):
        return True
    if page_of(before).has_keyboard != page_of(after).has_keyboard:
        # The keyboard takes room from the app, so that rows leave as it comes and return as it goes.
        smaller, larger = (after, before) if page_of(after).has_keyboard else (before, after)
        return bool(tally(smaller) - tally(larger))
    if tally(before) != tally(after) or _has_moved(before, after):
        return True
    if point is None or before.pixels is None or after.pixels is None or before.secure or after.secure:
        return False
    from replay.evidence.effects.picture import redrawn

    return redrawn(before, after, point) is not None


def _place(screen: Screen) -> tuple[object, ...]:
    return page_of(screen).package, screen.activity, screen.rotation


def _focus(screen: Screen) -> tuple[str, int] | None:
    fields = [node for node in content(screen) if node.role == "field"]
    return next(((node.id, place) for place, node in enumerate(fields) if node.focused), None)


def _has_moved(before: Screen, after: Screen) -> bool:
    """Whether the same things stand in another order or at another height, or a list has scrolled.

    A shift sideways alone does not count, since a clock that widens causes that.
    """
    was, now = ([node for node in _by_window(screen) if label_of(node) or node.checkable] for screen in (before, after))
    for old, new in zip(was, now, strict=True):
        if (label_of(old), old.checked, old.selected) != (label_of(new), new.checked, new.selected):
            return True
        if abs(old.bounds.top - new.bounds.top) >= thresholds.MOVED:
            return True
    return scroll_between(before, after) is not None


def _by_window(screen: Screen) -> list[Node]:
    """The page's nodes with their windows in a fixed order, since a dump lists windows in any order."""
    shown = set(content(screen))
    roots = sorted(screen.roots, key=lambda root: (root.package, root.bounds))
    return [node for root in roots for node in root.walk() if node in shown]
