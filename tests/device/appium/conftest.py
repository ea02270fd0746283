from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

import pytest

from replay import virtual
from replay.device.appium.endpoint import CLOUDS, CREDENTIALS
from replay.device.pool import DevicePool
from replay.device.timeouts import Timeouts
from replay.playback.player import Player
from replay.scenario.load import load_scenario
from replay.scenario.settings import load_settings
from tests.device.appium.servers import FakeAppium


class Lab:
    """A project in the working folder, and servers for it."""

    def __init__(self, stack):
        self._stack = stack
        self.configure()

    def configure(self, appium="", top=""):
        table = f"[tool.android-replay]\n{top}\n[tool.android-replay.appium]\n{dedent(appium)}\n"
        Path("pyproject.toml").write_text(table, encoding="utf-8")

    def write(self, steps, name="test"):
        path = Path("scenarios", f"{name}.yaml")
        path.parent.mkdir(exist_ok=True)
        text = dedent(steps).strip()
        path.write_text(f"app: {virtual.PACKAGE}\n{'steps:' * text.startswith('-')}\n{text}\n", encoding="utf-8")
        return path

    def serve(self, *specs, **options):
        phones = {spec: self._stack.enter_context(virtual.start(spec)) for spec in specs or ["phone"]}
        self.phone = next(iter(phones.values()))
        self.server = self._stack.enter_context(FakeAppium(phones, **options))
        return self.server

    def open(self, name=None, *, call=15, recovery=15, **options):
        pool = self._stack.enter_context(DevicePool(timeouts=Timeouts(call=call, recovery=recovery)))
        self.device = pool.open(name or self.server.name, **options)
        return self.device

    def play(self, steps, *, timeout=20, pixels="never", watch=lambda: None, **options):
        """On the open device, by default with no screenshots. `seen` is then what `watch()` gave after each step."""
        self.seen = []
        listener = lambda event: hasattr(event, "screens") and self.seen.append(watch())  # noqa: E731
        settings = replace(load_settings(Path()), timeout=timeout, pixels=pixels)
        return Player(self.device, settings, listeners=[listener]).play(load_scenario(self.write(steps)), **options)


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in (*CREDENTIALS, *(name for cloud in CLOUDS for name in cloud.credentials)):
        monkeypatch.delenv(name, raising=False)
    with ExitStack() as stack:
        yield Lab(stack)
