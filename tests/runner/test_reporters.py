import json
from xml.etree import ElementTree

import pytest

from replay.base.errors import UsageError
from replay.reporters import load_reporter
from replay.results import summary
from tests.playback.scripted import Control, label

ROWS = 'data: [item: Tea, item: "<Co\\x01ffee>"]\nsteps: [assert_visible: "${item}"]'
OWN = """
from replay import Reporter

class Tally(Reporter):
    def finish(self, run):
        self.write(" ".join(result.status for result in run.results))
"""


def test_junit_tells_failures_from_device_trouble(run, tmp_path):
    run(ROWS, ["a", "broken"], reporter=[f"junit={tmp_path}/out/junit.xml"])
    suites = ElementTree.parse(tmp_path / "out" / "junit.xml").getroot()
    counts = [[suite.get(key) for key in ("name", "tests", "failures", "errors")] for suite in suites]
    assert counts == [["a", "2", "1", "0"], ["broken", "2", "0", "2"]]
    assert "test.yaml:4: step 1" in suites.find(".//failure").text
    assert {case.get("classname") for case in suites.iter("testcase")} == {"scenarios.test"}
    assert all(float(suite.get("time")) >= 0 for suite in suites)


def test_allure_gets_steps_and_evidence_without_pytest(run, tmp_path):
    run(ROWS, ["a"], reporter=[f"allure={tmp_path}/out"])
    tests = {
        test["status"]: test for path in tmp_path.glob("out/*-result.json") if (test := json.loads(path.read_bytes()))
    }
    assert tests["passed"]["historyId"] != tests["failed"]["historyId"]
    assert tests["failed"]["statusDetails"]["message"].startswith("not found: ")
    (step,) = tests["failed"]["steps"]
    tree = next(attachment for attachment in step["attachments"] if attachment["name"] == "tree")
    assert "Milk" in (tmp_path / "out" / tree["source"]).read_text()


def test_a_users_reporter_is_one_file_in_the_project(run, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "restored-afterwards")
    (tmp_path / "own_tally.py").write_text(OWN)
    run(ROWS, ["a"], reporter=[f"own_tally:Tally={tmp_path}/tally.txt"])
    assert (tmp_path / "tally.txt").read_text() == "passed failed\n"


def test_a_report_that_cannot_be_written_costs_no_other_and_no_verdict(run, tmp_path, capsys):
    runner = run("- assert_visible: Tea", ["a"], reporter=[f"junit={tmp_path}/scenarios", "json"])
    printed = capsys.readouterr()
    assert (runner.exit_status, json.loads(printed.out)["passed"]) == (0, True)
    assert "cannot be written" in printed.err


@pytest.mark.parametrize(
    ("spec", "cause"),
    [("xunit", "one of allure, durations, html"), ("nosuch:X", "No module"), ("json:loads", "not a subclass")],
)
def test_a_bad_reporter_is_named(settings, spec, cause, monkeypatch):
    monkeypatch.syspath_prepend(settings.root)
    with pytest.raises(UsageError, match=cause):
        load_reporter(spec, settings)


def test_every_format_tells_of_an_unchecked_step(run, device, tmp_path):
    device.show(device.leads_to("Next", label("Done")))
    run(
        "- tap: Next\n- assert_visible: Done",
        reporter=[f"{name}={tmp_path}/{name}" for name in ("junit", "json", "allure")],
    )
    junit = ElementTree.parse(tmp_path / "junit")
    assert junit.find(".//property[@name='unchecked']").get("value") == "step 1, tap {text: Next}"
    assert junit.find(".//system-out").text.startswith("Steps: 1 verified, 1 unchecked")
    document = json.loads((tmp_path / "json").read_text())
    assert (document["summary"], document["step_counts"]["unchecked"]) == ("1 passed (1 with unchecked steps)", 1)
    (allure,) = (json.loads(path.read_text()) for path in tmp_path.glob("allure/*-result.json"))
    assert allure["statusDetails"]["message"] == "passed with 1 unchecked step"
    assert (
        allure["steps"][0]["name"].endswith("(unchecked)") and {"name": "tag", "value": "unchecked"} in allure["labels"]
    )


def test_the_step_that_failed_the_test_is_blamed_and_not_one_that_a_retry_got_past(run, device):
    device.show(Control("Load", on_tap=lambda: device.controls.append(label(f"Try {len(device.tapped)}"))))
    (result,) = run("- retry: 1\n  steps: [tap: Load, assert_visible: Try 2]\n- assert_visible: Never").results
    assert [step.status for step in result.steps] == ["unchecked", "failed", "unchecked", "passed", "failed"]
    assert summary.cell_text(result) == "FAILED not found, step 2"
    assert summary.tally(result) == "1 verified, 2 unchecked, 1 failed"


def test_html_with_no_path_is_printed(run, capsys):
    run("- assert_visible: Tea", ["a"], reporter=["html"])
    assert capsys.readouterr().out.startswith("<!doctype html>")
