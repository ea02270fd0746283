"""What the published latencies charge for, and how the driver avoids it. The phone's waits are noted, not timed."""

import threading
from collections import Counter

import pytest


@pytest.fixture
def charged(shop, monkeypatch):
    device, phone = shop("small")
    costs = Counter()
    monkeypatch.setattr(phone.wire, "spend", lambda cost, times=1: costs.update({cost: times}))
    return device, phone, costs


def test_a_reading_is_charged_for_each_node_and_each_window_dump(charged):
    device, phone, costs = charged
    phone.calls.clear()
    screen = device.read(pixels=False)
    assert (costs["node"], costs["window-lock"]) == (len(screen.nodes), phone.calls["shell:dumpsys"])


@pytest.mark.parametrize(("stall", "kept"), [(60, 0), (0, 2)], ids=["near", "distant"])
def test_a_stream_is_kept_only_if_opening_one_takes_longer_than_its_stall(charged, monkeypatch, stall, kept):
    device, _, costs = charged
    monkeypatch.setattr("replay.device.android.automator.http._STALL_SECONDS", stall)
    device.automator._http.drop_idle()
    for _ in range(3):
        device.automator.ask(("getLastToast",))
    assert costs["kept-stream"] == kept


def test_a_screenshot_waits_for_a_window_dump_and_a_tree_does_not(charged, monkeypatch):
    device, phone, _ = charged
    is_held, may_end = threading.Event(), threading.Event()

    def hold(cost, times=1):
        if cost == "window-lock" and times:
            is_held.set()
            may_end.wait(30)

    monkeypatch.setattr(phone.wire, "spend", hold)
    device.link.beside(lambda: device.link.run("dumpsys", "window", "windows"))
    assert is_held.wait(30)
    picture = device.link.beside(device.camera.quick)
    assert device.reader.tree()[0] and not picture.done()
    may_end.set()
    assert picture.result()
