"""How long the driver waits, and for what."""

import time
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Patience:
    """In seconds."""

    call: float = 15
    """For one answer. The tree of a large web page can take several seconds."""
    recovery: float = 30
    """For a reading to succeed, across a pulled cable or a restarted server."""
    start: float = 30
    """For the on-device server to come up."""
    install: float = 300
    lease: float = 600
    """For another worker or process to finish with the device."""


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return max(0.0, self._end - time.monotonic())

    @property
    def passed(self) -> bool:
        return self.left == 0
