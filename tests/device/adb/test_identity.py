"""One phone is one phone, whatever serials adb has for it."""

import pytest

from replay.device.leases import Busy
from replay.device.pool import DevicePool


@pytest.fixture
def twice(plug_in, adb_server):
    """A phone, and the two serials under which adb lists it."""
    phone = plug_in()
    other = phone.address.replace("127.0.0.1", "localhost")
    adb_server.server.connect(other)
    yield phone, phone.address, other
    adb_server.server.disconnect(other)


def test_a_phone_that_is_listed_twice_is_named_and_leased_once(twice, plug_in):
    _, one, other = twice
    with DevicePool() as pool:
        assert pool.resolve([]) in ([one], [other])
        second = plug_in("tablet")
        assert len(names := pool.resolve(["all"])) == 2 and second.address in names
        pool.open(one)
        with pytest.raises(Busy):
            pool.open(other, wait=0)


def test_settings_that_a_lost_run_left_are_restored_under_another_serial(twice):
    phone, one, other = twice
    before = phone.settings
    with DevicePool() as pool:
        pool.open(one).link.close()
    assert phone.settings != before
    with DevicePool() as pool:
        pool.open(other)
    assert phone.settings == before


def test_emulators_of_one_image_stay_apart(plug_in):
    for phone in (plug_in(), plug_in()):
        system = phone.shop.system
        system.properties |= {"ro.boot.qemu": "1", "ro.serialno": "EMULATOR35X1X4X0"}
        system.config.settings["secure"]["android_id"] = "1"
    with DevicePool() as pool:
        assert len(pool.resolve(["all"])) == 2
