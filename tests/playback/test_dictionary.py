"""The app's strings, read from the phone."""

from dataclasses import replace

import pytest

from replay.playback.player import Player
from replay.scenario.load import load_scenario


@pytest.mark.parametrize(("resource", "problem"), [("sign_in", ""), ("no_such", "is not among the strings")])
def test_a_written_selector_names_a_string_resource(connect, settings, resource, problem):
    path = settings.scenarios / "flow.yaml"
    path.write_text(f"app: com.example.shop\nsteps:\n  - launch\n  - assert_visible: '@string/{resource}'\n")
    failure = Player(connect("translated")[0], replace(settings, timeout=10)).play(load_scenario(path)).failure
    assert problem in failure.message if problem else failure is None
