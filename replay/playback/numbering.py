"""Step numbers, such as "4", "4.2" and "setup.1", and the range of them that a run takes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from replay.base.errors import UsageError
from replay.base.text import quoted
from replay.scenario.model import Scenario
from replay.scenario.steps import Block, RunFlow, Step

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
        """Whether the other is this step, or one inside it."""
        return self.section == other.section and other.path[: len(self.path)] == self.path


@dataclass(frozen=True)
class StepRange:
    first: Number | None = None
    last: Number | None = None

    @classmethod
    def of(cls, scenario: Scenario, first: str | None, last: str | None) -> Self:
        return cls(_number_in(scenario, first), _number_in(scenario, last))

    def includes(self, number: Number) -> bool:
        """Whether the step, or a step inside it, is to be taken."""
        begun = self.first is None or number >= self.first or number.holds(self.first)
        return begun and (self.last is None or number <= self.last or self.last.holds(number))

    def starts_inside(self, number: Number) -> bool:
        return self.first is not None and self.first != number and number.holds(self.first)


def sections(scenario: Scenario) -> tuple[Sequence[Step], ...]:
    """The set-up, the steps and the tear-down, in the order of `Number.section`."""
    return scenario.setup, scenario.steps, scenario.teardown


def flatten(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        if isinstance(step, Block):
            yield from flatten(step.steps)


def _number_in(scenario: Scenario, text: str | None) -> Number | None:
    if text is None:
        return None
    number = Number.parse(text)
    steps = sections(scenario)[number.section]
    exists = number.path[0] <= len(steps)
    if not exists or (len(number.path) > 1 and not isinstance(steps[number.path[0] - 1], Block | RunFlow)):
        raise UsageError(f"{scenario.path} has no step {number}")
    return number
