"""How the texts of two pages pair up: the same, one in the place of another, lost, added or beyond the edge."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rapidfuzz.distance import LCSseq

from replay.evidence import thresholds
from replay.evidence.compare import compare, squeezed
from replay.evidence.masks import has_literal_text, has_mask
from replay.evidence.page import Item

Pairs = dict[Item, Item]
Fits = Callable[[Item, Item], bool]


@dataclass(frozen=True)
class Alignment:
    """How the texts of an old page and of a new one pair up."""

    old: Sequence[Item]
    new: Sequence[Item]
    same: Pairs = field(default_factory=dict)
    """Where one text stands for several, each of those is paired with it."""
    replaced: Pairs = field(default_factory=dict)
    """Old texts, and the other words that stand in their place."""
    origins: Pairs = field(default_factory=dict)
    """For each new text that is the same as an old one, that old one."""

    @property
    def lost(self) -> list[Item]:
        return [one for one in self.old if one not in self.same and one not in self.replaced]

    @property
    def added(self) -> list[Item]:
        taken = set(self.replaced.values())
        return [one for one in self.new if one not in self.origins and one not in taken]

    @cached_property
    def replacing(self) -> Pairs:
        """`replaced`, from the new side."""
        return {new: old for old, new in self.replaced.items()}


def align(
    old: Sequence[Item], new: Sequence[Item], *, allows: Fits = lambda *_: True, drawn: bool = False
) -> Alignment:
    """The pairs of old and new texts, from the surest kind to the loosest.

    The old texts may hold masks. Two equal texts are paired only if `allows` agrees. `drawn` allows for OCR's slips.
    """
    found = Alignment(old, new)
    # Equal texts in two different rows are no pair, if both pages have both rows.
    rows = {one.row_name for one in old} & {one.row_name for one in new}
    # Nor are equal texts under two different ids, if each id occurs once on both pages.
    places = _sole_ids(old) & _sole_ids(new)

    def where(one: Item) -> tuple[str, str]:
        return (
            one.row_name if one.row_name in rows and one.row_name != one.key else "",
            one.id if one.id in places else "",
        )

    def may_pair(one: Item, other: Item) -> bool:
        is_apart = any(
            mine and theirs and mine != theirs for mine, theirs in zip(where(one), where(other), strict=True)
        )
        return not is_apart and allows(one, other)

    def fits(one: Item, other: Item) -> bool:
        return compare(one.text, other.text, drawn=drawn).verdict == "same" and may_pair(one, other)

    _pair_in_order(found, may_pair)
    _pair_same(found, lambda one: (one.key, where(one), one.id, one.icon, one.node.class_name), allows)
    _pair_same(found, lambda one: (one.key, where(one), one.icon), allows)
    _pair_same(found, lambda one: (one.key, one.icon), may_pair)
    _pair_same(found, lambda one: one.key, may_pair)
    _pair_loosely(
        found, [one for one in found.lost if drawn or (has_mask(one.text) and has_literal_text(one.text))], fits
    )
    _pair_joined(found, drawn=drawn)
    _pair_in_place(found, places)
    for one, other in [
        (one, other) for one, other in found.replaced.items() if has_mask(one.text) and fits(one, other)
    ]:
        del found.replaced[one]
        found.same[one], found.origins[other] = other, one
    # Last come masks that are not in their place. `{any}` would fit every text, so it pairs only in its place.
    unpaired = (one for one in old if one not in found.same)
    _pair_loosely(found, [one for one in unpaired if has_mask(one.text) and "{any}" not in one.text], fits)
    return found


def _pair_in_order(found: Alignment, may_pair: Fits) -> None:
    """Pair the longest run of texts that both pages have in one order.

    This tells which of several equal texts is which.
    """
    codes: dict[Hashable, int] = {}
    old, new = ([codes.setdefault((one.key, one.icon), len(codes)) for one in side] for side in (found.old, found.new))
    for start, other_start, length in LCSseq.opcodes(old, new).as_matching_blocks():
        for one, other in zip(
            found.old[start : start + length], found.new[other_start : other_start + length], strict=True
        ):
            if may_pair(one, other):
                found.same[one], found.origins[other] = other, one


def _pair_same(found: Alignment, key: Callable[[Item], Hashable], allows: Fits) -> None:
    waiting = defaultdict(list)
    for one in found.added:
        waiting[key(one)].append(one)
    for one in found.lost:
        if twin := next((other for other in waiting.get(key(one), ()) if allows(one, other)), None):
            waiting[key(one)].remove(twin)
            found.same[one], found.origins[twin] = twin, one


def _pair_loosely(found: Alignment, lost: list[Item], fits: Fits) -> None:
    added = found.added if lost else []
    for one in lost:
        if twin := next(
            (other for other in sorted(added, key=lambda two: two.icon != one.icon) if fits(one, other)), None
        ):
            added.remove(twin)
            found.replaced.pop(one, None)
            found.same[one], found.origins[twin] = twin, one


def _pair_joined(found: Alignment, *, drawn: bool) -> None:
    """Pair runs of texts that read the same when they are joined.

    A row may be one text in one toolkit and three in another, and drawn lines break in other places.
    """
    lost, added = ([one for one in side if not one.icon] for side in (found.lost, found.added))
    if len(lost) * len(added) > thresholds.MOST_JOINED_PAIRS:
        return
    texts = {one: squeezed(one.text, drawn=drawn) for one in (*lost, *added)}
    for start, one in enumerate(lost):
        for other_start, other in enumerate(added):
            if one in found.same or other in found.origins or not texts[one] or texts[one][0] != texts[other][:1]:
                continue
            mine, theirs = _equal_runs(iter(lost[start:]), iter(added[other_start:]), texts)
            if len(mine) + len(theirs) > 2 and not any(each in found.origins for each in theirs):
                found.same.update(dict.fromkeys(mine, other))
                found.origins.update(dict.fromkeys(theirs, one))


def _equal_runs(old: Iterator[Item], new: Iterator[Item], texts: dict[Item, str]) -> tuple[list[Item], list[Item]]:
    """The fewest texts from the start of each side that read the same when they are joined. Empty if none do."""
    runs: tuple[list[Item], list[Item]] = [], []
    said = ["", ""]
    while not said[0] or said[0] != said[1]:
        side = len(said[1]) < len(said[0])
        one = next(new if side else old, None)
        # "$1" and "12" are not "$112".
        if (
            one is None
            or not said[not side].startswith(said[side])
            or ((said[side][-1:] + texts[one][:1]).isdigit() and said[side])
        ):
            return [], []
        runs[side].append(one)
        said[side] += texts[one]
    return runs


def _pair_in_place(found: Alignment, places: set[str]) -> None:
    """Pair the remaining texts that stand in the same place, as `replaced`.

    A place is an id that occurs once, or else the shared text that both follow, with the same id or kind.
    """
    follows = _preceding(found.old, {one: one for one in found.same}) | _preceding(found.new, found.origins)
    keys: list[Callable[[Item], Hashable]] = [
        lambda one: one.id if one.id in places else None,
        lambda one: (follows[one], one.id) if one.id else None,
        lambda one: (follows[one], one.control, one.icon, one.node.role == "field"),
    ]
    for key in keys:
        waiting = defaultdict(list)
        for one in reversed(found.added):
            waiting[key(one)].append(one)
        waiting.pop(None, None)
        for one in found.lost:
            if candidates := waiting.get(key(one)):
                found.replaced[one] = candidates.pop()


def _sole_ids(side: Sequence[Item]) -> set[str]:
    counts = Counter(one.id for one in side)
    return {one.id for one in side if one.id and counts[one.id] == 1 and not one.feed}


def _preceding(side: Sequence[Item], landmarks: Pairs) -> dict[Item, Item | None]:
    """For each text, the last one before it that both pages have, as the old page's item."""
    found: dict[Item, Item | None] = {}
    last = None
    for one in side:
        found[one] = last
        last = landmarks.get(one, last)
    return found
