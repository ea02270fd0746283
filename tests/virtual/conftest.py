import os
import socket
import subprocess
import time
from contextlib import ExitStack

import adbutils
import pytest

from replay import virtual


@pytest.fixture(scope="session")
def adb(tmp_path_factory):
    """A client of a real adb server that these tests have to themselves."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    home = str(tmp_path_factory.mktemp("adb-home"))
    environment = {**os.environ, "HOME": home, "ADB_MDNS": "0", "ADB_EMU": "0", "ADB_USB": "0"}
    command = [adbutils.adb_path(), "-P", str(port), "server", "nodaemon"]
    server = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        else:
            pytest.fail("the adb server did not start")
        yield adbutils.AdbClient("127.0.0.1", port)
    finally:
        server.kill()
        server.wait()


@pytest.fixture
def start():
    """Start phones that are closed after the test."""
    with ExitStack() as phones:
        yield lambda spec="phone", **options: phones.enter_context(virtual.start(spec, **options))


@pytest.fixture
def attach(adb):
    """Connect a phone to the adb server, and give its adbutils device."""
    with ExitStack() as connections:

        def connect(phone):
            adb.connect(phone.address)
            connections.callback(adb.disconnect, phone.address)
            return adb.device(phone.address)

        yield connect
