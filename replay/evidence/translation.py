"""A recorded screen's texts in the words of a live one, by the app's own dictionary and the accepted wordings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product

from rapidfuzz.distance import LCSseq

from replay.base.text import normalise
from replay.evidence import thresholds
from replay.evidence.compare import compare
from replay.evidence.controls import control_of, controls
from replay.evidence.masks import has_mask
from replay.evidence.rows import row_of
from replay.evidence.system import is_system
from replay.evidence.text import fold, numbers, words
from replay.screen import Node, Screen
from replay.translations.catalogue import DEFAULT, Catalogue
from replay.translations.templates import Template, comparable
from replay.translations.wordings import Wordings

_Rendering = tuple[Template, Mapping[str, str]]


@dataclass(frozen=True)
class Translated:
    screen: Screen
    """The recorded screen as it would read in the live language. Its nodes are in the same order."""
    known: frozenset[str] = frozenset()
    """Its folded texts that came from the dictionary. The others are data, or have no entry."""
    confirmed: bool = False
    """The live screen shows a translation, so the language did change."""


class Translator:
    """Looks up the texts of a recorded screen in the dictionary of a live one."""

    def __init__(self, recorded: Screen, live: Screen) -> None:
        self._recorded, self._live = recorded, live
        self._renderings: dict[str, list[_Rendering]] = {}

    @property
    def active(self) -> bool:
        """Whether the dictionary puts the two screens in different languages."""
        return self._locales is not None

    def translations(self, text: str) -> list[str]:
        """What the recorded text may read now. Empty if the language is the same, or the dictionary has no entry."""
        filled = (
            template.fill({name: next(iter(self._plain(value)), value) for name, value in values.items()})
            for template, values in self._render(text)
        )
        return list(dict.fromkeys(filled))

    def tells_language(self, text: str) -> bool:
        """Whether the text is a string of just one of the two languages."""
        dictionary = self._live.dictionary
        known = [dictionary.app().known([text], one) for one in self._locales] if dictionary and self._locales else []
        return sum(map(bool, known)) == 1

    def agrees(self, recorded: str, live: str) -> bool | None:
        """Whether the live text is the recorded one, with the same values in it. None if the dictionary cannot tell."""
        if comparable(recorded) == comparable(live):
            return True
        renderings = self._render(recorded)
        for template, values in renderings:
            shown = template.match(live)
            if shown is not None and all(self._same_value(values[name], value) for name, value in shown.items()):
                return True
        return False if renderings else None

    @cached_property
    def translated(self) -> Translated:
        if not self.active:
            return Translated(self._recorded)
        sentences = self._sentences()
        known: set[str] = set()

        def text_of(node: Node, text: str) -> str:
            found = sentences.get(node) or self._choose(text, node)
            if found is None and "\n" in text:  # Flutter joins the labels of a row
                return "\n".join(self._choose(line, node) or line for line in text.splitlines())
            if found is not None:
                known.add(fold(normalise(found)))
            return found or text

        screen = _with_texts(self._recorded, text_of)
        screen = replace(screen, toast=next(iter(self.translations(screen.toast)), screen.toast))
        fresh = _texts(screen).keys() - _texts(self._recorded).keys()
        return Translated(screen, frozenset(known), not fresh.isdisjoint(_texts(self._live)))

    @cached_property
    def _locales(self) -> tuple[str, str] | None:
        """The recorded and the live locale. An app may have a language of its own choosing, so its texts decide."""
        dictionary = self._live.dictionary
        before, now = _texts(self._recorded), _texts(self._live)
        if dictionary is None or not any(map(words, before.keys() - now.keys())):
            return None
        device = dictionary.locale()
        # Reading the dictionary takes time. A page that kept most of the words around its rows is still in English.
        fixed = [text for text, nodes in before.items() if words(text) and row_of(nodes[0], self._recorded) is None]
        if device.startswith("en") and 3 * sum(text in now for text in fixed) > 2 * len(fixed):
            return None
        catalogue = dictionary.app()
        target = _likeliest(catalogue, now, device, thresholds.FEWEST_TRANSLATED)
        source = _likeliest(catalogue, before, target, 1)
        if source == target and not catalogue.known(before, target):
            source = DEFAULT  # No plain string tells, but a template or one of Android's may fit.
        return None if catalogue.same_strings(source, target) else (source, target)

    def _render(self, text: str) -> list[_Rendering]:
        if text not in self._renderings:
            self._renderings[text] = next(filter(None, self._look_up(text)), [])
        return self._renderings[text]

    def _look_up(self, text: str) -> Iterator[list[_Rendering]]:
        dictionary = self._live.dictionary
        if dictionary and self._locales and words(text):
            source, target = self._locales
            for load in (dictionary.app, dictionary.android):
                catalogue = load()
                yield [each for usage in catalogue.usages(text, source) for each in catalogue.renderings(usage, target)]

    def _plain(self, value: str) -> list[str]:
        """The translations of a placeholder's value. It may be a string of the app's itself, as in "Add %s"."""
        return [template.fill({}) for template, _ in self._render(value) if not template.names]

    def _same_value(self, recorded: str, live: str) -> bool:
        if comparable(live) in map(comparable, (recorded, *self._plain(recorded))):
            return True
        # Each language has its own place for a currency's sign.
        one, other = comparable(recorded), comparable(live)
        return bool(numbers(one)) and numbers(one) == numbers(other) and sorted(one) == sorted(other)

    def _choose(self, text: str, node: Node) -> str | None:
        """The live text that is its translation, or else what that should be. None if that is unknown."""
        if not self._render(text):
            return None
        shown = {live: nodes for live, nodes in _texts(self._live).items() if self.agrees(text, live)}
        if len(shown) > 1:  # Two strings are alike in one language and differ in the other, or one was not translated.
            by_id = [live for live, nodes in shown.items() if node.id and node.id in (n.id for n in nodes)]
            by_role = [live for live, nodes in shown.items() if node.role in (n.role for n in nodes)]
            return next((found[0] for found in (by_id, by_role) if len(found) == 1), None)
        return next(iter(shown), self.translations(text)[0])

    def _sentences(self) -> dict[Node, str]:
        """For each piece of a sentence that a web page cuts around a link, its part of the whole translation."""
        pieces: dict[Node, str] = {}
        for run in _runs(self._recorded):
            whole = _joined(run)
            if not self._render(whole) or all(map(self._render, (_label(node) for node in run if not node.clickable))):
                continue
            shown = next((other for other in _runs(self._live) if self.agrees(whole, _joined(other))), None)
            if shown is None:
                pieces[run[0]] = self.translations(whole)[0]
            elif len(shown) == len(run):
                pieces |= {node: _label(other) for node, other in zip(run, shown, strict=True)}
        return pieces


# Locating and verifying ask about the same two screens many times.
translator_for = lru_cache(maxsize=4)(Translator)


def has_same_layout(recorded: Screen, live: Screen) -> bool:
    """Whether the screen with fewer controls has nearly all of them in the order and the make of the other's.

    A page keeps those in another language. Another page, or another part of a long one, only has other words too.
    """
    sides = [[one for one in controls(screen) if not is_system(one.node, screen)] for screen in (recorded, live)]
    has_ids = all(
        any(one.node.id and not one.node.resource_id.startswith("android:") for one in side) for side in sides
    )
    mine, theirs = (
        [(one.node.id * has_ids, one.node.class_name, one.interactive) for one in side if one.interactive or one.labels]
        for side in sides
    )
    return LCSseq.similarity(mine, theirs) >= thresholds.SAME_LAYOUT * min(len(mine), len(theirs))


def reworded(recorded: Screen, live: Screen, wordings: Wordings) -> Screen:
    """The recorded screen, with the live one's words wherever those are an accepted wording of its own."""
    changes: dict[tuple[Node, str], str] = {}
    for group in wordings:
        olds = _in_group(group, recorded)
        for old, new in product(olds, _in_group(group, live) if olds else ()):
            for node in _texts(recorded)[old] if fold(old) != fold(new) else ():
                if any(_was_reworded(node, (old, new), kind, recorded, live) for kind in (_id, _takes_touches)):
                    changes.setdefault((node, old), new)

    def text_of(node: Node, text: str) -> str:
        lines = (changes.get((node, normalise(line)), line) for line in text.split("\n"))
        return changes.get((node, normalise(text))) or "\n".join(lines)

    return _with_texts(recorded, text_of) if changes else recorded


def _was_reworded(
    node: Node, pair: tuple[str, str], kind: Callable[[Node, Screen], object], recorded: Screen, live: Screen
) -> bool:
    """Whether, among the nodes of its kind, the new words have come and the old ones have gone.

    Words that were there before are another control's, and a control that kept its words needs no others.
    """

    def shows(text: str, screen: Screen) -> bool:
        nodes = (one for form in screen.derived(_by_fold).get(fold(text), ()) for one in _texts(screen)[form])
        return any(kind(one, screen) == kind(node, recorded) != "" for one in nodes)

    old, new = pair
    return shows(new, live) and not shows(new, recorded) and not shows(old, live)


def _in_group(group: Sequence[str], screen: Screen) -> list[str]:
    """The screen's texts that are one of these wordings."""
    found = [text for one in group for text in screen.derived(_by_fold).get(fold(one), ())]
    masked = [one for one in group if has_mask(one)]
    return found + [text for one in masked for text in _texts(screen) if compare(one, text).verdict == "same"]


def _by_fold(screen: Screen) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for text in _texts(screen):
        found.setdefault(fold(text), []).append(text)
    return found


def _id(node: Node, screen: Screen) -> str:
    control = control_of(node, screen)
    return node.id or (control.node.id if control else "")


def _takes_touches(node: Node, screen: Screen) -> bool:
    control = control_of(node, screen)
    return control is not None and control.interactive


def _with_texts(screen: Screen, text_of: Callable[[Node, str], str]) -> Screen:
    """A copy of the screen with the labels that `text_of` gives. What a field holds is left as it is."""
    copies = {}
    for node in screen.nodes:
        is_typed = node.role == "field" and bool(node.content)
        keys = [key for key in ("text", "desc", "hint") if getattr(node, key) and not (key == "text" and is_typed)]
        copies[node] = replace(node, children=[], **{key: text_of(node, getattr(node, key)) for key in keys})  # type: ignore[arg-type]
    for node, copy in copies.items():
        copy.parent = copies[node.parent] if node.parent else None
        copy.children = [copies[child] for child in node.children]
    return replace(screen, roots=[copies[root] for root in screen.roots])


def _likeliest(catalogue: Catalogue, texts: Mapping[str, object], presumed: str, lead: int) -> str:
    """The presumed locale, unless another knows this many more of the texts."""
    known = catalogue.known(texts, presumed)
    # Reading every locale takes seconds in a large app, and is needless if this one knows most of the texts.
    if 2 * len(known) > len(texts):
        return presumed
    counts = {locale: len(catalogue.known(texts, locale)) for locale in sorted(catalogue.locales, key=len)}
    best = max(counts, key=counts.__getitem__, default=presumed)
    return best if counts.get(best, 0) >= len(known) + lead else presumed


def _texts(screen: Screen) -> dict[str, list[Node]]:
    return screen.derived(_find_texts)


def _find_texts(screen: Screen) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    for node in screen.nodes:
        for text in () if is_system(node, screen) else filter(None, (node.text, node.desc, node.hint)):
            for piece in dict.fromkeys((text, *text.splitlines())):
                found.setdefault(normalise(piece), []).append(node)
    return found


def _runs(screen: Screen) -> list[list[Node]]:
    """The children of each node that holds only texts and links."""
    runs = (node.children for node in screen.nodes if len(node.children) > 1)
    return [run for run in runs if all(map(_label, run)) and {node.clickable for node in run} == {True, False}]


def _joined(run: list[Node]) -> str:
    return " ".join(map(_label, run))


def _label(node: Node) -> str:
    return node.text or node.desc
