"""Short-lived messages: snackbars and the toasts that an app draws itself."""

from collections.abc import Iterator

from replay.evidence.effects.effect import Transition
from replay.evidence.effects.readings import is_navigation
from replay.evidence.page import Item, page_of
from replay.evidence.selectors.select import find_all
from replay.evidence.selectors.target import Target
from replay.evidence.visible import fits_message
from replay.screen import Screen


def passed_messages(step: Transition) -> Iterator[tuple[Item, Screen]]:
    """The messages that came after the action and have gone again, each with a reading that showed it."""
    for reading in step.between:
        page = page_of(reading)
        for one in page.items:
            if one.key in page_of(step.before).keys or one.key in page_of(step.after).keys:
                continue
            if page.is_message_bar(one) or (
                page.is_where_messages_pass(one) and not is_navigation(reading, step.after)
            ):
                yield one, reading


def has_shown(target: Target, step: Transition) -> bool:
    """Whether a toast or a snackbar of this step was the target."""
    if step.after.toast and fits_message(target, step.after.toast):
        return True
    return any(one.node in find_all(target, at) for one, at in passed_messages(step))
