"""A device keeps only the latest toast's text, and a finger does not make it forget that."""

import queue
from itertools import pairwise

from replay.record.live.feeds import ScreenFeed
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


def test_each_toast_is_new_once_even_if_it_repeats_the_last_or_comes_just_after_a_reading():
    device = Toaster(("Old", ""), ("", ""), ("Added", ""), ("", ""), ("Added", "Full"))
    feed, heard = ScreenFeed(device, pixels=False, is_awaited=lambda: False), queue.SimpleQueue()
    readings = [feed.latest]
    feed.start(heard.put)
    readings += [heard.get(timeout=10) for _ in range(6)]
    feed.close(wait=10)
    assert [later.since(earlier).toast for earlier, later in pairwise(readings)] == [
        "",
        "Added",
        "",
        "Added",
        "Full",
        "",
    ]


def test_a_toast_that_the_recorder_took_from_the_device_can_still_be_asserted(project):
    with project.recording("small"):
        project.phone.shop.toast("Added to cart")
        project.live.wait_until_ready()
        assert project.device.read(pixels=False).toast == ""
        project.live.add_assertion(AssertToast(text="Added to cart"))
    assert project.kinds == ["launch", "assert_toast"]
