"""Python tests get the help that scenarios get: snapshots, repairs, shared flows and evidence of a failure."""

from pathlib import Path

import pytest

from replay.cli.main import main
from replay.results.folders import saved_runs
from replay.scenario.load import load_scenario
from tests.plugin.test_suites import (
    phones,  # noqa: F401
    run,  # noqa: F401
)
from tests.runner.builds import Phone


class Redesigned(Phone):
    def _first_page(self):
        super()._first_page()
        self.controls[1].id = "show"


OPENS = """
def test_opens(android):
    android.launch()
    android.tap(Target(id="open"))  # the way in
"""
PAGE_OBJECT = """
class Welcome:
    OPEN = Target(id="open")

def test_opens(android):
    android.launch()
    android.tap(Welcome.OPEN)
"""


@pytest.mark.parametrize("body", [OPENS, PAGE_OBJECT], ids=["inline", "constant"])
def test_a_renamed_control_is_refused_and_offered_as_an_edit_of_the_python_file(run, phones, body):  # noqa: F811
    run(body, "--replay-update").stdout.fnmatch_lines(["test_it.py: attached 1 snapshot"])
    assert main(["check", "--prune"]) == 0
    phones["a"] = Redesigned()
    refused, before = run(body), Path("test_it.py").read_text()
    refused.assert_outcomes(failed=1)
    assert phones["a"].tapped == []
    assert main(["review", "--accept", "all"]) == 0
    assert Path("test_it.py").read_text() == before.replace('"open"', '"show"')
    run(body.replace('"open"', '"show"'), "--replay-strict").assert_outcomes(passed=1)


def test_a_renamed_python_file_is_pointed_out_and_can_keep_its_snapshots(run, phones, pytester, capsys):  # noqa: F811
    run(OPENS, "--replay-update")
    Path("test_it.py").rename("test_notes.py")
    assert main(["check"]) == 0 and "its Python file is gone" in capsys.readouterr().out
    Path("scenarios/_python/test_it.yaml").rename("scenarios/_python/test_notes.yaml")
    assert main(["check", "--fix", "--prune"]) == 0 and "is gone" not in capsys.readouterr().out
    phones["a"] = Redesigned()
    pytester.runpytest_inprocess("--replay-device=a").stdout.fnmatch_lines(["1 change to review*"])


def test_a_selector_that_is_computed_is_left_to_a_person(run, phones, capsys):  # noqa: F811
    body = OPENS.replace('"open"', '"OPEN".lower()')
    run(body, "--replay-update")
    phones["a"] = Redesigned()
    run(body)
    before = Path("test_it.py").read_text()
    capsys.readouterr()
    main(["review", "--accept", "all"])
    assert 'Target(id="show")' in "".join(capsys.readouterr()) and Path("test_it.py").read_text() == before


def test_a_flow_that_is_played_while_recording_stays_shared(run, monkeypatch):  # noqa: F811
    monkeypatch.setenv("LOGIN", "hunter2-hunter2")
    steps = "[launch, {type: '${password}', into: {id: password}}, tap: '${way}']"
    Path("scenarios/_login.yaml").write_text(f"app: com.example.notes\nsteps: {steps}")
    body = """
def test_records(android):
    with android.record("shopping/milk"):
        android.play("scenarios/_login.yaml", way="Open notes", password="hunter2-hunter2")
        android.tap("Add milk")
"""
    run(body).assert_outcomes(passed=1)
    login, tap = load_scenario("scenarios/shopping/milk.yaml").steps
    assert (login.flow, login.arguments) == (Path("../_login.yaml"), {"way": "Open notes", "password": "${env:LOGIN}"})
    assert tap.snapshot and main(["run", "--device", "a", "--strict"]) == 0


def test_a_failed_assert_keeps_a_tree_that_can_be_inspected(run):  # noqa: F811
    run(OPENS + '    assert android.read(Target(id="title")) == "Welcome"').assert_outcomes(failed=1)
    (tree,) = saved_runs(Path("replay-results"))[-1].glob("screens/*.xml")
    assert main(["inspect", str(tree), "--select", "Add milk"]) == 0
