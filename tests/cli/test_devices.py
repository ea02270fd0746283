import json

import pytest

from replay import virtual
from replay.cli.main import main


def test_devices_are_listed_with_their_states(plug_in, capsys):
    ready, shut = plug_in("tablet"), plug_in("phone+unauthorized")
    assert main(["devices", "--json"]) == 0
    listed = {device["name"]: device for device in json.loads(capsys.readouterr().out)}
    assert (listed[ready.address]["state"], listed[ready.address]["model"]) == ("device", "virtual tablet")
    assert listed[shut.address]["state"] != "device" and listed[shut.address]["advice"]
    assert main(["devices"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [ready.address, "ready", "virtual", "tablet"] in [line.split() for line in lines]
    assert lines[-1] == f"{shut.address}: {listed[shut.address]['advice']}."


def test_every_virtual_phone_and_fault_is_listed(capsys):
    names = [*(f"virtual:{name}" for name in virtual.PROFILES), *(f"+{name}" for name in virtual.FAULTS)]
    assert main(["devices", "--virtual"]) == 0
    assert set(names) <= {line.partition(" ")[0] for line in capsys.readouterr().out.splitlines()}
    assert main(["devices", "--virtual", "--json"]) == 0
    listed = json.loads(capsys.readouterr().out)
    assert [*listed["phones"], *listed["faults"]] == names


@pytest.mark.parametrize(("words", "cause"), [(["--virtual", "adb://a"], "takes no server"), (["a:1"], "adb://HOST")])
def test_bad_usage_names_its_cause(words, cause, capsys):
    assert main(["devices", *words]) == 2
    assert cause in capsys.readouterr().err
