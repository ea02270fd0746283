"""From the live screen to the recording: no message or error may stand where the recording has none."""

from replay.evidence.effects.difference import is_out_of_view
from replay.evidence.effects.findings import Fault, Findings
from replay.evidence.effects.outcome import Outcome
from replay.evidence.effects.parts import WORDED, Kind
from replay.evidence.effects.statements import Statement
from replay.evidence.effects.wording import may_be_reworded
from replay.evidence.text import tells_of_trouble, words
from replay.evidence.thresholds import effects as thresholds


def check_unexpected(outcome: Outcome, found: Findings) -> None:
    known, backwards = {one.key for one in outcome.pairs.old}, outcome.pairs.reversed()
    is_known_page = outcome.live.same_page or outcome.is_same_new_page
    for one in outcome.pairs.added:
        if one not in outcome.live.news or one.icon or one.key in known or outcome.varying.allows(one):
            continue
        kind = outcome.live.kinds[one]
        is_error = tells_of_trouble(one.text) and not (one.is_value or one.feed or (one.control and one.scroller))
        is_message = kind in WORDED and not one.control and bool(words(one.key))
        if not (is_error and (kind is not Kind.DETAIL or is_known_page)) and not is_message:
            continue
        if is_out_of_view(one, backwards, outcome.live.step.after, outcome.recorded.step.after):
            continue
        if is_error:
            found.faults.append(
                Fault.between("an error shows that the recording does not have", None, one, lasting=True)
            )
        elif not _may_say_more(outcome, one):
            found.faults.append(Fault.between("a message shows that the recording does not have", None, one))


def _may_say_more(outcome: Outcome, one: Statement) -> bool:
    """It may be a recorded text in other words or another language, or the page is laid out otherwise."""
    conditions, lost = outcome.conditions, [old for old in outcome.pairs.lost if not old.icon]
    if any(
        not conditions.can_compare(old) or (conditions.revised and may_be_reworded(old.text, one.text)) for old in lost
    ):
        return True
    recorded, live = (change.step.after.size[0] / change.step.after.dp for change in (outcome.recorded, outcome.live))
    return not outcome.recorded.same_page and (conditions.revised or live > thresholds.REFLOW * recorded)
