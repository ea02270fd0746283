"""An audit's findings across a run: one entry for each cause, and the marked crops that show it."""

import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from replay.audit.findings import KINDS, Finding
from replay.base.errors import Box
from replay.base.text import counted, one_line
from replay.playback.events import ScenarioResult
from replay.screen import Rect, Screen
from replay.screen.pixels import Pixels

if TYPE_CHECKING:
    from PIL import Image

_MARK_COLOUR = "#e11d2e"
_MARGIN_DP, _LEAST_WIDTH_DP = 28, 380
_CROP_SIDE = 720
_MOST_LINES = 20


@dataclass
class Cause:
    """One fault of the app, however many steps, tests and phones met it."""

    kind: str
    element: str
    known: bool = True
    phones: dict[tuple[str, str], Finding] = field(default_factory=dict)
    """By device and conditions, its best sighting there."""
    tests: list[tuple[ScenarioResult, str]] = field(default_factory=list)
    """Each with the step that met it first."""


def causes(results: Iterable[ScenarioResult]) -> list[Cause]:
    """The run's findings by cause: new ones before known ones, and layout before language and accessibility."""
    found: dict[tuple[str, str], Cause] = {}
    for result in sorted((one for one in results if not one.superseded), key=lambda result: result.device):
        for finding in result.audit.findings if result.audit else ():
            cause = found.setdefault(finding.cause, Cause(*finding.cause))
            cause.known &= finding.known
            if not cause.phones.setdefault(phone := (result.device, finding.conditions), finding).crop:
                cause.phones[phone] = finding
            cause.tests.append((result, finding.step))
    order = {kind: at for at, kind in enumerate(KINDS)}
    return sorted(found.values(), key=lambda one: (one.known, order.get(one.kind, 0), one.element))


def headline(results: Sequence[ScenarioResult]) -> str:
    """A line such as "Audit: 3 findings (1 known); 2 of 14 screens had no screenshot". Empty with no audit."""
    if not (audits := [result.audit for result in results if result.audit and not result.superseded]):
        return ""
    found, screens = causes(results), counted(sum(one.screens for one in audits), "screen")
    known, lacking = sum(one.known for one in found), sum(one.without_pixels for one in audits)
    evidence = f"; {lacking} of {screens} had no screenshot" if lacking else f" on {screens}"
    return f"Audit: {counted(len(found), 'finding')}{f' ({known} known)' * bool(known)}{evidence}"


def finding_lines(results: Sequence[ScenarioResult]) -> list[str]:
    """The first few new findings, for a terminal."""
    new = [one for one in causes(results) if not one.known]
    lines = [
        one_line(f"{next(iter(one.phones.values()))}  ({', '.join(dict.fromkeys(name for name, _ in one.phones))})")
        for one in new[:_MOST_LINES]
    ]
    return lines + [f"and {len(new) - _MOST_LINES} more, in the report"] * (len(new) > _MOST_LINES)


def cause_record(cause: Cause) -> dict[str, object]:
    """The cause as JSON values, for `--json` and the page."""
    phones = [
        {"device": device, "conditions": conditions}
        | {name: getattr(finding, name) for name in ("detail", "box", "crop", "recorded_crop")}
        for (device, conditions), finding in cause.phones.items()
    ]
    tests = [
        {"name": result.name, "variant": result.variant, "device": result.device, "step": step}
        for result, step in cause.tests
    ]
    words = KINDS[cause.kind]._asdict() if cause.kind in KINDS else {}
    return {
        "kind": cause.kind,
        "element": cause.element,
        "known": cause.known,
        **words,
        "phones": phones,
        "tests": tests,
    }


def marked_crop(screen: Screen, box: Box) -> "Image.Image":
    """A crop of the box and its surroundings. The mark is drawn a little outside, so that a cut text stays visible."""
    from PIL import ImageDraw

    assert screen.pixels
    mark, dp = Rect(*box), screen.dp
    # Crops of one width have one scale, so those of several phones can be compared.
    width = max(round(_LEAST_WIDTH_DP * dp), mark.width + round(_MARGIN_DP * dp))
    start = max(0, min(mark.centre[0] - width // 2, screen.pixels.size[0] - width))
    area = mark.grow(round(_MARGIN_DP * dp))._replace(left=start, right=start + width)
    area = area.clip(Rect(0, 0, *screen.pixels.size))
    image = screen.pixels.image.crop(area)
    left, top, right, bottom = mark.grow(round(5 * dp)).clip(area)
    corners = left - area.left, top - area.top, right - area.left - 1, bottom - area.top - 1
    for colour, thickness in (("white", 2.2), (_MARK_COLOUR, 1.5)):  # The app may be red too.
        ImageDraw.Draw(image).rectangle(corners, outline=colour, width=math.ceil(thickness * dp))
    return image.reduce(math.ceil(max(image.size) / _CROP_SIDE))


def as_png(webp: bytes) -> bytes:
    """A saved crop in a format that every version of Allure shows."""
    encoded = io.BytesIO()
    Pixels.decode(webp).image.save(encoded, "PNG", compress_level=3)
    return encoded.getvalue()
