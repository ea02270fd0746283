"""Starting adb servers, with a script in adb's place."""

import os
import socket
import sys
import threading
import time

import pytest

from replay.device.adb import local_server_watchdog
from replay.device.adb.server import find_adb, server_at
from replay.device.failures import Unreachable
from replay.device.specs import Address

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for adb is a shell script")


def script(tmp_path, body):
    path = tmp_path / "adb"
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def test_a_missing_server_of_this_machine_is_started_on_its_port(tmp_path, monkeypatch):
    monkeypatch.setenv("ADBUTILS_ADB_PATH", script(tmp_path, f'echo "$@" >> {tmp_path}/calls'))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = Address(*closed.getsockname())
        with pytest.raises(Unreachable):
            server_at(address).devices()
    assert (tmp_path / "calls").read_text().splitlines() == ["version", f"-P {address.port} start-server"]


@pytest.mark.parametrize("sdk", ["Library/Android/sdk", "Android/Sdk", "AppData/Local/Android/Sdk", "elsewhere"])
def test_the_adb_of_android_studio_is_found(tmp_path, monkeypatch, sdk):
    for name in ("ADBUTILS_ADB_PATH", "ANDROID_HOME"):
        monkeypatch.delenv(name, raising=False)
    places = {"HOME": "", "PATH": "bin", "LOCALAPPDATA": "AppData/Local", "ANDROID_SDK_ROOT": "elsewhere"}
    for name, place in places.items():
        monkeypatch.setenv(name, str(tmp_path / place))
    (tools := tmp_path / sdk / "platform-tools").mkdir(parents=True)
    adb = script(tools, "exit 0")
    assert find_adb(prefer_bundled=False) == adb


def test_the_watchdog_keeps_its_server_off_real_phones_and_ends_it_with_its_input(tmp_path, monkeypatch):
    said = tmp_path / "said"
    adb = script(
        tmp_path, f'echo "$ADB_USB $ADB_EMU $ANDROID_SERIAL$@" > {said}.part; mv {said}.part {said}\nexec sleep 60'
    )
    monkeypatch.setenv("ANDROID_SERIAL", "mine")
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        watchdog = threading.Thread(target=local_server_watchdog.main, args=(adb, "1234"))
        watchdog.start()
        while not said.exists() and watchdog.is_alive():
            time.sleep(0.01)
        assert watchdog.is_alive()
        os.close(writing)
        watchdog.join(30)
    assert not watchdog.is_alive()
    assert said.read_text() == "0 0 -P 1234 server nodaemon\n"
