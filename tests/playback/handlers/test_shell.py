"""The steps `shell` and `reverse`, on the simulated phone behind a real adb server."""

from dataclasses import replace

import pytest

from replay.agent.guard import GuardedDevice
from replay.base.errors import BadFile
from replay.device.android.system.commands import Command, UndoJournal
from replay.playback.player import Player
from replay.scenario.load import parse_step


def test_arguments_are_text_and_what_was_changed_is_put_back(on):
    play, phone = on()
    before, awkward = phone.settings, "a b'; echo $(id) > /sdcard/x"
    result, seen = play(
        """
        - shell: settings put global greeting ${text}
        - shell: [settings, put, global, window_animation_scale, "2"]
        - shell: setprop debug.mode on
        - shell: settings put system mine 1
          undo: settings delete system mine
        - {shell: settings get global greeting, into: read}
        - assert_true: {variables: {read: "${text}"}}
        - shell: ls /sdcard/x
        """,
        lambda: phone.settings,
        variables={"text": awkward},
    )
    assert seen[-1]["global"]["greeting"] == awkward and seen[-1]["other"]["debug.mode"] == "on"
    assert (result.status, result.failure.reason) == ("failed", "ls ended with the status 1")
    assert "No such file" in result.failure.seen and phone.settings == before


def test_the_next_run_undoes_the_commands_of_a_killed_one(connect, settings, write, monkeypatch):
    device, phone = connect()
    before, backup = phone.settings, settings.root / "phone.json"
    device._journal = UndoJournal(backup)
    monkeypatch.setenv("TOKEN", "hunter2hunter2")
    steps = """
        - shell: settings put global mode one
        - shell: settings put global mode two
        - {shell: echo, undo: "echo ${env:TOKEN}"}
        """
    monkeypatch.setattr(Command, "undo", lambda command: Command.run(replace(command, words=["echo"])))
    assert Player(device, settings).play(write(steps)).status == "passed"
    assert phone.settings != before and "hunter2" not in backup.with_suffix(".undo").read_text()
    UndoJournal(backup).run_leftovers(device.link)
    assert phone.settings == before and not backup.with_suffix(".undo").exists()


def test_a_command_that_hangs_or_cannot_be_undone_fails_the_test(on):
    play, _ = on()
    result, _ = play("- {shell: logcat, timeout: 0.3}")
    assert (result.status, result.failure.reason) == ("failed", "logcat did not end within 0.3 s")
    result, _ = play("- {shell: echo, undo: ls /sdcard/x}")
    assert (result.status, result.failure.reason) == ("failed", "to undo a `shell` step, ls ended with the status 1")


@pytest.mark.parametrize(
    ("command", "message"),
    [("pm list packages | grep shop", "no pipe"), ("[pm list]", "each of its arguments"), ("echo 'a", "no closing")],
)
def test_a_command_that_would_not_do_what_it_seems_to_is_refused(command, message):
    with pytest.raises(BadFile, match=message):
        parse_step(f"shell: {command}")


def test_an_agents_command_needs_a_yes(connect, settings, write):
    device, phone = connect()
    guarded = GuardedDevice(device, settings.privacy, app=None, allow_risky=False)
    scenario, seen = write("- {shell: settings put global greeting hi, timeout: 20}"), []
    listeners = [guarded.follow, lambda _: seen.append(phone.settings["global"].get("greeting"))]
    assert Player(guarded, settings, listeners=listeners).play(scenario).failure.kind == "NotApproved"
    assert guarded.refused == "shell settings put global greeting hi" and "hi" not in seen
    with guarded.approving([guarded.refused]):
        assert Player(guarded, settings, listeners=listeners).play(scenario).failure is None
    assert "hi" in seen and seen[-1] is None


def test_a_port_leads_to_the_host_until_the_scenario_ends(on, server):
    play, phone = on()
    steps = "- {reverse: 8080, to: '${port}'}\n- reverse: ${port}\n- {reverse: 80, to: '${port}'}"
    result, seen = play(steps, lambda: phone.reverses, variables={"port": str(port := server.server_port)})
    assert seen[1] == {8080: f"tcp:{port}", port: f"tcp:{port}"} and phone.reverses == {}
    assert "refused to open its port 80" in result.failure.reason
