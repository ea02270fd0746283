"""Wrong outcomes made from a recorded one, to see whether its step would notice."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from replay.base.text import quoted
from replay.evidence.effects.change import change_between
from replay.evidence.effects.effect import Transition
from replay.evidence.masks import SERIAL, unmasked_part, without_times
from replay.evidence.page import Item, page_of
from replay.evidence.rows import row_texts
from replay.evidence.selectors.naming import selector_for
from replay.evidence.selectors.select import find_all
from replay.evidence.selectors.target import Target
from replay.evidence.text import numbers, words
from replay.screen import Node, Rect, Screen
from replay.translations.cldr import money_spans

ERROR = "Something went wrong"
_OTHER_MESSAGE = "Quite another message"


@dataclass(frozen=True)
class Mutant:
    fault: str
    """What went wrong, for people."""
    after: Screen
    telling: Target | None
    """What the recorded screen shows and this one does not, or the other way round if `unwanted`."""
    unwanted: bool = False


def mutants_of(step: Transition) -> Iterator[Mutant]:
    """Wrong screens that the step might have led to. Changed ones have no pixels, as a new text is not drawn."""
    change, after = change_between(step.before, step.after), step.after.with_pixels(None)
    news = [
        one for one in change.news if not (one.icon or change.is_scrolled_in(one)) and any(map(str.isalnum, one.text))
    ]
    named = (one for one in news if not _varies(one))
    yield Mutant("nothing happens", step.before, next((_naming(one, after) for one in named), None))
    messages = [one for one in news if not (one.control or one.feed) and words(unmasked_part(without_times(one.text)))]
    if message := max(messages, key=lambda one: one.box.height, default=None):
        fault = f"the message {quoted(message.text, 40)} changes"
        yield Mutant(fault, _saying(after, message, _OTHER_MESSAGE), _naming(message, after))
    yield Mutant("an error appears", _with_error(after), Target(text=ERROR), unwanted=True)
    for one in news:
        if money_spans(one.text) or (one in change.altered and numbers(one.text) and not _varies(one)):
            other = re.sub(r"\d", lambda digit: str(int(digit[0]) % 9 + 1), one.text, count=1)
            yield Mutant(
                f"the amount in {quoted(one.text, 40)} changes", _saying(after, one, other), _naming(one, after)
            )


def _varies(one: Item) -> bool:
    return without_times(one.text) != one.text or SERIAL.search(one.text) is not None


def _naming(one: Item, screen: Screen) -> Target:
    if _varies(one):
        return selector_for(one.node, screen)
    rows = [text for text in row_texts(one.node, screen) if words(text)] if one.feed else []
    targets = (Target(text=one.text, row=row) for row in rows if len(find_all(Target(text=row), screen)) == 1)
    return next(targets, Target(text=one.text))


def _saying(screen: Screen, one: Item, text: str) -> Screen:
    copy = _copied(screen)
    node = copy.nodes[one.node.order]
    node.text, node.desc = (text, "") if node.text else ("", node.desc.replace(one.text, text))
    return copy


def _with_error(screen: Screen) -> Screen:
    """The screen with an error message over the topmost window of the app, as a snackbar shows one."""
    copy = _copied(screen)
    own = [root for root in copy.roots if root.package == page_of(screen).package] or list(copy.roots)
    for root in sorted(own, key=lambda root: root.bounds.area)[:1]:
        box = Rect(*root.bounds)._replace(top=root.bounds.bottom - root.bounds.height // 8)
        root.children.append(Node(box, "android.widget.TextView", root.package, text=ERROR, parent=root))
    return replace(copy)


def _copied(screen: Screen) -> Screen:
    copies = {node: replace(node) for node in screen.nodes}
    for node, copy in copies.items():
        copy.parent = copies[node.parent] if node.parent else None
        copy.children = [copies[child] for child in node.children]
    return replace(screen, roots=[copies[root] for root in screen.roots])
