"""The review's dialogue, on the proposals of a run in which one button was renamed."""

from dataclasses import replace

import pytest

from replay.playback.loop import actionability
from replay.playback.player import Player
from replay.repairs.proposal import load_proposals
from replay.repairs.proposer import Proposer
from replay.repairs.review import Review
from replay.scenario.load import load_scenario
from replay.scenario.settings import load_settings
from tests.record.notes import Notes, start


class Redesigned(Notes):
    def _first_page(self):
        super()._first_page()
        self.controls[1].id, self.controls[1].text = "show", "Open my notes"


class Restyled(Notes):
    def _first_page(self):
        super()._first_page()
        self.controls[1].id = "show"


@pytest.fixture
def review(tmp_path, monkeypatch):
    """`review("a")` answers the questions with these lines."""
    (tmp_path / "pyproject.toml").write_text("[tool.android-replay]\n")
    settings, run = replace(load_settings(tmp_path), pixels="never", timeout=0.1), tmp_path / "run"
    path = start(settings, "Open notes").recorder.path
    result = Player(Redesigned(), settings, listeners=[Proposer(run, settings)]).play(load_scenario(path))

    def review(*answers):
        lines = iter(answers)
        monkeypatch.setattr("builtins.input", lambda _: next(lines))
        return Review(run, settings, [result], lambda: tmp_path / "report.html")

    review.path = path
    return review


def test_the_list_shows_before_and_after_and_writes_nothing(review, capsys):
    text = review.path.read_text()
    assert review().show() == 0
    shown = capsys.readouterr().out
    assert (
        "- tap: {id: open, text: Open notes}" in shown
        and "+ tap: {id: show, text: Open my notes}" in shown
        and "1 to decide" in shown
    )
    assert review.path.read_text() == text


def test_a_person_views_the_screens_and_accepts(review, monkeypatch, capsys):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    assert review("what?", "v", "A").ask() == 0
    assert opened[0].endswith("report.html#change-1") and "tap: {id: show," in review.path.read_text()
    assert "- [Open notes, Open my notes]" in (review.path.parents[1] / "wordings.yaml").read_text()
    review().ask()
    assert "Nothing is left to decide" in capsys.readouterr().out


def test_a_skipped_change_is_asked_again_and_a_rejected_one_is_not(review, capsys):
    text = review.path.read_text()
    assert (review("s").ask(), review("r").ask(), review().show()) == (0, 0, 0)
    assert "(rejected)" in capsys.readouterr().out and review.path.read_text() == text


def test_a_written_part_of_an_outcome_is_kept_though_it_has_gone_by_the_time_the_screen_rests(tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text("[tool.android-replay]\n")
    settings, run = replace(load_settings(tmp_path), pixels="never", timeout=0.1), tmp_path / "run"
    path = start(settings, "Open notes").recorder.path
    path.write_text(path.read_text().replace("expect: {", "expect: {toast: Synced, "))
    exact = actionability.locate
    monkeypatch.setattr(actionability, "locate", lambda *given: replace(exact(*given), drift=True))
    device = Restyled()
    device.around_action = lambda _, carry_out: (carry_out(), setattr(device, "toast", "Synced" * len(device.tapped)))
    listeners = [lambda _: setattr(device, "toast", ""), Proposer(run, settings)]
    assert Player(device, settings, listeners=listeners).play(load_scenario(path)).failure is None
    (proposal,) = load_proposals(run)
    assert proposal.new["target"].startswith("{id: show") and "toast: Synced" in proposal.new["expect"]
