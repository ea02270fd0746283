"""The keyboard and the other windows that would take a touch meant for a control."""

from collections.abc import Iterator, Sequence

from replay.base.text import quoted
from replay.evidence.reconcile.cover import Cover
from replay.evidence.system import is_keyboard, is_system
from replay.screen import Node, Point, Rect, Screen, Window

_KEYBOARD = "the soft keyboard"


def window_covers(screen: Screen, node: Node | None, point: Point) -> list[Cover]:
    """Everything outside the control's own window that takes touches ahead of it."""
    root = node.root if node else None
    own = _own_window(screen, root, point)
    if own is None:
        covers = list(_root_covers(screen, root)) if root else []
    else:
        covers = [cover for window in screen.windows[:own] for cover in _covers_of(window, screen)]
    if screen.keyboard and not _is_clear_of_keyboard(screen, root, own):
        covers.append(Cover(screen.keyboard, _KEYBOARD, keyboard=True))
    return covers


def is_tinted(screen: Screen, box: Rect) -> bool:
    """Whether an overlay that lets touches through, such as a night filter, lies over the box."""
    return any(window.kind == "overlay" and window.frame.contains(box) for window in screen.windows)


def _own_window(screen: Screen, root: Node | None, point: Point) -> int | None:
    """Where the control's window stands in the list. A dump names no windows, so package and frame decide."""
    listed = [(place, window) for place, window in enumerate(screen.windows) if window.kind != "wallpaper"]
    if root is None:
        apps = (place for place, window in listed if window.kind == "app" and window.frame.holds(point))
        return next(apps, None)
    kin = [(place, window) for place, window in listed if window.package == root.package]
    kin = kin or [(place, window) for place, window in listed if window.kind == "app"]
    kin = [(place, window) for place, window in kin if window.frame.overlaps(root.bounds)]
    if not kin:
        return None
    return max(kin, key=lambda entry: (_fit(entry[1].frame, root.bounds), entry[1].touch_regions != ()))[0]


def _fit(frame: Rect, bounds: Rect) -> float:
    return frame.clip(bounds).area / frame.union(bounds).area


def _covers_of(window: Window, screen: Screen) -> Sequence[Cover]:
    regions = window.touch_regions
    if window.kind == "wallpaper" or regions == ():
        return ()
    if window.kind == "keyboard":
        # A keyboard's frame is often far larger than its keys, and its window outlives them.
        return [Cover(region, _KEYBOARD, keyboard=True) for region in regions or ()]
    name = f"the {window.kind}" if window.kind.endswith("bar") else f"the window {quoted(window.title)}"
    if window.modal:
        return [Cover(screen.bounds, name)]
    return [Cover(region, name) for region in regions or (window.frame,)]


def _is_clear_of_keyboard(screen: Screen, root: Node | None, own: int | None) -> bool:
    """Whether the control is a key, or is in a window above the keyboard, as suggestions may be."""
    if own is not None:
        keyboards = [place for place, window in enumerate(screen.windows) if window.kind == "keyboard"]
        if keyboards:
            return own <= keyboards[0]
    return root is not None and is_keyboard(root, screen)


def _root_covers(screen: Screen, own: Node) -> Iterator[Cover]:
    """The covers that the dump's other roots show, for a screen with no list of windows.

    The order of the roots says nothing about stacking.
    """
    for root in screen.roots:
        if root is own or root.bounds.area >= own.bounds.area or not root.bounds.overlaps(own.bounds):
            continue
        controls = [node.bounds for node in root.walk() if node.clickable and node.visible]
        if is_system(root, screen) and not controls:
            yield Cover(root.bounds, "a system bar", certain=False)
        elif controls and is_keyboard(root, screen):
            keys = root.bounds._replace(top=min(control.top for control in controls))
            yield Cover(keys, _KEYBOARD, keyboard=True)
        else:
            # A dump leaves out windows that are wholly hidden, so a smaller one that it lists is on top.
            name = f"another window of {root.package}"
            yield from (Cover(control, name) for control in controls)
            yield Cover(root.bounds, name, certain=False)
