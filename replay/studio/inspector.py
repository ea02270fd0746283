"""What the page asks about a frame: its tree, the control at a point, a selector's matches, and its conflicts."""

from dataclasses import asdict, replace
from itertools import islice
from typing import Any

from replay.base.errors import Refusal, UnderKeyboard, UsageError
from replay.evidence.controls import control_of, shown_boxes
from replay.evidence.search.locate import find_all, locate, selector_for, show
from replay.evidence.selectors.describe import describe, touched_control
from replay.evidence.selectors.inventory import inventory
from replay.evidence.selectors.select import STATES, names_a_node
from replay.evidence.selectors.target import Target
from replay.evidence.selectors.weakness import weakness
from replay.evidence.system import is_keyboard, is_system
from replay.evidence.touch import node_at
from replay.record.assertions import state_to_assert, text_of
from replay.record.fields import content, focused_field
from replay.record.intents import AT_A_POINT
from replay.results.changes import node_line
from replay.scenario.privacy.fields import is_secret_field
from replay.scenario.privacy.masking import masked_areas
from replay.scenario.privacy.secrets import MASK
from replay.screen import Node, Point, Screen
from replay.studio.frames import Frame

Json = dict[str, Any]

_MOST_NODES = 3000
_MOST_CHECKED = 80
_MOST_MATCHES = 200


def outline(frame: Frame) -> Json:
    screen = frame.shown
    field = focused_field(frame.live)
    secret = field is not None and is_secret_field(field, frame.live, frame.privacy)
    return {
        "number": frame.number,
        "size": screen.size,
        "picture": screen.pixels is not None,
        "secure": screen.secure,
        "package": screen.package,
        "activity": screen.activity,
        "rotation": screen.rotation,
        "nodes": _rows(screen),
        "masked": masked_areas(frame.live, replace(frame.privacy, status_bar=True), frame.secrets),
        "field": field
        and {
            "name": frame.scrub(field.hint or field.id or "the field"),
            "secret": secret,
            "text": "" if secret or _is_hidden(field, frame) else content(field),
        },
    }


def _is_hidden(field: Node, frame: Frame) -> bool:
    return frame.scrub(field.text) != field.text or frame.secrets.fills_field(field.text)


def at_point(frame: Frame, point: Point, *, finest: bool) -> Json:
    """The control that a touch would be recorded as. `finest` prefers a label within it, for an assertion."""
    screen = frame.shown
    control = touched_control(screen, point)
    inner = node_at(screen, point) if finest else None
    if inner and inner.text and control and inner is not control.node and inner in control.parts:
        return of_node(frame, inner.order)
    target = describe(screen, *point)
    if control is None:
        return _named(target, "a drawn spot, which the tree does not know") | {"box": None, "node": None}
    return _named(target, control.summary) | {"box": control.box, "node": control.node.order}


def of_node(frame: Frame, order: int) -> Json:
    screen = frame.shown
    if not 0 <= order < len(screen.nodes):
        raise UsageError("the screen has no such node")
    node = screen.nodes[order]
    box = shown_boxes(screen).get(node, node.bounds)
    return _named(selector_for(node, screen), node_line(node)) | {"box": box, "node": order}


def matches(frame: Frame, target: Target) -> Json:
    """Every node that fits, and what a replay would make of the selector on this screen."""
    screen = frame.shown
    found = find_all(target, screen) if names_a_node(target) else []
    answer: Json = {
        **_strength(target),
        "count": len(found),
        "matches": [{"node": node.order, "box": node.bounds} for node in found[:_MOST_MATCHES]],
    }
    try:
        match = locate(target, frame.live)
    except Refusal as refusal:
        return answer | {"refusal": _refusal(frame, refusal)}
    node = match.node
    return answer | {
        "box": match.box,
        "point": match.point,
        "gestures": list(AT_A_POINT),
        "summary": frame.scrub(node_line(node)) if node else "a spot on the screen",
        "evidence": match.evidence,
        "text": frame.scrub(text_of(node, frame.live)) if node else "",
        "field": node is not None and node.role == "field",
        "state": state_to_assert(node, frame.live) if node else {},
        "properties": {name: frame.scrub(value) for name, value in _properties(node).items() if value} if node else {},
    }


def conflicts(frame: Frame) -> list[Json]:
    """The app's controls that the tree offers and a person could not see or reach."""
    found = []
    for item in islice((item for item in inventory(frame.live) if item.control.interactive), _MOST_CHECKED):
        # A replay closes the keyboard by itself.
        if item.conflict and not isinstance(item.conflict, UnderKeyboard):
            texts = {"summary": item.control.summary, "problem": item.conflict.reason, "seen": item.conflict.seen}
            texts["selector"] = show(item.selector)
            found.append({"box": item.control.box, **{name: frame.scrub(text) for name, text in texts.items()}})
    return found


def doubt_about(screen: Screen, point: Point) -> str:
    """Why a replay would not touch what is at this point; nothing if it would."""
    try:
        locate(describe(screen, *point), screen)
    except UnderKeyboard:
        return ""
    except Refusal as refusal:
        return f"A replay would refuse this step: {refusal.reason}"
    return ""


def _rows(screen: Screen) -> list[Json]:
    """The tree without its bare layouts, which are most of it and say nothing."""
    boxes = shown_boxes(screen)
    depths: dict[Node | None, int] = {None: 0}
    rows = []
    roots = sorted(screen.roots, key=lambda root: is_system(root, screen))
    for node in (node for root in roots if not is_keyboard(root, screen) for node in root.walk()):
        control = control_of(node, screen)
        takes_touch = control is not None and control.node is node and control.interactive
        telling = node in boxes and bool(node.text or node.desc or node.id or node.scrollable or takes_touch)
        depths[node] = depths[node.parent] + telling
        if telling:
            rows.append(
                {
                    "node": node.order,
                    "depth": depths[node.parent],
                    "box": boxes[node],
                    "role": control.role if control and takes_touch else node.role,
                    "label": (node.text or node.desc or node.hint)[:200],
                    "id": node.id,
                    "touch": takes_touch,
                }
            )
    return rows[:_MOST_NODES]


def _named(target: Target, summary: str) -> Json:
    return {"selector": show(replace(target, recording=None)), "summary": summary, **_strength(target)}


def _strength(target: Target) -> Json:
    """How well a selector is likely to last, from 1 to 3, and why."""
    if MASK in show(target):
        return {"strength": 1, "advice": "it is named by masked text; give the control an id"}
    if why := weakness(target):
        return {"strength": 1, "advice": why}
    if target == Target(id=target.id):
        return {"strength": 3, "advice": "an id survives translation and rewording"}
    return {
        "strength": 2,
        "advice": "it rests on wording or on its surroundings; a recording backs it when they change",
    }


def _properties(node: Node) -> dict[str, str]:
    return {
        "class": node.class_name,
        "resource id": node.resource_id,
        "description": node.desc,
        "hint": node.hint,
        "bounds": "[{}, {}, {}, {}]".format(*node.bounds),
        "states": ", ".join(state for state in STATES if getattr(node, state)),
    }


def _refusal(frame: Frame, refusal: Refusal) -> Json:
    candidates = [
        {name: frame.scrub(value) if isinstance(value, str) else value for name, value in asdict(candidate).items()}
        for candidate in refusal.candidates
    ]
    texts = {"reason": refusal.reason, "expected": refusal.expected, "seen": refusal.seen}
    return {"category": refusal.category, "candidates": candidates} | {
        name: frame.scrub(text) for name, text in texts.items()
    }
