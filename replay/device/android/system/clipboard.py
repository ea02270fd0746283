"""Borrowing the phone's clipboard, and keeping Android's preview of a new clip out of every reading."""

from collections.abc import Sequence

from replay.base.deadline import Deadline
from replay.base.errors import DeviceError
from replay.device.adb.link import Link
from replay.device.android.automator import programs
from replay.device.android.automator.client import Automator
from replay.device.android.windows import WindowState, read_windows
from replay.screen import Node, Window

CLOSE_DIALOGS = "android.intent.action.CLOSE_SYSTEM_DIALOGS"

_KEEPER = "replay.ClipboardKeeper"
_PREVIEW_SDK = 33
_PREVIEW_COMES_SECONDS = 1.0
# Android hides the preview by itself after six seconds.
_PREVIEW_GOES_SECONDS = 8.0
_RESTORING_SECONDS = 5.0


class Clipboard:
    """The phone's clipboard, borrowed for a run.

    The owner's clip never leaves the phone. A program there holds it, and puts it back when we hang up or die.
    """

    def __init__(self, link: Link, automator: Automator, sdk: int) -> None:
        self._link = link
        self._automator = automator
        self._sdk = sdk
        self._keeper: programs.Program | None = None

    def read(self) -> str:
        [text] = self._automator.insist(lambda: self._automator.call(("getClipboard",)))
        self.require_ours()
        return str(text or "")

    def write(self, text: str) -> None:
        if not self._keeper or self._keeper.ended.is_set():
            self._keeper = self._automator.insist(self._start_keeper)
        self._automator.insist(lambda: self._automator.call(("setClipboard", None, text)))
        if self._sdk >= _PREVIEW_SDK:  # It comes a moment later, and would take a touch that was aimed before it.
            deadline = Deadline(_PREVIEW_COMES_SECONDS)
            self._link.insist(lambda: deadline.wait_for(lambda: shows_preview((), read_windows(self._link).windows)))

    def require_ours(self) -> None:
        """Raise if the owner's clip has come back in place of ours, so that no step pastes or reads it."""
        if self._keeper and self._keeper.ended.is_set():
            raise DeviceError(f"the connection to {self._link.name} was lost, and the phone has put its clipboard back")

    def restore(self) -> None:
        keeper, self._keeper = self._keeper, None
        if keeper:
            keeper.hang_up()
            self._link.insist(self._await_no_keeper)

    def _start_keeper(self) -> programs.Program:
        self._await_no_keeper()
        programs.install(self._link)
        keeper = programs.Program(self._link, _KEEPER, outlives_hang_up=True)
        Deadline(self._link.timeouts.start).wait_for(lambda: keeper.ended.is_set() or "kept" in keeper.output)
        if "kept" not in keeper.output:
            keeper.hang_up()
            raise DeviceError(f"{self._link.name} cannot keep its own clip, so it is not replaced: {keeper.complaint}")
        return keeper

    def _await_no_keeper(self) -> None:
        if not Deadline(_RESTORING_SECONDS).wait_for(lambda: not programs.process_ids(self._link, _KEEPER)):
            programs.kill_all(self._link, _KEEPER)


def shows_preview(roots: Sequence[Node], windows: Sequence[Window]) -> bool:
    """Whether Android's preview of a new clip shows.

    The tree and the windows are read at two moments, so either may be the one that has it.
    """
    nodes = (node for root in roots if root.package == "com.android.systemui" for node in root.walk())
    return any(window.title == "ClipboardOverlay" for window in windows) or any(
        node.id == "clipboard_ui" for node in nodes
    )


def close_preview(link: Link, state: WindowState) -> None:
    # The broadcast would also close the shade, or a dialog about a crash. Then the preview is waited out.
    if any(window.focused and window.kind == "app" for window in state.windows):
        link.run("am", "broadcast", "-a", CLOSE_DIALOGS)
    Deadline(_PREVIEW_GOES_SECONDS).wait_for(lambda: not shows_preview((), read_windows(link).windows))
