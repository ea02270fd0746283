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


def test_a_recording_starts_with_a_shared_flow_and_replaces_only_steps(record, capsys):
    record.path.parent.mkdir()
    head = "# Ours since May.\napp: com.example.shop\ntags: [smoke]  # nightly too\nsetup: [stop]\n"
    record.path.write_text(f"{head}steps:\n  - launch: clear\n  - tap: Gone\n")
    record.path.with_name("_guest.yaml").write_text("app: com.example.shop\nsteps: [launch, tap: Continue as guest]")
    assert record("--start-with", "_guest", "--overwrite", "--no-confirm", typed=["see Desk Lamp"]) == 0
    assert record.path.read_text() == f"{head}steps:\n  - run: _guest.yaml\n  - assert_visible: Desk Lamp\n"
    assert "These are kept: tags, setup" in capsys.readouterr().out
