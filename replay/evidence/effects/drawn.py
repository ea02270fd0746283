"""Words that only the pixels have, as on a canvas or in an opaque WebView."""

from collections.abc import Iterator
from dataclasses import replace

from replay.evidence import thresholds
from replay.evidence.align import align
from replay.evidence.controls import Control
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.findings import Finding, Kind
from replay.evidence.effects.judge import Judge
from replay.evidence.effects.outcome import Outcome
from replay.evidence.effects.pairing import nodes_in
from replay.evidence.masks import unmasked_part, without_times
from replay.evidence.page import NOWHERE, Item, page_of, unplaced_item
from replay.evidence.touch import canvases
from replay.screen import Rect, Screen


def page_surface(screen: Screen) -> Control | None:
    """The largest canvas or WebView with no text of the tree's on it, or None.

    One that has such texts on it is only a backdrop, as behind a dialog.
    """
    items = page_of(screen).items
    pages = (one for one in canvases(screen) if one.node.role == "web" or not one.node.clickable)
    bare = (one for one in pages if not any(one.box.contains(text.box) and text.node is not one.node for text in items))
    return max(bare, key=lambda one: one.box.area, default=None)


def compared_surface(recorded: Transition, *, touched: bool) -> Rect | None:
    """Where the recorded step's drawn words are compared: on the canvas that it touched, or else on its page."""
    if recorded.after.pixels is None or recorded.after.secure or recorded.outcome is None or recorded.outcome.opens:
        return None
    if not recorded.outcome.drawn and _is_uncompared(recorded.outcome, recorded.after, touched=touched):
        return None
    return surface_of(recorded, touched=touched)


def _is_uncompared(outcome: Outcome, recorded: Screen, *, touched: bool) -> bool:
    """Whether the outcome lists the page's surface under `any`."""
    surface = None if touched else page_surface(recorded)
    return surface is not None and surface.node in nodes_in(outcome.any, page_of(recorded))


def surface_of(step: Transition, *, touched: bool) -> Rect | None:
    """The box of the canvas that the step touched or, without `touched`, of the page's surface after it."""
    if not touched:
        return surface.box if (surface := page_surface(step.after)) else None
    from replay.evidence.effects.picture import surface_at

    return surface_at(step.before, step.point)


def drawn_texts(step: Transition, surface: Rect) -> tuple[list[Item], list[Item]]:
    """The lines that the step drew on the surface; and all lines in the part of it that it redrew."""
    from replay.evidence.effects.picture import changed_box

    if step.before.pixels is None or step.before.size != step.after.size:
        shown = read_drawn(step.after, surface)
        return _sure(shown), shown
    if (box := changed_box(step.before, step.after, surface)) is None:
        return [], []
    # A whole line is read, even if one word of it changed.
    band = (
        surface._replace(top=box.top, bottom=box.bottom).grow(round(thresholds.LINE_DP * step.after.dp)).clip(surface)
    )
    shown, was_there = read_drawn(step.after, band), any(one.box.overlaps(band) for one in canvases(step.before))
    kept = align(read_drawn(step.before, band) if was_there else [], shown, drawn=True).origins
    return _sure([one for one in shown if one not in kept]), shown


def judge_drawn(judge: Judge, *, touched: bool) -> Iterator[Finding]:
    """A finding for each line under `drawn`, and for each other line that the step drew."""
    from replay.evidence.effects.picture import changed_box

    outcome, recorded, live = judge.outcome, judge.recorded, judge.live
    mine = compared_surface(recorded, touched=touched)
    if mine is None and not outcome.drawn:
        return
    if live.after.pixels is None or live.after.secure:
        yield from (Finding(Kind.UNKNOWN, "drawn", line, reason="there is no screenshot") for line in outcome.drawn)
        return
    theirs = surface_of(live, touched=touched)
    if not outcome.drawn and (
        theirs is None or (mine == theirs and not changed_box(recorded.after, live.after, theirs))
    ):
        return
    # Another device's WebView may publish the page that the recorded one only drew.
    fresh, shown = drawn_texts(live, theirs) if theirs else ([], judge.page.items)
    lines = {unplaced_item(line.text): line for line in outcome.drawn}
    pairs = align(list(lines), shown, drawn=True)
    is_shorter = bool(mine and theirs and mine.height / recorded.after.dp > theirs.height / live.after.dp + 1)
    last_seen = max((at for at, one in enumerate(lines) if one in pairs.same), default=len(lines))
    for at, (one, line) in enumerate(lines.items()):
        other = pairs.same.get(one) or pairs.replaced.get(one)
        comparison = judge.compare(line.text, other.text, drawn=True) if other else None
        if one in pairs.same or (comparison and comparison.verdict == "same"):
            yield Finding(Kind.CAME if other in fresh else Kind.HELD, "drawn", line, other)
        elif other and judge.translations:
            yield Finding(Kind.UNKNOWN, "drawn", line, other, reason="it is drawn in another language")
        elif other is None and is_shorter and at > last_seen and not touched:
            yield Finding(Kind.UNKNOWN, "drawn", line, reason="it may be below the screen's edge")
        else:
            yield Finding(Kind.CHANGED if other else Kind.MISSING, "drawn", line, other)
    if _is_uncompared(outcome, recorded.after, touched=touched):
        return
    added = [one for one in pairs.added if one in fresh and not judge.allows(one.text, drawn=True)]
    unrecorded = (one for one in _unrecorded(added, recorded, mine) if not (touched and _was_unread(one, judge)))
    yield from (Finding(Kind.NEW, "drawn", seen=one) for one in unrecorded)


def _was_unread(item: Item, judge: Judge) -> bool:
    """Whether the recorded touch drew something in the same place beside it, in which OCR found no words."""
    from replay.evidence.effects.picture import changed_box

    recorded, live = judge.recorded, judge.live
    if not (recorded.point and live.point and recorded.before.pixels):
        return False
    scale = recorded.after.dp / live.after.dp
    pairs = zip(item.box, recorded.point * 2, live.point * 2, strict=True)
    box = Rect(*(round(mine + (edge - theirs) * scale) for edge, mine, theirs in pairs)).clip(recorded.after.bounds)
    is_drawn = not box.empty and changed_box(recorded.before, recorded.after, box) is not None
    return is_drawn and not any(one.box.overlaps(box) for one in drawn_texts(recorded, recorded.after.bounds)[0])


def _unrecorded(added: list[Item], recorded: Transition, surface: Rect | None) -> list[Item]:
    """The added lines, without those that the recording drew before its step too, or read with doubt."""
    if not (added and surface):
        return added
    fresh = {one.key for one in drawn_texts(recorded, surface)[0]}
    known = [
        replace(one, text=without_times(one.text))
        for one in read_drawn(recorded.after, surface)
        if one.key not in fresh
    ]
    kept = align(known, added, drawn=True).origins
    return [one for one in added if one not in kept]


def read_drawn(screen: Screen, box: Rect) -> list[Item]:
    """The lines that OCR finds in the box. A doubtful reading is marked as an icon.

    Lines in the status bar are left out: an app may draw behind it, but its words are not the app's.
    """
    from replay.evidence.effects.picture import ignored_areas
    from replay.evidence.vision.ocr import read_region

    lines, ignored = read_region(screen.pixels, box) if screen.pixels else [], ignored_areas(screen)
    own = (line for line in lines if not any(area.holds(line.box.centre) for area in ignored))
    return [
        Item(node=NOWHERE, box=line.box, text=line.text, icon=line.confidence < thresholds.LEGIBLE_CONFIDENCE)
        for line in own
    ]


def _sure(items: list[Item]) -> list[Item]:
    """The lines that were read with confidence, and have enough letters besides their times."""
    letters = {one: sum(map(str.isalnum, unmasked_part(without_times(one.text)))) for one in items}
    return [one for one in items if not one.icon and letters[one] >= thresholds.SHORTEST_DRAWN]
