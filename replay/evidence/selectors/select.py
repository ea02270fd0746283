"""Written selectors: the nodes for which every field of a target holds, literally."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from replay.base import limits
from replay.base.errors import UsageError
from replay.base.text import normalise, quoted
from replay.evidence.controls import control_of, shown_boxes
from replay.evidence.masks import fits_masks, has_mask
from replay.evidence.rows import row_texts
from replay.evidence.selectors.target import Regex, Target, Text
from replay.evidence.text import caseless
from replay.evidence.typed import dumped_forms
from replay.screen import Node, Rect, Screen

RELATIONS = ("below", "above", "left_of", "right_of")


def beside(box: Rect, side: str, anchor: Rect) -> bool:
    """Whether the box's centre is past that edge of the anchor. To be left or right, it must be level with it too."""
    x, y = box.centre
    if side in ("below", "above"):
        return y >= anchor.bottom if side == "below" else y < anchor.top
    return box.is_level_with(anchor) and (x >= anchor.right if side == "right_of" else x < anchor.left)


def nearest(nodes: Sequence[Node], side: str, anchor: Rect, boxes: Mapping[Node, Rect]) -> list[Node]:
    """The nodes on that side that come first, going out from the anchor. Those in line with it go before the rest."""
    ranks = {node: _rank(boxes[node], side, anchor) for node in nodes if beside(boxes[node], side, anchor)}
    best = min(ranks.values(), default=None)
    return [node for node, rank in ranks.items() if rank == best]


def _rank(box: Rect, side: str, anchor: Rect) -> tuple[bool, int]:
    if side in ("left_of", "right_of"):
        return False, box.left if side == "right_of" else -box.right
    in_line = box.left < anchor.right and anchor.left < box.right
    return not in_line, box.top if side == "below" else -box.bottom


_WORDS = ("text", "desc", "hint")
NAMES = ("id", *_WORDS, "label")
STATES = ("checked", "enabled", "selected", "focused")
TREE_FIELDS = (*NAMES, "css", "role", *STATES, "row", "within", "containing", "containing_all", *RELATIONS)


def find_all(target: Target, screen: Screen) -> list[Node]:
    """Every node on the screen that the fields fit, reachable or not, in reading order.

    Where no text fits, a description will do, since Flutter keeps all its words there. After that one line of a
    description or a hint will do, since Flutter joins the labels of a row.
    """
    found = find_exact(target, screen)
    if not found and target.text and target.desc is None:
        target = replace(target, text=None, desc=target.text)
        found = find_exact(target, screen)
    for key in () if found else ("desc", "hint"):
        line = getattr(target, key)
        joined = screen.derived(_joined_labels) if line else ()
        if wholes := [whole for whole, lines in joined if any(text_fits(line, one) for one in lines)]:
            return find_exact(replace(target, **{key: Regex("|".join(map(re.escape, wholes)))}), screen)  # type: ignore[arg-type]
    return found


def _joined_labels(screen: Screen) -> list[tuple[str, list[str]]]:
    texts = {text for node in shown_boxes(screen) for text in (node.desc, node.hint) if "\n" in text}
    return [(normalise(text), text.splitlines()) for text in sorted(texts)]


def find_exact(target: Target, screen: Screen) -> list[Node]:
    if not names_a_node(target):
        return []
    boxes = shown_boxes(screen)
    nodes = [node for node in _pool(target, screen) if _fits(target, node, screen)]
    if target.within:
        holders = set(find_all(target.within, screen))
        nodes = [node for node in nodes if not holders.isdisjoint(node.ancestors())]
    if parts := _parts_of(target):
        for part in parts:
            holders = {holder for inner in find_all(part, screen) for holder in inner.ancestors()}
            nodes = [node for node in nodes if node in holders]
        nodes = _innermost(nodes)
    if target.row is not None:
        nodes = [node for node in nodes if _is_in_row(target.row, node, screen)]
    for side in RELATIONS:
        if anchor := getattr(target, side):
            anchors = [boxes[node] for node in find_all(anchor, screen)]
            nodes = [node for node in nodes if any(beside(boxes[node], side, box) for box in anchors)]
    nodes = sorted(_without_echoes(nodes, screen), key=lambda node: (boxes[node].top, boxes[node].left, node.order))
    if target.index is None:
        return nodes
    return [nodes[target.index]] if -len(nodes) <= target.index < len(nodes) else []


def find_choices(target: Target, screen: Screen) -> list[Node]:
    """The matches that a step must choose from: one for each control, and only those nearest to an anchor."""
    nodes = find_all(target, screen)
    boxes = shown_boxes(screen)
    for side in RELATIONS:
        if len(nodes) > 1 and (anchor := getattr(target, side)):
            near = {near for mark in find_all(anchor, screen) for near in nearest(nodes, side, boxes[mark], boxes)}
            nodes = [node for node in nodes if node in near]
    if target.text is None and target.desc is None and target.label is None:
        return nodes
    return list({control_of(node, screen) or node: node for node in nodes}.values())


def names_a_node(target: Target) -> bool:
    return any(getattr(target, name) is not None for name in TREE_FIELDS)


def text_fits(wanted: Text, text: str) -> bool:
    """Whether the whole text, normalised, equals the string but for its masks, or matches the pattern."""
    if not isinstance(wanted, Regex):
        if has_mask(wanted):
            return bool(text) and fits_masks(normalise(wanted), normalise(text))
        return normalise(text) in _spellings(wanted)
    import regex

    try:
        return regex.fullmatch(wanted.pattern, normalise(text), timeout=limits.REGEX_SECONDS) is not None
    except regex.error as error:
        raise UsageError(f"the pattern {quoted(wanted.pattern)} is not a regular expression: {error}") from None
    except TimeoutError:
        problem = f"took more than the limit of {limits.REGEX_SECONDS} s on one text"
        raise UsageError(f"the pattern {quoted(wanted.pattern)} {problem}") from None


def label_fits(wanted: Text, text: str) -> bool:
    """As `text_fits`, in any letter case."""
    if isinstance(wanted, Regex):
        return text_fits(Regex(f"(?i){wanted.pattern}"), text)
    return text_fits(caseless(normalise(wanted)), caseless(normalise(text)))


@lru_cache(maxsize=1024)
def _spellings(wanted: str) -> frozenset[str]:
    """The forms that the text may have in a dump, which has dots for an emoji.

    A text of emoji alone has only its own form, or it would fit any other such text.
    """
    text = normalise(wanted)
    return frozenset(dumped_forms(text) if any(map(str.isalnum, text)) else [text])


def state_of(node: Node, state: str, screen: Screen) -> bool | None:
    """The state of the node's control. `checked` is None for a control that cannot be checked."""
    chain = _wrappers(node, screen)
    if state == "enabled":
        return all(link.enabled for link in chain)
    if state != "checked":
        return any(getattr(link, state) for link in chain)
    control = control_of(node, screen)
    parts = chain + (control.parts if control else [])
    return next((part.checked for part in parts if part.checkable or part.checked), None)


def _parts_of(target: Target) -> list[Target]:
    return [*filter(None, [target.containing]), *(target.containing_all or ())]


def _pool(target: Target, screen: Screen) -> Iterable[Node]:
    """The nodes worth testing. An index keeps the cost of a literal selector apart from the size of the tree."""
    for name in _WORDS:
        wanted = getattr(target, name)
        if wanted and isinstance(wanted, str) and not has_mask(wanted):
            found = [node for form in _spellings(wanted) for node in screen.derived(_index).get((name, form), [])]
            return _with_inner(found, target, screen)
    if target.id and isinstance(target.id, str):
        return _with_inner(screen.derived(_index).get(("id", _bare(target.id)), []), target, screen)
    return shown_boxes(screen)


def _with_inner(nodes: list[Node], target: Target, screen: Screen) -> Iterable[Node]:
    if sum(getattr(target, name) is not None for name in (*NAMES, "css")) == 1:
        return nodes
    owners = filter(None, (control_of(node, screen) for node in nodes))
    return dict.fromkeys([*nodes, *(part for owner in owners for part in owner.parts)])


def _index(screen: Screen) -> dict[tuple[str, str], list[Node]]:
    index = defaultdict(list)
    for node in shown_boxes(screen):
        for name in ("id", *_WORDS):
            if value := getattr(node, name):
                index[name, normalise(value)].append(node)
    return dict(index)


def _fits(target: Target, node: Node, screen: Screen) -> bool:
    """Whether each field holds on the node or on its clickable wrapper, and at least one on the node itself."""
    if node.is_part and not target.css:
        return False
    chain = _wrappers(node, screen)
    names = [(name, wanted) for name in (*NAMES, "css") if (wanted := getattr(target, name)) is not None]
    if names and not any(_has(node, name, wanted) for name, wanted in names):
        return False
    for name, wanted in names:
        links = [node] if wanted == "" else chain
        if not any(_has(link, name, wanted) for link in links):
            return False
    control = control_of(node, screen)
    is_control = control is not None and (bool(names) or control.node is node)
    if target.role and target.role != node.role and not (is_control and control and control.role == target.role):
        return False
    if not (names or target.role or _parts_of(target) or is_control):
        return False
    return all(getattr(target, state) in (None, state_of(node, state, screen)) for state in STATES)


def _has(node: Node, name: str, wanted: Text) -> bool:
    if name == "css":
        return node.web is not None and wanted in node.web.css
    if name == "label":
        texts = [getattr(node, key) for key in _WORDS]
        return any(label_fits(wanted, text) for text in texts if text or not any(texts))
    if name != "id":
        return text_fits(wanted, getattr(node, name))
    if isinstance(wanted, Regex):
        return bool(node.id) and (text_fits(wanted, node.id) or text_fits(wanted, node.resource_id))
    # An app's package differs between its builds, but the framework's ids are not the app's.
    same_origin = ":id/" not in wanted or wanted.startswith("android:") == node.resource_id.startswith("android:")
    return same_origin and _bare(wanted) == normalise(node.id)


def _bare(resource_id: str) -> str:
    return normalise(resource_id.rpartition(":id/")[2])


def _wrappers(node: Node, screen: Screen) -> list[Node]:
    """The node and its ancestors up to the one that takes its touches."""
    control = control_of(node, screen)
    chain = [node]
    while control and chain[-1] is not control.node and chain[-1].parent:
        chain.append(chain[-1].parent)
    return chain


def _is_in_row(wanted: Text, node: Node, screen: Screen) -> bool:
    control = control_of(node, screen)
    return any(text_fits(wanted, text) for text in row_texts(node, screen) + (control.labels if control else []))


def _innermost(nodes: list[Node]) -> list[Node]:
    outer = {ancestor for node in nodes for ancestor in node.ancestors()}
    return [node for node in nodes if node not in outer]


def _without_echoes(nodes: list[Node], screen: Screen) -> list[Node]:
    """The nodes without those that only repeat another of them.

    A control's wrapper stands for its parts. A web page's cell, which is named after the control in it, does not.
    """
    takers = {node for node in nodes if (control := control_of(node, screen)) and control.interactive}
    cells = {holder for node in takers for holder in node.ancestors() if holder.text == node.text != ""}
    found = set(nodes) - (cells - takers)
    nodes = [node for node in nodes if node in found]
    return [node for node in nodes if found.isdisjoint(_wrappers(node, screen)[1:]) and not _echoes_parent(node, found)]


def _echoes_parent(node: Node, found: set[Node]) -> bool:
    return node.parent is not None and node.parent in found and node.parent.bounds == node.bounds
