"""Scenarios that are skipped, expected to fail, or run on terms of their own."""

import json
from xml.etree import ElementTree

import pytest

from replay.base.errors import BadFile
from replay.playback.cases import cases_of
from replay.results.summary import summary_lines
from tests.playback.scripted import label


def test_a_skipped_scenario_touches_nothing_and_says_why_everywhere(run, device, tmp_path):
    reporters = [f"junit={tmp_path}/junit.xml", f"json={tmp_path}/out.json"]
    runner = run("skip: the search is down\nowner: search\nsteps: [launch]", reporter=reporters)
    assert (runner.exit_status, device.performed) == (0, [])
    assert {"  test: the search is down (search)", "1 skipped"} <= set(summary_lines(runner.results))
    assert ElementTree.parse(tmp_path / "junit.xml").find(".//skipped").get("message") == "the search is down"
    assert json.loads((tmp_path / "out.json").read_text())["passed"]


@pytest.mark.parametrize(
    ("text", "devices", "status", "exit_status"),
    [
        ("xfail: bug 12\nreruns: 2\nsteps: [launch, tap: Missing]", ["a"], "xfailed", 0),
        ("xfail: bug 12\nsteps: [assert_visible: Tea]", ["a"], "passed", 0),
        ("xfail: bug 12\nsteps: [assert_visible: Tea]", ["loose"], "device trouble", 3),
        ("xfail: bug 12\nsteps: [run: missing.yaml]", ["a"], "failed", 2),
        ("tags: [xfail]\nsteps: [tap: Missing]", ["a"], "xfailed", 0),
        ("tags: [skip]\nsteps: [tap: Missing]", ["a"], "skipped", 0),
        ("when: {device: {form: tablet}}\nsteps: [tap: Missing]", ["a"], "skipped", 0),
        ("when: {device: {form: phone}}\nsteps: [tap: Missing]", ["a"], "failed", 1),
        ("variables: {a: b}\nwhen: {variables: {a: c}}\nsteps: [tap: Missing]", ["a"], "skipped", 0),
    ],
)
def test_what_fails_a_run(run, text, devices, status, exit_status):
    runner = run(text, devices)
    (result,) = runner.results
    assert (result.status, runner.exit_status, result.earlier_failures) == (status, exit_status, ())
    assert ("Passed, but expected to fail" in "".join(summary_lines([result]))) == (status == "passed")


@pytest.mark.parametrize("line", ["skip: true", "skip: no", "xfail: False", 'xfail: ""'])
def test_a_reason_is_required(write, line):
    with pytest.raises(BadFile, match="takes the reason"):
        write(f"{line}\nsteps: [launch]")


def test_a_scenario_has_its_own_reruns_and_matrix(run):
    results = run("reruns: 1\nmatrix: [{dark: true}, {font_scale: 2}]\nsteps: [launch, tap: Missing]", reruns=0).results
    assert [(result.variant, len(result.earlier_failures)) for result in results] == [
        ("dark", 1),
        ("font_scale=2.0", 1),
    ]


def test_a_language_that_the_phone_cannot_set_is_skipped_with_the_reason(tmp_path, monkeypatch, capsys):
    from replay.cli.main import main

    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.yaml").write_text("app: com.example.shop\nmatrix: [{}, {language: de}]\nsteps: [launch]")
    assert main(["run", "a.yaml", "-d", "virtual:small"]) == 0
    shown = capsys.readouterr().out
    assert "1 passed, 1 skipped" in shown and "needs Android 13" in shown


def test_a_name_takes_variables_but_no_secrets(run, device, write, settings):
    device.show(label("Tea"))
    text = 'name: Add ${product} as ${user}, ${password} ${x}\nvariables: {user: "${env:PATH}", password: abc}\n'
    (case,) = cases_of(write(text + "data: [product: Tea]\nsteps: [launch]"), settings)
    assert case.name == "Add Tea as ${user}, ${password} ${x}"
    assert run("name: Add ${product}\nsteps: [launch]", var=[("product", "Milk")]).results[0].name == "Add Milk"
