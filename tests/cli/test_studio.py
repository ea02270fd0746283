import json
from contextlib import nullcontext
from urllib.request import Request, urlopen

import pytest

from replay.cli.main import main
from tests.record.notes import APP, Notes


@pytest.fixture
def studio(tmp_path, monkeypatch):
    """Runs the command. Its browser asks for the state once, and then Ctrl-C is pressed."""
    (tmp_path / "pyproject.toml").write_text("[tool.android-replay]\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("replay.cli.connect.open_device", lambda _: nullcontext(Notes()))
    states = []

    def browse(address):
        origin, _, token = address.partition("/?token=")
        headers = {"authorization": f"Bearer {token}", "origin": origin}
        with urlopen(Request(f"{origin}/api/state", b'{"version": -1}', headers)) as answer:
            states.append(json.load(answer))
        raise KeyboardInterrupt

    monkeypatch.setattr("webbrowser.open", browse)
    return lambda *words: (main(["studio", *words]), states and states.pop())


def test_a_scenario_is_started_once_and_opened_afterwards(studio, capsys):
    status, state = studio("flow", "--app", APP, "--clear")
    assert (status, state["paused"], state["scenario"]["path"]) == (0, False, "scenarios/flow.yaml")
    assert studio("flow")[1]["paused"]
    status, state = studio("flow", "--app", APP, "--clear")
    assert (status, state["paused"]) == (0, True), "the first command works again, and replaces nothing"
    assert studio("flow", "--app", "com.example.other")[0] == 2
    assert "flow exists" in capsys.readouterr().err
    assert studio()[1]["scenarios"] == ["flow.yaml"]
