"""The variables that a test must be given, because neither it nor its sub-flows set them first."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from replay.scenario.model import Scenario
from replay.scenario.steps import SCRIPT_OBJECTS, Block, RunFlow, Step
from replay.scenario.variables import escape, is_part_of, names_in

_NOT_IN_NAMES = re.compile(r"\W", re.ASCII)


@dataclass
class _Usage:
    needed: dict[str, None] = field(default_factory=dict)
    """Each name that is used before it is set."""
    assigned: set[str] = field(default_factory=set)
    """With their parts. One that a condition has asked about counts too, since it may stay unset."""

    def use(self, names: Iterable[str], own: set[str]) -> None:
        known = own | self.assigned
        unknown = (name for name in names if name not in known and not any(is_part_of(name, each) for each in known))
        self.needed |= dict.fromkeys(unknown)


class Inputs:
    def __init__(self, scenarios: Mapping[Path, Scenario]) -> None:
        self._scenarios = scenarios
        self._usages: dict[Path, _Usage] = {}

    def declarations(self, path: Path) -> dict[str, str]:
        """The variables that the test needs, each read from the environment.

        Maestro gets them from `-e` or the shell.
        """
        needed = self._usage(path).needed
        declared = {name: f"${{env:{_NOT_IN_NAMES.sub('_', name)}}}" for name in needed}
        return declared | ({"MAESTRO_FILENAME": escape(path.stem)} if "MAESTRO_FILENAME" in needed else {})

    def _usage(self, path: Path) -> _Usage:
        if path not in self._usages:
            scenario, usage = self._scenarios[path], _Usage()
            own = set(scenario.variables)
            usage.use(names_in((scenario.variables, scenario.app)), own)
            self._follow(scenario.all_steps, usage, own)
            self._usages[path] = usage
        return self._usages[path]

    def _follow(self, steps: Iterable[Step], usage: _Usage, own: set[str]) -> None:
        for step in steps:
            usage.use(names_in(replace(step, steps=()) if isinstance(step, Block) else step), own)
            usage.assigned.update(step.variables_probed, SCRIPT_OBJECTS if step.runs_script else ())
            if isinstance(step, Block):
                self._follow(step.steps, usage, own)
            elif isinstance(step, RunFlow):
                inner = self._usage(step.flow)
                usage.use(inner.needed, own | set(step.arguments))
                usage.assigned |= inner.assigned - set(step.arguments)
            usage.assigned.update(step.variables_set)
