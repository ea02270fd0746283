"""A device keeps only the latest toast's text, and a finger does not make it forget that."""

import queue
import threading
from itertools import pairwise

import pytest

from replay.record.live.feeds import Contact, ScreenFeed
from replay.scenario.steps import AssertToast
from tests.evidence.drawing import screen


class Toaster:
    """Shows the first toast of each pair just before a reading, and the second just after it."""

    name = traits = perform = watch = trouble = logcat = configure = close = ...

    def __init__(self, *pairs):
        self._pairs, self._kept = iter(pairs), ""

    def read(self, *, pixels):
        before, after = next(self._pairs, ("", ""))
        seen = before or self._kept
        self._kept = after or seen
        return screen(toast=seen)

    def take_toast(self):
        taken, self._kept = self._kept, ""
        return taken


class TouchedToaster(Toaster):
    """A finger comes and goes in the second reading, between the toasts of a pair. The reading sees the later."""

    def __init__(self, first, second):
        super().__init__()
        self._toasts, self._readings, self._taken = (first, second), 0, threading.Event()

    def read(self, *, pixels):
        self._readings += 1
        if self._readings == 2:
            self._kept = self._toasts[0]
            self.feed.follow(Contact(touching=True))
            self._taken.wait(5)
            self.feed.follow(Contact(touching=False))
            self._kept = self._toasts[1] or self._kept
        return super().read(pixels=pixels)

    def take_toast(self):
        taken = super().take_toast()
        self._taken.set()
        return taken


def new_toasts(device, count):
    device.feed = feed = ScreenFeed(device, pixels=False, is_awaited=lambda: False)
    readings, heard = [feed.latest], queue.SimpleQueue()
    feed.start(heard.put)
    readings += [heard.get(timeout=10) for _ in range(count)]
    feed.close(wait=10)
    return [later.since(earlier).toast for earlier, later in pairwise(readings)]


def test_each_toast_is_new_once_even_if_it_repeats_the_last_or_comes_just_after_a_reading():
    device = Toaster(("Old", ""), ("", ""), ("Added", ""), ("", ""), ("Added", "Full"))
    assert new_toasts(device, 6) == ["", "Added", "", "Added", "Full", ""]


@pytest.mark.parametrize("second", ["Added", "Full", ""])
def test_the_toasts_on_either_side_of_a_touch_are_told_apart_within_one_reading(second):
    assert new_toasts(TouchedToaster("Added", second), 3) == ["Added", second, ""]


def test_a_toast_that_the_recorder_took_from_the_device_can_still_be_asserted(project):
    with project.recording("small"):
        project.phone.shop.toast("Added to cart")
        project.live.wait_until_ready()
        assert project.device.read(pixels=False).toast == ""
        project.live.add_assertion(AssertToast(text="Added to cart"))
    assert project.kinds == ["launch", "assert_toast"]
