"""What on a screen says something about the app, and what changes by itself."""

import re

from replay.base.text import normalise
from replay.evidence.controls import shown_boxes
from replay.evidence.masks import TIME, unmasked_part, with_patterns, without_times
from replay.evidence.reconcile.layers import open_drawer
from replay.evidence.select import find_exact
from replay.evidence.stability import is_running
from replay.evidence.system import is_keyboard, is_system
from replay.evidence.target import Target
from replay.evidence.text import words
from replay.screen import Node, Rect, Screen

_ADVERT = re.compile(r"(?:^|[_.])(?i:ads?|advert\w*|admob|sponsored)(?:$|[_.A-Z])|[a-z]Ads?(?:$|[A-Z])")
_CLOCKS = ("Chronometer", "TextClock", "DigitalClock")


def content(screen: Screen) -> list[Node]:
    """The nodes that show, without system bars, the keyboard, spinners, clocks and adverts."""
    return screen.derived(_sort)[0]


def showing(target: Target, screen: Screen) -> list[Node]:
    """The nodes that the target fits, but for those that stay in the tree behind an open drawer."""
    hidden = behind_drawers(screen)
    return [node for node in find_exact(with_patterns(target), screen) if node not in hidden]


def behind_drawers(screen: Screen) -> frozenset[Node]:
    return screen.derived(_behind_drawers)


def restless_areas(screen: Screen) -> list[Rect]:
    """Where the pixels may change with no step to cause it."""
    return screen.derived(_sort)[1] + ([screen.keyboard] if screen.keyboard else [])


def has_keyboard(screen: Screen) -> bool:
    return screen.keyboard is not None or any(is_keyboard(root, screen) for root in screen.roots)


def label_of(node: Node) -> str:
    """What the node says, be it a caption or a value, with masks for times. Nothing if it is only a time."""
    text = without_times(normalise(node.text or node.desc or node.hint))
    return text if TIME not in text or words(unmasked_part(text)) else ""


def foreground(screen: Screen) -> str:
    """The app in front. A saved capture tells it by its largest window."""
    roots = [root for root in screen.roots if not is_system(root, screen)]
    return screen.package or (max(roots, key=lambda root: root.bounds.area).package if roots else "")


def is_home(package: str) -> bool:
    """The package is a home screen, as far as its name tells."""
    return "launcher" in package or package.endswith(".home")


def _behind_drawers(screen: Screen) -> frozenset[Node]:
    layouts = ((node, drawer) for node in screen.nodes if (drawer := open_drawer(node)))
    pages = (page for layout, drawer in layouts for page in layout.children if page is not drawer)
    return frozenset(node for page in pages for node in page.walk())


def _sort(screen: Screen) -> tuple[list[Node], list[Rect]]:
    kept: list[Node] = []
    areas = [window.frame for window in screen.windows if window.kind in ("status bar", "navigation bar", "toast")]
    dropped = set(behind_drawers(screen))
    boxes = shown_boxes(screen)
    for node in screen.nodes:
        if node in dropped or node.parent in dropped:
            dropped.add(node)
        elif _is_noise(node, screen):
            dropped.add(node)
            areas.append(node.bounds)
        elif node in boxes:
            kept.append(node)
            if not node.children and is_running(node.text or node.desc):
                areas.append(node.bounds)
    return kept, areas


def _is_noise(node: Node, screen: Screen) -> bool:
    if node.role == "progress" or node.class_name.endswith(_CLOCKS) or node.resource_id.endswith("BarBackground"):
        return True
    if is_system(node, screen):
        # The shade, and the dialogs of System UI, are something that a step can open.
        return is_keyboard(node, screen) or not _is_large(node.root, screen)
    return bool(_ADVERT.search(node.id) or _ADVERT.search(node.class_name)) and not _is_large(node, screen)


def _is_large(node: Node, screen: Screen) -> bool:
    return 2 * node.bounds.area > screen.bounds.area
