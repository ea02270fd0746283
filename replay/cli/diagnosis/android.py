"""Try each thing that the driver assumes of a device, on its Settings app."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, starmap
from statistics import median
from typing import Generic, Literal, TypeVar

from replay.base.errors import ReplayError
from replay.device import actions
from replay.device.android.automator.client import InjectionRefused
from replay.device.android.automator.exposure import server_addresses
from replay.device.android.dialogs import error_dialog
from replay.device.android.driver import AndroidDevice
from replay.device.android.system.packages import USB_INSTALL_FIX
from replay.device.protocol import Device
from replay.evidence.selectors.inventory import inventory
from replay.evidence.vision.foreground import is_blank
from replay.playback.loop.strokes import stroke_across
from replay.record.live.feeds import touch_panels
from replay.screen import Screen

SETTINGS_APP = "com.android.settings"

_TIMED_TRIES = 3
_SECONDS_TO_OPEN = 10.0
_LABELS_COMPARED = 8
# A scroll this short shows that input arrives, and is too long to be taken for a tap.
_SCROLLED_SHARE = 0.15
REPORT_IT = "Save a bundle with --bundle, and report it"
_IF_IT_STAYS = "If that is no help, save a bundle with --bundle and report it"

D = TypeVar("D", bound=Device)
Status = Literal["ok", "warning", "failed"]


@dataclass(frozen=True)
class CheckResult:
    check: str
    status: Status
    detail: str
    fix: str = ""
    milliseconds: int | None = None


class Problem(Exception):
    def __init__(self, detail: str, fix: str, status: Status = "failed") -> None:
        self.detail, self.fix, self.status = detail, fix, status


class ScreenChecks(Generic[D]):
    """The checks that every back end shares."""

    def __init__(self, device: D, ask_tree: Callable[[], object], ask_picture: Callable[[], object]) -> None:
        self.screen: Screen | None = None
        """The Settings app, once it has been read."""
        self._device = device
        self._ask_tree, self._ask_picture = ask_tree, ask_picture
        self._seconds: float | None = None

    def _on_settings(
        self, windows: Callable[[], str], *further: tuple[str, Callable[[], str]]
    ) -> Iterator[CheckResult]:
        """The results of the checks on the Settings app. A failed check does not stop those that can do without it."""
        try:
            yield self._try("foreground app", self._foreground)
            if self.screen:
                yield self._try("tree", self._tree)
                yield self._try("windows", windows)
                yield self._try("screenshot", self._screenshot)
                yield self._try("tree and pixels", self._agreement)
                yield self._try("injection", self._injection)
            yield from starmap(self._try, further)
        finally:
            with suppress(ReplayError):
                self._device.perform(actions.Stop(SETTINGS_APP))

    def _try(self, name: str, check: Callable[[], str]) -> CheckResult:
        self._seconds = None
        result = result_of(name, check)
        timed = self._seconds if result.status == "ok" else None
        return result if timed is None else replace(result, milliseconds=round(timed * 1000))

    def _timed(self, work: Callable[[], object], tries: int = _TIMED_TRIES) -> None:
        times = []
        for _ in range(tries):
            began = time.perf_counter()
            work()
            times.append(time.perf_counter() - began)
        self._seconds = median(times)

    @property
    def _page(self) -> Screen:
        assert self.screen
        return self.screen

    def _foreground(self) -> str:
        self._device.perform(actions.Launch(SETTINGS_APP))
        give_up, earlier = time.monotonic() + _SECONDS_TO_OPEN, None
        while True:
            screen = self._device.read(pixels=False)
            if dialog := error_dialog(screen):
                raise Problem(f"{dialog}, and Android's dialog about it stays", "Close the dialog by hand")
            late = time.monotonic() > give_up
            # A splash screen holds still too, and has no text.
            settled = screen.fingerprint == earlier and has_text(screen)
            if screen.package == SETTINGS_APP and (settled or late):
                self.screen = screen
                return screen.activity or screen.package
            if late:
                self.screen = screen
                seen = screen.package or "no app"
                raise Problem(f"Settings was started, and {seen} is reported in front", REPORT_IT)
            earlier = screen.fingerprint

    def _tree(self) -> str:
        self._timed(self._ask_tree)
        if not has_text(self._page):
            raise Problem("it has no text of the Settings app", f"Restart the device. {_IF_IT_STAYS}")
        return f"{len(self._page.nodes)} nodes in {len(self._page.roots)} windows"

    def _screenshot(self) -> str:
        self._timed(self._ask_picture)
        self.screen = screen = self._device.read(pixels=True)
        if screen.pixels is None or is_blank(screen.pixels, screen.bounds):
            self.screen = screen.with_pixels(None)
            fix = 'Lift the device policy that forbids screenshots, or set pixels = "never"'
            raise Problem("it is blank or forbidden", fix)
        return "{} × {}".format(*screen.size)

    def _agreement(self) -> str:
        labelled = list(islice((item for item in inventory(self._page) if item.control.label), _LABELS_COMPARED))
        if self._page.pixels is None or not labelled:
            raise Problem("not tried, since one of the two is missing", "", "warning")
        conflicts = [item.conflict for item in labelled if item.conflict]
        if 2 * len(conflicts) > len(labelled):
            detail = f"{len(conflicts)} of {len(labelled)} controls would be refused; one {conflicts[0].reason}"
            raise Problem(detail, f"Close any overlay or screen filter, and undo `wm size`. {_IF_IT_STAYS}")
        return f"{len(labelled) - len(conflicts)} of {len(labelled)} controls are drawn where the tree has them"

    def _injection(self) -> str:
        swipe = short_scroll(self._device.read(pixels=False))
        self._timed(lambda: self._device.perform(swipe), tries=1)
        return "Android accepted a short scroll"


class DoctorChecks(ScreenChecks[AndroidDevice]):
    def __init__(self, device: AndroidDevice) -> None:
        super().__init__(device, device.reader.tree, device.camera.quick)

    def results(self) -> Iterator[CheckResult]:
        yield self._try("automation server", self._server)
        yield self._try("settings", self._settings)
        if self._device.traits.manufacturer.lower() == "xiaomi":
            yield self._try("install", self._install)
        yield from self._on_settings(self._windows, ("crash log", self._log), ("touch panel", self._panel))

    def _server(self) -> str:
        self._timed(lambda: self._device.automator.ask(("ping",)))
        if self._device.automator.borrowed:
            fix = "Close the other uiautomator2 script or inspector, or its actions may mix with a replay's"
            raise Problem("another program started it, and may still be using it", fix, "warning")
        addresses = server_addresses(self._device.link)
        if not addresses or not all(address.is_loopback for address in addresses):
            where = ", ".join(map(str, addresses)) or "an address that the phone does not tell"
            raise Problem(f"it listens on {where}, so the phone's network may reach it", REPORT_IT, "warning")
        return "started on loopback alone, with no rival"

    def _settings(self) -> str:
        if refused := self._device.refused_settings:
            detail = f"cannot change {', '.join(refused)}, so replays may be slower and the screen may go off"
            raise Problem(detail, InjectionRefused.fix, "warning")
        return "animations can be turned off, and the screen kept on"

    def _install(self) -> str:
        if self._device.shell(["getprop", "persist.security.adbinstall"]).strip() != "1":
            raise Problem(
                '"Install via USB" is not on, so an `install` step may be refused', USB_INSTALL_FIX, "warning"
            )
        return '"Install via USB" is on'

    def _windows(self) -> str:
        self._timed(self._device.reader.windows)
        if not any(window.package == SETTINGS_APP for window in self._page.windows):
            detail = "`dumpsys window` was not understood, so only the tree and the pixels can show a cover"
            raise Problem(detail, REPORT_IT, "warning")
        return ", ".join(dict.fromkeys(window.kind for window in self._page.windows))

    def _log(self) -> str:
        if not self._device.shell(["logcat", "-d", "-t", "1"]).strip():
            fix = "In Developer options, set the logger buffer size to anything but Off"
            raise Problem("logcat is empty, so a crash shows only by its dialog", fix, "warning")
        return "logcat can be read"

    def _panel(self) -> str:
        try:
            panels = touch_panels(self._device)
        except ReplayError as error:
            raise Problem(str(error), "", "warning") from None
        return "; ".join(f"{one.name}, {one.ranges[0].span} × {one.ranges[1].span}" for one in panels)


def result_of(name: str, check: Callable[[], str]) -> CheckResult:
    try:
        return CheckResult(name, "ok", check())
    except Problem as problem:
        return CheckResult(name, problem.status, problem.detail, problem.fix)
    except ReplayError as error:
        return failure(name, error)


def short_scroll(screen: Screen) -> actions.Swipe:
    return actions.Swipe(*stroke_across(screen, screen.bounds, "up", _SCROLLED_SHARE), fling=False)


def has_text(screen: Screen) -> bool:
    return any(node.text for node in screen.nodes if node.package == SETTINGS_APP)


def failure(check: str, error: ReplayError) -> CheckResult:
    """The error as a failed check, with the fix that ends its message set apart."""
    fix = getattr(error, "fix", "")
    return CheckResult(check, "failed", str(error).removesuffix(fix).rstrip(". "), fix)
