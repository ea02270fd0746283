"""The shortest readable selector that picks one control, each proposal being checked against the screen."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice

from replay.base.errors import Candidate
from replay.base.text import normalise
from replay.evidence import thresholds
from replay.evidence.controls import Control, caption, control_of, controls, shown_boxes
from replay.evidence.matching.features import index_of
from replay.evidence.matching.labels import label_key
from replay.evidence.rows import is_accessory, list_of, row_texts
from replay.evidence.selectors.select import beside, find_all, find_choices, nearest
from replay.evidence.selectors.target import Target, show
from replay.evidence.stability import is_generated, is_passing, is_ticking, is_volatile
from replay.evidence.text import fold, is_legible
from replay.screen import Node, Screen


def selector_for(node: Node, screen: Screen) -> Target:
    """A written target that picks this node. For the node of a control, one that picks any part of that control."""
    found, control = _shortest(node, screen), control_of(node, screen)
    is_named = found.index is None and any((found.id, found.text, found.desc, found.hint))
    if is_named or control is None or control.node is not node:
        return found
    # A paragraph, or a label with a value in it, still reads better than a position or a neighbour.
    worded = labelled_selector(control, screen)
    return worded if worded.index is None and (worded.text or worded.desc) else found


def _shortest(node: Node, screen: Screen) -> Target:
    """A selector for the node with no masks, and no key that it can do without."""
    control = control_of(node, screen)
    parts = control.parts if control and control.node is node else [node]
    names = _names(parts, screen)
    found = _first_sound(
        _proposals(node, parts, names, screen), [*names, Target(role=_role(node, screen))], parts, screen
    )
    x, y = node.bounds.centre
    return found or Target(point=(round(x / screen.size[0], 3), round(y / screen.size[1], 3)))


def labelled_selector(control: Control, screen: Screen) -> Target:
    """The selector that the recorder writes: with the label that a replay will check, unless that is a value."""
    member, node, parts = index_of(screen).of[control], control.node, control.parts
    label = label_key(member)
    names = _names(parts, screen)
    ids = [name for name in names if name.id]
    if label:
        # The id that every row has says nothing of which row was meant.
        both = [replace(label, id=name.id) for name in ids]
        is_own = bool(ids) and names[0].id == node.id and list_of(node, screen) is None
        names = [*both[:is_own], label, *both[is_own:]]
    elif member.labels:
        names = ids
    details = [text for text in control.labels if label and fold(text) != member.name and is_readable(text)]
    proposals = chain(_proposals(node, [], names, screen), (replace(names[0], row=text) for text in details))
    found = _first_sound(proposals, [*names, Target(role=control.role)], parts, screen)
    return found or _shortest(node, screen)


def _first_sound(proposals: Iterable[Target], names: list[Target], parts: list[Node], screen: Screen) -> Target | None:
    """The first proposal that picks one of the parts and nothing else, or else a name with its position."""
    choices, matches = screen.derived(_searches)
    for proposal in proposals:
        found = choices(proposal)
        if len(found) == 1 and found[0] in parts:
            return proposal
    numbered = (replace(name, index=at) for name in names for at, match in enumerate(matches(name)) if match in parts)
    return next(numbered, None)


def candidate(node: Node, screen: Screen, evidence: str = "") -> Candidate:
    """The node as an entry in a refusal, with a selector to paste."""
    control = control_of(node, screen)
    summary = control.summary if control else f"{node.role} with id {node.id}" if node.id else node.role
    box = shown_boxes(screen).get(node, node.bounds)
    return Candidate(summary, box, show(selector_for(node, screen)), evidence)


def is_readable(text: str) -> bool:
    """Whether the text suits a selector: stable, short and legible."""
    return is_legible(text) and len(text) <= thresholds.LONGEST_SELECTOR and not _is_changing(text)


def _is_changing(text: str) -> bool:
    return is_volatile(text) or is_ticking(text)


def _searches(screen: Screen) -> list[Callable[[Target], list[Node]]]:
    """`find_choices` and `find_all` with a cache, since controls of one name all try the same proposals."""
    return [cache(partial(find, screen=screen)) for find in (find_choices, find_all)]


def _proposals(node: Node, parts: list[Node], names: list[Target], screen: Screen) -> Iterator[Target]:
    role = _role(node, screen)
    ids = [name for name in names if name.id]
    labels = [name for name in names if not name.id]
    listed = list_of(node, screen) is not None
    # An id survives translation, but the one that every row has says nothing of which row was meant.
    bases = (labels + ids if listed else names)[: thresholds.NAMES_TRIED] or [Target(role=role)]
    rows = [text for text in row_texts(node, screen) if _names_a_row(text)][: thresholds.NAMES_TRIED]
    in_rows = [replace(base, row=text) for text in rows for base in bases]
    control = control_of(node, screen)
    if control and _stands_in_every_row(control, screen):
        yield from in_rows
    yield from (labels + ids if listed else names)
    yield from (replace(label, id=name.id) for label in labels for name in ids)
    yield from in_rows
    yield from (replace(name, role=role) for name in names)
    if not names and role not in ("view", "text", "image", "button"):
        yield Target(role=role)
    holders = [Target(id=holder.id) for holder in node.ancestors() if holder.id and not is_generated(holder.id)]
    values = [Target(text=text) for text in map(caption, parts) if _is_value(text)][: thresholds.NAMES_TRIED]
    yield from values
    yield from (replace(base, within=holder) for base in bases + values for holder in holders[: thresholds.NAMES_TRIED])
    yield from (replace(base, row=text) for base in bases for text in row_texts(node, screen) if _is_value(text))
    for side, anchor in _anchors(node, screen):
        yield from (replace(base, **{side: anchor}) for base in bases)  # type: ignore[arg-type]


def _names(parts: list[Node], screen: Screen) -> list[Target]:
    """Single fields that name the control: its own id first, as that survives translation."""
    ids = [Target(id=part.id) for part in parts if part.id and not is_generated(part.id)]
    own = ids[:1] if parts[0].id and ids and ids[0].id == parts[0].id else []
    if parts[0].resource_id.startswith("android:"):
        own = []
    labels = _label_names(parts)
    labels += [Target(hint=normalise(part.hint)) for part in parts if is_readable(normalise(part.hint))]
    return list(dict.fromkeys(own + labels[: thresholds.NAMES_TRIED] + ids[: thresholds.NAMES_TRIED]))


def _is_value(text: str) -> bool:
    """Whether the text is a short number or date.

    Such a text reads better than an index, where nothing steadier tells a key or a row from the next.
    """
    return _is_changing(text) and len(text) <= thresholds.LONGEST_SELECTOR and "••" not in text


def _names_a_row(text: str) -> bool:
    """Whether a row may be named by the text. An order's number may, although it is volatile as a label."""
    return is_readable(text) or (_is_value(text) and not is_passing(text))


def _stands_in_every_row(control: Control, screen: Screen) -> bool:
    """Whether it is a row's button in a list so short that it may have no twin yet."""
    holder = list_of(control.node, screen)
    return holder is not None and len(holder.children) < thresholds.MIXED_LIST and is_accessory(control, screen)


def _role(node: Node, screen: Screen) -> str:
    control = control_of(node, screen)
    return control.role if control and control.node is node else node.role


def _anchors(node: Node, screen: Screen) -> Iterator[tuple[str, Target]]:
    """The nearest label on each side that is unique on the screen. Another window, such as Android's bar, may move."""
    boxes = shown_boxes(screen)
    if node not in boxes:
        return
    marks = screen.derived(_landmarks)
    for side, opposite in (("right_of", "left_of"), ("below", "above"), ("left_of", "right_of"), ("above", "below")):
        fitting = [mark for mark in marks if mark.root is node.root and beside(boxes[node], side, boxes[mark])]
        for mark in islice(nearest(fitting, opposite, boxes[node], boxes), 1):
            yield side, marks[mark]


def _landmarks(screen: Screen) -> dict[Node, Target]:
    marks = {}
    _, matches = screen.derived(_searches)
    for control in controls(screen):
        for name in _label_names(control.parts):
            found = matches(name)
            if len(found) == 1:
                marks[found[0]] = name
                break
    return marks


def _label_names(parts: list[Node]) -> list[Target]:
    texts = [Target(text=text) for text in map(caption, parts) if is_readable(text)]
    return texts + [Target(desc=normalise(part.desc)) for part in parts if is_readable(normalise(part.desc))]
