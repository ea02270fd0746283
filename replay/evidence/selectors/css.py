"""`css` selectors. The browser tests them, so only a page that was read through DevTools can answer."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass

from replay.base.errors import Unverified, UsageError
from replay.base.text import quoted
from replay.evidence.controls import is_in_web_page, shown_boxes
from replay.evidence.selectors.target import Target
from replay.screen import Screen


def css_in(value: object) -> Iterator[str]:
    """The CSS selectors anywhere in a target, a step, or a collection of them."""
    if isinstance(value, Target) and value.css:
        yield value.css
    if isinstance(value, tuple | list | Mapping):
        parts = value.values() if isinstance(value, Mapping) else value
    elif is_dataclass(value):
        parts = [part for field in fields(value) if field.compare and (part := getattr(value, field.name))]
    else:
        return
    for part in parts:
        yield from css_in(part)


def require_answer(target: Target, screen: Screen) -> None:
    """Raises Unverified if nothing fits the target only because a page could not be asked for its `css`."""
    for selector in css_in(target):
        for view in (node for node in shown_boxes(screen) if node.role == "web"):
            if view.web and selector in view.web.invalid:
                raise UsageError(f"{quoted(selector)} is not a CSS selector that this WebView accepts")
            if view.web and is_in_web_page(view):
                seen = "a frame that DevTools does not give"
            elif view.web and selector not in view.web.asked:
                seen = "a reading from before this selector was known; run it in a step"
            elif view.web is None and not is_in_web_page(view):
                seen = "a WebView whose page could not be read; the app must call setWebContentsDebuggingEnabled(true)"
            else:
                continue
            raise Unverified(f"`css` needs DevTools to tell whether {quoted(selector)} is on the screen", seen=seen)
