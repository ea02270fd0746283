"""Selectors for what a step changed, the most telling first. Each is true after the step and was not before."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise

from replay.base.text import normalise
from replay.evidence.controls import caption, control_of
from replay.evidence.effects.comparison import fresh_nodes, names, scroller_of
from replay.evidence.effects.noise import content, label_of, showing
from replay.evidence.effects.statements import row_order
from replay.evidence.masks import ANY, has_mask, masked, unmasked_part
from replay.evidence.naming import is_readable, selector_for
from replay.evidence.rows import list_of, row_of, row_texts
from replay.evidence.select import find_all
from replay.evidence.stability import is_generated, is_ticking, is_volatile
from replay.evidence.target import Target
from replay.evidence.text import words
from replay.evidence.thresholds import effects as thresholds
from replay.evidence.touch import control_at
from replay.screen import Node, Point, Screen

_SERIAL = re.compile(r"\d{4}|#\s?\d|\b(?=[A-Z-]*\d)(?=[\d-]*[A-Z])[A-Z\d-]{5,}\b")
_DAY = re.compile(
    r"today|tomorrow|yesterday|mon|tue|wed|thu|fri|sat|sun|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?"
    r"|aug(ust)?|sep(tember)?|oct(ober)?|nov(ember)?|dec(ember)?",
    re.IGNORECASE,
)


def touched_texts(screen: Screen, point: Point | None) -> list[str]:
    """All that the touched control and its row say."""
    control = control_at(screen, point) if point else None
    if control is None:
        return []
    in_row = row_of(control.node, screen) or not control.labels
    return control.labels + (row_texts(control.node, screen) if in_row else [])


def touched_labels(screen: Screen, point: Point | None) -> list[str]:
    """What the touched control and its row are called. A label that every row has says nothing of this one."""
    labels = touched_texts(screen, point)
    telling = [label for label in labels if len(label) >= thresholds.SHORTEST_ECHO and not is_volatile(label)]
    return [label for label in telling if len(find_all(Target(text=label), screen)) <= 1]


def is_new(target: Target, before: Screen, after: Screen) -> bool:
    return bool(showing(target, after)) and not showing(target, before)


def turned(before: Screen, after: Screen, point: Point | None) -> Iterator[Target]:
    """Controls that are still there in another state, the nearest to the touch first."""
    found = []
    for old, node in _unmoved(before, after):
        if old.checked != node.checked and (node.checked or node.role != "radio"):
            found.append((0, node, {"checked": node.checked}))
        elif node.selected and not old.selected and label_of(node) and label_of(node) == label_of(old):
            found.append((1, node, {"selected": True}))
        elif node.enabled != old.enabled and node.clickable:
            found.append((2, node, {"enabled": node.enabled}))
    found.sort(key=lambda entry: (entry[0], _distance(entry[1], point)))
    for _, node, state in found[: thresholds.CANDIDATES_TRIED]:
        name = identity(node, after)
        target = replace(name, **state)  # type: ignore[arg-type]
        if name.point is None and find_all(name, before) and is_new(target, before, after):
            yield target


def turned_switches(before: Screen, after: Screen) -> list[Node]:
    turned = (node for old, node in _unmoved(before, after) if old.checked != node.checked)
    return list(islice(turned, thresholds.SWITCHES_COMPARED))


def in_touched_row(before: Screen, after: Screen, point: Point | None) -> Iterator[Target]:
    """What the touched row says now and did not before: a count, or a button's new word."""
    labels = touched_labels(before, point)
    control = control_at(before, point) if point else None
    if control is None or row_of(control.node, before) is None:
        return
    for label in labels:
        anchors = find_all(Target(text=label), after)
        row = row_of(anchors[0], after) if len(anchors) == 1 else None
        for node in row.walk() if row else ():
            name = _naming(node, values=True)
            if name and (name.text or name.desc) and is_new(target := replace(name, row=label), before, after):
                yield target


def echoes(before: Screen, after: Screen, point: Point | None) -> Iterator[Target]:
    """New texts that repeat the name of what was touched: the title of its page, or "Added green tea"."""
    labels = [label.casefold() for label in touched_labels(before, point)]
    nodes = [node for node in fresh_nodes(before, after) if any(label in caption(node).casefold() for label in labels)]
    return _selectors(sorted(nodes, key=lambda node: len(caption(node))), before, after)


def headings(before: Screen, after: Screen) -> Iterator[Target]:
    return _selectors(heading_nodes(before, after), before, after)


def heading_nodes(before: Screen, after: Screen) -> list[Node]:
    """The new texts that are neither controls nor rows of a list, from the top."""
    nodes = [node for node in fresh_nodes(before, after) if _is_steady(caption(node), node, after)]
    nodes = [node for node in nodes if not list_of(node, after)]
    nodes = [node for node in nodes if node.bounds.top < thresholds.FOLD * after.size[1] and not _is_control(node)]
    return sorted(nodes, key=lambda node: (node.bounds.top, node.bounds.left))


def newcomers(before: Screen, after: Screen) -> Iterator[Target]:
    """Everything else that is new, by how likely another device is to show it."""
    nodes = sorted(fresh_nodes(before, after), key=lambda node: -_salience(node, before, after))
    return _selectors(nodes, before, after)


def new_values(before: Screen, after: Screen, point: Point | None) -> Iterator[Target]:
    """Counts, amounts and the contents of fields that changed, the nearest to the touch first."""
    nodes = sorted(fresh_nodes(before, after), key=lambda node: _distance(node, point))
    for node in nodes[: thresholds.CANDIDATES_TRIED]:
        name = _naming(node, values=True)
        if name is None or not (name.text or name.desc):
            continue
        rows = [text for text in row_texts(node, after) if is_readable(text)] if row_of(node, after) else []
        twins = len(find_all(name, before))
        for target in (*(replace(name, row=row) for row in rows[:1]), name, replace(name, index=twins)):
            if is_new(target, before, after):
                yield target
                break


def reordered(before: Screen, after: Screen) -> Iterator[Target]:
    """A row that now stands above the one that it followed."""
    was, now = row_order(before), row_order(after)
    names = [Target(label=now[key]) for key in now if key in was and not has_mask(key)]
    targets = (replace(upper, above=lower) for upper, lower in pairwise(names[: thresholds.SHORT_PAGE]))
    return (target for target in targets if is_new(target, before, after))


def focused(before: Screen, after: Screen) -> Iterator[Target]:
    for node in content(after):
        if node.focused and node.role == "field":
            target = replace(selector_for(node, after), focused=True)
            if target.point is None and is_new(target, before, after):
                yield target


def _unmoved(before: Screen, after: Screen) -> Iterator[tuple[Node, Node]]:
    was = {(node.class_name, node.id, node.bounds): node for node in content(before)}
    return ((old, node) for node in content(after) if (old := was.get((node.class_name, node.id, node.bounds))))


def _selectors(nodes: list[Node], before: Screen, after: Screen) -> Iterator[Target]:
    named = ((node, name) for node in nodes if (name := _naming(node, values=False, screen=after)))
    for node, name in islice(named, thresholds.CANDIDATES_TRIED):
        if name.text and node.selected:
            # Every tab of a screen shows the names of all its tabs.
            name = replace(name, selected=True)
        scopes = [Target(id=holder.id) for holder in node.ancestors() if _has_steady_id(holder)][:2]
        for target in (name, *(replace(name, within=scope) for scope in scopes if name.text)):
            if is_new(target, before, after):
                yield target
                break


def identity(node: Node, screen: Screen) -> Target:
    """A selector that stays with the control whatever its state. In a list, that takes the row's name."""
    control = control_of(node, screen)
    if label_of(node) and not node.checkable:
        return _naming(node, values=False) or selector_for(node, screen)
    return selector_for(control.node if control else node, screen)


def _naming(node: Node, *, values: bool, screen: Screen | None = None) -> Target | None:
    """The node's id and what it says. A label that will not hold is left out, unless values are wanted."""
    identifier = node.id if _has_steady_id(node) else None
    text = normalise(node.text) if values and not node.password and node.role != "slider" else caption(node)
    for field, label in (("text", text), ("desc", normalise(node.desc)), ("hint", normalise(node.hint))):
        if _is_value(label) if values else _is_steady(label, node, screen):
            return Target(id=identifier, **{field: label})  # type: ignore[arg-type]
    key, text = ("text", text) if text else ("desc", normalise(node.desc))
    message = masked(text)
    is_message = not values and screen is not None and not list_of(node, screen) and ANY not in message
    if is_message and message != text and words(unmasked_part(message)) and len(message) <= thresholds.LONGEST_LABEL:
        return Target(id=identifier, **{key: message})  # type: ignore[arg-type]
    return Target(id=identifier) if identifier and not node.resource_id.startswith("android:") else None


def _has_steady_id(node: Node) -> bool:
    return bool(node.id) and not is_generated(node.id)


def _is_steady(label: str, node: Node, screen: Screen | None) -> bool:
    if len(label) > thresholds.LONGEST_LABEL or not is_readable(label) or is_ticking(label):
        return False
    if _SERIAL.search(label) or _DAY.fullmatch(label):
        return False
    if not any(letter.isalpha() for letter in label) or "://" in label or "@" in label:
        return False
    return not (screen and list_of(node, screen) and len(label.split()) > thresholds.HEADLINE_WORDS)


def _is_value(label: str) -> bool:
    """Short enough to read, and neither a secret, a time nor a serial number."""
    if not any(letter.isalnum() for letter in label) or len(label) > thresholds.LONGEST_LABEL:
        return False
    return "••" not in label and not is_ticking(label) and not _SERIAL.search(label)


def _is_control(node: Node) -> bool:
    return node.role not in ("text", "view")


def _salience(node: Node, before: Screen, after: Screen) -> float:
    control = control_of(node, after)
    worded = _is_steady(caption(node), node, after)
    own_id = _has_steady_id(node) and not node.resource_id.startswith("android:")
    depth = node.bounds.bottom / after.size[1]
    score = 3.0 if worded else 1.0 if _is_steady(label_of(node), node, after) else 0.0
    score += 2 if own_id and node.id not in names(before).ids else 0
    score += 1 if control and control.interactive else 0
    score -= 2 if any(map(str.isdigit, label_of(node))) else 0
    score -= 2 if list_of(node, after) else 0
    score -= 3 if scroller_of(node) and depth > thresholds.FOLD else 0
    score -= 2 if node.resource_id.startswith("android:id/button") or _is_in_toolbar(node) else 0
    return score - depth / 2


def _is_in_toolbar(node: Node) -> bool:
    """Screens share their toolbar's buttons, and a narrow one folds them into its menu."""
    bars = ("toolbar", "action_bar", "actionbar", "appbar", "app_bar")
    return any(word in holder.id.casefold() for holder in islice(node.ancestors(), 2) for word in bars)


def _distance(node: Node, point: Point | None) -> int:
    if point is None:
        return node.bounds.top
    x, y = node.bounds.centre
    return abs(y - point[1]) + abs(x - point[0]) // 4
