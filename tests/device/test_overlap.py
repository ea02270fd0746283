"""What the driver does beside a reading or a screenshot. The clock is the test's own."""

import threading
from concurrent.futures import Future
from contextlib import suppress
from types import SimpleNamespace

import pytest

from replay.base.errors import DeliveryUnknown
from replay.device.actions import Tap
from replay.device.protocol import ScreenChanged


@pytest.fixture
def clocked(shop, monkeypatch):
    """A device that does each thing to its end at once. Only a shell command takes time: `clock.shell` seconds."""
    clock = SimpleNamespace(now=0.0, shell=0.0, monotonic=lambda: clock.now, sleep=lambda _: None)
    monkeypatch.setattr("replay.device.android.reader.time", clock)
    device, phone = shop("small")
    run_once = device.link.run_once

    def slowly(*commands):
        clock.now += clock.shell
        return run_once(*commands)

    def at_once(work):
        done = Future()
        done.set_result(work())
        return done

    monkeypatch.setattr(device.link, "run_once", slowly)
    monkeypatch.setattr(device.link, "beside", at_once)
    return device, phone, clock


def shell_commands(phone, call):
    phone.calls.clear()
    call()
    return phone.calls["shell"]


@pytest.mark.parametrize(
    ("takes", "age", "is_used"), [(0.03, 0.02, True), (0.03, 0.04, False), (0.5, 0.04, True), (0.5, 0.06, False)]
)
def test_a_look_at_the_windows_serves_as_long_as_a_new_one_takes_and_at_most_50_ms(clocked, takes, age, is_used):
    device, phone, clock = clocked
    clock.shell = takes
    for _ in range(20):
        screen = device.read(pixels=False)
    for look in (device.read_with_spare, lambda: device.screenshot(screen)):
        device.read(pixels=False)
        look()
        clock.now += age
        assert shell_commands(phone, lambda: device.perform(Tap((1, 1)))) == (not is_used)


def test_a_look_at_the_windows_serves_once_and_not_after_a_later_reading(clocked):
    device, phone, _ = clocked
    screen, windows, _ = device.reader.read(pixels=False, before_touch=True)
    assert [shell_commands(phone, lambda: device.reader.has_changed(windows)) for _ in range(2)] == [0, 1]
    device.screenshot(screen)
    device.read(pixels=False)
    assert shell_commands(phone, lambda: device.reader.has_changed(windows)) == 1


def test_on_a_host_that_is_slow_to_choose_the_windows_are_listed_beside_the_tree(clocked):
    device, phone, clock = clocked

    def glances(seconds):
        _, windows, _ = device.reader.read(pixels=False, before_touch=True)
        clock.now += seconds
        return shell_commands(phone, lambda: device.reader.has_changed(windows))

    assert [glances(seconds) for seconds in (0, 1, 1, 1, 0, 0)] == [0, 1, 1, 1, 1, 0]


@pytest.mark.parametrize("mishap", ["lock", "rotate"])
@pytest.mark.parametrize("call", ["dump", "spare", "screenshot"])
def test_a_change_while_the_tree_or_the_picture_is_on_its_way_gets_no_touch(shop, monkeypatch, mishap, call):
    """However old the look at the windows may be, and however quickly it could have come before the change."""
    device, phone = shop("small", latency={"dump": 0.06, "screenshot": 0.06})
    monkeypatch.setattr("replay.device.android.reader._GLANCE_KEEPS", 60)
    monkeypatch.setattr(device.reader, "_usual_seconds", {"windows": 60})
    monkeypatch.setattr(phone.wire._jitter, "random", lambda: 0.99)  # The mishap strikes at the end of its call.
    screen = device.read(pixels=False)
    phone.wire.arm(mishap, "dump" if call == "dump" else "screenshot")
    if call == "screenshot":
        device.screenshot(screen)
    else:
        screen, picture = device.read_with_spare()
        picture()
    with suppress(ScreenChanged):
        device.perform(Tap(next(node for node in screen.nodes if node.id == "login_email").bounds.centre))
    assert (
        phone.wire.struck and [one for one in phone.actions if one.kind == "tap" and one.target != "login-email"] == []
    )


def test_a_touch_that_meets_a_dark_screen_is_not_held_against_the_app(shop, monkeypatch):
    device, phone = shop("small")
    device.read(pixels=False)
    monkeypatch.setattr(device.reader, "has_changed", lambda _: phone.finger.key("power") and False)
    with pytest.raises(DeliveryUnknown, match="the screen went off"):
        device.perform(Tap((200, 400)))


def test_the_displays_are_dumped_again_only_when_the_windows_change_or_a_keyboard_shows(shop):
    device, phone = shop()

    def dumps():
        phone.wait_idle()
        phone.calls.clear()
        reading = device.reader.read(pixels=False)
        count = phone.calls["shell:dumpsys"]
        assert reading.windows == device.reader.windows()
        return count

    assert [dumps(), dumps()] == [2, 1]
    phone.finger.tap_on("login-email")
    assert [dumps(), dumps()] == [3, 2]
    device.shell(["input", "keyevent", "4"])
    assert [dumps(), dumps()] == [2, 1]
    for change in (
        ["settings", "put", "system", "user_rotation", "1"],
        ["wm", "density", "240"],
        ["input", "keyevent", "3"],
    ):
        device.shell(change)
        assert [dumps() >= 3, dumps()] == [True, 1]


def test_the_displays_are_not_kept_while_the_focus_has_yet_to_reach_the_top_window(shop, monkeypatch):
    device, phone = shop()
    with phone.shop.system as system:
        system.prompts.ask_location(phone.shop, "location")
        system.changed()
    with monkeypatch.context() as patch:
        patch.setattr("replay.virtual.android.scene.Scene.focus", property(lambda scene: scene.windows[0]))
        early = device.reader.read(pixels=False).windows
    assert device.reader.read(pixels=False).windows == device.reader.windows() != early


@pytest.mark.parametrize(("lookup", "asked"), [(0.01, [4, 4]), (0.2, [3, 0])])
def test_a_text_is_watched_for_only_where_a_lookup_is_far_quicker_than_a_reading(clocked, monkeypatch, lookup, asked):
    device, _, clock = clocked
    device.reader._usual_seconds = {"tree": 60}
    monkeypatch.setattr("replay.device.android.reader._LOOKUP_SHARE", 0.1 / 60)
    monkeypatch.setattr("replay.device.android.reader._WATCH_SECONDS", 60)
    ask, counts = device.automator.ask, []

    def answer_at_the_fourth(call):
        clock.now += lookup
        counts[-1] += 1
        return ask(call) if counts[-1] == 4 else [False]

    monkeypatch.setattr(device.automator, "ask", answer_at_the_fourth)
    for _ in range(2):
        counts.append(0)
        assert device.await_text("Continue as guest") == (counts[-1] == 4)
    assert counts == asked


def test_a_screenshot_that_no_touch_follows_costs_no_shell_command(clocked):
    device, phone, _ = clocked
    screen = device.read(pixels=False)
    assert shell_commands(phone, lambda: device.screenshot(screen, before_touch=False)) == 0
    assert phone.calls["screenshot"] == 1


def test_no_spare_screenshot_is_begun_while_the_last_is_still_being_taken(shop, monkeypatch):
    device, phone = shop("small")
    quick, is_begun, may_end = device.camera.quick, threading.Event(), threading.Event()

    def held_up():
        if not is_begun.is_set():
            is_begun.set()
            may_end.wait(30)
        return quick()

    monkeypatch.setattr(device.camera, "quick", held_up)
    phone.calls.clear()
    _, first = device.read_with_spare()
    assert is_begun.wait(30)
    second = device.read_with_spare()[1]()
    may_end.set()
    assert second is None and first() is not None
    assert device.read_with_spare()[1]() is not None
    assert phone.calls["screenshot"] == 2
