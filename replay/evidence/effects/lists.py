"""Whether a live step did to the rows of a list what the recorded step did."""

from replay.base.text import quoted
from replay.evidence.effects.comparison import names
from replay.evidence.effects.difference import is_out_of_view
from replay.evidence.effects.findings import Fault, Findings
from replay.evidence.effects.noise import has_keyboard
from replay.evidence.effects.outcome import Outcome
from replay.evidence.effects.parts import Change, Kind
from replay.evidence.effects.statements import Statement, row_order
from replay.evidence.effects.wording import contains


def check_rows(outcome: Outcome, found: Findings) -> None:
    recorded, live = outcome.recorded, outcome.live
    if recorded.scrolled:
        if recorded.scrolled == live.scrolled:
            found.came.append("the list moved as it did in the recording")
        return
    if recorded.same_page:
        _check_departures(outcome, found)
    _check_named_rows(outcome, found)
    _check_refill(outcome, found)
    _check_order(outcome, found)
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
        elif twin in live.pairs.same and _is_in_unrecorded_list(live.pairs.same[twin], twin, recorded):
            found.came.append(f"{quoted(one.text, 60)} leaves its list")
        elif twin in live.pairs.same and one.key not in {new.key for new in recorded.pairs.new}:
            found.faults.append(Fault("a row that left in the recording is still there", "", twin.text))
    for one in () if is_refilled or has_keyboard(live.step.before) != has_keyboard(live.step.after) else stayed:
        kept, twin = recorded.pairs.same[one], twins.get(one)
        if twin is None or twin not in live_left or outcome.varying.excuses(kept):
            continue
        mates = (other for other in live.pairs.same if other.scroller is twin.scroller and live.names_row(other))
        if not (any(other.box.top < twin.box.top for other in mates) and outcome.is_out_of_view(kept)):
            found.faults.append(Fault("a row has left that stayed in the recording", one.text))


def _is_in_unrecorded_list(now: Statement, was: Statement, recorded: Change) -> bool:
    """The row has moved to another list, for which the recorded screen had no room."""
    home, earlier = (one.scroller.id if one.scroller else "" for one in (now, was))
    return bool(home and earlier) and home != earlier and home not in names(recorded.step.after).ids


def _check_named_rows(outcome: Outcome, found: Findings) -> None:
    """In a list that is otherwise as recorded, no row may be left over that the screen before the step named."""
    pairs, recorded, live = outcome.pairs, outcome.recorded, outcome.live
    titles = [one for one in pairs.old if one.row and one.row_name == one.key]
    if 2 * sum(one in pairs.same for one in titles) <= len(titles):
        return
    asked = [new for old, new in outcome.conditions.pairs.same.items() if old not in recorded.pairs.same]
    for one in (*pairs.added, *pairs.replaced.values()):
        if not (one.row and one.row_name == one.key) or outcome.varying.allows(one):
            continue
        if is_out_of_view(one, pairs.reversed(), live.step.after, recorded.step.after):
            continue
        if any(old.key == one.key and old.row for old in pairs.old):
            # Earlier runs may have left such rows, so only a list that was in view all along tells.
            if recorded.same_page and live.echoed(one) and _gain(live, one.key) > _gain(recorded, one.key):
                found.faults.append(Fault("a row was added more often than in the recording", "one such row", one.text))
        elif any(not (old.control or old.feed or old.is_value) and contains(old.text, one.text) for old in asked):
            found.faults.append(Fault("a row that left in the recording is still there", "", one.text))


def _gain(change: Change, key: str) -> int:
    was, now = (sum(one.key == key and bool(one.row) for one in side) for side in (change.pairs.old, change.pairs.new))
    return now - was


def _orders(outcome: Outcome) -> list[dict[str, str]]:
    steps = (outcome.recorded.step, outcome.live.step)
    return [row_order(screen) for step in steps for screen in (step.before, step.after)]


def _check_refill(outcome: Outcome, found: Findings) -> None:
    """A tab or a filter that brought other rows may bring any others now, but not leave the same."""
    was, now, live_was, live_now = _orders(outcome)
    has_lost_most = 2 * len(was.keys() & now.keys()) < len(was)
    began_alike = 2 * len(was.keys() & live_was.keys()) > len(was)
    if now.keys() - live_now.keys() and has_lost_most and began_alike and list(live_was) == list(live_now):
        first, seen = (next(iter(order.values())) for order in (now, live_now))
        found.faults.append(Fault("the list has the same rows as before the step", first, seen))


def _check_order(outcome: Outcome, found: Findings) -> None:
    """Rows that the recorded step sorted, and that began in the same order, must end in the same order."""
    orders = _orders(outcome)
    shared = set(orders[0]).intersection(*orders)
    was, now, live_was, live_now = ([key for key in order if key in shared] for order in orders)
    if was == now or was != live_was:
        return
    if now == live_now:
        found.came.append("the rows are in the recorded order")
    else:
        wanted, seen = next(pair for pair in zip(now, live_now, strict=True) if pair[0] != pair[1])
        found.faults.append(Fault("the rows are not in the recorded order", orders[1][wanted], orders[3][seen]))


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
        and not (_is_last(one, change) and _is_pushed_out(one, change))
    ]


def _is_pushed_out(one: Statement, change: Change) -> bool:
    """Something has unfolded above the row. That, or the rows between, fill the screen down to its edge."""
    edge, stayed = change.step.after.size[1], change.pairs.same
    rows = (old for old in stayed if old.row and one.row and old.row.parent is one.row.parent and change.names_row(old))
    if last := max(rows, key=lambda old: old.box.top, default=None):
        pushed = stayed[last].box.top - last.box.top
        if pushed > 0 and one.box.bottom + pushed > edge:
            return True
    came = [new.box for new in change.news if new.scroller] if one.scroller else []
    return any(box.top <= one.box.top for box in came) and any(box.bottom >= edge for box in came)


def _is_last(one: Statement, change: Change) -> bool:
    """A row that left the top of its list moves the others just as a scroll does."""
    return not any(other.scroller is one.scroller and other.node.order > one.node.order for other in change.pairs.same)
