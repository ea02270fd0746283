from contextlib import contextmanager
from dataclasses import replace

import pytest

from replay import virtual
from replay.playback.player import Player
from replay.record.events import Notice
from replay.record.live.recording import LiveRecording
from replay.scenario.load import load_scenario
from replay.scenario.settings import load_settings


class Project:
    """An empty project in which one scenario is recorded and replayed."""

    def __init__(self, root, connect):
        self.root = root
        self.settings = replace(load_settings(root), timeout=6)
        self.path = self.settings.scenarios / "flow.yaml"
        self.news = []
        self._connect = connect

    @contextmanager
    def recording(self, phone="phone", *, app=virtual.PACKAGE, **options):
        """Gives `do`, which waits for "ready" and then calls what it is given."""
        self.device, self.phone = self._connect(phone, steady=False, **options)
        self.finger = self.phone.finger
        with LiveRecording.start(self.device, self.settings, self.path, app, listener=self.news.append) as self.live:
            yield self.do
            self.live.wait_until_ready()

    def do(self, gesture, *arguments, **options):
        self.live.wait_until_ready()
        gesture(*arguments, **options)
        self.phone.wait_idle()

    def tap(self, *names):
        for name in names:
            self.do(self.finger.scroll_to, name)
            self.do(self.finger.tap_on, name)

    def replay(self, phone, *, app=None):
        """The phone on which the scenario has passed, with no stray touch."""
        device, phone = self._connect(phone)
        scenario = load_scenario(self.path)
        self.result = Player(device, self.settings).play(replace(scenario, app=app or scenario.app))
        assert not phone.strays
        assert self.result.status == "passed", f"{self.result.failure.message}\n\n{self.path.read_text()}"
        return phone

    @property
    def steps(self):
        return load_scenario(self.path).steps

    @property
    def kinds(self):
        return [step.key for step in self.steps]

    @property
    def titles(self):
        return [step.caption for step in self.steps]

    @property
    def marked(self):
        """The numbers of the steps that need review."""
        return [number for number, step in enumerate(self.steps, 1) if getattr(step, "review", None)]

    @property
    def notices(self):
        return [item.text for item in self.news if isinstance(item, Notice)]


@pytest.fixture
def project(tmp_path, connect):
    (tmp_path / "pyproject.toml").write_text("[tool.android-replay]\n")
    return Project(tmp_path, connect)


@pytest.fixture
def settings(project):
    return replace(project.settings, timeout=0.5, pixels="never")
