"""Where a live control stands, held against a recorded one: in the tree, among its neighbours and on the screen."""

from collections.abc import Iterator

from replay.evidence.controls import shown_boxes
from replay.evidence.matching.pairing import Pairing
from replay.evidence.matching.traits import Group, Traits
from replay.evidence.text import contrary, reworded
from replay.evidence.thresholds import clues as weights
from replay.evidence.thresholds import locating as thresholds
from replay.evidence.thresholds.clues import Clue


def setting_clues(old: Traits, new: Traits, pairing: Pairing, *, named: bool) -> list[Clue]:
    """`named` says that an id, a label or a row already speaks for the pair."""
    clues = [*_structure(old, new), *_turn(old, new), *_neighbours(old, new, pairing), *_place(old, new, pairing)]
    if weights.SAME_HOLDER in clues and weights.SAME_BUILD in clues and _took_over(old, new, pairing):
        clues.append(weights.SOLE_OCCUPANT)
    # The parts of a date or a name follow the language. A strip of chips or tabs is a list on its side.
    fixed_order = not pairing.mirrored and (old.adapter is not None or old.control.role == "tab")
    if pairing.translated and not named and not fixed_order and old.abreast > (1 if pairing.mirrored else 2):
        clues.append(weights.MAYBE_REORDERED)
    return clues


def _structure(old: Traits, new: Traits) -> Iterator[Clue]:
    if old.path == new.path and old.shape == new.shape:
        yield weights.SAME_BUILD
    if old.holder and new.holder and old.holder.id == new.holder.id:
        yield weights.SAME_HOLDER
    elif old.holder and new.holder and old.mould == new.mould and _swapped(old, new):
        yield weights.OTHER_HOLDER


def _swapped(old: Traits, new: Traits) -> bool:
    """Each one's container is on the other screen too, around a control of the same make."""
    assert old.holder and new.holder
    return old.holder.id in new.peers.holder_ids and new.holder.id in old.peers.holder_ids


def _turn(old: Traits, new: Traits) -> Iterator[Clue]:
    """Third of four is a clue only while there are still four."""
    if old.wording == new.wording:
        mine, theirs = old.twins, new.twins
        if len(mine) > 1 and (key := old.row_key) in new.row:
            mine, theirs = mine.by_row_text[key], theirs.by_row_text[key]
    elif old.mould == new.mould and old.name != new.name:
        mine, theirs = old.peers, new.peers
    else:
        mine = theirs = Group()
    if len(mine) == len(theirs) > 1:
        if mine.turns[old] != theirs.turns[new]:
            yield weights.OTHER_TURN
        elif old.wording == new.wording:
            yield weights.SAME_TURN


def _neighbours(old: Traits, new: Traits, pairing: Pairing) -> Iterator[Clue]:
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
    """A layout holds a control to an edge of the screen, to its middle, or to the control before or after it."""
    was, now, scale = old.control.box, new.control.box, pairing.scale
    (width, height), (live_width, live_height) = old.cast.screen.size, new.cast.screen.size
    across = min(
        abs(was.left - now.left / scale),
        abs((width - was.right) - (live_width - now.right) / scale),
        abs(was.centre[0] - now.centre[0] * width / live_width),
    )
    down = min(abs(was.top - now.top / scale), abs((height - was.bottom) - (live_height - now.bottom) / scale))
    for mark in (old.before, old.after):
        if mark and mark in pairing.landmarks:
            there = pairing.landmarks[mark].control.box
            down = min(down, abs((was.top - mark.control.box.top) - (now.top - there.top) / scale))
    reach = thresholds.IN_PLACE * old.cast.screen.dp
    if across <= min(reach, was.width / 3) and down <= min(reach, was.height / 3):
        yield weights.SAME_PLACE
    taller = abs(now.height / scale / was.height - 1)
    wider = min(abs(now.width / scale / was.width - 1), abs(now.width / live_width * width / was.width - 1))
    if max(taller, wider) < thresholds.SAME_SIZE:
        yield weights.SAME_SIZE


def _took_over(old: Traits, new: Traits, pairing: Pairing) -> bool:
    """A button was renamed: each is all that its named container holds, on a page that is otherwise the same."""
    if old.name == new.name or contrary(old.name, new.name) or pairing.kept < thresholds.SAME_SCREEN:
        return False
    return _is_sole_occupant(old) and _is_sole_occupant(new)


def _is_sole_occupant(member: Traits) -> bool:
    control, holder = member.control, member.holder
    if holder is None or member.item or control.role != "button" or not any(part.text for part in control.parts):
        return False
    if holder is not control.node.parent or holder.resource_id.startswith("android:"):
        return False
    boxes = shown_boxes(member.cast.screen)
    return not any(child in boxes for child in holder.children if child is not control.node)
