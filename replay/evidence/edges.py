"""Whether a text of one page lies beyond the edge of another, which shows a different part of the same content."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from replay.evidence import thresholds
from replay.evidence.align import Pairs
from replay.evidence.page import Item, Page
from replay.evidence.rows import scrollers
from replay.evidence.search.scrolling import Axis, axis_of, span_of
from replay.screen import Node

Direction = Literal["up", "down", "left", "right"]

_WAYS: dict[Axis, tuple[Direction, Direction]] = {"vertical": ("up", "down"), "horizontal": ("left", "right")}


@dataclass(frozen=True, slots=True)
class Beyond:
    """Where the other page would have to be scrolled."""

    view: Node | None
    """None if no scrolling would help, as under the keyboard."""
    direction: Direction


@dataclass(frozen=True)
class Edges:
    """Tells where a text of the `own` page would stand on the `other` page.

    It reckons from `twins`, the texts of the own page that the other shows too.
    """

    own: Page
    other: Page
    twins: Pairs

    def beyond(self, item: Item) -> Beyond | None:
        """Where to scroll the other page for the text. None if it would be in view there, if that page had it.

        Equal texts cannot be told apart, so any one of them that lies beyond the edge will do.
        """
        if item.key not in self._found:
            alike = (one for one in self.own.items if one.key == item.key and one.node is not item.node)
            self._found[item.key] = next(filter(None, map(self._beyond, alike)), None)
        return self._beyond(item) or self._found[item.key]

    @cached_property
    def _found(self) -> dict[str, Beyond | None]:
        return {}

    @cached_property
    def _marks(self) -> Pairs:
        """The twins whose text each page has only once, or else all. A repeated text may be paired wrongly."""
        own, other = (Counter(one.key for one in side.items if not one.icon) for side in (self.own, self.other))
        sure = {one: twin for one, twin in self.twins.items() if own[one.key] <= 1 and other[twin.key] <= 1}
        return sure or self.twins

    def _beyond(self, item: Item) -> Beyond | None:
        side = self._side_passed(item)
        for view in self.own.views_of(item.node):
            for axis in _WAYS:
                if (axis == "horizontal" or not side) and (found := self._beyond_view(item, view, axis)):
                    return found
        if side:
            return Beyond(None, side)
        keyboard = self.other.screen.keyboard
        from_foot = (self.own.screen.size[1] - item.box.centre[1]) * self._scale
        is_hidden = keyboard and not self.own.screen.keyboard and from_foot <= self.other.screen.size[1] - keyboard.top
        return Beyond(None, "down") if is_hidden else None

    def _side_passed(self, item: Item) -> Direction | None:
        """The side at which the text would run off the other, narrower screen, or None.

        A table or a line may do so although nothing is marked as scrolling that way.
        """
        width, box = self.other.screen.size[0], item.box
        if self.own.screen.size[0] * self._scale <= width:
            return None
        level = [one for one in self._marks if one.box.is_level_with(box)]
        left = max((one for one in level if one.box.right <= box.left + 1), key=lambda one: one.box.right, default=None)
        if left and self._marks[left].box.left + (box.centre[0] - left.box.left) * self._scale >= width:
            return "right"
        right = min((one for one in level if one.box.left >= box.right - 1), key=lambda one: one.box.left, default=None)
        if right and self._marks[right].box.right - (right.box.right - box.centre[0]) * self._scale <= 0:
            return "left"
        return None

    def below(self) -> Beyond | None:
        """The way down the largest vertical list, or None. A text whose place is unknown is looked for there."""
        upright = (view for view, axis in self._scrolling.items() if axis == "vertical")
        view = max(upright, key=lambda one: one.bounds.area, default=None)
        return Beyond(view, "down") if view else None

    def _beyond_view(self, item: Item, view: Node, axis: Axis) -> Beyond | None:
        """Where to scroll the view's counterpart along this axis, reckoned from the nearest twins in it."""
        start, end = span_of(item.box, axis)
        mates = [(one, home) for one in self._nearest(item, view) if (home := self._home(one, view, axis))]
        if not mates:
            return self._beyond_unknown_view(item, view) if axis == "vertical" else None
        if axis == "vertical" and all(self._is_half_empty(home) for _, home in mates):
            return None
        if axis == "vertical" and (found := self._beyond_rows(item, [one for one, _ in mates], mates[0][1])):
            return found
        if axis == "horizontal":
            mates = [pair for pair in mates if pair[0].box.is_level_with(item.box)] or mates
        earlier = [pair for pair in mates if span_of(pair[0].box, axis)[0] <= start]
        later = [pair for pair in mates if span_of(pair[0].box, axis)[0] > start]
        for side, (near, far) in enumerate(((later, earlier), (earlier, later))):
            # A text between two that both pages show is in view, unless the far one is a bar that sticks to the edge.
            if not near or not all(self._sticks(one, view, home, axis, side) for one, home in far):
                continue
            mate, home = min(near, key=lambda pair: (abs(span_of(pair[0].box, axis)[0] - start), -pair[0].box.bottom))
            (first, last), twin = self._room(home, axis), span_of(self._marks[mate].box, axis)
            was = span_of(mate.box, axis)
            if side == 0 and twin[1] - (was[1] - (start if self._is_resized else end - 1)) * self._growth <= first:
                return Beyond(home, _WAYS[axis][0])
            foot = max(twin[0] + (start - was[0]) * self._growth, twin[1] + (start - was[1]) * self._growth)
            if side == 1 and foot + ((end - start) * self._growth if self._is_resized else 1) >= last:
                return Beyond(home, _WAYS[axis][1])
        return None

    def _beyond_rows(self, item: Item, mates: list[Item], home: Node) -> Beyond | None:
        """Where to scroll for a row that comes before or after all the rows like it that both pages show.

        A grid has more columns on a wider screen. Its cells then keep their order, but not their distances.
        """
        if (row := item.row) is None or not self._is_resized:
            return None
        pairs = ((one.row, self._marks[one].row) for one in mates)
        kind = row.class_name, row.id
        shown = {own.order: twin.bounds for own, twin in pairs if own and twin and (own.class_name, own.id) == kind}
        top, bottom = self._room(home, "vertical")
        if shown and row.order > max(shown):
            foot = shown[max(shown)].bottom + (item.box.bottom - row.bounds.top) * self._scale
            return Beyond(home, "down") if foot >= bottom else None
        if shown and row.order < min(shown):
            head = shown[min(shown)].top - (row.bounds.bottom - item.box.top) * self._scale
            return Beyond(home, "up") if head <= top else None
        return None

    def _is_half_empty(self, home: Node) -> bool:
        """Whether the view's content ends in its upper half.

        It then has nothing beyond its edges: a longer page would fill it, however far it was scrolled.
        """
        first, last = self._room(home, "vertical")
        if home not in self._ends:
            parts = (node for node in home.walk() if not node.children and node is not home)
            self._ends[home] = max((node.bounds.bottom for node in parts), default=first)
        return 2 * (self._ends[home] - first) < last - first and home.role != "web"

    @cached_property
    def _ends(self) -> dict[Node, int]:
        return {}

    def _beyond_unknown_view(self, item: Item, view: Node) -> Beyond | None:
        """As `_beyond_view`, reckoned from the view's top, since the two pages share no text in it."""
        homes = [one for one in self._scrolling if axis_of(one, self.other.screen) == "vertical"]
        home = max(homes, key=lambda one: (one.id == view.id, one.bounds.area), default=None)
        if home is None or self._nearest(item, view) or view is not self.own.views_of(item.node)[-1]:
            return None
        first, last = self._room(home, "vertical")
        return Beyond(home, "down") if first + (item.box.bottom - view.bounds.top) * self._growth > last else None

    def _sticks(self, one: Item, view: Node, home: Node, axis: Axis, side: int) -> bool:
        """Whether the text is as far from that end of its view on both pages, as a sticky bar is."""
        own = abs(span_of(one.box, axis)[side] - span_of(view.bounds, axis)[side])
        other = abs(span_of(self._marks[one].box, axis)[side] - span_of(home.bounds, axis)[side])
        return abs(own * self._scale - other) <= thresholds.STICKY_DP * self.other.screen.dp

    def _nearest(self, item: Item, view: Node) -> list[Item]:
        """The marks in the smallest container around the text, up to the view, that has any.

        Those further out may be on a page behind a sheet, and tell nothing.
        """
        for holder in item.node.ancestors():
            if (marks := self._marks_in.get(holder)) or holder is view:
                return marks or []
        return []

    @cached_property
    def _marks_in(self) -> dict[Node, list[Item]]:
        found: dict[Node, list[Item]] = {}
        for one in self._marks:
            for holder in one.node.ancestors():
                found.setdefault(holder, []).append(one)
        return found

    def _home(self, mate: Item, view: Node, axis: Axis) -> Node | None:
        """The container on the other page that scrolls the view's counterpart along this axis.

        Lists inside the view are passed over.
        """
        views = self.other.views_of(self._marks[mate].node)
        inner = min(self.own.views_of(mate.node).index(view), max(len(views) - 1, 0))
        return next((one for one in views[inner:] if self._scrolling.get(one) == axis), None)

    @cached_property
    def _scrolling(self) -> dict[Node, Axis]:
        screen = self.other.screen
        under_keyboard = (node for node in self.other.nodes if screen.keyboard and node.role in ("list", "web"))
        return {view: axis_of(view, screen) for view in (*scrollers(screen), *under_keyboard)}

    def _room(self, home: Node, axis: Axis) -> tuple[int, int]:
        screen = self.other.screen
        first, last = span_of(home.bounds.clip(screen.bounds), axis)
        return first, min(last, screen.keyboard.top) if screen.keyboard and axis == "vertical" else last

    @cached_property
    def _scale(self) -> float:
        """The other screen's pixels to one of the own screen's."""
        own, other = self.own.screen, self.other.screen
        return other.dp / own.dp if own.density and other.density else min(other.size) / min(own.size)

    @cached_property
    def _is_resized(self) -> bool:
        """Whether the screen, the font size or the language differs, so that texts may wrap in other places."""
        own, other = self.own.screen, self.other.screen
        grown = sum(abs(one.box.height - twin.box.height) > thresholds.MOVED for one, twin in self._marks.items())
        return (own.size, own.density) != (other.size, other.density) or 3 * grown > len(self._marks)

    @property
    def _growth(self) -> float:
        return self._scale * (thresholds.REFLOW if self._is_resized else 1)
