"""A node of one screen as another screen has it."""

from dataclasses import replace

from replay.base.errors import Refusal
from replay.evidence.controls import control_of, shown_boxes
from replay.evidence.describe import describe
from replay.evidence.locate import resolve
from replay.evidence.match import Match
from replay.screen import Node, Screen


def counterpart(node: Node, recorded: Screen, live: Screen) -> Match | None:
    """The live node that stands for a recorded one, found as a recorded target is, by the trees alone."""
    try:
        target = describe(recorded.with_pixels(None), *shown_boxes(recorded)[node].centre)
        match = None if target.drawn is not None else resolve(target, live.with_pixels(None))
    except Refusal:
        return None
    if match is None or match.node is None:
        return None
    old, new = control_of(node, recorded), control_of(match.node, live)
    if old is None or new is None:
        return match
    return replace(match, node=_same_part(node, old.parts, new.parts) or match.node)


def _same_part(node: Node, old: list[Node], new: list[Node]) -> Node | None:
    if node.id and (named := next((part for part in new if part.id == node.id), None)):
        return named
    kin, live_kin = ([part for part in parts if part.role == node.role] for parts in (old, new))
    return live_kin[kin.index(node)] if node in kin[: len(live_kin)] else None
