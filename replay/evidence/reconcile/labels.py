"""Whether the text that a node claims is the text that is drawn at its place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from replay.evidence import thresholds
from replay.evidence.compare import MISREAD, compare, squeezed
from replay.evidence.masks import without_times
from replay.evidence.reconcile import lettering, measures
from replay.evidence.vision import foreground, ocr
from replay.screen import Node, Point, Rect
from replay.screen.pixels import Pixels

_UNDRAWN_TEXT = ("switch", "image", "slider", "progress", "web", "list")
# An icon beside a label reads as one character, which stands apart or is a symbol.
_ICONS = re.compile(r"^\S\s+"), re.compile(r"\s+\S$")
# A node may say more to a screen reader than it draws, as in "Settings, 1 of 4".
_CLAUSES = re.compile(r"\n|[,.:;،] |[，。、]")
# The recogniser takes some Cyrillic letters for the Latin ones that they look like.
_CYRILLIC = str.maketrans("авекмнорстухзбгпиьіјѕ", "abekmhopctyx36rnubijs")


class Drawn(Enum):
    SAME = auto()
    OTHER = auto()
    """Text, but not the claimed one."""
    BLANK = auto()
    UNCLEAR = auto()
    """Ink that is not legible: an icon or a picture."""


@dataclass(frozen=True, slots=True)
class DrawnLabel:
    drawn: Drawn
    text: str = ""
    """Empty if OCR could not read it."""
    is_near: bool = False
    """It differs from the claim by a word or a few letters, so the label is in place and the tree is stale."""


def draws_text(node: Node) -> bool:
    """Whether the node's text has letters or digits, and the node is of a kind that shows them."""
    if node.password or not node.visible or node.role in _UNDRAWN_TEXT:
        return False
    return any(letter.isalnum() for letter in node.text)


def drawn_at(pixels: Pixels, rivals: list[list[Node]], point: Point) -> list[bool]:
    """For the parts of each control at the point, whether it may be the one that shows there.

    A line that cannot be made out loses to one that is read under the finger. A squarish button does not, since it
    may draw an icon and have its name for a text.
    """
    labels = [next(filter(draws_text, parts), None) for parts in rivals]
    read = {label: read_label(pixels, label).drawn for label in labels if label}
    is_decided = any(drawn is Drawn.SAME and label.bounds.holds(point) for label, drawn in read.items())

    def may_show(label: Node) -> bool:
        is_beaten = is_decided and measures.is_wide(label.bounds)
        return read[label] is Drawn.SAME or (read[label] is Drawn.UNCLEAR and not is_beaten)

    return [label is None or may_show(label) for label in labels]


def shows_words(pixels: Pixels, node: Node, box: Rect) -> bool:
    """Whether a thin strip shows a line or an icon that is clear of its long sides, or can still be read."""
    margin, sides = thresholds.EDGE_REACH, ("top", "bottom") if box.width > box.height else ("left", "right")
    lines = lettering.whole_lines(lettering.lines_in(pixels, box))
    if any(all(abs(getattr(line, side) - getattr(box, side)) >= margin for side in sides) for line in lines):
        return True
    labels = (
        read_label(pixels, part) for part in node.walk() if (part.text or part.desc) and box.contains(part.bounds)
    )
    return any(label.drawn is Drawn.SAME and (label.text or _is_filled(lines, box)) for label in labels)


def _is_filled(lines: list[Rect], box: Rect) -> bool:
    """Whether a line fills most of the box's height, as it does in a box that wraps its text."""
    return any(line.height > thresholds.FILLED * box.height for line in lines)


def is_cut_off(label: Node) -> bool:
    """Whether the label touches the top or bottom of a list, which may show only part of its letters, or none."""
    edges = [holder.bounds for holder in label.ancestors() if holder.scrollable]
    return any(label.bounds.top <= edge.top or label.bounds.bottom >= edge.bottom for edge in edges)


def read_label(pixels: Pixels, node: Node) -> DrawnLabel:
    """What stands in the node's box, compared with its text, or with its description if it has no text."""
    box = node.bounds
    if foreground.is_blank(pixels, box):
        return DrawnLabel(Drawn.BLANK)
    claims = [text for text in (node.text, node.hint, node.desc) if text]
    claims += [part for text in claims for part in _CLAUSES.split(text) if part != text and not is_short(part)]
    lines = lettering.lines_in(pixels, box)
    readings = list(_first_lines(pixels, lines))
    legible = " ".join(reading.text for reading in readings if _is_legible(reading))
    if not ocr.can_read(claims[0]):
        return _unreadable(pixels, node, claims, lettering.whole_lines(lines), readings)
    claims = [ocr.as_read(claim) for claim in claims]
    is_cut = measures.is_cut_through(pixels, box, lines)
    # An icon or a speck above or below the text counts as a line.
    worded = [one for one in readings if one.confidence >= thresholds.LEGIBLE_CONFIDENCE or not is_short(one.text)]
    choices = [ocr.joined(worded[start:]) for start in range(len(worded) - 1)] + readings
    judged = (_judged(node, claims, one, is_whole=len(readings) == len(lines) and not is_cut) for one in choices)
    found = next(filter(None, judged), None)
    if found and found.is_near and any(_reaches_side(line, pixels) for line in lines):
        return DrawnLabel(Drawn.SAME, found.text)  # The side of the screen has cut a part off each line.
    if (is_cut or not found or found.is_near) and (wider := _overflow(pixels, node, lines)):
        again = _judged(node, claims, wider, is_whole=True)
        is_unsure = again is None or (again.is_near and again.drawn is Drawn.SAME)
        found = found or again if is_unsure else again
    if found:
        return found
    if is_cut or len(lines) != 1 or readings[0].least < thresholds.SURE_OF_LETTERS or not legible:
        slower = (_judged(node, claims, reading, is_whole=False) for reading in _slower_readings(pixels, box))
        if found := next(filter(None, slower), None):
            return found
    return DrawnLabel(Drawn.OTHER if legible else Drawn.UNCLEAR, legible)


def _reaches_side(line: Rect, pixels: Pixels) -> bool:
    return min(line.left, pixels.size[0] - line.right) < thresholds.EDGE_REACH


def _first_lines(pixels: Pixels, lines: list[Rect]) -> Iterator[ocr.TextLine]:
    left = thresholds.LENGTH_READ
    for line in lines[: thresholds.LINES_READ]:
        if left > 0:
            yield ocr.read_ink(pixels, line)
        left -= line.width // line.height


def _overflow(pixels: Pixels, node: Node, lines: list[Rect]) -> ocr.TextLine | None:
    """The whole of a line that fills its box, since a longer text runs out of stale bounds."""
    if len(lines) != 1 or lines[0].width + lines[0].height < node.bounds.width:
        return None
    reach = 3 * lines[0].height
    wider = lines[0].grow(2)._replace(left=node.bounds.left - reach, right=node.bounds.right + reach)
    return None if _is_shared(node, wider) else ocr.read_line(pixels, wider)


def _slower_readings(pixels: Pixels, box: Rect) -> Iterator[ocr.TextLine]:
    """Further readings of the box, to try before the tree is doubted.

    Lettering on a photo or under an icon has no clean line of ink for the quick one.
    """
    if box.area > thresholds.SEARCHED_SHARE * pixels.size[0] * pixels.size[1]:
        return
    if box.width > box.height:
        yield ocr.read_ink(pixels, box)
    # A tree that was read during an animation's last frames has bounds that cut the letters.
    found = ocr.read_region(pixels, box.grow(min(box.height, box.width) // 3))
    yield from (line for line in found if box.holds(line.box.centre))


def _judged(node: Node, claims: list[str], reading: ocr.TextLine, *, is_whole: bool) -> DrawnLabel | None:
    """How the reading compares with the claims, or None if it is nothing like any.

    One that is nearly a claim counts as other text only if OCR is sure of it.
    """
    start, end = _ICONS
    texts = {reading.text, start.sub("", reading.text), end.sub("", reading.text)}
    texts.add(end.sub("", start.sub("", reading.text)))
    comparisons = [
        compare(claim, form, drawn=True)
        for claim in claims
        for text in texts
        for form in ([text] if is_whole and _has_room(claim, reading, node) else [text, f"…{text}…", f"{text}…"])
    ]
    if any(one.verdict == "same" for one in comparisons) or any(_begins(claims[0], text) for text in texts):
        return DrawnLabel(Drawn.SAME, reading.text)
    if MISREAD not in comparisons:
        return None
    is_sure = reading.least >= thresholds.SURE_OF_LETTERS and not _is_shared(node, reading.box)
    is_sure &= not _is_one_slip(claims[0], reading.text)
    # A clock moves on between the tree and the screenshot, and a caret spoils the letter beside it.
    is_steady = without_times(claims[0]) == claims[0] and not (node.role == "field" and node.focused)
    return DrawnLabel(Drawn.OTHER if is_sure and is_steady else Drawn.SAME, reading.text, is_near=True)


def _begins(claim: str, text: str) -> bool:
    """Whether the text is the claim's first words, as on a button that draws "Add" and is named "Add to cart"."""
    starts = (claim[: space.start()] for space in re.finditer(" ", claim))
    return not is_short(text) and any(compare(start, text, drawn=True).verdict == "same" for start in starts)


def _has_room(claim: str, reading: ocr.TextLine, node: Node) -> bool:
    """Whether all of the claim would show in the box, in letters of the size that was read."""
    missing = (len(squeezed(claim)) - len(squeezed(reading.text))) / max(len(squeezed(reading.text)), 1)
    spare = node.bounds.width - reading.box.width
    return missing <= 0 or (missing * reading.box.width < spare and not is_cut_off(node))


def _is_shared(node: Node, box: Rect) -> bool:
    """Whether another label or an icon lies on a part of the box, and may be read along with this one."""
    parts = (other for other in node.root.walk() if other is not node and not other.children and other.visible)
    near = (other.bounds for other in parts if other.text or other.desc or other.role == "image")
    return any(other.overlaps(box) and not other.contains(node.bounds) for other in near)


def _unreadable(
    pixels: Pixels, node: Node, claims: list[str], lines: list[Rect], readings: list[ocr.TextLine]
) -> DrawnLabel:
    """What is drawn, for a claim in a script that OCR does not know.

    It is the claim if the ink is no text that OCR does know, and has the claim's shape.
    """
    known = [ocr.as_read(claim.casefold().translate(_CYRILLIC)) for claim in claims]
    for read in readings:
        is_sure = (
            read.least >= thresholds.SURE_OF_LETTERS and sum(map(str.isalpha, read.text)) > thresholds.LEGIBLE_LETTERS
        )
        if is_sure and all(
            compare(claim, f"…{read.text}…", drawn=True).verdict == "different" and not _has_letters(claim, read.text)
            for claim in known
        ):
            return DrawnLabel(Drawn.OTHER, read.text)
    beyond = (more for line in lines for more in lettering.runs_on(pixels, line) if not node.bounds.holds(more.centre))
    if any(not _is_shared(node, more) for more in beyond):
        return DrawnLabel(Drawn.OTHER)
    if not lines or measures.is_cut_through(pixels, node.bounds, lines) or not lettering.is_set_in(lines, node):
        return DrawnLabel(Drawn.UNCLEAR)
    # A part of a web page's paragraph shares its box with the other parts.
    if _is_shared(node, node.bounds) or any(lettering.has_shape_of(one, pixels, lines, node.bounds) for one in claims):
        return DrawnLabel(Drawn.SAME)
    is_text = measures.is_wide(node.bounds) and any(line.width > thresholds.ICON_WIDTH * line.height for line in lines)
    return DrawnLabel(Drawn.OTHER if is_text else Drawn.UNCLEAR)


def _is_legible(reading: ocr.TextLine) -> bool:
    """Whether it is surely text. Two letters are, as in "No", if OCR has no doubt of either."""
    is_word = reading.least >= thresholds.SURE_OF_LETTERS and sum(map(str.isalpha, reading.text)) > 1
    return reading.confidence >= thresholds.LEGIBLE_CONFIDENCE and (is_word or not is_short(reading.text))


def is_short(text: str) -> bool:
    """Whether it is no more than a character or two, which OCR cannot tell from an icon."""
    return sum(1 if letter.isascii() else 1.5 for letter in text if letter.isalnum()) < thresholds.LEGIBLE_LETTERS


def _has_letters(claim: str, text: str) -> bool:
    return squeezed(text, drawn=True) in squeezed(claim, drawn=True)


def _is_one_slip(claim: str, text: str) -> bool:
    """Whether a longer text differs in just one letter, or lacks its last, as OCR reads a decorative face.

    Another digit is never a slip.
    """
    mine, theirs = squeezed(claim), squeezed(text)
    theirs += "x" * (theirs == mine[:-1])
    slips = [one + other for one, other in zip(mine, theirs, strict=False) if one != other]
    is_long = len(mine) == len(theirs) > thresholds.LEGIBLE_LETTERS + 1
    return is_long and len(slips) == 1 and slips[0].isascii() and slips[0].isalpha()
