"""The variables that a test must be given, because neither it nor its sub-flows set them first."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from replay.scenario.model import Scenario
from replay.scenario.steps import Block, Call, RunFlow, Step
from replay.scenario.variables import by_position, escape, is_part_of, names_in

_NOT_IN_NAMES = re.compile(r"\W", re.ASCII)


@dataclass
class _Usage:
    needed: dict[str, bool] = field(default_factory=dict)
    """Each name that is used before it is set, and whether that first use only asks about its value."""
    assigned: set[str] = field(default_factory=set)
    results: set[str] = field(default_factory=set)
    """Variables that hold what a function returned, whose parts are variables too."""


class Inputs:
    def __init__(self, scenarios: Mapping[Path, Scenario]) -> None:
        self._scenarios = scenarios
        self._usages: dict[Path, _Usage] = {}

    def declarations(self, path: Path) -> dict[str, str]:
        """Maestro gets them from `-e` or the shell. One that is only asked about may stay unset, as it may there."""
        needed = self._usage(path).needed
        declared = {name: "" if asked else f"${{env:{_NOT_IN_NAMES.sub('_', name)}}}" for name, asked in needed.items()}
        return declared | ({"MAESTRO_FILENAME": escape(path.stem)} if "MAESTRO_FILENAME" in needed else {})

    def _usage(self, path: Path) -> _Usage:
        if path not in self._usages:
            scenario, usage = self._scenarios[path], _Usage()
            own = set(scenario.variables)
            _use(usage, own, names_in((scenario.variables, scenario.app)))
            self._follow(scenario.all_steps, usage, own)
            self._usages[path] = usage
        return self._usages[path]

    def _follow(self, steps: Iterable[Step], usage: _Usage, own: set[str]) -> None:
        for step in steps:
            _use(usage, own, step.variables_asked, asked=True)
            _use(usage, own, names_in(replace(step, steps=()) if isinstance(step, Block) else step))
            if isinstance(step, Block):
                self._follow(step.steps, usage, own)
            elif isinstance(step, RunFlow):
                inner = self._usage(step.flow)
                for name, asked in inner.needed.items():
                    _use(usage, own | set(step.arguments), [name], asked=asked)
                usage.assigned |= inner.assigned - set(step.arguments)
                usage.results |= inner.results
            usage.assigned.update(step.variables_set)
            if isinstance(step, Call):
                usage.results.update(step.variables_set)


def _use(usage: _Usage, own: set[str], names: Iterable[str], *, asked: bool = False) -> None:
    for written in names:
        _, name = by_position(written) or ("", written)
        if (
            name not in own
            and name not in usage.assigned
            and not any(is_part_of(name, whole) for whole in usage.results)
        ):
            usage.needed.setdefault(name, asked)
