"""A web page that one of two runs has as nodes and the other only as pixels. Both are then judged by their pixels."""

from collections.abc import Iterator
from dataclasses import replace

from replay.base.errors import Unverified
from replay.evidence.align import align
from replay.evidence.compare import compare, squeezed
from replay.evidence.controls import is_in_web_page
from replay.evidence.effects.change import change_between
from replay.evidence.effects.claims import claims_of
from replay.evidence.effects.drawn import drawn_texts, page_surface, read_drawn
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.findings import Finding, Kind
from replay.evidence.effects.inputs import typed_text
from replay.evidence.effects.judge import Judge
from replay.evidence.effects.outcome import SHOWN, Line, Outcome
from replay.evidence.page import STATES, Item, page_of, unplaced_item
from replay.evidence.touch import control_at
from replay.screen import Node, Screen

_NO_NODES = "the WebView has no nodes, and its pixels do not tell"


def judge_alike(outcome: Outcome, recorded: Transition, live: Transition) -> tuple[Judge, list[Finding]]:
    """A judge for the two steps, with a web page reduced to pixels on both sides if one side has no nodes.

    The findings beside it are for the lines that this takes out of the judge's outcome.
    """
    found: list[Finding] = []
    if _is_opaque(recorded.after) and any(node.web for node in live.after.nodes):
        live = replace(live, before=_emptied(live.before), after=_emptied(live.after), between=())
    # A WebView that had nodes before the step is only loading its next page.
    elif _is_opaque(live.after) and _page_items(recorded.after) and not _page_items(live.before):
        if live.after.pixels is None or recorded.after.pixels is None:
            raise Unverified("the WebView has no nodes now, and there is no screenshot", pixels_may_help=True)
        emptied = replace(recorded, before=_emptied(recorded.before), after=_emptied(recorded.after))
        outcome, found = _as_drawn(outcome, recorded, emptied, live)
        recorded = replace(emptied, outcome=outcome)
    return Judge(outcome, recorded, live), found


def is_typed_text(finding: Finding, recorded: Transition | None, live: Transition) -> bool:
    """Whether a new drawn text is what the step typed into a web page's field.

    OCR reads the field's outline and caret with it, and a narrow field shows only a part. A secret cannot be compared,
    so any text on its line counts, and the step that types it is unchecked.
    """
    if not (finding.kind is Kind.NEW and finding.seen and live.point and recorded and recorded.point):
        return False
    control, seen = control_at(recorded.before, recorded.point), finding.seen
    if not (control and control.role == "field" and is_in_web_page(control.node)):
        return False
    typed = typed_text(recorded.after, recorded.point) or ""
    if typed == control.node.text or not seen.box.top <= live.point[1] < seen.box.bottom:
        return False
    text = live.typed.get(typed, typed)
    is_part = squeezed(seen.text.strip("|[]"), drawn=True) in squeezed(text, drawn=True)
    return is_part or "•" in text or compare(text, seen.text, drawn=True).verdict != "different"


def _as_drawn(
    outcome: Outcome, recorded: Transition, emptied: Transition, live: Transition
) -> tuple[Outcome, list[Finding]]:
    """The outcome with the web page's lines moved under `drawn`, and findings for those that cannot move.

    A line is looked for in the live pixels only if it can be read in the recorded ones. Any other is unchecked.
    """
    surface, items = page_surface(emptied.after), _page_items(recorded.after)
    legible = align(items, drawn_texts(emptied, surface.box)[1] if surface else [], drawn=True).same
    claims = claims_of(outcome, change_between(recorded.before, recorded.after))
    moved = [one for one in claims if one.section != "may" and (one.item is None or one.item in items)]
    moved.sort(key=lambda claim: items.index(claim.item) if claim.item else len(items))
    needed = [one for one in moved if one.section in ("key", "shows") and (one.item is None or one.item in legible)]
    found = [
        Finding(Kind.UNKNOWN, one.section, one.line, reason=_NO_NODES)
        for one in moved
        if one not in needed or any(getattr(one.line, state) is not None for state in STATES)
    ]
    taken = {id(one.line) for one in moved}
    kept = {name: tuple(line for line in getattr(outcome, name) if id(line) not in taken) for name in SHOWN}
    kept["may"] += tuple(one.line for one in moved if one not in needed)
    was_there = {one.text for one in _page_items(recorded.before)}
    gone = [line for line in outcome.gone if line.text in was_there]
    found += _gone(gone, emptied, live)
    found += [Finding(Kind.UNKNOWN, "order", line, reason=_NO_NODES) for line in outcome.order[:1]]
    drawn = tuple(Line(text=one.line.text, place=one.line.place) for one in needed)
    left = tuple(line for line in outcome.gone if line not in gone)
    return replace(outcome, **kept, gone=left, order=(), lists=(), drawn=drawn + outcome.drawn), found  # type: ignore[arg-type]


def _gone(lines: list[Line], recorded: Transition, live: Transition) -> Iterator[Finding]:
    """A finding for each line under `gone`, by how often OCR finds it before and after the step."""

    def times(line: Line, screen: Screen) -> int:
        wanted, surface = [unplaced_item(line.text)], page_surface(screen)
        shown = read_drawn(screen, surface.box) if surface else []
        return sum(bool(align(wanted, [one], drawn=True).same) for one in shown)

    for line in lines:
        was, now = times(line, live.before), times(line, live.after)
        if now < was:
            yield Finding(Kind.CAME, "gone", line)
        elif now > times(line, recorded.after):
            yield Finding(Kind.STAYS, "gone", line, unplaced_item(line.text))
        else:
            yield Finding(Kind.UNKNOWN, "gone", line, reason=_NO_NODES)


def _is_opaque(screen: Screen) -> bool:
    """Whether the page is a WebView with no nodes. One that DevTools has read and found empty is not."""
    surface = page_surface(screen)
    return surface is not None and surface.node.role == "web" and not (surface.node.web or _page_items(screen))


def _page_items(screen: Screen) -> list[Item]:
    return [one for one in page_of(screen).items if one.node.role != "web" and is_in_web_page(one.node)]


def _emptied(screen: Screen) -> Screen:
    """The screen as it would be if its WebViews had no nodes."""
    return screen.derived(_without_pages).with_pixels(screen.pixels)


def _without_pages(screen: Screen) -> Screen:
    copies: dict[Node, Node] = {}
    for node in screen.nodes:
        if node.parent is None:
            copies[node] = replace(node, children=[], web=None)
        elif node.parent in copies and node.parent.role != "web":
            copies[node] = replace(node, parent=copies[node.parent], children=[], web=None)
            copies[node.parent].children.append(copies[node])
    return replace(screen, roots=[copies[root] for root in screen.roots], pixels=None)
