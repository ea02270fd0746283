"""A screen in few words: one line for each control, with a reference that an agent can act on."""

from collections.abc import Iterator
from dataclasses import dataclass

from replay.base.errors import UnderKeyboard
from replay.base.text import normalise, quoted
from replay.evidence.controls import Control, caption, control_of, controls, shown_boxes
from replay.evidence.reconcile.labels import draws_text, is_cut_off
from replay.evidence.rows import scrollers
from replay.evidence.selectors.inventory import InventoryEntry
from replay.evidence.stability import is_generated
from replay.evidence.system import is_keyboard, is_system
from replay.evidence.touch import control_at, is_surface
from replay.evidence.vision.foreground import is_blank
from replay.record.fields import content
from replay.scenario.privacy.secrets import MASK
from replay.screen import Node, Screen

_LONGEST_LABEL = 120
_MOST_LABELS = 12


@dataclass(frozen=True)
class Entry:
    node: Node
    depth: int
    words: str
    is_gap: bool = False
    """The tree says nothing of what is drawn here."""


def entries(screen: Screen) -> list[Entry]:
    """The outline of a masked screen, in document order, without the system's bars and the keyboard."""
    depths: dict[Node | None, int] = {None: 0}
    unpictured, found = screen.with_pixels(None), []
    is_all_system = all(is_system(root, screen) for root in screen.roots)
    for node in screen.nodes:
        depth = depths[node] = depths[node.parent]
        if node not in shown_boxes(screen) or is_keyboard(node, screen) or (is_system(node, screen) > is_all_system):
            continue
        control = control_of(node, screen)
        if control and control.node is node and _is_gap(control, screen):
            found.append(Entry(node, depth, " ".join([*_name(control), "(not in the tree: see the picture)"]), True))
        elif control and control.node is node and (control.interactive or control.labels or _shows_value(control)):
            words = [*_name(control), *_states(control), _obstacle(control, screen, unpictured)]
            found.append(Entry(node, depth, " ".join(filter(None, words))))
        elif node in scrollers(screen):
            found.append(Entry(node, depth, " ".join(["list", *_id(node)])))
        else:
            continue
        depths[node] += 1
    return found


def _is_gap(control: Control, screen: Screen) -> bool:
    """Whether the control is a surface whose content the tree lacks. A mere backdrop is mostly under other controls."""
    if not is_surface(control, screen) or control_at(screen, control.box.centre) is not control:
        return False
    over = [other for other in controls(screen) if other is not control and control.box.contains(other.box)]
    return 2 * sum(other.box.area for other in over if other.labels or other.interactive) < control.box.area


def _shows_value(control: Control) -> bool:
    return control.role == "progress" or (control.role == "image" and bool(control.node.id))


def _name(control: Control) -> list[str]:
    labels = [quoted(label, _LONGEST_LABEL) for label in control.labels[:_MOST_LABELS]]
    return [control.role, *labels, *["…"] * (len(control.labels) > _MOST_LABELS), *_id(control.node)]


def _id(node: Node) -> list[str]:
    """The node's id for the outline, unless it is generated. It comes from the app, so an odd one is quoted."""
    if not node.id or is_generated(node.id):
        return []
    return [f"#{node.id}" if node.id.isidentifier() else f"#{quoted(node.id)}"]


def _states(control: Control) -> Iterator[str]:
    node = control.node
    if node.role in ("field", "slider", "progress") and (value := normalise(content(node))):
        yield f"= {quoted(value, _LONGEST_LABEL)}"
    yield from ("on" if part.checked else "off" for part in control.parts if part.checkable)
    states = {"selected": node.selected, "disabled": not node.enabled, "scrolls": node.scrollable}
    states |= {"focused": node.focused and node.role == "field", "password": node.password}
    yield from (state for state, holds in states.items() if holds)


def _obstacle(control: Control, screen: Screen, unpictured: Screen) -> str:
    """A remark if the control is covered or not drawn; otherwise empty.

    Only cheap checks are made. Labels are read from the pixels when the control is acted on.
    """
    if conflict := InventoryEntry(control, unpictured).conflict:
        return "(under the keyboard)" if isinstance(conflict, UnderKeyboard) else "(covered)"
    labels = [part for part in control.parts if draws_text(part) and caption(part) and MASK not in part.text]
    boxes = [shown_boxes(screen)[label] for label in labels if not is_cut_off(label)]
    pixels = screen.pixels
    return "(not drawn)" if pixels and boxes and all(is_blank(pixels, box) for box in boxes) else ""
