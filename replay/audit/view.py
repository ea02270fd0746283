"""A screen as the checks see it: the app's own texts and controls that nothing covers, beside their recorded selves."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from replay.audit.ink import Ink, read_ink
from replay.evidence.controls import Control, controls, is_in_web_page
from replay.evidence.page import Item, page_of
from replay.evidence.reconcile.labels import draws_text
from replay.evidence.reconcile.layers import layer_covers
from replay.evidence.reconcile.windows import window_covers
from replay.evidence.stability import is_advert, is_generated
from replay.evidence.system import is_system
from replay.screen import Node, Rect, Screen
from replay.screen.pixels import Pixels
from replay.translations.catalogue import Catalogue


class Fault(NamedTuple):
    """What a check yields."""

    node: Node
    detail: str
    other: Node | None = None
    """The second of two texts that overlap."""


class View:
    """One screen for the checks, with its recorded screen if there is one."""

    def __init__(
        self,
        screen: Screen,
        recorded: Screen | None = None,
        locale: str = "",
        mask: Callable[[Screen], Screen] | None = None,
    ) -> None:
        """`recorded` is the same page as the recording saw it. No finding can quote the words that `mask` hides."""
        screen = detached(screen)
        self.screen = mask(screen.with_pixels(None)).with_pixels(screen.pixels) if mask else screen
        self.page = page_of(self.screen)
        self.locale = locale
        self._recorded = recorded
        self._inks: dict[Node, Ink | None] = {}

    @cached_property
    def recorded(self) -> "View | None":
        return View(self._recorded) if self._recorded else None

    @cached_property
    def catalogue(self) -> Catalogue:
        return self.screen.dictionary.app() if self.screen.dictionary else Catalogue()

    @cached_property
    def nodes(self) -> set[Node]:
        """The app's own nodes, without adverts: what those show is not the app's to mend."""
        screen, package = self.screen, self.page.package
        own = [node for node in self.page.nodes if node.package in (package, "") and not is_system(node, screen)]
        adverts = {part for node in own if is_advert(node, screen) for part in node.walk()}
        return set(own) - adverts

    @cached_property
    def items(self) -> list[Item]:
        """The app's own words, drawn or spoken. What was typed into a field is not among them."""
        return [one for one in self.page.items if one.node in self.nodes and not _is_typed(one)]

    @cached_property
    def texts(self) -> list[Item]:
        """The items that are drawn and not covered, one for each node."""
        drawn = (one for one in self.items if not one.icon and (draws_text(one.node) or _draws_other_words(one)))
        return [one for one in {one.node: one for one in drawn}.values() if not self.is_covered(one.node)]

    @cached_property
    def controls(self) -> list[Control]:
        takers = (one for one in controls(self.screen) if one.node.clickable or one.node.long_clickable)
        # A web page's element is clickable if any script listens to it, as one does to a chart.
        takers = (
            one for one in takers if one.node.focusable or one.node.role != "view" or not is_in_web_page(one.node)
        )
        return [one for one in takers if one.interactive and one.node in self.nodes]

    def ink(self, item: Item) -> Ink | None:
        if item.node not in self._inks:
            self._inks[item.node] = read_ink(self.screen.pixels, item.box) if self.screen.pixels else None
        return self._inks[item.node]

    def is_covered(self, node: Node) -> bool:
        """Whether another window, a drawer or a sheet lies over any of it."""
        box, screen = node.bounds, self.screen
        covers = (*window_covers(screen, node, box.centre), *layer_covers(node, box))
        toasts = (window.frame for window in screen.windows if window.kind in ("toast", "overlay") and screen.toast)
        return any(area.overlaps(box) for area in (*(cover.area for cover in covers if cover.certain), *toasts))

    def scroll_edges(self, node: Node) -> set[str]:
        """Its sides beyond which more of it may be scrolled in. Android gives bounds as they are cut."""
        edges = set()
        for holder in self.page.views_of(node):
            # The way that another list scrolls is only guessed from its rows.
            is_upright = holder.class_name.endswith((".ScrollView", "NestedScrollView", "ListView", "WebView"))
            edges |= sides_on(node.bounds, holder.bounds) - ({"left", "right"} if is_upright else set())
        return edges

    def twin(self, node: Node) -> Node | None:
        """The node's recorded self: the only one on each screen with its id, or with its id and words."""
        if self.recorded is None:
            return None
        keys = (key for key in _keys(node) if self._sole.get(key) is node)
        return next(filter(None, map(self.recorded._sole.get, keys)), None)

    def twin_text(self, item: Item) -> Item | None:
        twin = self.twin(item.node)
        return next((one for one in self.recorded.texts if one.node is twin), None) if twin and self.recorded else None

    @cached_property
    def _sole(self) -> dict[tuple[str, ...], Node]:
        keyed = [(key, node) for node in self.nodes for key in _keys(node)]
        counts = Counter(key for key, _ in keyed)
        return {key: node for key, node in keyed if counts[key] == 1}


def detached(screen: Screen) -> Screen:
    """A copy with caches of its own, so that another thread may go on with the screen. A secure one has no pixels."""
    pixels = None if screen.secure else screen.pixels
    return replace(screen, pixels=Pixels.decode(pixels.encoded) if pixels and pixels.encoded else pixels)


def sides_on(box: Rect, around: Rect) -> set[str]:
    """The sides of the box that reach those of the rectangle around it."""
    gaps = box.left - around.left, box.top - around.top, around.right - box.right, around.bottom - box.bottom
    return {side for side, gap in zip(Rect._fields, gaps, strict=True) if gap <= 1}


def lasting_id(node: Node) -> str:
    return "" if is_generated(node.id) else node.id


def _keys(node: Node) -> Iterator[tuple[str, ...]]:
    if words := node.text or node.desc or node.hint:
        yield node.role, lasting_id(node), words
    elif inner := [part.text or part.desc for part in node.children if part.text or part.desc]:
        yield node.role, lasting_id(node), "", *inner
    if lasting_id(node):
        yield node.role, lasting_id(node)


def _is_typed(item: Item) -> bool:
    return item.is_value or (item.node.password and item.node.text not in ("", item.node.hint))


def _draws_other_words(item: Item) -> bool:
    """Whether it draws words that are not its text, as a field does its hint, or a web link its description."""
    node = item.node
    is_link = node.class_name == "android.view.View" and not node.children and is_in_web_page(node)
    return any(map(str.isalnum, node.hint if node.role == "field" else node.desc * is_link))
