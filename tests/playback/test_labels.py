"""A recorded step whose label has changed, from the recording to the run."""

import pytest

from replay.playback.player import Player
from replay.scenario.load import load_scenario
from replay.scenario.wordings import accept_wording
from tests.playback.scripted import Control
from tests.record.notes import Notes, start


def saying(words, *others):
    class Reworded(Notes):
        def _first_page(self):
            super()._first_page()
            self.controls[1].text = words
            self.controls[:0] = others

    return Reworded()


@pytest.fixture
def flow(settings):
    return start(settings, "Open notes").recorder.path


def test_other_words_touch_nothing_until_the_wording_is_accepted(flow, settings):
    assert "tap: {id: open, text: Open notes}" in flow.read_text()
    device = saying("Show notes")
    assert (
        "has other words now" in Player(device, settings, clock=device.clock).play(load_scenario(flow)).failure.reason
    )
    assert device.tapped == []
    accept_wording(settings, "Open notes", "Show notes")
    result = Player(device, settings, clock=device.clock).play(load_scenario(flow))
    assert (device.tapped, "target" in result.steps[1].drift) == (["Show notes"], False)


def test_a_label_that_is_deleted_from_the_file_is_not_checked(flow, settings):
    flow.write_text(flow.read_text().replace("{id: open, text: Open notes}", "{id: open}"))
    device = saying("Show notes")
    Player(device, settings, clock=device.clock).play(load_scenario(flow))
    assert device.tapped == ["Show notes"]


def test_a_drifted_target_that_is_risky_now_needs_approval_without_the_mark(settings):
    def page(*labels):
        device = Notes()
        device._first_page = lambda: device.show(*(Control(one, f"key_{at}") for at, one in enumerate(labels)))
        return device

    flow = start(settings, "Delete", device=page("Delete", "Help", "Back")).recorder.path
    flow.write_text(flow.read_text().replace("risky: true", "risky: false"))
    device = page("Удалить", "Помощь", "Назад")
    assert (Player(device, settings, clock=device.clock).play(load_scenario(flow)).failure.kind, device.tapped) == (
        "NotApproved",
        [],
    )
