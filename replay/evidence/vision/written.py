"""The `image` and `ocr` selectors: what a tester names by a picture file or by drawn text."""

from pathlib import Path

from rapidfuzz import process

from replay.base.errors import Ambiguous, Candidate, NotFound, UsageError
from replay.base.text import quoted
from replay.evidence import thresholds
from replay.evidence.compare import compare
from replay.evidence.search.match import EvidenceKind, Match
from replay.evidence.selectors.select import text_fits
from replay.evidence.selectors.target import Regex, Text
from replay.evidence.vision import foreground, ocr
from replay.evidence.vision.segmentation import pixels_of
from replay.evidence.vision.template import Template
from replay.screen import Rect, Screen


def find_image(path: Path, screen: Screen, region: Rect | None = None) -> Match:
    """The one place that shows the file's picture. Raises NotFound or Ambiguous."""
    return _only(all_images(path, screen, region), f"the picture in {quoted(path.name)}")


def all_images(path: Path, screen: Screen, region: Rect | None = None) -> list[Match]:
    """Every place that shows the file's picture at any size, in reading order."""

    pixels = pixels_of(screen)
    places = Template.load(path).places(pixels.rgb, foreground.on_image(pixels, region or screen.bounds))
    name = quoted(path.name)
    return _in_reading_order([_match(box, "pixels", f"{fit:.0%} like {name}") for box, fit in places])


def find_text(wanted: Text, screen: Screen, region: Rect | None = None) -> Match:
    """The one drawn line that is this text. Raises NotFound or Ambiguous."""
    readings = _readings(wanted, screen, region)
    if isinstance(wanted, Regex):
        return _only(_lines_that_are(wanted, readings), f"drawn text that matches {quoted(wanted.pattern)}")

    nearest = process.extract(wanted, [reading.text for reading in readings], limit=3, score_cutoff=60)
    seen = ", ".join(quoted(text) for text, _, _ in nearest)
    return _only(_lines_that_are(wanted, readings), f"the drawn text {quoted(wanted)}", seen)


def all_texts(wanted: Text, screen: Screen, region: Rect | None = None) -> list[Match]:
    """Every drawn line that is this text, in reading order."""
    return _lines_that_are(wanted, _readings(wanted, screen, region))


def _readings(wanted: Text, screen: Screen, region: Rect | None) -> list[ocr.TextLine]:
    # Finding nothing would let an assertion of absence pass, whatever the screen showed.
    if isinstance(wanted, str) and not ocr.can_read(wanted):
        raise UsageError(
            f"`ocr` cannot read {quoted(wanted)}: it knows Latin, Greek, Chinese and Japanese letters and digits;"
            " use `image` instead"
        )
    return ocr.read_region(pixels_of(screen), region)


def _lines_that_are(wanted: Text, readings: list[ocr.TextLine]) -> list[Match]:
    """The lines that are the text exactly or, if none is, but for letter case, marks and OCR's slips."""
    lines = [line for line in readings if text_fits(wanted, line.text)]
    if not lines and isinstance(wanted, str):
        lines = [line for line in readings if compare(ocr.as_read(wanted), line.text, drawn=True).verdict == "same"]
    return _in_reading_order([_match(line.box, "ocr", f"read as {quoted(line.text)}") for line in lines])


def _match(box: Rect, evidence: EvidenceKind, explanation: str) -> Match:
    return Match(point=box.centre, box=box, evidence=(evidence,), explanation=explanation)


def _in_reading_order(matches: list[Match]) -> list[Match]:
    rows: list[list[Match]] = []
    for match in sorted(matches, key=lambda match: match.point[1]):
        if not rows or match.point[1] >= rows[-1][0].box.bottom:
            rows.append([])
        rows[-1].append(match)
    return [match for row in rows for match in sorted(row, key=lambda match: match.point[0])]


def _only(matches: list[Match], what: str, seen: str = "") -> Match:
    if not matches:
        raise NotFound(f"the screenshot does not show {what}", seen=seen)
    if len(matches) > 1:
        candidates = [
            Candidate("a drawn spot", match.box, evidence=match.explanation)
            for match in matches[: thresholds.CANDIDATES_SHOWN]
        ]
        raise Ambiguous(f"the screenshot shows {what} {len(matches)} times", candidates=candidates)
    return matches[0]
