"""Another back end: a module that implements the protocol, and an entry point that names it."""

import json

import pytest

from replay.base.errors import UsageError
from replay.cli.main import main
from replay.device.protocol import native_client, shell_of
from tests.playback.scripted import APP, ScriptedDevice, label


def open_scripted(name):
    device = ScriptedDevice()
    device.name = name
    device.show(device.leads_to("Next", label("Done")))
    return device


@pytest.fixture
def back_end(tmp_path, monkeypatch):
    metadata = tmp_path / "site" / "scripted-1.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Name: scripted\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text(f"[replay.devices]\nscripted = {__name__}:open_scripted\n")
    monkeypatch.syspath_prepend(metadata.parent)
    monkeypatch.chdir(tmp_path)


def test_a_scenario_runs_on_another_back_end(back_end, tmp_path, capsys):
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "scenarios" / "a.yaml").write_text(f"app: {APP}\nsteps:\n- tap: Next\n- assert_visible: Done\n")
    assert main(["run", "--device", "scripted://one", "--pixels", "never"]) == 0
    assert main(["run", "--device", "unknown://one"]) == 2
    assert "does not name a device" in capsys.readouterr().err


def test_the_doctor_only_opens_another_back_end(back_end, capsys):
    assert main(["doctor", "--device", "scripted://one", "--json"]) == 0
    assert [found["check"] for found in json.loads(capsys.readouterr().out)["findings"]] == ["connection"]


@pytest.mark.parametrize(("need", "message"), [(shell_of, "no Android shell"), (native_client, "not driven by")])
def test_what_only_android_has_is_refused_by_name(need, message):
    with pytest.raises(UsageError, match=message):
        need(ScriptedDevice())
