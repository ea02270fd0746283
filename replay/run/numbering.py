"""Step numbers: "4", "4.2" inside a sub-flow, group or repeat, "setup.1" and "teardown.1"."""

import re
from typing import NamedTuple, Self

from replay.base.errors import UsageError
from replay.base.text import quoted

SETUP, STEPS, TEARDOWN = range(3)
_PREFIXES = ("setup.", "", "teardown.")
_FORM = re.compile(r"(setup\.|teardown\.|)([1-9][0-9]{0,8}(?:\.[1-9][0-9]{0,8})*)")


class Number(NamedTuple):
    """Numbers sort in the order in which their steps are taken."""

    section: int
    path: tuple[int, ...] = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        found = _FORM.fullmatch(text.strip())
        if not found:
            raise UsageError(f"{quoted(text)} is not a step number, such as 4, 4.2 or setup.1")
        return cls(_PREFIXES.index(found[1]), tuple(int(part) for part in found[2].split(".")))

    def __str__(self) -> str:
        return _PREFIXES[self.section] + ".".join(map(str, self.path))

    def child(self, position: int) -> "Number":
        return Number(self.section, (*self.path, position))

    def following(self) -> "Number":
        return Number(self.section, (*self.path[:-1], self.path[-1] + 1))

    def holds(self, other: "Number") -> bool:
        """The other is this step, or one inside it."""
        return self.section == other.section and other.path[: len(self.path)] == self.path
