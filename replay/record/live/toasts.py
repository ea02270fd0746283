"""Tells toasts apart. A device keeps only the latest one's text, so the same text twice would look like one."""

import math
import threading
import time
from dataclasses import replace

from replay.device.protocol import ToastDevice
from replay.record.live.timeline import TimedScreen


class Toasts:
    """Takes each toast from the device as soon as it is seen, and whenever a finger lands."""

    def __init__(self, device: ToastDevice) -> None:
        self._device = device
        self._lock = threading.Lock()
        self._latest = "", -math.inf
        self._taken = "", -math.inf
        """One that no reading has reported yet, and when it was taken."""

    def take_before_touch(self) -> None:
        """Take the toast as a finger lands. No app answers before it lifts, so this toast is of an earlier touch."""
        with self._lock:
            if text := self._device.take_toast():
                self._taken = text, time.monotonic()

    def add_to(self, reading: TimedScreen) -> TimedScreen:
        """The reading with the latest toast, and the time of the reading that first had it."""
        if new := self._new_in(reading):
            self._latest = new, reading.ended
        text, toasted = self._latest
        screen = reading.screen if text == reading.screen.toast else replace(reading.screen, toast=text)
        return replace(reading, screen=screen, toasted=toasted)

    def _new_in(self, reading: TimedScreen) -> str:
        seen = reading.screen.toast
        with self._lock:
            (taken, when), self._taken = self._taken, ("", -math.inf)
            if taken and when >= reading.began:
                return taken  # What the touch brought stays on the device, for the next reading.
            if seen and (later := self._device.take_toast()) != seen:
                self._taken = later, -math.inf
        return seen or taken
