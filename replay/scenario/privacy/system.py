"""The parts of a screen that belong to the phone's owner and not to the app: status bar, notifications, keyboard."""

import re
from functools import reduce

from replay.evidence.system import is_keyboard
from replay.screen import Node, Rect, Screen

_SYSTEM_UI = "com.android.systemui"
_NOTIFICATION_ID = re.compile(r"(?i)notification_?(row|stack|panel|shade)|status_bar_latest_event|heads_?up")
_NOTIFICATION_WINDOW = re.compile(r"(?i)notification_?shade|heads_?up|^StatusBar$")
# On old releases the status bar's window grows to hold the shade, and is then no longer just a bar.
_TALLEST_BAR = 0.15


def status_bar(screen: Screen) -> tuple[list[Node], list[Rect]]:
    """Its windows in the tree, and where it is drawn."""
    roots = [root for root in screen.roots if root.package == _SYSTEM_UI and _is_top_strip(root.bounds, screen)]
    boxes = [root.bounds for root in roots]
    boxes += [window.frame for window in screen.windows if window.kind == "status bar"]
    boxes += [node.bounds for node in screen.nodes if node.resource_id == "android:id/statusBarBackground"]
    return roots, [box for box in boxes if _is_top_strip(box, screen)]


def notifications(screen: Screen) -> list[Node]:
    """The nodes that hold notifications, in the shade, on the lock screen or as a heads-up."""
    frames = {window.frame for window in screen.windows if _NOTIFICATION_WINDOW.search(window.title)}
    found: list[Node] = []
    for root in screen.roots:
        if root.package != _SYSTEM_UI or _is_top_strip(root.bounds, screen):
            continue
        if stacks := [node for node in root.walk() if node.id == "notification_stack_scroller"]:
            found += [row for stack in stacks for row in stack.children]
        elif root.bounds in frames or any(_NOTIFICATION_ID.search(node.id) for node in root.walk()):
            found += [node for node in root.walk() if node.text or node.desc or node.role == "image"]
    return found


def keyboard(screen: Screen) -> tuple[list[Node], list[Rect]]:
    """Its windows in the tree, and where it is drawn."""
    windows = [window for window in screen.windows if window.kind == "keyboard"]
    roots = [root for root in screen.roots if is_keyboard(root, screen)]
    if screen.keyboard:
        return roots, [screen.keyboard]
    # A keyboard's window is often as large as the screen, so its keys say better where it is.
    keys = [node.bounds for root in roots for node in root.walk() if not node.children and not node.bounds.empty]
    if keys:
        return roots, [reduce(Rect.union, keys)]
    return roots, [region for window in windows for region in window.touch_regions or (window.frame,)]


def _is_top_strip(box: Rect, screen: Screen) -> bool:
    width, height = screen.size
    return box.top <= 0 and box.width >= width * 0.9 and 0 < box.height <= height * _TALLEST_BAR
