"""A person's finger on the device between an agent's calls."""

import threading
from contextlib import suppress

from replay.base.errors import ReplayError
from replay.device.protocol import Device
from replay.record.live.feeds import FeedItem, TouchFeed
from replay.record.live.touches import Touch


class FingerWatch:
    """Notices a person's touches. What the agent sends never reaches the touchscreen, so it is not counted."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._touched = threading.Event()
        self._feed: TouchFeed | None = None

    def was_touched(self) -> bool:
        """Whether a person has touched the screen since the last call. False if no touchscreen can be read."""
        touched = self._touched.is_set()
        self._touched.clear()
        if self._feed is None:
            with suppress(ReplayError):
                self._feed = TouchFeed(self._device)
                self._feed.start(self._hear)
        return touched

    def close(self) -> None:
        feed, self._feed = self._feed, None
        self._touched.clear()
        if feed:
            feed.close()

    def _hear(self, item: FeedItem) -> None:
        if isinstance(item, Touch):
            self._touched.set()
        elif isinstance(item, Exception):
            self._feed = None
