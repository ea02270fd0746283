"""What it takes to say that something is not on the screen: a ready page, and pixels where the tree has a gap."""

import re
from collections.abc import Callable
from dataclasses import replace

from replay.base.text import normalise, quoted
from replay.evidence import thresholds
from replay.evidence.controls import Control, controls, shown_boxes
from replay.evidence.page import Item, page_of
from replay.evidence.rows import list_of
from replay.evidence.search.match import Match
from replay.evidence.selectors.select import label_fits, text_fits
from replay.evidence.selectors.target import Regex, Target, Text
from replay.evidence.system import is_system
from replay.evidence.text import has_words
from replay.evidence.touch import canvases
from replay.evidence.typed import dumped_forms
from replay.evidence.visible import visible
from replay.screen import Node, Rect, Screen

# In any language, work that is under way trails off, and may then say how far it has come.
_TRAILS_OFF = re.compile(r"\w\W?\s?(?:…|⋯|\.\.\.|。。。|・・・)[\W\d]*$")
_WORDS = ("text", "desc", "label")


def unready(screen: Screen) -> str | None:
    """Why the page may not yet show what it is going to. None if it is ready."""
    if any(window.title.startswith("Splash Screen") for window in screen.windows):
        return "the app's splash screen is showing"
    if any(_is_page_spinner(node, box, screen) for node, box in shown_boxes(screen).items()):
        return "the page shows a spinner"
    if waiting := next((one for one in _notices(screen) if trails_off(one.text)), None):
        return f"the page says {quoted(waiting.text)}"
    if any(_holds_placeholders(void, screen) for void in voids(screen)):
        return "the page shows placeholders"
    if _is_bare(screen) and all(one.icon for one in page_of(screen).items) and not gaps(screen):
        return "the page is empty"
    return None


def trails_off(text: str) -> bool:
    """Whether the text ends in an ellipsis, as "Loading…" does."""
    return _TRAILS_OFF.search(text) is not None


def is_bare(screen: Screen, is_expected: Callable[[Item], bool] = lambda _: False) -> bool:
    """Whether the page has so few words that it may be a splash screen or a notice to wait.

    It is not if `is_expected` accepts a text in its middle.
    """
    middle = [one for one in page_of(screen).items if _middle(screen).overlaps(one.box)]
    is_lone = len(middle) == 1 and middle[0] in _notices(screen)
    return (is_lone or _is_bare(screen)) and not any(map(is_expected, middle))


def voids(screen: Screen) -> list[Rect]:
    """The tall bands of the app's window in which the tree has no word and nothing to touch."""
    taken = [one.box for one in page_of(screen).items if not one.icon]
    taken += [one.box for one in controls(screen) if one.interactive and not is_system(one.node, screen)]
    taken += [screen.keyboard] if screen.keyboard else []
    # The page behind a dialog is in the pixels, but not in the tree.
    windows = (root.bounds for root in screen.roots if not is_system(root, screen))
    window = max(windows, key=lambda box: box.area, default=screen.bounds)
    bands, top = [], window.top
    for box in sorted([*taken, window._replace(top=window.bottom)], key=lambda box: box.top):
        bands.append(window._replace(top=top, bottom=min(box.top, window.bottom)))
        top = max(top, box.bottom)
    return [band for band in bands if band.bottom - band.top >= thresholds.VOID_DP * screen.dp]


def gaps(screen: Screen) -> list[Control]:
    """The surfaces that may draw words which the tree does not have. A backdrop has the page's own texts over it."""
    texts = [one.box for one in page_of(screen).items]
    return [one for one in canvases(screen) if sum(map(one.box.contains, texts)) <= thresholds.SPLASH_TEXTS]


def unread_areas(target: Target, screen: Screen) -> list[Rect]:
    """Where the target's words could show without a node that says so."""
    wanted = _words_of(target)
    if wanted is None:
        return []
    boxes = shown_boxes(screen)
    # Compose can publish a node before its place.
    is_unplaced = any(node.bounds.empty and node not in boxes and _says(wanted, node) for node in screen.nodes)
    return [screen.bounds] if is_unplaced else [one.box for one in gaps(screen)]


def can_be_read(target: Target) -> bool:
    from replay.evidence.vision.ocr import can_read

    wanted = _words_of(target)
    return isinstance(wanted, Regex) or (wanted is not None and can_read(wanted))


def sightings(target: Target, screen: Screen) -> list[Match]:
    """Every match that may be the target, by the tree or by OCR.

    This is looser than `visible`, since a doubtful match is enough to leave an absence unproved.
    """
    found = [match for form in _as_dumped(target) for match in visible(form, screen)]
    wanted, areas = _words_of(target), unread_areas(target, screen)
    if wanted and not found:
        # Flutter joins the labels of a row into one description.
        parts = (one for one in page_of(screen).items if "\n" in one.node.desc and text_fits(wanted, one.text))
        found = [match for one in parts for match in visible(Target(desc=one.node.desc), screen)]
    if found or wanted is None or not areas or screen.pixels is None or not can_be_read(target):
        return found
    from replay.evidence.vision.ocr import read_region

    lines = [line for area in areas for line in read_region(screen.pixels, area)]
    # A drawn line has no bounds of its own, so it may run into its neighbours.
    fitting = (line for line in lines if label_fits(wanted, line.text) or _is_within(wanted, line.text))
    return [Match(point=line.box.centre, box=line.box, evidence=("ocr",)) for line in fitting]


def _words_of(target: Target) -> Text | None:
    """The target's words, if it asks for nothing else that pixels cannot show."""
    named = ((key, words) for key in _WORDS if (words := getattr(target, key)))
    return next((words for key, words in named if target == Target(**{key: words})), None)


def _as_dumped(target: Target) -> list[Target]:
    """The target, and its forms with the dots or question marks that a dump has for an emoji."""
    forms = [target]
    for key in _WORDS:
        if isinstance(text := getattr(target, key), str):
            forms += [replace(target, **{key: form}) for form in dumped_forms(text) if form != text]  # type: ignore[arg-type]
    return list(dict.fromkeys(forms))


def _says(wanted: Text, node: Node) -> bool:
    return any(text and text_fits(wanted, text) for text in (node.text, node.desc))


def _is_within(wanted: Text, line: str) -> bool:
    return isinstance(wanted, str) and " " in normalise(wanted) and has_words(line, wanted)


def _is_page_spinner(node: Node, box: Rect, screen: Screen) -> bool:
    """Whether the node is a round spinner in the middle of the page.

    A progress bar shows an amount, and a spinner in a row or at the edge waits only for its own part.
    """
    if node.role != "progress" or node.text or is_system(node, screen) or list_of(node, screen):
        return False
    return box.width < thresholds.ICON_SHAPE * box.height and _middle(screen).holds(box.centre)


def _middle(screen: Screen) -> Rect:
    width, height = screen.size
    return Rect(width // 4, height // 8, 3 * width // 4, 3 * height // 4)


def _is_bare(screen: Screen) -> bool:
    """Whether the page has a few words at most and nothing to touch, as an app's own splash screen has."""
    touchable = any(one.interactive and not is_system(one.node, screen) for one in controls(screen))
    return not touchable and len(page_of(screen).items) <= thresholds.SPLASH_TEXTS


def _notices(screen: Screen) -> list[Item]:
    """The short texts outside controls and lists. A menu's "Save as…" or a row's cut text is thus no notice."""
    plain = (one for one in page_of(screen).items if not (one.control or one.feed))
    return [one for one in plain if len(one.text) <= thresholds.NOTICE_LETTERS]


def _holds_placeholders(void: Rect, screen: Screen) -> bool:
    """Whether the band has several plain blocks, one above another.

    Compose and Flutter give a placeholder no node, so the pixels decide where there are any.
    """
    if screen.pixels is None or screen.secure:
        leaves = (one.box for one in controls(screen) if one.role == "view" and void.contains(one.box))
        blocks = [box for box in leaves if box.width < void.width and box.height >= thresholds.BLOCK_DP[1] * screen.dp]
    else:
        from replay.evidence.vision.placeholders import plain_blocks

        blocks = plain_blocks(screen.pixels, void, screen.dp)
    return len(blocks) >= thresholds.PLACEHOLDERS and min(box.bottom for box in blocks) <= max(
        box.top for box in blocks
    )
