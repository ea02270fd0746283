"""One reading: the tree, the windows and a screenshot, fetched side by side."""

import base64
from itertools import count

from replay.base.errors import BadFile
from replay.device.automator import Automator
from replay.device.failures import NoAnswer
from replay.device.link import Link
from replay.device.lockscreen import unlock
from replay.device.pictures import fit, whole_picture
from replay.device.staleness import Glance
from replay.device.windows import WindowState, parse_window_state
from replay.screen import Node, Screen
from replay.screen.hierarchy import parse_hierarchy
from replay.screen.pixels import Pixels

WINDOW_DUMPS = (("dumpsys", "window", "displays"), ("dumpsys", "window", "windows"))

# The server's default of 50 silently drops the deeper nodes of React Native and web pages.
_DEPTH = 10_000
_JPEG_QUALITY = 85
_SYSTEM_UI = "com.android.systemui"
# A server can stay up yet see no windows. This many tries take about three seconds, longer than any transition.
_TRIES_BEFORE_RESTART = 10


class Reader:
    def __init__(self, link: Link, automator: Automator) -> None:
        self._link = link
        self._automator = automator

    def read(self, *, pixels: bool) -> Screen:
        tries = count(1)

        def attempt() -> Screen:
            if next(tries) % _TRIES_BEFORE_RESTART == 0:
                self._automator.distrust()
            self._automator.ensure()
            return self._read_once(pixels)

        return self._link.insist(attempt)

    def glance(self) -> Glance:
        [info] = self._automator.call(("deviceInfo",))
        match info:
            case {"screenOn": bool(awake), "displayRotation": int(rotation)}:
                return Glance(awake, rotation, str(info.get("currentPackageName") or ""))
        raise NoAnswer("the automation server's answer was garbled")

    def windows(self) -> WindowState:
        output = self._link.run_once(*WINDOW_DUMPS)
        if output.status or "Window #" not in output.text:
            raise NoAnswer("`dumpsys window` listed no windows")
        if "DUMP TIMEOUT" in output.text:
            raise NoAnswer("`dumpsys window` gave up before its end")
        return parse_window_state(output.text)

    def tree(self) -> tuple[list[Node], int, str]:
        """The roots, the rotation and the latest toast."""
        xml, toast = self._automator.call(("dumpWindowHierarchy", False, _DEPTH), ("getLastToast",))
        try:
            roots, rotation = parse_hierarchy(str(xml).encode(errors="replace"))
        except BadFile as error:
            raise NoAnswer(f"the UI tree {error.problem.partition(':')[0]}") from None
        return roots, rotation, toast if isinstance(toast, str) else ""

    def screenshot(self) -> Pixels | None:
        """None if the server cannot take one, as on a secure screen."""
        [encoded] = self._automator.call(("takeScreenshot", 1, _JPEG_QUALITY))
        if encoded is None:
            return None
        try:
            return whole_picture(base64.b64decode("".join(str(encoded).split()), validate=True))
        except ValueError:
            raise NoAnswer("the screenshot was garbled") from None

    def _read_once(self, pixels: bool) -> Screen:
        pending_windows = self._link.beside(self.windows)
        pending_picture = self._link.beside(self.screenshot) if pixels else None
        roots, rotation, toast = self.tree()
        state = pending_windows.result()
        # The screen may have locked between the two answers.
        appless = all(root.package == _SYSTEM_UI for root in roots)
        if (state.may_be_locked or appless) and unlock(self._link):
            raise NoAnswer("the screen keeps locking")
        if not roots:
            raise NoAnswer("the UI tree was empty")
        size = state.size or (max(root.bounds.right for root in roots), max(root.bounds.bottom for root in roots))
        if state.natural_size and _is_turned(state.natural_size, size) not in (None, rotation % 2 == 1):
            raise NoAnswer("the screen keeps turning")
        picture = None
        if pending_picture and not any(window.secure for window in state.windows):
            picture = pending_picture.result() or whole_picture(self._link.run_once(["screencap", "-p"]).content)
            # An override may itself have the panel's other shape, but never its very sides swapped.
            if picture.size != size and picture.size == size[::-1]:
                raise NoAnswer("the screen keeps turning")
        return Screen(
            roots,
            size,
            rotation,
            pixels=fit(picture, size) if picture else None,
            density=state.density,
            keyboard=state.keyboard,
            windows=state.windows,
            package=state.package,
            activity=state.activity,
            toast=toast,
        )


def _is_turned(natural: tuple[int, int], size: tuple[int, int]) -> bool | None:
    """None if the sizes cannot tell."""
    if natural[0] == natural[1] or sorted(natural) != sorted(size):
        return None
    return natural != size
