"""A password and a PIN go through every recorder, and through both phones of a test, and reach no file or terminal."""

import json
import os
import random
import re
import subprocess
import sys
from contextlib import closing, nullcontext
from pathlib import Path

import pytest

from replay import virtual
from replay.agent.author import Author
from replay.agent.server import build_server
from replay.agent.workspace import Allowances, Workspace
from replay.device import actions
from replay.playback.player import Player
from replay.record.live.recording import LiveRecording
from replay.record.terminal import Transcript
from replay.scenario.load import load_scenario
from replay.scenario.settings import load_settings
from replay.studio import device_input
from replay.studio.session import StudioSession
from tests.agent.client import Agent
from tests.cli.test_no_leak import assert_nothing_leaked, make_secret

LINK = "shop://pad"


@pytest.fixture
def given(tmp_path, monkeypatch, request):
    """A password, its telling pieces and a PIN, in an empty project. Each test has others."""
    choose = random.Random(request.node.name)
    password, pieces = make_secret(3 * choose.randrange(1000))
    pin = "".join(choose.sample("123456789", 4))
    monkeypatch.setattr("replay.virtual.shop.pad.PIN", pin)
    monkeypatch.setattr(os, "environ", {**os.environ, "PASSWORD": password.lower(), "PIN": pin})
    monkeypatch.chdir(tmp_path)
    Path("pyproject.toml").write_text("[tool.android-replay]\n")
    return password.lower(), pieces, pin


def by_finger(device, phone, settings, password, pin):
    path = settings.scenarios / "flow.yaml"
    with LiveRecording.start(device, settings, path, virtual.PACKAGE, listener=Transcript()) as live:
        touches = [lambda: phone.finger.tap_on("password"), lambda: phone.finger.type(password)]
        touches += [lambda: live.session.device.perform(actions.OpenLink(LINK))]
        for touch in (*touches, *(lambda digit=digit: phone.finger.tap_on(f"key-{digit}") for digit in pin)):
            live.wait_until_ready()
            touch()
            phone.wait_idle()
        live.wait_until_ready()
    return ""


def in_the_studio(device, phone, settings, password, pin):
    studio = StudioSession(device, settings)
    studio.begin("flow", virtual.PACKAGE, "clear")
    device_input.act(studio, actions.Tap(phone.where("password").centre))
    device_input.type_text(studio, studio.view.latest, password, enter=False, secret=False)
    device_input.act(studio, actions.OpenLink(LINK))
    for digit in pin:
        device_input.act(studio, actions.Tap(phone.where(f"key-{digit}").centre))
    return json.dumps(studio.state())


def by_an_agent(device, phone, settings, password, pin, *, by_name=False):
    space = Workspace(lambda: nullcontext(device), settings, Allowances(virtual.PACKAGE, ["PASSWORD", "PIN"]))
    with closing(space), Agent().connected(build_server(Author(space))) as agent:
        agent.do("start", name="flow")
        agent.do("act", action="type", target="{id: password}", secret="PASSWORD")
        agent.do("act", action="open_link", value=LINK)
        if by_name:
            agent.do("act", action="type", target="{id: keys}", secret="PIN")
        for digit in "" if by_name else pin:
            agent.do("act", action="tap", target=f'"{digit}"')
        agent.do("save")
    return "\n".join(agent.heard)


def by_an_agent_that_has_only_its_name(*arguments):
    return by_an_agent(*arguments, by_name=True)


def assert_only_variables_are_stored(pieces, pin, outputs):
    steps = load_scenario(Path("scenarios/flow.yaml")).steps
    assert [step.text for step in steps if step.key == "type"] == ["${env:PASSWORD}", "${env:PIN}"]
    assert "tap" not in [step.key for step in steps]
    assert not any(re.search(rf"(?<![\w./-]){pin}(?!\w)", text) for text in (*outputs.values(), *map(repr, steps)))
    assert_nothing_leaked(pieces, outputs)


@pytest.mark.parametrize("record", [by_finger, in_the_studio, by_an_agent, by_an_agent_that_has_only_its_name])
def test_a_recorder_stores_only_variables(record, given, connect, capfd):
    password, pieces, pin = given
    settings = load_settings(Path.cwd())
    shown = record(*connect("phone", steady=record is not by_finger), settings, password, pin)
    assert_only_variables_are_stored(pieces, pin, {"the tester": shown, "the terminal": "".join(capfd.readouterr())})
    if record is not by_finger:  # No finger opened the link, so that recording has a gap.
        device, phone = connect("small")
        result = Player(device, settings).play(load_scenario(settings.scenarios / "flow.yaml"))
        assert result.failure is None and phone.page == "catalog", result.failure.message


TESTS = """
import os, pytest, replay
from replay import Target
from replay.virtual.shop import pad

pad.PIN = os.environ["PIN"]
pytestmark = pytest.mark.replay_app("com.example.shop")

def test_recording(android):
    given, pin = android.secret(os.environ["PASSWORD"]), android.secret(os.environ["PIN"])
    with android.record("flow"):
        android.launch("clear", arguments={"session": given})
        android.type(given, into=Target(id="password"))
        android.open_link(f"shop://pad?from={given}")
        for digit in pin:
            android.tap(digit)

@pytest.mark.parametrize("api_token", [os.environ["PASSWORD"][::-1]])
def test_two_phones(android, api_token):
    print(api_token)
    with replay.connect("virtual:tablet") as friend:
        theirs, ours = friend.secret(os.environ["THEIRS"]), android.secret(os.environ["OURS"])
        for phone, code in ((android, theirs), (friend, ours)):
            phone.launch("clear", arguments={"guest": "true"})
            phone.type(code, into=Target(id="search"))
        with pytest.raises(replay.NotFound):
            friend.tap(f"Joined with {ours}", timeout=0)
        android.assert_visible(f"Joined with {theirs}", timeout=0)
"""


def test_a_script_and_both_of_its_phones(given):
    _, pieces, pin = given
    (theirs, their_pieces), (ours, our_pieces) = make_secret(9), make_secret(12)
    Path("test_it.py").write_text(TESTS)
    options = ["--replay-device=virtual:phone", "--replay-video=always", "--alluredir=allure", "--junitxml=junit.xml"]
    environment = {**os.environ, "THEIRS": theirs, "OURS": ours}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-v", *options], capture_output=True, text=True, env=environment
    )
    assert "1 failed, 1 passed" in done.stdout and "Joined with ••••" in done.stdout, done.stdout
    assert not list(Path().rglob("*.mp4"))
    results = "".join(path.read_text() for path in (*Path().rglob("*.jsonl"), *Path().glob("allure/*.json")))
    assert not re.search(r'tap \{text: \\?"\d', results)
    assert_only_variables_are_stored(
        pieces | their_pieces | our_pieces, pin, {"the terminal": done.stdout + done.stderr}
    )
