"""Every check on one screen, and the name under which a fault is the same on each phone."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

from replay.audit import accessibility, language, layout
from replay.audit.findings import KINDS, Finding
from replay.audit.view import Fault, View, lasting_id
from replay.base.text import normalise, quoted
from replay.evidence.controls import caption, control_of
from replay.evidence.rows import list_of, row_of
from replay.screen import Node, Rect, Screen
from replay.translations.catalogue import DEFAULT

CHECKS: dict[str, Callable[[View], Iterator[Fault]]] = {
    "cut-off": layout.cut_off,
    "overlap": layout.overlap,
    "out-of-view": layout.out_of_view,
    "untranslated": language.untranslated,
    "raw-key": language.raw_key,
    "placeholder": language.placeholder,
    "no-label": accessibility.no_label,
    "small-target": accessibility.small_target,
    "low-contrast": accessibility.low_contrast,
}
_NUMBER = re.compile(r"(?<![%{@\w])\d+(?:[.,:]\d+)*")
_FOLLOW = ("cut-off", "small-target")
_FEWEST_ALIKE = 3
_LONGEST_WORDS = 48


@dataclass(frozen=True)
class Sighting:
    """A finding before its texts are scrubbed, which must come ahead of any shortening."""

    kind: str
    place: str
    """What the element is, with `{}` where its words go."""
    words: str
    detail: str
    box: Rect
    recorded_box: Rect | None

    def finding(self, scrub: Callable[[str], str] = str) -> Finding:
        words = quoted(_NUMBER.sub("0", scrub(self.words)), _LONGEST_WORDS)
        element = scrub(self.place).replace("{}", words)
        return Finding(kind=self.kind, element=element, detail=scrub(self.detail), box=self.box)


def examine(view: View, kinds: Iterable[str] = KINDS) -> list[Sighting]:
    """One sighting for each cause, however many rows of a list have it."""
    found: dict[tuple[str, str], Sighting] = {}
    for kind in kinds:
        for fault in CHECKS[kind](view):
            nodes = [node for node in (fault.node, fault.other) if node]
            twins = [twin.bounds for twin in map(view.twin, nodes) if twin]
            box = reduce(Rect.union, (node.bounds for node in nodes)).clip(view.screen.bounds)
            place, words = _named(kind, fault.node, view)
            sighting = Sighting(kind, place, words, fault.detail, box, reduce(Rect.union, twins) if twins else None)
            found.setdefault(sighting.finding().cause, sighting)
    # What the screen's edge has taken is cut off and small for that one reason.
    lost = [one.box for one in found.values() if one.kind == "out-of-view"]
    return [one for one in found.values() if not (one.kind in _FOLLOW and any(box.contains(one.box) for box in lost))]


def not_checked(screen: Screen, kinds: Iterable[str] = KINDS) -> list[str]:
    """The kinds that a screen by itself lacks the evidence for, each with what it needs."""
    needs = dict.fromkeys(("cut-off", "overlap", "out-of-view"), "a recording")
    needs |= {} if screen.dictionary else {"untranslated": "the app's strings"}
    needs |= {} if screen.density else {"small-target": "the density"}
    needs |= {} if screen.pixels and not screen.secure else {"low-contrast": "a screenshot"}
    return [f"{kind} needs {needs[kind]}" for kind in kinds if kind in needs]


def _named(kind: str, node: Node, view: View) -> tuple[str, str]:
    """The `place` and `words` of a sighting: by id, or else by its words, its row of data, or the text next to it."""
    screen, control = view.screen, control_of(node, view.screen)
    words = caption(node) or normalise(node.desc or node.hint) or (control.label if control else "")
    words = words if words.isprintable() else ""  # An icon font's glyph is none.
    if kind == "untranslated":
        return f"{{}} in {view.locale.partition('-')[0]}", _in_default_language(words, view, blank=True)
    if KINDS[kind].group == "language":
        return "{}", _in_default_language(words, view)
    # Compose puts a button's text in a child, and a classic view does not.
    role = control.role if control and control.interactive and control.labels in ([], [words]) else node.role
    if own := lasting_id(node):
        holders = (lasting_id(one) for one in node.ancestors() if not one.resource_id.startswith("android:"))
        # A tablet may have other containers, so one is named only where the id is a word that any page may use.
        holder = next(filter(None, holders), "") if own.isalnum() and own.islower() else ""
        return f"{role} {holder}/{own}" if holder else f"{role} {own}", ""
    row, rows = row_of(node, screen), list_of(node, screen)
    is_label = words and sum(one.text == words for one in view.items) > 1
    if row and rows and not is_label and any(one.row is row and one.feed for one in view.items):
        position = [part for part in row.walk() if part.role == node.role].index(node) + 1
        holder, words = (lasting_id(rows), "") if lasting_id(rows) else _beside("list", rows, view)
        return f"{role} {position} in a row of {holder}", words
    # Like the dots of a pager, or a strip of chips: one layout makes them all.
    alike = [one for one in node.parent.children if _make(one) == _make(node)] if node.parent else []
    if len(alike) >= _FEWEST_ALIKE and (not words or (kind == "small-target" and node.role != "field")):
        return _beside(f"each {role}", alike[0], view, alike)
    return (f"{role} {{}}", _in_default_language(words, view)) if words else _beside(role, node, view)


def _make(node: Node) -> tuple[object, ...]:
    return node.class_name, node.resource_id, node.clickable, node.bounds.top, node.bounds.bottom


def _beside(role: str, node: Node, view: View, group: Sequence[Node] = ()) -> tuple[str, str]:
    """A name by the nearest text that is no data, as in `button 2 after "Inbox"`."""
    own = {part for one in (node, *group) for part in one.walk()}
    fixed = [one for one in view.items if not one.feed and one.node not in own and any(map(str.isalpha, one.text))]
    if not (near := min(fixed, key=lambda one: abs(one.node.order - node.order), default=None)):
        return f"unlabelled {role}", ""
    start, end = sorted((node.order, near.node.order))
    count = sum(start <= one.node.order <= end and not one.labels for one in view.controls)
    side = "before" if node.order < near.node.order else "after"
    return f"{role}{f' {count}' * (count > 1)} {side} {{}}", _in_default_language(near.text, view)


def _in_default_language(words: str, view: View, *, blank: bool = False) -> str:
    """The words in the app's default language. With `blank`, without the values in their placeholders."""
    if not view.locale or (view.locale.startswith("en") and words.isascii()):
        return words
    for usage in view.catalogue.usages(words, view.locale):
        for template, values in view.catalogue.renderings(usage, DEFAULT):
            return template.fill(dict.fromkeys(values, "…") if blank else values)
    return words
