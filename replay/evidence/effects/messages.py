"""Short-lived messages: snackbars and the toasts that an app draws itself."""

from collections.abc import Iterator

from replay.evidence.effects.comparison import is_navigation
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.statements import Statement, statements, top_page
from replay.evidence.select import find_all
from replay.evidence.target import Target
from replay.evidence.thresholds import effects as thresholds
from replay.evidence.visible import fits_message
from replay.screen import Screen


def passed_messages(step: Transition) -> Iterator[tuple[Statement, Screen]]:
    """The messages that came after the action and have gone again, each with a reading that showed it."""
    known = {one.key for screen in (step.before, step.after) for one in statements(screen)} if step.between else set()
    for reading in step.between:
        for one in top_page(reading):
            if one.key not in known and _is_short_lived(one, reading, step.after):
                yield one, reading


def has_shown(target: Target, step: Transition) -> bool:
    """A toast or a snackbar of this step was the target."""
    if step.after.toast and fits_message(target, step.after.toast):
        return True
    return any(one.node in find_all(target, reading) for one, reading in passed_messages(step))


def _is_short_lived(one: Statement, reading: Screen, now: Screen) -> bool:
    names = " ".join(node.id + node.class_name for node in (one.node, *one.node.ancestors())).casefold()
    if "snackbar" in names or "toast" in names:
        return True
    # Compose, Flutter and web pages do not name them. There it is a low text that left a page which stayed.
    is_low = one.box.top >= thresholds.SNACKBAR_TOP * (reading.keyboard.top if reading.keyboard else reading.size[1])
    return is_low and not (one.feed or one.icon or one.is_value) and not is_navigation(reading, now)
