import pytest

from replay.cli.main import main
from replay.scenario.load import load_scenario


@pytest.fixture
def record(tmp_path, monkeypatch, plug_in):
    (tmp_path / "pyproject.toml").write_text('[tool.android-replay]\npixels = "never"\ntimeout = 30\n')
    monkeypatch.chdir(tmp_path)

    def record(*options, typed=()):
        lines = iter([*typed, "done"])
        monkeypatch.setattr("replay.record.terminal.read_line", lambda: next(lines))
        return main(["record", "flow", "--device", record.phone.address, *options])

    record.phone, record.path = plug_in(), tmp_path / "scenarios" / "flow.yaml"
    return record


def test_the_app_in_front_is_recorded_and_a_recording_is_resumed_and_confirmed(record, capsys):
    assert record() == 2
    assert "no app is in the foreground" in capsys.readouterr().err
    record.phone.launch()
    record.phone.wait_idle()
    assert record("--clear", typed=["see Continue as guest"]) == 0
    assert record("--after", "1", "--confirm", typed=["gone Desk Lamp"]) == 0
    scenario = load_scenario(record.path)
    assert scenario.app == "com.example.shop"
    assert [step.key for step in scenario.steps] == ["launch", "assert_not_visible", "assert_visible"]
    assert "The recording replays." in capsys.readouterr().out
