"""An absence needs a ready page, and a message that has passed still counts as shown."""

from dataclasses import replace

import pytest

from replay.playback.handlers import absence
from replay.screen import Rect, Window
from tests.playback.scripted import APP, Control, label

CLOSE = Control("Close")


def test_an_absence_is_proved_on_a_ready_page(device, play):
    device.show(label("Notes"), CLOSE)
    assert play("- assert_not_visible: Sync failed").status == "passed"


@pytest.mark.parametrize("step", ["assert_not_visible: Sync failed", "{assert_count: Sync failed, equals: 0}"])
@pytest.mark.parametrize("controls", [[], [label("Notes")], [label("Loading…"), CLOSE]], ids=str)
def test_nothing_is_absent_from_a_page_that_is_not_ready(device, play, step, controls):
    device.show(*controls)
    assert "not ready" in play(f"- {step}").failure.reason


def test_a_page_of_few_words_is_ready_once_it_has_lasted(device, play):
    device.show(label("Thank you"))
    result = play("- assert_not_visible: Sync failed", using={"timeout": 10})
    assert result.status == "passed" and 10 <= device.clock.now() < 11


def notice(words):
    return [replace(CLOSE, shift=-100), replace(label(words), shift=600)]


@pytest.mark.parametrize("step", ["assert_not_visible: Error", "assert_true: {not_visible: Error}"])
def test_a_lone_notice_is_waited_out_unless_it_was_expected(device, play, step):
    device.show(*notice("Please wait"))
    device.on_read = lambda: device.readings > 5 and device.show(*notice("Error"))
    assert play(f"- {step}", using={"timeout": 1}).status == "failed"
    device.on_read = lambda: None
    device.show(*notice("No orders yet"))
    result = play(f"- assert_visible: No orders yet\n- {step}", using={"timeout": 60})
    assert result.status == "passed" and not result.steps[-1].notes


def test_a_notice_that_was_expected_before_an_action_is_waited_out_after_it(device, play):
    def saves():
        device.show(*notice("Please wait"))
        later = device.readings + 5
        device.on_read = lambda: device.readings > later and device.show(*notice("Error"))

    device.show(label("Please wait"), Control("Save", on_tap=saves))
    result = play("- assert_visible: Please wait\n- tap: Save\n- assert_not_visible: Error", using={"timeout": 5})
    assert (result.status, len(result.steps)) == ("failed", 3)


def test_words_with_an_emoji_are_looked_for_as_a_dump_gives_them(device, play):
    device.show(label("Upload failed .."), CLOSE)
    assert "is visible" in play('- assert_not_visible: "Upload failed 😢"').failure.reason


def test_a_toast_is_visible_while_its_window_is(device, play, monkeypatch):
    monkeypatch.setattr(absence, "_TOAST_SECONDS", 0)
    device.show(label("Notes"), CLOSE)
    device.toast = "Link copied"
    assert play("- assert_not_visible: Link copied").status == "passed"
    device.windows = (Window(title="Toast", package=APP, kind="toast", frame=Rect(0, 1800, 1000, 1900)),)
    assert "toast" in play("- assert_not_visible: Link copied").failure.seen


@pytest.mark.parametrize(("message_id", "status"), [("snackbar_text", "passed"), ("title", "failed")])
def test_a_snackbar_that_the_step_saw_satisfies_the_next_assertion(device, play, message_id, status):
    page = [label("Notes"), CLOSE]
    device.show(device.leads_to("Save", *page, label("Note saved", message_id)))
    read = device.read

    def read_then_hide(*, pixels):
        screen = read(pixels=pixels)
        if device.tapped:
            device.show(*page)
        return screen

    device.read = read_then_hide
    assert play("- tap: Save\n- assert_not_visible: Note saved\n- assert_visible: Note saved").status == status


def test_a_bare_text_also_matches_a_description(device, play):
    device.show(label("Payment failed"), CLOSE)
    read = device.read

    def as_flutter(*, pixels):
        screen = read(pixels=pixels)
        for node in screen.nodes:
            node.text, node.desc = "", node.text
        return replace(screen)

    device.read = as_flutter
    assert play("- assert_visible: Payment failed").status == "passed"
    assert play("- assert_not_visible: Payment failed").status == "failed"


@pytest.mark.parametrize(
    "step",
    [
        "assert_true: {not_visible: Error}",
        "assert_true: {none_of: [{visible: Error}]}",
        "{tap: Retry, when: {not_visible: Error}}",
    ],
)
def test_no_way_of_asking_proves_absence_on_a_page_that_is_loading(device, play, step):
    device.show(*(label(one) for one in ("Orders", "This week", "All shops", "Sorted by day", "Loading…")))
    assert "not ready" in play(f"- {step}").failure.reason
    device.show(*(label(one) for one in ("Orders", "This week", "All shops")), device.leads_to("Retry", label("Done")))
    assert play(f"- {step}").status == "passed"
