"""`type` on a pad of the app's own buttons."""

import pytest

from replay.base.errors import DeliveryUnknown
from replay.virtual.shop.pad import PIN
from tests.playback.scripted import Control, field, label

ENTER = """
- open_link: shop://pad/{kind}
- type: ${{env:PIN}}
  into: {into}
  expect: {{appears: Shop}}
"""


@pytest.mark.parametrize(
    ("profile", "kind", "into"), [("phone", "shuffled", "{id: keys}"), ("compose", "dots", '"0"'), ("small", "", '"5"')]
)
def test_each_key_is_found_by_its_label(on, monkeypatch, profile, kind, into):
    monkeypatch.setenv("PIN", PIN)
    play, phone = on(profile)
    result, _ = play(ENTER.format(kind=kind, into=into))
    assert result.status == "passed" and not phone.strays, result.failure.message


@pytest.fixture
def pad(device, monkeypatch):
    """Its password field, which gains a dot with each key."""
    monkeypatch.setenv("PIN", "7291")
    shown = field("entry", password=True)
    keys = [Control(key, on_tap=lambda key=key: setattr(shown, "text", shown.text + key)) for key in "01279"]
    device.show(shown, *keys)
    return shown


TYPE = '- {type: "${env:PIN}", into: "0"}'


def test_the_field_must_count_every_key(play, device, pad):
    assert play(TYPE).steps[0].status == "passed" and pad.text == "7291"
    pad.text, device.controls[3].on_tap, device.tapped = "", None, []
    assert "one character for each key" in play(TYPE).failure.reason and device.tapped == ["7", "2"]


@pytest.mark.parametrize(("held", "pin"), [("1", "7291"), ("", "7295")], ids=["not empty", "no such key"])
def test_nothing_is_touched_if_it_could_not_come_out_right(play, device, pad, monkeypatch, held, pin):
    monkeypatch.setenv("PIN", pin)
    pad.text = held
    assert play(TYPE).status == "failed" and not device.tapped


def test_a_refusal_does_not_say_which_key(play, device, pad):
    device.controls[3].enabled = False
    step = play(TYPE).steps[0]
    assert step.failure.kind == "Conflict" and not step.failure.candidates and device.tapped == ["7"]
    assert not any(f'"{digit}"' in " ".join((step.failure.message, *step.waiting)) for digit in "7291")


def test_with_no_field_the_step_is_unchecked_and_a_key_in_doubt_ends_it(play, device, pad):
    device.controls[0] = label("Enter your PIN")
    assert play(TYPE).steps[0].status == "unchecked"

    def unanswered(action, carry_out):
        carry_out()
        raise DeliveryUnknown("no answer")

    device.tapped, device.around_action = [], unanswered
    assert play(TYPE).status == "device trouble" and device.tapped == ["7"]


def test_written_taps_on_a_pin_pad_are_reported_without_their_keys(on):
    result, _ = on()[0]('- open_link: shop://pad\n- tap: "7"')
    step = result.steps[1]
    assert (step.status, step.title, step.point, step.box) == ("unchecked", "tap a key of the PIN pad", None, None)
