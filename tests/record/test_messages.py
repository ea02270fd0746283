"""A message that has passed by the time the screen rests is a part of the step's outcome."""

from dataclasses import replace

import pytest

from replay.playback.player import Player
from replay.scenario.load import load_scenario
from tests.playback.scripted import Control, ScriptedDevice, label
from tests.record.notes import start


class Post(ScriptedDevice):
    """After the touch, a message with no id shows low on the screen, in the readings with these numbers."""

    def __init__(self, message, readings):
        super().__init__(label("Parcels", "title"), Control("Create", "create", on_tap=self._create))
        self._message, self._shown = replace(label(message), shift=1200), readings

    def _create(self):
        page, first = [label("Parcels", "title"), label("Umbrella")], self.readings
        self.on_read = lambda: self.show(*page, *[self._message] * (self.readings - first in self._shown))


def recorded(settings, device):
    session = start(settings, "Create", device=device)
    device._shown = ()
    session.conclude()
    return session.recorder.writer.store.outcome(session.recorder.steps[-1].snapshot), session.recorder.path


@pytest.mark.parametrize("readings", [range(1, 2), range(1, 99)], ids=["gone at rest", "gone at the end"])
def test_a_passing_message_is_written_down_and_checked(settings, readings):
    outcome, path = recorded(settings, Post("Created Umbrella", readings))
    assert [line.text for line in outcome.briefly] == ["Created Umbrella"]
    assert Player(Post("Created Umbrella", range(2, 3)), settings).play(load_scenario(path)).status == "passed"
    assert Player(Post("Created Hat", range(2, 3)), settings).play(load_scenario(path)).status == "failed"


def test_a_notice_to_wait_need_not_show_again(settings):
    assert not recorded(settings, Post("Saving…", range(1, 2)))[0].briefly
