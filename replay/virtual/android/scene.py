"""One moment on the screen: its windows, bottom first, and the tree and pixels that they give."""

import zlib
from functools import cached_property

from replay.virtual.android.config import Config
from replay.virtual.profiles import Profile
from replay.virtual.ui import paint
from replay.virtual.ui.tree import TreeBuilder, to_xml
from replay.virtual.ui.view import NOWHERE, Node, Point, View, Window


class Scene:
    def __init__(
        self,
        profile: Profile,
        config: Config,
        windows: list[Window],
        elsewhere: list[Window],
        feedback: dict[Window, list[paint.Stroke]],
        *,
        awake: bool,
        caret: bool,
    ) -> None:
        """`elsewhere` has the windows of other displays. `caret` says whether a focused field draws its cursor now."""
        self.profile, self.awake = profile, awake
        self.size, self.scale, self.rotation = config.size, config.scale, config.rotation
        self.windows, self.elsewhere = windows, elsewhere
        self._feedback, self._caret = feedback, caret
        self._dumps: dict[tuple[int, bool], str] = {}

    @property
    def focus(self) -> Window | None:
        return next((window for window in reversed(self.windows) if window.focusable), None)

    def window(self, kind: str) -> Window | None:
        return next((window for window in self.windows if window.kind == kind), None)

    @cached_property
    def reachable(self) -> list[Window]:
        """The windows that can take a touch, top first. Only these have accessibility trees."""
        found = []
        for window in reversed(self.windows):
            if window.touchable:
                found.append(window)
            if window.modal:
                break
        return found

    def window_at(self, point: Point) -> Window | None:
        return next((window for window in self.reachable if window.modal or window.box.holds(point)), None)

    def find(self, name: str) -> list[View] | None:
        """The views from a window's root down to the named one, which may be scrolled out of sight."""
        return next((path for window in self.reachable if (path := _path(window.root, name))), None)

    def roots(self, active_only: bool = False) -> list[Node]:
        windows = [window for window in (*self.reachable, *self.elsewhere) if window is self.focus or not active_only]
        # The server keeps the roots in a hash set, so their order says nothing about stacking.
        windows.sort(key=lambda window: zlib.crc32(f"{window.title}{self.profile.name}".encode()))
        return [node for window in windows for node in self._nodes(window)]

    def _nodes(self, window: Window) -> list[Node]:
        if window.nodes is None:
            keyboard = self.window("INPUT_METHOD")
            prune = keyboard and self.profile.hides_covered and window.kind == "BASE_APPLICATION"
            covered = keyboard.box if keyboard and prune else NOWHERE
            window.nodes = [TreeBuilder(window, self.profile.api, covered).build()]
        return window.nodes

    def dump(self, max_depth: int = 50, active_only: bool = False) -> str:
        if (max_depth, active_only) not in self._dumps:
            self._dumps[max_depth, active_only] = to_xml(self.roots(active_only), self.rotation, max_depth)
        return self._dumps[max_depth, active_only]

    @cached_property
    def frame(self) -> paint.Frame | None:
        """What a capture shows. Before Android 12, a secure window makes it fail."""
        if self.profile.api < 31 and any(window.secure for window in self.windows):
            return None
        windows = self.windows if self.awake else []
        return paint.compose(windows, self.size, self.scale, self._feedback, caret=self._caret)


def _path(view: View, name: str) -> list[View]:
    if view.name == name:
        return [view]
    for child in view.children:
        if path := _path(child, name):
            return [view, *path]
    return []
