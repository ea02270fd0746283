"""Has it settled? Yes, once two readings in a row agree on what the caller waits for."""

import operator
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Settling(Generic[T]):
    def __init__(self) -> None:
        self.earlier: T | None = None
        self.latest: T | None = None

    def add(self, reading: T | None) -> None:
        """None breaks the series, as an action or a lost target does."""
        self.earlier, self.latest = self.latest, reading

    def is_settled(self, agree: Callable[[T, T], bool] = operator.eq) -> bool:
        return self.earlier is not None and self.latest is not None and agree(self.earlier, self.latest)
