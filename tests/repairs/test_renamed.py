"""A refused target, from the run that meets it to the review that decides it."""

from pathlib import Path

import pytest

from replay.cli.main import main
from replay.record.session import RecordingSession
from replay.scenario.settings import load_settings
from tests.playback.scripted import label
from tests.record.notes import APP, Notes, tap
from tests.repairs.test_new_steps import Suite


class Picker(Notes):
    button = "Deliver to 12 Elm Road", "place"
    enabled = True

    def _first_page(self):
        text, id = self.button
        frame = [label(words, words.lower()) for words in ("Home", "Offers", "Orders", "Account")]
        self.show(*frame, self.leads_to(text, label("Pick a place", "title"), id=id, enabled=self.enabled))


class One(Suite):
    def __init__(self, *button):
        self.app, self.settings = Picker(), load_settings(Path.cwd())
        self.app.button = button
        tap(RecordingSession.start(self.app, self.settings, self.path("flow"), APP), f"{{id: {button[1]}}}")

    def passes(self, *button):
        self.app.button = button
        return self.run("flow").passed


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text('[tool.android-replay]\npixels = "never"\ntimeout = 0.05\n')
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "written", "other"),
    [
        ("Deliver to Elm Road", "Deliver to Quay Road West", 'text: "Deliver to {any}"', "Collect in store"),
        ("12 Elm Road", "7 Quay Street", "tap: {id: place}", None),
    ],
)
def test_a_label_may_vary_and_keeps_the_words_that_did_not(old, new, written, other):
    suite = One(old, "place")
    assert not suite.passes(new, "place")
    assert main(["review", "--vary", "1"]) == 0 and written in suite.path("flow").read_text()
    assert suite.passes(new, "place") and suite.passes(old, "place") and not Path("wordings.yaml").exists()
    assert not (other and suite.passes(other, "place"))


def test_a_label_that_has_become_a_command_cannot_vary():
    suite = One("Show account", "place")
    assert not suite.passes("Delete account", "place")
    assert main(["review", "--vary", "1"]) == 1


def test_a_control_with_another_id_and_no_label_is_accepted_only_by_its_number(capsys):
    suite = One("", "open_map")
    assert not suite.passes("", "pin")
    assert main(["review", "--accept", "all"]) == 1 and "it has another id" in capsys.readouterr().out
    assert main(["review", "--accept", "1"]) == 0 and suite.passes("", "pin")


@pytest.mark.parametrize("was_enabled", [True, False])
def test_a_disabled_control_is_touched_only_if_it_was_recorded_so(was_enabled, monkeypatch):
    monkeypatch.setattr(Picker, "enabled", was_enabled)
    suite = One("Where to?", "place")
    monkeypatch.setattr(Picker, "enabled", False)
    assert suite.passes("Where to?", "place") != was_enabled
