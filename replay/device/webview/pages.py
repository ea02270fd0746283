"""Fills the WebViews of a reading with their pages, and types into those."""

import json
import threading
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec

from replay.base import limits
from replay.base.errors import Unverified
from replay.device.adb.link import Link
from replay.device.failures import NoAnswer, Silence, at_most_once
from replay.device.webview.devtools import Call, Connection, ListedPage, shown_pages, sockets_of
from replay.device.webview.tree import Frame, Path, fill
from replay.screen import Node, Rect

# An app may turn debugging on at any time, so it is asked again after this long.
_ASKED_SECONDS = 2.0
# In pixels. The tree and DevTools round a view's position differently.
_SLACK = 2


class WebPages:
    def __init__(self, link: Link) -> None:
        self.selectors: frozenset[str] = frozenset()
        """CSS selectors to test each element against. With any, a page also replaces accessibility's nodes."""
        self._link = link
        self._lock = threading.Lock()
        self._sockets: dict[str, tuple[list[str], float]] = {}
        self._connections: dict[str, Connection] = {}

    def fill(self, roots: Sequence[Node]) -> None:
        """Put each WebView's page into the tree.

        One whose page cannot be read stays as it is. A screen with none to fill costs no call.
        """
        views = [view for view in _web_views(roots) if self.selectors or _is_gap(view)]
        if not views:
            return
        with self._lock:
            # The app may have restarted, or the page have moved on, since the last reading.
            for _ in range(2):
                try:
                    self._fill([view for view in views if view.web is None])
                    return
                except NoAnswer as failure:
                    self._sockets.clear()
                    self._keep_connections(())
                    if isinstance(failure, Silence):
                        return

    def set_text(self, field: Node, text: str) -> None:
        """Set the text of the focused field as a keyboard commits it, so that the page gets its `input` events."""
        assert field.web
        with self._lock:
            connection, is_selected = self._connections.get(field.web.page), False
            with suppress(NoAnswer):
                if connection:
                    select = _evaluation("field.js", field.web.context, field.resource_id, field.password)
                    is_selected = _value(connection.call(select)[0][0]) is True
            if not (connection and is_selected):
                self._keep_connections(())
                raise Unverified("the field lost the focus, so nothing was typed")
            try:
                with at_most_once():
                    connection.call(("Input.insertText", {"text": text}))
            except BaseException:
                self._keep_connections(())
                raise

    def _fill(self, views: list[Node]) -> None:
        listed = {package: self._pages_of(package) for package in {view.package for view in views}}
        self._keep_connections([page.id for pages in listed.values() for page in pages])
        for view in views:
            if (page := page_at(view.bounds, listed[view.package])) and (frames := self._frames_of(page)):
                fill(view, page.box, page.id, frames, self.selectors)

    def _pages_of(self, package: str) -> list[ListedPage]:
        sockets, asked = self._sockets.get(package, ([], -_ASKED_SECONDS))
        pages = [page for socket in sockets for page in shown_pages(self._link, socket)]
        if not pages and time.monotonic() - asked >= _ASKED_SECONDS:
            sockets = sockets_of(self._link, package)
            self._sockets[package] = sockets, time.monotonic()
            pages = [page for socket in sockets for page in shown_pages(self._link, socket)]
        return pages

    def _frames_of(self, page: ListedPage) -> dict[Path, Frame]:
        """The page's frames by their paths; empty if the page is too large, or its engine too old."""
        if page.id not in self._connections:
            self._connections[page.id] = Connection(self._link, page)
        connection = self._connections[page.id]
        (result,), _ = connection.call(page_script(None, self.selectors))
        if result is None:
            raise NoAnswer("the page was replaced while it was read")
        if (top := parse_frame(result, None)) is None or top.width <= 0:
            return {}
        if not any(element.frame for element in top.nodes):
            return {(): top}
        # A frame of another origin can be read only by a script in its own context.
        _, events = connection.call(("Runtime.enable", {}), ("Runtime.disable", {}))
        made = [event["params"]["context"] for event in events if event["method"] == "Runtime.executionContextCreated"]
        own = (one for one in made if one.get("auxData", {}).get("isDefault") and one["auxData"]["frameId"] != page.id)
        contexts = [context["id"] for context in own][: limits.PAGE_FRAMES]
        results, _ = connection.call(*(page_script(context, self.selectors) for context in contexts))
        inner = filter(None, map(parse_frame, results, contexts))
        return {**{frame.path: frame for frame in inner}, (): top}

    def _keep_connections(self, pages: Collection[str]) -> None:
        for page in self._connections.keys() - pages:
            self._connections.pop(page).close()


def page_at(bounds: Rect, pages: Sequence[ListedPage]) -> ListedPage | None:
    """The page of the node with these bounds. None where two lie on each other, since nothing tells which is on top."""
    around = [page for page in pages if page.box.grow(_SLACK).contains(bounds)]
    exact = [page for page in around if bounds.grow(_SLACK).contains(page.box)]
    return found[0] if len(found := exact or around) == 1 else None


def _web_views(roots: Sequence[Node]) -> list[Node]:
    """The outermost visible WebViews. Chromium gives the root of a page the same class."""
    found, pending = [], list(roots)
    while pending:
        node = pending.pop()
        if node.role != "web":
            pending += node.children
        elif node.visible and not node.bounds.empty:
            found.append(node)
    return found


def _is_gap(view: Node) -> bool:
    inner = (node for node in view.walk() if node.role != "web")
    return not any(node.text or node.desc or node.hint or node.role == "field" for node in inner)


def page_script(context: int | None, selectors: frozenset[str]) -> Call:
    return _evaluation("page.js", context, sorted(selectors), limits.PAGE_ELEMENTS, limits.PAGE_DEPTH)


def _evaluation(script: str, context: int | None, *arguments: object) -> Call:
    expression = f"({_source(script)})(...{json.dumps(arguments)})"
    params = {"expression": expression, "returnByValue": True, "silent": True, "includeCommandLineAPI": True}
    return "Runtime.evaluate", params if context is None else {**params, "contextId": context}


@cache
def _source(script: str) -> str:
    return files(__package__).joinpath(script).read_text(encoding="utf-8")


def _value(result: dict[str, Any] | None) -> object:
    return result.get("result", {}).get("value") if result else None


def parse_frame(result: dict[str, Any] | None, context: int | None) -> Frame | None:
    try:
        return msgspec.structs.replace(msgspec.convert(_value(result), Frame), context=context)
    except (msgspec.ValidationError, UnicodeError):
        return None
