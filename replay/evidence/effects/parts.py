"""What a step changed in what the page says, and which of that decides its outcome."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from replay.evidence.effects.comparison import is_navigation, scroll_between
from replay.evidence.effects.difference import Difference, difference
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.proposals import touched_labels
from replay.evidence.effects.statements import Statement, key_of, statements, top_page
from replay.evidence.effects.wording import contains
from replay.evidence.masks import ANY, unmasked_part
from replay.evidence.rows import row_of
from replay.evidence.stability import amounts
from replay.evidence.text import asks, words
from replay.evidence.thresholds import effects as thresholds
from replay.evidence.touch import control_at
from replay.screen import Node


class Kind(Enum):
    """What a statement is to the step that it follows. The values are for people."""

    VALUE = "the changed value"
    HEADLINE = "the headline"
    MESSAGE = "the message"
    CONTROL = "the control"
    STEADY = "the text that the step left alone"
    DETAIL = "the detail"
    """Rows of data, the labels of a long form and the names of icons. They tell only which page it is."""


WORDED = (Kind.VALUE, Kind.HEADLINE, Kind.MESSAGE)
"""The kinds that decide by their words."""


@dataclass(frozen=True)
class Change:
    """One step, recorded or live."""

    step: Transition

    @cached_property
    def pairs(self) -> Difference:
        """From before the step to after it. What a closing dialog uncovers is no news."""
        return difference(statements(self.step.before), top_page(self.step.after))

    @cached_property
    def same_page(self) -> bool:
        return not is_navigation(self.step.before, self.step.after)

    @cached_property
    def scrolled(self) -> tuple[int, int] | None:
        return scroll_between(self.step.before, self.step.after)

    @cached_property
    def news(self) -> Collection[Statement]:
        """What was not said before, or not in that place."""
        kept = {new for old, new in self.pairs.same.items() if self.same_page or _is_same_place(old, new)}
        return dict.fromkeys(one for one in self.pairs.new if one not in kept)

    @cached_property
    def altered(self) -> dict[Statement, Statement]:
        """The statements whose place had other words before the step, with those. A new page alters nothing."""
        if not self.same_page or self.scrolled:
            return {}
        stayed = {new.row for new in self.pairs.same.values() if not new.icon and not self._is_common(new)}
        kept, others = Counter(new.feed for new in self.pairs.same.values()), Counter(new.feed for new in self.news)

        def is_edited(old: Statement, new: Statement) -> bool:
            """A feed that is filled anew has other rows in the same places, but not amid rows that stay."""
            return new.row in stayed or (old.box.top == new.box.top and kept[new.feed] > 2 * others[new.feed])

        return {new: old for old, new in self.pairs.replaced.items() if not new.feed or is_edited(old, new)}

    @cached_property
    def inputs(self) -> list[str]:
        """What the touched control and its row are called, and what the fields held."""
        typed = [one.text for one in statements(self.step.before) if one.is_value and ANY not in one.key]
        return touched_labels(self.step.before, self.step.point) + typed

    @cached_property
    def touched_row(self) -> Node | None:
        """The row that was touched, as the screen after the step has it."""
        control = control_at(self.step.before, self.step.point) if self.step.point else None
        row = row_of(control.node, self.step.before) if control and self.same_page else None
        named = (new for old, new in self.pairs.same.items() if row and old.row is row and not self._is_common(old))
        return next((new.row for new in named), None)

    @cached_property
    def kinds(self) -> dict[Statement, Kind]:
        return {one: self._kind(one) if one in self.news else _steady_kind(one) for one in self.pairs.new}

    def echoed(self, statement: Statement) -> list[str]:
        """The inputs that the statement repeats, if it is news."""
        is_news = (
            statement in self.news
            and (statement.control or not statement.icon)
            and not (self.scrolled and statement.scroller)
        )
        # What was typed on an earlier page may well be in a feed by chance.
        earlier = [text for text in self.step.typed.values() if not statement.feed or key_of(text) == statement.key]
        inputs = [text for text in (*self.inputs, *earlier) if len(text) >= thresholds.SHORTEST_ECHO]
        return [text for text in dict.fromkeys(inputs) if contains(statement.text, text)] if is_news else []

    def is_carried(self, statement: Statement) -> bool:
        """The page before showed it too, elsewhere."""
        return statement in self._moved and statement in self.news

    def is_title(self, statement: Statement) -> bool:
        return not self.same_page and statement in self._headlines[:1]

    def names_row(self, old: Statement) -> bool:
        """Before the step, it told its row from the others."""
        return not (old.icon or old.is_value or self._is_common(old)) and bool(words(unmasked_part(old.key)))

    def kept_row(self, old: Statement) -> bool:
        return old.row in self._kept_rows

    @cached_property
    def _kept_rows(self) -> set[Node | None]:
        return {old.row for old in self.pairs.same if self.names_row(old)}

    def _kind(self, one: Statement) -> Kind:
        if not one.says_something or (self.scrolled and one.scroller):
            return Kind.DETAIL
        if one in self.altered or (one.row is not None and one.row is self.touched_row and not one.icon):
            return Kind.VALUE
        if one.is_value and not one.feed:
            return Kind.VALUE
        is_card = one.control and not one.node.text and len(one.text) > thresholds.LONGEST_CONTROL
        if one.icon or is_card or (one.text.endswith(":") and not one.control):
            return Kind.DETAIL
        if one in self._headlines:
            return Kind.HEADLINE
        if one.feed or (self.is_in_long_page(one) and not self._is_data(one)):
            return Kind.DETAIL
        return Kind.CONTROL if one.control else Kind.MESSAGE

    @cached_property
    def _headlines(self) -> list[Statement]:
        """The first text of a page or a dialog, the largest one, and a question."""
        texts = [one for one in self.news if not (one.icon or one.control) and words(one.key) and one.says_something]
        fixed = [one for one in texts if not (one.feed or (self.is_in_long_page(one) and self._has_row_mates(one)))]
        short = [one for one in fixed if len(one.text) <= thresholds.LONGEST_LABEL]
        first = sorted(fixed, key=lambda one: (one.box.top, one.box.left))[:1]
        largest = sorted(short, key=lambda one: -one.box.height)[:1]
        questions = [one for one in fixed if asks(one.text)]
        return [] if self.same_page and len(fixed) == 1 else first + largest + questions[:1]

    def is_in_long_page(self, one: Statement) -> bool:
        """A form or an article, whose many labels are its template."""
        return one.scroller is not None and self._crowding[one.scroller] > thresholds.SHORT_PAGE

    def _has_row_mates(self, one: Statement) -> bool:
        return one.row is not None and any(other.row is one.row and other is not one for other in self.news)

    @cached_property
    def _crowding(self) -> dict[Node | None, int]:
        return Counter(one.scroller for one in self.news if not one.icon)

    def _is_data(self, one: Statement) -> bool:
        """It is a sum of money, or the page before showed it too, or it is a sentence about what was typed."""
        is_sentence = len(words(one.text)) > thresholds.HEADLINE_WORDS and not one.control
        is_price = bool(amounts(one.text)) and len(one.text) <= thresholds.LONGEST_LABEL
        return is_price or self.is_carried(one) or (is_sentence and bool(self.echoed(one)))

    @cached_property
    def _moved(self) -> set[Statement]:
        return set(self.pairs.same.values())

    def _is_common(self, one: Statement) -> bool:
        """Several rows say so, as they all say "Add"."""
        return self._counts[one.key] > 1

    @cached_property
    def _counts(self) -> dict[str, int]:
        return Counter(one.key for one in statements(self.step.before) if not one.icon)


def _steady_kind(one: Statement) -> Kind:
    return Kind.DETAIL if one.icon or one.feed or not one.says_something else Kind.STEADY


def _is_same_place(old: Statement, new: Statement) -> bool:
    return old.id == new.id and old.box == new.box
