"""From the recording to the live screen: what decided there must show here."""

from replay.base.text import quoted
from replay.evidence.effects import data
from replay.evidence.effects.findings import Fault, Findings
from replay.evidence.effects.messages import passed_messages
from replay.evidence.effects.outcome import Outcome
from replay.evidence.effects.parts import WORDED, Kind
from replay.evidence.effects.statements import Statement
from replay.evidence.effects.wording import contains, has_other_numbers, is_same_message, is_shortened, may_be_reworded
from replay.evidence.masks import masked
from replay.evidence.stability import amounts, is_passing
from replay.evidence.text import contrary, tells_of_trouble, words
from replay.evidence.thresholds import effects as thresholds

_NO_ENTRY = "which the app's dictionary does not have"


def check_expected(outcome: Outcome, found: Findings) -> None:
    passed = {one.key for one, _ in passed_messages(outcome.live.step)}
    for one in outcome.pairs.old:
        kind, twin = outcome.kind_of(one), outcome.pairs.same.get(one)
        other = twin or outcome.pairs.replaced.get(one)
        if not twin and (outcome.varying.excuses(one) or (other and outcome.varying.allows(other))):
            continue
        if not twin and one.key in passed:
            found.came.append(f"{_name(one)} showed for a moment")
        elif data.has_lost_input(outcome, one, other):
            found.faults.append(Fault.between("the page does not repeat the step's input", one, other))
        elif twin:
            if twin in outcome.live.news and outcome.is_news(one) and one.says_something:
                (found.came if kind in WORDED else found.details).append(f"{_name(one)} appears")
        elif other and one.says_something and not (kind is Kind.DETAIL and one.feed):
            _check_replaced(outcome, one, other, found)
        elif not other and kind not in (Kind.STEADY, Kind.DETAIL):
            _check_lost(outcome, one, found)


def _check_replaced(outcome: Outcome, one: Statement, other: Statement, found: Findings) -> None:
    kind, conditions, is_news = outcome.kind_of(one), outcome.conditions, other in outcome.live.news
    reason = f"{kind.value} is not as recorded"
    if data.differed_before(outcome, one, other) or (kind is Kind.STEADY and not is_news):
        return
    if _is_cut_from(one, other) or _is_cut_from(other, one):
        found.out_of_view.append(f"a part of {_name(one)}")
    elif not conditions.can_compare(one):
        has_other_value = kind is not Kind.DETAIL and not one.is_value and has_other_numbers(one.text, other.text)
        if has_other_value or _names_another(outcome, one, other) or (kind in WORDED and not is_news):
            found.faults.append(Fault.between(reason, one, other))
        elif kind in WORDED:
            found.skipped.append(f"{_name(one)}, {_NO_ENTRY}")
    elif is_same_message(one.text, other.text):
        _drift(outcome, one, other, found)
    elif tells_of_trouble(other.text) and not tells_of_trouble(one.text) and is_news and not other.icon:
        found.faults.append(Fault.between(reason, one, other, lasting=True))
    elif kind is Kind.DETAIL:
        if _is_turned_icon(outcome, one, other):
            found.faults.append(Fault.between("a control is not as recorded", one, other))
    elif is_news and data.is_other_data(outcome, one, other):
        found.drifted.append(f"{_name(one)} reads {quoted(other.text, 60)}, since this run began with other data")
        found.came.extend([f"{quoted(other.text, 60)} appears"] if kind is Kind.VALUE else [])
    elif _is_reworded(outcome, one, other):
        _drift(outcome, one, other, found)
    else:
        found.faults.append(Fault.between(reason, one, other))


def _check_lost(outcome: Outcome, one: Statement, found: Findings) -> None:
    kind, conditions = outcome.kind_of(one), outcome.conditions
    rewordings = (other for other in outcome.other_news if may_be_reworded(one.text, other.text))
    if outcome.is_out_of_view(one):
        found.out_of_view.extend([_name(one)] if kind in WORDED else [])
    elif not conditions.can_compare(one) and outcome.other_news:
        found.skipped.extend([f"{_name(one)}, {_NO_ENTRY}"] if kind in WORDED else [])
    elif _is_said_elsewhere(outcome, one):
        found.drifted.append(f"{_name(one)} is in another place")
    elif conditions.revised and (other := next(rewordings, None)):
        _drift(outcome, one, other, found)
    elif _only_tells_the_page(outcome, one):
        found.drifted.append(f"this layout does not have {_name(one)}")
    else:
        found.faults.append(Fault.between(f"{kind.value} is missing", one, None))


def _drift(outcome: Outcome, one: Statement, other: Statement, found: Findings) -> None:
    kind = outcome.kind_of(one)
    if kind is not Kind.DETAIL:
        found.drifted.append(f"{_name(one)} reads {quoted(other.text, 60)}")
    if kind in WORDED and other in outcome.live.news:
        found.came.append(f"{quoted(other.text, 60)} appears")


def _is_reworded(outcome: Outcome, one: Statement, other: Statement) -> bool:
    kind = outcome.kind_of(one)
    if kind in WORDED:
        has_come = other in outcome.live.news or outcome.is_same_new_page
        return outcome.conditions.revised and has_come and may_be_reworded(one.text, other.text)
    is_other_value = words(one.key) == words(other.key)
    if outcome.conditions.revised and not (is_other_value or (contrary(one.text, other.text) and not one.scroller)):
        return True
    return kind is Kind.CONTROL and not one.is_value and is_shortened(one.text, other.text)


def _is_cut_from(part: Statement, whole: Statement) -> bool:
    """A web page's node that joins several lines has only those that have not scrolled away. A view has them all."""
    page = part.scroller
    if page is None or page.role != "web" or len(words(part.text)) <= thresholds.HEADLINE_WORDS:
        return False
    if contrary(part.text, whole.text) or amounts(part.text) != amounts(whole.text):
        return False
    if part.box.top <= page.bounds.top:
        return whole.text.endswith(f" {part.text}")
    return part.box.bottom >= page.bounds.bottom and whole.text.startswith(f"{part.text} ")


def _is_turned_icon(outcome: Outcome, one: Statement, other: Statement) -> bool:
    """An icon's description tells its state, as in "Remove from favourites"."""
    is_apps = one.icon and one.control and bool(one.id or other.id) and not one.scroller
    began_alike = not (outcome.conditions.revised or outcome.conditions.other_data)
    return is_apps and began_alike and outcome.is_news(one) and not may_be_reworded(one.text, other.text)


def _names_another(outcome: Outcome, one: Statement, other: Statement) -> bool:
    """The recorded page took its title from one entry of the screen before it, and the live page from another."""
    before = outcome.conditions.pairs
    wanted = {new.key for old, new in (before.same | before.replaced).items() if old.key == one.key}
    return bool(wanted) and other.key not in wanted and any(other.key == new.key for new in before.new)


def _is_said_elsewhere(outcome: Outcome, one: Statement) -> bool:
    """Toolkits differ on whether a row is one text or several."""
    if outcome.kind_of(one) is Kind.VALUE and one.row:
        return False
    joined = (new for new in outcome.pairs.added if new.node.desc and not contrary(new.text, one.text))
    return any(contains(new.text, one.text) for new in joined) or any(new.key == one.key for new in outcome.live.news)


def _only_tells_the_page(outcome: Outcome, one: Statement) -> bool:
    """So do a page's title and its buttons, unless they show a value."""
    conditions, original, recorded = outcome.conditions, outcome.expected[one], outcome.recorded
    if outcome.kind_of(one) is Kind.CONTROL:
        if is_passing(one.text) or recorded.is_carried(original):
            return conditions.other_data
        resized = recorded.step.after.size != outcome.live.step.after.size
        return conditions.revised or conditions.other_data or resized or outcome.is_same_new_page
    in_bar = one.box.bottom <= thresholds.TOP_BAR * recorded.step.after.size[1]
    return recorded.is_title(original) and (in_bar or conditions.revised) and outcome.is_same_new_page


def _name(statement: Statement) -> str:
    return quoted(masked(statement.text), 60)
