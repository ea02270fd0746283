"""Try what the Appium back end assumes of a server and its phone. A cloud may pass on only some commands."""

from collections.abc import Iterator
from typing import Any

from replay.cli.diagnosis.android import CheckResult, Problem, ScreenChecks
from replay.device.appium.device import AppiumDevice
from replay.device.appium.failures import Refused
from replay.device.failures import NoAnswer

_NEWER = "Use a newer UiAutomator2 driver; on a cloud, ask for the latest Appium version in its options"
# A command that changes nothing, for each kind of step that needs its family.
_PROBES: dict[str, tuple[str, dict[str, Any]]] = {
    "`dark_mode`": ("getUiMode", {"mode": "night"}),
    "`network` and `airplane_mode`": ("getConnectivity", {"services": ["wifi"]}),
    "`set_permissions`": ("getPermissions", {"type": "requested", "appPackage": "com.android.settings"}),
    "`assert_notification`": ("getNotifications", {}),
}


class AppiumChecks(ScreenChecks[AppiumDevice]):
    def __init__(self, device: AppiumDevice) -> None:
        super().__init__(device, device.reader.source, device.reader.picture)

    def results(self) -> Iterator[CheckResult]:
        yield self._try("session", self._session)
        yield from self._on_settings(self._windows, ("crash log", self._log), ("commands", self._commands))

    def _session(self) -> str:
        session = self._device.session
        self._timed(lambda: session.call("GET", "/appium/settings"))
        cloud = session.endpoint.cloud
        return f"it answers, and {cloud.domain} is told each test's name and verdict" if cloud else "it answers"

    def _windows(self) -> str:
        if not self._device.reader.lists_windows:
            raise Problem("the driver lists none, so only the tree and the pixels can show a cover", _NEWER, "warning")
        self._timed(self._device.reader.windows)
        return ", ".join(dict.fromkeys(window.kind for window in self._page.windows))

    def _log(self) -> str:
        if not self._device.logcat():
            why = f" ({self._device.log.why_none})" * bool(self._device.log.why_none)
            fix = "Take out the capabilities `skipLogcatCapture` and `logcatFormat`, or turn on the cloud's device log"
            raise Problem(f"the server gives no logcat{why}, so a crash shows only by its dialog", fix, "warning")
        return "logcat can be read"

    def _commands(self) -> str:
        lacking = []
        for steps, (command, arguments) in _PROBES.items():
            try:
                self._device.session.mobile(command, **arguments)
            except (Refused, NoAnswer):
                lacking.append(steps)
        if lacking:
            raise Problem(f"the server does not take what is needed for {', '.join(lacking)}", _NEWER, "warning")
        return "the theme, the network, permissions and notifications can be read"
