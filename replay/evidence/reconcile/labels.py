"""Whether the text that a node claims is the text that is drawn at its place."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from rapidfuzz import fuzz

from replay.evidence.text import contrary
from replay.evidence.thresholds import conflicts as thresholds
from replay.evidence.thresholds.vision import LEGIBLE_CONFIDENCE
from replay.evidence.vision import foreground, ocr
from replay.evidence.vision.lines import line_boxes
from replay.screen import Node, Rect, Screen
from replay.screen.pixels import Pixels

# What OCR cannot tell apart in a sans-serif font.
_LOOK_ALIKES = str.maketrans("0i15", "olls")
_UNDRAWN_TEXT = ("switch", "image", "slider", "progress", "web", "list")


class Drawn(Enum):
    SAME = auto()
    OTHER = auto()
    """Legible text, but not the claimed one."""
    BLANK = auto()
    UNCLEAR = auto()
    """Ink that is not legible: an icon or a picture."""
    UNREADABLE = auto()
    """Ink, where the claimed text is in a script that OCR does not know."""


@dataclass(frozen=True, slots=True)
class DrawnLabel:
    drawn: Drawn
    text: str = ""
    confidence: float = 0.0
    whole: bool = False
    """All that is in the box was read."""


def draws_text(node: Node) -> bool:
    """The node claims letters or digits, and is of a kind that shows them."""
    if node.password or not node.visible or node.role in _UNDRAWN_TEXT:
        return False
    return any(letter.isalnum() for letter in node.text)


def is_hidden(pixels: Pixels, parts: list[Node]) -> bool:
    """The first text that these nodes claim is plainly not drawn."""
    label = next(filter(draws_text, parts), None)
    return label is not None and read_label(pixels, label, label.bounds).drawn in (Drawn.OTHER, Drawn.BLANK)


def is_cut_off(label: Node) -> bool:
    """The label touches the top or bottom of a list, which may show only part of its letters, or none."""
    edges = [holder.bounds for holder in label.ancestors() if holder.scrollable]
    return any(label.bounds.top <= edge.top or label.bounds.bottom >= edge.bottom for edge in edges)


def is_cut_sideways(label: Node, screen: Screen) -> bool:
    edges = [screen.bounds, *(holder.bounds for holder in label.ancestors() if holder.scrollable)]
    return any((label.bounds.left <= edge.left) != (label.bounds.right >= edge.right) for edge in edges)


def is_run_into(pixels: Pixels, label: Node) -> bool:
    """Another label is drawn over one end of it, as on too narrow a screen, and their letters read as one."""
    shared = ((other, other.bounds.clip(label.bounds)) for other in label.root.walk() if draws_text(other))
    at_end = (other for other, part in shared if not part.empty and 3 * part.width < label.bounds.width)
    beside = (other for other in at_end if not label.bounds.contains(other.bounds))
    return any(read_label(pixels, other, other.bounds).drawn is Drawn.SAME for other in beside)


def read_label(pixels: Pixels, node: Node, box: Rect) -> DrawnLabel:
    """What stands in the box, compared with the node's text, or against its description if it has no text."""
    if foreground.is_blank(pixels, box):
        return DrawnLabel(Drawn.BLANK)
    claims = [text for text in (node.text, node.hint, *node.desc.splitlines()) if text]
    if not ocr.can_read(claims[0]):
        return DrawnLabel(Drawn.UNREADABLE)
    readings = []
    lines = line_boxes(foreground.crop(pixels, box))
    for line in lines[: thresholds.LINES_READ]:
        line = foreground.shifted(line, max(box.left, 0), max(box.top, 0))
        start = line._replace(right=min(line.right, line.left + thresholds.LINE_LENGTH_READ * line.height))
        readings.append(ocr.read_ink(pixels, start))
        text = " ".join(reading.text for reading in readings)
        if any(says(claim, text) or says(claim, readings[-1].text) for claim in claims):
            whole = len(lines) == 1 and start == line
            return DrawnLabel(Drawn.SAME, text, min(reading.confidence for reading in readings), whole)
    if found := _search(pixels, box, claims):
        return found
    legible = " ".join(reading.text for reading in readings if is_legible(reading))
    return DrawnLabel(Drawn.OTHER if legible else Drawn.UNCLEAR, legible)


def _search(pixels: Pixels, box: Rect, claims: list[str]) -> DrawnLabel | None:
    """The slower way, before the tree is doubted: lettering on a photo or under an icon has no clean line of ink."""
    if box.area > thresholds.SEARCHED_SHARE * pixels.size[0] * pixels.size[1]:
        return None
    for reading in _slower_readings(pixels, box):
        if any(says(claim, reading.text) for claim in claims):
            return DrawnLabel(Drawn.SAME, reading.text, reading.confidence)
    return None


def _slower_readings(pixels: Pixels, box: Rect) -> Iterator[ocr.TextLine]:
    if box.width > box.height:
        yield ocr.read_ink(pixels, box)
    # A tree that was read during an animation's last frames has bounds that cut the letters.
    found = ocr.read_region(pixels, box.grow(min(box.height, box.width) // 3))
    yield from (line for line in found if box.holds(line.box.centre))


def is_legible(reading: ocr.TextLine) -> bool:
    """Icons read as a character or two, often with confidence, so it takes a few to be text."""
    weight = sum(1 if letter.isascii() else 1.5 for letter in reading.text if letter.isalnum())
    return reading.confidence >= LEGIBLE_CONFIDENCE and weight >= thresholds.LEGIBLE_LETTERS


def says(claimed: str, read: str) -> bool:
    """The reading is the claimed text, or as much of it as fits, give or take OCR's slips and an icon beside it."""
    wanted, seen = _letters(claimed), _letters(read)
    if not wanted or not seen:
        return False
    if fuzz.ratio(wanted, seen) >= thresholds.SAME_TEXT:
        return True
    if len(seen) > len(wanted):
        return len(seen) - len(wanted) <= thresholds.STRAY_LETTERS and _is_within(wanted, seen)
    if len(seen) >= thresholds.EXCERPT_LETTERS:
        return fuzz.partial_ratio(wanted, seen) >= thresholds.SAME_EXCERPT
    return len(seen) >= thresholds.LEGIBLE_LETTERS and wanted.startswith(seen)


def _is_within(wanted: str, seen: str) -> bool:
    """A caret spoils the letter beside it, which a longer word can spare."""
    if len(wanted) > thresholds.LEGIBLE_LETTERS + 1:
        return wanted[1:] in seen or wanted[:-1] in seen
    return wanted in seen


def other_number(claimed: str, label_read: DrawnLabel) -> bool:
    """The two are the same but for a digit: a total or a count that the tree has not caught up with."""
    wanted, seen = ("".join(text.split()).casefold() for text in (claimed, label_read.text))
    if label_read.confidence < thresholds.SURE_OF_DIGITS:
        return False
    return wanted != seen and re.sub(r"\d", "0", wanted) == re.sub(r"\d", "0", seen)


def other_sense(claimed: str, drawn: DrawnLabel) -> bool:
    """The two are nearly the same, but a few letters or a word turn the meaning round, as "un" and "all" do."""
    wanted, seen = _letters(claimed), _letters(drawn.text)
    if drawn.confidence < thresholds.SURE_OF_DIGITS or wanted == seen or not drawn.whole:
        return False
    # Only a beginning may be drawn, with an ellipsis or cut off. An icon before the label reads as one letter.
    prefixed = abs(len(wanted) - len(seen)) > 1 and (seen.endswith(wanted) or wanted.endswith(seen))
    one_word = " " not in claimed + drawn.text
    return (prefixed and one_word) or (not wanted.startswith(seen) and contrary(claimed, drawn.text))


def _letters(text: str) -> str:
    """Letters and digits alone, without case or accents: buttons draw capitals, and OCR drops marks."""
    plain = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in plain if letter.isalnum()).translate(_LOOK_ALIKES)
