"""What a live control says of itself, held against a recorded one: its kind, ids, labels and row."""

from collections.abc import Iterator

from replay.evidence.matching.pairing import Pairing
from replay.evidence.matching.traits import Traits, is_name
from replay.evidence.stability import is_passing
from replay.evidence.text import contrary, numbers, reworded
from replay.evidence.thresholds import clues as weights
from replay.evidence.thresholds import locating as thresholds
from replay.evidence.thresholds.clues import Clue


def identity_clues(old: Traits, new: Traits, pairing: Pairing) -> list[Clue]:
    clues = [*_kind(old, new), *_ids(old, new), *_labels(old, new, pairing), *_row(old, new, pairing)]
    if weights.SAME_LABEL not in clues and pairing.elsewhere:
        clues.append(weights.OTHER_SCREEN)
    return clues


def _kind(old: Traits, new: Traits) -> Iterator[Clue]:
    if old.system != new.system:
        yield weights.OTHER_OWNER
    if old.kind != new.kind:
        yield weights.OTHER_ROLE if {old.kind, new.kind} == {"plain", "toggle"} else weights.OTHER_INPUT
    if old.control.interactive != new.control.interactive:
        yield weights.OTHER_USE
    if old.kind == new.kind == "field" and old.control.node.password != new.control.node.password:
        yield weights.OTHER_SECRECY


def _ids(old: Traits, new: Traits) -> Iterator[Clue]:
    shared = old.ids & new.ids
    sole = [name for name in shared if len(old.cast.by_id[name]) == len(new.cast.by_id[name]) == 1]
    # The only row of a list has its ids to itself, whichever item it shows.
    if sole and not (old.listed and new.listed and (old.worded or not old.id)):
        framework = old.control.node.resource_id.startswith("android:")
        yield weights.SOLE_ID if (old.id in sole or new.id in sole) and not framework else weights.LESSER_ID
    elif (old.id == new.id != "") or (shared and not (old.id and new.id)):
        yield weights.SHARED_ID
    elif old.id and new.id:
        yield weights.OTHER_ID


def _labels(old: Traits, new: Traits, pairing: Pairing) -> Iterator[Clue]:
    if old.kind == new.kind == "field" and old.control.node.text == new.control.node.text != "":
        yield weights.SAME_CONTENT
    if not (old.labels and new.labels):
        if old.worded or new.worded:
            yield weights.LABEL_ON_ONE
    elif old.name == new.name or (old.name in new.labels and new.name in old.labels):
        yield weights.SAME_LABEL if old.worded or len(old.peers) > 1 else weights.SAME_VALUE
        yield from _details(old, new)
    elif old.name in new.labels or (new.name in old.labels and not old.listed):
        yield weights.SHARED_LABEL
    elif old.worded == new.worded and (old.form == new.form or not old.worded):
        yield from _other_numbers(old, new)
    elif reworded(old.name, new.name):
        yield weights.SIMILAR_LABEL
    elif old.control.role == new.control.role == "dropdown":
        yield weights.OTHER_CHOICE
    elif old.worded and new.worded and pairing.translated:
        yield _in_translation(old, new, pairing) if old.listed and len(old.twins) == 1 else weights.TRANSLATED_LABEL
    else:
        yield weights.CONTRARY_LABEL if contrary(old.name, new.name) else weights.OTHER_LABEL


def _other_numbers(old: Traits, new: Traits) -> Iterator[Clue]:
    if _numbered(old) or _numbered(new):
        yield weights.OTHER_ITEM
    elif old.worded:
        # In a list, "Order 17" is not "Order 18", even if no other order shows.
        serial = old.listed and old.adapter and numbers(old.name) and numbers(new.name) and "(" not in old.name
        yield weights.OTHER_LABEL if serial else weights.SAME_WORDS
    elif not numbers(old.name + new.name):
        yield weights.OTHER_LABEL
    elif len(numbers(old.name)) == len(numbers(new.name)):
        yield weights.SAME_FORM


def _numbered(member: Traits) -> bool:
    """Its peers differ from it by their numbers alone, as keys, days and orders do."""
    return member.peers.form_counts[member.form] > (1 if member.listed or member.id else thresholds.MIXED_LIST)


def _details(old: Traits, new: Traits) -> Iterator[Clue]:
    """Namesakes are told apart by whatever else they say."""
    counts = old.peers.label_counts
    details = [label for label in old.labels if counts[label] < counts[old.name]]
    if details and all(label in new.labels for label in details):
        yield weights.SAME_DETAILS
    elif details:
        lasting = [label for label in details if not is_passing(label)] or details
        yield weights.OTHER_ITEM if old.listed and lasting[0] not in new.labels else weights.OTHER_DETAILS


def _row(old: Traits, new: Traits, pairing: Pairing) -> Iterator[Clue]:
    repeated = len(old.twins) > 1 or (len(new.twins) > 1 and old.labels == new.labels)
    bound = (len(old.twins) > 1 and old.item is not None) or (old.accessory and new.accessory and old.listed)
    key = old.row_key if repeated or bound else ""
    if not key:
        return
    if key in new.row:
        yield weights.SAME_ROW
    elif is_name(key) and pairing.translated:
        yield _in_translation(old, new, pairing) if bound else weights.TRANSLATED_LABEL
    elif len(old.twins) > 1 or is_name(key):
        yield weights.OTHER_ROW if bound else weights.OTHER_TEXT_BESIDE


def _in_translation(old: Traits, new: Traits, pairing: Pairing) -> Clue:
    """A row in other words may be the same item translated, or another item."""
    figures = [sorted(n for text in member.labels + member.row for n in numbers(text)) for member in (old, new)]
    if not pairing.rows_translated(old) or (all(figures) and figures[0] != figures[1]):
        return weights.OTHER_ITEM
    if (old.scroller or new.scroller) and old.adapter and not pairing.same_pattern:
        was, now = _turns_from_chosen(old), _turns_from_chosen(new)
        if was is None or now is None or old.mould != new.mould:
            return weights.MAYBE_SCROLLED
        return weights.TRANSLATED_LABEL if was == now else weights.OTHER_ITEM
    return weights.TRANSLATED_LABEL


def _turns_from_chosen(member: Traits) -> int | None:
    """The one selected tab or chip of a strip is a fixed point, however far the strip has scrolled."""
    chosen = [turn for turn, peer in enumerate(member.peers) if peer.control.node.selected]
    return member.peers.turns[member] - chosen[0] if len(chosen) == 1 else None
