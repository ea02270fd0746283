"""Variables, conditions, random data, `retry` and `call`."""

import re

import pytest

from replay.results.summary import verdict
from tests.playback.scripted import Control, label

GENERATE = "- {generate: email, into: a}\n- {generate: name, into: b}\n- {generate: number, into: c, length: 4}"


def test_random_data_differs_each_run_and_its_seed_repeats_it(play, monkeypatch):
    first, second = play(GENERATE + "\n- assert_visible: Gone"), play(GENERATE)
    assert first.steps[0].effect != second.steps[0].effect
    assert re.fullmatch(r'c is "[1-9]\d{3}"', first.steps[2].effect)
    monkeypatch.setenv("REPLAY_SEED", re.search(r"REPLAY_SEED=(\d+)", first.failure.message)[1])
    assert [step.effect for step in play(GENERATE).steps] == [step.effect for step in first.steps[:3]]
    assert play(GENERATE, variant="row 2").steps[0].effect != first.steps[0].effect


def test_a_failed_condition_shows_the_values(play):
    failure = play("- assign: {n: 2}\n- increase: n\n- assert_true: {numbers: {n: {at_least: 1, below: 3}}}").failure
    assert failure.seen == 'n is "3"'


def test_what_is_no_number_fails_even_under_a_negation(play):
    failure = play("- assign: {n: $5}\n- assert_true: {none_of: {numbers: {n: {above: 3}}}}").failure
    assert failure.reason == "the variable n is not a number"


def test_a_condition_waits_only_if_asked(play, device):
    device.on_read = lambda: device.readings == 8 and device.show(device.leads_to("Close", label("Home")))
    result = play("- {tap: Close, when: {visible: Close}}\n- {tap: Close, when: {visible: Close, wait: 30}}")
    assert [step.status for step in result.steps] == ["skipped", "unchecked"]


def test_several_matches_are_visible_but_are_never_touched(play, device):
    device.show(Control("Add"), Control("ADD"))
    result = play("- assert_visible: {label: add}\n- tap: {label: add}")
    assert (result.steps[0].effect, result.failure.kind, device.tapped) == ("2 are visible", "Ambiguous", [])


def works_from(device, text, tap):
    return Control(text, on_tap=lambda: len(device.tapped) >= tap and device.show(label("Done")))


@pytest.mark.parametrize(("tap", "expected"), [(1, "unchecked"), (3, "flaky"), (4, "failed")])
def test_retry_is_bounded_and_reported(play, device, tap, expected):
    device.show(works_from(device, "Refresh", tap))
    result = play("- retry: 2\n  steps: [tap: Refresh]\n- assert_visible: Done")
    assert (verdict(result), len(device.tapped)) == (expected, min(tap, 3))


@pytest.mark.parametrize(("text", "mark"), [("Go", ", risky: true"), ("Place order", "")])
def test_retry_never_repeats_a_risky_step(play, device, text, mark):
    device.show(works_from(device, text, 2))
    result = play(f"- retry: 2\n  steps: [{{retry: 2, steps: [{{tap: {text}{mark}}}]}}]")
    assert device.tapped == [text] and "the risky step 1.1.1 has acted" in result.failure.message


def test_a_retry_in_a_teardown_does_not_forgive_the_failure_before_it(play, device):
    device.show(works_from(device, "Refresh", 2))
    result = play("steps: [assert_visible: Gone]\nteardown: [{retry: 1, steps: [tap: Refresh]}]")
    assert result.status == "failed" and "Gone" in result.failure.reason


@pytest.fixture
def helpers(settings):
    def helpers(text):
        (settings.scenarios / "helpers.py").write_text(text)

    return helpers


def test_a_function_gets_arguments_and_its_result_is_used(play, helpers):
    helpers("def make(role, variables):\n    return {'name': role + variables['n'], 'ok': True, 'ids': [7, None]}")
    result = play("""
        - assign: {n: 1}
        - {call: helpers.py, function: make, arguments: {role: admin}, into: user}
        - assert_true: {variables: {user.name: admin1, user.ok: true, "user.ids[0]": 7, user.ids.length: 2}}
        - assign: {x: "${user.nmae}"}
    """)
    assert result.steps[2].status == "passed" and "did you mean ${user.name}" in result.failure.reason


def test_a_secret_result_is_in_no_message(play, helpers):
    helpers("def token():\n    return 'hunter2-token'")
    result = play("- {call: helpers.py, function: token, into: t, secret: true}\n- assert_visible: ${t}")
    assert result.status == "failed" and "hunter2" not in repr(result)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def f():\n    1 / 0", "helpers.py:2: division by zero"),
        ("def f():\n    raise SystemExit(0)", "raised SystemExit"),
        ("def f():\n    assert 1 > 2, 'too few'", "failed an assertion"),
        ("async def f():\n    assert False", "its body did not run"),
        ("def g(): ...", "has no function f"),
        ("def f(:", "is not valid Python"),
        ("def f():\n    a = []\n    a.append(a)\n    return a", "nested deeper"),
    ],
)
def test_whatever_goes_wrong_in_a_function_fails_the_step(play, helpers, text, message):
    helpers(text)
    assert message in play("- {call: helpers.py, function: f, into: x}").failure.reason
