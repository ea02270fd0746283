"""One reading: the tree, the windows and a screenshot, fetched side by side."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from itertools import count
from typing import NamedTuple, TypeVar

from replay.base.errors import BadFile
from replay.device.automator import Automator
from replay.device.camera import Camera
from replay.device.clipboard import close_preview, shows_preview
from replay.device.failures import NoAnswer
from replay.device.link import Link
from replay.device.lockscreen import unlock
from replay.device.pictures import fit
from replay.device.webview.pages import WebPages
from replay.device.windows import WINDOW_DUMPS, Glance, WindowState, parse_glance, read_windows
from replay.screen import Node, Screen
from replay.screen.hierarchy import parse_hierarchy
from replay.screen.pixels import Pixels

T = TypeVar("T")

# The server's default of 50 silently drops the deeper nodes of React Native and web pages.
_DEPTH = 10_000
_SYSTEM_UI = "com.android.systemui"
# A server can stay up yet see no windows. This many tries take about three seconds, longer than any transition.
_TRIES_BEFORE_RESTART = 10
# An early glance keeps for as long as a new one would take, and never longer than this.
_GLANCE_KEEPS = 0.05
# What goes beside a longer call is timed to end at this share of that call's usual time: late, yet seldom waited for.
_ENDS_AT = {"windows": 0.75, "screenshot": 0.95, "glance": 1.1}


class Reading(NamedTuple):
    screen: Screen
    windows: WindowState
    spare: "Future[Pixels | None] | None" = None
    """A screenshot that nobody has waited for."""


class Reader:
    def __init__(self, link: Link, automator: Automator, camera: Camera) -> None:
        self._link = link
        self._automator = automator
        self._camera = camera
        self.pages = WebPages(link)
        self._usual_seconds: dict[str, float] = {}
        self._natural_size: tuple[int, int] | None = None
        self._taking_spare = threading.Lock()
        self._early_glance: Future[tuple[Glance, float]] | None = None
        self._latest_windows: WindowState | None = None

    def read(self, *, pixels: bool, spare: bool = False, before_touch: bool = False) -> Reading:
        """`before_touch` begins the glance that a touch will need beside the end of the reading."""
        tries = count(1)

        def attempt() -> Reading:
            if next(tries) % _TRIES_BEFORE_RESTART == 0:
                self._automator.distrust()
            self._automator.ensure()
            return self._read_once(pixels, spare, before_touch)

        return self._link.insist(attempt)

    def glance(self, earlier: WindowState) -> Glance:
        """The server's `deviceInfo` would tell less, can stall for seconds, and throws on Android 17."""
        early, self._early_glance = self._early_glance, None
        if early:
            glance, came = early.result()
            if time.monotonic() - came <= min(self._usual_seconds["glance"], _GLANCE_KEEPS):
                return glance
        return self._timed("glance", lambda: self._glance(earlier))[0]

    def windows(self) -> WindowState:
        return read_windows(self._link)

    def tree(self, depth: int = _DEPTH) -> tuple[list[Node], int, str]:
        """The roots, the rotation and the latest toast."""
        xml, toast = self._automator.ask(("dumpWindowHierarchy", False, depth), ("getLastToast",), zipped=True)
        try:
            roots, rotation = parse_hierarchy(str(xml).encode(errors="replace"))
        except BadFile as error:
            raise NoAnswer(f"the UI tree {error.problem.partition(':')[0]}") from None
        return roots, rotation, toast if isinstance(toast, str) else ""

    def picture(self, size: tuple[int, int], pending: "Future[Pixels | None] | None" = None) -> Pixels:
        """The screenshot that is under way, or else a new one, in the coordinates of a screen of this size."""
        quick = pending.result() if pending else self._timed("screenshot", self._camera.quick)
        picture = quick or self._camera.by_shell()
        # An override may itself have the panel's other shape, but never its very sides swapped.
        if picture.size != size and picture.size == size[::-1]:
            raise NoAnswer("the screen keeps turning")
        return fit(picture, size)

    def picture_before_touch(self, size: tuple[int, int]) -> Pixels:
        picture_is_in = threading.Event()
        self._glance_early("screenshot", picture_is_in)
        try:
            return self.picture(size)
        finally:
            picture_is_in.set()

    def _read_once(self, pixels: bool, spare: bool, before_touch: bool) -> Reading:
        tree_is_in = threading.Event()
        pending_windows = self._towards_the_end("windows", self.windows, "tree", tree_is_in)
        pending_picture = self._early_glance = None
        if pixels:
            pending_picture = self._link.beside(lambda: self._timed("screenshot", self._camera.quick))
        elif spare:
            pending_picture = self._towards_the_end("screenshot", self._spare, "tree", tree_is_in)
        if before_touch:
            self._glance_early("tree", tree_is_in)
        try:
            roots, rotation, toast = self._timed("tree", self.tree)
        finally:
            tree_is_in.set()
        state = self._latest_windows = pending_windows.result()
        # The screen may have locked between the two answers.
        appless = all(root.package == _SYSTEM_UI for root in roots)
        if (state.may_be_locked or appless) and unlock(self._link):
            raise NoAnswer("the screen keeps locking")
        if shows_preview(roots, state.windows):  # Its text would pass for the app's, and may be the owner's.
            close_preview(self._link, state)
            raise NoAnswer("Android's preview of the clipboard does not go away")
        if not roots:
            raise NoAnswer("the UI tree was empty")
        size = state.size or (max(root.bounds.right for root in roots), max(root.bounds.bottom for root in roots))
        if state.natural_size and _is_turned(state.natural_size, size) not in (None, rotation % 2 == 1):
            raise NoAnswer("the screen keeps turning")
        self._follow_fold(state.natural_size)
        self.pages.fill(roots)
        secure = any(window.secure for window in state.windows)
        screen = Screen(
            roots,
            size,
            rotation,
            pixels=self.picture(size, pending_picture) if pixels and not secure else None,
            density=state.density,
            keyboard=state.keyboard,
            windows=state.windows,
            package=state.package,
            activity=state.activity,
            toast=toast,
        )
        return Reading(screen, state, None if pixels or secure else pending_picture)

    def _follow_fold(self, natural_size: tuple[int, int] | None) -> None:
        earlier, self._natural_size = self._natural_size, natural_size
        if earlier and natural_size != earlier:
            self._camera.aim()
            raise NoAnswer("the screen keeps changing its size")

    def _glance(self, earlier: WindowState) -> tuple[Glance, float]:
        dump = self._link.run_once(*WINDOW_DUMPS[: 1 + earlier.glance_needs_windows]).text
        return parse_glance(dump), time.monotonic()

    def _glance_early(self, longer: str, is_in: threading.Event) -> None:
        if earlier := self._latest_windows:
            self._early_glance = self._towards_the_end("glance", lambda: self._glance(earlier), longer, is_in)

    def _spare(self) -> Pixels | None:
        """One at a time, or they would pile up on a phone whose screenshots are slower than its dumps."""
        if not self._taking_spare.acquire(blocking=False):
            raise NoAnswer("the last screenshot is still being taken")
        try:
            return self._camera.quick()
        finally:
            self._taking_spare.release()

    def _towards_the_end(self, name: str, work: Callable[[], T], longer: str, is_in: threading.Event) -> Future[T]:
        """Started with the longer call, it would show an earlier moment than that does, often one before the effect."""
        usual = self._usual_seconds
        delay = usual.get(longer, 0) * _ENDS_AT[name] - usual.get(name, 0)

        def late() -> T:
            is_in.wait(max(delay, 0))
            return self._timed(name, work)

        return self._link.beside(late)

    def _timed(self, name: str, work: Callable[[], T]) -> T:
        began = time.monotonic()
        result = work()
        seconds = time.monotonic() - began
        self._usual_seconds[name] = (2 * self._usual_seconds.get(name, seconds) + seconds) / 3
        return result


def _is_turned(natural: tuple[int, int], size: tuple[int, int]) -> bool | None:
    """None if the sizes cannot tell."""
    if natural[0] == natural[1] or sorted(natural) != sorted(size):
        return None
    return natural != size
