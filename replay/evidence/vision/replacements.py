"""The live region that has taken the recorded one's place, where none is the same. Such a match is drift."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from replay.evidence import thresholds
from replay.evidence.masks import TIME, without_times
from replay.evidence.text import numbers
from replay.evidence.vision.anchors import Anchors, is_captioned
from replay.evidence.vision.candidates import VisualSearch
from replay.evidence.vision.region_set import RegionSet, is_same_text, region_similarity, spelling

_COUNT = re.compile(r"\s*\(\d+\)$")


@dataclass(frozen=True, slots=True)
class Replacement:
    index: int
    reason: str


def replacements(search: VisualSearch, anchors: Anchors) -> list[Replacement]:
    """The regions that may have replaced the recorded one, by the first rule that finds any.

    A region with twins has none, since a replacement may stand for any of them.
    """
    if search.twins:
        return []
    for kind in (_recounted_or_rewrapped(search), _later_time(search), _beside_same_icon(search, anchors)):
        if found := [replacement for replacement in kind if not _was_there(search, replacement.index)]:
            return found
    return []


def _recounted_or_rewrapped(search: VisualSearch) -> Iterator[Replacement]:
    wanted = spelling(_COUNT.sub("", search.words))
    for index in search.seen if any(map(str.isalpha, wanted)) else ():
        seen = spelling(_COUNT.sub("", search.live.words(index)))
        shorter, longer = sorted((wanted, seen), key=len)
        if shorter == longer:
            yield Replacement(index, "the same words but for a count")
        elif len(shorter) >= thresholds.LONG_LINE and longer.startswith(shorter):
            yield Replacement(index, "the same line, broken at another place")


def _later_time(search: VisualSearch) -> Iterator[Replacement]:
    """The regions with another date or time among the same neighbours. Such a text is only its control's value."""
    for index in search.seen if TIME in without_times(search.words) else ():
        if search.support(index) >= thresholds.FIRM_SUPPORT and TIME in without_times(search.live.words(index)):
            yield Replacement(index, "a date or a time among the same neighbours")


def _beside_same_icon(search: VisualSearch, anchors: Anchors) -> Iterator[Replacement]:
    """The other words beside the recorded icon, on a page in another language.

    An entry of a menu keeps its icon in every language. An icon that repeats says nothing of its row.
    """
    icons = anchors.live_partners() if search.words else []
    if anchors.partner is None or len(icons) != 1 or _has_twin(search.recorded, anchors.partner):
        return
    for index in search.in_area(np.arange(len(search.live.regions))):
        seen = search.live.words(index) if is_captioned(search.live, icons[0], index) else ""
        if seen and numbers(seen) == numbers(search.words) and _is_translated(search):
            yield Replacement(index, "other words beside the same icon")


def _is_translated(search: VisualSearch) -> bool:
    """Whether most of the page's other phrases have changed too. One that changes alone may mean anything."""
    mine, theirs = (
        [
            text
            for index in np.flatnonzero(view.regions.wordlike).tolist()
            if any(map(str.isalpha, text := view.words(index)))
        ]
        for view in (search.recorded, search.live)
    )
    others = [text for text in mine if not is_same_text(text, search.words)]
    return 2 * sum(any(is_same_text(text, other) for other in theirs) for text in others) < len(others)


def _has_twin(view: RegionSet, index: int) -> bool:
    worth = np.flatnonzero(view.regions.similarity(view.regions)[index] >= thresholds.LIKE_THUMBNAIL).tolist()
    apart = (other for other in worth if not view.regions.box(other).overlaps(view.regions.box(index)))
    return any(region_similarity(view, index, view, other).same for other in apart)


def _was_there(search: VisualSearch, new: int) -> bool:
    return any(search.similarity(old, new).same for old in search.others_like(new))
