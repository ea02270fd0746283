"""The live mark that has taken the recorded one's place, where none is the same. Such a match is drift."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from replay.evidence.stability import is_ticking
from replay.evidence.text import contrary, fold, numbers
from replay.evidence.thresholds import vision as thresholds
from replay.evidence.vision.companions import Companions, is_captioned
from replay.evidence.vision.hunt import Hunt
from replay.evidence.vision.view import View, resemblance, spelling

_COUNT = re.compile(r"\s*\(\d+\)$")


@dataclass(frozen=True, slots=True)
class Successor:
    index: int
    reason: str


def successors(hunt: Hunt, companions: Companions) -> list[Successor]:
    """Those of the first kind of which there are any. A mark that had twins has none: it may have been any of them."""
    if hunt.twins:
        return []
    for kind in (_recounted_or_rewrapped(hunt), _later_time(hunt), _beside_same_icon(hunt, companions)):
        if found := [successor for successor in kind if not _was_there(hunt, successor.index)]:
            return found
    return []


def _recounted_or_rewrapped(hunt: Hunt) -> Iterator[Successor]:
    wanted = spelling(_COUNT.sub("", hunt.words))
    for index in hunt.seen if any(map(str.isalpha, wanted)) else ():
        seen = spelling(_COUNT.sub("", hunt.live.words(index)))
        shorter, longer = sorted((wanted, seen), key=len)
        if shorter == longer:
            yield Successor(index, "the same words but for a count")
        elif len(shorter) >= thresholds.LONG_LINE and longer.startswith(shorter):
            yield Successor(index, "the same line, broken at another place")


def _later_time(hunt: Hunt) -> Iterator[Successor]:
    """A date or a time is its control's value. What stands around it says which control that is."""
    for index in hunt.seen if is_ticking(hunt.words) else ():
        if hunt.support(index) >= thresholds.FIRM_SUPPORT and is_ticking(hunt.live.words(index)):
            yield Successor(index, "a date or a time among the same neighbours")


def _beside_same_icon(hunt: Hunt, companions: Companions) -> Iterator[Successor]:
    """An entry of a menu keeps its icon in every language. An icon that repeats says nothing of its row."""
    icons = companions.live_partners() if hunt.words else []
    if companions.partner is None or len(icons) != 1 or _has_twin(hunt.recorded, companions.partner):
        return
    for index in hunt.in_area(np.arange(len(hunt.live.marks))):
        seen = hunt.live.words(index) if is_captioned(hunt.live, icons[0], index) else ""
        if seen and numbers(seen) == numbers(hunt.words) and not contrary(fold(hunt.words), fold(seen)):
            yield Successor(index, "other words beside the same icon")


def _has_twin(view: View, index: int) -> bool:
    worth = np.flatnonzero(view.marks.similarity(view.marks)[index] >= thresholds.WORTH_A_LOOK).tolist()
    apart = (other for other in worth if not view.marks.box(other).overlaps(view.marks.box(index)))
    return any(resemblance(view, index, view, other).same for other in apart)


def _was_there(hunt: Hunt, new: int) -> bool:
    return any(hunt.resemblance(old, new).same for old in hunt.others_like(new))
