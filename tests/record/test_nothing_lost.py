"""However a recording ends, every finished step is on disk."""

import io
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from replay.base.errors import BadFile, DeviceError
from replay.cli.main import main
from replay.device.timeouts import Timeouts

RELEASED = Path(__file__).parents[1] / "formats/1"


class Terminal:
    """`replay record` in a process of its own."""

    def __init__(self, project, phone, *options):
        command = [sys.executable, "-m", "replay", "record", "flow", "-d", phone.address, "--app", "com.example.shop"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self.process = subprocess.Popen([*command, "--clear", *options], cwd=project.root, encoding="utf-8", **pipes)

    def until(self, text):
        seen = []
        for line in self.process.stdout:
            seen.append(line)
            if line.strip().startswith(text):
                return
        pytest.fail(f"{text!r} was never printed: {seen}")

    def type(self, line):
        print(line, file=self.process.stdin, flush=True)


@pytest.mark.skipif(os.name == "nt", reason="it sends POSIX signals")
@pytest.mark.parametrize("ending", ["SIGKILL", "SIGINT"])
def test_a_signal_leaves_a_valid_scenario_and_the_next_run_tidies_the_phone(project, plug_in, ending):
    phone = plug_in()
    before, terminal = phone.settings, Terminal(project, phone)
    with terminal.process as process:
        try:
            terminal.until("ready")
            phone.finger.tap_on("guest")
            terminal.until("ready")
            terminal.type("see No such text")
            terminal.until("! not done")
            terminal.type("see Desk Lamp")
            terminal.until("3  assert_visible")
            process.send_signal(getattr(signal, ending))
            process.wait(60)
        finally:
            process.kill()
    assert project.kinds == ["launch", "tap", "assert_visible"]
    assert main(["check", str(project.path)]) == 0
    assert main(["run", str(project.path), "--device", phone.address, "--timeout", "30"]) == 0
    assert phone.settings == before


def test_a_pulled_cable_keeps_the_finished_steps(project):
    with pytest.raises(DeviceError), project.recording(timeouts=Timeouts(recovery=0.3, call=5)):
        project.tap("guest")
        project.live.wait_until_ready()
        project.phone.wire.unplug()
    project.phone.wire.plug()
    assert project.kinds == ["launch", "tap"]


def test_a_full_disk_keeps_the_finished_steps(project, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    with pytest.raises(BadFile, match="No space left"), project.recording():
        project.tap("guest")
        project.live.wait_until_ready()
        monkeypatch.setattr(os, "fsync", full)
        project.tap("add:Desk Lamp")
    monkeypatch.undo()
    assert project.kinds == ["launch", "tap"]
    assert main(["check", str(project.path)]) == 0
    assert not list(project.root.rglob("*.part"))


def test_a_recording_is_never_overwritten_unasked(project, monkeypatch, capsys):
    project.path.parent.mkdir()
    project.path.write_text("mine")
    monkeypatch.chdir(project.root)
    assert main(["record", "flow", "--device", "virtual:phone"]) == 2
    assert "--overwrite" in capsys.readouterr().err and project.path.read_text() == "mine"


def test_undo_takes_back_a_step_and_touches_that_never_reach_getevent_are_pointed_out(project):
    with project.recording():
        project.tap("guest", "add:Desk Lamp")
        assert "Desk Lamp" in project.live.undo()
        project.live.go_on()
        for _ in range(30):
            project.live.wait_until_ready()
        project.phone.launch("shop://cart")
    assert project.kinds == ["launch", "tap"]
    assert any("replay studio" in notice for notice in project.notices)


def test_a_scenario_stays_whole_until_the_recording_that_replaces_it_is_finished(project, plug_in):
    with project.recording():
        project.tap("guest", "add:Desk Lamp")
    old, snapshots = project.path.read_text(), project.settings.snapshots / "flow"
    for ending in ("kill", "done"):
        phone = plug_in()
        terminal = Terminal(project, phone, "--overwrite")
        with terminal.process as process:
            try:
                terminal.until("ready")
                phone.finger.tap_on("guest")
                terminal.until("2  tap")
                assert project.path.read_text() == old and main(["check", str(project.path)]) == 0
                process.kill() if ending == "kill" else terminal.type("done")
                process.wait(60)
            finally:
                process.kill()
    assert project.kinds == ["launch", "tap"] and list(project.path.parent.iterdir()) == [project.path]
    assert main(["check", "--prune", str(project.path)]) == 0 and len(list(snapshots.glob("*.json"))) == 1


@pytest.mark.parametrize("other", ["flow.yml", "renamed.yaml", "../moved-away.txt", "flow.yaml"])
def test_starting_to_record_deletes_no_snapshot(project, monkeypatch, other):
    shutil.copytree(RELEASED / "snapshots/checkout", snapshots := project.settings.snapshots / "flow")
    project.path.parent.mkdir()
    kept = Path(shutil.copy(RELEASED / "scenarios/checkout.yaml", project.path.parent / other))
    before = sorted(snapshots.iterdir()), kept.read_text()
    monkeypatch.chdir(project.root)
    monkeypatch.setattr(sys, "stdin", io.StringIO("done\n"))
    assert main(["record", "flow", "--clear", "--overwrite", "--device", "virtual:phone"]) == 0
    assert (sorted(snapshots.iterdir()), kept.read_text()) == before
