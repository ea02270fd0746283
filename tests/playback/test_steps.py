"""One step: aiming, acting once, and verifying."""

from dataclasses import replace

import pytest

from replay.base.errors import DeliveryUnknown
from replay.device import actions
from replay.device.protocol import ScreenChanged, Trouble
from replay.screen import Node, Rect
from replay.screen.screen import Window
from tests.playback.scripted import APP, Control, field, label


def test_a_tap_passes_on_its_effect(device, play):
    device.show(device.leads_to("Save", label("Saved")))
    result = play("- {tap: Save, expect: {appears: Saved}}")
    assert (result.status, device.tapped) == ("passed", ["Save"])
    assert "Saved" in result.steps[0].effect


def test_a_failure_names_file_line_and_step(device, play):
    device.show(Control("Save"))
    failure = play("- assert_visible: Save\n- tap: Send").failure
    assert failure.kind == "NotFound"
    assert "test.yaml:4: step 2, tap" in failure.message
    assert device.performed == []


def test_twins_are_refused_with_a_selector_for_each(device, play):
    device.show(Control("Save", "draft"), Control("Save", "final"))
    failure = play("- tap: Save").failure
    assert failure.kind == "Ambiguous"
    assert ["draft" in failure.candidates[0].selector, "final" in failure.candidates[1].selector] == [True, True]
    assert device.performed == []


def test_a_tap_that_changes_nothing_fails_and_is_not_repeated(device, play):
    device.show(Control("Save"))
    assert play("- tap: Save").failure.kind == "Unverified"
    assert device.tapped == ["Save"]


def test_what_held_before_the_action_proves_nothing(device, play):
    device.show(Control("Save"), label("Saved"))
    assert play("- {tap: Save, expect: {appears: Saved}}").failure.kind == "Unverified"


def test_a_step_that_expects_nothing_is_unchecked_and_fails_a_strict_run(device, play):
    device.show(Control("Save"))
    steps = "- {tap: Save, expect: nothing}"
    assert play(steps).steps[0].status == "unchecked"
    assert play(steps, using={"strict": True}).failure.kind == "NotApproved"


def test_the_next_touch_does_not_overtake_one_that_shows_nothing(device, play):
    times = []
    device.show(*(Control(name, on_tap=lambda: times.append(device.clock.now())) for name in ("Arm", "Go")))
    assert play("- {tap: Arm, expect: nothing}\n- {tap: Go, expect: nothing}").status == "passed"
    assert times[1] - times[0] >= 0.3


def test_a_moving_target_is_touched_only_once_it_rests(device, play):
    button = device.leads_to("Save", label("Saved"))
    device.show(button)
    device.on_read = lambda: setattr(button, "shift", 130 * min(device.readings, 5))
    assert play("- tap: Save", using={"timeout": 30}).status == "passed"
    assert device.performed == [actions.Tap((500, 150 + 650 + 60))]


def test_a_target_that_never_rests_is_not_touched(device, play):
    button = Control("Save")
    device.show(button)
    device.on_read = lambda: setattr(button, "shift", device.readings % 2 * 40)
    assert "does not hold still" in play("- tap: Save").failure.reason
    assert device.performed == []


def test_a_disabled_control_is_waited_for(device, play):
    button = device.leads_to("Save", label("Saved"), enabled=False)
    device.show(button)
    assert "disabled" in play("- tap: Save").failure.reason
    device.on_read = lambda: setattr(button, "enabled", device.readings > 12)
    assert play("- tap: Save", using={"timeout": 30}).status == "passed"
    assert device.tapped == ["Save"]


def test_a_settled_step_costs_two_readings(device, play):
    page = [label("Done")]
    for number in reversed(range(5)):
        page = [device.leads_to(f"Next {'ABCDE'[number]}", *page)]
    device.show(*page)
    assert play("\n".join(f"- tap: Next {letter}" for letter in "ABCDE")).status == "passed"
    assert device.readings == 1 + 2 * 5


def test_a_keyboard_over_the_target_is_put_away_once(device, play):
    device.show(device.leads_to("Save", label("Saved")))
    device.keyboard = Rect(0, 100, 1000, 2000)
    assert play("- tap: Save", using={"timeout": 30}).status == "passed"
    assert [type(action) for action in device.performed] == [actions.PressKey, actions.Tap]


def test_a_key_may_do_no_more_than_close_the_keyboard(device, play):
    device.keyboard = Rect(0, 1200, 1000, 2000)
    result = play("- press: back\n- press: back")
    assert [step.status for step in result.steps] == ["unchecked", "failed"] and "closed" in result.steps[0].effect


def test_the_action_key_is_awaited_when_the_keyboard_is_listed_before_its_keys(device, play):
    area, key = Rect(0, 1200, 1000, 2000), Node(Rect(850, 1850, 1000, 2000), package="keys", desc="Search")
    device.show(query := field("query", focused=True))
    read, since_typing = device.read, []

    def with_keyboard(*, pixels):
        screen = read(pixels=pixels)
        if not query.text or isinstance(device.performed[-1], actions.Tap | actions.PressKey):
            return screen
        since_typing.append(screen)
        roots = [*screen.roots, *[key] * (len(since_typing) > 1)]
        return replace(screen, roots=roots, keyboard=area, windows=(Window("Keys", "keys", area, "keyboard"),))

    device.read = with_keyboard
    device.around_action = lambda action, carry_out: isinstance(action, actions.SetText) and carry_out()
    assert play("- {type: rye, into: {id: query}, enter: true}").status == "passed"
    assert device.performed[-1] == actions.Tap(key.bounds.centre)


def test_hiding_a_keyboard_that_is_not_shown_sends_no_back(device, play):
    device.show(Control("Save"))
    assert play("- hide_keyboard").status == "passed"
    assert device.performed == []


@pytest.mark.parametrize(("checked", "taps"), [(False, ["Sync"]), (True, [])])
def test_a_switch_is_touched_only_if_it_must_move(device, play, checked, taps):
    device.show(Control("Sync", kind="Switch", checked=checked))
    assert play("- {set: Sync, to: on}").status == "passed"
    assert device.tapped == taps


def test_typed_text_is_read_back(device, play):
    device.show(box := field("title"))
    assert play("- {type: Grüße 世界, into: {id: title}}").status == "passed"
    device.around_action = lambda action, _: setattr(box, "text", action.text[:-1])
    failure = play("- {type: Groceries, into: {id: title}}").failure
    assert (failure.kind, failure.expected, failure.seen) == ("Unverified", '"Groceries"', '"Grocerie"')


def test_a_secret_that_arrives_garbled_is_not_reported(device, play, monkeypatch):
    monkeypatch.setenv("TOKEN", "violet-armadillo-42")
    device.show(box := field("token"))
    device.around_action = lambda action, _: setattr(box, "text", action.text[:-1])
    result = play('- {type: "${env:TOKEN}", into: {id: token}}')
    assert result.failure.kind == "Unverified"
    assert "armadillo" not in repr(result)


def test_a_missing_secret_is_reported_before_the_first_step(device, play, monkeypatch):
    monkeypatch.delenv("TOKEN", raising=False)
    failure = play('- launch\n- {type: "${env:TOKEN}", into: {id: token}}').failure
    assert (failure.exit_status, device.performed) == (2, [])
    assert "TOKEN is not set" in failure.reason


@pytest.mark.parametrize(("arrives", "status"), [(True, "passed"), (False, "device trouble")])
def test_an_unconfirmed_action_is_settled_by_fresh_state_and_never_resent(device, play, arrives, status):
    def lose_the_answer(_, carry_out):
        if arrives:
            carry_out()
        raise DeliveryUnknown("the cable was pulled")

    device.show(device.leads_to("Pay", label("Paid")))
    device.around_action = lose_the_answer
    assert play("- {tap: Pay, expect: {appears: Paid}}").status == status
    assert len(device.performed) == 1


def test_an_unconfirmed_action_with_no_effect_to_look_for_is_device_trouble(device, play):
    def lose_the_answer(*_):
        raise DeliveryUnknown("the cable was pulled")

    device.show(Control("Pay"))
    device.around_action = lose_the_answer
    assert play("- {tap: Pay, expect: nothing}").status == "device trouble"


def test_a_crash_fails_the_test_even_if_the_step_looked_right(device, play):
    def crash():
        device.show(label("Saved"))
        device.crash = Trouble("crash", APP, "java.lang.IllegalStateException")

    device.show(Control("Save", on_tap=crash))
    result = play("- {tap: Save, expect: {appears: Saved}}")
    assert (result.failure.kind, result.logcat) == ("AppError", "java.lang.IllegalStateException")


@pytest.mark.parametrize(("process", "status"), [(APP, "failed"), ("com.android.systemui", "device trouble")])
def test_a_hang_is_the_apps_fault_only_if_it_is_the_app_that_hangs(device, play, process, status):
    device.show(Control("Wait"))
    device.windows = (Window(f"Application Not Responding: {process}", "android", Rect(0, 0, 1000, 2000)),)
    assert play("- tap: Wait").status == status
    assert device.performed == []


@pytest.mark.parametrize(
    ("step", "passes"),
    [
        ("assert_visible: Total", True),
        ("assert_visible: total", False),
        ("assert_not_visible: Total", False),
        ("assert_not_visible: Tax", True),
        ("{assert_text: {id: sum}, equals: '$12'}", True),
        ("{assert_text: {id: sum}, equals: '$1'}", False),
        (r"{assert_text: {id: sum}, equals: {regex: '\$\d+'}}", True),
        ("{assert_state: Sync, checked: true}", True),
        ("{assert_state: Sync, checked: true, enabled: false}", False),
        ("{assert_count: {role: text}, equals: 2}", True),
        ("{assert_count: {role: text}, equals: 1}", False),
        ("assert_toast: Copied", True),
        ("assert_toast: Saved", False),
        (f"assert_app: {APP}", True),
        ("assert_app: com.example.other", False),
        ("{wait_for: Total, gone: true}", False),
    ],
)
def test_assertions_are_literal_and_touch_nothing(device, play, step, passes):
    device.show(label("Total"), label("$12", "sum"), Control("Sync", kind="Switch", checked=True))
    device.toast = "Copied"
    assert play(f"- {step}").status == ("passed" if passes else "failed")
    assert device.performed == []


def test_a_single_empty_reading_does_not_prove_an_absence(device, play):
    device.on_read = lambda: device.show(label("Error" if device.readings > 1 else "Loading"))
    assert play("- assert_not_visible: Error").status == "failed"


def test_a_screen_that_changes_just_before_the_action_is_looked_at_again(device, play):
    save = device.leads_to("Save", label("Saved"))
    device.show(save)

    def shift_first(action, carry_out):
        device.around_action = lambda action, carry_out: carry_out()
        device.show(Control("Delete"), save)
        raise ScreenChanged("nothing was sent")

    device.around_action = shift_first
    assert (play("- tap: Save", using={"timeout": 30}).status, device.tapped) == ("passed", ["Save"])
