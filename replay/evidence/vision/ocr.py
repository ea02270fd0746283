"""Reading drawn text."""

import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache, reduce

import cv2
import numpy as np

from replay.evidence import thresholds
from replay.evidence.vision import foreground, models
from replay.evidence.vision.foreground import Array
from replay.evidence.vision.lines import line_boxes
from replay.screen import Rect
from replay.screen.pixels import Pixels

_LINE_HEIGHT = 48
_NARROWEST, _WIDEST = 32, 3200
_DETECTOR_STRIDE = 32
_NOWHERE = Rect(0, 0, 0, 0)


@dataclass(frozen=True, slots=True)
class TextLine:
    text: str
    confidence: float
    """The mean over its letters and digits, from 0 to 1; 0 if nothing was read."""
    least: float = 0.0
    """The confidence in the most doubtful of them."""
    box: Rect = _NOWHERE
    """The ink that was read."""


def read_line(pixels: Pixels, box: Rect) -> TextLine:
    """The text in a control's box. Several lines are joined by spaces."""
    return joined(read_lines(pixels, box))


def joined(lines: list[TextLine]) -> TextLine:
    if not (lines := [line for line in lines if line.text]):
        return TextLine("", 0.0)
    confidence = float(np.average([line.confidence for line in lines], weights=[len(line.text) for line in lines]))
    box = reduce(Rect.union, (line.box for line in lines))
    return TextLine(" ".join(line.text for line in lines), confidence, min(line.least for line in lines), box)


def read_lines(pixels: Pixels, box: Rect) -> list[TextLine]:
    """Each line of text in a control's box, from the top. Time grows with the length of what is read."""
    box = foreground.on_image(pixels, box)
    lines = line_boxes(foreground.crop(pixels, box))
    readings = (read_ink(pixels, foreground.shifted(line, box.left, box.top)) for line in lines)
    return [reading for reading in readings if reading.text]


def read_ink(pixels: Pixels, line: Rect) -> TextLine:
    """Read a box that is already trimmed to one line."""
    rgb = foreground.crop(pixels, line.grow(1))
    if not rgb.size:
        return TextLine("", 0.0)
    margin = round(thresholds.LINE_MARGIN * line.height)
    padded = cv2.copyMakeBorder(
        rgb, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=foreground.border_colour(rgb)
    )
    height, width = padded.shape[:2]
    size = min(max(round(width * _LINE_HEIGHT / height), _NARROWEST), _WIDEST), _LINE_HEIGHT
    scaled = cv2.resize(padded, size, interpolation=cv2.INTER_AREA if height > _LINE_HEIGHT else cv2.INTER_CUBIC)
    return TextLine(*_decode(scaled.tobytes()), line)


def read_region(pixels: Pixels, box: Rect | None = None) -> list[TextLine]:
    """Every line of text anywhere in the box or the image, from the top. A whole screen takes a second or two."""
    box = foreground.on_image(pixels, box or Rect(0, 0, *pixels.size))
    readings = (reading for line in _detect_lines(pixels, box) for reading in _read_detected(pixels, line))
    return sorted(readings, key=lambda reading: (reading.box.top, reading.box.left))


def can_read(text: str) -> bool:
    """Whether the model knows the text's script: Latin, Greek, Chinese and Japanese."""
    letters = [letter for letter in unicodedata.normalize("NFKC", text) if letter.isalnum()]
    known = sum(letter.isascii() or letter in _known_letters() for letter in letters)
    return bool(letters) and known >= thresholds.READABLE_SHARE * len(letters)


def as_read(text: str) -> str:
    """The text without the letters that the model passes over, such as most of Vietnamese's vowels."""
    letters = unicodedata.normalize("NFKC", text)
    return "".join(letter for letter in letters if not letter.isalnum() or letter in _known_letters())


@cache
def _known_letters() -> frozenset[str]:
    return frozenset(models.alphabet())


# A step reads the same unchanged line on every attempt, and so do the next step and the next test.
@lru_cache(maxsize=512)
def _decode(line: bytes) -> tuple[str, float, float]:
    likelihoods = models.recognise(np.frombuffer(line, np.uint8).reshape(_LINE_HEIGHT, -1, 3))
    best = likelihoods.argmax(axis=1)
    columns = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
    read = [models.alphabet()[index] for index in best[columns]]
    # The model wavers between three dots and an ellipsis, and over spaces. That says nothing of the words.
    telling = columns[[letter.isalnum() for letter in read]] if any(map(str.isalnum, read)) else columns
    text = "".join(read).strip()
    sureness = likelihoods[telling, best[telling]]
    return (text, float(sureness.mean()), float(sureness.min())) if text else ("", 0.0, 0.0)


def _read_detected(pixels: Pixels, line: Rect) -> list[TextLine]:
    """The readings of a box that the detector found, or of the whole box as one line if there are none.

    Compression can join a word's letters into one blob, which is then taken for a button's frame.
    """
    if readings := read_lines(pixels, line):
        return readings
    whole = read_ink(pixels, line)
    return (
        [whole] if whole.least >= thresholds.LEGIBLE_CONFIDENCE and len(whole.text) >= thresholds.SHORTEST_DRAWN else []
    )


def _detect_lines(pixels: Pixels, box: Rect) -> list[Rect]:
    if foreground.is_blank(pixels, box):
        return []
    scale = min(1.0, thresholds.TEXT_SEARCH_SIDE / max(pixels.size))
    width, height = (
        max(1, round(side * scale / _DETECTOR_STRIDE)) * _DETECTOR_STRIDE for side in (box.width, box.height)
    )
    reduced: Array = cv2.resize(foreground.crop(pixels, box), (width, height), interpolation=cv2.INTER_AREA)
    cores = (models.detect(reduced) > thresholds.TEXT_LIKELIHOOD).astype(np.uint8)
    across, down = box.width / width, box.height / height
    lines = []
    for left, top, wide, high, _ in cv2.connectedComponentsWithStats(cores)[2][1:].tolist():
        # The detector marks a line shrunk by a distance that follows from its area and perimeter.
        shrunk = 0.8 * wide * high / (wide + high) + 1
        start = round((left - shrunk) * across), round((top - shrunk) * down)
        line = Rect(*start, round((left + wide + shrunk) * across), round((top + high + shrunk) * down))
        lines.append(foreground.shifted(line, box.left, box.top).clip(box))
    return lines
