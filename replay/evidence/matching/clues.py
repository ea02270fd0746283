"""The evidence for and against one live control being one recorded control."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from replay.evidence.matching.pairing import Pairing
from replay.evidence.matching.traits import Traits
from replay.evidence.matching.wording import reworded, words
from replay.evidence.thresholds import clues as weights
from replay.evidence.thresholds.clues import Clue


@dataclass(frozen=True)
class Case:
    old: Traits
    new: Traits
    clues: tuple[Clue, ...]

    @cached_property
    def score(self) -> float:
        return sum(clue.weight for clue in self.clues)

    def __str__(self) -> str:
        pros, cons = ([clue.text for clue in self.clues if clue.weight * sign > 0] for sign in (1, -1))
        return "; but ".join(filter(None, (", ".join(pros), ", ".join(cons)))) or "nothing in common"


def weigh(old: Traits, new: Traits, pairing: Pairing) -> Case:
    clues = (*_kind(old, new), *_ids(old, new), *_labels(old, new, pairing), *_row(old, new, pairing))
    return Case(old, new, (*clues, *_structure(old, new, pairing), *_place(old, new, pairing)))


def _kind(old: Traits, new: Traits) -> Iterator[Clue]:
    if old.system != new.system:
        yield weights.OTHER_OWNER
    if old.kind != new.kind:
        yield weights.OTHER_KIND if {old.kind, new.kind} == {"plain", "toggle"} else weights.OTHER_INPUT
    if old.control.interactive != new.control.interactive:
        yield weights.OTHER_USE


def _ids(old: Traits, new: Traits) -> Iterator[Clue]:
    shared = old.ids & new.ids
    sole = [name for name in shared if len(old.cast.by_id[name]) == len(new.cast.by_id[name]) == 1]
    if sole and not (_is_listed(old) and _is_listed(new) and not old.id):
        framework = old.control.node.resource_id.startswith("android:")
        yield weights.SOLE_ID if (old.id in sole or new.id in sole) and not framework else weights.SOLE_PART_ID
    elif (old.id and old.id == new.id) or (shared and not (old.id and new.id)):
        yield weights.SHARED_ID
    elif old.id and new.id:
        yield weights.OTHER_ID


def _is_listed(member: Traits) -> bool:
    return member.item is not None and member.cast.moulds[member.mould] > 1


def _labels(old: Traits, new: Traits, pairing: Pairing) -> Iterator[Clue]:
    if not (old.labels and new.labels):
        if old.worded or new.worded:
            yield weights.LABEL_ON_ONE
        return
    if old.name == new.name or (old.name in new.labels and new.name in old.labels):
        yield weights.SAME_LABEL if old.worded or _is_listed(old) else weights.SAME_VALUE
        yield from _details(old, new)
    elif old.name in new.labels or new.name in old.labels:
        yield weights.SHARED_LABEL
    elif _is_listed(old) and _only_numbers_differ(old.name, new.name) and _numbers_tell(old):
        yield weights.OTHER_ITEM
    elif reworded(old.name, new.name):
        yield weights.SIMILAR_LABEL
    elif pairing.translated and old.worded and new.worded:
        yield weights.TRANSLATED_LABEL
    elif old.worded or new.worded:
        yield weights.OTHER_LABEL


def _only_numbers_differ(one: str, other: str) -> bool:
    return words(one) == words(other)


def _numbers_tell(old: Traits) -> bool:
    """Its neighbours differ from it by their numbers alone, as keys, days and orders do."""
    return any(m.mould == old.mould and words(m.name) == words(old.name) for m in old.cast.members if m is not old)


def _details(old: Traits, new: Traits) -> Iterator[Clue]:
    """Namesakes are told apart by whatever else they say."""
    if len(old.cast.by_label[old.name]) > 1 and len(old.labels) > 1:
        yield weights.SAME_DETAILS if old.labels == new.labels else weights.OTHER_DETAILS


def _row(old: Traits, new: Traits, pairing: Pairing) -> Iterator[Clue]:
    if len(old.twins) == 1 and len(new.twins) == 1 and not (old.item and new.item):
        return
    key = old.cast.row_key(old)
    if key and key in new.row:
        yield weights.SAME_ROW if len(old.twins) > 1 or len(new.twins) > 1 else weights.SAME_MATE
    elif key and len(old.twins) > 1 and not pairing.translated:
        yield weights.OTHER_ROW
    elif len(old.twins) == len(new.twins) > 1:
        yield weights.SAME_RANK if old.rank == new.rank else weights.OTHER_RANK


def _structure(old: Traits, new: Traits, pairing: Pairing) -> Iterator[Clue]:
    if old.path == new.path and old.shape == new.shape:
        yield weights.SAME_BUILD
    if old.holders and old.holders[:1] == new.holders[:1]:
        yield weights.SAME_HOLDER
    sides = _alike(old.before, new.before, pairing) + _alike(old.after, new.after, pairing)
    if sides:
        yield weights.BOTH_NEIGHBOURS if sides == 2 else weights.ONE_NEIGHBOUR


def _alike(old: Traits | None, new: Traits | None, pairing: Pairing) -> bool:
    if old is None or new is None:
        return old is new
    if old in pairing.landmarks:
        return pairing.landmarks[old] is new
    if old.worded and new.worded and not pairing.translated:
        return old.name == new.name or reworded(old.name, new.name)
    return old.mould == new.mould and old.worded == new.worded


def _place(old: Traits, new: Traits, pairing: Pairing) -> Iterator[Clue]:
    a, b, scale = old.control.box, new.control.box, pairing.scale
    (width, height), (live_width, live_height) = old.cast.screen.size, new.cast.screen.size
    across = min(
        abs(a.left - b.left / scale),
        abs((width - a.right) - (live_width - b.right) / scale),
        abs(a.centre[0] - b.centre[0] * width / live_width),
    )
    down = min(abs(a.top - b.top / scale), abs((height - a.bottom) - (live_height - b.bottom) / scale))
    for mark in (old.before, old.after):
        if mark in pairing.landmarks:
            there = pairing.landmarks[mark].control.box
            down = min(down, abs((a.top - mark.control.box.top) - (b.top - there.top) / scale))
    reach = 16 * pairing.dp
    if across <= min(reach, a.width / 3) and down <= min(reach, a.height / 3):
        yield weights.SAME_PLACE
    tall = b.height / scale / a.height
    wide = min(abs(b.width / scale / a.width - 1), abs(b.width / live_width * width / a.width - 1))
    if abs(tall - 1) < 0.1 and wide < 0.1:
        yield weights.SAME_SIZE
