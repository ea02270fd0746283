"""What a live control says of itself, compared with a recorded one: its kind, ids, labels and row."""

import re
from collections.abc import Iterator

from replay.evidence.matching.features import Features, is_name
from replay.evidence.matching.meaning import are_synonyms, follows_the_clock, other_amount, other_meaning
from replay.evidence.matching.screen_pair import ScreenPair
from replay.evidence.stability import amounts, is_passing
from replay.evidence.text import numbers, reworded, words
from replay.evidence.thresholds import locating as thresholds
from replay.evidence.thresholds import signals
from replay.evidence.thresholds.signals import Signal

_SEPARATOR = re.compile(r"[,;·•|]| [-–—] ")


def identity_signals(old: Features, new: Features, screens: ScreenPair) -> list[Signal]:
    found = [*_kind(old, new), *_ids(old, new), *_labels(old, new, screens), *_row(old, new, screens)]
    found += _caption(old, new, screens, found)
    if signals.SAME_CAPTION in found:
        return [signal for signal in found if signal is not signals.LABEL_ON_ONE]
    found += _parts(old, new)
    if signals.SAME_LABEL not in found and screens.has_other_words:
        found.append(signals.OTHER_PAGE)
    return found


def _parts(old: Features, new: Features) -> Iterator[Signal]:
    """A card without a name is known by the controls in it."""
    if old.worded or new.worded or not len(old.peers) == len(new.peers) == 1:
        return
    shared = old.inner_names & new.inner_names
    if shared and 2 * len(shared) >= min(len(old.inner_names), len(new.inner_names)):
        yield signals.SAME_PARTS


def _kind(old: Features, new: Features) -> Iterator[Signal]:
    if old.system != new.system:
        yield signals.OTHER_OWNER
    # A redesign often turns a button into a switch, or back.
    if old.kind != new.kind and {old.kind, new.kind} != {"plain", "toggle"}:
        yield signals.OTHER_INPUT
    if old.control.interactive != new.control.interactive:
        yield signals.OTHER_USE
    if old.kind == new.kind == "field" and old.control.node.password != new.control.node.password:
        yield signals.OTHER_SECRECY


def _ids(old: Features, new: Features) -> Iterator[Signal]:
    shared = old.ids & new.ids
    sole = [name for name in shared if len(old.index.by_id[name]) == len(new.index.by_id[name]) == 1]
    # The only row of a list has its ids to itself, whichever item it shows.
    if sole and not (old.listed and new.listed and (old.worded or not old.id)):
        framework = old.control.node.resource_id.startswith("android:")
        yield signals.SOLE_ID if (old.id in sole or new.id in sole) and not framework else signals.LESSER_ID
    elif old.id and new.id and old.id != new.id:
        yield signals.OTHER_ID


def _labels(old: Features, new: Features, screens: ScreenPair) -> Iterator[Signal]:
    if old.kind == new.kind == "field" and old.control.node.text == new.control.node.text != "":
        yield signals.SAME_CONTENT
    if not (old.labels and new.labels):
        if old.worded or new.worded:
            yield signals.LABEL_ON_ONE
    elif _has_other_amount(old, new):
        yield signals.OTHER_AMOUNT
    elif old.name == new.name or (old.name in new.labels and new.name in old.labels):
        yield signals.SAME_LABEL if old.worded or len(old.peers) > 1 else signals.SAME_VALUE
        yield from _details(old, new)
    elif old.control.role == new.control.role == "dropdown":
        pass  # Its label is only the choice that is showing.
    elif old.name in new.labels or (new.name in old.labels and not old.listed):
        yield signals.SHARED_LABEL
    elif veto := _other_meaning(old, new, screens):
        may_be_status = veto in (signals.MAYBE_NEGATED, signals.OTHER_WORD) and old.listed
        has_other_status = may_be_status and _item(old, new) is signals.SAME_KEY_WORDS
        yield signals.SAME_KEY_WORDS if has_other_status else veto
    elif old.worded == new.worded and (old.form == new.form or not old.worded):
        yield from _other_numbers(old, new)
    elif old.worded and new.worded and screens.translated and not screens.can_compare(old.name):
        yield _in_translation(old, new, screens) if old.listed and len(old.twins) == 1 else signals.TRANSLATED_LABEL
    elif old.listed and new.listed and len(old.twins) == 1 and (signal := _item(old, new)):
        yield signal
    elif reworded(old.name, new.name) or are_synonyms(old.name, new.name):
        yield signals.SIMILAR_LABEL
    else:
        yield signals.OTHER_LABEL


def _has_other_amount(old: Features, new: Features) -> bool:
    """A price on a button is what the touch agrees to. In a row or a plain text it is only shown."""
    return old.control.interactive and not (old.listed and old.worded) and other_amount(*map(_all_labels, (old, new)))


def _all_labels(member: Features) -> str:
    return "; ".join(member.labels)


def _other_meaning(old: Features, new: Features, screens: ScreenPair) -> Signal | None:
    # What a text merely shows may change. Its words say what a touch does only if it takes one.
    acts = old.control.interactive or not old.id
    if (
        acts
        and screens.can_compare(old.name)
        and words(old.name)
        and words(new.name)
        and not follows_the_clock(old.name)
    ):
        button = any(part.role == "button" and "Image" not in part.class_name for part in old.control.parts)
        return other_meaning(old.name, new.name, english=screens.english, button=button)
    return None


def _item(old: Features, new: Features) -> Signal | None:
    """A row is known by the words that its neighbours lack: "Sudan" is not "South Sudan", whatever stands around it."""
    mine, theirs = set(words(old.name)), set(words(new.name))
    key, template = mine - old.peers.common_words, old.peers.common_words | new.peers.common_words
    # A row's status goes with its separator. Without one, it shows by being replaced with that of other rows.
    same_title = _title(old.name) == _title(new.name) and mine - set(words(_title(old.name))) <= template
    lost, gained = mine - theirs, theirs - mine
    other_status = bool(key and lost and gained) and lost | gained <= template and lost.isdisjoint(key)
    same_item = numbers(old.name) == numbers(new.name) and (other_status or _changed_alike(old, new, lost, gained))
    if (key and same_title) or (same_item and mine & theirs):
        return signals.SAME_KEY_WORDS
    return signals.OTHER_ITEM if old.adapter or (mine & theirs and len(old.peers) > thresholds.MIXED_LIST) else None


def _changed_alike(old: Features, new: Features, lost: set[str], gained: set[str]) -> bool:
    """Another row has lost and gained the same words, so the template changed: "Dark theme" beside "Light theme"."""
    was, now = old.peers.word_sets, new.peers.word_sets
    if not (lost <= old.peers.common_words and gained <= new.peers.common_words):
        return False
    others = (row for row in was if row not in now and row != set(words(old.name)) and lost < row)
    return any((changed := (row - lost) | gained) in now and changed not in was for row in others)


def _title(label: str) -> str:
    return _SEPARATOR.split(label, maxsplit=1)[0]


def _other_numbers(old: Features, new: Features) -> Iterator[Signal]:
    if _numbered(old) or _numbered(new) or old.wheel:
        yield signals.OTHER_ITEM
    elif old.worded:
        # In a list, "Order 17" is not "Order 18", even if no other order shows. A count in brackets is a badge.
        serial = old.listed and old.adapter and numbers(old.name) and numbers(new.name) and "(" not in old.name
        yield signals.OTHER_ITEM if serial else signals.SAME_WORDS
    elif not numbers(old.name + new.name) or bool(amounts(old.name)) != bool(amounts(new.name)):
        yield signals.OTHER_LABEL
    elif len(numbers(old.name)) == len(numbers(new.name)):
        yield signals.SAME_FORM


def _numbered(member: Features) -> bool:
    """Its peers differ from it by their numbers alone, as keys, days and orders do."""
    return member.peers.form_counts[member.form] > (1 if member.listed or member.id else thresholds.MIXED_LIST)


def _details(old: Features, new: Features) -> Iterator[Signal]:
    """Namesakes are told apart by whatever else they say."""
    was, now = old.peers.label_counts, new.peers.label_counts
    details = [label for label in old.labels if was[label] < was[old.name] or 0 < now[label] < now[old.name]]
    if details and all(label in new.labels for label in details):
        yield signals.SAME_DETAILS
    elif details and old.listed and min(details, key=is_passing) not in new.labels:
        yield signals.OTHER_ITEM


def _row(old: Features, new: Features, screens: ScreenPair) -> Iterator[Signal]:
    repeated = len(old.twins) > 1 or (len(new.twins) > 1 and old.labels == new.labels)
    bound = (len(old.twins) > 1 and old.item is not None) or (old.accessory and new.accessory and old.listed)
    bound &= not old.peers.all_named
    key = old.row_key if repeated or bound else ""
    if not key:
        yield from _heading(old, new, screens) if repeated and old.signature == new.signature else ()
    elif key in new.row:
        yield signals.SAME_ROW
    elif is_name(key) and screens.translated and not screens.can_compare(key):
        yield _in_translation(old, new, screens) if bound else signals.TRANSLATED_LABEL
    elif bound and (len(old.twins) > 1 or is_name(key)):
        yield signals.OTHER_ROW


def _heading(old: Features, new: Features, screens: ScreenPair) -> Iterator[Signal]:
    was, now = old.twins.headings.get(old), new.twins.headings.get(new)
    if was is None or now is None:
        return
    # A heading may be reworded, and what stands before a link to more may be the last item of a feed.
    is_other = screens.can_compare(was.name) and not (was.adapter or reworded(was.name, now.name))
    if was.name == now.name:
        yield signals.SAME_HEADING
    elif is_other or was.name in new.twins.heading_names or now.name in old.twins.heading_names:
        yield signals.OTHER_HEADING


def _caption(old: Features, new: Features, screens: ScreenPair, found: list[Signal]) -> list[Signal]:
    """Fields and wheels are all alike, and are known by what is written beside them."""
    if old.caption and old.caption in (new.caption, new.name) and old.kind == new.kind:
        return [signals.SAME_CAPTION]
    if old.caption and new.caption and not reworded(old.caption, new.caption):
        has_moved = old.caption in new.index.by_caption and new.caption in old.index.by_caption
        named = signals.SOLE_ID in found or (signals.SAME_LABEL in found and old.worded and len(old.twins) == 1)
        if has_moved or (screens.can_compare(old.caption) and not named):
            return [signals.OTHER_CAPTION]
    return [signals.OTHER_WHEEL] if old.wheel and new.wheel and not _is_same_wheel(old, new, screens) else []


def _is_same_wheel(old: Features, new: Features, screens: ScreenPair) -> bool:
    """By its id, or else by its order, which another language may change."""
    assert old.wheel and new.wheel
    if old.wheel.id and new.wheel.id:
        return old.wheel.id == new.wheel.id
    was, now = old.index.wheels, new.index.wheels
    return screens.translated or (len(was) == len(now) and was.index(old.wheel) == now.index(new.wheel))


def _in_translation(old: Features, new: Features, screens: ScreenPair) -> Signal:
    """A row in other words may be the same item translated, or another item."""
    figures = [sorted(n for text in member.labels + member.row for n in numbers(text)) for member in (old, new)]
    if not screens.rows_translated(old) or (all(figures) and figures[0] != figures[1]):
        return signals.OTHER_ITEM
    if (old.scroller or new.scroller) and old.adapter and not screens.same_pattern:
        was, now = _offset_from_selected(old), _offset_from_selected(new)
        if was is None or now is None or old.layout_key != new.layout_key:
            return signals.MAYBE_SCROLLED
        return signals.TRANSLATED_LABEL if was == now else signals.OTHER_ITEM
    return signals.TRANSLATED_LABEL


def _offset_from_selected(member: Features) -> int | None:
    """The one selected tab or chip of a strip is a fixed point, however far the strip has scrolled."""
    chosen = [position for position, peer in enumerate(member.peers) if peer.control.node.selected]
    return member.peers.positions[member] - chosen[0] if len(chosen) == 1 else None
