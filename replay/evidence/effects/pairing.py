"""Which live text stands for each line of an outcome, given this run's inputs, language and screen size."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from replay.evidence.align import Alignment, align
from replay.evidence.compare import TextComparison, compare
from replay.evidence.edges import Edges
from replay.evidence.effects.change import change_between, touched_names
from replay.evidence.effects.claims import Claim, as_written, claims_of, texts_in_row
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.language import Language
from replay.evidence.effects.outcome import Line, Outcome
from replay.evidence.masks import SERIAL, has_mask
from replay.evidence.page import NOWHERE, Item, Page, unplaced_item
from replay.evidence.rows import row_texts
from replay.evidence.selectors.select import find_all
from replay.evidence.selectors.target import Target
from replay.evidence.text import fold, has_words, replace_words, words
from replay.evidence.touch import control_at
from replay.evidence.visible import fits_message
from replay.screen import Node


class Pairing:
    """The recorded page as the outcome says it should read now, aligned with the live page.

    `was` is what the recorded step changed, and `now` what the live one did. The outcome alone says what is expected.
    The recorded screens only tell where each line stood, and so whether the live screen has room for it.
    """

    def __init__(self, outcome: Outcome, recorded: Transition, live: Transition) -> None:
        self.outcome, self.recorded, self.live = outcome, recorded, live
        self.was, self.now = change_between(recorded.before, recorded.after), change_between(live.before, live.after)
        self.page = self.now.after
        self._before = align(self.was.before.items, self.now.before.items)
        self.translations = Language(recorded, live, self._before).translations

    def compare(self, expected: str, seen: str, *, drawn: bool = False) -> TextComparison:
        """The comparison of a line's text with a live one, given this run's inputs and language."""
        return compare(self._with_inputs(expected), seen, translations=self.translations, drawn=drawn)

    def allows(self, text: str, *, drawn: bool = False) -> bool:
        """Whether the outcome lets the text come or go: under `may`, `briefly` or `any`."""
        lines = (*self.outcome.may, *self.outcome.briefly)
        is_named = any(self.compare(line.text, text, drawn=drawn).verdict == "same" for line in lines)
        return is_named or any(fits_message(target, text) for target in self.outcome.any)

    @cached_property
    def _expected(self) -> dict[Item, Claim | None]:
        """Each text of the recorded page as it should read now, with its line's claim.

        A text with no line has None, and serves only as a landmark.
        """
        claims = claims_of(self.outcome, self.was)
        tied = {claim.item: claim for claim in claims}
        items = [(one, tied.get(one)) for one in self.was.after.items]
        items += [(unplaced_item(""), claim) for claim in claims if claim.item is None]
        left = Counter(self.page.keys)
        texts = [
            self._as_shown(self._with_inputs(claim.line.text) if claim else as_written(one), left)
            for one, claim in items
        ]
        names = {one.key: fold(text) for (one, _), text in zip(items, texts, strict=True)}
        rows = {one.key: one.row_name for one in self.page.items}
        expected = {}
        for (one, claim), text in zip(items, texts, strict=True):
            row_name = names.get(one.row_name, "")
            if claim and claim.line.row:
                row_name = rows.get(fold(self._as_shown(self._with_inputs(claim.line.row))), row_name)
            expected[replace(one, text=text, row_name=row_name)] = claim
        return expected

    @cached_property
    def _originals(self) -> dict[Item, Item]:
        """For each expected text, the recorded text that it was made from."""
        return dict(zip(self._expected, self.was.after.items, strict=False))

    @cached_property
    def _inputs(self) -> dict[str, str]:
        """For each of the outcome's inputs, what this run typed or touched in its place."""
        fields = {old.text: new.text for old, new in self._before.replaced.items() if old.is_value and new.is_value}
        mine, theirs = (touched_names(step.before, step.point) for step in (self.recorded, self.live))
        control = control_at(self.live.before, self.live.point) if self.live.point and self.outcome.inputs else None
        around = [*control.labels, *row_texts(control.node, self.live.before)] if control else []
        touched = {
            old: new for old, new in zip(mine, theirs, strict=True) if old not in around and not self.translations
        }
        pairs = ((SERIAL.findall(old.text), SERIAL.findall(new.text)) for old, new in self._before.replaced.items())
        codes = {old: new for olds, news in pairs for old, new in zip(olds, news, strict=False)}
        given = {**codes, **touched, **self.live.typed, **fields}
        return {old: new for old in self.outcome.inputs if (new := given.get(old)) and new != old}

    def _with_inputs(self, text: str) -> str:
        for old, new in self._inputs.items():
            text = replace_words(text, old, new)
        return text

    def _as_shown(self, text: str, left: Counter[str] | None = None) -> str:
        """The text or, in another language, the translation of it that the live page has.

        One text may have two translations on a page, so `left` counts those that are not yet taken.
        """
        keys = self.page.keys if left is None else left
        for form in (*self.translations(text), text) if self.translations else ():
            if keys[fold(form)] > 0:
                if left is not None:
                    left[fold(form)] -= 1
                return form
            if has_mask(form) and any(compare(form, one.text).verdict == "same" for one in self.page.items):
                return form
        return text

    @cached_property
    def pairs(self) -> Alignment:
        """The alignment of the expected texts with the live ones."""

        def is_in_its_row(one: Item, other: Item) -> bool:
            claim = self._expected[one]
            return claim is None or self._is_in_row(claim.line, other)

        return align(list(self._expected), self.page.items, allows=is_in_its_row)

    def _is_in_row(self, line: Line, item: Item, *, before: bool = False) -> bool:
        """Whether the live text may be in the row that the line names. True if the line names none."""
        if line.row is None:
            return True
        page, name = self.now.before if before else self.page, self._as_shown(self._with_inputs(line.row))
        beside = [text for text in texts_in_row(item, page) if words(text)]
        verdicts = {self.compare(line.row, text).verdict for text in beside}
        if "same" in verdicts or fold(name) in page.keys:
            return "same" in verdicts
        # The edge may have cut off the row's name, or a part of it.
        return (
            not beside
            or "unknown" in verdicts
            or any(has_words(name, text) or has_words(text, name) for text in beside)
        )

    @cached_property
    def _twins(self) -> dict[Item, Item]:
        """The pairs of expected and live texts that tell where things stand.

        In another language with no dictionary no text is the same, so those that replace each other are used.
        """
        pairs = self.pairs.same or (self.pairs.replaced if self.translations else {})
        return {old: new for old, new in pairs.items() if old.node is not NOWHERE}

    @cached_property
    def _edges(self) -> tuple[Edges, Edges]:
        """What tells if a recorded text is beyond the live screen's edge, and what tells the reverse."""
        backwards = {new: old for old, new in self._twins.items()}
        return Edges(self.was.after, self.page, self._twins), Edges(self.page, self.was.after, backwards)

    @cached_property
    def _uncompared(self) -> tuple[set[Node], set[Node]]:
        """The recorded and the live nodes under `any`."""
        live = (self._region(target) for target in self.outcome.any)
        return nodes_in(self.outcome.any, self.was.after), set().union(*live)

    @cached_property
    def _listed(self) -> set[Node]:
        """The live nodes under `lists`."""
        return set().union(*map(self._region, self.outcome.lists))

    def _region(self, target: Target) -> set[Node]:
        return _live_nodes_in(target, self.was.after, self.page, self.pairs)


def nodes_in(targets: Iterable[Target], page: Page) -> set[Node]:
    """The nodes that the selectors pick, and all inside them."""
    picked = (node for target in targets for node in find_all(target, page.screen))
    return {part for node in picked for part in node.walk()}


def _live_nodes_in(target: Target, recorded: Page, live: Page, pairs: Alignment) -> set[Node]:
    """The live nodes of the region that the target names on the recorded page.

    In a build without the ids, the region is where its recorded texts now stand.
    """
    is_by_place = target.id is None and not (target.text or target.desc or target.label)
    if found := set() if is_by_place else nodes_in([target], live):
        return found
    region = nodes_in([target], recorded)
    inside = [one for one in pairs.old if one.node in region]
    if any(one.feed for one in inside):
        # Its rows may all be others, so it is any list that holds no text from elsewhere on the recorded page.
        others = {new.feed for old, new in pairs.same.items() if old.node not in region}
        return {part for feed in {one.feed for one in live.items} - others if feed for part in feed.walk()}
    has_ids = any(one.id for one in pairs.same.values())
    if not is_by_place and (has_ids or target.id is None):
        return set()
    twins = (twin for one in inside if (twin := pairs.same.get(one) or pairs.replaced.get(one)))
    return {twin.node for twin in twins} | nodes_in([target], live)
