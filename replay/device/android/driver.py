"""An Android phone or emulator, behind the Device protocol. `pool.DevicePool` opens one."""

import math
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from replay.base.errors import DeviceError
from replay.base.traits import Configuration, DeviceInfo
from replay.device import actions
from replay.device.actions import Action, Input, still_applies
from replay.device.adb.claims import Claim
from replay.device.adb.identity import current_user
from replay.device.adb.link import Lines, Link
from replay.device.android.automator.client import Automator
from replay.device.android.dialogs import LeftoverDialogs
from replay.device.android.lockscreen import unlock
from replay.device.android.logs import Logcat
from replay.device.android.reader import Reader, Reading
from replay.device.android.screenshots import Camera
from replay.device.android.system import packages
from replay.device.android.system.apps import Apps, checked_package
from replay.device.android.system.backup import SettingsBackup
from replay.device.android.system.commands import Command, UndoJournal, prepare_command
from replay.device.android.system.configurator import OLDEST_SDK, Configurator, read_traits
from replay.device.android.system.controls import SystemControls
from replay.device.android.system.permissions import forget_refusals
from replay.device.android.system.settings import DeviceSettings
from replay.device.android.text_input import TextInput
from replay.device.android.touch import TouchInput
from replay.device.android.video import remove_videos
from replay.device.failures import NoAnswer, NotSent, at_most_once
from replay.device.protocol import ScreenChanged, Trouble
from replay.screen import Screen
from replay.screen.pixels import Pixels

_SENDS = 4


class AndroidDevice:
    """A phone over adb. Readings and `shell` may come from several threads at once; actions come from one."""

    def __init__(
        self,
        link: Link,
        backup: Path | None = None,
        *,
        steady: bool = True,
        claim: Claim | None = None,
        server_may_be_open: Callable[[], bool] = lambda: False,
    ) -> None:
        """Wake and prepare the device. `steady` also turns off animations and auto-rotation, and closes old dialogs."""
        self.link = link
        self.automator = Automator(link, claim, server_may_be_open)
        self._dialogs = LeftoverDialogs(link, self._tap_if_same, closes=steady)
        self._log = Logcat(link)
        self._journal = UndoJournal(backup)
        self._latest: Reading | None = None
        self._readings_since_input = math.inf
        self._uiautomator: Any = None
        self._closing = threading.Lock()
        self._undo = ExitStack()
        self._after_close = self._undo.enter_context(ExitStack())
        self._undo.callback(link.close)
        try:
            self._configurator = self._prepare(backup, steady)
        except BaseException:
            self.close()
            raise
        self._touch = TouchInput(link, self.automator, self.traits.long_press_seconds)
        self._text = TextInput(self.automator, self._touch, self.reader)
        self._apps = Apps(link, self._configurator.renew)

    @property
    def name(self) -> str:
        return self.link.name

    @property
    def traits(self) -> DeviceInfo:
        return self._configurator.traits

    @property
    def refused_settings(self) -> Sequence[str]:
        return self._configurator.refused

    @property
    def uiautomator(self) -> Any:
        """The `uiautomator2.Device`, on the same server. Its calls have none of this driver's guarantees."""
        self._dialogs.end()
        if self._uiautomator is None:
            import uiautomator2

            # Its own way to start the server would open that to the network.
            client = type("Device", (uiautomator2.Device,), {"start_uiautomator": self.automator.check_again})
            self._uiautomator = client(self.link.server.client.device(self.link.serial))
        return self._uiautomator

    def read(self, *, pixels: bool) -> Screen:
        return self._read(pixels=pixels).screen

    def read_with_spare(self) -> tuple[Screen, Callable[[], Pixels | None]]:
        screen, _, spare = self._read(pixels=False, spare=True)
        return screen, lambda: _if_it_comes(lambda: self.reader.picture(screen.size, spare)) if spare else None

    def screenshot(self, screen: Screen, *, before_touch: bool = True) -> Pixels | None:
        take = self.reader.picture_before_touch if before_touch else self.reader.picture
        return _if_it_comes(lambda: take(screen.size))

    def await_text(self, text: str) -> bool:
        return self.reader.await_text(text)

    def test_css(self, selectors: frozenset[str]) -> None:
        self.reader.pages.selectors = selectors

    def take_toast(self) -> str:
        toast, _ = self.automator.insist(lambda: self.automator.ask(("getLastToast",), ("clearLastToast",)))
        return toast if isinstance(toast, str) else ""

    def perform(self, action: Action) -> None:
        chosen_on, self._latest = self._latest, None
        known, self._readings_since_input = chosen_on, 0 if isinstance(action, Input) else math.inf
        self._dialogs.note(action)
        for _ in range(_SENDS):
            try:
                if known and isinstance(action, Input):
                    self._require_same(known)
                if isinstance(action, Input):
                    self.controls.require_our_clip()
                self._send(action)
            except NotSent as failure:
                reason = str(failure)
            else:
                return
            # A reading mends the connection and wakes the screen. The action was meant for the screen before that.
            known = self.reader.read(pixels=False)
            if chosen_on and isinstance(action, Input) and not still_applies(action, chosen_on.screen, known.screen):
                raise ScreenChanged(f"the screen of {self.name} changed just before the action, so nothing was sent")
        raise DeviceError(f"nothing could be sent to {self.name}: {reason}")

    def watch(self, package: str) -> None:
        self._dialogs.begin(package)
        renewed = self.link.beside(lambda: forget_refusals(self.link, checked_package(package)))
        self._log.watch(package)
        renewed.result()

    def trouble(self) -> Trouble | None:
        return self._log.trouble()

    def logcat(self) -> str:
        return self._log.tail()

    def configure(self, configuration: Configuration, package: str) -> None:
        self._latest = None
        self._configurator.configure(configuration, package)

    def shell(self, words: Sequence[str]) -> str:
        def attempt() -> str:
            with at_most_once():
                output = self.link.run_once(words)
            return output.text + output.errors

        return self.link.insist(attempt)

    def command(self, words: Sequence[str], undo: Sequence[str] | None, seconds: float) -> Command:
        return prepare_command(self.link, self._journal, words, undo, seconds)

    def apk_paths(self, package: str) -> tuple[str, ...]:
        return packages.apk_paths(self.link, package)

    def resource_table(self, apk: str) -> bytes:
        return packages.resource_table(self.link, apk)

    def stream(self, words: Sequence[str]) -> Lines:
        return self.link.insist(lambda: self.link.stream(words))

    def when_closed(self, callback: Callable[[], object]) -> None:
        """Call this after the device has been put back as it was."""
        self._after_close.callback(callback)

    def close(self) -> None:
        with self._closing:
            self._undo.close()

    def _prepare(self, backup: Path | None, steady: bool) -> Configurator:
        link = self.link
        user = link.beside(lambda: current_user(link))
        traits = read_traits(link)
        link.user = user.result()
        if 0 < traits.sdk < OLDEST_SDK:
            raise DeviceError(f"{self.name} has API level {traits.sdk}; Android 7 (level {OLDEST_SDK}) is the oldest")
        settings = DeviceSettings(link, SettingsBackup(backup))
        self.camera = Camera(link, self.automator, traits.sdk)
        self.reader = Reader(link, self.automator, self.camera)
        self._undo.callback(_if_reachable, settings.restore)
        self._undo.callback(_if_reachable, self.automator.stop)
        started = link.beside(lambda: link.insist(self.automator.ensure))
        awake = link.beside(lambda: unlock(link))
        aimed = link.beside(self.camera.aim)
        swept = link.beside(lambda: remove_videos(link))
        self._journal.run_leftovers(link)
        if settings.adopt_leftovers():
            settings.restore()
            traits = read_traits(link)
        configurator = Configurator(link, settings, traits)
        self.controls = SystemControls(link, self.automator, settings, configurator)
        self._undo.callback(_if_reachable, self.controls.restore)
        configurator.prepare(steady=steady)
        awake.result()
        aimed.result()
        swept.result()
        started.result()
        if steady and configurator.turns_freely:
            configurator.freeze(self.automator.insist(lambda: self.reader.tree(depth=0)).rotation)
        return configurator

    def _read(self, *, pixels: bool, spare: bool = False) -> Reading:
        # A touch usually comes after the first reading since the last input, or after a second one with pixels.
        before_touch = spare or self._readings_since_input < 1 + pixels
        self._readings_since_input += 1
        reading = self.reader.read(pixels=pixels, spare=spare, before_touch=before_touch)
        while self._dialogs.close(reading):
            reading = self.reader.read(pixels=pixels, spare=spare)
        if self._configurator.follow(reading.screen, reading.windows.natural_size):
            reading = self.reader.read(pixels=pixels, spare=spare)
        self._latest = reading
        return reading

    def _require_same(self, reading: Reading) -> None:
        """Raise NotSent if the screen has locked, turned, or got a dialog or a keyboard since this reading."""
        try:
            has_changed = self.reader.has_changed(reading.windows)
        except NoAnswer as failure:
            raise NotSent(str(failure)) from None
        if has_changed:
            raise NotSent("its screen keeps changing")

    def _tap_if_same(self, reading: Reading, tap: actions.Tap) -> None:
        self._require_same(reading)
        self._touch.perform(tap)

    def _forget_toast(self) -> None:
        self.automator.insist(lambda: self.automator.ask(("clearLastToast",)))

    def _send(self, action: Action) -> None:
        match action:
            case actions.SetText():
                self._text.perform(action)
            case _ if isinstance(action, actions.AppAction):
                user = self.link.beside(lambda: current_user(self.link))
                self._forget_toast()
                self.link.user = user.result()
                self._apps.perform(action)
            case actions.Rotate(rotation):
                self._forget_toast()
                self._configurator.rotate(rotation)
            case _:
                self._touch.perform(action)


def _if_it_comes(picture: Callable[[], Pixels]) -> Pixels | None:
    try:
        return picture()
    except NoAnswer:
        return None


def _if_reachable(tidy: Callable[[], None]) -> None:
    """Run a clean-up, unless the device is lost.

    A lost device has no server left to stop, and the backup keeps its settings for the next run.
    """
    with suppress(DeviceError):
        tidy()
