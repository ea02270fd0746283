"""Fixtures that give a test a device: a virtual phone behind a real adb server that belongs to this process."""

import time
from contextlib import ExitStack
from pathlib import Path

import pytest

# The folders whose tests need no device.
PURE = ("base", "evidence", "screen", "translations")


def eventually(holds, seconds=30):
    """Whether it comes to hold: for what a phone does by itself."""
    give_up = time.monotonic() + seconds
    while not holds() and time.monotonic() < give_up:
        time.sleep(0.01)
    return holds()


@pytest.fixture(scope="session", autouse=True)
def private_host(request, tmp_path_factory):
    """No test reaches the user's own state or adb server. A run of pure tests alone starts no adb."""
    tests = Path(__file__).parent
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REPLAY_STATE_DIR", str(tmp_path_factory.mktemp("replay-state")))
        if not all(any(item.path.is_relative_to(tests / name) for name in PURE) for item in request.session.items):
            request.getfixturevalue("adb_server")
        yield


@pytest.fixture(scope="session")
def adb_server():
    """The private server, which also stands in for the user's own so that no test can reach that."""
    from replay.device.adb.local_server import shared_server

    with shared_server() as private, pytest.MonkeyPatch.context() as patch:
        for name in ("ADB_SERVER_SOCKET", "ANDROID_ADB_SERVER_ADDRESS", "ANDROID_ADB_SERVER_HOST", "ANDROID_SERIAL"):
            patch.delenv(name, raising=False)
        patch.setenv("ANDROID_ADB_SERVER_PORT", str(private.server.address.port))
        for name in ("ADB_MDNS", "ADB_EMU", "ADB_USB"):
            patch.setenv(name, "0")
        yield private


@pytest.fixture
def connect():
    """`device, phone = connect("small+overlay")`, or `connect(a_started_phone)`. Both are closed after the test.

    `steady=False` opens it as the recorder does, `timeouts=` shortens the deadlines, and other keywords go to
    `virtual.start`.
    """
    from replay import virtual
    from replay.device.pool import DevicePool

    with ExitStack() as stack:

        def connect(phone="phone", *, steady=True, timeouts=None, **options):
            name = "virtual:phone"
            if isinstance(phone, str):
                profile = phone.removeprefix("virtual:")
                name, phone = f"virtual:{profile}", virtual.start(profile, **options)
            stack.enter_context(phone)
            pool = stack.enter_context(DevicePool(timeouts=timeouts))
            return pool.attach(phone, name=name, steady=steady), phone

        yield connect


@pytest.fixture
def plug_in(adb_server):
    """`phone = plug_in("tablet")`: a phone that the default adb server lists, as `phone.address`, like a real one."""
    from replay import virtual

    with ExitStack() as stack:

        def plug_in(profile="phone", *, server=adb_server.server, **options):
            phone = stack.enter_context(virtual.start(profile, **options))
            stack.callback(server.disconnect, phone.address)
            server.connect(phone.address)
            return phone

        yield plug_in
