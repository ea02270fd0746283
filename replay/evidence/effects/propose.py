"""The outcome that the recorder writes for a step. Only this module and `inputs` guess what matters and what varies."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from replay.evidence import thresholds
from replay.evidence.compare import compare
from replay.evidence.effects.change import change_between
from replay.evidence.effects.claims import as_written, texts_in_row
from replay.evidence.effects.drawn import drawn_texts, page_surface, surface_of
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.inputs import Inputs
from replay.evidence.effects.outcome import Line, Outcome
from replay.evidence.effects.readings import only_lists_differ, scroll_between
from replay.evidence.masks import ANY, NUMBER, SERIAL, TIME, has_literal_text, has_mask, unmasked_part
from replay.evidence.page import Item, Page, is_home
from replay.evidence.risk import is_command
from replay.evidence.rows import is_pager
from replay.evidence.selectors.select import find_all
from replay.evidence.selectors.target import Target
from replay.evidence.stability import is_advert, is_chart_or_map, is_generated, is_live_picture
from replay.evidence.text import fold, has_words, numbers, words
from replay.screen import Node
from replay.translations.cldr import money_spans, time_spans


@dataclass(frozen=True)
class History:
    """What the earlier steps of a recording typed, picked and showed."""

    typed: Sequence[str] = ()
    picked: Sequence[str] = ()
    """The labels by which the earlier steps name their targets."""
    familiar: Collection[str] = ()
    """The keys of the texts on earlier pages. A site's header is among them."""
    moving: Sequence[Line] = ()
    """Texts that were seen to change by themselves."""


class Proposal:
    """The outcome that is proposed for one recorded step. `kind` is the step's key in YAML."""

    def __init__(self, step: Transition, kind: str, history: History) -> None:
        self._step, self._kind, self._history = step, kind, history
        self._change = change_between(step.before, step.after)
        self._page = self._change.after
        self._inputs = Inputs(step, kind, history.typed, history.picked)

    @cached_property
    def outcome(self) -> Outcome:
        """The outcome as far as the trees tell it. `with_drawn` adds what only the pixels have."""
        change, app = self._change, self._page.package
        opens = app if app != change.before.package else None
        if opens and is_home(opens):  # No two home screens are alike.
            return Outcome(opens=opens)
        brief = [one for one in self._brought if self._page.is_message_bar(one)]
        carried = [
            one for one in self._brought if one not in brief and one not in self._ranks and self._is_carried(one)
        ]
        lasting = [one for one in self._brought if one not in brief and one not in carried]
        keys = [one for one in lasting if one in self._ranks]
        toast = [Line(text=self.masked(self._step.after.toast))] * bool(self._step.after.toast)
        outcome = Outcome(
            key=tuple(map(self.line_for, sorted(keys, key=lambda one: (self._ranks[one], one.box.top)))),
            shows=tuple(self.line_for(one) for one in lasting if one not in self._ranks),
            carried=tuple(map(self.line_for, carried)),
            briefly=(*toast, *map(self.line_for, brief)),
            listed=tuple(self._listed_sums()),
            may=tuple(
                line for line in self._history.moving if any(self._is_line(line, one) for one in self._page.items)
            ),
            gone=tuple(self._gone()),
            order=tuple(self._order()),
            lists=tuple(map(self._selector, self._lists)),
            any=tuple(map(self._selector, self._restless)),
        )
        if not outcome and opens:
            return Outcome(opens=opens)
        texts = [
            text
            for _, line in outcome.lines("key", "shows", "carried", "briefly", "gone")
            for text in (line.text, line.row)
            if text
        ]
        return replace(
            outcome, inputs=tuple(one for one in self._inputs.texts if any(has_words(text, one) for text in texts))
        )

    def with_drawn(self, *, touched: bool) -> Outcome:
        """The outcome, with the words that the step drew on the canvas that it touched, or else on its page."""
        outcome, step = self.outcome, self._step
        box = (
            None
            if outcome.opens or step.after.pixels is None or step.after.secure
            else surface_of(step, touched=touched)
        )
        surface = None if touched or box is None else page_surface(step.after)
        if box is None:
            return outcome
        if surface and any(map(is_live_picture, (surface.node, *islice(surface.node.ancestors(), 2)))):
            return replace(outcome, any=(*outcome.any, self._selector(surface.node)))
        fresh = drawn_texts(step, box)[0]
        if surface and len(fresh) > thresholds.MOST_DRAWN_LINES:
            # OCR slips somewhere in every long page.
            outcome = replace(outcome, any=(*outcome.any, self._selector(surface.node)))
            fresh = [one for one in fresh if money_spans(one.text)]
        return replace(outcome, drawn=tuple(Line(text=self.masked(one.text)) for one in fresh))

    def line_for(self, item: Item, page: Page | None = None) -> Line:
        """The line for a text of the page after the step, or of `page`, with masks, row and states."""
        change, page = self._change, page or self._page
        is_new = page is self._page and item in change.news
        # A text that stands in every row says nothing by itself, if it is a value, has a state or goes.
        is_telling = bool(numbers(item.text)) or item.checked is not None or page is not self._page
        is_repeated = sum(one.key == item.key and not one.icon for one in page.items) > 1
        needs_row = (is_repeated and is_telling) or (is_new and self._is_in_touched_row(item))
        line = Line(text=self.masked(as_written(item)), row=self.row_name(item, page) if needs_row else None)
        states = {"checked": item.checked, "selected": item.selected or None} if is_new else {}
        return replace(line, **{**states, **self._turned.get(item, {})})  # type: ignore[arg-type]

    def masked(self, text: str) -> str:
        """The text with masks for its times and serial numbers, unless the flow chose them or the app fixed them."""
        if self._is_apps_own(text):
            return text
        times = [(span, TIME) for span in time_spans(text) if not self._inputs.is_chosen(text[slice(*span)])]
        taken = [*time_spans(text), *money_spans(text)]
        serials = (
            found for found in SERIAL.finditer(text) if not any(a < found.end() and found.start() < b for a, b in taken)
        )
        given = (*self._inputs.texts, *self._history.typed)
        codes = [(found.span(), NUMBER) for found in serials if not any(found[0] in one for one in given)]
        for (start, end), mask in sorted(times + codes, reverse=True):
            text = text[:start] + mask + text[end:]
        return text

    def _is_apps_own(self, text: str) -> bool:
        """Whether the app's string table has the text as it stands."""
        dictionary = self._step.after.dictionary
        return dictionary is not None and bool(dictionary.app().known([text], dictionary.locale()))

    # Which texts get a line

    @cached_property
    def _brought(self) -> list[Item]:
        """The texts that get a line since the step brought them or changed their state."""
        change, free = self._change, {part for node in self._restless for part in node.walk()}
        news = [
            one
            for one in self._page.items
            if one.node not in free and (one in self._turned or (one in change.news and self._needs_line(one)))
        ]
        texts = [one for one in news if not one.icon or one in self._turned or (one.control and one in change.altered)]
        # Icons differ between layouts, so they get lines only where the step brought nothing else.
        return texts or [one for one in news if not self._lists][: thresholds.MOST_ICONS]

    def _needs_line(self, one: Item) -> bool:
        change = self._change
        if not any(map(str.isalnum, one.text)) and ANY not in as_written(one):
            return False
        if change.is_tick(one) and not self._inputs.is_chosen(one.text):
            return False
        if any(self._is_line(line, one) for line in self._history.moving):
            return False
        if one.feed in self._lists:
            return not one.icon and one in self._inputs.first_echoes
        return not (one.feed and change.is_scrolled_in(one)) or self._inputs.is_echo(one)

    def _is_in_touched_row(self, one: Item) -> bool:
        is_part = (
            self._change.same_page and one.row is not None and one.node.role != "field" and not self._is_new_row(one)
        )
        return is_part and not set(self._inputs.touched).isdisjoint(texts_in_row(one, self._page))

    def _is_carried(self, one: Item) -> bool:
        return self._change.is_carried(one) and one not in self._turned and not money_spans(one.text)

    def _is_last_query(self, one: Item) -> bool:
        """Whether it is a search field above results, which opens with the last search and so may differ.

        A field in a form is not, since it shows what was saved.
        """
        is_query = one.node.role == "field" and bool(self._lists) and not self._change.same_page
        return is_query and not (one.node.focused or self._inputs.is_echo(one) or money_spans(one.text))

    @cached_property
    def _turned(self) -> dict[Item, dict[str, bool]]:
        """For each text whose state the step changed, the new states."""
        change, turned = self._change, {}
        for new, old in change.pairs.origins.items():
            states = {"checked": new.checked} if new.checked is not None and old.checked == (not new.checked) else {}
            states |= {"selected": True} if new.selected and not old.selected else {}
            states |= (
                {"enabled": new.enabled} if new.enabled != old.enabled and new.control and change.same_page else {}
            )
            if states and not (new.feed in self._lists and not change.same_page):
                turned[new] = states
        if not turned and not any(not one.icon for one in change.news):
            focused = (new for new, old in change.pairs.origins.items() if new.focused and not old.focused)
            turned = {one: {"focused": True} for one in focused if one.node.role == "field"}
        return turned

    @cached_property
    def _lists(self) -> list[Node]:
        """The lists that the step opened, filled anew or moved, and whose rows may be others on the next run."""
        if scrolled := self._scrolled_view:
            return [scrolled]
        change, feeds = self._change, dict[Node, list[Item]]()
        for one in self._page.items:
            if one.feed and not self._is_restless(one.feed):
                feeds.setdefault(one.feed, []).append(one)
        found = []
        for feed, items in feeds.items():
            rows, fresh = (
                {one.row for one in items},
                {one.row for one in items if one in change.news and self._is_new_row(one)},
            )
            slid = {one.row for one in items if one.row in fresh and change.is_scrolled_in(one)}
            # A single row that joins others is the step's own result.
            is_refilled = len(fresh - slid) > 1 or len(fresh) == len(rows) or bool(fresh and not change.same_page)
            if is_refilled and not self._is_fixed(feed, items):
                found.append(feed)
        return found

    def _is_new_row(self, one: Item) -> bool:
        return one.row not in self._kept_rows

    @cached_property
    def _kept_rows(self) -> set[Node | None]:
        kept = (one for one in self._page.items if one not in self._change.news and not one.icon)
        return {one.row for one in kept if self._page.keys[one.key] == 1 or one.key == one.row_name}

    def _is_fixed(self, feed: Node, items: list[Item]) -> bool:
        """Whether the list is a menu, a page of settings or a basket, and not data that a server chooses."""
        names = [one for one in items if one.key == one.row_name]
        is_own = [one.node.resource_id == "android:id/title" or self._is_apps_own(one.text) for one in names]
        if 2 * sum(is_own) > len(is_own):
            return True
        is_menu = feed.root.bounds.area < thresholds.MENU_SHARE * self._page.screen.bounds.area and self._kind != "type"
        return not feed.scrollable and (
            is_menu or 2 * len({one.row for one in items if money_spans(one.text)}) > len(names)
        )

    @cached_property
    def _scrolled_view(self) -> Node | None:
        """The container that a swipe moved, or None. Its texts get no lines: where it stops depends on the device."""
        before, after = self._step.before, self._step.after
        if self._kind not in ("swipe", "scroll_to") or not only_lists_differ(before, after):
            return None
        is_paged = any(is_pager(node) and node.scrollable for node in self._page.nodes)
        if not scroll_between(before, after) and (is_paged or self._change.same_page):
            return None
        views = Counter(
            view for one in self._change.news or self._page.items for view in self._page.views_of(one.node)[-1:]
        )
        return max(views, key=views.__getitem__, default=None)

    @cached_property
    def _restless(self) -> list[Node]:
        """The nodes that go under `any`.

        These are adverts, carousels, maps and charts with no sum of money, old queries, and a view that was scrolled.
        """
        found = [node for node in self._page.nodes if self._is_restless(node)]
        outermost = [node for node in found if not any(holder in found for holder in node.ancestors())]
        sums = {
            holder
            for one in self._page.items
            if outermost and money_spans(one.text)
            for holder in (one.node, *one.node.ancestors())
        }
        queries = [one.node for one in self._change.news if self._is_last_query(one)]
        return [node for node in outermost if node not in sums] + queries + [*filter(None, [self._scrolled_view])]

    def _is_restless(self, node: Node) -> bool:
        screen = self._page.screen
        is_small_pager = is_pager(node) and 2 * node.bounds.area < screen.bounds.area
        is_carousel = is_small_pager and self._kind != "swipe" and not self._holds_all_news(node)
        touched = self._step.point is not None and self._change.same_page and node.bounds.holds(self._step.point)
        is_chart = bool(node.children) and is_chart_or_map(node) and 2 * node.bounds.area < screen.bounds.area
        return (is_carousel or is_chart or is_advert(node, screen)) and not touched

    def _holds_all_news(self, node: Node) -> bool:
        """Whether the step changed this part of its page and nothing else, as "Next" does to a pager beside it."""
        news = self._change.news
        return self._change.same_page and bool(news) and all(node in one.node.ancestors() for one in news)

    def _listed_sums(self) -> Iterator[Line]:
        """A line for each sum of money in a list whose rows are otherwise not compared."""
        for one in self._page.items:
            is_uncompared = one.feed in self._lists and one not in self._brought and not self._scrolled_view
            if is_uncompared and not one.icon and money_spans(one.text) and (row := self.row_name(one, self._page)):
                yield Line(text=self.masked(as_written(one)), row=row)

    def _gone(self) -> list[Line]:
        """The lines for `gone`."""
        change = self._change
        if self._scrolled_view or (change.after.has_keyboard and not change.before.has_keyboard and self._brought):
            return []
        # Rows that only made room for the keyboard did not go.
        gone = [
            one
            for one in change.gone
            if not (change.before.is_message_bar(one) or (one.feed and (self._lists or change.after.has_keyboard)))
        ]
        gone = [one for one in gone if has_literal_text(self.masked(as_written(one)))]
        texts = [one for one in gone if not one.icon] or (
            [] if self._brought or self._lists else gone[: thresholds.MOST_ICONS]
        )
        if not change.same_page:
            # A few texts show that the old page has gone. They are needed only if the new page has no line of its own.
            is_told = any(not change.is_carried(one) for one in self._brought)
            texts = [] if is_told else [one for one in texts if not one.feed][: thresholds.MOST_ICONS]
        texts.sort(key=lambda one: one.text not in self._inputs.touched)
        return list(dict.fromkeys((*self._removed(), *(self.line_for(one, change.before) for one in texts))))

    def _removed(self) -> list[Line]:
        """A line for the row that the step deleted, if there is one.

        That is a row which a question named, whose answer was a command, and which the list that follows lacks.
        """
        before = self._change.before
        if not (is_command(self._inputs.touched[0]) and any(one.feed for one in self._page.items)):
            return []
        asked = [one.text for one in before.items if not (one.control or one.icon or one.feed)]
        rows = (one.text for one in before.all_items if one.key == one.row_name)
        names = (name for name in (*self._history.picked, *rows) if words(name) and fold(name) not in self._page.keys)
        return [Line(text=name) for name in names if any(has_words(text, name) for text in asked)][:1]

    def _order(self) -> list[Line]:
        """Lines for the names of the rows that the step sorted, in their new order."""
        change = self._change
        names = [one for one in self._page.items if one.row and one.key == one.row_name and one in change.pairs.origins]
        names = [one for one in names if self._page.keys[one.key] == 1 and not has_mask(self.masked(one.text))]
        now = sorted(names, key=lambda one: (one.box.top, one.box.left))
        was = sorted(names, key=lambda one: (change.pairs.origins[one].box.top, change.pairs.origins[one].box.left))
        moved = {one.row.parent for one, other in zip(now, was, strict=True) if one.row and one is not other}
        if not change.same_page or len(moved) != 1:
            return []
        return [Line(text=one.text) for one in now if one.row and one.row.parent in moved]

    # Which lines are key lines

    @cached_property
    def _ranks(self) -> dict[Item, int]:
        """For each key line, a rank from 1: the lower, the more it is the step's own result."""
        change, texts = self._change, [one for one in self._brought if not one.icon and as_written(one) != ANY]
        changed = [one for one in texts if one in change.altered and not change.is_scrolled_in(one)]
        changed += [
            one for one in texts if change.same_page and one.row and not self._is_new_row(one) and one in change.news
        ]
        ranks = dict.fromkeys((one for one in texts if money_spans(one.text) and not self._is_scale(one)), 5)
        ranks |= dict.fromkeys((one for one in texts if one in self._inputs.first_echoes), 4)
        ranks |= dict.fromkeys(changed[: thresholds.MOST_KEY_CHANGES], 3)
        ranks |= dict.fromkeys(self._messages(texts), 2)
        ranks |= dict.fromkeys((one for one in changed if self._is_in_touched_row(one)), 1)
        return ranks | dict.fromkeys(list(self._turned)[: thresholds.MOST_KEY_CHANGES], 1)

    def _messages(self, texts: list[Item]) -> list[Item]:
        """The few plain texts that a step adds to its page; or a new page's first text and its largest."""
        change = self._change
        plain = [
            one
            for one in texts
            if one in change.news and not (one.control or one.feed) and words(unmasked_part(self.masked(one.text)))
        ]
        plain = [one for one in plain if not change.is_scrolled_in(one)] or plain
        plain = [one for one in plain if one.key not in self._history.familiar] or plain
        if change.same_page and len(plain) <= thresholds.MOST_MESSAGES:
            return plain
        short = [one for one in plain if len(one.text) <= thresholds.LONGEST_LABEL]
        first = sorted(plain, key=lambda one: (one.box.top, one.box.left))[:1]
        return first + sorted(short, key=lambda one: -one.box.height)[:1]

    def _is_scale(self, one: Item) -> bool:
        """Whether the text is one of the labels along a chart's axis."""
        return not words(one.text) and any(map(is_chart_or_map, islice(one.node.ancestors(), 3)))

    # Names for rows and regions

    def row_name(self, item: Item, page: Page) -> str | None:
        """A steady text of the item's row that the page has only once, or None."""
        names = (text for text in texts_in_row(item, page) if words(text) and len(text) <= thresholds.LONGEST_LABEL)
        steady = (text for text in names if self.masked(text) == text and "•" * 3 not in text and not money_spans(text))
        drawn = Counter(one.key for one in page.items if not one.icon)
        level = {one.text for one in page.items if one.box.top < item.box.centre[1] < one.box.bottom}
        sole = (text for text in steady if drawn[fold(text)] == 1)
        return min(sole, key=lambda text: text not in level, default=None) if item.row else None

    def _selector(self, node: Node) -> Target:
        """A target for a region, by its id or else by its role and place.

        Its texts cannot name it, since they are what may differ.
        """
        name = Target(id=node.id) if node.id and not is_generated(node.id) else Target(role=node.role)
        found = find_all(name, self._page.screen)
        # A wrapper of the same size stands for the node.
        places = (
            at for at, one in enumerate(found) if one is node or (one is node.parent and one.bounds == node.bounds)
        )
        return name if len(found) == 1 else replace(name, index=next(places, 0))

    @staticmethod
    def _is_line(line: Line, item: Item) -> bool:
        return compare(line.text, item.text).verdict == "same"
