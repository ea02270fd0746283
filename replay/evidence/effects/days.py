"""The days that a flow chose. Dates are masked, but a page that repeats a chosen one must repeat this run's."""

import re
from collections import Counter

from replay.base.text import quoted
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.findings import Fault, Findings
from replay.evidence.effects.outcome import Outcome
from replay.evidence.effects.statements import statements, top_page
from replay.evidence.masks import MONTH, unmasked_part, without_times
from replay.evidence.text import words
from replay.evidence.touch import control_at
from replay.screen import Screen

Day = frozenset[int]
"""The numbers of a month and a day. They are in no order, since 3/4 is in March or in April."""

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DATE = re.compile(
    rf"""(?<![\d.:/-])(?:
          \d{{4}}[./-] (\d\d?) [./-] (\d\d?)
        | (\d\d?) [./-] (\d\d?) [./-] (?:\d\d){{1,2}}
        | (\d\d?) \s?[月월]\s? (\d\d?)
        | (\d\d?) (?:st|nd|rd|th|\.)? \  ({MONTH})\b
        | \b({MONTH}) \.?\  (\d\d?)
    )(?![\d:])""",
    re.VERBOSE | re.IGNORECASE,
)


def picked_day(recorded: Transition, live: Transition) -> dict[str, str]:
    """The date that the recorded step touched, as in a calendar, with the one that this run touched."""
    return dict(zip(_touched_date(recorded), _touched_date(live), strict=False))


def check_days(outcome: Outcome, found: Findings) -> None:
    chosen = _chosen(outcome)
    # By their masks, a date and the one that it replaces are the same, so it does not count as news.
    known = {one.text for one in statements(outcome.recorded.step.before)}
    alike = Counter(one.key for one in outcome.pairs.old)
    for one, other in (outcome.pairs.same | outcome.pairs.replaced).items() if chosen else ():
        recorded, is_calendar = outcome.expected[one].text, one.control and not one.is_value and alike[one.key] > 1
        if recorded in known or one.feed or is_calendar or outcome.varying.excuses(one):
            continue
        seen = _days_in(other.text)
        for text in (chosen[day] for day in _days_in(recorded) if day in chosen):
            if seen and not _days_in(text) <= seen:
                found.faults.append(Fault.between(f"the page shows another day than {quoted(text, 60)}", one, other))


def check_dates_turned(outcome: Outcome, found: Findings) -> None:
    """A calendar that went to another month must do so again, though masks make its pages all alike."""
    steps = outcome.conditions.original, outcome.live.step
    was, now, live_was, live_now = (_days_on(screen) for step in steps for screen in (step.before, step.after))
    has_turned = 2 * len(was & now) < min(len(was), len(now))
    if has_turned and live_now and live_now == live_was and not was | now <= live_now:
        found.faults.append(Fault("the dates are the same as before the step", "other dates"))


def _days_on(screen: Screen) -> set[Day]:
    return {day for one in top_page(screen) for day in _days_in(one.text)}


def _chosen(outcome: Outcome) -> dict[Day, str]:
    """Each day that the recording typed, picked or had in a field, with this run's text for it."""
    conditions, live = outcome.conditions, outcome.live.step
    pairs = conditions.pairs.same | conditions.pairs.replaced
    held = {old.text: new.text for old, new in pairs.items() if old.is_value and new.is_value}
    texts = {**live.typed, **live.days, **held, **picked_day(conditions.original, live)}
    return {day: new for old, new in texts.items() if len(_days_in(old)) == 1 for day in _days_in(old)}


def _touched_date(step: Transition) -> list[str]:
    """A row that has a date among its words is no calendar, and its page may give other dates."""
    control = control_at(step.before, step.point) if step.point else None
    labels = control.labels if control else []
    has_words = any(words(unmasked_part(without_times(label))) for label in labels)
    return [] if has_words else [label for label in labels if _days_in(label)][:1]


def _days_in(text: str) -> set[Day]:
    return {frozenset(map(_number, filter(None, parts))) for parts in _DATE.findall(text)}


def _number(part: str) -> int:
    return int(part) if part.isdigit() else _MONTHS.index(part[:3].casefold()) + 1
