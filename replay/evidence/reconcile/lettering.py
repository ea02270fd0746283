"""What the ink of a label tells without being read, in any script."""

import unicodedata
from functools import reduce

import numpy as np

from replay.evidence import thresholds
from replay.evidence.reconcile.measures import is_wide, off_centre
from replay.evidence.text import direction_of
from replay.evidence.vision import foreground
from replay.evidence.vision.lines import lettering, line_boxes
from replay.evidence.vision.similarity import close_fit
from replay.screen import Node, Rect
from replay.screen.pixels import Pixels


def lines_in(pixels: Pixels, box: Rect) -> list[Rect]:
    """The lines of ink in a label's box, from the top."""
    box = foreground.on_image(pixels, box)
    lines = (foreground.shifted(line, box.left, box.top) for line in line_boxes(foreground.crop(pixels, box)))
    return [line for line in lines if not _is_corners(pixels, line, box)]


def _is_corners(pixels: Pixels, line: Rect, box: Rect) -> bool:
    """Whether all the line's ink is in the corners of the box, which a rounded plate leaves free."""
    is_at_corner = (line.left == box.left or line.right == box.right) and (
        line.top == box.top or line.bottom == box.bottom
    )
    between = line.grow(-1)._replace(left=box.left + box.width // 4, right=box.right - box.width // 4)
    return is_at_corner and 3 * line.height < box.height and foreground.is_blank(pixels, between)


def whole_lines(lines: list[Rect]) -> list[Rect]:
    """The lines without specks, and with the marks that Thai stacks above and below a line joined to it."""
    joined: list[Rect] = []
    for line in lines:
        lower, higher = sorted((line.height, joined[-1].height if joined else 0))
        is_mark = joined and 20 * lower < 11 * higher and line.top - joined[-1].bottom <= lower
        joined.append(line.union(joined.pop()) if is_mark else line)
    return [line for line in joined if 3 * line.height > max(other.height for other in joined)]


def is_set_in(lines: list[Rect], node: Node) -> bool:
    """Whether the lines stand as a view sets its own: centred, or at one side and half way down or at the top."""
    ink, box, height = reduce(Rect.union, lines), node.bounds, max(line.height for line in lines)
    across, down = off_centre(ink, box)
    is_at_side = min(ink.left - box.left, box.right - ink.right) <= thresholds.WIDEST_PADDING * height
    is_level = down <= thresholds.OFF_CENTRE or ink.top - box.top <= height
    return across <= thresholds.CENTRED or (is_at_side and is_level and node.role != "button")


def runs_on(pixels: Pixels, line: Rect) -> list[Rect]:
    """Where more lettering follows the line after no more than a space, and for longer than an icon."""
    space, step = 2 * line.height // 5, line.height
    found = []
    for end, way in ((line.left - 2, -1), (line.right + 2, 1)):
        stretches = (
            sorted((end + way * start, end + way * stop))
            for start, stop in ((0, space), (step, 2 * step), (2 * step, 3 * step))
        )
        boxes = [line._replace(left=left, right=right) for left, right in stretches]
        more = reduce(Rect.union, boxes)
        # A photo has ink everywhere, and lettering has none just above it.
        above = more._replace(top=line.top - space - 2, bottom=line.top - space)
        if foreground.is_blank(pixels, above) and not any(foreground.is_blank(pixels, box) for box in boxes):
            found.append(more)
    return found


def has_shape_of(text: str, pixels: Pixels, lines: list[Rect], box: Rect) -> bool:
    """Whether the ink is about as long as the text would be, and has its spaces where the text has them."""
    lines = lines[1:] if len(lines) > 1 and not is_wide(lines[0]) else lines  # An icon stands above it.
    text, height = " ".join(text.split()), max(line.height for line in lines)
    ink = _as_one_line(pixels, lines, box, text)
    strokes = np.flatnonzero(np.diff(ink.any(axis=0), prepend=False, append=False)).reshape(-1, 2)
    if not len(strokes):
        return False
    is_full = any(_fills(line, box) for line in lines)
    if is_full and strokes[-1, 1] < height * sum(map(_width, text)) and len(text) > thresholds.SHORTEST_CUT:
        return True  # It may be cut short, anywhere.
    # An icon may stand at either end.
    parted = np.flatnonzero(strokes[1:, 0] - strokes[:-1, 1] >= thresholds.SPACE[1] * height) + 1
    starts = [0, *(int(at) for at in parted if _is_icon(ink[:, : strokes[at - 1, 1]]))]
    ends = [len(strokes), *(int(at) for at in parted if _is_icon(ink[:, strokes[at, 0] :]))]
    parts = (strokes[start:end] for start in starts for end in ends if start < end)
    return any(_spells(part / foreground.extent(ink[:, part[0, 0] : part[-1, 1]]).height, text) for part in parts)


def _is_icon(ink: foreground.Array) -> bool:
    drawn = foreground.extent(ink)
    return drawn.width <= thresholds.ICON_WIDTH * drawn.height


def _as_one_line(pixels: Pixels, lines: list[Rect], box: Rect, text: str) -> foreground.Array:
    """A mask of the lines' ink in the order of reading, with a space between each two."""
    box, height = foreground.on_image(pixels, box), max(line.height for line in lines)
    step = 1 if direction_of(text) == "L" else -1
    ink = lettering(foreground.crop(pixels, box))
    parts = (foreground.part(ink, foreground.shifted(line, -box.left, -box.top))[:, ::step] for line in lines)
    return np.hstack([np.pad(part, ((0, height - len(part)), (0, height // 3))) for part in parts])


def _spells(strokes: foreground.Array, text: str) -> bool:
    """Whether the strokes fit the text's length and spaces. They are starts and ends of ink, in line heights."""
    widths = np.array([_width(letter) for letter in text])
    length, (lowest, highest) = strokes[-1, 1] - strokes[0, 0], _heights(text)
    if not lowest <= widths.sum() / length <= highest:
        return False
    # Arabic has gaps inside its words, and tails under its spaces. Mixed directions reorder the words.
    directions = {direction_of(letter) for letter in text if letter.isalpha()}
    if "AL" in directions or len(directions) > 1:
        return True
    gaps = strokes[1:, 0] - strokes[:-1, 1]
    places = ((strokes[1:, 0] + strokes[:-1, 1]) / 2 - strokes[0, 0]) / length
    expected = (np.cumsum(widths) - widths / 2) / widths.sum()
    near = np.abs(places[:, np.newaxis] - expected) <= max(thresholds.SPACE_SLACK, 0.5 / widths.sum())
    spaces = [letter == " " for letter in text]
    breaks = [unicodedata.category(letter)[0] not in "LM" for letter in text]
    narrowest, sure = thresholds.SPACE
    is_sure = gaps >= max(sure, 2 * np.median(gaps) if len(gaps) > 2 else 0)
    return bool(near[gaps >= narrowest][:, spaces].any(axis=0).all() and near[is_sure][:, breaks].any(axis=1).all())


def _width(letter: str) -> float:
    """The letter's width in ems, as sans-serif faces have it on average."""
    kind = unicodedata.category(letter)
    if unicodedata.east_asian_width(letter) in "WF":
        return 0.93
    if kind in ("Mn", "Cf"):
        return -0.3 if unicodedata.combining(letter) == 9 else 0.0  # A virama joins two letters in one.
    if kind[0] in "ZP" or kind == "Mc":
        return 0.27
    if "\u0b80" <= letter <= "\u0dff":
        return 0.95  # The round scripts of southern India and Sri Lanka.
    return 0.45 if unicodedata.bidirectional(letter) == "AL" else 0.66 if kind == "Lu" else 0.57


def _heights(text: str) -> tuple[float, float]:
    """The least and the most ems that a line of it is high."""
    if any(unicodedata.east_asian_width(letter) in "WF" for letter in text):
        return thresholds.SQUARE_LINE_EMS
    is_tall = direction_of(text) == "AL" or any(unicodedata.category(letter) == "Mn" for letter in text)
    return thresholds.TALL_LINE_EMS if is_tall else thresholds.LINE_EMS


def likeness(pixels: Pixels, box: Rect, other_pixels: Pixels, other_box: Rect) -> float | None:
    """How well two labels' letters agree in any size and colours. None if either may be wrapped or cut short."""
    mine, theirs = whole_lines(lines_in(pixels, box)), whole_lines(lines_in(other_pixels, other_box))
    if len(mine) != 1 or len(theirs) != 1:
        return None
    crops = [foreground.crop(*each) for each in ((pixels, mine[0].grow(4)), (other_pixels, theirs[0].grow(4)))]
    inner = [Rect(0, 0, crop.shape[1], crop.shape[0]).grow(-4) for crop in crops]
    if inner[0].empty or inner[1].empty:
        return None
    fit = close_fit(crops[0], inner[0], crops[1], inner[1])
    # Lengths are in heights of the box, which grows with the density.
    narrower, wider = sorted(((mine[0], box), (theirs[0], other_box)), key=lambda one: one[1].width / one[1].height)
    has_less_room = narrower[1].width / narrower[1].height < thresholds.LESS_ROOM * wider[1].width / wider[1].height
    has_grown = thresholds.LESS_ROOM * mine[0].width / box.height > theirs[0].width / other_box.height
    may_be_cut = (has_less_room and _fills(*narrower)) or (has_grown and _fills(mine[0], box))
    return None if may_be_cut and fit < thresholds.SAME_LETTERS else fit


def _fills(line: Rect, box: Rect) -> bool:
    return line.width + thresholds.WIDEST_PADDING * line.height >= box.width
