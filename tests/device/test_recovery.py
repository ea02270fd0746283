"""Mishaps on the wire: readings recover, and an action arrives at most once."""

import threading
from contextlib import nullcontext

import pytest

from replay import virtual
from replay.base.errors import DeliveryUnknown, DeviceError
from replay.device.actions import Launch, SetText, Tap
from replay.device.adb import server
from replay.device.protocol import ScreenChanged
from replay.device.timeouts import Timeouts

# Long enough for an answer on a loaded machine, since only a hang waits it out.
BRIEF = Timeouts(call=2)
ADD = "add:Desk Lamp"


def aimed(device, phone, name=ADD):
    device.read(pixels=False)
    return Tap(phone.where(name).centre)


@pytest.mark.parametrize("call", ["dump", "screenshot", "shell"])
def test_a_reading_recovers_by_itself(shop, call):
    device, phone = shop(timeouts=BRIEF)
    whole = device.read(pixels=False)
    kinds = ["empty", "unplug-before", "unplug-during", "server-dies", "hang", "lock"]
    if call != "shell":  # The shell protocol's exit packet shows that an output is whole.
        kinds += ["cut", "garbled"]
    for kind in kinds:
        phone.wire.arm(kind, call, back_after=0.05)
        for _ in range(2):
            screen = device.read(pixels=True)
            assert (len(screen.nodes), screen.windows) == (len(whole.nodes), whole.windows), kind
            assert screen.pixels.image.size == whole.size
    assert [strike.kind for strike in phone.wire.struck] == kinds
    assert not phone.strays


def test_an_action_that_got_no_answer_arrives_once(shop):
    device, phone = shop(guest=True, timeouts=BRIEF)
    for kind in ("unplug-before", "unplug-during", "server-dies", "server-dies-after", "hang", "hang-after"):
        phone.shop.system.recent_input.clear()
        tap = aimed(device, phone)
        phone.actions.clear()
        phone.wire.arm(kind, "action", back_after=0.05)
        with pytest.raises(DeliveryUnknown) if kind.endswith(("during", "after")) else nullcontext():
            device.perform(tap)
        device.read(pixels=True)
        assert len(phone.actions) == 1, kind
    assert phone.cart == {"Desk Lamp": 6}


def test_a_lost_action_is_not_sent_again_if_other_input_came_meanwhile(shop):
    device, phone = shop(guest=True)
    tap = aimed(device, phone)
    phone.wire.arm("unplug-before", "action", back_after=0.05)
    phone.wire.on_unplug = lambda cut=phone.wire.on_unplug: (phone.finger.key("volume_up"), cut())
    with pytest.raises(DeliveryUnknown):
        device.perform(tap)
    assert phone.cart == {}


@pytest.mark.parametrize(("mishap", "doubt"), [("server-dies", False), ("server-dies-after", True)])
def test_text_is_sent_again_only_if_the_field_is_as_it_was(shop, mishap, doubt):
    device, phone = shop()
    device.perform(Tap(phone.where("login-email").centre))
    phone.wait_idle()
    field = next(node for node in device.read(pixels=False).nodes if node.focused)
    phone.wire.arm(mishap, "action")
    with pytest.raises(DeliveryUnknown) if doubt else nullcontext():
        device.perform(SetText(field, "text"))
    assert [action.text for action in phone.actions if action.kind == "text"] == ["text"]


def test_a_server_that_was_only_asked_to_stop_is_replaced(shop):
    device, phone = shop()
    device.automator._process = None  # as if another program had started it
    phone.shop.system.listening = False
    assert device.read(pixels=False).package == virtual.PACKAGE


def test_an_action_that_certainly_did_not_leave_goes_out_once_the_way_is_clear(shop, adb_server):
    device, phone = shop(guest=True)
    breaks = [
        lambda: phone.wire.unplug(back_after=0.1),
        lambda: device.shell(["kill", device.shell(["pidof", "app_process"]).strip()]),
        adb_server.stop,
        lambda: phone.finger.key("power"),
    ]
    for count, break_it in enumerate(breaks, 1):
        tap = aimed(device, phone)
        break_it()
        device.perform(tap)
        assert phone.cart == {"Desk Lamp": count}
    assert not phone.strays


@pytest.mark.parametrize("change", ["turns", "gets a dialog", "gets a keyboard", "moves on while unplugged"])
def test_nothing_is_sent_to_a_screen_that_has_changed_since_it_was_read(shop, change):
    device, phone = shop(guest=True)
    tap = aimed(device, phone)
    if change == "turns":
        device.shell(["settings", "put", "system", "user_rotation", "1"])
    elif change == "gets a dialog":
        with phone.shop.system as system:
            system.prompts.ask_location(phone.shop, "location")
            system.changed()
    elif change == "gets a keyboard":
        phone.finger.tap_on("search")
        phone.wait_idle()
        phone.actions.clear()
    else:
        phone.wire.unplug(back_after=0.1)
        phone.launch("shop://cart")
        phone.wire.unplug(back_after=0.1)
    with pytest.raises(ScreenChanged, match="nothing was sent"):
        device.perform(tap)
    assert phone.actions == []


def test_text_still_follows_its_tap_across_a_pulled_cable(shop):
    device, phone = shop("compose")
    field = next(node for node in device.read(pixels=False).nodes if node.password)
    phone.wire.arm("unplug-before", "dump", back_after=0.05)
    device.perform(SetText(field, "text"))
    assert [(action.kind, action.target) for action in phone.actions] == [("tap", "password"), ("text", "password")]


def test_a_launch_is_sent_once(shop):
    device, phone = shop()
    phone.calls.clear()
    phone.wire.arm("unplug-during", "shell", skip=2, back_after=0)
    with pytest.raises(DeliveryUnknown):
        device.perform(Launch(virtual.PACKAGE, stop=False))
    assert phone.calls["shell:am"] == 2, "one asks for the user"


def test_a_device_that_stays_away_fails_every_call_and_serves_again_when_it_is_back(shop, monkeypatch):
    device, phone = shop(timeouts=Timeouts(recovery=0.3))
    monkeypatch.setattr(server, "_HOST_SECONDS", 1)  # `adb connect` waits for an unplugged phone.
    phone.wire.unplug()
    for call in (lambda: device.read(pixels=True), lambda: device.perform(Tap((9, 9))), lambda: device.shell(["true"])):
        with pytest.raises(DeviceError, match=r"virtual:phone did not recover in 0\.3 s") as failure:
            call()
        assert not isinstance(failure.value, DeliveryUnknown)
    assert (device.logcat(), phone.actions) == ("", [])
    monkeypatch.undo()
    phone.wire.plug()
    device.link.timeouts = Timeouts()
    assert device.read(pixels=False).package == virtual.PACKAGE


def test_closing_ends_a_call_that_is_waiting_for_its_answer(shop):
    device, phone = shop(timeouts=Timeouts(call=600))
    phone.wire.arm("hang", "shell")
    waiting = device.link.beside(lambda: device.link.run("true"))
    while not phone.wire.struck:
        threading.Event().wait(0.01)
    device.close()
    with pytest.raises(DeviceError, match="has been closed"):
        waiting.result(timeout=60)


@pytest.mark.parametrize("seed", range(3))
def test_seeded_mishaps_double_no_tap_misplace_none_and_leave_nothing_behind(connect, seed):
    phone = virtual.start("phone", seed=seed)
    before = phone.settings
    device, _ = connect(phone)
    phone.launch(guest="true")
    phone.wire.seed(0.25, tuple(kind for kind in virtual.MISHAPS if "hang" not in kind), most=6)
    confirmed = doubtful = 0
    for _ in range(10):
        add = next((node for node in device.read(pixels=True).nodes if node.id == "add"), None)
        if add is None:
            continue  # It locked during the reading.
        try:
            device.perform(Tap(add.bounds.centre))
            confirmed += 1
        except DeliveryUnknown:
            doubtful += 1
        except ScreenChanged:
            pass
    assert len(phone.wire.struck) >= 3
    assert confirmed <= phone.cart["Stone Mug"] <= confirmed + doubtful
    assert {action.target for action in phone.actions} <= {"add:Stone Mug", "wakeup"}
    device.close()
    after = phone.settings
    after["system"]["user_rotation"] = "0"  # the mishap's own doing
    assert (after, phone.server_running) == (before, False)


def test_an_action_stays_unknown_when_the_device_never_comes_back_to_be_asked(shop, monkeypatch):
    device, phone = shop(guest=True, timeouts=Timeouts(recovery=0.3))
    monkeypatch.setattr(server, "_HOST_SECONDS", 1)
    tap = aimed(device, phone)
    phone.wire.arm("unplug-during", "action", back_after=None)
    with pytest.raises(DeliveryUnknown):
        device.perform(tap)
    phone.wire.plug()


@pytest.mark.parametrize("profile", ["phone", "compose"])
def test_text_follows_an_unconfirmed_tap_once_the_field_shows_the_focus(shop, profile):
    device, phone = shop(profile)
    field = next(node for node in device.read(pixels=False).nodes if node.password)
    phone.wire.arm("server-dies-after", "action")
    device.perform(SetText(field, "text"))
    assert [(action.kind, action.target) for action in phone.actions] == [("tap", "password"), ("text", "password")]
