from dataclasses import replace
from textwrap import dedent

import pytest

from replay.playback.player import Player
from replay.scenario.load import load_scenario
from replay.scenario.settings import load_settings
from tests.playback.scripted import APP, ScriptedDevice


@pytest.fixture
def device():
    return ScriptedDevice()


@pytest.fixture
def settings(tmp_path):
    """A scripted device answers at once, and a verdict takes several readings however short the deadline."""
    (tmp_path / "scenarios").mkdir()
    return replace(load_settings(tmp_path), pixels="never", timeout=0.05)


@pytest.fixture
def write(settings):
    def write(text, name="test"):
        path = settings.scenarios / f"{name}.yaml"
        text = dedent(text).strip()
        path.write_text(f"app: {APP}\n{'steps:' if text.startswith('-') else ''}\n{text}\n", encoding="utf-8")
        return load_scenario(path)

    return write


@pytest.fixture
def play(device, settings, write):
    """Play YAML: a list of steps, or a whole file. `using` changes settings. Time is the device's own."""

    def play(text, *, using=None, approver=None, listeners=(), stop=None, **options):
        changed = replace(settings, **(using or {}))
        player = Player(device, changed, approver=approver, listeners=listeners, stop=stop, clock=device.clock)
        return player.play(write(text), **options)

    return play


@pytest.fixture
def on(connect, settings, write):
    """`play, phone = on("small")`. `play` returns the result, and what `watch()` gave after each step."""

    def on(profile="phone", **options):
        device, phone = connect(profile, **options)

        def play(steps, watch=lambda: None, timeout=10, **options):
            seen = []
            listener = lambda event: hasattr(event, "screens") and seen.append(watch())  # noqa: E731
            player = Player(device, replace(settings, timeout=timeout), listeners=[listener])
            result = player.play(replace(write(steps), app="com.example.shop"), **options)
            assert phone.refused == []
            return result, seen

        play.device = device
        return play, phone

    return on
