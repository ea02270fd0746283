"""A live step's outcome beside the recorded one: which statements pair up, and what each is to the step."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from replay.evidence.effects.conditions import Conditions
from replay.evidence.effects.difference import Difference, difference, is_out_of_view
from replay.evidence.effects.parts import Change, Kind
from replay.evidence.effects.statements import Statement, key_of, top_page
from replay.evidence.effects.varying import Varying
from replay.evidence.thresholds import effects as thresholds
from replay.screen import Node


@dataclass(frozen=True)
class Outcome:
    conditions: Conditions
    varying: Varying
    other_row: bool = False
    """The step asks for another row than it was recorded on, as by a variable."""

    @cached_property
    def recorded(self) -> Change:
        return Change(self.conditions.recorded)

    @cached_property
    def live(self) -> Change:
        return Change(self.conditions.live)

    @cached_property
    def expected(self) -> dict[Statement, Statement]:
        """Each recorded statement as it should read after this run's input, with its recorded self."""
        shown = {one.key for one in top_page(self.live.step.after)}
        expected = {}
        for one in self.recorded.pairs.new:
            text = self.conditions.with_inputs(one.text)
            is_rewritten = text != one.text and (self.recorded.echoed(one) or one.key not in shown)
            expected[self._in_live_row(replace(one, text=text, key=key_of(text)) if is_rewritten else one, one)] = one
        return expected

    def _in_live_row(self, one: Statement, original: Statement) -> Statement:
        """What the step brought to the recorded row must come to the row that this run touched."""
        if not (self.other_row and one.row and one.row is self.recorded.touched_row and original in self.recorded.news):
            return one
        names = (new.row_name for new in self.live.pairs.new if new.row and new.row is self.live.touched_row)
        return replace(one, row_name=next(names, one.row_name))

    @cached_property
    def pairs(self) -> Difference:
        """From what the page should say to what it says."""
        return difference(list(self.expected), top_page(self.live.step.after))

    @cached_property
    def other_news(self) -> list[Statement]:
        """What the live step brought and the recorded one did not."""
        others = (*self.pairs.added, *self.pairs.replaced.values())
        return [one for one in others if one in self.live.news and not one.icon]

    @cached_property
    def is_same_new_page(self) -> bool:
        """The step opened a page, and most of what that says is as recorded."""
        return len(self._agreeing_news) > max(thresholds.TELLING_WORDS, len(self._page_news) / 2)

    @property
    def is_part_of_new_page(self) -> bool:
        """The step opened a page, and this screen shows as much of it as fits, and nothing else."""
        lacking = (one for one in self._page_news if one not in self.pairs.same)
        is_telling = len(self._agreeing_news) > thresholds.TELLING_WORDS
        return is_telling and not self.other_news and all(map(self.is_out_of_view, lacking))

    @cached_property
    def _page_news(self) -> list[Statement]:
        return [] if self.recorded.same_page else [one for one in self.pairs.old if self.is_news(one) and not one.icon]

    @cached_property
    def _agreeing_news(self) -> list[Statement]:
        return [one for one in self._page_news if one in self.pairs.same]

    def kind_of(self, one: Statement) -> Kind:
        kind = self.recorded.kinds[self.expected[one]]
        return Kind.DETAIL if kind is Kind.MESSAGE and one.row and one.scroller in self._feeds else kind

    @cached_property
    def _feeds(self) -> set[Node | None]:
        """A long page that is not marked as a list shows itself to be a feed by having mostly other rows."""
        shown, agreeing = {one.row_name for one in self.pairs.new}, Counter[Node | None]()
        for one in self.recorded.pairs.new:
            if one.row_name == one.key and self.recorded.is_in_long_page(one):
                agreeing[one.scroller] += 1 if one.key in shown else -1
        return {scroller for scroller, balance in agreeing.items() if balance < 0}

    def is_news(self, one: Statement) -> bool:
        return self.expected[one] in self.recorded.news

    def is_out_of_view(self, one: Statement) -> bool:
        return is_out_of_view(one, self.pairs, self.recorded.step.after, self.live.step.after)

    def answers_for(self, node: Node) -> bool:
        """The recorded node decides, shows its words or is out of view, so the comparison has the last word on it."""
        own = (one for one in self.pairs.old if one.node.order == node.order)
        return any(
            one in self.pairs.same or self.kind_of(one) is not Kind.DETAIL or self.is_out_of_view(one) for one in own
        )

    def has_closed_the_same(self) -> bool:
        """The recorded step did little but close something, and the live one closed that too."""
        twins, gone = self.conditions.pairs.same, set(self.live.pairs.lost)
        left = [one for one in self.recorded.pairs.lost if not one.feed and one in twins]
        touched = [one for one in left if one.control and (point := self.recorded.step.point) and one.box.holds(point)]
        only_closed = self.recorded.same_page and len(left) > len(self.recorded.news)
        closed = touched if touched and self._has_shown_all_news else left if only_closed else []
        return bool(closed) and all(twins[one] in gone for one in closed)

    @property
    def _has_shown_all_news(self) -> bool:
        """The recorded step scrolled in what this larger screen showed all along."""
        shown = (self.pairs.same.get(one) for one in self.pairs.old if self.is_news(one))
        return bool(self.recorded.news) and all(one and one not in self.live.news for one in shown)

    def added_out_of_view(self, node: Node) -> bool:
        """The step added the recorded node where this screen has no room. What is only uncovered proves nothing."""
        recorded = self.recorded
        has_uncovered = any(new.box.top < old.box.top for old, new in recorded.pairs.same.items())
        own = (one for one in self.pairs.lost if one.node.order == node.order and self.is_news(one))
        return recorded.same_page and not has_uncovered and any(map(self.is_out_of_view, own))
