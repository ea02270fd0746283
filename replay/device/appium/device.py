"""A phone behind Appium, behind the Device protocol. `pool.DevicePool` opens one."""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from babel.core import get_global, parse_locale

from replay.base.deadline import Deadline
from replay.base.errors import DeliveryUnknown, DeviceError, UsageError
from replay.base.text import one_line
from replay.base.traits import Configuration, DeviceInfo, modern_tag
from replay.device import actions
from replay.device.actions import Action, Input, still_applies
from replay.device.android.dialogs import CLOSING_SECONDS, Leftovers, error_dialog
from replay.device.android.system.backup import SettingsBackup
from replay.device.appium.apps import SessionApps
from replay.device.appium.controls import SessionControls
from replay.device.appium.endpoint import Endpoint
from replay.device.appium.failures import SessionLost, Unsupported
from replay.device.appium.input import SessionInput
from replay.device.appium.logs import QUIET_LOG, SessionLog
from replay.device.appium.reader import Reader, is_blacked_out
from replay.device.appium.session import Session
from replay.device.appium.support import why_no_configuration
from replay.device.appium.switches import NIGHT, Switches
from replay.device.appium.windows import UNKNOWN_PROCESS
from replay.device.failures import NoAnswer, NotSent
from replay.device.protocol import ScreenChanged, Trouble
from replay.device.timeouts import Timeouts
from replay.scenario.settings import Appium
from replay.screen import Node, Screen
from replay.screen.pixels import Pixels

_SENDS = 4
_SECONDS_BETWEEN_STARTS = 5.0
# LambdaTest's limit; the other clouds take more.
_LONGEST_REMARK = 255
_BLACK_SCREENSHOT = (
    "the screenshot is black under all of the app's texts, as that of a secure window is. If the app sets "
    "FLAG_SECURE, set `secure_screens = true` in [tool.android-replay.appium]"
)


class AppiumDevice:
    """A phone over Appium. Readings may come from several threads at once; actions come from one."""

    def __init__(
        self,
        endpoint: Endpoint,
        settings: Appium,
        timeouts: Timeouts,
        tell: Callable[[str], None],
        *,
        steady: bool,
        attended: bool,
        backup: Path | None = None,
    ) -> None:
        """`attended` is for the studio and agents, whose next look after a lost session starts a new one."""
        self.name = endpoint.name
        self.session = session = Session(endpoint, timeouts, tell)
        self.log = SessionLog(session)
        self.reader = Reader(session, self.log, black_is_secure=settings.secure_screens)
        self.serves_one_test = bool(endpoint.cloud) and not settings.share_session
        self._input = SessionInput(session, self.reader)
        self._apps = SessionApps(session)
        self._switches = Switches(session, self.reader, SettingsBackup(backup))
        self.controls = SessionControls(session, self._switches, self._apps)
        self._leftovers = Leftovers(closes=steady)
        self._steady = steady
        self._attended = attended
        self._tell = tell
        self._next_start: Deadline | None = None
        """Set once a reading has told its caller that the session is lost."""
        self._latest: Screen | None = None
        self._language: str | None = None
        """The language of the matrix in which the session was started."""
        self._own_language = ""
        self._own_night_mode: str | None = None
        self._own_rotation: int | None = None
        """This and the night mode are what is to be put back; None while the phone has its own."""
        self._rotation: int | None = None
        self._turned_in: str | None = None
        self._tests: list[str] = []
        self._failures: list[str] = []
        self._closing = threading.Lock()
        self._undo = ExitStack()
        self._after_close = self._undo.enter_context(ExitStack())
        for tidy in (self.reader.close, session.end, self._restore):
            self._undo.callback(tidy)
        try:
            self._start(None)
        except BaseException:
            self.close()
            raise

    @property
    def traits(self) -> DeviceInfo:
        return self.reader.traits

    def read(self, *, pixels: bool) -> Screen:
        if self._attended and self._next_start and self._next_start.passed:
            self._revive()
        try:
            screen = self.reader.read(pixels=pixels)
            while self._close_leftover(screen) or self._hold_rotation(screen):
                screen = self.reader.read(pixels=pixels)
        except SessionLost:
            self._next_start = self._next_start or Deadline(0)
            raise
        self._latest = screen
        return screen

    def read_with_spare(self) -> tuple[Screen, Callable[[], Pixels | None]]:
        screen = self.read(pixels=True)
        return screen.with_pixels(None), lambda: screen.pixels

    def screenshot(self, screen: Screen, *, before_touch: bool = True) -> Pixels | None:
        with suppress(NoAnswer):
            return self.reader.pictured(screen, self.reader.picture()).pixels
        return None

    def refusal_hint(self, screen: Screen) -> str:
        return _BLACK_SCREENSHOT if screen.pixels and is_blacked_out(screen.pixels, screen) else ""

    def perform(self, action: Action) -> None:
        chosen_on, self._latest = self._latest, None
        self._leftovers.note(action)
        for _ in range(_SENDS):
            source, waited = self.reader.source_with_no_toast()
            if chosen_on and isinstance(action, Input):
                same = (source.rotation, _outline(source.roots)) == (chosen_on.rotation, _outline(chosen_on.roots))
                if (waited or not same) and not still_applies(action, chosen_on, self.reader.read(pixels=False)):
                    raise ScreenChanged(
                        f"the screen of {self.name} changed just before the action, so nothing was sent"
                    )
            try:
                return self._send(action)
            except NotSent as failure:
                reason = str(failure)
        raise DeviceError(f"nothing could be sent to {self.name}: {reason}")

    def watch(self, package: str) -> None:
        self._leftovers.begin(package)
        self.log.watch(package)

    def trouble(self) -> Trouble | None:
        return self.log.trouble()

    def logcat(self) -> str:
        return self.log.tail()

    def configure(self, configuration: Configuration, package: str) -> None:
        if reason := why_no_configuration(configuration):
            raise UsageError(f"on {self.name}, {reason}")
        self._latest = None
        self._revive()
        language = configuration.language and modern_tag(configuration.language)
        if language != self._language:
            self._change_language(language)
        if configuration.dark is not None:
            self._own_night_mode = self._own_night_mode or self._switches.get(NIGHT)
            self._switches.set(NIGHT, "yes" if configuration.dark else "no")
        elif self._own_night_mode:
            self._switches.set(NIGHT, self._own_night_mode)
            self._own_night_mode = None
        if configuration.rotation is not None:
            self._rotate(configuration.rotation % 4)
        elif self._own_rotation is not None:
            self._rotate(self._own_rotation)
            self._own_rotation = self._rotation = None

    def announce(self, test: str, passed: bool | None, reason: str) -> None:
        """Give the cloud the test's name and verdict. A session that serves several tests fails if any of them has."""
        cloud = self.session.endpoint.cloud
        if not cloud:
            return
        self._tests += [test] * (test not in self._tests)
        if passed is False:
            self._failures.append(f"{test}: {reason}" if self._tests[1:] else reason)
        others = f" and {len(self._tests) - 1} more" * bool(self._tests[1:])
        scripts = [cloud.name_script(_remark(self._tests[0] + others))]
        if passed is not None:
            status = "failed" if self._failures else "passed"
            scripts.append(cloud.verdict_script(status, _remark("; ".join(self._failures))))
        for script in scripts:
            with suppress(DeviceError):  # The dashboard never changes a verdict.
                self.session.script(script)

    def when_closed(self, callback: Callable[[], object]) -> None:
        """Call this after the session has ended."""
        self._after_close.callback(callback)

    def close(self) -> None:
        with self._closing:
            self._undo.close()

    def _start(self, language: str | None) -> None:
        """Start a session in this language. Appium sets a language only then, and for the whole phone."""
        ours = {"appium:disableWindowAnimation": self._steady, "appium:logcatFilterSpecs": QUIET_LOG}
        self.session.start({**ours, **self.session.endpoint.capabilities, **_language_capabilities(language)})
        self.controls.forget()
        self._tests, self._failures = self._tests[-1:], []
        self.reader.prepare()
        self._switches.restore_leftovers()
        self._own_language = self._own_language or self.traits.locale

    def _revive(self) -> None:
        """Start a new session if this one is lost. Never call it within a test: the new one may have another phone."""
        try:
            self.session.insist(lambda: self.session.call("GET", "/appium/settings"))
        except SessionLost as lost:
            self._tell(f"{lost}; starting a new one")
            self._next_start = Deadline(_SECONDS_BETWEEN_STARTS)
            self._start(self._language)
        self._next_start = None

    def _change_language(self, language: str | None) -> None:
        self._restore_look()
        self._language = language
        self._start(wanted := language or self._own_language)
        if self.traits.locale.partition("-")[0] != wanted.partition("-")[0]:
            raise DeviceError(f"{self.name} was asked for the language {wanted}, and has {self.traits.locale}")

    def _restore(self) -> None:
        with suppress(DeviceError):
            self.controls.restore()
            self._restore_look()
        # A cloud cleans its phones itself, and might give the next session another.
        if self._language and not self.session.endpoint.cloud:
            with suppress(DeviceError):
                self._start(self._own_language)

    def _restore_look(self) -> None:
        if self._own_night_mode:
            self._switches.set(NIGHT, self._own_night_mode)
        if self._own_rotation is not None:
            self._turn(self._own_rotation)
        self._own_night_mode = self._own_rotation = self._rotation = None

    def _send(self, action: Action) -> None:
        if isinstance(action, Input):
            self._input.perform(action)
        elif isinstance(action, actions.Rotate):
            self._rotate(action.rotation)
        else:
            self._turned_in = None
            self._apps.perform(action)

    def _rotate(self, rotation: int) -> None:
        if self._own_rotation is None:
            self._own_rotation = self.session.insist(self.reader.source).rotation
        self._rotation, self._turned_in = rotation, None
        self._turn(rotation)

    def _turn(self, rotation: int) -> None:
        """Ask for a rotation. The server's error for an app that does not turn is ignored; the step loop sees that."""
        angles = {"x": 0, "y": 0, "z": rotation * 90}
        with suppress(NoAnswer):
            try:
                self.session.call("POST", "/rotation", angles)
            except Unsupported:  # Appium 3 calls that route deprecated, and its drivers lack this one.
                self.session.call("POST", "/appium/device/rotation", angles)

    def _hold_rotation(self, screen: Screen) -> bool:
        """Set the rotation again if it was undone, and return whether it was.

        Android moves the lock back whenever a launcher forces the screen upright.
        """
        if self._rotation is None or self._rotation == screen.rotation or self._turned_in == screen.activity:
            return False
        self._turned_in = screen.activity
        self._turn(self._rotation)
        return True

    def _close_leftover(self, screen: Screen) -> bool:
        dialog = error_dialog(screen)
        # A dialog about an unknown process may be about the app.
        if not dialog or dialog.is_about(UNKNOWN_PROCESS) or not (button := self._leftovers.next_button(screen)):
            return False
        with suppress(DeliveryUnknown, NotSent):
            self._input.perform(actions.Tap(button.bounds.centre))

        def is_gone() -> bool:
            return _outline(self.session.insist(self.reader.source).roots) != _outline(screen.roots)

        if not Deadline(CLOSING_SECONDS).wait_for(is_gone):
            self._leftovers.end()  # A second tap might land on whatever lies beneath.
        return True


def _outline(roots: Sequence[Node]) -> list[object]:
    """Each root's package and bounds. These change when the screen locks, or gets a dialog or a keyboard."""
    return [(root.package, root.bounds) for root in roots]


def _remark(text: str) -> str:
    return one_line(text)[:_LONGEST_REMARK]


def _language_capabilities(tag: str | None) -> dict[str, str]:
    """The capabilities for a language tag. Appium wants a country too, so a bare language gets its likeliest."""
    if not tag:
        return {}
    language, country, script, *_ = parse_locale(tag, "-")
    likely = get_global("likely_subtags")
    fullest = likely.get(f"{language}_{script}") or likely.get(language) or language
    capabilities = {"language": language, "locale": country or parse_locale(fullest)[1], "localeScript": script}
    return {f"appium:{name}": value for name, value in capabilities.items() if value}
