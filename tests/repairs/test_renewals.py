"""A changed outcome, from the run that meets it to the review that decides it."""

import pytest

from replay.cli.main import main
from tests.playback.scripted import Control, label
from tests.runner.conftest import (
    device,  # noqa: F401
    run,  # noqa: F401
    settings,  # noqa: F401
    write,  # noqa: F401
)

FIRST = {"heading": "Choose a seat", "driver": "Your driver is Ana", "total": "Total $48.00"}


class Project:
    """Two pages follow each other, and each has an outcome."""

    def __init__(self, run, device, settings):  # noqa: F811
        self._run, self.device, self.settings = run, device, settings
        self.text = "- tap: Seats\n- tap: Summary\n"
        assert self.play(update=True).status == "passed"
        self.path = settings.scenarios / "test.yaml"

    def play(self, *, extra=(), update=False, renew=False, **changes):
        words, device = FIRST | changes, self.device  # noqa: F811
        last = [label("Your trip", "title"), *(label(words[key], key) for key in ("driver", "total")), *extra]
        seats = label(words["heading"], "heading"), device.leads_to("Summary", *last)
        device.show(device.leads_to("Seats", *seats))
        self.text = self.text if update else self.path.read_text().partition("steps:\n")[2]
        return self._run(self.text, update=update, renew=renew).results[0]

    @property
    def outcomes(self):
        return {path.name: path.read_text() for path in self.settings.snapshots.rglob("*.yaml")}


@pytest.fixture
def project(run, device, settings, monkeypatch):  # noqa: F811
    monkeypatch.chdir(settings.root)
    return Project(run, device, settings)


def test_one_run_and_one_review_mend_new_words_and_leave_a_wrong_sum_red(project):
    release, names = {"heading": "Where will you sit?", "driver": "Ana will drive you"}, set(project.outcomes)
    result = project.play(renew=True, total="Total $480.00", **release)
    assert (result.status, [step.status for step in result.steps]) == ("failed", ["failed", "failed"])
    assert main(["review", "--accept", "all"]) == 1
    assert set(project.outcomes) == names, "an outcome keeps its file"
    assert "Where will you sit?" in project.path.read_text() and "Choose a seat" not in project.path.read_text()
    assert project.play(**release).status == "passed"
    assert project.play(total="Total $480.00", **release).failure.seen == '"Total $480.00"'


def test_an_ordinary_run_stops_at_the_first_change_and_proposes_it(project):
    assert len(project.play(heading="Where will you sit?").steps) == 1
    assert main(["review", "--accept", "all"]) == 0
    assert project.play(heading="Where will you sit?").status == "passed"


def test_a_text_may_be_marked_as_varying_and_keeps_its_other_words(project):
    project.play(driver="Your driver is Bo")
    assert main(["review", "--vary", "1"]) == 0
    assert [project.play(driver=one).status for one in ("Your driver is Cy", "No driver")] == ["passed", "failed"]


def test_a_sum_varies_once_a_person_has_said_so(project):
    project.play(total="Total $50.00")
    assert main(["review", "--vary", "1"]) == 0
    assert [project.play(total=one).status for one in ("Total $7.00", "Total €7.00")] == ["passed", "failed"]


def test_a_new_text_is_accepted_only_by_its_number(project):
    warning = [label("Seats are not guaranteed")]
    project.play(extra=warning)
    written = project.outcomes
    assert main(["review", "--accept", "all"]) == 1 and project.outcomes == written
    assert main(["review", "--accept", "1"]) == 0
    assert [project.play(extra=extra).status for extra in (warning, ())] == ["passed", "failed"]


def test_a_second_copy_of_a_line_can_be_accepted_after_an_earlier_run_in_this_process(project):
    again = [label("Your trip")]
    assert [project.play(extra=extra).status for extra in ((), again)] == ["passed", "failed"]
    assert main(["review", "--accept", "1"]) == 0
    assert project.play(extra=again).status == "passed"


def test_a_change_for_one_language_leaves_the_outcome_of_the_others(project):
    written = project.outcomes
    project.play(driver="Ana will drive you", total="Total $50.00")
    assert main(["review", "--accept", "1,2", "--override", "language"]) == 0
    assert project.outcomes.items() > written.items() and len(project.outcomes) == 3
    assert project.play(driver="Ana will drive you", total="Total $50.00").status == "passed"


def test_a_renewing_run_takes_no_risky_step_after_a_change(project):
    project.path.write_text(project.path.read_text().replace("- tap: Summary\n", "- tap: Summary\n  risky: true\n"))
    result = project.play(renew=True, heading="Where will you sit?")
    assert result.steps[-1].failure.kind == "NotApproved" and project.device.tapped[-1] == "Seats"


def test_an_edited_line_decides_and_keeps_its_comment(project, capsys):
    (path,) = (one for one in project.settings.snapshots.rglob("*.yaml") if "$48.00" in one.read_text())
    path.write_text(path.read_text().replace("Total $48.00", "Total $50.00 # The fare went up."))
    failure = project.play().failure
    assert failure.expected.startswith('"Total $50.00" (snapshots/test/') and failure.seen == '"Total $48.00"'
    assert project.play(total="Total $50.00").status == "passed"
    assert main(["check"]) == 0 and "its outcome was edited" in capsys.readouterr().out
    assert main(["check", "--fix"]) == 0 and "$48.00" not in project.path.read_text()
    assert "Total $50.00 # The fare went up." in path.read_text()


def test_a_tap_that_did_nothing_gets_no_proposal(project, capsys):
    project.device.show(Control("Seats"))
    result = project._run(project.path.read_text().partition("steps:\n")[2], renew=True).results[0]
    assert result.failure.reason == "the tap changed nothing"
    assert main(["review", "--list"]) == 0 and "Nothing" in capsys.readouterr().out


def test_a_change_for_one_version_of_the_app_leaves_the_others(project, monkeypatch, capsys):
    project.play(driver="Ana will drive you")
    assert main(["review", "--accept", "1", "--override", "version"]) == 1
    assert "did not tell its version" in capsys.readouterr().out
    monkeypatch.setattr("replay.playback.builds.app_version", lambda *_: "2.1")
    project.play(driver="Ana will drive you")
    assert main(["review", "--accept", "1", "--override", "version"]) == 0
    assert project.play(driver="Ana will drive you").status == "passed"
    monkeypatch.setattr("replay.playback.builds.app_version", lambda *_: "2.0")
    assert [project.play(**words).status for words in ({}, {"driver": "Ana will drive you"})] == ["passed", "failed"]


def test_a_bug_is_not_asked_about_again_in_the_next_run(project, capsys):
    project.play(total="Total $480.00")
    assert main(["review", "--reject", "1"]) == 0
    assert project.play(total="Total $480.00", driver="Ana will drive you").status == "failed"
    assert main(["review", "--list"]) == 0 and "1 to decide" in capsys.readouterr().out


def test_a_text_that_may_be_anything_and_then_goes_does_not_open_the_outcome(project):
    project.play(driver="Unassigned")
    assert main(["review", "--vary", "1"]) == 0
    project.play(driver="")
    assert main(["review", "--vary", "1"]) == 1
    assert main(["review", "--accept", "1"]) == 0
    assert project.play(driver="", extra=[label("Payment failed")]).status == "failed"
