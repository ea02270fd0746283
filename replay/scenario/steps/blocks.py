"""Steps that hold others, and pop-ups, which may come between any two."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from replay.base import limits
from replay.evidence.selectors.target import Target
from replay.scenario.steps.common import Step
from replay.scenario.steps.conditions import Condition
from replay.scenario.values import Between, OrVariable, Times, VariableName


@dataclass(frozen=True, kw_only=True)
class RunFlow(Step):
    """Take the steps of another file."""

    key = "run"
    flow: Path
    """Relative to this file."""
    arguments: Mapping[VariableName, str] = field(default_factory=dict)
    """Variables for that file."""


@dataclass(frozen=True, kw_only=True)
class Group(Step):
    """Several steps under one `when`, `optional` or `name`."""

    key = "group"
    steps: tuple[Step, ...]

    def _detail(self) -> str:
        return ""


@dataclass(frozen=True, kw_only=True)
class Repeat(Step):
    """Take some steps several times."""

    key = "repeat"
    times: Annotated[int, Between(0, limits.REPEATS), OrVariable()]
    """How often; with `until`, how often at most."""
    steps: tuple[Step, ...]
    until: Condition | None = None
    """Stop once this holds, and fail if it never does."""
    as_long_as: Condition | None = None
    """Stop once this no longer holds. Reaching the count is then no failure."""

    def _detail(self) -> str:
        return f"{'up to ' if self.until or self.as_long_as else ''}{self.times} times"


@dataclass(frozen=True, kw_only=True)
class RetryBlock(Step):
    """Take some steps again if one of them fails. A pass is then reported as flaky."""

    key = "retry"
    times: Annotated[int, Between(0, 10), OrVariable()]
    """How many more tries at most. There is none after a risky step has acted, or after a crash."""
    steps: tuple[Step, ...]

    def _detail(self) -> str:
        return f"up to {self.times} times"


Block = Group | Repeat | RetryBlock
"""The steps that hold others."""


@dataclass(frozen=True, kw_only=True)
class Popup:
    """Something that may appear at any time, and the control that closes it."""

    when: Target
    """What shows that it is there."""
    tap: Target
    """What closes it."""
    times: Times = 3
    """How often it may be closed in one scenario."""


def walk(steps: Iterable[Step]) -> Iterator[Step]:
    """Each step as it stands in the file, then its overrides and the steps inside it. Sub-flows are not opened."""
    for step in steps:
        yield step
        yield from walk(override.step for override in step.overrides)
        if isinstance(step, Block):
            yield from walk(step.steps)
