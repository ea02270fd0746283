"""What `--update` adds to a written scenario, and what the scenario then catches."""

import pytest

from replay.scenario.load import load_scenario
from tests.record.notes import Notes
from tests.run.scripted import label
from tests.runner.conftest import run, settings, write  # noqa: F401

OPEN = "- launch\n- tap: Open notes  # the way in"


@pytest.fixture
def device():
    return Notes()


@pytest.fixture
def again(run, settings):  # noqa: F811
    """Run the file as the update has left it."""
    return lambda **options: run((settings.scenarios / "test.yaml").read_text().partition("\n")[2], **options)


def steps_of(runner):
    return load_scenario(runner.results[0].path).steps


def test_a_wrong_turn_passes_before_the_update_and_fails_after_it(run, again, device):  # noqa: F811
    updated = run(OPEN, update=True)
    _, tap = steps_of(updated)
    text = updated.results[0].path.read_text()
    assert tap.snapshot and tap.expect.appears[0].text == "Your notes" and "# the way in" in text
    assert again(update=True, strict=True).exit_status == 0
    assert steps_of(updated)[1] == tap

    device._second_page = lambda: device.show(label("Something went wrong", "error"))
    assert again().results[0].failure.kind == "Unverified"
    assert run(OPEN).exit_status == 0


def test_a_failed_scenario_gains_nothing(run):  # noqa: F811
    _, tap, _ = steps_of(run(f"{OPEN}\n- tap: Missing", update=True))
    assert (tap.snapshot, tap.expect) == (None, None)


def test_a_stated_outcome_stays_as_it_is(run):  # noqa: F811
    _, tap = steps_of(run(f"{OPEN}\n  expect: {{appears: Try folders}}", update=True))
    assert tap.snapshot and [target.text for target in tap.expect.appears] == ["Try folders"]


@pytest.mark.parametrize("rows", ["data: [item: milk, item: eggs]", "variables: {item: milk}"])
def test_an_outcome_is_not_tied_to_one_value(run, again, rows):  # noqa: F811
    run(rows + '\nsteps:\n- launch\n- tap: Open notes\n- tap: "Add ${item}"', update=True)
    assert again(var=[("item", "eggs")]).exit_status == 0


def test_a_sub_flow_whose_callers_end_differently_gets_a_snapshot_and_no_outcome(run, again, write, device):  # noqa: F811
    flow = write("- tap: Go", "_go")
    second = device.leads_to("Go", label("Payment accepted", "done"))
    device._first_page = lambda: device.show(device.leads_to("Go", label("Your basket", "title"), second))
    run("- launch\n- run: _go.yaml\n- run: _go.yaml", update=True)
    (tap,) = load_scenario(flow.path).steps
    assert tap.snapshot and tap.expect is None
