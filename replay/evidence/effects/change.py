"""What one step, recorded or live, did to the texts of the page."""

from collections.abc import Collection
from functools import cached_property, lru_cache

from replay.evidence import thresholds
from replay.evidence.align import Alignment, Pairs, align
from replay.evidence.edges import Edges
from replay.evidence.effects.readings import is_navigation
from replay.evidence.masks import without_times
from replay.evidence.page import Item, page_of
from replay.evidence.rows import row_of, row_texts
from replay.evidence.text import words
from replay.evidence.touch import control_at
from replay.screen import Node, Point, Screen


class TextChanges:
    """The texts that came, went or changed between the screens before and after one step."""

    def __init__(self, before: Screen, after: Screen) -> None:
        self.before, self.after = page_of(before), page_of(after)

    @cached_property
    def pairs(self) -> Alignment:
        """The alignment of the texts before the step with those after it.

        The page behind a dialog counts as there before, so closing the dialog brings nothing new.
        """
        return align(self.before.all_items, self.after.items)

    @cached_property
    def same_page(self) -> bool:
        return not is_navigation(self.before.screen, self.after.screen)

    @cached_property
    def news(self) -> Collection[Item]:
        """The texts that the step brought: they were not there before or, on a new page, not in that place."""
        kept = {
            new for new, old in self.pairs.origins.items() if self.same_page or (old.id, old.box) == (new.id, new.box)
        }
        return dict.fromkeys(one for one in self.after.items if one not in kept)

    def is_carried(self, item: Item) -> bool:
        """Whether the page before this new one had the text too."""
        return not self.same_page and item.key in self.before.keys

    @cached_property
    def altered(self) -> Pairs:
        """For each text that replaced another in the same place, that other text. Empty on a new page."""
        return self.pairs.replacing if self.same_page else {}

    @cached_property
    def gone(self) -> list[Item]:
        """The texts that the top page has lost, without those that scrolled away or were replaced in place."""
        edges, fewer = Edges(self.before, self.after, self.pairs.same), self.before.keys - self.after.keys
        shown, pairs = set(self.before.items), self.pairs
        left = (
            one for one in pairs.old if one not in pairs.same and (one not in pairs.replaced or self._names_row(one))
        )
        return [
            one for one in left if one in shown and one.key in fewer and not (edges.beyond(one) or self._is_pushed(one))
        ]

    def is_scrolled_in(self, item: Item) -> bool:
        """Whether it lay beyond the edge before the step, if it was on the page at all."""
        return self.same_page and self._edges_before.beyond(item) is not None

    def is_tick(self, item: Item) -> bool:
        """Whether the text differs from the one it replaced only in a time, as a clock does.

        A field's value or a control does not count, so that a calendar that turns its page has changed.
        """
        old = self.pairs.replacing.get(item)
        is_passive = old is not None and not (item.is_value or (item.control and not item.feed))
        return is_passive and old is not None and without_times(old.text) == without_times(item.text)

    def was(self, item: Item, state: str) -> bool | None:
        """The state that the text had before the step, if it was there."""
        old = self.pairs.origins.get(item)
        return getattr(old, state) if old else None

    def has_changed(self, region: Collection[Node]) -> bool:
        """Whether a text has come into these nodes, has left them, or has moved among them."""
        items = [one for one in self.after.items if one.node in region]
        if any(one in self.news for one in items):
            return True
        olds = [self.pairs.origins[one] for one in items]
        moved = (
            max(abs(a - b) for a, b in zip(old.box[:2], new.box[:2], strict=True))
            for old, new in zip(olds, items, strict=True)
        )
        homes = {view for old in olds for view in self.before.views_of(old.node)[:1]}
        has_lost = any(not homes.isdisjoint(one.node.ancestors()) for one in self.pairs.lost)
        return has_lost or any(distance >= thresholds.MOVED for distance in moved)

    def _is_pushed(self, old: Item) -> bool:
        """Whether the text above it has moved so far down that it would be off the screen."""
        above = (one for one in self.pairs.same if one.box.bottom <= old.box.top)
        mate = max(above, key=lambda one: one.box.bottom, default=None) if self.same_page else None
        shift = self.pairs.same[mate].box.top - mate.box.top if mate else 0
        return shift > 0 and old.box.top + shift >= self.after.screen.size[1]

    def _names_row(self, old: Item) -> bool:
        """Whether the text is the name of its row, and what replaced it came from beyond the edge.

        Such a name counts as gone, since the next row slides into the place of one that has left.
        """
        return old.row_name == old.key and self.is_scrolled_in(self.pairs.replaced[old])

    @cached_property
    def _edges_before(self) -> Edges:
        """Tells which texts of the page after the step lay beyond the screen's edge before it."""
        return Edges(self.after, self.before, self.pairs.origins)


# The recorded change is asked about at every reading.
change_between = lru_cache(maxsize=4)(TextChanges)


def touched_names(screen: Screen, point: Point | None) -> tuple[str, str]:
    """What the touched control is called, and what its row is. Either is empty if there is no such text."""
    control = control_at(screen, point) if point else None
    if control is None:
        return "", ""
    in_row = row_texts(control.node, screen) if row_of(control.node, screen) or not control.labels else []
    own, row = (min(texts, key=lambda text: not words(text), default="") for texts in (control.labels, in_row))
    return own, row
