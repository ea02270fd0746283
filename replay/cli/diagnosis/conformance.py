"""The driver's assumptions about Android, each tried on the Settings app. No setting stays changed."""

import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from replay.base.deadline import Deadline
from replay.base.errors import ReplayError
from replay.base.traits import Configuration
from replay.cli.diagnosis.android import (
    REPORT_IT,
    SETTINGS_APP,
    CheckResult,
    Problem,
    has_text,
    result_of,
    short_scroll,
)
from replay.device import actions
from replay.device.adb.anonymous import PROBE_TEXT
from replay.device.adb.outputs import parse_keyguard
from replay.device.android.automator.exposure import server_addresses
from replay.device.android.delivery import no_input_within
from replay.device.android.driver import AndroidDevice
from replay.device.android.logs import LOGCAT, parse_log
from replay.device.android.system.packages import pm
from replay.device.android.touch import DOUBLE_TAP_GAP, pause
from replay.device.android.windows import read_glance
from replay.screen import Node, Screen

_NO_APP = "invalid.replay.conformance"
_NO_PERMISSION = "invalid.replay.NOTHING"
# Of the 0.3 s that Android allows between two taps, the rest goes on injecting them.
_LONGEST_PAUSE = 0.2
_USERS_SDK = 26
_FONT_SCALES = (1.15, 1.3)
# However slow the phone, the scroll is younger than this when Android is asked about it.
_RECENT_SECONDS = 60


class Conformance:
    def __init__(self, device: AndroidDevice, next_moment: Callable[[], None], patience: float = 10.0) -> None:
        """`next_moment` is called before and after each change of the device."""
        self._device = device
        self._link = device.link
        device.reader.lists_in_full = True  # A bundle must hold whole answers for each moment.
        self._next_moment = next_moment
        self._patience = patience

    def results(self) -> Iterator[CheckResult]:
        assumptions = {
            "shell": self._shell,
            "user": self._user,
            "server process": self._server_process,
            "server address": self._server_address,
            "pause on phone": self._pause,
            "lock screen": self._lock_screen,
            "log times": self._log,
            "app rights": self._rights,
            "launch": self._launch,
            "display": self._display,
            "window flags": self._window_flags,
            "glance": self._glance,
            "input history": self._input_history,
            "rotation": self._rotation,
            "font scale": self._font_scale,
            "tap and keyboard": self._keyboard,
            "text": self._text,
            "back key": self._back,
            "stop": self._stop,
        }
        for name, assumption in assumptions.items():
            yield result_of(name, assumption)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        self._next_moment()
        try:
            yield
        finally:
            self._next_moment()

    def _do(self, action: actions.Action) -> None:
        with self._changing():
            self._device.perform(action)

    def _configure(self, configuration: Configuration) -> None:
        with self._changing():
            self._device.configure(configuration, SETTINGS_APP)

    def _at_rest(self, holds: Callable[[Screen], object] = bool) -> Screen:
        """The screen, once two readings are equal and `holds` is true of it; or the last reading, when time is up."""
        deadline, earlier = Deadline(self._patience), None
        while True:
            screen = self._device.read(pixels=False)
            if (holds(screen) and screen.fingerprint == earlier) or (earlier and deadline.passed):
                return screen
            earlier = screen.fingerprint
            time.sleep(min(0.05, deadline.left))

    def _settings(self) -> Screen:
        """The screen at rest. It raises unless Settings is in front, so that no input goes to another app."""
        screen = self._at_rest()
        if screen.package != SETTINGS_APP:
            raise _not_tried("Settings is not in front")
        return screen

    def _shell(self) -> str:
        words = "a  'b' \"c\" $d; *"
        _require(self._link.run("echo", words).text == f"{words}\n", "a quoted word came back changed")
        _require(self._link.run("pidof", _NO_APP).status != 0, "a command that failed gave the status 0")
        return "words arrive as they are, and the exit status comes back"

    def _user(self) -> str:
        if self._device.traits.sdk < _USERS_SDK:
            raise _not_tried("Android 7 does not name the user in front, so the owner is assumed")
        user = self._link.run("am", "get-current-user").text.strip()
        _require(user.isdecimal(), "`am get-current-user` names no user, so the owner's apps would be cleared")
        return f"user {user} is in front"

    def _server_process(self) -> str:
        _require(self._device.automator.process_ids(), "`pgrep` does not find it, so one that hangs cannot be ended")
        return "it can be found, and so ended if it hangs"

    def _server_address(self) -> str:
        addresses = server_addresses(self._link)
        _require(addresses, "`/proc/net/tcp` does not list the server, so an open one would go unnoticed")
        _require(all(address.is_loopback for address in addresses), "the phone's network can reach the server")
        return "it listens on loopback alone"

    def _pause(self) -> str:
        ask = self._device.automator.ask
        [answer] = ask(pause(DOUBLE_TAP_GAP))
        slept = isinstance(answer, dict) and not answer.get("stderr")
        _require(slept, "the server cannot run `sleep`, so a double tap would be too quick")
        # The quickest of each, since the host and the link only ever add time.
        lasts = min(timeit.repeat(lambda: ask(pause(DOUBLE_TAP_GAP)), number=1, repeat=3))
        lasts -= min(timeit.repeat(lambda: ask(("ping",)), number=1, repeat=3))
        if lasts > _LONGEST_PAUSE:
            detail = f"the pause in a double tap takes {lasts * 1000:.0f} ms, so Android may see two single taps"
            raise Problem(detail, "Give the emulator more processor time", "warning")
        return "the server can time a double tap"

    def _lock_screen(self) -> str:
        policy = self._link.run("dumpsys", "window", "policy").text
        keyguard = parse_keyguard(policy)
        understood = "KeyguardServiceDelegate" in policy and not (keyguard.asleep or keyguard.showing)
        _require(understood, "`dumpsys window policy` does not say that the screen is unlocked")
        return "Android says that it is awake and unlocked"

    def _log(self) -> str:
        lines = parse_log(self._link.run(*LOGCAT, "-t", "5").text)
        _require(any(lines), "no line of `logcat -v epoch` was understood, so a crash shows only by its dialog")
        return "a crash can be dated"

    def _rights(self) -> str:
        # Android 15 looks for the app before it checks the right to grant.
        pm(self._link, "grant", SETTINGS_APP, _NO_PERMISSION)
        pm(self._link, "clear", _NO_APP)
        return "`pm grant` and `pm clear` are not forbidden (tried on a permission and an app that do not exist)"

    def _launch(self) -> str:
        self._do(actions.Launch(SETTINGS_APP))
        screen = self._at_rest(has_text)
        _require(screen.package == SETTINGS_APP, f"{screen.package or 'no app'} is reported in front of Settings")
        return f"{screen.activity} is in front"

    def _display(self) -> str:
        screen, traits = self._at_rest(), self._device.traits
        told = self._device.reader.windows().natural_size, screen.density
        _require(told == (traits.size, traits.density), f"`wm` says {traits.size, traits.density}, the windows {told}")
        self._require_picture_of(screen)
        return "`wm`, the windows and the screenshot agree on {} × {}".format(*screen.size)

    def _require_picture_of(self, screen: Screen) -> None:
        picture = self._device.camera.quick()
        if picture and picture.size != screen.size:
            detail = f"the screenshot is {picture.size} and the screen {screen.size}, so it is scaled to fit"
            raise Problem(detail, "Undo `wm size`, if it was used", "warning")

    def _window_flags(self) -> str:
        screen = self._settings()
        centre = screen.bounds.centre
        taker = next((window for window in screen.windows if window.modal or window.takes_touch(centre)), None)
        name = f"a window of {taker.package or 'the system'}" if taker else "no window"
        _require(taker and taker.package == SETTINGS_APP, f"by `dumpsys window`, {name} takes a touch on Settings")
        _require(any(window.focused for window in screen.windows), "no window is reported to have the focus")
        _require(not screen.secure and not screen.keyboard, "a secure window or a keyboard is reported over Settings")
        return f"of {len(screen.windows)} windows, that of Settings takes a touch"

    def _glance(self) -> str:
        self._at_rest()
        windows = self._device.reader.windows()
        glance = read_glance(self._link, windows)
        _require(glance.focus and glance.size, "`dumpsys window` does not name the focus and the size")
        _require(
            glance == windows.glance, "the short and the long `dumpsys window` disagree, so no touch would be sent"
        )
        return "the quick look before a touch agrees with a whole reading"

    def _input_history(self) -> str:
        self._do(short_scroll(self._settings()))
        self._at_rest()
        dump = self._link.run("dumpsys", "input").text
        unlisted = no_input_within(dump, _RECENT_SECONDS)
        _require(not unlisted, "`dumpsys input` omits injected input, so a touch that got no answer may be sent twice")
        if not no_input_within(dump, -1):  # Any list that is understood proves this.
            raise Problem("`dumpsys input` was not understood, so a lost touch ends its test", REPORT_IT, "warning")
        return "Android lists the input that has arrived"

    def _rotation(self) -> str:
        before = self._settings()
        wanted = before.rotation ^ 1
        try:
            self._do(actions.Rotate(wanted))
            screen = self._at_rest(lambda screen: screen.rotation == wanted)
            if screen.rotation != wanted:
                raise _not_tried("Settings does not turn on this device")
            _require(screen.size == before.size[::-1], f"the turned screen is reported as {screen.size}")
            self._require_picture_of(screen)
        finally:
            self._configure(Configuration())
            self._at_rest(lambda screen: screen.rotation == before.rotation)
        return "the tree, the windows and the screenshot turn together"

    def _font_scale(self) -> str:
        other = next(scale for scale in _FONT_SCALES if scale != self._device.traits.font_scale)
        try:
            self._configure(Configuration(font_scale=other))
        finally:
            self._configure(Configuration())
        return "a setting can be changed and read back"

    def _keyboard(self) -> str:
        self._do(actions.Launch(SETTINGS_APP))
        self._at_rest(has_text)
        # Any other row may be a switch, or lead to an account.
        search = next(filter(_is_search_box, self._settings().nodes), None)
        if not search:
            raise _not_tried("Settings has no search box that is known by its id")
        self._do(actions.Tap(search.bounds.centre))
        screen = self._at_rest(lambda screen: screen.keyboard and _search_field(screen))
        _require(_search_field(screen), "a tap on the search box gave no field the focus")
        if not screen.keyboard:
            fix = "Disconnect any hardware keyboard. If a keyboard did show, save a bundle with --bundle and report it"
            raise Problem("the field has the focus, and no keyboard is reported", fix, "warning")
        return "a tap arrives, and the keyboard's place is known"

    def _text(self) -> str:
        if not (field := _search_field(self._at_rest())):
            raise _not_tried("no search box has the focus")
        self._do(actions.SetText(field, PROBE_TEXT))
        typed = _search_field(self._at_rest(lambda screen: (now := _search_field(screen)) and now.text == PROBE_TEXT))
        _require(typed and typed.text == PROBE_TEXT, "the search box does not hold the text that was set")
        return "text in any script arrives, and is read back"

    def _back(self) -> str:
        screen = self._at_rest()
        if not (screen.keyboard and _search_field(screen)):
            raise _not_tried("no keyboard is open")
        self._do(actions.PressKey("back"))
        _require(not self._at_rest(lambda screen: not screen.keyboard).keyboard, "the keyboard is still reported")
        return "it closes the keyboard"

    def _stop(self) -> str:
        # On many phones the search page is another app's, and would outlast Settings.
        with suppress(ReplayError):
            if (screen := self._at_rest()).package != SETTINGS_APP and _is_settings(screen.package):
                self._do(actions.PressKey("back"))
        self._do(actions.Stop(SETTINGS_APP))
        screen = self._at_rest(lambda screen: screen.package != SETTINGS_APP)
        _require(screen.package != SETTINGS_APP, "Settings is still reported in front after `am force-stop`")
        return "a stopped app leaves the front"


def _is_settings(package: str) -> bool:
    return package == SETTINGS_APP or package.endswith(".settings.intelligence")


def _is_search_box(node: Node) -> bool:
    return node.package == SETTINGS_APP and node.visible and node.clickable and "search" in node.id.lower()


def _search_field(screen: Screen) -> Node | None:
    fields = (node for node in screen.nodes if node.focused and node.role == "field" and not node.password)
    return next((node for node in fields if _is_settings(node.package)), None)


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Problem(otherwise, REPORT_IT)


def _not_tried(reason: str) -> Problem:
    return Problem(f"not tried: {reason}", "", "warning")
