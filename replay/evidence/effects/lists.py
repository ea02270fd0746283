"""Whether a live step did to the rows of a list what the recorded step did."""

from replay.base.text import quoted
from replay.evidence.effects.difference import is_out_of_view
from replay.evidence.effects.findings import Fault, Findings
from replay.evidence.effects.noise import has_keyboard
from replay.evidence.effects.outcome import Outcome
from replay.evidence.effects.parts import Change, Kind
from replay.evidence.effects.statements import Statement


def check_rows(outcome: Outcome, found: Findings) -> None:
    recorded, live = outcome.recorded, outcome.live
    if recorded.scrolled:
        if recorded.scrolled == live.scrolled:
            found.came.append("the list moved as it did in the recording")
        return
    if recorded.same_page:
        _check_departures(outcome, found)
    if any(one.feed and not one.icon for one in recorded.news) and not any(one.scroller for one in live.pairs.new):
        first = next(one for one in recorded.news if one.feed and not one.icon)
        if not (outcome.varying.excuses(first) or any(one.key == first.key for one in live.pairs.new)):
            found.faults.append(Fault("the list has no rows", first.text))


def _check_departures(outcome: Outcome, found: Findings) -> None:
    """The rows that left must leave, and the others must stay."""
    recorded, live, before = outcome.recorded, outcome.live, outcome.conditions.pairs
    twins = before.same | (before.replaced if outcome.conditions.translated else {})
    left, live_left = _departed(recorded), _departed(live)
    stayed = [one for one in recorded.pairs.same if one.row and recorded.names_row(one)]
    # A list that was filled anew, or emptied to be filled, has other rows each time.
    is_refilled = len([one for one in recorded.news if one.feed and recorded.kinds[one] is Kind.DETAIL]) > len(stayed)
    for one in () if is_refilled else left:
        twin = twins.get(one)
        if twin in live_left:
            found.came.append(f"{quoted(one.text, 60)} vanishes")
        elif twin in live.pairs.same and one.key not in {new.key for new in recorded.pairs.new}:
            found.faults.append(Fault("a row that left in the recording is still there", "", twin.text))
    for one in () if is_refilled or has_keyboard(live.step.before) != has_keyboard(live.step.after) else stayed:
        twin = twins.get(one)
        if twin in live_left and not outcome.varying.excuses(recorded.pairs.same[one]):
            found.faults.append(Fault("a row has left that stayed in the recording", one.text))


def _departed(change: Change) -> list[Statement]:
    """What named a row that is gone, and not only pushed out of view."""
    step, pairs = change.step, change.pairs
    gone = (one for one in pairs.old if one.row and one not in pairs.same and change.names_row(one))
    altered = set(change.altered.values())
    return [
        one
        for one in gone
        if (one not in altered or one.feed is None)
        and not one.covered
        and not change.kept_row(one)
        and not (_is_last(one, change) and is_out_of_view(one, pairs, step.before, step.after))
    ]


def _is_last(one: Statement, change: Change) -> bool:
    """A row that left the top of its list moves the others just as a scroll does."""
    return not any(other.scroller is one.scroller and other.node.order > one.node.order for other in change.pairs.same)
