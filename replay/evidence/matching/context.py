"""Where a live control stands, compared with a recorded one: in the tree, among its neighbours and on the screen."""

from collections.abc import Iterator

from replay.evidence import thresholds
from replay.evidence.matching.features import ControlGroup, Features
from replay.evidence.matching.screen_pair import ScreenPair
from replay.evidence.text import words
from replay.evidence.thresholds import signals
from replay.evidence.thresholds.signals import Signal


def context_signals(old: Features, new: Features, screens: ScreenPair, *, named: bool) -> list[Signal]:
    """The signals from the two controls' surroundings.

    `named` says that an id, a label or a row already speaks for the pair.
    """
    found = [*_structure(old, new), *_position(old, new), *_neighbours(old, new, screens), *_place(old, new, screens)]
    # The parts of a date or a name follow the language. A strip of chips or tabs is a list on its side.
    fixed_order = not screens.mirrored and (old.adapter is not None or old.control.role == "tab")
    named |= signals.SOLE_HOLDER in found
    if screens.translated and not named and not fixed_order and old.side_by_side > (1 if screens.mirrored else 2):
        found.append(signals.MAYBE_REORDERED)
    return found


def _structure(old: Features, new: Features) -> Iterator[Signal]:
    if old.path == new.path and old.shape == new.shape:
        yield signals.SAME_BUILD
    if old.holder and new.holder and old.holder.id == new.holder.id and old.layout_key == new.layout_key:
        holders = old.peers.holder_ids, new.peers.holder_ids
        if all(len(ids) > 1 and (old.wheel or ids[old.holder.id] == 1) for ids in holders):
            yield signals.SOLE_HOLDER


def _position(old: Features, new: Features) -> Iterator[Signal]:
    """The signal for its order among like controls. "Third of four" counts only while there are still four."""
    if old.signature == new.signature:
        mine, theirs = old.twins, new.twins
        if len(mine) > 1 and (key := old.row_key) in new.row:
            mine, theirs = mine.by_row_text[key], theirs.by_row_text[key]
    elif old.layout_key == new.layout_key and old.name != new.name:
        mine, theirs = old.peers, new.peers
    else:
        mine = theirs = ControlGroup()
    if len(mine) == len(theirs) > 1:
        if mine.positions[old] != theirs.positions[new]:
            yield signals.OTHER_ORDER
        elif old.signature == new.signature:
            yield signals.SAME_ORDER


def _neighbours(old: Features, new: Features, screens: ScreenPair) -> Iterator[Signal]:
    sides = _alike(old.before, new.before, screens) + _alike(old.after, new.after, screens)
    if sides:
        yield signals.BOTH_NEIGHBOURS if sides == 2 else signals.ONE_NEIGHBOUR


def _alike(old: Features | None, new: Features | None, screens: ScreenPair) -> bool:
    if old is None or new is None:
        return old is new
    if old in screens.landmarks:
        return screens.landmarks[old] is new
    if old.worded and new.worded and not screens.translated:
        return old.name == new.name or not set(words(old.name)).isdisjoint(words(new.name))
    return old.layout_key == new.layout_key and old.worded == new.worded


def _place(old: Features, new: Features, screens: ScreenPair) -> Iterator[Signal]:
    """The signals for the same position and the same size.

    The position is measured from an edge of the screen, its middle, or the control before or after, since a layout may
    hold a control to any of these.
    """
    was, now, scale = old.control.box, new.control.box, screens.scale
    (width, height), (live_width, live_height) = old.index.screen.size, new.index.screen.size
    if screens.mirrored:
        now = now._replace(left=live_width - now.right, right=live_width - now.left)
    across = min(
        abs(was.left - now.left / scale),
        abs((width - was.right) - (live_width - now.right) / scale),
        abs(was.centre[0] - now.centre[0] * width / live_width),
    )
    down = min(abs(was.top - now.top / scale), abs((height - was.bottom) - (live_height - now.bottom) / scale))
    for mark in (old.before, old.after):
        if mark and mark in screens.landmarks:
            there = screens.landmarks[mark].control.box
            down = min(down, abs((was.top - mark.control.box.top) - (now.top - there.top) / scale))
    reach = thresholds.CONTROL_SHIFT * old.index.screen.dp
    if across <= min(reach, was.width / 3) and down <= min(reach, was.height / 3):
        yield signals.SAME_PLACE
    taller = abs(now.height / scale / was.height - 1)
    wider = min(abs(now.width / scale / was.width - 1), abs(now.width / live_width * width / was.width - 1))
    if max(taller, wider) < thresholds.SIZE_TOLERANCE:
        yield signals.SAME_SIZE
