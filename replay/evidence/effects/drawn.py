"""Words that only the pixels have, as on a canvas or in an opaque WebView."""

import re
from collections.abc import Iterable, Sequence

from replay.base.text import quoted
from replay.evidence.effects.conditions import Conditions
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.findings import Fault, Findings
from replay.evidence.effects.picture import changed_box, ignored_areas, surface_at
from replay.evidence.effects.statements import key_of
from replay.evidence.masks import masked, unmasked_part, with_patterns
from replay.evidence.target import Target
from replay.evidence.text import tells_of_trouble
from replay.evidence.thresholds import effects as thresholds
from replay.evidence.visible import fits_message
from replay.evidence.vision.ocr import TextLine, read_region
from replay.screen import Rect, Screen

_LINE_DP = 12


def check_touched_surface(conditions: Conditions, varies: Sequence[Target], found: Findings) -> None:
    """The words that each step drew on the canvas that it touched must be the same."""
    recorded, live = conditions.original, conditions.live
    mine, theirs = surface_at(recorded.before, recorded.point), surface_at(live.before, live.point)
    if mine and theirs and not _look_alike(conditions, mine, theirs):
        (fresh, said), (live_fresh, live_said) = _redrawn_lines(recorded, mine), _redrawn_lines(live, theirs)
        _compare(conditions, _lost(conditions, fresh, live_said), _added(conditions, live_fresh, said), varies, found)


def check_drawn_page(
    conditions: Conditions, mine: Rect, theirs: Rect, varies: Sequence[Target], found: Findings
) -> None:
    """A surface with a few lines is a message. One with many is an article or a feed, and does not decide."""
    recorded, live = conditions.original.after, conditions.live.after
    if _look_alike(conditions, mine, theirs) or len(said := _read(recorded, mine)) > thresholds.SHORT_PAGE:
        return
    live_said, is_resized = _read(live, theirs), mine.height / recorded.dp > theirs.height / live.dp
    in_view = [line for line in said if not is_resized or line.box.top < thresholds.FOLD * recorded.size[1]]
    lost, added = _lost(conditions, in_view, live_said), _added(conditions, live_said, said)
    # The recording may have caught the page before all of it was drawn.
    errors = [text for text in added if tells_of_trouble(text) and len(live_said) <= thresholds.SHORT_PAGE]
    _compare(conditions, lost, added if lost else errors, varies, found)


def _compare(
    conditions: Conditions, lost: list[str], added: list[str], varies: Sequence[Target], found: Findings
) -> None:
    allowed = [with_patterns(target) for target in varies]
    lost, added = ([text for text in side if not any(fits_message(t, text) for t in allowed)] for side in (lost, added))
    if conditions.translated and bool(lost) == bool(added):
        found.skipped += [f"the drawn text {quoted(text, 60)}, which is in another language" for text in lost]
    elif lost or added:
        found.faults.append(Fault("the drawn text is not as recorded", " ".join(lost), " ".join(added)))


def _look_alike(conditions: Conditions, mine: Rect, theirs: Rect) -> bool:
    return mine == theirs and changed_box(conditions.original.after, conditions.live.after, mine) is None


def _lost(conditions: Conditions, recorded: list[TextLine], live: list[TextLine]) -> list[str]:
    texts = [line.text for line in live]
    return [line.text for line in _sure(recorded) if not _is_among(conditions.with_inputs(line.text), texts)]


def _added(conditions: Conditions, live: list[TextLine], recorded: list[TextLine]) -> list[str]:
    texts = [conditions.with_inputs(line.text) for line in recorded]
    return [line.text for line in _sure(live) if not _is_among(line.text, texts)]


def _redrawn_lines(step: Transition, surface: Rect) -> tuple[list[TextLine], list[TextLine]]:
    """Where the step redrew the surface: the lines that are new, and all of them."""
    box = changed_box(step.before, step.after, surface)
    if box is None:
        return [], []
    # A whole line is read, even if one word of it changed.
    band = surface._replace(top=box.top, bottom=box.bottom).grow(round(_LINE_DP * step.after.dp)).clip(surface)
    before, after = _read(step.before, band), _read(step.after, band)
    return [line for line in after if not _is_among(line.text, (old.text for old in before))], after


def _read(screen: Screen, box: Rect) -> list[TextLine]:
    """An app may draw behind the status bar, whose words are not its own."""
    lines, ignored = read_region(screen.pixels, box) if screen.pixels else [], ignored_areas(screen)
    return [line for line in lines if not any(area.holds(line.box.centre) for area in ignored)]


def _sure(lines: list[TextLine]) -> list[TextLine]:
    return [
        line
        for line in lines
        if line.confidence >= thresholds.SURE_READING
        and sum(map(str.isalnum, unmasked_part(masked(line.text)))) >= thresholds.SHORTEST_DRAWN
    ]


def _is_among(text: str, lines: Iterable[str]) -> bool:
    """Lines break elsewhere on another screen, and a reading may lose a space or take an i for an l."""
    mine, theirs = (re.sub(r"[\W_]+", "", " ".join(map(key_of, side))) for side in ([text], lines))
    return mine.replace("l", "i") in theirs.replace("l", "i")
