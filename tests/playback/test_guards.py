"""A strict run accepts no drift, an action goes out once, and pixels can overrule the tree."""

from dataclasses import replace

import pytest
from PIL import Image, ImageDraw

from replay import describe_effect
from replay.base.errors import NotFound
from replay.device import actions
from replay.device.protocol import ScreenChanged
from replay.evidence.effects.effect import Act, Transition
from replay.evidence.effects.findings import Kind
from replay.evidence.effects.judge import judge
from replay.evidence.effects.propose import History
from replay.evidence.selectors.target import Target
from replay.playback.loop import actionability, verification
from replay.scenario.settings import Privacy
from replay.scenario.snapshots.store import SnapshotStore
from replay.screen import Rect
from replay.screen.pixels import Pixels
from tests.playback.scripted import SIZE, Control, field, label

FIRST_CONTROL = (500, 210)


@pytest.fixture
def drifting(monkeypatch):
    """Have a function of `evidence` call its answer drift, whatever its rules for that are."""

    def drifting(module, name):
        exact = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *words, **keys: replace(exact(*words, **keys), drift=True))

    return drifting


@pytest.fixture
def record(device, settings):
    """The name of a snapshot of the device now and after `change`."""

    def record(key, change, picked=()):
        before = device.read(pixels=True)
        change()
        store = SnapshotStore.of(settings, settings.scenarios / "test.yaml")
        after = device.read(pixels=True)
        outcome = describe_effect(before, after, step=Act(key, FIRST_CONTROL), history=History(picked=picked)).outcome
        return store.save(key, before, after, [FIRST_CONTROL], outcome=outcome)

    return record


@pytest.mark.parametrize(("strict", "status", "tapped"), [(False, "drift", ["Save note"]), (True, "failed", [])])
def test_a_strict_run_does_not_touch_a_drifted_target(device, play, drifting, strict, status, tapped):
    drifting(actionability, "locate")
    device.show(device.leads_to("Save note", label("Saved")))
    (step,) = play("- tap: Save note", using={"strict": strict}).steps
    assert (step.status, step.drift, device.tapped) == (status, ("target",), tapped)


@pytest.mark.parametrize(("strict", "status"), [(False, "drift"), (True, "failed")])
def test_a_strict_run_does_not_pass_a_drifted_effect(device, play, drifting, strict, status):
    drifting(verification, "verdict_of")
    device.show(device.leads_to("Save", label("Saved")))
    (step,) = play("- {tap: Save, expect: {appears: Saved}}", using={"strict": strict}).steps
    assert (step.status, step.drift) == (status, ("effect",))


def test_a_step_that_has_acted_does_not_start_over(device, play):
    def refuse_the_action_key(action, carry_out):
        if len(device.performed) == 2:
            raise ScreenChanged("the screen turned")
        carry_out()

    device.show(field("amount"))
    device.around_action = refuse_the_action_key
    result = play("- {type: '12', into: {id: amount}, enter: true}")
    assert [type(action).__name__ for action in device.performed] == ["SetText", "PressKey", "PressKey"]
    assert "action key changed nothing" in result.failure.reason


def test_an_optional_step_is_not_left_out_when_a_control_goes_missing_after_its_action(device, play, monkeypatch):
    def lose_a_control(*_):
        raise NotFound("the control has gone")

    monkeypatch.setattr("replay.playback.handlers.gestures.await_effect", lose_a_control)
    device.show(Control("Pay"))
    assert (play("- {tap: Pay, optional: true}").status, device.tapped) == ("failed", ["Pay"])


def test_a_switch_that_is_drawn_in_the_other_state_is_not_believed(device, record, play):
    def read(*, pixels):
        image = Image.new("RGB", SIZE, "white")
        pen, left = ImageDraw.Draw(image), 520 if drawn_on else 110
        pen.rounded_rectangle((105, 155, 895, 265), 50, "royalblue" if drawn_on else "silver")
        pen.rounded_rectangle((left, 165, left + 370, 255), 45, "black")
        return tree(pixels=False).with_pixels(Pixels.of(image) if pixels else None)

    def turn_on():
        nonlocal drawn_on
        drawn_on = switch.checked = True

    drawn_on, tree, device.read = False, device.read, read
    device.show(switch := Control("", "sync", "Switch", checked=False))
    snapshot = record("set", turn_on)
    step = f"- set: {{id: sync}}\n  to: on\n  expect: {{appears: {{id: sync, checked: true}}}}\n  snapshot: {snapshot}"
    assert play(step, using={"pixels": "check"}).status == "passed"
    drawn_on = False
    assert "is on in the tree, but is drawn off" in play(step, using={"pixels": "check"}).failure.reason


@pytest.mark.parametrize(
    ("total", "varies", "status"), [("$7", "", "passed"), ("$304", "", "failed"), ("$304", "{id: total}", "passed")]
)
def test_a_recorded_switch_must_change_the_total_as_it_did(device, record, play, total, varies, status):
    def wrap(price):
        switch.checked, shown.text = True, f"Total {price}"

    switch, shown = Control("", "wrap", "Switch", checked=False), label("Total $4", "total")
    device.show(switch, shown, label("Rye bread"), label("Ready at the counter"))
    snapshot = record("set", lambda: wrap("$7"))
    switch.checked, shown.text, switch.on_tap = False, "Total $4", lambda: wrap(total)
    expect = f"\n  expect: {{varies: {varies}}}" if varies else ""
    assert play(f"- set: {{id: wrap}}\n  to: on{expect}\n  snapshot: {snapshot}").status == status


@pytest.mark.parametrize(("other_stays", "status"), [(True, "passed"), (False, "failed")])
def test_a_recorded_switch_must_leave_the_others_as_it_did(device, record, play, other_stays, status):
    def wrap(keeps_card):
        switch.checked, card.checked = True, keeps_card

    switch, card = Control("Wrap", "wrap", "Switch", checked=False), Control("Card", "card", "Switch", checked=True)
    device.show(switch, card, label("Rye bread"))
    snapshot = record("set", lambda: wrap(True))
    switch.checked, switch.on_tap = False, lambda: wrap(other_stays)
    assert play(f"- set: {{id: wrap}}\n  to: on\n  snapshot: {snapshot}").status == status


@pytest.mark.parametrize(
    ("late", "recorded", "tapped"),
    [
        ("Upload failed", False, ["Save note"]),
        ("Upload failed", True, ["Save note", "Close"]),
        ("Synced just now", False, ["Save note"]),
    ],
)
def test_an_error_that_comes_after_a_step_has_passed_stops_the_next(device, record, play, late, recorded, tapped):
    page = [label("Rye bread"), label("Ready at the counter"), label("Bring a bag")]
    saved = [device.leads_to("Close", label("All notes")), *page, label("Saved")]
    device.show(save := device.leads_to("Save note", *saved), *page)
    first = record("tap", save.on_tap)
    device.controls += [label(late)] * recorded
    second = record("tap", saved[0].on_tap)
    device.show(save, *page)
    seen_saved = []

    def server_answers_late():
        if device.tapped == ["Save note"]:
            device.show(*saved, *[label(late)] * bool(seen_saved))
            saved[0].enabled = bool(seen_saved)
            seen_saved.append(True)

    device.on_read = server_answers_late
    saving = f"{{tap: Save note, expect: {{appears: Saved}}, snapshot: {first}}}"
    closing = f"{{tap: Close, expect: {{appears: All notes}}, snapshot: {second}}}"
    result = play(f"steps: [{saving}, {closing}]")
    assert device.tapped == tapped
    assert result.failure is None if "Close" in tapped else late in result.failure.seen

    if result.failure:  # The error is reported once, and does not keep the test from tidying up.
        device.show(save, *page)
        device.tapped, seen_saved[:] = [], []
        play(f"steps: [{saving}, {closing}]\nteardown: [{closing}]")
        assert device.tapped == ["Save note", "Close"]


@pytest.mark.parametrize(("takes_focus", "status"), [(True, "passed"), (False, "failed")])
def test_a_tap_on_a_field_must_give_it_focus(device, play, takes_focus, status):
    device.show(name := field("name", on_tap=lambda: setattr(name, "focused", takes_focus)))
    assert play("- tap: {id: name}").status == status


def test_a_slow_reading_that_began_in_time_is_not_the_last(device, play):
    def third_reading_outlasts_the_deadline():
        if device.readings == 3:
            device.clock.sleep(0.3)
        if device.readings == 4:
            device.show(label("Done"))

    device.show(label("Working"))
    device.on_read = third_reading_outlasts_the_deadline
    assert play("- assert_visible: Done", using={"timeout": 0.3}).status == "passed"


@pytest.mark.parametrize(("booked", "status"), [("2030-03-14", "passed"), ("2030-03-13", "failed")])
def test_a_later_step_must_show_the_day_that_was_picked(device, record, play, booked, status):
    day = device.leads_to("Thursday, March 14", book := device.leads_to("Book", label("Booked for 2030-03-14")))
    device.show(day)
    picking = f"{{tap: {{text: '{day.text}'}}, expect: {{appears: Book}}, snapshot: {record('tap', day.on_tap)}}}"
    booking = f"{{tap: Book, snapshot: {record('tap', book.on_tap, picked=[day.text])}}}"
    device.show(day)
    book.on_tap = lambda: device.show(label(f"Booked for {booked}"))
    assert play(f"steps: [{picking}, {booking}]").status == status


def test_a_toast_that_readings_repeat_does_not_keep_the_screen_from_resting(device, play):
    device.show(label("Notes"))
    device.toast = "Saved"
    assert play("- assert_true: {visible: Notes}", using={"timeout": 10}).status == "passed"
    assert device.readings == 2


def test_a_step_does_not_touch_again_when_the_screen_turns_between_its_two_actions(device, play):
    def turn_before_typing(action, carry_out):
        if isinstance(action, actions.SetText):
            raise ScreenChanged("the screen turned")
        carry_out()

    device.show(field("name", focused=True, on_tap=lambda: setattr(device, "keyboard", Rect(0, 1400, 1000, 2000))))
    device.around_action = turn_before_typing
    # With the keyboard put away, typing that ends with the action key begins with a tap on the field.
    result = play("- tap: {id: name}\n- hide_keyboard\n- {type: Anna, into: {id: name}, enter: true}")
    assert [step.status for step in result.steps] == ["passed", "passed", "failed"]
    assert [type(action) for action in device.performed[2:]] == [actions.Tap, actions.SetText]


@pytest.mark.parametrize(("total", "kind", "tapped"), [("$12", None, ["Next"]), ("$1200", "NotApproved", [])])
def test_a_step_that_is_marked_risky_does_not_act_under_another_total(device, record, play, total, kind, tapped):
    def show(price):
        device.show(device.leads_to("Next", label("Thank you"), id="next"), label(f"Total {price}", "total"))

    show("$12")
    snapshot = record("tap", device.controls[0].on_tap)
    show(total)
    result = play(f"- tap: {{id: next}}\n  risky: true\n  snapshot: {snapshot}")
    assert (result.failure and result.failure.kind, device.tapped) == (kind, tapped)


def test_a_failure_does_not_quote_a_text_that_a_mask_hides(device, play):
    device.show(label("Anna Lindqvist", "owner"))
    step = "- {assert_text: {id: owner}, equals: Ben}"
    assert "Lindqvist" in repr(play(step))
    masked = play(step, using={"privacy": Privacy(mask=(Target(id="owner"),))})
    assert masked.failure.reason == "the text differs" and "Lindqvist" not in repr(masked)


@pytest.mark.parametrize(("density", "kind"), [(400, Kind.NEW), (200, Kind.DRIFT)], ids=["phone", "tablet"])
def test_a_text_of_another_recorded_page_is_excused_only_on_a_much_wider_screen(device, density, kind):
    def page(*texts):
        device.show(*map(label, texts))
        return device.read(pixels=False)

    before, after, other = page("Basket"), page("Basket", "Coupon applied"), page("Out of stock")
    outcome = describe_effect(before, after, step=Act("tap", FIRST_CONTROL)).outcome
    live = (replace(screen, density=density) for screen in (before, page("Basket", "Coupon applied", "Out of stock")))
    findings = judge(outcome, Transition(before, after, other_pages=lambda: [other]), Transition(*live))
    assert [one.kind for one in findings if one.seen and one.seen.text == "Out of stock"] == [kind]
