"""One reading: the tree, the windows and a screenshot, fetched side by side."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from itertools import count
from typing import NamedTuple, TypeVar

from replay.base.deadline import Deadline
from replay.base.errors import BadFile
from replay.device.adb.link import Link
from replay.device.android.automator.client import Automator
from replay.device.android.automator.selectors import selector
from replay.device.android.lockscreen import unlock
from replay.device.android.screenshots import Camera, fit
from replay.device.android.system.clipboard import close_preview, shows_preview
from replay.device.android.windows import Glance, WindowLister, WindowState, read_glance, read_windows
from replay.device.failures import NoAnswer
from replay.device.webview.pages import WebPages
from replay.screen import Node, Screen
from replay.screen.hierarchy import parse_hierarchy
from replay.screen.pixels import Pixels

T = TypeVar("T")
_Picture = Future[Pixels | None]

# The server's default of 50 silently drops the deeper nodes of React Native and web pages.
_DEPTH = 10_000
_SYSTEM_UI = "com.android.systemui"
# A server can stay up yet see no windows. This many tries take about three seconds, longer than any transition.
_TRIES_BEFORE_RESTART = 10
# A check of the windows stays valid for a touch for as long as a new one would take, and never longer than this.
_GLANCE_KEEPS = 0.05
# Each request beside the tree is timed to end at this share of the tree's usual time: late, yet seldom waited for.
_ENDS_AT = {"windows": 0.75, "screenshot": 0.85}
# A spare screenshot that takes this much longer than the tree is not waited for.
_SPARE_PATIENCE = 0.15
# Looking for a text before a reading pays only if the quickest of a few lookups took less than this share of one.
_LOOKUP_SHARE, _TRIAL_LOOKUPS = 0.2, 3
# No reading is put off for longer, or a short-lived message could be missed.
_WATCH_SECONDS = 0.4
_LOOK_EVERY = 0.02


class Tree(NamedTuple):
    roots: list[Node]
    rotation: int
    toast: str
    is_lit: bool
    """The screen is on. It goes off a moment before any window does."""


class Reading(NamedTuple):
    screen: Screen
    windows: WindowState
    spare: _Picture | None = None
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
        self._lister = WindowLister(link)
        self.lists_in_full = False
        """Every reading asks for both dumps of the window manager."""
        self._lookups: deque[float] = deque(maxlen=20)
        """The seconds that the last lookups of a text took."""
        self._has_answered = False
        """An awaited text has come, so the next screenshot need not be put off."""
        self._read_at = 0.0
        self._touch_delays: deque[float] = deque(maxlen=3)
        """The seconds from a reading to its touch, for the last few."""
        self._outline: object = None
        self._last_glance: Future[tuple[Glance, float]] | None = None
        """A check of the windows that began after the tree and pixels came, with the time of its answer."""
        self._latest_windows: WindowState | None = None

    def read(self, *, pixels: bool, spare: bool = False, before_touch: bool = False) -> Reading:
        """A new reading.

        `before_touch` lists the windows last, so that a touch that follows at once need not check them again.
        """
        tries = count(1)
        # On a slow host that listing would be too old by then, and the touch would wait for both.
        before_touch &= min(self._touch_delays, default=0) <= _GLANCE_KEEPS

        def attempt() -> Reading:
            if next(tries) % _TRIES_BEFORE_RESTART == 0:
                self._automator.distrust()
            self._automator.ensure()
            return self._read_once(pixels, spare, before_touch)

        reading = self._link.insist(attempt)
        self._read_at = time.monotonic()
        return reading

    def has_changed(self, earlier: WindowState) -> bool:
        """Whether the screen has locked, turned, or got a dialog or a keyboard since that reading."""
        self._touch_delays.append(time.monotonic() - self._read_at)
        last, self._last_glance = self._last_glance, None
        glance, came = last.result() if last else (None, -math.inf)
        if time.monotonic() - came > min(self._usual_seconds["windows"], _GLANCE_KEEPS):
            glance = read_glance(self._link, earlier)
        if glance != earlier.glance:
            self._lister.forget()
        return glance != earlier.glance

    def await_text(self, text: str) -> bool:
        """Whether the text shows within a short wait; False at once if a look-up is not much quicker than a reading.

        The server's own wait can rest for a second between two looks, so it is polled from here.
        """
        reading = sum(self._usual_seconds.get(part, 0) for part in ("tree", "windows"))
        deadline = Deadline(_WATCH_SECONDS)
        with suppress(NoAnswer):  # The reading that follows mends the connection.
            while len(self._lookups) < _TRIAL_LOOKUPS or min(self._lookups) < max(_LOOKUP_SHARE * reading, _LOOK_EVERY):
                began = time.monotonic()
                [is_there] = self._automator.ask(("exist", selector(text=text)))
                self._lookups.append(time.monotonic() - began)
                self._has_answered = bool(is_there)
                if is_there or deadline.passed:
                    return self._has_answered
                time.sleep(max(_LOOK_EVERY - self._lookups[-1], 0))
        return False

    def windows(self) -> WindowState:
        return read_windows(self._link)

    def tree(self, depth: int = _DEPTH) -> Tree:
        calls = ("dumpWindowHierarchy", False, depth), ("getLastToast",), ("isScreenOn",)
        xml, toast, is_lit = self._automator.ask(*calls, zipped=True)
        try:
            roots, rotation = parse_hierarchy(str(xml).encode(errors="replace"))
        except BadFile as error:
            raise NoAnswer(f"the UI tree {error.problem.partition(':')[0]}") from None
        return Tree(roots, rotation, toast if isinstance(toast, str) else "", is_lit is not False)

    def picture(self, size: tuple[int, int], pending: _Picture | None = None) -> Pixels:
        """The screenshot that is under way, or else a new one, in the coordinates of a screen of this size."""
        quick = pending.result() if pending else self._timed("screenshot", self._camera.quick)
        if quick is None:
            self._last_glance = None
        picture = quick or self._camera.by_shell()
        # An override may itself have the panel's other shape, but never its very sides swapped.
        if picture.size != size and picture.size == size[::-1]:
            raise NoAnswer("the screen keeps turning")
        return fit(picture, size)

    def picture_before_touch(self, size: tuple[int, int]) -> Pixels:
        """A new screenshot.

        It also starts the check of the windows that a touch needs, which then runs while the host works on the picture.
        """
        self._last_glance = None
        picture = self.picture(size)
        if earlier := self._latest_windows:
            self._last_glance = self._link.beside(lambda: (read_glance(self._link, earlier), time.monotonic()))
        return picture

    def _fetch(self, pixels: bool, spare: bool, before_touch: bool) -> tuple[Tree, WindowState, _Picture | None]:
        tree_is_in = threading.Event()
        listing = None if before_touch else self._start_late("windows", self._list_windows, tree_is_in)
        picture = self._last_glance = None
        has_answered, self._has_answered = self._has_answered, False
        if pixels or (spare and has_answered):
            picture = self._link.beside(
                lambda: self._timed("screenshot", self._camera.quick if pixels else self._spare)
            )
        elif spare:
            picture = self._start_late("screenshot", self._spare, tree_is_in)
        try:
            tree = self._timed("tree", self.tree)
        finally:
            tree_is_in.set()
        if listing:
            return tree, listing.result()[0], picture
        outline = tree.rotation, {(root.package, root.bounds) for root in tree.roots}
        if outline != self._outline:  # That saves finding out from a listing of the windows alone.
            self._lister.forget()
        self._outline = outline
        is_last = not picture or bool(wait([picture], None if pixels else _SPARE_PATIENCE).done)
        listing = self._link.beside(lambda: self._timed("windows", self._list_windows))
        if spare and picture and is_last:
            with suppress(NoAnswer, BadFile):
                _ = (taken := picture.result()) and taken.image  # It is decoded while the phone works.
        state, came = listing.result()
        if is_last:
            self._last_glance = Future()
            self._last_glance.set_result((state.glance, came))
        return tree, state, picture

    def _read_once(self, pixels: bool, spare: bool, before_touch: bool) -> Reading:
        (roots, rotation, toast, is_lit), state, pending_picture = self._fetch(pixels, spare, before_touch)
        self._latest_windows = state
        # The screen may have locked between the two answers.
        appless = all(root.package == _SYSTEM_UI for root in roots)
        if (state.may_be_locked or appless or not is_lit) and unlock(self._link):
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

    def _list_windows(self) -> tuple[WindowState, float]:
        """The windows, and the time at which the answer came."""
        return self.windows() if self.lists_in_full else self._lister.read(), time.monotonic()

    def _spare(self) -> Pixels | None:
        """A screenshot in case one is wanted.

        Only one is taken at a time, or they would pile up on a phone whose screenshots are slower than its dumps.
        """
        if not self._taking_spare.acquire(blocking=False):
            raise NoAnswer("the last screenshot is still being taken")
        try:
            return self._camera.quick()
        finally:
            self._taking_spare.release()

    def _start_late(self, name: str, work: Callable[[], T], tree_is_in: threading.Event) -> Future[T]:
        """Start the work late, so that it ends about when the tree comes.

        Started with the tree, it would show an earlier moment than the tree does, often one before the effect.
        """
        usual = self._usual_seconds
        delay = usual.get("tree", 0) * _ENDS_AT[name] - usual.get(name, 0)

        def late() -> T:
            tree_is_in.wait(max(delay, 0))
            return self._timed(name, work)

        return self._link.beside(late)

    def _timed(self, name: str, work: Callable[[], T]) -> T:
        began = time.monotonic()
        result = work()
        seconds = time.monotonic() - began
        self._usual_seconds[name] = (2 * self._usual_seconds.get(name, seconds) + seconds) / 3
        return result


def _is_turned(natural: tuple[int, int], size: tuple[int, int]) -> bool | None:
    """Whether the screen is a quarter turn from its natural size; None if the sizes cannot tell."""
    if natural[0] == natural[1] or sorted(natural) != sorted(size):
        return None
    return natural != size
