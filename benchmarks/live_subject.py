"""The product's side of ../shared/live, a benchmark of running web and Flutter apps in a browser of a phone's size.

    LIVE_SUBJECT=benchmarks/live_subject.py python ../shared/live/score.py

The benchmark uses `Recording` and `replay`. Both run with the default settings, but for `translations`.
"""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from replay.base.errors import DeviceError
from replay.base.traits import DeviceInfo
from replay.device import actions
from replay.playback.player import Player
from replay.record.fields import focused_field
from replay.record.rest import read_settled
from replay.record.session import RecordingSession
from replay.scenario.load import load_scenario
from replay.scenario.settings import load_settings
from replay.screen import Screen
from replay.screen.hierarchy import parse_hierarchy
from replay.screen.pixels import Pixels

APP = "com.example.live"
_PICK_UP_SECONDS = 0.8
_FOCUS_MILLISECONDS = 300


class BrowserDevice:
    """The benchmark's browser as a `Device`. A tap is lost if `accepts_tap` says no to its point."""

    name = "browser"

    def __init__(self, browser, accepts_tap=None):
        self._browser = browser
        self._accepts_tap = accepts_tap
        profile = browser.profile
        self.traits = DeviceInfo(sdk=34, size=browser.size, density=round(profile.scale * 160), locale=profile.locale)

    def read(self, *, pixels):
        roots, rotation = parse_hierarchy(self._browser.dump(APP))
        screenshot = Pixels.decode(self._browser.screenshot()) if pixels else None
        return Screen(roots, self.traits.size, rotation, screenshot, self.traits.density, package=APP)

    def perform(self, action):
        browser = self._browser
        if isinstance(action, actions.Launch):
            browser.launch()
        elif isinstance(action, actions.Tap):
            if self._accepts_tap is None or self._accepts_tap(action.point):
                browser.stroke(action.point)
        elif isinstance(action, actions.Swipe):
            browser.stroke(action.start, action.end, hold=0, fling=action.fling)
        elif isinstance(action, actions.Drag):
            browser.stroke(action.start, action.end, hold=_PICK_UP_SECONDS)
        elif isinstance(action, actions.PressKey):
            browser.press(action.key)
        elif isinstance(action, actions.SetText):
            self._fill(action)
        else:
            raise DeviceError(f"the browser cannot perform {type(action).__name__}")

    def _fill(self, action):
        if action.node and not action.node.focused:
            self._browser.stroke(action.point or action.node.bounds.centre)
            self._browser.page.wait_for_timeout(_FOCUS_MILLISECONDS)
        self._browser.set_text(action.text)

    def _nothing(self, *_):
        """A page has no crash log and no system settings, and the benchmark closes it."""

    watch = trouble = configure = close = _nothing

    def logcat(self):
        return ""


class Recording:
    """The benchmark's finger, on the session that the studio records with."""

    def __init__(self, browser, path):
        self._session = RecordingSession.start(BrowserDevice(browser), _settings(path), path, APP, overwrite=True)

    def look(self):
        """A person waits for the page to rest before touching it."""
        read_settled(self._session.device, self._session.recorder.settings)
        return self._session.look()

    def tap(self, point):
        self._session.act(actions.Tap(point), self.look())

    def swipe(self, start, end):
        self._session.act(actions.Swipe(start, end, fling=False), self.look())

    def press(self, key):
        self._session.act(actions.PressKey(key), self.look())

    def type(self, text, *, enter):
        screen = self.look()
        self._session.type(focused_field(screen), text, screen, enter=enter)

    def finish(self):
        """The environment that a replay needs."""
        self._session.conclude()
        return {name: value or "" for name, value in self._session.recorder.variables.items()}


def replay(browser, path, accepts_tap):
    """Why the replay failed, on one line; empty if it passed."""
    failure = Player(BrowserDevice(browser, accepts_tap), _settings(path)).play(load_scenario(path)).failure
    return " ".join(failure.message.partition(": ")[2].split()) if failure else ""


def _settings(scenario):
    """Of the apps, only Django's admin has catalogues."""
    django = Path(find_spec("django").origin).parent
    parts = ("conf", "contrib/admin", "contrib/auth")
    catalogues = (django / part / "locale" / language for part in parts for language in ("en", "de", "ar"))
    return replace(load_settings(scenario.parent.parent), translations=tuple(catalogues))
