"""The real Appium server from npm, with our driver over a virtual phone. The long runs are in benchmarks/."""

import shutil
from pathlib import Path

import pytest

from replay import virtual
from replay.base.errors import DeviceError
from replay.cli.main import main
from replay.virtual.checkout import EMAIL, FAR, NEAR
from tests.device.appium.servers import real_appium, why_no_appium
from tests.rig import eventually

REPOSITORY = Path(__file__).parents[3]


def test_the_checkout_that_was_recorded_over_adb_replays_and_a_session_that_times_out_is_trouble(lab, tmp_path_factory):
    if reason := why_no_appium():
        pytest.skip(reason)
    shutil.copytree(REPOSITORY / "snapshots" / "checkout", "snapshots/checkout")
    shutil.copy(REPOSITORY / "scenarios" / "checkout.yaml", lab.write(f"app: {virtual.PACKAGE}", "checkout"))
    phones, home = lab.serve(), tmp_path_factory.mktemp("appium")
    capabilities = f'capabilities.virtualPhones = "http://127.0.0.1:{phones.server_port}"'
    with real_appium(home) as name:
        with pytest.raises(DeviceError, match=r"started no session.*virtualPhones"):
            lab.open(name)
        lab.configure(capabilities, "timeout = 30")
        assert main(["run", "--device", name]) == 0
        assert [order["items"] for order in lab.phone.shop.orders] == [{NEAR: 1, FAR: 1}]
        assert not lab.phone.strays and not phones.sessions
        lab.configure(f"{capabilities}\ncapabilities.newCommandTimeout = 2")
        device = lab.open(name)
        assert eventually(lambda: not phones.sessions)
        with pytest.raises(DeviceError, match="is lost"):
            device.read(pixels=False)
        device.close()
    log = (home / "appium.log").read_text()
    assert "/execute/sync" in log and EMAIL not in log
