"""Which parts of a tree belong to Android and not to an app."""

from replay.screen import Node, Screen

_SYSTEM_UI = "com.android.systemui"
_BAR_BACKGROUNDS = ("android:id/statusBarBackground", "android:id/navigationBarBackground")
# From Android 12L on, the launcher draws the navigation buttons on large screens, and from 15 on some phones too.
_BAR_PACKAGES = ("systemui", "launcher", "com.miui.home")
_THICKEST_BAR = 0.15


def is_bar(root: Node, screen: Screen) -> bool:
    """Whether the window is a status bar, a navigation bar or a taskbar."""
    box, (width, height) = root.bounds, screen.size
    is_thin = min(box.width / width, box.height / height) <= _THICKEST_BAR
    return is_thin and (box.top == 0 or box.bottom >= height) and any(name in root.package for name in _BAR_PACKAGES)


def shows_shade(screen: Screen) -> bool:
    """Whether the notification shade is pulled down: System UI has the focus, in a window that is no bar."""
    return any(window.focused and window.package == _SYSTEM_UI for window in screen.windows) and any(
        root.package == _SYSTEM_UI and not is_bar(root, screen) for root in screen.roots
    )


def is_keyboard(node: Node, screen: Screen) -> bool:
    """Whether the node is part of the soft keyboard."""
    return node in screen.derived(_keyboard_nodes)


def is_system(node: Node, screen: Screen) -> bool:
    """Whether the node is part of the keyboard, the status or navigation bar, or the notification shade."""
    return node.package == _SYSTEM_UI or node.resource_id in _BAR_BACKGROUNDS or is_keyboard(node, screen)


def _keyboard_nodes(screen: Screen) -> frozenset[Node]:
    return frozenset(node for root in screen.roots if _is_keyboard_window(root, screen) for node in root.walk())


def _is_keyboard_window(root: Node, screen: Screen) -> bool:
    kinds = {window.kind for window in screen.windows if window.package == root.package}
    if kinds and not {"keyboard", "app"} <= kinds:
        return "keyboard" in kinds
    # Every input method is laid out in the framework's own `inputArea`, which a compressed dump leaves out.
    if any(node.resource_id == "android:id/inputArea" for node in root.walk()):
        return True
    return root.bounds.top > 0 and any(word in root.package for word in ("inputmethod", "honeyboard", "swiftkey"))
