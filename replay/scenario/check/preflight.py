"""Everything that can be known to go wrong before a device is touched."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.base.files import read_bytes, read_start, shown_path
from replay.base.text import quoted
from replay.evidence.selectors.target import Target
from replay.scenario.check.functions import defines
from replay.scenario.check.lint import syntax_errors, yaml_traps
from replay.scenario.load import load_scenario
from replay.scenario.model import Scenario
from replay.scenario.paths import find_moved
from replay.scenario.prepare import anchor_paths
from replay.scenario.problems import Problems, fold, nearest
from replay.scenario.settings import Settings
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.steps import (
    SCRIPT_OBJECTS,
    ActionStep,
    AddMedia,
    Block,
    Call,
    Group,
    Install,
    RunFlow,
    Script,
    Step,
)
from replay.scenario.variables import (
    ENVIRONMENT,
    bounded,
    by_position,
    is_part_of,
    look_up,
    map_leaves,
    map_texts,
    names_in,
    names_in_title,
    spelling,
    substitute,
    templates_of,
    with_project_variables,
)
from replay.screen.pixels import Pixels

T = TypeVar("T")
Objection = Callable[[Step], str]
"""Why a device of the run cannot take a step; empty if they all can."""

_UNKNOWN = "\0"
"""Stands for a value that only a run can supply."""


def missing_engine() -> str | None:
    """What to do, if JavaScript cannot be run here."""
    return None if find_spec("quickjs") else "JavaScript needs an extra: pip install 'android-replay[scripts]'"


def preflight(scenario: Scenario, settings: Settings, variables: Mapping[str, str] | None = None) -> frozenset[str]:
    """Raise all the problems of the scenario and its sub-flows at once, or return the secret values that it uses."""
    checker = Preflight(settings)
    checker.visit_test(scenario, variables)
    checker.problems.raise_any()
    return frozenset(checker.secrets)


def warnings_for(tests: Iterable[tuple[Scenario, Settings, Mapping[str, str]]], given: Iterable[str]) -> list[str]:
    """What may make these tests check something else than was meant. `given` names the command line's variables."""
    lines: dict[str, None] = {}
    used: set[str] = set()
    for scenario, settings, variables in {id(test[0]): test for test in tests}.values():
        checker = Preflight(settings, for_run=False, snapshots=False)
        used |= checker.visit_test(scenario, variables)
        lines |= {f"{place}: {warning}": None for place, warning in checker.warnings}
    return [*lines, *unused_names("the variable", given, used)]


def unused_names(kind: str, given: Iterable[str], used: Collection[str]) -> Iterator[str]:
    for name in () if _UNKNOWN in used else given:
        if fold(name) not in map(fold, used):
            close = nearest(name, sorted(used))
            yield f"nothing uses {kind} {quoted(name)}" + (f"; did you mean {quoted(close)}?" if close else "")


class Preflight:
    """A walk through scenarios in the order of a run, keeping track of which variables have a value."""

    def __init__(self, settings: Settings, *, for_run: bool = True, snapshots: bool = True) -> None:
        """Unless it is `for_run`, what a build or a CI job supplies (secrets, APKs) need not be there yet."""
        self.problems = Problems()
        self.secrets: set[str] = set()
        self.environment: set[str] = set()
        """The environment variables that are used."""
        self.flows: dict[Path, Scenario] = {}
        """The sub-flows that were reached."""
        self.warnings: dict[tuple[Place, str], None] = {}
        """What stops no run, but is most likely a mistake."""
        self.objection: Objection | None = None
        self._settings = settings
        self._used: set[str] = set()
        self._used_by: dict[Path, set[str]] = {}
        self._linted: set[Path | str] = set()
        self._for_run = for_run
        self._has_callers = False
        self._snapshots = snapshots
        self._verified: set[tuple[Path, str]] = set()
        self._read_by: dict[tuple[Path, bool, Objection | None, frozenset[tuple[str, str]]], set[str]] = {}

    def visit_test(self, scenario: Scenario, given: Mapping[str, str] | None = None) -> set[str]:
        """Check a test and its sub-flows, and return the variables that it uses."""
        self._has_callers = False
        scenario = with_project_variables(scenario, self._settings.variables)
        self._used = {*names_in((scenario.variables, scenario.data)), *names_in_title(scenario.name)}
        if not scenario.steps:
            self.problems.add(BadFile("has no steps, so it would test nothing", Place(scenario.path)))
        known = self._bind(scenario, given or {})
        self._fill(self._settings.popups, known, Place(self._settings.root / "pyproject.toml"))
        if scenario.when:
            self._visit_steps([Group(steps=(), when=scenario.when, place=Place(scenario.path))], known, ())
        self._visit_file(scenario, known, (scenario.path.resolve(),))
        if scenario.table and (moved := find_moved(scenario.path.parent, scenario.table)):
            warning = f"there is no {scenario.table.as_posix()}, so {shown_path(moved)} is used; correct the path"
            self.warnings[Place(scenario.path), warning] = None
        columns = dict.fromkeys(name for row in scenario.data for name in row)
        self._warn_of_unused("the column", columns, self._used, Place(scenario.path))
        return self._used

    def visit_shared(self, flow: Scenario) -> None:
        """Check a sub-flow by itself. Its callers will supply its variables."""
        self._has_callers = True
        self._visit_file(flow, self._bind(flow, {}), (flow.path.resolve(),))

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
        if not self._for_run and scenario.path not in self._linted:
            self._linted.add(scenario.path)
            self.warnings |= dict.fromkeys(yaml_traps(scenario.path))
        self._check_files(self._fill((scenario.app, scenario.popups), known, place), place)
        self._visit_steps(scenario.all_steps, known, callers)

    def _visit_steps(self, steps: Iterable[Step], known: dict[str, str], callers: tuple[Path, ...]) -> None:
        for step in steps:
            for override in step.overrides:
                self._fill((override.device, override.variables), known, step.place)
                for name in override.variables:
                    self._value(name, known, step.place)
            for variant in (step, *(override.step for override in step.overrides)):
                with self.problems, self._objecting_to(variant):
                    self._visit_step(variant, known, callers)

    @contextmanager
    def _objecting_to(self, step: Step) -> Iterator[None]:
        """Around a step: note if a device of the run cannot take it.

        A step under a `when` about devices or variables may be meant for other runs, so neither it nor its inner steps
        count.
        """
        objection = self.objection
        if any(part.device or part.variables for part in (step.when.parts() if step.when else ())):
            step, self.objection = Group(steps=(), when=step.when, place=step.place), None
        if objection and (reason := objection(step)):
            self.problems.add(BadFile(reason, step.place))
        try:
            yield
        finally:
            self.objection = objection

    def _visit_step(self, step: Step, known: dict[str, str], callers: tuple[Path, ...]) -> None:
        if step.runs_script:
            self._expect_script(step, known)
        if isinstance(step, Block):
            self._visit_steps(step.steps, known, callers)
        for name in step.variables_asked:
            self._value(name, known, step.place)
        step = self._fill(step, known, step.place)
        known.update({spelling(name, known) or name: _UNKNOWN for name in step.variables_set})
        if isinstance(step, Call):
            self._check_function(step)
        found = self._check_files(step, step.place)
        if isinstance(step, RunFlow):
            if found:
                self._visit_flow(step, known, callers)
            else:
                self._used.add(_UNKNOWN)  # Only a run can name this sub-flow, so it may use anything.
        self._check_snapshot(step)

    def _expect_script(self, step: Step, known: dict[str, str]) -> None:
        self._used.add(_UNKNOWN)
        known.update({name: _UNKNOWN for name in (*SCRIPT_OBJECTS, *step.variables_probed) if name not in known})
        advice = missing_engine()
        if advice and self._for_run:
            raise BadFile(advice, step.place)
        if self._for_run or step.place is None:
            return
        sources = [condition.script for condition in step.conditions if condition.script]
        for source in (*sources, *([step.source] if isinstance(step, Script) else [])):
            found = anchor_paths(source, _folder(step.place))
            if advice:
                self.warnings[Place(self._settings.root), advice] = None
            elif found not in self._linted and (isinstance(found, str) or found.is_file()):
                self._linted.add(found)
                self.warnings |= dict.fromkeys(syntax_errors(found, step.place))

    def _visit_flow(self, step: RunFlow, known: dict[str, str], callers: tuple[Path, ...]) -> None:
        written = find_moved(_folder(step.place), step.flow) or Path(os.path.normpath(_folder(step.place) / step.flow))
        path = written.resolve()
        if path in callers:
            circle = " -> ".join(file.name for file in (*callers[callers.index(path) :], path))
            raise BadFile(f"these sub-flows run each other for ever: {circle}", step.place)
        if len(callers) > limits.FLOW_DEPTH:
            raise BadFile(f"sub-flows are nested deeper than the limit of {limits.FLOW_DEPTH}", step.place)
        if path not in self.flows:
            self.flows[path] = load_scenario(written)
        arguments = {spelling(name, known) or name: value for name, value in step.arguments.items()}
        outer, self._used = self._used, self._used_by.setdefault(path, set())
        try:
            inner = self._bind(self.flows[path], known | arguments)
            visit = path, self._has_callers, self.objection, frozenset(inner.items())
            if visit not in self._read_by:
                self._visit_file(self.flows[path], inner, (*callers, path))
                self._read_by[visit] = {name for name, value in inner.items() if value == _UNKNOWN} - set(arguments)
        finally:
            self._used = outer
        self._warn_of_unused("the argument", step.arguments, self._used_by[path], step.place)
        outer |= {name for name in self._used_by[path] if not spelling(name, arguments)}
        known.update(dict.fromkeys(self._read_by[visit], _UNKNOWN))

    def _warn_of_unused(self, kind: str, given: Iterable[str], used: set[str], place: Place | None) -> None:
        # What lies behind an error may use anything.
        if place and not self.problems.found:
            self.warnings |= {(place, warning): None for warning in unused_names(kind, given, used)}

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
        else:
            self._used.add(name)
            if spelling(name, known) is None and self._may_come(name, known, place):
                return _UNKNOWN
        try:
            value = look_up(name, known)
        except BadFile as error:
            self.problems.add(BadFile(error.problem, place))
            return _UNKNOWN
        if from_environment:
            self.secrets.add(value)
        return value

    def _may_come(self, name: str, known: Mapping[str, str], place: Place | None) -> bool:
        """Whether a run may supply the variable: from a caller, in a function's result, or as an item of a list."""
        if indexed := by_position(name):
            items, position = indexed
            if any(is_part_of(item, items) for item in known):
                self._value(position, known, place)
                return True
            self._used.add(position)
        return self._has_callers or any(is_part_of(name, whole) for whole in known if known[whole] == _UNKNOWN)

    def _check_files(self, value: object, place: Place | None) -> bool:
        """Whether every file that the value names is known and there."""
        paths: list[Path] = []
        map_leaves(value, lambda item: paths.append(item) if isinstance(item, Path) else None)
        named = [path for path in paths if _UNKNOWN not in str(path)]
        missing = [path for path in named if not os.path.isfile(anchor_paths(path, _folder(place)))]  # noqa: PTH113
        if self._for_run or not isinstance(value, Install | AddMedia):
            for path in missing:
                self.problems.add(
                    BadFile(f"there is no file {self._shown(path)}; paths are relative to this file", place)
                )
        images = images_in(value)
        for path in (path for path in named if path not in missing):
            file = anchor_paths(path, _folder(place))
            if place and find_moved(_folder(place), path):
                fix = "`replay check --fix` corrects the path" if isinstance(value, RunFlow) else "correct the path"
                self.warnings[place, f"there is no {self._shown(path)}, so {shown_path(file)} is used; {fix}"] = None
            try:
                Pixels.load(file, limits.TEMPLATE_SIDE) if path in images else read_start(file)
            except BadFile as error:
                self.problems.add(BadFile(f"{self._shown(path)} {error.problem}", place))
        return not missing and len(named) == len(paths)

    def _shown(self, path: Path) -> str:
        return "named by a secret" if any(secret in str(path) for secret in self.secrets) else path.as_posix()

    def _check_function(self, step: Call) -> None:
        if (file := anchor_paths(step.file, _folder(step.place))).is_file():
            if not defines(file, step.function):
                raise BadFile(f"{step.file.as_posix()} has no function {step.function}", step.place)
            if b"variables" in read_bytes(file, limits.SCENARIO_BYTES):
                self._used.add(_UNKNOWN)  # A parameter of that name gets them all.

    def _check_snapshot(self, step: Step) -> None:
        if isinstance(step, ActionStep) and step.snapshot and step.place:
            if self._snapshots and (step.place.path, step.snapshot) not in self._verified:
                self._verified.add((step.place.path, step.snapshot))
                verify_snapshot(step.snapshot, step.place, SnapshotStore.of(self._settings, step.place.path))
        elif any(target.drawn and not target.recording for target in step.targets.values()):
            raise BadFile("a `drawn` target is known only by its recorded pixels, so it needs `snapshot`", step.place)


def verify_snapshot(reference: str, place: Place, store: SnapshotStore) -> None:
    """Raise a BadFile at the step's place if a file of its snapshot is missing, damaged or of a newer format."""
    try:
        store.verify(reference)
    except BadFile as error:
        raise BadFile(str(error), place) from None


def images_in(value: object) -> list[Path]:
    """The pictures that the selectors in a step name."""
    held = value if isinstance(value, tuple) else vars(value).values() if hasattr(value, "__dict__") else ()
    own = [value.image] if isinstance(value, Target) and value.image else []
    return own + [path for item in held for path in images_in(item)]


def _folder(place: Place | None) -> Path:
    return place.path.parent if place else Path()
