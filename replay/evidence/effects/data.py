"""How a run's input and the data that it began with may show in a step's outcome."""

import re

from replay.evidence.effects.outcome import Outcome
from replay.evidence.effects.parts import Kind
from replay.evidence.effects.statements import Statement
from replay.evidence.effects.wording import contains, is_large_count, may_be_reworded
from replay.evidence.text import words
from replay.evidence.thresholds import effects as thresholds


def has_lost_input(outcome: Outcome, one: Statement, other: Statement | None) -> bool:
    """No mask or language excuses that. Which row repeats the input is a matter of the data, but some row must."""
    conditions, live = outcome.conditions, outcome.live
    echoed = outcome.recorded.echoed(outcome.expected[one])
    if one.feed:
        echoed = [text for text in echoed if text not in conditions.inputs or text in live.step.typed]
    if not echoed or (other is None and outcome.is_out_of_view(one)):
        return False
    typed = {*live.step.typed.values(), *(old.text for old in live.pairs.old if old.is_value)}
    had = {text.casefold() for text in (*live.inputs, *typed, *(old.text for old in live.pairs.old))}
    inputs = [text for text in map(conditions.with_inputs, echoed) if text.casefold() in had]
    peers = [
        new
        for new in live.news
        if (one.icon or not new.icon) and (not one.feed or not one.id or new.id in ("", one.id))
    ]
    lost = [text for text in inputs if not any(contains(new.text, text) for new in filter(None, (other, *peers)))]
    # A new version may title a page in other words than the entry that leads to it.
    is_title = other is not None and conditions.revised and may_be_reworded(one.text, other.text)
    return any(text in typed or not is_title for text in lost)


def differed_before(outcome: Outcome, one: Statement, other: Statement) -> bool:
    """Each run has carried its own text over from the screen before."""
    before = outcome.conditions.pairs
    if any(old.key == one.key and new.key == other.key for old, new in before.replaced.items()):
        return outcome.kind_of(one) is not Kind.VALUE
    mine, theirs = ({each.key for each in side} for side in (before.old, before.new))
    return one.key in mine - theirs and other.key in theirs - mine


def is_other_data(outcome: Outcome, one: Statement, other: Statement) -> bool:
    """It is a value or a name, and this run did not start from the recorded ones."""
    conditions = outcome.conditions
    if one.is_value or other.is_value:
        return conditions.other_data
    if conditions.other_data and (is_large_count(one.text, other.text) or _is_one_of_options(outcome, one)):
        return True
    if conditions.other_data and _is_unfolded(outcome, one):
        return True
    if was := outcome.recorded.altered.get(outcome.expected[one]):
        live_was = conditions.pairs.replaced.get(was)
        if live_was and _moves_alike(was, one, live_was, other):
            return True
    return bool(conditions.inputs) and (words(one.key) == words(other.key) or (one.control and not was))


def _is_one_of_options(outcome: Outcome, one: Statement) -> bool:
    """Chips and filters are made from the data, as rows are."""
    kin = [each for each in outcome.pairs.old if each.control and each.node.parent is one.node.parent]
    return one.control and len(kin) >= thresholds.FEWEST_OPTIONS


def _is_unfolded(outcome: Outcome, one: Statement) -> bool:
    """A row that opens shows what it held all along, as a page of details does."""
    recorded = outcome.recorded
    opened = [new for new in recorded.news if new.row is one.row and not new.icon and new not in recorded.altered]
    return one.row is not None and outcome.expected[one] in opened and len(opened) > thresholds.TELLING_WORDS


def _moves_alike(was: Statement, now: Statement, live_was: Statement, live_now: Statement) -> bool:
    """Two counts or sums start from other values, and go up or down by the same."""
    digits = [re.sub(r"\D", "", one.text)[:30] for one in (was, now, live_was, live_now)]
    if not all(digits) or words(now.key) != words(live_now.key):
        return False
    old, new, live_old, live_new = map(int, digits)
    return new - old == live_new - live_old
