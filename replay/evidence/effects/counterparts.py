"""Recorded nodes and labels as a live screen has them."""

from dataclasses import replace

from replay.base.errors import Refusal
from replay.base.text import normalise
from replay.evidence.controls import control_of, shown_boxes
from replay.evidence.describe import describe
from replay.evidence.effects.noise import content, label_of
from replay.evidence.locate import resolve
from replay.evidence.match import Match
from replay.screen import Node, Screen

LABELS = ("text", "desc", "hint")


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


def spellings(label: str, screen: Screen) -> list[dict[str, str]]:
    """The fields in which the screen has the label. Android versions differ on capitals, and on where a hint goes."""
    return [{field: spelling} for field, spelling in screen.derived(_spellings).get(label.casefold(), ())]


def translation(label: str, recorded: Screen, live: Screen) -> str | None:
    """What the live screen calls the thing that has this label on the recorded one."""
    if same := spellings(label, live):
        return next(iter(same[0].values()))
    node = next((node for node in content(recorded) if label_of(node) == label), None)
    match = counterpart(node, recorded, live) if node else None
    return label_of(match.node) or None if match and match.node else None


def _same_part(node: Node, old: list[Node], new: list[Node]) -> Node | None:
    if node.id and (named := next((part for part in new if part.id == node.id), None)):
        return named
    kin, live_kin = ([part for part in parts if part.role == node.role] for parts in (old, new))
    return live_kin[kin.index(node)] if node in kin[: len(live_kin)] else None


def _spellings(screen: Screen) -> dict[str, dict[tuple[str, str], None]]:
    found: dict[str, dict[tuple[str, str], None]] = {}
    for node in content(screen):
        for field in LABELS:
            if label := normalise(getattr(node, field)):
                found.setdefault(label.casefold(), {})[field, label] = None
    return found
