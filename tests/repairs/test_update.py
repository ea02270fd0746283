"""What `--update` adds to a written scenario, and what the scenario then catches."""

import time

import pytest

from replay.cli.main import main
from replay.scenario.load import load_scenario
from tests.playback.scripted import Control, label
from tests.record.notes import Notes
from tests.runner.conftest import (
    run,  # noqa: F401
    settings,  # noqa: F401
    write,  # noqa: F401
)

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


def test_a_screen_that_the_app_only_passes_is_not_learnt(run, device, monkeypatch):  # noqa: F811
    monkeypatch.setattr("replay.repairs.learner._REST_SECONDS", 0)
    confirmed = []

    def confirm():
        device.show(label("Payment", "title"))
        confirmed.append(device.readings)

    def go_on():
        if confirmed and device.readings == confirmed[0] + 8:
            device.show(label("Thank you", "title"), device.leads_to("Done", label("Shop", "title")))

    device.show(label("Confirm your order", "question"), Control("Confirm", on_tap=confirm))
    device.on_read = go_on
    confirming, done = steps_of(run("- {tap: Confirm, timeout: 60}\n- {tap: Done, timeout: 60}", update=True))
    assert [step.expect.appears[0].text for step in (confirming, done)] == ["Thank you", "Shop"]


def test_what_the_next_step_waits_long_for_is_not_this_steps_outcome(run, device):  # noqa: F811
    tapped = []
    device.show(Control("Play", on_tap=lambda: (tapped.append(time.monotonic()), device.show(label("Playing")))))
    device.on_read = lambda: tapped and time.monotonic() > tapped[0] + 1 and device.show(label("The end"))
    play, _ = steps_of(run("- tap: Play\n- {wait_for: The end, timeout: 60}", update=True))
    assert play.expect.appears[0].text == "Playing"


def rename(device, **names):
    """From now on, the first page's button has these."""
    device._first_page = lambda: (Notes._first_page(device), vars(device.controls[1]).update(names))


@pytest.mark.parametrize(("selector", "key"), [("Open notes", "text"), ("{id: open}", "id")])
def test_a_written_target_stays_literal_after_an_update_and_a_review(run, again, device, settings, selector, key):  # noqa: F811
    run(f"- launch\n- tap: {selector}", update=True)
    for name in ("Open my notes", "Open your notes") if key == "text" else ("show", "reveal"):
        rename(device, **{key: name})
        device.tapped.clear()
        refused = again()
        assert (refused.results[0].failure.kind, device.tapped) == ("NotFound", [])
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(settings.root)
            assert main(["review", str(refused.folder), "--accept", "all"]) == 0
        assert getattr(steps_of(refused)[1].target, key) == name
        assert again(strict=True).exit_status == 0


def test_another_amount_is_not_offered_as_a_new_name(run, again, device):  # noqa: F811
    rename(device, text="Pay $36.00")
    run("- launch\n- tap: Pay $36.00", update=True)
    rename(device, text="Pay $45.00")
    refused = again()
    assert refused.exit_status == 1 and not list(refused.folder.glob("proposals/*.json"))


def test_the_outcome_that_an_update_wrote_may_change_its_form_and_a_written_one_may_not(run, again, device):  # noqa: F811
    second_page = device._second_page
    for expect, exit_status in (("", 0), ("\n  expect: {appears: Your notes}", 1)):
        device._second_page = second_page
        _, tap = steps_of(run(OPEN + expect, update=True))
        assert tap.snapshot and tap.expect.appears[0].text == "Your notes"
        device._second_page = lambda: (second_page(), setattr(device.controls[0], "text", "YOUR NOTES"))
        assert again().exit_status == exit_status


def test_a_scenario_with_a_failed_row_gains_nothing(run):  # noqa: F811
    rows = "data: [item: milk, item: tea]\nsteps:\n- launch\n- tap: Open notes\n- tap: Add ${item}"
    updated = run(rows, update=True)
    assert [result.status for result in updated.results] == ["passed", "failed"]
    assert [(step.snapshot, step.expect) for step in steps_of(updated)] == [(None, None)] * 3
