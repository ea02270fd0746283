"""Whether a step changed anything at all, and what."""

from replay.base.text import quoted
from replay.evidence.effects.comparison import scroll_between, signature, tally
from replay.evidence.effects.noise import content, foreground, has_keyboard, label_of
from replay.evidence.rows import row_texts
from replay.evidence.thresholds import effects as thresholds
from replay.evidence.tree_diff import tree_diff
from replay.screen import Node, Point, Screen

_STATES = (
    ("checked", "checked", "unchecked"),
    ("selected", "selected", "unselected"),
    ("enabled", "enabled", "disabled"),
)
_WAYS = {(0, 1): "down", (0, -1): "up", (1, 0): "right", (-1, 0): "left"}


def changed(before: Screen, after: Screen, point: Point | None = None) -> bool:
    """Something changed other than clocks, spinners, adverts, system bars and the keyboard.

    Given the point of the touch, and pixels on both screens, a redrawing there counts too.
    """
    if after.toast or _place(before) != _place(after) or _focus(after) not in (None, _focus(before)):
        return True
    if has_keyboard(before) != has_keyboard(after):
        # The keyboard takes room from the app, so that rows leave as it comes and return as it goes.
        smaller, larger = (after, before) if has_keyboard(after) else (before, after)
        return bool(tally(smaller) - tally(larger))
    if tally(before) != tally(after) or _has_moved(before, after):
        return True
    if point is None or before.pixels is None or after.pixels is None or before.secure or after.secure:
        return False
    from replay.evidence.effects.picture import redrawn

    return redrawn(before, after, point) is not None


def tree_changes(before: Screen, after: Screen) -> list[str]:
    """One line for each change, for people: the app, then states and texts, then what came and what went."""
    lines = []
    if foreground(before) != foreground(after):
        lines.append(f"the app in front went from {foreground(before) or 'none'} to {foreground(after) or 'none'}")
    if after.toast:
        lines.append(f"a toast said {quoted(after.toast)}")
    if direction := scroll_between(before, after):
        return [*lines, f"a list moved {_WAYS[direction]}"]
    for was, now in tree_diff(_worth_telling(before), _worth_telling(after), says=signature):
        if was and now:
            lines.append(_alteration(was, now, after))
        else:
            lines += [f"{_name(node)} {verb}" for node, verb in ((now, "appeared"), (was, "vanished")) if node]
    return lines


def _place(screen: Screen) -> tuple[object, ...]:
    return foreground(screen), screen.activity, screen.rotation


def _focus(screen: Screen) -> tuple[str, int] | None:
    fields = [node for node in content(screen) if node.role == "field"]
    return next(((node.id, place) for place, node in enumerate(fields) if node.focused), None)


def _has_moved(before: Screen, after: Screen) -> bool:
    """The same things in another order or at another height. A clock that widens only nudges them sideways."""
    was, now = ([node for node in _by_window(screen) if label_of(node) or node.checkable] for screen in (before, after))
    for old, new in zip(was, now, strict=True):
        if (label_of(old), old.checked, old.selected) != (label_of(new), new.checked, new.selected):
            return True
        if abs(old.bounds.top - new.bounds.top) >= thresholds.MOVED:
            return True
    return scroll_between(before, after) is not None


def _by_window(screen: Screen) -> list[Node]:
    """A dump lists its windows in any order."""
    shown = set(content(screen))
    roots = sorted(screen.roots, key=lambda root: (root.package, root.bounds))
    return [node for root in roots for node in root.walk() if node in shown]


def _worth_telling(screen: Screen) -> list[Node]:
    return [node for node in content(screen) if label_of(node) or node.checkable or node.clickable]


def _alteration(was: Node, now: Node, screen: Screen) -> str:
    row = row_texts(now, screen)
    where = f" beside {quoted(row[0], 40)}" if row else ""
    if label_of(was) != label_of(now):
        return f"{_name(was)}{where} now says {_said(now)}"
    words = [
        on if getattr(now, state) else off for state, on, off in _STATES if getattr(was, state) != getattr(now, state)
    ]
    return f"{_name(now)}{where} became {' and '.join(words) or 'another control'}"


def _name(node: Node) -> str:
    if label_of(node):
        return f"{node.role} {_said(node)}"
    return f"{node.role} with id {node.id}" if node.id else f"an unlabelled {node.role}"


def _said(node: Node) -> str:
    return "••••" if node.password else quoted(label_of(node), 40)
