"""The clock, and a time by which something must have happened."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Clock:
    """The host's clock. The tests of the step loop pass one of their own, on which waiting takes no time."""

    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float, stop: threading.Event | None = None) -> None:
        """Wait for these seconds, or until `stop` is set."""
        (stop.wait if stop else time.sleep)(seconds)


HOST_CLOCK = Clock()


class Deadline:
    def __init__(self, seconds: float, clock: Clock = HOST_CLOCK) -> None:
        self.clock = clock
        self.seconds = seconds
        self._end = self.clock.now() + seconds

    @property
    def left(self) -> float:
        return max(0.0, self._end - self.clock.now())

    @property
    def passed(self) -> bool:
        return self.left == 0

    def wait_for(self, holds: Callable[[], object], pause: float = 0.03) -> bool:
        """Whether it came to hold in time. It is asked at least once."""
        while not holds():
            if self.passed:
                return False
            self.clock.sleep(pause)
        return True

    def refund(self, seconds: float) -> None:
        """Give back time that went on progress, not on waiting."""
        self._end += seconds

    def extend_to(self, seconds: float) -> None:
        """Leave at least this long."""
        self._end = max(self._end, self.clock.now() + seconds)

    def expire(self) -> None:
        """End the time now, where waiting cannot help."""
        self._end = self.clock.now()

    @contextmanager
    def paused(self) -> Iterator[None]:
        began = self.clock.now()
        try:
            yield
        finally:
            self.refund(self.clock.now() - began)
