"""The windows, as accessibility lists them. Only those that take touches are there, with the box where they do."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from replay.device.android.windows import is_more_than_a_strip
from replay.evidence.system import is_bar, is_keyboard, is_system
from replay.screen import Node, Rect, Screen, Window
from replay.screen.screen import WindowKind

UNKNOWN_PROCESS = "something"
"""Only the log tells which process an error dialog is about."""

# AccessibilityWindowInfo's TYPE_APPLICATION and TYPE_INPUT_METHOD.
_KINDS: dict[int, WindowKind] = {1: "app", 2: "keyboard"}
_SIDES = ("left", "top", "right", "bottom")

WindowList = Sequence[Mapping[str, Any]]
"""The answer to `mobile: listWindows`."""


def with_windows(screen: Screen, listed: WindowList | None, culprit: Callable[[str], str | None]) -> Screen:
    """The screen with its windows and its keyboard. With no list, these are what the tree gives away."""
    windows = list(_from_tree(screen) if listed is None else _from_list(listed, screen))
    if error := _error_dialog(screen):
        root, kind = error
        # As the window manager names it, which is how the step loop knows it.
        title = f"Application {'Error' if kind == 'crash' else 'Not Responding'}: {culprit(kind) or UNKNOWN_PROCESS}"
        others = [window for window in windows if window.package != root.package]
        windows = [Window(title, root.package, root.bounds, "overlay", modal=True, focused=True), *others]
    keyboard = next((window.frame for window in windows if window.kind == "keyboard"), None)
    shown = keyboard and is_more_than_a_strip(keyboard, screen.density or 160)
    return replace(screen, windows=tuple(windows), keyboard=keyboard if shown else None)


def _from_list(listed: WindowList, screen: Screen) -> Iterator[Window]:
    for entry in sorted(listed, key=lambda entry: -(entry.get("layer") or 0)):
        frame, package = Rect(*(entry["rect"][side] for side in _SIDES)), entry.get("packageName") or ""
        if entry.get("displayId") or frame.empty:
            continue
        kind = _KINDS.get(entry.get("type") or 0, "overlay")
        if kind == "overlay" and is_bar(Node(frame, package=package), screen):
            kind = "status bar" if frame.top == 0 and frame.width > frame.height else "navigation bar"
        yield Window(entry.get("title") or "", package, frame, kind, (frame,), focused=bool(entry.get("isFocused")))


def _from_tree(screen: Screen) -> Iterator[Window]:
    """The windows that the tree alone shows: the keyboard, and what hides every app.

    No others are given, since a root does not tell where its window takes touches.
    """
    for root in (root for root in screen.roots if is_keyboard(root, screen)):
        # Its window is often as large as the screen.
        if tops := [node.bounds.top for node in root.walk() if node.clickable and not node.bounds.empty]:
            keys = root.bounds._replace(top=min(tops))
            yield Window("", root.package, keys, "keyboard", (keys,))
    if all(is_system(root, screen) for root in screen.roots):
        covers = (root for root in screen.roots if not (is_bar(root, screen) or is_keyboard(root, screen)))
        yield from (Window("", root.package, root.bounds, "overlay", focused=True) for root in covers)


def _error_dialog(screen: Screen) -> tuple[Node, str] | None:
    for root in (root for root in screen.roots if root.package == "android"):
        if buttons := {node.id for node in root.walk() if node.resource_id.startswith("android:id/aerr_")}:
            return root, "anr" if "aerr_wait" in buttons else "crash"
    return None
