"""What a touch agrees to: the question of its dialog, and the sums of money on its page."""

import unicodedata
from dataclasses import dataclass

from replay.base.text import quoted
from replay.evidence import thresholds
from replay.evidence.matching.features import Features
from replay.evidence.matching.screen_pair import ScreenPair
from replay.evidence.stability import amounts, is_running
from replay.evidence.text import asks, numbers, words


@dataclass(frozen=True)
class ChangedTerms:
    recorded: str
    live: str
    veto: bool = False
    """It is the question itself that differs, and no line beside it."""

    def __str__(self) -> str:
        return f"{quoted(self.live, 60)} where the recording had {quoted(self.recorded, 60)}"


def changed_question(old: Features, new: Features, screens: ScreenPair) -> ChangedTerms | None:
    """How the dialog around the live control differs from the recorded one, if that was in a dialog."""
    asked = [one for one in _question(old) if screens.can_compare(one.name) and not is_running(one.name)]
    shown = _question(new) if asked else []
    lost = [one for one in asked if not any(one.name in other.labels for other in shown)]
    fresh = [one for one in shown if not any(one.name in other.labels for other in _question(old))]
    if not lost or not fresh:
        return None
    was, now = lost[0], fresh[0]
    decides = was is asked[0] or _asks(was) or other_amount(was.name, now.name)
    return ChangedTerms(was.control.label, now.control.label, decides)


def changed_figure(old: Features, new: Features) -> ChangedTerms | None:
    """One of a control's several lines that has another number now, in any unit. A row's details do not count."""
    if len(old.labels) < 2 or old.listed:
        return None
    lost = (one for one in old.labels if one not in new.labels and not is_running(one))
    pairs = ((one, other) for one in lost for other in new.labels if other not in old.labels)
    changed = (ChangedTerms(*two) for two in pairs if words(two[0]) == words(two[1]) and any(map(numbers, two)))
    return next(changed, None)


def changed_sum(old: Features, new: Features) -> ChangedTerms | None:
    """A total or a price that is no longer as recorded. Other rows of a list are other items, and do not count."""
    was, now = _figures(old), _figures(new)
    for text in (text for text in was if text not in now):
        alike = [other for other in now if words(other) == words(text) and other not in was and amounts(other)]
        if alike and amounts(text) and not any(amounts(other) == amounts(text) for other in now):
            return ChangedTerms(text, alike[0])
    return None


def other_amount(one: str, other: str) -> bool:
    """Whether both texts name a sum of money, and not the same one."""
    signs = [{sign for sign in text if unicodedata.category(sign) == "Sc"} for text in (one, other)]
    other_currency = all(signs) and signs[0] != signs[1]
    return bool(amounts(one) and amounts(other)) and (amounts(one) != amounts(other) or other_currency)


def _figures(member: Features) -> list[str]:
    page = (one for one in member.index.informative if one.control.node.root is member.control.node.root)
    near = (one for one in page if one.item is member.item or not (one.listed and one.adapter))
    return [label for one in near for label in one.labels if numbers(label)]


def _question(member: Features) -> list[Features]:
    """The texts before the control in its dialog. Empty if it is in none."""
    node, screen = member.control.node, member.index.screen
    if not member.control.interactive or member.kind == "field":
        return []
    for panel in node.ancestors():
        inside = set(panel.walk())
        members = [one for one in member.index.informative if one.control.node in inside]
        texts = [
            one for one in members if one.labels and not one.control.interactive and one.control.node.order < node.order
        ]
        if len(members) > thresholds.DIALOG_CONTROLS:
            break
        if texts:
            # A dialog of Flutter or of a web page has no window of its own.
            is_window = node.root.bounds.area <= thresholds.DIALOG_SHARE * screen.bounds.area
            offers_choice = sum(one.control.role == "button" for one in members) > 1
            if is_window and panel.parent:
                continue
            return texts if is_window or (offers_choice and any(map(_asks, texts))) else []
    return []


def _asks(member: Features) -> bool:
    return any(map(asks, member.control.labels))
