"""A step that is recorded once, offered to the other scenarios, and accepted in one decision."""

import threading
from pathlib import Path

import pytest

from replay.agent.runs import run_scenario
from replay.cli.main import main
from replay.device import actions
from replay.record.fields import focused_field
from replay.record.session import RecordingSession
from replay.repairs.new_steps import offer
from replay.scenario.load import load_scenario
from replay.scenario.privacy.secrets import RunSecrets
from replay.scenario.settings import load_settings
from tests.playback.scripted import Control, field, label
from tests.record.notes import APP, Notes, tap


class Post(Notes):
    """Its next release has a `phone` field on the parcel's form, or a notice on the way there."""

    phone = notice = False
    extras = ()

    def _first_page(self):
        parcel = Control("Parcel", "parcel", on_tap=self._notice if self.notice else self._form)
        letter = self.leads_to("Letter", *self._frame(), field("stamp"), self._send("Posted"), id="letter")
        self.show(label("Welcome", "title"), parcel, letter)

    def _notice(self):
        self.show(label("Prices have changed", "notice"), Control("Got it", "ok", on_tap=self._form))

    def _frame(self):
        return label("New item", "heading"), label("All fields are needed", "help"), label("Open daily", "hours")

    def _form(self):
        fields = [field("street"), *[field("phone")] * self.phone, *map(field, self.extras)]
        self.show(*self._frame(), *fields, self._send("Booked"), Control("Back", "back", on_tap=self._first_page))

    def _send(self, done):
        def send():
            if any(one.id == "phone" and not one.text for one in self.controls):
                self.controls.append(label("Give a number", "error"))
            else:
                self.show(label(done, "done"))

        return Control("Continue", "send", on_tap=send)


class Suite:
    def __init__(self):
        self.app, self.settings = Post(), load_settings(Path.cwd())
        self.record("first", "parcel", "street")
        self.record("other", "parcel", "street")
        self.record("letter", "letter", "stamp")

    def record(self, name, form, box):
        session = RecordingSession.start(self.app, self.settings, self.path(name), APP)
        tap(session, f"{{id: {form}}}")
        self.type(session, box, name)
        tap(session, "{id: send}")

    def path(self, name):
        return self.settings.scenarios / f"{name}.yaml"

    def type(self, session, box, text):
        session.act(actions.Tap(self.app.centre_of(box)), session.look())
        session.type(focused_field(screen := session.look()), text, screen, enter=False)

    def run(self, name, **options):
        return run_scenario(
            self.app, self.settings, self.path(name), threading.Event(), RunSecrets(), listeners=[], **options
        )

    def record_phone(self):
        session = RecordingSession.open(self.app, self.settings, self.path("first"))
        assert session.resume(3, past_changes=True).status == "passed"
        self.type(session, "phone", "555")

    def keys(self, name):
        return [step.key for step in load_scenario(self.path(name)).steps]


@pytest.fixture
def suite(tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text('[tool.android-replay]\npixels = "never"\ntimeout = 0.05\n')
    monkeypatch.chdir(tmp_path)
    return Suite()


def test_a_new_field_is_recorded_once_and_goes_only_to_the_scenarios_on_its_page(suite, capsys):
    suite.app.phone, letter = True, suite.path("letter").read_text()
    assert not suite.run("other", renew=True).passed
    assert main(["review", "--accept", "all"]) == 1 and "the app stayed on its page" in capsys.readouterr().out
    suite.record_phone()
    assert main(["review", "--offer", "first:4"]) == 0
    assert "2. A new step, for 1 place" in capsys.readouterr().out
    assert main(["review", "--accept", "all"]) == 1 and len(suite.keys("other")) == 4
    assert [main(["review", "--accept", "2"]) for _ in range(2)] == [0, 0]
    assert suite.keys("other") == ["launch", "tap", "type", "type", "tap"]
    assert main(["review", "--list"]) == 0 and "Nothing is left to decide" in capsys.readouterr().out
    assert suite.run("other").passed and suite.path("letter").read_text() == letter
    assert main(["review", "--offer", "first:4"]) == 0 and "No other scenario" in capsys.readouterr().out


def test_a_scenario_can_be_left_out_and_one_that_lacks_the_variable_is_told(suite, capsys):
    suite.app.phone = True
    suite.record_phone()
    for name in ("spared", "second"):
        suite.path(name).write_text(suite.path("other").read_text() + "variables: {number: '1'}\n")
    suite.path("first").write_text(suite.path("first").read_text().replace('"555"', "${number}"))
    suite.run("letter")
    main(["review", "--offer", "first:4"])
    assert "2. A new step, for 2 places" in (said := capsys.readouterr().out) and "needs the variable ${number}" in said
    assert main(["review", "--accept", "2", "--except", "spared"]) == 0
    assert [len(suite.keys(name)) for name in ("second", "spared", "other")] == [5, 4, 4]
    mistakes = "first", "first:9", "first:0", "first:1", "nobody:2"
    assert [main(["review", "--offer", one]) for one in mistakes] == [2] * 5


def test_a_form_is_the_same_page_with_more_fields_around_it(suite):
    suite.app.extras = "search", "sort"
    suite.record("busy", "parcel", "street")
    suite.app.extras, suite.app.phone = (), True
    suite.record_phone()
    found = offer(suite.settings.results, suite.settings, suite.path("first"), range(4, 5))
    assert [one.path for one in found] == ["scenarios/busy.yaml", "scenarios/other.yaml"]


def test_a_new_page_on_the_way_goes_in_after_the_step_that_leads_to_it(suite):
    suite.app.notice = True
    session = RecordingSession.open(suite.app, suite.settings, suite.path("first"))
    assert session.resume(2, past_changes=True).status == "failed", "that is another page"
    session.history.move_to(2)
    session.alignment.regain()
    tap(session, "{id: ok}")
    suite.run("other", renew=True)
    main(["review", "--offer", "first:3"])
    assert main(["review", "--accept", "1,2"]) == 0
    assert suite.run("other").passed and len(suite.keys("letter")) == 4
