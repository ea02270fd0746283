"""How the statements of two screens pair up: the same, one in the place of another, lost or added."""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from replay.evidence.controls import is_in_web_page
from replay.evidence.effects.comparison import scroller_of
from replay.evidence.effects.statements import Statement
from replay.evidence.masks import ANY, as_pattern
from replay.evidence.select import text_fits
from replay.evidence.thresholds import effects as thresholds
from replay.screen import Node, Rect, Screen

Pairs = dict[Statement, Statement]


@dataclass(frozen=True)
class Difference:
    old: Sequence[Statement]
    new: Sequence[Statement]
    same: Pairs = field(default_factory=dict)
    replaced: Pairs = field(default_factory=dict)
    """Old statements, and the other words that stand in their place."""

    @property
    def lost(self) -> list[Statement]:
        return [one for one in self.old if one not in self.same and one not in self.replaced]

    @property
    def added(self) -> list[Statement]:
        taken = {*self.same.values(), *self.replaced.values()}
        return [one for one in self.new if one not in taken]

    def reversed(self) -> "Difference":
        same, replaced = ({new: old for old, new in pairs.items()} for pairs in (self.same, self.replaced))
        return Difference(self.new, self.old, same, replaced)


def difference(old: Sequence[Statement], new: Sequence[Statement]) -> Difference:
    found = Difference(old, new)
    # What a row says is not made good by another row, if both screens have both.
    rows = {one.row_name for one in old} & {one.row_name for one in new}

    def row(one: Statement) -> str:
        return one.row_name if one.row_name in rows and one.row_name != one.key else ""

    _pair(found, found.same, lambda one: (one.key, row(one), one.id, one.node.class_name, one.box.top))
    _pair(found, found.same, lambda one: (one.key, row(one), one.id, one.node.class_name))
    # Nor are other words under an id that names one place on both screens, by the old words elsewhere.
    places = _sole_ids(old) & _sole_ids(new)
    _pair(found, found.same, lambda one: (one.key, row(one), one.id if one.id in places else ""))
    _pair_secrets(found)
    _pair(found, found.replaced, lambda one: one.id if one.id in places else None)
    after = _preceding(old, {one: one for one in found.same}) | _preceding(new, found.reversed().same)
    _pair(found, found.replaced, lambda one: (after[one], one.id) if one.id else None)
    # A control whose id the other screen lacks is not renamed but gone, unless that screen has no ids.
    by_id = bool({one.id for one in old if one.id} & {one.id for one in new if one.id})

    def kind(one: Statement) -> Hashable:
        is_gone = by_id and one.id and one.control and not one.icon
        return None if is_gone else (after[one], one.control, one.icon, bool(one.feed), one.is_value)

    _pair(found, found.replaced, kind)
    return found


def is_out_of_view(statement: Statement, pairs: Difference, own: Screen, other: Screen) -> bool:
    """An old statement may be missing from the other screen only because that shows less of the page."""
    scale = other.dp / own.dp if own.density and other.density else min(other.size) / min(own.size)
    if _is_below_the_fold(statement, pairs, other, scale):
        return True
    if statement.scroller is None:
        from_bottom = (own.size[1] - statement.box.top) * scale
        return other.keyboard is not None and own.keyboard is None and from_bottom <= other.keyboard.height
    sideways = statement.scroller.bounds.height < thresholds.SIDEWAYS_SHAPE * statement.scroller.bounds.width

    def span(box: Rect) -> tuple[int, int]:
        return (box.left, box.right) if sideways else (box.top, box.bottom)

    placed = pairs.same | {old: new for old, new in pairs.replaced.items() if not old.feed}
    mates = [one for one in placed if one.scroller is statement.scroller and placed[one].scroller]
    cells = _cells(pairs.old, {statement.scroller})
    is_unfolded = not sideways and own.size != other.size and _is_grid(cells)
    is_unfolded &= not _is_grid(_cells(pairs.new, {placed[one].scroller for one in mates}))

    def place(one: Statement) -> tuple[int, int]:
        return _span_in_one_column(one, cells) if is_unfolded else span(one.box)

    start, end = place(statement)
    earlier = [one for one in mates if place(one)[0] <= start]
    later = [one for one in mates if place(one)[0] > start]
    if earlier and later:
        return False
    if not mates:
        outer = scroller_of(statement.scroller)
        if outer and is_out_of_view(replace(statement, scroller=outer), pairs, own, other):
            return True
        room = max((span(view)[1] - span(view)[0] for view in _views(pairs.new)), default=None)
        return room is not None and (end - span(statement.scroller.bounds)[0]) * scale * _growth(own, other) > room
    mate = min(earlier or later, key=lambda one: abs(place(one)[0] - start))
    twin = placed[mate]
    assert twin.scroller
    if not sideways and _shows_all_rows(twin.scroller, other):
        return False
    first, last = span(twin.scroller.bounds)
    growth = max(scale * _growth(own, other), twin.box.height / mate.box.height)
    if later:
        return span(twin.box)[0] - (place(mate)[0] - start) * growth < first
    if other.keyboard and not sideways:
        last = min(last, other.keyboard.top)
    rows = (one for one in pairs.added if one.scroller is twin.scroller and one.feed)
    is_pushed = any(span(one.box)[0] > span(twin.box)[0] for one in rows)
    return is_pushed or span(twin.box)[0] + (end - place(mate)[0]) * growth > last


def _is_below_the_fold(statement: Statement, pairs: Difference, other: Screen, scale: float) -> bool:
    """A web page is marked as scrolling only where it does not fit. What floats at its foot follows no text."""
    page = next((node for node in other.nodes if node.role == "web" and node.scrollable), None)
    box = statement.box
    if page is None or statement.scroller or not is_in_web_page(statement.node):
        return False
    follows = any(0 <= box.top - one.box.bottom <= box.height for one in pairs.old)
    last = max(pairs.same, key=lambda one: one.box.top, default=None)
    if not follows or last is None or last.box.top > box.top:
        return False
    return pairs.same[last].box.top + (box.bottom - last.box.top) * scale > page.bounds.bottom


def _cells(side: Sequence[Statement], views: Container[Node | None]) -> list[Rect]:
    return list(dict.fromkeys(one.row.bounds for one in side if one.row and one.scroller in views))


def _is_grid(cells: Sequence[Rect]) -> bool:
    return any(one.top == other.top and one.right <= other.left for one, other in pairwise(cells))


def _span_in_one_column(one: Statement, cells: Sequence[Rect]) -> tuple[int, int]:
    """Where it would stand if the cells of its grid were a list, as on a narrower screen."""
    own = one.row.bounds if one.row else one.box
    above = [cell for cell in cells if (cell.top, cell.left) < (own.top, own.left)]
    # Each cell that stood beside another now has a line of its own.
    pushed = sum(cell.height for cell in above) - sum(
        {cell.top: cell.height for cell in above if cell.top < own.top}.values()
    )
    return one.box.top + pushed, one.box.bottom + pushed


def _shows_all_rows(view: Node, screen: Screen) -> bool:
    """As a menu does. Flutter does not say that a list scrolls, but then the list runs to the edge."""
    scrolls = any(one.scrollable for one in (view, *view.ancestors()))
    return not (scrolls or screen.keyboard) and view.bounds.bottom < thresholds.SHORT_LIST_END * screen.size[1]


def _views(side: Sequence[Statement]) -> set[Rect]:
    return {one.scroller.bounds for one in side if one.scroller}


def _growth(own: Screen, other: Screen) -> float:
    """Text wraps on a narrower screen, so a page may grow."""
    return 1.0 if own.size == other.size and own.density == other.density else thresholds.REFLOW


def _pair(found: Difference, pairs: Pairs, place: Callable[[Statement], Hashable]) -> None:
    waiting: dict[Hashable, list[Statement]] = defaultdict(list)
    for one in reversed(found.added):
        waiting[place(one)].append(one)
    waiting.pop(None, None)
    for one in found.lost:
        if candidates := waiting.get(place(one)):
            pairs[one] = candidates.pop()


def _pair_secrets(found: Difference) -> None:
    """A recording has a mask where the live screen has the secret."""
    for one in (one for one in found.lost if ANY in one.key and one.says_something):
        if twin := next((other for other in found.added if text_fits(as_pattern(one.key), other.key)), None):
            found.same[one] = twin


def _sole_ids(side: Sequence[Statement]) -> set[str]:
    holders = defaultdict(list)
    for one in side:
        holders[one.id].append(one)
    return {name for name, ones in holders.items() if name and len(ones) == 1 and not ones[0].feed}


def _preceding(side: Sequence[Statement], landmarks: Pairs) -> dict[Statement, Statement | None]:
    """For each statement, the last one before it that both screens have, by its old self."""
    found: dict[Statement, Statement | None] = {}
    last = None
    for one in side:
        found[one] = last
        last = landmarks.get(one, last)
    return found
