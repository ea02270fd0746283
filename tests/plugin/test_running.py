"""Whole runs of pytest in a fresh project, on virtual phones."""

import json
from xml.etree import ElementTree

from replay.cli.main import main
from replay.results.reader import read_run
from replay.scenario.load import load_scenario

PHONE = "--replay-device=virtual:phone"
MISSING = "app: com.example.shop\nsteps:\n  - launch: clear\n  - tap: Continue as ghost\n    timeout: 0.5\n"
TEXTS = (".xml", ".json", ".jsonl", ".html", ".txt")
HEAD = """
import os
from pathlib import Path

import pytest
from replay import Target

pytestmark = pytest.mark.replay_app("com.example.shop")
"""


def test_a_failure_reaches_the_terminal_junit_and_allure(project):
    (project.path / "scenarios" / "missing.yaml").write_text(MISSING)
    formats = [f"--replay-reporter={name}=ours.{name}" for name in ("json", "junit", "allure", "html", "terminal")]
    result = project.runpytest_subprocess(PHONE, "-n2", "--alluredir=out", "--junitxml=junit.xml", *formats)
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*missing.yaml:4: step 2*", "Scenario*virtual:phone", "missing*FAILED not found*"])
    assert "Continue as ghost" in ElementTree.parse(project.path / "junit.xml").find(".//failure").text

    tests = {test["status"]: test for path in project.path.glob("out/*-result.json") if (test := _json(path))}
    failed = tests["failed"]
    assert [step["status"] for step in failed["steps"]] == ["passed", "failed"]
    assert {"name": "device", "value": "virtual:phone"} in failed["parameters"]
    assert failed["statusDetails"]["message"].startswith("not found: ")
    assert {"actual screen", "tree"} <= {attachment["name"] for attachment in failed["steps"][1]["attachments"]}
    assert "Not found" in {category["name"] for category in _json(project.path / "out" / "categories.json")}
    assert len(list(project.path.glob("replay-results/*/report.html"))) == 1

    ours = _json(project.path / "ours.json")["results"]
    assert [(one["path"], one["status"]) for one in ours] == [
        ("scenarios/missing.yaml", "failed"),
        ("scenarios/opens.yaml", "passed"),
    ]
    assert len(list(project.path.glob("ours.allure/*-result.json"))) == 2
    assert all("missing" in (project.path / f"ours.{name}").read_text() for name in ("junit", "html", "terminal"))


def test_no_device_is_an_error_and_never_green(project):
    result = project.runpytest_subprocess("--replay-device=nothing-of-this-name")
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(['*no device "nothing-of-this-name" is attached*'])


def test_a_rerun_starts_from_the_launch_and_is_reported_as_flaky(project):
    body = """
def test_once(android):
    android.launch("clear")
    first, _ = not Path("tried").exists(), Path("tried").touch()
    android.tap("Continue as ghost" if first else "Continue as guest", timeout=0.5 if first else 10)
"""
    project.makepyfile(test_once=HEAD + body)
    result = project.runpytest_subprocess("test_once.py", PHONE, "--replay-reruns=1")
    result.assert_outcomes(passed=1)
    result.stdout.fnmatch_lines(["*test_once*flaky*", "*Continue as ghost*"])


def test_a_script_records_the_files_that_a_finger_would(project, monkeypatch):
    body = """
def test_record(android):
    with android.record("scripted"):
        android.launch("clear")
        android.type(os.environ["SHOP_PASSWORD"], into=Target(hint="Password"))
        android.hide_keyboard()
        android.tap("Continue as guest")
        android.tap(Target(id="add", row="Desk Lamp"))
        android.assert_text(Target(id="cart_count"), "1")
    android.tap(Target(id="open_cart"))
"""
    monkeypatch.setenv("SHOP_PASSWORD", "correct-horse")
    project.makepyfile(test_record=HEAD + body)
    project.runpytest_subprocess("test_record.py", PHONE).assert_outcomes(passed=1)
    path = project.path / "scenarios" / "scripted.yaml"
    _, typed, _, guest, add, check = load_scenario(path).steps
    assert (typed.text, guest.target.id, add.target.row) == ("${env:SHOP_PASSWORD}", "guest", "Desk Lamp")
    assert guest.snapshot and add.expect.appears[0].text == "1 in cart" and check.equals == "1"
    assert main(["run", str(path), "--device", "virtual:small", "--timeout", "30"]) == 0


def test_the_matrix_varies_one_device_and_puts_its_settings_back(project, plug_in):
    phone = plug_in()
    before = phone.settings
    with (project.path / "pyproject.toml").open("a") as settings:
        settings.write('matrix = [{font_scale = 1.3, dark = true}, {language = "id", rotation = 1}]\n')
    body = """
def test_words(android):
    android.launch("clear")
    assert android.traits.dark == (android.read(Target(id="guest")) == "Continue as guest")
"""
    project.makepyfile(test_words=HEAD + body)
    project.runpytest_subprocess("test_words.py", f"--replay-device={phone.address}").assert_outcomes(passed=2)
    assert (phone.settings, phone.server_running) == (before, False)


def test_a_failed_assert_has_its_line_and_screen_and_shows_no_piece_of_a_secret(project, monkeypatch):
    body = """
def test_token(android):
    token = android.secret(os.environ["TOKEN"])
    android.launch("clear")
    assert [android.read(Target(id="title")), token[:-1]] == ["Sign in", token]
"""
    monkeypatch.setenv("TOKEN", token := "sk9f3Kd72LmQx81ZpR4vT6yB0nW5cHe2")
    test = project.makepyfile(test_token=HEAD + body)
    result = project.runpytest_subprocess(test, PHONE, "--alluredir=out", "--junitxml=junit.xml", "--showlocals")
    result.assert_outcomes(failed=1)
    written = b"".join(path.read_bytes() for path in project.path.rglob("*") if path.suffix in TEXTS)
    assert not [at for at in range(len(token) - 5) if token[at : at + 6] in str(result.stdout) + written.decode()]
    (saved,) = read_run(next(project.path.glob("replay-results/2*"))).tries
    step, line = saved.result.steps[-1], len(test.read_text().splitlines())
    assert (step.status, step.place.path.name, step.place.line) == ("failed", test.name, line)
    assert step.title.startswith("assert [android.read") and "actual" in saved.evidence[-1]["views"]


def _json(path):
    return json.loads(path.read_text(encoding="utf-8"))
