"""The order of steps, and stopping and resuming."""

import threading

import pytest

from replay.base.errors import DeviceError, UsageError
from replay.playback.events import StepFinished
from tests.playback.scripted import Control, field, label


@pytest.fixture(autouse=True)
def page(device):
    """Buttons A to C, each of which writes its letter on the screen."""
    trail = label("trail", "trail")
    buttons = [
        Control(letter, on_tap=lambda letter=letter: setattr(trail, "text", trail.text + letter)) for letter in "ABC"
    ]
    device.show(trail, *buttons, field("title"))


def statuses(result):
    return [(step.number, step.status) for step in result.steps]


def test_teardown_follows_a_failure_and_does_not_hide_it(device, play):
    result = play("setup: [tap: A]\nsteps: [tap: Missing, tap: B]\nteardown: [tap: C, tap: Gone]")
    assert device.tapped == ["A", "C"]
    assert "Missing" in result.failure.reason


def test_a_failed_teardown_fails_a_passing_scenario(play):
    assert play("steps: [tap: A]\nteardown: [tap: Gone]").status == "failed"


def test_no_teardown_is_tried_on_a_lost_device(device, play):
    def unplug(*_):
        raise DeviceError("gone")

    device.around_action = unplug
    result = play("steps: [tap: A]\nteardown: [tap: C]")
    assert (result.status, len(device.performed)) == ("device trouble", 1)


def test_an_optional_step_is_skipped_only_if_its_target_is_missing(device, play):
    assert statuses(play("- {tap: Missing, optional: true}\n- tap: A")) == [("1", "skipped"), ("2", "unchecked")]
    device.show(Control("Twin"), Control("Twin"))
    assert play("- {tap: Twin, optional: true}").failure.kind == "Ambiguous"


def test_an_optional_group_is_left_out_whole_or_not_at_all(device, play):
    assert play("- {group: [tap: Missing, tap: A], optional: true}\n- tap: B").status == "passed"
    assert device.tapped == ["B"]
    assert play("- {group: [tap: A, tap: Missing], optional: true}").status == "failed"


@pytest.mark.parametrize(
    ("condition", "taken"),
    [
        ("visible: B", True),
        ("visible: Z", False),
        ("not_visible: Z", True),
        ("device: {form: tablet}", False),
        ("device: {language: en, min_sdk: 34}", True),
        ("variables: {plan: free}", True),
        ("variables: {plan: paid}", False),
    ],
)
def test_conditions(device, play, condition, taken):
    assert play(f"- {{tap: A, when: {{{condition}}}}}", variables={"plan": "free"}).status == "passed"
    assert device.tapped == ["A"] * taken


def test_a_repeat_stops_when_its_condition_holds_and_fails_if_it_never_does(device, play):
    assert play("- {repeat: 5, steps: [tap: A], until: {visible: trailAA}}").status == "passed"
    assert device.tapped == ["A", "A"]
    assert "after 2 times" in play("- {repeat: 2, steps: [tap: B], until: {visible: Never}}").failure.reason
    assert device.tapped == ["A", "A", "B", "B"]


def test_a_sub_flow_takes_arguments_and_returns_only_what_it_read(device, play, write):
    write('- tap: "${letter}"\n- {read: {id: trail}, into: seen}', "press")
    result = play(
        """
        - {run: press.yaml, arguments: {letter: B}}
        - {type: "${seen} ${letter}", into: {id: title}}
        """,
        variables={"letter": "A"},
    )
    assert statuses(result) == [("1.1", "unchecked"), ("1.2", "passed"), ("2", "passed")]
    assert device.controls[-1].text == "trailB A"


def test_an_override_applies_on_its_device(device, play):
    play("- {tap: A, overrides: [{device: {language: de}, tap: B}, {device: {language: en}, tap: C}]}")
    assert device.tapped == ["C"]


def test_an_interruption_says_what_comes_next_and_the_run_resumes_there(device, play):
    steps = "- tap: A\n- {repeat: 2, steps: [tap: B]}\n- tap: C"
    stop = threading.Event()

    def interrupt(event):
        if isinstance(event, StepFinished) and event.result.number == "2.1":
            stop.set()

    result = play(steps, listeners=[interrupt], stop=stop)
    assert (result.status, result.next_step) == ("interrupted", "2.2")
    assert play(steps, start=result.next_step).status == "passed"
    assert device.tapped == ["A", "B", "B", "C"]


def test_a_step_interrupted_after_its_action_is_not_offered_again(device, play):
    stop = threading.Event()
    device.around_action = lambda _, carry_out: (carry_out(), stop.set())
    result = play("- tap: A\n- tap: B", stop=stop)
    assert (statuses(result), result.next_step) == ([("1", "interrupted")], "2")


@pytest.mark.parametrize("start", ["0", "3", "1.1", "two", "setup.1", ""])
def test_resuming_at_no_step_is_bad_usage(play, start):
    with pytest.raises(UsageError):
        play("- tap: A\n- tap: B", start=start)
