"""However a run ends, and whatever becomes of its output, its verdict stands and its report is written."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from replay.cli.main import main
from replay.results.reader import read_run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs POSIX signals and /dev/full")

LAUNCH = "app: com.example.shop\nsteps:\n  - launch: clear\n"
RUN = [sys.executable, "-m", "replay", "run", "--device", "virtual:phone", "--pixels", "never"]
PYTEST = [sys.executable, "-m", "pytest", "--replay-device", "virtual:phone", "--replay-pixels", "never"]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scenarios").mkdir()
    Path("scenarios/b.yaml").write_text(LAUNCH)


@pytest.mark.parametrize(
    ("command", "signals", "status"),
    [(RUN, ["SIGHUP"], 130), (RUN, ["SIGINT", "SIGINT"], 130), (PYTEST, ["SIGTERM"], 2)],
    ids=["closed terminal", "two Ctrl-Cs", "cancelled pytest"],
)
def test_a_signal_leaves_a_report_of_what_ran_and_what_did_not(command, signals, status):
    Path("scenarios/a.yaml").write_text(f"{LAUNCH}  - wait_for: Never\n    timeout: 300\n")
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            while not any(b'"step"' in path.read_bytes() for path in Path().glob("replay-results/*/tries/*")):
                assert process.poll() is None
                time.sleep(0.05)
            time.sleep(0.5)
            for name in signals:
                process.send_signal(getattr(signal, name))
                time.sleep(0.02)
            assert process.wait(60) == status
        finally:
            process.kill()
    (report,) = Path().glob("replay-results/*/report.html")
    first, second = read_run(report.parent).results
    assert [step.status for step in first.steps] == ["passed", "interrupted"]
    assert (first.status, second.name, second.status) == ("interrupted", "b", "not run")
    assert "scenarios/b.yaml" in second.rerun


@pytest.mark.parametrize("output", ["a reader that left", "a full disk"])
def test_lost_output_changes_no_verdict(output):
    if output == "a full disk":
        writing = os.open("/dev/full", os.O_WRONLY)
    else:
        reading, writing = os.pipe()
        os.close(reading)
    done = subprocess.run(RUN, stdout=writing, stderr=subprocess.PIPE, text=True, timeout=120)
    os.close(writing)
    said = "replay: standard output cannot be written: No space left on device\n" if output == "a full disk" else ""
    assert (done.returncode, done.stderr) == (0, said)
    assert read_run(next(Path("replay-results").glob("2*"))).results[0].status == "passed"


def test_results_that_cannot_be_saved_change_no_verdict(capsys):
    Path("replay-results").write_text("a file, so nothing can be written below it")
    Path("scenarios/c.yaml").write_text(f"{LAUNCH}  - wait_for: Never\n    timeout: 0\n")
    assert main([*RUN[3:], "--json"]) == 1
    printed = capsys.readouterr()
    assert [result["status"] for result in json.loads(printed.out)["results"]] == ["passed", "failed"]
    assert printed.err.count("the saved run is incomplete") == 1
    done = subprocess.run([*PYTEST, "scenarios/b.yaml"], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and "the saved run is incomplete" in done.stdout and "Traceback" not in done.stderr


def test_a_signal_ends_the_mcp_server_while_its_input_is_open():
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})
    command = [sys.executable, "-m", "replay", "mcp", "--device", "virtual:phone"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            print(request, file=process.stdin, flush=True)
            assert "serverInfo" in process.stdout.readline()
            process.terminate()
            assert process.wait(60) == 130
        finally:
            process.kill()
