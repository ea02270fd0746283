"""The commands and pytest, with a phone behind Appium."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from replay.cli.main import main

KEY = "k3y-0f-the-cl0ud"
CLOUD = 'capabilities."bstack:options" = {accessKey = "${env:TOKEN}"}'


def told(server):
    return [json.loads(script.partition(": ")[2])["arguments"] for script in server.told]


@pytest.mark.parametrize(
    ("scenario", "reason"),
    [
        ("- launch\n- shell: pm list packages", "test.yaml:4:3: on appium://lab.invalid, `shell` cannot be taken"),
        ("- run: flows/part.yaml", "part.yaml:3:3: on appium://lab.invalid, `kill` cannot be taken"),
        ("- reverse: 8080", "own tunnel"),
        ("- install: test.yaml", "capability `app`"),
        ("- tap: {css: button.pay}", "`css` needs DevTools"),
        ("- launch:\n  arguments: {a: b}", "must name its `activity`"),
        ("- launch\n- stop:\n  when: {device: {min_app_version: 2}}", "app's version"),
        ("matrix: [{dark: true}, {font_scale: 1.3}]\nsteps: [launch]", "cannot set `font_scale`"),
    ],
)
def test_what_appium_cannot_do_is_refused_before_any_session(lab, capsys, monkeypatch, scenario, reason):
    monkeypatch.setattr("replay.device.pool.DevicePool.open", lambda *_, **__: pytest.fail("a device was opened"))
    Path("scenarios/flows").mkdir(parents=True)
    lab.write("- kill", "flows/part")
    assert main(["run", str(lab.write(scenario)), "-d", "virtual:phone", "-d", "appium://lab.invalid"]) == 2
    assert reason in capsys.readouterr().err


def test_a_step_that_is_kept_for_other_runs_is_not_refused(lab):
    path = lab.write("- launch\n- group: [{shell: id}]\n  when: {variables: {lab: own}}")
    assert main(["run", str(path), "-d", lab.serve().name, "--var", "lab=cloud", "--pixels", "never"]) == 0


@pytest.mark.parametrize("shared", [False, True])
def test_a_cloud_is_told_each_name_and_verdict(lab, monkeypatch, capsys, shared):
    monkeypatch.setenv("TOKEN", KEY)
    lab.configure(f"{CLOUD}\nshare_session = {str(shared).lower()}", 'pixels = "never"')
    lab.write("- launch\n- assert_visible: ${env:TOKEN}\n  timeout: 0", "a"), lab.write("- launch", "b")
    server = lab.serve()
    assert main(["run", "-d", server.name]) == 1
    names = list(dict.fromkeys(one["name"] for one in told(server) if "name" in one))
    verdicts = [one["status"] for one in told(server) if "status" in one]
    assert (names, verdicts) == (
        (["a", "a and 1 more"], ["failed"] * 2) if shared else (["a", "b"], ["failed", "passed"])
    )
    assert len(server.capabilities) == 2 - shared and not server.sessions
    saved = b"".join(path.read_bytes() for path in Path("replay-results").rglob("*") if path.is_file())
    assert KEY.encode() not in saved and KEY not in str([capsys.readouterr(), server.told])


def test_pytest_gives_each_test_a_session_unless_a_fixture_shares_the_phone(lab, monkeypatch):
    monkeypatch.setenv("TOKEN", KEY)
    lab.configure(CLOUD, 'pixels = "never"\napp = "com.example.shop"')
    for name, fixture in (("own", "android"), ("shared", "android_module")):
        tests = (f"def test_{name}_{number}({fixture}):\n    {fixture}.launch()\n" for number in (1, 2))
        Path(f"test_{name}.py").write_text("".join(tests))
    server = lab.serve()
    command = [sys.executable, "-m", "pytest", "-rA", "--log-level=DEBUG", "--replay-device", server.name]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0 and KEY not in run.stdout, run.stdout
    assert len(server.capabilities) == 3 and not server.sessions
    assert told(server)[-2:] == [
        {"name": "test_shared.py::test_shared_1 and 1 more"},
        {"status": "passed", "reason": ""},
    ]


@pytest.mark.parametrize("command", ["run", "doctor", "inspect", "studio"])
def test_credentials_in_the_name_are_never_shown(lab, capsys, command):
    lab.write("- shell: id")
    assert main([command, "-d", f"appium+https://user:{KEY}@lab.invalid/wd/hub"]) == 2
    shown = capsys.readouterr()
    assert "REPLAY_APPIUM_KEY" in shown.err and KEY not in str(shown)


def test_the_doctor_names_what_a_server_lacks(lab, capsys):
    server = lab.serve(lacks=["mobile_listWindows", "getLog", "mobile_getUiMode"])
    assert main(["doctor", "-d", server.name, "--json"]) == 0
    findings = json.loads(capsys.readouterr().out)["findings"]
    assert [one["check"] for one in findings if one["status"] != "ok"] == ["windows", "crash log", "commands"]
    assert findings[-1]["detail"].endswith("for `dark_mode`") and len(findings) == 10 and not server.sessions
