"""The studio's commands without a browser, as the page sends them."""

import os
from dataclasses import replace
from pathlib import Path

import pytest

from replay import Target, virtual
from replay.base.errors import ReplayError, UsageError
from replay.device import actions
from replay.playback.player import Player
from replay.scenario.load import load_scenario
from replay.scenario.settings import load_settings
from replay.scenario.steps import walk
from replay.studio import device_input, forms, masks
from replay.studio.commands import COMMANDS, QUESTIONS, PageRequest
from replay.studio.sentences import sentence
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


def test_every_key_of_every_shipped_step_comes_back_from_its_form_and_each_has_a_sentence():
    for path in (Path(__file__).parents[2] / "scenarios").rglob("*.yaml"):
        for step in walk(load_scenario(path).all_steps):
            fields = {one["key"]: one["value"] for one in forms.step_form(type(step), step)["fields"]}
            assert forms.step_from_form(type(step), fields, step) == step == forms.step_from_form(type(step), {}, step)
            assert sentence(step, {})[0].isupper()


def test_steps_change_places_with_their_comments_and_undo_restores_the_file(client):
    first, second = "  # Why.\n  - tap: A  # Here.\n    optional: true\n", "  - wait_for: B\n"
    client.path.write_text(text := f"steps:\n{first}\n{second}teardown: [stop]\n")
    client.send("swap", index=0)
    assert client.path.read_text() == f"steps:\n{second}\n{first}teardown: [stop]\n"
    client.send("undo")
    assert client.path.read_text() == text
    client.path.write_text("steps: [tap: A, tap: B]\n")
    with pytest.raises(UsageError, match="cannot be moved"):
        client.send("swap", index=0)


def test_undo_brings_back_the_text_that_was_typed_over(client):
    client.tap("search")
    for text in ("tea", ""):
        client.send("type", text=text)
    client.send("undo")
    assert client.steps[-1].text == "tea"


def test_a_secret_is_renamed_or_made_plain_and_goes_into_no_other_step(client, monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    client.tap("password")
    client.send("type", text="made-Up-77")
    client.send("edit", index=1, fields={"type": "${env:WRONG}"})
    assert client.session.recorder.variables == {"WRONG": "made-Up-77"}
    with pytest.raises(UsageError, match="holds a secret"):
        client.send("edit", index=0, fields={"name": "made-Up-77"})
    client.send("edit", index=1, fields={"type": "made-Up-77"})
    assert client.steps[1].text == "made-Up-77"


def test_a_run_takes_every_data_row_and_the_tear_down(client, settings):
    (settings.root / "pyproject.toml").write_text('[tool.android-replay]\npixels = "never"\ntimeout = 0.1\n')
    rows = "data: [{title: Welcome}, {title: Goodbye}]\nteardown: [tap: Open notes]\n"
    client.path.write_text(client.path.read_text() + "  - assert_visible: ${title}\n" + rows)
    client.send("run")
    verdict = client.session.state()["verdict"]
    assert not verdict["green"] and "Failed at step 2" in verdict["results"][1]["text"]
    assert client.device.tapped == ["Open notes"] * 2


def test_no_assertion_is_added_in_a_pause(client):
    client.send("pause", paused=True)
    with pytest.raises(UsageError, match="paused"):
        client.send("assert", kind="text", selector="{id: title}")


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


@pytest.mark.parametrize("password", ["wrong", "password", "1"])
def test_a_common_password_hides_neither_the_app_s_message_nor_its_ids(connect, settings, password):
    device, phone = connect()
    studio = StudioSession(device, replace(settings, pixels="never"))
    studio.begin("flow", virtual.PACKAGE, "clear")
    device_input.act(studio, actions.Tap(phone.where("password").centre))
    device_input.type_text(studio, studio.view.latest, password, enter=False, secret=False)
    device_input.act(studio, actions.Tap(phone.where("sign-in").centre))
    assert "Wrong email or password" in [node.text for node in studio.view.latest.shown.nodes]
    written = studio.state()["scenario"]["text"]
    assert "${env:PASSWORD}" in written and "Wrong email or password" in written and "••••" not in written
    assert studio.scrub("{id: password}") == "{id: password}"


@pytest.mark.parametrize(("typed", "row"), [("lamp", "Desk Lamp"), ("Lamp", "Desk ${env:SECRET_SEARCH}")])
def test_a_field_that_is_made_secret_leaves_earlier_steps_able_to_replay(connect, settings, monkeypatch, typed, row):
    device, phone = connect()
    studio = StudioSession(device, settings)
    studio.begin("flow", virtual.PACKAGE, "clear")
    for name in ("guest", "add:Desk Lamp", "search"):
        device_input.act(studio, actions.Tap(phone.where(name).centre))
    device_input.type_text(studio, studio.view.latest, typed, enter=False, secret=False)
    masks.hide(studio, "secret_fields", Target(id="search"))
    scenario = load_scenario(settings.scenarios / "flow.yaml")
    assert (scenario.steps[2].target.row, scenario.steps[3].text) == (row, "${env:SECRET_SEARCH}")
    monkeypatch.setenv("SECRET_SEARCH", typed)
    assert Player(device, studio.settings).play(scenario).failure is None and phone.cart == {"Desk Lamp": 1}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("into", ["group", "repeat", "retry", "setup", "teardown"])
def test_steps_move_into_a_block_or_a_part_and_back_with_their_comments(client, into, line_end):
    moved = "  # Why.\n  - tap: A  # Here.\n    timeout: 3\n  - wait_for: B\n"
    index, text = (1, f"steps:\n  - stop\n{moved}") if into == "teardown" else (0, f"steps:\n{moved}  - stop\n")
    client.path.write_bytes(text.replace("\n", line_end).encode())
    client.send("move", index=index, last=index + 2, into=into)
    scenario = load_scenario(client.path)
    inner = getattr(scenario, into, None) or scenario.steps[0].steps
    assert [step.key for step in inner] == ["tap", "wait_for"] and len(scenario.steps) == 1 + (
        inner is not getattr(scenario, into, None)
    )
    client.send("unpack", **({"part": into} if hasattr(scenario, into) else {"index": 0}))
    assert client.path.read_bytes().decode() == text.replace("\n", line_end)


def test_steps_that_share_a_line_are_not_moved_and_bad_rows_change_nothing(client):
    client.path.write_text(text := "steps: [stop, launch, stop]\n")
    tables = [["a", "a"], ["1", "2"]], [["", "b"], ["1", "2"]], [["a:b"], ["1"]], [["a"], ["1", "2"]]
    for command, body in (
        ("move", {"index": 0, "last": 1, "into": "group"}),
        *(("edit_data", {"table": one}) for one in tables),
    ):
        with pytest.raises(ReplayError):
            client.send(command, **body)
    assert client.path.read_text() == text


def test_another_scenario_s_secret_keeps_its_name_only_for_the_same_value(client, monkeypatch):
    monkeypatch.setattr(os, "environ", {name: value for name, value in os.environ.items() if "PASSWORD" not in name})

    def name_for(scenario, password):
        client.send("close")
        client.send("begin", name=scenario, app=APP, mode="clear")
        client.tap("password")
        client.send("type", text=password)
        return client.session.recorder.steps[-1].text

    typed = {"right": "s3same-Door", "wrong": "n0t-the-One", "again": "s3same-Door"}
    assert [name_for(*pair) for pair in typed.items()] == ["${env:PASSWORD}", "${env:PASSWORD_2}", "${env:PASSWORD}"]
    client.session = StudioSession(client.device, client.session.settings)
    del os.environ["PASSWORD"], os.environ["PASSWORD_2"]
    assert name_for("tomorrow", "an0ther-Word") == "${env:PASSWORD_3}"
