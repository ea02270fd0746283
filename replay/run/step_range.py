"""The part of a scenario that a run takes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from replay.base.errors import UsageError
from replay.run.numbering import Number
from replay.scenario.model import Scenario
from replay.scenario.steps import Block, RunFlow, Step


@dataclass(frozen=True)
class StepRange:
    first: Number | None = None
    last: Number | None = None

    @classmethod
    def of(cls, scenario: Scenario, first: str | None, last: str | None) -> Self:
        return cls(_number_in(scenario, first), _number_in(scenario, last))

    def includes(self, number: Number) -> bool:
        """The step, or a step inside it, is to be taken."""
        begun = self.first is None or number >= self.first or number.holds(self.first)
        return begun and (self.last is None or number <= self.last or self.last.holds(number))

    def starts_inside(self, number: Number) -> bool:
        return self.first is not None and self.first != number and number.holds(self.first)


def sections(scenario: Scenario) -> tuple[Sequence[Step], ...]:
    """In the order of `Number.section`."""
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
