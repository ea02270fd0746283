"""What the driver does beside a reading or a screenshot. The clock is the test's own."""

import threading
from concurrent.futures import Future
from types import SimpleNamespace

import pytest

from replay.device.actions import Tap


@pytest.fixture
def clocked(shop, monkeypatch):
    """A device that does each thing to its end at once. Only a shell command takes time: `clock.shell` seconds."""
    clock = SimpleNamespace(now=0.0, shell=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr("replay.device.reader.time", clock)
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
def test_an_early_glance_keeps_as_long_as_a_new_one_takes_and_at_most_50_ms(clocked, takes, age, is_used):
    device, phone, clock = clocked
    clock.shell = takes
    device.screenshot(device.read(pixels=False))
    clock.now += age
    assert shell_commands(phone, lambda: device.perform(Tap(phone.where("guest").centre))) == (not is_used)


def test_an_early_glance_serves_once_and_not_after_a_later_reading(clocked):
    device, phone, _ = clocked
    device.read(pixels=False)
    screen, windows, _ = device.reader.read(pixels=False, before_touch=True)
    assert [shell_commands(phone, lambda: device.reader.glance(windows)) for _ in range(2)] == [0, 1]
    device.screenshot(screen)
    device.read(pixels=False)
    assert shell_commands(phone, lambda: device.reader.glance(windows)) == 1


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
