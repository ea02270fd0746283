"""Android's dialogs about a process that has crashed or hangs."""

import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from replay.base.deadline import Deadline
from replay.base.errors import DeliveryUnknown
from replay.device import actions
from replay.device.adb.link import Link
from replay.device.android.reader import Reading
from replay.device.android.windows import read_windows
from replay.device.failures import NotSent
from replay.screen import Node, Screen

_TITLE = re.compile(r"Application (Error|Not Responding): ?(\S+)")
CLOSING_SECONDS = 5.0
_MOST_CLOSED = 5


@dataclass(frozen=True, slots=True)
class ErrorDialog:
    hangs: bool
    process: str
    focused: bool

    def __str__(self) -> str:
        return f"{self.process} {'is not responding' if self.hangs else 'has crashed'}"

    def is_about(self, package: str | None) -> bool:
        return self.process.partition(":")[0] == package


def error_dialog(screen: Screen) -> ErrorDialog | None:
    for window in screen.windows:
        if found := _TITLE.search(window.title):
            return ErrorDialog(found[1] != "Error", found[2], window.focused)
    return None


class Leftovers:
    """Finds old dialogs about other processes to close. Until a scenario's first input, it cannot have caused them."""

    def __init__(self, *, closes: bool) -> None:
        self._closes = closes
        self.begin()

    def begin(self, *apps: str) -> None:
        self._apps = set(apps)
        self._left = _MOST_CLOSED if self._closes else 0

    def end(self) -> None:
        self._left = 0

    def note(self, action: actions.Action) -> None:
        if isinstance(action, actions.Launch):
            self._apps = self._apps | {action.package}
        elif isinstance(action, actions.Input | actions.OpenLink):
            self.end()

    def next_button(self, screen: Screen) -> Node | None:
        """The button that closes a leftover dialog; None if there is none, or the limit on closings is reached."""
        dialog = error_dialog(screen)
        if not self._left or not dialog or not dialog.focused or any(map(dialog.is_about, self._apps)):
            return None
        self._left -= 1
        # A process that hangs is not ended, since it may be part of the system.
        name = "android:id/aerr_wait" if dialog.hangs else "android:id/aerr_close"
        return next((node for node in screen.nodes if node.resource_id == name and node.visible), None)


class LeftoverDialogs(Leftovers):
    def __init__(self, link: Link, tap: Callable[[Reading, actions.Tap], None], *, closes: bool) -> None:
        """`tap` raises NotSent if the screen is no longer that of the reading."""
        super().__init__(closes=closes)
        self._link = link
        self._tap = tap
        self._lock = threading.Lock()

    def close(self, reading: Reading) -> bool:
        """Close a leftover dialog. True if the reading had one, and so is now out of date."""
        with self._lock:
            if not (button := self.next_button(reading.screen)):
                return False
            try:
                with suppress(DeliveryUnknown):
                    self._tap(reading, actions.Tap(button.bounds.centre))
            except NotSent:
                return True
            focus = reading.windows.glance.focus
            deadline = Deadline(CLOSING_SECONDS)
            if not deadline.wait_for(lambda: self._link.insist(lambda: read_windows(self._link)).glance.focus != focus):
                self.end()  # A second tap might land on whatever lies beneath.
            return True
