"""Several devices, several workers and several adb servers."""

import subprocess
import sys

from replay.device.adb.local_server import LocalAdbServer

EXCLUSIVE = """
import os
import time
from pathlib import Path

import pytest

@pytest.mark.parametrize("number", range(3))
def test_alone(android, number):
    lock = Path(f"held-{android.device.rpartition(':')[2]}")
    lock.mkdir()
    android.launch("clear", app="com.example.shop")
    time.sleep(0.2)
    lock.rmdir()
"""


def launches(phone):
    return phone.calls["shell:pm"]


def test_a_lease_keeps_workers_and_processes_off_one_device(project, plug_in):
    phone = plug_in()
    project.makepyfile(test_exclusive=EXCLUSIVE)
    command = [sys.executable, "-m", "pytest", "-q", "test_exclusive.py", f"--replay-device={phone.address}"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    runs = [subprocess.Popen([*command, *more], **options) for more in (["-n2", "--replay-split"], [])]
    outputs = [run.communicate(timeout=300)[0] for run in runs]
    assert [run.returncode for run in runs] == [0, 0], outputs
    assert (launches(phone), phone.server_running) == (6, False)


def test_devices_of_two_adb_servers_share_the_tests_out(project, plug_in):
    with LocalAdbServer() as other:
        near, far = plug_in(), plug_in("small", server=other.server)
        project.makepyfile(test_exclusive=EXCLUSIVE)
        devices = [f"--replay-device={near.address}", f"--replay-device=adb://{other.server.address}/all"]
        result = project.runpytest_subprocess("test_exclusive.py", "-n2", "--replay-split", *devices)
    result.assert_outcomes(passed=3)
    assert sorted(map(launches, (near, far))) == [1, 2]


def test_one_lost_device_does_not_take_down_the_others(project):
    result = project.runpytest_subprocess("--replay-device=virtual:phone+pin-lock", "--replay-device=virtual:small")
    result.assert_outcomes(passed=1, errors=1)
    result.stdout.fnmatch_lines(["*is locked with a PIN*", "opens*device trouble*passed*"])


def test_n_auto_is_one_worker_for_each_phone(pytester, monkeypatch):
    monkeypatch.delenv("PYTEST_XDIST_AUTO_NUM_WORKERS", raising=False)
    phones = "\n".join(f"p{number} = {{}}" for number in range(37))
    pytester.makepyprojecttoml(f"[tool.android-replay.appium.phones]\n{phones}")
    config = pytester.parseconfig("--replay-device", "appium://lab.invalid#all")
    assert config.hook.pytest_xdist_auto_num_workers(config=config) == 37
