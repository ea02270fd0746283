from dataclasses import replace

import pytest

from replay.base.errors import DeviceError
from replay.base.traits import Configuration
from replay.run.cases import cases_of
from replay.run.fleet import Fleet, exit_status
from tests.run.scripted import ScriptedDevice, label


class Shelf:
    """`broken` cannot be opened, and `loose` drops out at its first reading and then cannot be opened."""

    def __init__(self):
        self.opened = []

    def open(self, name):
        if name == "broken" or (name == "loose" and any(device.name == name for device in self.opened)):
            raise DeviceError(f"{name} is offline")
        device = ScriptedDevice(label("Tea"), label("Milk"))
        device.name = name
        if name == "loose":
            device.on_read = lambda: self.open("broken")
        self.opened.append(device)
        return device


@pytest.fixture
def cases(write, settings):
    return cases_of(write('data: [item: Tea, item: Milk]\nsteps: [assert_visible: "${item}"]'), settings)


def run(cases, devices, **options):
    fleet = Fleet((shelf := Shelf()).open)
    fleet.run(cases, devices, **options)
    assert all(device.closed for device in shelf.opened)
    return fleet.results


def verdicts(results):
    return sorted((result.device, result.variant, result.status) for result in results)


@pytest.mark.parametrize("lost", ["broken", "loose"])
def test_a_lost_device_costs_only_its_own_cases(cases, lost):
    results = run(cases, ["a", lost])
    assert verdicts(results) == [
        ("a", "Milk", "passed"),
        ("a", "Tea", "passed"),
        (lost, "Milk", "device trouble"),
        (lost, "Tea", "device trouble"),
    ]
    assert exit_status(results) == 3


def test_split_cases_each_run_once_on_a_device_that_works(cases):
    results = run(cases, ["broken", "a", "b"], split=True)
    assert sorted((result.variant, result.status) for result in results) == [("Milk", "passed"), ("Tea", "passed")]


def test_no_device_at_all_is_an_error(cases):
    with pytest.raises(DeviceError, match="offline"):
        run(cases, ["broken"])


def test_a_failure_outranks_device_trouble(write, settings):
    assert exit_status(run(cases_of(write("- tap: Coffee"), settings), ["a", "broken"])) == 1


def test_each_row_runs_in_each_configuration_under_a_name_of_its_own(write, settings):
    scenario = write("data: [{a: x, b: 1}, {a: x, b: 2}, {a: y, b: 3}]\nsteps: [launch]")
    matrix = Configuration(), Configuration(dark=True, font_scale=1.3)
    cases = cases_of(scenario, replace(settings, matrix=matrix), {"b": "9"})
    assert [case.variant for case in cases[::2]] == ["row 1", "row 2", "y"]
    assert (cases[5].variant, cases[5].variables) == ("y, font_scale=1.3 dark", {"a": "y", "b": "9"})
