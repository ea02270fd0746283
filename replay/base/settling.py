"""Whether something has come to rest, for recording and replay alike: its readings agree, and have for long enough."""

import operator
from collections import deque
from collections.abc import Callable
from itertools import takewhile
from typing import Generic, TypeVar

T = TypeVar("T")


class Settling(Generic[T]):
    """A series of readings, each with its time."""

    def __init__(self, kept: int | None = 2) -> None:
        """Keep this many readings, or all. Two are enough for a caller that asks for no length of time."""
        self._series: deque[tuple[T, float]] = deque(maxlen=kept)

    @property
    def latest(self) -> T | None:
        return self._series[-1][0] if self._series else None

    @property
    def earlier(self) -> T | None:
        return self._series[-2][0] if len(self._series) > 1 else None

    def add(self, reading: T | None, at: float = 0) -> None:
        """Add a reading. None starts the series anew, as is needed after an action or when the target is lost."""
        if reading is None:
            self._series.clear()
        else:
            self._series.append((reading, at))

    def is_settled(self, agree: Callable[[T, T], bool] = operator.eq, seconds: float = 0) -> bool:
        """Whether the latest reading agrees with the one before it, and with all as far back as these seconds."""
        if not self._series:
            return False
        *older, (latest, now) = self._series
        return any(now - at >= seconds for _, at in takewhile(lambda one: agree(one[0], latest), reversed(older)))
