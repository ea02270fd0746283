"""The studio's commands without a browser, as the page sends them."""

from dataclasses import replace

import pytest

from replay.base.errors import UsageError
from replay.device import actions
from replay.scenario.load import load_scenario
from replay.scenario.settings import load_settings
from replay.studio.commands import COMMANDS, QUESTIONS, PageRequest
from replay.studio.session import StudioSession
from tests.record.notes import APP, Notes


class Client:
    def __init__(self, settings):
        self.device, self.path = Notes(), settings.scenarios / "flow.yaml"
        self.session = StudioSession(self.device, settings)
        self.send("begin", name="flow", app=APP, mode="clear")

    def send(self, command, **body):
        request = PageRequest(self.session, {"frame": self.session.state()["frame"], **body})
        return (COMMANDS | QUESTIONS)[command](request)

    def tap(self, id):
        self.send("gesture", kind="tap", point=list(self.device.centre_of(id)))

    @property
    def steps(self):
        return load_scenario(self.path).steps


@pytest.fixture
def client(settings):
    return Client(replace(settings, pixels="never"))


def test_a_paused_or_closed_scenario_records_nothing(client):
    client.send("pause", paused=True)
    client.tap("open")
    client.send("close")
    client.tap("milk")
    assert (len(client.steps), client.device.notes, client.session.state()["scenario"]) == (1, ["milk"], None)


def test_only_a_step_that_acts_can_be_made_risky(client):
    client.tap("open")
    client.send("assert", kind="text", selector="{id: title}")
    client.send("risky", index=1, risky=True)
    assert client.steps[1].risky and client.steps[1].snapshot
    with pytest.raises(UsageError, match="only a step that acts"):
        client.send("risky", index=2, risky=True)


def test_a_mask_goes_into_the_settings_and_over_the_snapshots(client, settings):
    client.tap("open")
    client.send("hide", list="mask", selector="{id: tip}")
    assert [target.id for target in load_settings(settings.root).privacy.mask] == ["tip"]
    assert "Try folders" not in str(client.send("frame"))


def test_a_tie_is_explained_with_a_selector_for_each_candidate(client):
    refusal = client.send("matches", selector="{role: field}")["refusal"]
    assert refusal["category"] == "ambiguous"
    assert [one["selector"] for one in refusal["candidates"]] == ["{id: search}", "{id: email}", "{id: password}"]


def test_the_wheel_scrolls_without_a_fling(client):
    client.send("gesture", kind="scroll", direction="up", point=[500, 1000])
    swipe = client.device.performed[-1]
    assert isinstance(swipe, actions.Swipe) and not swipe.fling and swipe.start[1] > swipe.end[1]


def test_a_click_on_a_screen_that_has_changed_sends_nothing(client):
    client.device.controls[1].text = "Erase everything"
    with pytest.raises(UsageError, match="changed under the pointer"):
        client.tap("open")
    assert client.device.tapped == []
