"""What a live control says of itself, compared with a recorded one: its kind, ids, labels and row."""

from collections.abc import Iterator

from replay.evidence import thresholds
from replay.evidence.matching.features import Features, is_name
from replay.evidence.matching.labels import LabelCheck, is_icon, parts_of, without_status
from replay.evidence.matching.screen_pair import ScreenPair
from replay.evidence.matching.terms import other_amount
from replay.evidence.risk import is_command
from replay.evidence.stability import amounts, is_passing
from replay.evidence.text import fold, numbers, words
from replay.evidence.thresholds import signals
from replay.evidence.thresholds.signals import Signal


def identity_signals(old: Features, new: Features, screens: ScreenPair) -> list[Signal]:
    """The signals from what the two controls are and say."""
    found = [*_kind(old, new), *_ids(old, new), *_labels(old, new, screens), *_row(old, new, screens)]
    found += _caption(old, new, screens, found)
    if old.is_chosen_row and not new.is_chosen_row:
        found.append(signals.OTHER_ITEM)
    if signals.SAME_CAPTION in found:
        return [signal for signal in found if signal is not signals.LABEL_ON_ONE]
    found += _parts(old, new)
    if signals.SAME_LABEL not in found and screens.has_other_words:
        found.append(signals.OTHER_PAGE)
    return found


def _parts(old: Features, new: Features) -> Iterator[Signal]:
    """The signal for two nameless cards that hold the same controls."""
    if old.worded or new.worded or not len(old.peers) == len(new.peers) == 1:
        return
    shared = old.inner_names & new.inner_names
    if shared and 2 * len(shared) >= min(len(old.inner_names), len(new.inner_names)):
        yield signals.SAME_PARTS


def _kind(old: Features, new: Features) -> Iterator[Signal]:
    if old.emoji and (len(new.twins) > 1 or (new.index.screen.pixels and old.index.screen.pixels)):
        yield signals.ONE_OF_MANY
    if old.system != new.system:
        yield signals.OTHER_OWNER
    # A redesign often turns a button into a switch, or back.
    if old.kind != new.kind and {old.kind, new.kind} != {"plain", "toggle"}:
        yield signals.OTHER_INPUT
    if old.control.interactive != new.control.interactive and not _joined_a_card(old, new):
        yield signals.OTHER_USE
    if old.kind == new.kind == "field" and old.control.node.password != new.control.node.password:
        yield signals.OTHER_SECRECY


def _joined_a_card(old: Features, new: Features) -> bool:
    """Whether the recorded label is now one of several on something that takes the touch, however large."""
    if old.name not in new.labels:
        return False
    largest = thresholds.DIALOG_SHARE * new.index.screen.bounds.area
    in_card = any(holder.clickable and holder.bounds.area < largest for holder in new.control.node.ancestors())
    return in_card or (new.control.interactive and len(new.control.parts) + len(new.labels) > 2)


def _ids(old: Features, new: Features) -> Iterator[Signal]:
    shared = old.ids & new.ids
    sole = [name for name in shared if len(old.index.by_id[name]) == len(new.index.by_id[name]) == 1]
    # The only row of a list has its ids to itself, whichever item it shows.
    if sole and not (old.listed and new.listed and (old.worded or not old.id)):
        framework = old.control.node.resource_id.startswith("android:")
        is_own = old.id in sole or new.id in sole or not (old.id in new.index.by_id or new.id in old.index.by_id)
        yield signals.SOLE_ID if is_own and not framework else signals.LESSER_ID
    elif old.id and new.id and old.id != new.id:
        yield signals.OTHER_ID


def _labels(old: Features, new: Features, screens: ScreenPair) -> Iterator[Signal]:
    if old.kind == new.kind == "field" and old.control.node.text == new.control.node.text != "":
        # Before Android 8, a dump gives a field's hint as its text.
        fields = (one.control.node.text for one in new.index.informative if one.kind == "field")
        is_sole = sum(text == new.control.node.text for text in fields) == 1
        yield signals.SOLE_CONTENT if is_sole else signals.SAME_CONTENT
    check = screens.check_of(old)
    if not (old.labels and new.labels):
        if (old.worded or new.worded) and check.forms + new.labels and old.kind != "field":
            yield _unless_risky(signals.LABEL_ON_ONE, old, new)
    elif old.labels != new.labels and screens.is_target(old) and _has_other_amount(old, new):
        yield signals.OTHER_AMOUNT
    elif old.name == new.name or (old.name in new.labels and new.name in old.labels):
        yield signals.SAME_LABEL if old.worded or len(old.peers) > 1 or not numbers(old.name) else signals.SAME_VALUE
        yield from _details(old, new)
    elif not check.forms:
        yield from _other_value(old, new)
    elif signal := _fitting(old, new, check, screens.scale):
        yield signal
    elif screens.can_compare(old.name) or not (words(old.name) and words(new.name)):
        yield signals.OTHER_LABEL
    else:
        signal = _in_translation(old, new, screens) if old.listed and len(old.twins) == 1 else signals.TRANSLATED_LABEL
        yield _unless_risky(signal, old, new)


def _fitting(old: Features, new: Features, check: LabelCheck, scale: float) -> Signal | None:
    """The signal for a control whose name is not the recorded one to the letter. None if it has another label."""
    # If both names are drawn and differ, a description that still fits does not count.
    is_read = old.name in old.drawn and new.name in new.drawn
    fitting = [label for label in new.labels if check.fits(label) and (label in new.drawn or not is_read)]
    # A card's description may join its labels with commas.
    is_card = not new.drawn and new.control.box.height > 2 * old.control.box.height * scale
    if not fitting and is_card and any(map(check.fits, parts_of(new.name))):
        return _unless_risky(signals.SHARED_LABEL, old, new)
    if not fitting:
        name = without_status(old.name) if not check.is_literal else old.name
        has_status = without_status(new.name) == name and is_icon(old) and is_icon(new)
        return _unless_risky(signals.SAME_WORDS, old, new) if has_status else None
    if new.name not in fitting:
        # In a row of the same make, the recorded name is only a detail of another item.
        is_other_item = old.listed and (old.layout_key, old.shape) == (new.layout_key, new.shape)
        is_other_item &= len(old.labels) == len(new.labels) and check.fits(old.name)
        return None if is_other_item else _unless_risky(signals.SHARED_LABEL, old, new)
    if not check.has_words:
        return signals.SAME_FORM
    if amounts(old.name) and words(new.name) != words(old.name):
        return None  # The mask stands for a sum, so "Lamp $12" is not "Lamp XL $14".
    is_shared = not old.accessory and any(peer.name != old.name and check.fits(peer.name) for peer in old.peers)
    return signals.ONE_OF_MANY if is_shared else signals.SAME_WORDS


def _other_value(old: Features, new: Features) -> Iterator[Signal]:
    """The weak signal for a label that differs, where that is a value and so is not in the selector."""
    if _unless_risky(signals.SAME_FORM, old, new) is signals.OTHER_RISK:
        yield signals.OTHER_RISK
    elif old.worded == new.worded and numbers(old.name) and len(numbers(old.name)) == len(numbers(new.name)):
        yield signals.SAME_FORM
    elif not old.worded:
        yield signals.OTHER_VALUE


def _unless_risky(signal: Signal, old: Features, new: Features) -> Signal:
    """The signal, or a veto if the live label is a command such as "Delete" and the recorded one was not."""
    return signals.OTHER_RISK if is_command(new.name) and not is_command(old.name) else signal


def _has_other_amount(old: Features, new: Features) -> bool:
    """Whether a button has the same words with another sum.

    A price on a button is what the touch agrees to. In a row or a plain text it is only shown.
    """
    is_alike = words(" ".join(old.labels)) == words(" ".join(new.labels))
    is_button = old.control.interactive and not (old.listed and words(old.name))
    return is_alike and is_button and other_amount("; ".join(old.labels), "; ".join(new.labels))


def _details(old: Features, new: Features) -> Iterator[Signal]:
    """The signal from their further labels, which tell controls of one name apart."""
    was, now = old.peers.label_counts, new.peers.label_counts
    details = [label for label in old.labels if was[label] < was[old.name] or 0 < now[label] < now[old.name]]
    if details and all(label in new.labels for label in details):
        yield signals.SAME_DETAILS
    elif details and old.listed and min(details, key=is_passing) not in new.labels:
        yield signals.OTHER_ITEM


def _row(old: Features, new: Features, screens: ScreenPair) -> Iterator[Signal]:
    repeated = len(old.twins) > 1 or (len(new.twins) > 1 and old.labels == new.labels)
    bound = (len(old.twins) > 1 and old.item is not None) or (old.accessory and new.accessory and old.listed)
    bound &= not (old.peers.all_named and old.name == new.name)
    key = old.row_key if repeated or bound else ""
    if not key:
        yield from _heading(old, new, screens) if repeated and old.signature == new.signature else ()
    elif key in new.row or _stands_alone_in(new, key):
        yield signals.SAME_ROW
    elif is_name(key) and screens.translated and not screens.can_compare(key):
        yield _in_translation(old, new, screens) if bound else signals.TRANSLATED_LABEL
    elif bound and (len(old.twins) > 1 or is_name(key)):
        yield signals.OTHER_ROW


def _stands_alone_in(member: Features, name: str) -> bool:
    """Whether the control's parent has this name, and holds none of its twins.

    Such a container may be a row of a list on one screen, and in no list on another.
    """
    parent = member.control.node.parent
    if parent is None or fold(parent.text or parent.desc) != name:
        return False
    return not any(twin is not member and parent in twin.control.node.ancestors() for twin in member.twins)


def _heading(old: Features, new: Features, screens: ScreenPair) -> Iterator[Signal]:
    was, now = old.twins.headings.get(old), new.twins.headings.get(new)
    if was is None or now is None:
        return
    # What stands before a link to more may be the last item of a feed. A heading that is still there only has a new
    # neighbour, such as a further tab.
    is_gone = screens.can_compare(was.name) and not was.adapter and was.name not in new.index.by_label
    if was.name == now.name:
        yield signals.SAME_HEADING
    elif is_gone or was.name in new.twins.heading_names or now.name in old.twins.heading_names:
        yield signals.OTHER_HEADING


def _caption(old: Features, new: Features, screens: ScreenPair, found: list[Signal]) -> list[Signal]:
    """The signals from the text beside a field or a wheel. Such controls are all alike but for that text."""
    if old.caption and old.caption in (new.caption, new.name) and old.kind == new.kind:
        return [signals.SAME_CAPTION]
    if old.caption and new.caption:
        has_moved = old.caption in new.index.by_caption and new.caption in old.index.by_caption
        named = signals.SOLE_ID in found or (signals.SAME_LABEL in found and old.worded and len(old.twins) == 1)
        if has_moved or (screens.can_compare(old.caption) and ((old.kind == "plain" and not old.labels) or not named)):
            return [signals.OTHER_CAPTION]
    if not (old.wheel and new.wheel):
        return []
    return [signals.SAME_WHEEL if _is_same_wheel(old, new, screens) else signals.OTHER_WHEEL]


def _is_same_wheel(old: Features, new: Features, screens: ScreenPair) -> bool:
    """Whether both are on the same wheel: by its id, or else by its order, which another language may change."""
    assert old.wheel and new.wheel
    if old.wheel.id and new.wheel.id:
        return old.wheel.id == new.wheel.id
    was, now = old.index.wheels, new.index.wheels
    return screens.translated or (len(was) == len(now) and was.index(old.wheel) == now.index(new.wheel))


def _in_translation(old: Features, new: Features, screens: ScreenPair) -> Signal:
    """The signal for a row in other words, which may be the same item translated, or another item."""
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
    """How many places it is from its strip's one selected tab or chip. Scrolling does not change that."""
    chosen = [position for position, peer in enumerate(member.peers) if peer.control.node.selected]
    return member.peers.positions[member] - chosen[0] if len(chosen) == 1 else None
