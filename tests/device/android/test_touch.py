from contextlib import closing
from itertools import pairwise

import pytest

from replay.base.errors import UsageError
from replay.base.keys import KEY_CODES
from replay.device.actions import DoubleTap, Drag, LongPress, OpenLink, Pinch, PressKey, Swipe, Tap
from replay.device.android.automator.client import InjectionRefused
from replay.device.android.touch import TouchInput
from replay.screen import Rect


def received(phone):
    return [(action.kind, action.target) for action in phone.actions]


@pytest.fixture
def details(shop):
    device, phone = shop()
    device.perform(OpenLink("shop://product/desk-lamp"))
    return device, phone, Rect(*phone.where("picture"))


def test_a_tap_arrives_once_where_it_was_aimed(shop):
    device, phone = shop()
    point = phone.where("guest").centre
    device.perform(Tap(point))
    assert [(action.kind, action.point, action.injected) for action in phone.actions] == [("tap", point, True)]


def test_a_tap_at_zero_is_no_fraction_of_the_screen(shop):
    device, phone = shop()
    device.perform(Tap((0, 0)))
    assert phone.actions[0].point == (0, 0)


@pytest.mark.parametrize("spec", ["phone", "phone+overloaded"])
def test_a_double_tap_falls_within_androids_interval(shop, spec):
    device, phone = shop(spec)
    device.perform(OpenLink("shop://product/desk-lamp"))
    picture = phone.where("picture")
    device.perform(DoubleTap(picture.centre))
    assert received(phone) == [("tap", "picture"), ("double-tap", "picture")]


def test_a_long_press_outlasts_the_devices_own_timeout(connect):
    from replay import virtual

    phone = virtual.start("small")
    device, _ = connect(phone)
    phone.launch("shop://product/desk-lamp")
    device.perform(LongPress(phone.where("picture").centre))
    assert device.traits.long_press_seconds == 0.5
    assert received(phone) == [("long-press", "picture")]


def test_a_pinch_spreads_and_closes_by_its_scale(details):
    device, phone, picture = details
    device.perform(Pinch(picture, 1.8))
    assert phone.shop.zoom == pytest.approx(1.8, abs=0.1)
    device.perform(Pinch(picture, 0.75))
    assert phone.shop.zoom == pytest.approx(1.35, abs=0.1)


@pytest.mark.parametrize("fling", [False, True])
def test_only_a_fling_moves_a_list_further_than_the_finger(shop, fling):
    device, phone = shop(guest=True)
    device.perform(Swipe((360, 1100), (360, 800), fling))
    phone.wait_idle()
    device.read(pixels=False)
    moved = phone.shop.offsets["catalog"]
    assert moved > 400 if fling else 250 < moved <= 300


def test_a_scroll_moves_briefly_and_then_rests_for_longer_than_android_measures_velocity(shop, monkeypatch):
    device, _ = shop()
    sent = []
    monkeypatch.setattr(TouchInput, "send", lambda _, call: sent.append(call))
    device.perform(Swipe((360, 1100), (360, 800), fling=False))
    [(_, numbers, steps)] = sent
    # Each leg makes one move fewer than it has steps, and a move takes at least 5 ms.
    legs = [(one == other, 5 * (steps - 1)) for one, other in pairwise(numbers[1::2])]
    moving, resting = (sum(ms for rests, ms in legs if rests is kind) for kind in (False, True))
    assert numbers[-4:] == [360, 800, 360, 800]
    assert moving <= 60 and 100 < resting <= 120


def test_a_drag_picks_up_and_lets_go_at_its_end(shop):
    device, phone = shop(guest=True)
    device.perform(Tap(phone.where("add:Desk Lamp").centre))
    device.perform(OpenLink("shop://cart"))
    device.perform(Drag(phone.where("item:Desk Lamp").centre, phone.where("remove-zone").centre))
    assert (received(phone)[-1], phone.cart) == (("drag", "item:Desk Lamp"), {})


def test_keys_go_by_name(shop):
    device, phone = shop()
    device.perform(PressKey("home"))
    assert phone.page == "launcher"
    with pytest.raises(UsageError, match=f'no key "hoem"; the keys are {next(iter(KEY_CODES))}'):
        device.perform(PressKey("hoem"))
    assert received(phone) == [("key", "home")]


def test_a_phone_that_refuses_injection_names_the_switch(shop):
    device, phone = shop("phone+no-injection")
    with pytest.raises(InjectionRefused, match=r"refuses injected input.*USB debugging \(Security settings\)"):
        device.perform(Tap(phone.where("guest").centre))


def test_injected_input_does_not_show_in_getevent_but_a_finger_does(shop):
    device, phone = shop()
    with closing(device.stream(["getevent", "-l"])) as stream:
        lines = iter(stream)
        assert next(lines).startswith("add device")
        device.perform(Tap((100, 100)))
        phone.finger.tap(0x123, 200)
        assert next(line for line in lines if "POSITION_X" in line).split()[-1] == "00000123"
    assert list(device.stream(["echo", "one\ntwo"])) == ["one", "two"]
