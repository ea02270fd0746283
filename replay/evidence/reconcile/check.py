"""Whether the user can see a matched control, and a touch would reach it."""

from dataclasses import replace
from typing import TYPE_CHECKING

from replay.base.errors import Conflict, UnderKeyboard
from replay.evidence import thresholds
from replay.evidence.controls import control_of, controls
from replay.evidence.effects.effect import Transition
from replay.evidence.reconcile.cover import Cover, free_part
from replay.evidence.reconcile.layers import layer_covers
from replay.evidence.reconcile.windows import window_covers
from replay.evidence.search.match import EvidenceKind, Match
from replay.evidence.search.recorded import is_recorded
from replay.evidence.selectors.naming import candidate
from replay.evidence.selectors.select import text_fits
from replay.evidence.selectors.target import Target, show
from replay.evidence.touch import control_at
from replay.screen import Node, Rect, Screen

if TYPE_CHECKING:
    from replay.evidence.reconcile.shown import ShownControl


def reconcile(target: Target, match: Match, screen: Screen, *, looks: Transition | None = None) -> Match:
    """The match, with a point that reaches its control and the evidence that says so. Raises Conflict.

    `looks` is the recorded step. If that turned a switch, it shows both of the switch's looks.
    """
    match, clear = _reach(target, match, screen)
    if screen.windows or screen.keyboard:
        match = _using(match, "windows")
    if screen.pixels is None or screen.secure or match.node is None:
        return match

    from replay.evidence.reconcile.shown import ShownControl
    from replay.evidence.reconcile.switches import check_switch
    from replay.evidence.reconcile.visibility import check_pixels

    live = ShownControl(screen, screen.pixels, match.node, clear, match.point)
    # What a window leaves free of a control cannot be compared with the recorded picture of the whole.
    recorded = _as_recorded(target) if clear.area >= thresholds.CUT_PROPORTION * match.box.area else None
    checked = check_pixels(live, recorded, _named_label(target, match.node))
    switch = check_switch(live, looks) if looks and not checked.problem else checked
    if switch.problem:
        raise _conflict(Conflict, target, match, screen, switch.problem, switch.seen)
    return _using(match, "pixels", "ocr") if checked.read else _using(match, "pixels")


def uncovered_part(match: Match) -> Rect:
    """The most of the match's box that no floating button or bar lies over, where a stroke can begin."""
    covers = layer_covers(match.node, match.box, match.taker) if match.node else []
    return free_part(match.box, [cover.area for cover in covers]) or match.box


def _reach(target: Target, match: Match, screen: Screen) -> tuple[Match, Rect]:
    """The match with a point that nothing covers, and the part of its box that is in the clear."""
    covers = window_covers(screen, match.node, match.point)
    if match.node:
        covers += _without_recorded(layer_covers(match.node, match.box, match.taker), target)
    covers = [cover for cover in covers if cover.area.overlaps(match.box) and not _is_underneath(cover, screen)]
    certain = [cover for cover in covers if cover.certain]
    clear = free_part(match.box, [cover.area for cover in certain])
    if not any(cover.area.holds(match.point) for cover in covers):
        return match, clear or match.box
    over = [cover for cover in certain if cover.area.holds(match.point)]
    if match.node and target.point is None and match.node.role != "slider":
        inner = _inner_controls(match.node, screen)
        for avoided in (covers, certain) if over else (covers,):
            if free := free_part(match.box, [cover.area for cover in avoided] + inner):
                return replace(match, point=free.centre), clear or free
    if not over:
        return match, clear or match.box
    # Closing the keyboard is worth it only if nothing else is in the way.
    cover = min(over, key=lambda each: each.keyboard)
    seen = f"{cover.name} at {list(cover.area)}"
    raise _conflict(
        UnderKeyboard if cover.keyboard else Conflict, target, match, screen, f"is under {cover.name}", seen
    )


def _is_underneath(cover: Cover, screen: Screen) -> bool:
    """Whether a control that was only guessed to be on top is not, since its words are not drawn."""
    if cover.guessed is None or screen.pixels is None or screen.secure:
        return False
    from replay.evidence.reconcile.labels import Drawn, draws_text, read_label

    # A button may draw an icon and have its name for a text, so one that is squarish proves nothing.
    is_wide = cover.area.width > thresholds.WIDE_BOX * cover.area.height
    label = next(filter(draws_text, cover.guessed.walk()), None)
    return is_wide and label is not None and read_label(screen.pixels, label).drawn is not Drawn.SAME


def _without_recorded(covers: list[Cover], target: Target) -> list[Cover]:
    """The covers without those that took the recorded touch too.

    The tester meant to touch those, as when a scrim closes a drawer.
    """
    recording = target.recording
    if not covers or recording is None:
        return covers
    control = control_at(recording.screen, recording.point)
    before = layer_covers(control.node, control.box) if control else []
    meant = {cover.name for cover in before if cover.certain and cover.area.holds(recording.point)}
    return [cover for cover in covers if cover.name not in meant]


def _inner_controls(node: Node, screen: Screen) -> list[Rect]:
    control = control_of(node, screen)
    return [other.box for other in controls(screen) if control and other.outer is control]


def _as_recorded(target: Target) -> "ShownControl | None":
    from replay.evidence.reconcile.shown import ShownControl

    recording = target.recording
    if recording is None or recording.screen.pixels is None or recording.screen.secure or not is_recorded(target):
        return None
    control = control_at(recording.screen, recording.point)
    # A saved screen has its secrets painted over, and paint says nothing of how the control looks.
    if control is None or control.node.password or "••" in control.node.text:
        return None
    return ShownControl(recording.screen, recording.screen.pixels, control.node, control.box, recording.point)


def _named_label(target: Target, node: Node) -> Node | None:
    wanted = target.text
    return next((part for part in node.walk() if text_fits(wanted, part.text)), None) if wanted else None


def _using(match: Match, *kinds: EvidenceKind) -> Match:
    return replace(match, evidence=tuple(dict.fromkeys((*match.evidence, *kinds))))


def _conflict(kind: type[Conflict], target: Target, match: Match, screen: Screen, problem: str, seen: str) -> Conflict:
    if match.node is None:
        return kind(f"{show(target)} {problem}", expected=f"a reachable spot at {list(match.point)}", seen=seen)
    node = replace(candidate(match.node, screen), selector="")  # No selector would reach it.
    return kind(
        f"{show(target)} {problem}", expected=f"{node.summary} at {list(node.box)}", seen=seen, candidates=[node]
    )
