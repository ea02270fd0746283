from dataclasses import replace

import pytest

from replay.base.errors import DeviceError
from replay.base.traits import Configuration
from replay.device.actions import Launch
from replay.playback.cases import cases_of
from tests.playback.scripted import Control, label

ROWS = 'data: [item: Tea, item: Milk]\nsteps: [assert_visible: "${item}"]'


def verdicts(results):
    return sorted((result.device, result.variant, result.status) for result in results)


@pytest.mark.parametrize("lost", ["broken", "loose"])
def test_a_lost_device_costs_only_its_own_cases(run, lost):
    runner = run(ROWS, ["a", lost])
    assert verdicts(runner.results) == [
        ("a", "Milk", "passed"),
        ("a", "Tea", "passed"),
        (lost, "Milk", "device trouble"),
        (lost, "Tea", "device trouble"),
    ]
    assert runner.exit_status == 3


def test_split_cases_each_run_once_on_a_device_that_works(run):
    results = run(ROWS, ["broken", "a", "b"], split=True).results
    assert sorted((result.variant, result.status) for result in results) == [("Milk", "passed"), ("Tea", "passed")]


def test_no_device_at_all_is_an_error(run):
    with pytest.raises(DeviceError, match="offline"):
        run(ROWS, ["broken"])


def test_a_failure_outranks_device_trouble(run):
    assert run("- tap: Coffee", ["a", "broken"]).exit_status == 1


def test_each_row_runs_in_each_configuration_under_a_name_of_its_own(write, settings):
    scenario = write("data: [{a: x, b: 1}, {a: x, b: 2}, {a: y, b: 3}]\nsteps: [launch]")
    matrix = Configuration(), Configuration(dark=True, font_scale=1.3)
    cases = cases_of(scenario, replace(settings, matrix=matrix), {"b": "9"})
    assert [case.variant for case in cases[::2]] == ["row 1", "row 2", "y"]
    assert (cases[5].variant, cases[5].variables) == ("y, font_scale=1.3 dark", {"a": "y", "b": "9"})


@pytest.mark.parametrize("opening", ["- launch", "- press: home\n  expect: nothing\n- launch: clear"])
def test_a_rerun_starts_from_the_launch_and_keeps_the_first_failure(device, run, opening):
    def appear_at_second_launch(action, carry_out):
        if isinstance(action, Launch) and device.performed.count(action) == 2:
            device.show(label("Ready"))

    device.around_action = appear_at_second_launch
    (result,) = run(f"{opening}\n- assert_visible: Ready", reruns=3).results
    assert (result.status, [failure.kind for failure in result.earlier_failures]) == ("passed", ["NotFound"])


@pytest.mark.parametrize(
    "text",
    [
        "- tap: Pay",
        "- launch: keep\n- tap: Pay",
        "- {launch: restart, when: {visible: Welcome}}\n- tap: Pay",
        "- tap: Pay\n- launch",
        "- {tap: Pay, expect: nothing}\n- launch\n- tap: Missing",
        "steps: [tap: Pay]\nteardown: [launch]",
        "steps: [tap: Missing]\nteardown: [launch, tap: Pay]",
    ],
)
def test_there_is_no_rerun_unless_a_fresh_launch_really_ran_first(device, run, text):
    device.show(Control("Pay"))
    (result,) = run(text, reruns=2).results
    assert (result.status, result.earlier_failures, device.tapped) == ("failed", (), ["Pay"])
