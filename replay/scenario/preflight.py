"""Everything that can be known to go wrong before a device is touched."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.scenario.load import load_scenario
from replay.scenario.model import Scenario
from replay.scenario.prepare import anchor_paths
from replay.scenario.problems import Problems
from replay.scenario.settings import Settings
from replay.scenario.steps import ActionStep, Group, Install, Read, Repeat, RunFlow, Step, walk
from replay.scenario.store import SnapshotStore
from replay.scenario.variables import (
    ENVIRONMENT,
    bounded,
    look_up,
    map_leaves,
    map_texts,
    names_in,
    spelling,
    substitute,
    templates_of,
)

T = TypeVar("T")

_UNKNOWN = "\0"
"""Stands for a value that only a run can supply."""


def preflight(scenario: Scenario, settings: Settings, variables: Mapping[str, str] | None = None) -> frozenset[str]:
    """Raise all the problems of the scenario and its sub-flows at once, or return the secret values that it uses."""
    checker = Preflight(settings)
    checker.visit_test(scenario, variables)
    checker.problems.raise_any()
    return frozenset(checker.secrets)


class Preflight:
    """A walk through scenarios in the order of a run, keeping track of which variables have a value."""

    def __init__(self, settings: Settings, *, for_run: bool = True) -> None:
        """Unless it is `for_run`, what a build or a CI job supplies (secrets, APKs) need not be there yet."""
        self.problems = Problems()
        self.secrets: set[str] = set()
        self.environment: set[str] = set()
        """The environment variables that are used."""
        self.flows: dict[Path, Scenario] = {}
        """The sub-flows that were reached."""
        self._settings = settings
        self._for_run = for_run
        self._verified: set[tuple[Path, str]] = set()
        self._read_by: dict[tuple[Path, frozenset[tuple[str, str]]], set[str]] = {}

    def visit_test(self, scenario: Scenario, given: Mapping[str, str] | None = None) -> None:
        if not scenario.steps:
            self.problems.add(BadFile("has no steps, so it would test nothing", Place(scenario.path)))
        known = self._bind(scenario, given or {})
        self._fill(self._settings.popups, known, Place(self._settings.root / "pyproject.toml"))
        self._visit_file(scenario, known, (scenario.path.resolve(),))

    def visit_shared(self, flow: Scenario) -> None:
        """A sub-flow by itself, whose variables its callers will supply."""
        names = names_in((flow.app, flow.variables, flow.popups, *walk(flow.all_steps)))
        given = {name: _UNKNOWN for name in names if not name.startswith(ENVIRONMENT)}
        given |= {name: _UNKNOWN for step in walk(flow.all_steps) for name in _names_in_conditions(step)}
        self._visit_file(flow, self._bind(flow, given), (flow.path.resolve(),))

    def _bind(self, scenario: Scenario, given: Mapping[str, str]) -> dict[str, str]:
        known: dict[str, str] = {}
        for name, template in templates_of(scenario, given).items():
            value = self._fill(template, known, Place(scenario.path))
            known[name] = _UNKNOWN
            with self.problems:
                known[name] = bounded(name, value, Place(scenario.path))
        return known

    def _visit_file(self, scenario: Scenario, known: dict[str, str], callers: tuple[Path, ...]) -> None:
        place = Place(scenario.path)
        self._check_files(self._fill((scenario.app, scenario.popups), known, place), place)
        self._visit_steps(scenario.all_steps, known, callers)

    def _visit_steps(self, steps: Iterable[Step], known: dict[str, str], callers: tuple[Path, ...]) -> None:
        for step in steps:
            self._fill(tuple(override.device for override in step.overrides), known, step.place)
            for variant in (step, *(override.step for override in step.overrides)):
                with self.problems:
                    self._visit_step(variant, known, callers)

    def _visit_step(self, step: Step, known: dict[str, str], callers: tuple[Path, ...]) -> None:
        if isinstance(step, Group | Repeat):
            self._visit_steps(step.steps, known, callers)
        for name in _names_in_conditions(step):
            self._value(name, known, step.place)
        step = self._fill(step, known, step.place)
        if isinstance(step, Read):
            known[spelling(step.into, known) or step.into] = _UNKNOWN
        if self._check_files(step, step.place) and isinstance(step, RunFlow):
            self._visit_flow(step, known, callers)
        self._check_snapshot(step)

    def _visit_flow(self, step: RunFlow, known: dict[str, str], callers: tuple[Path, ...]) -> None:
        written = Path(os.path.normpath(_folder(step.place) / step.flow))
        path = written.resolve()
        if path in callers:
            circle = " -> ".join(file.name for file in (*callers[callers.index(path) :], path))
            raise BadFile(f"these sub-flows run each other for ever: {circle}", step.place)
        if len(callers) > limits.FLOW_DEPTH:
            raise BadFile(f"sub-flows are nested deeper than the limit of {limits.FLOW_DEPTH}", step.place)
        if path not in self.flows:
            self.flows[path] = load_scenario(written)
        arguments = {spelling(name, known) or name: value for name, value in step.arguments.items()}
        inner = self._bind(self.flows[path], known | arguments)
        visit = path, frozenset(inner.items())
        if visit not in self._read_by:
            self._visit_file(self.flows[path], inner, (*callers, path))
            self._read_by[visit] = {name for name, value in inner.items() if value == _UNKNOWN} - set(arguments)
        known.update(dict.fromkeys(self._read_by[visit], _UNKNOWN))

    def _fill(self, value: T, known: Mapping[str, str], place: Place | None) -> T:
        """As `fill`, but each missing value is noted and the walk goes on."""
        values = {name: self._value(name, known, place) for name in names_in(value)}
        return map_texts(value, lambda text, _: substitute(text, values.__getitem__))

    def _value(self, name: str, known: Mapping[str, str], place: Place | None) -> str:
        from_environment = name.startswith(ENVIRONMENT)
        if from_environment:
            self.environment.add(name.removeprefix(ENVIRONMENT))
            if not self._for_run:
                return _UNKNOWN
        try:
            value = look_up(name, known)
        except BadFile as error:
            self.problems.add(BadFile(error.problem, place))
            return _UNKNOWN
        if from_environment:
            self.secrets.add(value)
        return value

    def _check_files(self, value: object, place: Place | None) -> bool:
        """Whether every file that the value names is known and there."""
        paths: list[Path] = []
        map_leaves(value, lambda item: paths.append(item) if isinstance(item, Path) else None)
        named = [path for path in paths if _UNKNOWN not in str(path)]
        missing = [path for path in named if not os.path.isfile(anchor_paths(path, _folder(place)))]  # noqa: PTH113
        if self._for_run or not isinstance(value, Install):
            for path in missing:
                shown = "named by a secret" if any(secret in str(path) for secret in self.secrets) else path.as_posix()
                self.problems.add(BadFile(f"there is no file {shown}; paths are relative to this file", place))
        return not missing and len(named) == len(paths)

    def _check_snapshot(self, step: Step) -> None:
        if isinstance(step, ActionStep) and step.snapshot and step.place:
            if (step.place.path, step.snapshot) not in self._verified:
                self._verified.add((step.place.path, step.snapshot))
                try:
                    SnapshotStore.of(self._settings, step.place.path).verify(step.snapshot)
                except BadFile as error:
                    raise BadFile(str(error), step.place) from None
        elif any(target.drawn and not target.recording for target in step.targets.values()):
            raise BadFile("a `drawn` target is known only by its recorded pixels, so it needs `snapshot`", step.place)


def _folder(place: Place | None) -> Path:
    return place.path.parent if place else Path()


def _names_in_conditions(step: Step) -> list[str]:
    conditions = (step.when, step.until if isinstance(step, Repeat) else None)
    return [name for condition in conditions if condition for name in condition.variables]
