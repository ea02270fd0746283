"""Import a flow or a workspace into a project. Nothing that exists is overwritten."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.base.files import from_here, write_whole
from replay.importer.flow import Converted, convert_flow
from replay.importer.inputs import Inputs
from replay.importer.source import NeedsPython, NotAFlow
from replay.importer.stubs import Stub, module_text
from replay.importer.summary import FileSummary, StubSummary
from replay.importer.workspace import Workspace
from replay.importer.writer import scenario_text
from replay.scenario.load import parse_scenario
from replay.scenario.model import Scenario
from replay.scenario.problems import each_problem
from replay.scenario.steps import Block, Call, Launch, OpenLink, RunFlow, Script, Step, walk
from replay.scenario.variables import escape, map_leaves

_SHARED = "flows"
_PYTHON = "python"
_SCRIPTS = "scripts"


class Layout:
    """Chooses paths that mirror the workspace. No two files get one name, in any letter case."""

    def __init__(self, root: Path, folder: Path) -> None:
        self._root = root
        self._folder = folder
        self._taken: set[str] = set()
        self._given: dict[tuple[Path, str], Path] = {}

    def scenario(self, flow: Path, *, is_test: bool) -> Path:
        """The path for a converted flow.

        Only sub-flows go under `flows/`, and no name starts with `_`, since we do not run such files by themselves.
        Maestro gives those names no meaning.
        """
        *folders, _ = flow.relative_to(self._root).parts
        visible = [name for folder in folders if (name := folder.lstrip("_.")) and name.lower() != _SHARED]
        stem = flow.stem.lstrip("_.") or "flow"
        return self._claim(flow, [*visible, stem] if is_test else [_SHARED, *visible, stem], ".yaml")

    def module(self, source: Path) -> Path:
        *folders, _ = source.relative_to(self._root).parts
        # The ending keeps pytest from taking it for a test or a conftest.
        stem = f"{source.stem.removeprefix('test_')}_stubs"
        return self._claim(source, [_PYTHON, *(folder.lstrip(".") for folder in folders), stem], ".py")

    def script(self, source: Path) -> Path:
        """The path for a copied script, without the characters that would make a `script` step take it for code."""
        parts = source.relative_to(self._root).with_suffix("").parts
        *folders, stem = (re.sub(r"[\n=();$]", "_", part) for part in parts)
        inner = (folder.lstrip(".") for folder in folders if folder != _SCRIPTS)
        return self._claim(source, [_SCRIPTS, *inner, stem], ".js")

    def _claim(self, source: Path, parts: list[str], suffix: str) -> Path:
        if (source, suffix) not in self._given:
            path, number = self._folder.joinpath(*parts[:-1], parts[-1] + suffix), 1
            while str(path).casefold() in self._taken:
                number += 1
                path = path.with_name(f"{parts[-1]}_{number}{suffix}")
            self._taken.add(str(path).casefold())
            self._given[source, suffix] = path
        return self._given[source, suffix]


def import_workspace(workspace: Workspace, folder: Path, screen: tuple[int, int] | None = None) -> list[FileSummary]:
    """Import the flows, and return what became of each file. One is written only if all that it needs can be."""
    return _Import(workspace, folder.resolve(), screen).run()


class _TooDeep(Exception):
    """Sub-flows nest too deeply. The outermost flow is blamed, since each one inside may be within the limit."""


class _Import:
    def __init__(self, workspace: Workspace, folder: Path, screen: tuple[int, int] | None) -> None:
        self._workspace = workspace
        self._folder = folder
        self._screen = screen
        self._layout = Layout(workspace.root, folder)
        self._summaries: dict[Path, FileSummary] = {}
        self._converted: dict[Path, Converted] = {}
        """Each sub-flow comes before its callers."""
        self._depths: dict[Path, int] = {}

    def run(self) -> list[FileSummary]:
        workspace = self._workspace
        sources = list(workspace.files(skipping=self._folder))
        if not sources:
            raise BadFile("holds no Maestro flows", Place(from_here(workspace.source)))
        for path in sources:
            # Every `env` is known before any flow is converted.
            with suppress(BadFile):
                workspace.flow(path)
        for path in sources:
            self._convert(path, ())
        self._place()
        self._write()
        summaries = [self._summaries[path] for path in sorted(self._summaries)]
        if workspace.config_path and (notes := workspace.config_notes()):
            summaries.insert(0, FileSummary(workspace.config_path, "skipped", notes=[(0, note) for note in notes]))
        return summaries

    def _convert(self, path: Path, callers: tuple[Path, ...]) -> None:
        if path in self._summaries:
            return
        summary = self._summaries[path] = FileSummary(path)
        require = partial(self._require, (*callers, path))
        try:
            converted = convert_flow(self._workspace.flow(path), self._workspace, self._screen, require)
        except _TooDeep:
            del self._summaries[path]
            raise
        except NotAFlow as reason:
            if path != self._workspace.source:
                summary.status, summary.notes = "skipped", [(0, reason.problem)]
            else:
                _fail(summary, reason)
        except BadFile as error:
            _fail(summary, error)
        except RecursionError:
            _fail(summary, BadFile("is nested too deeply", Place(from_here(path))))
        else:
            self._converted[path] = converted
            self._depths[path] = 1 + max((self._depths[called] for called, _ in converted.findings.calls), default=0)

    def _require(self, chain: tuple[Path, ...], called: Path) -> None:
        """Raise NeedsPython unless the last flow of the chain can run this one."""
        if called in chain:
            circle = " -> ".join(file.name for file in (*chain[chain.index(called) :], called))
            raise NeedsPython(f"these sub-flows form a cycle: {circle}", cause="sub-flows form a cycle")
        try:
            if len(chain) > limits.FLOW_DEPTH:
                raise _TooDeep
            self._convert(called, chain)
            if len(chain) + self._depths.get(called, 0) > limits.FLOW_DEPTH:
                raise _TooDeep
        except _TooDeep:
            if len(chain) > 1:
                raise
            raise NeedsPython(f"sub-flows are nested deeper than the limit of {limits.FLOW_DEPTH}") from None
        if called not in self._converted:
            raise NeedsPython(f"the sub-flow {called.name} was not converted", cause="a sub-flow was not converted")

    def _place(self) -> None:
        called = {path for converted in self._converted.values() for path, _ in converted.findings.calls}
        starters: set[Path] = set()
        for path, converted in self._converted.items():
            steps = walk(converted.scenario.all_steps)
            if any(isinstance(s, Launch | OpenLink) or (isinstance(s, RunFlow) and s.flow in starters) for s in steps):
                starters.add(path)
        for path in sorted(self._converted):
            converted, summary = self._converted[path], self._summaries[path]
            reason = self._why_no_test(path, is_called=path in called, starts_app=path in starters)
            if reason and path not in called:
                converted.findings.notes.append((0, f"it is kept as a sub-flow, and not run by itself: {reason}"))
            summary.is_test = reason is None
            summary.scenario = self._layout.scenario(path, is_test=summary.is_test)

    def _why_no_test(self, path: Path, *, is_called: bool, starts_app: bool) -> str | None:
        workspace, scenario = self._workspace, self._converted[path].scenario
        if not scenario.steps:
            return "it does nothing on Android"
        if path == workspace.source:
            return None
        if not path.is_relative_to(workspace.source) or workspace.source.is_file():
            return "it is outside the source"
        if reason := workspace.why_not_run(path, scenario.tags):
            return reason
        is_at_top = path.parent == workspace.source
        if is_called:
            return None if starts_app and (scenario.tags or is_at_top) else "other flows run it"
        return None if starts_app or scenario.tags or is_at_top else "it is in a sub-folder, and starts no app"

    def _write(self) -> None:
        scenarios = {path: self._with_app(path) for path in self._converted}
        inputs = Inputs(scenarios)
        modules: dict[Path, list[Stub]] = {}
        for converted in self._converted.values():
            for _, stub in converted.findings.stubs:
                modules.setdefault(self._layout.module(stub.module), []).append(stub)
        for path, converted in self._converted.items():
            summary = self._summaries[path]
            try:
                for called, node in converted.findings.calls:
                    if self._summaries[called].status == "failed":
                        raise node.error(f"the sub-flow {from_here(called)} could not be written")
                scenario = scenarios[path]
                if summary.is_test:
                    scenario = _given(scenario, inputs.declarations(path), converted)
                self._write_flow(scenario, converted, summary, modules)
            except BadFile as error:
                _fail(summary, error)

    def _with_app(self, path: Path) -> Scenario:
        """The scenario, without its app if it is a sub-flow that does not use it.

        Maestro demands an `appId` of every sub-flow, and uses it only for commands such as `launchApp`.
        """
        converted = self._converted[path]
        keeps = converted.uses_app or self._summaries[path].is_test
        return converted.scenario if keeps else replace(converted.scenario, app=None)

    def _write_flow(
        self, scenario: Scenario, converted: Converted, summary: FileSummary, modules: dict[Path, list[Stub]]
    ) -> None:
        path, findings = summary.scenario, converted.findings
        assert path is not None
        sections = {name: self._relocated(getattr(scenario, name), path) for name in ("setup", "steps", "teardown")}
        origin = summary.source.relative_to(self._workspace.root).as_posix()
        text = scenario_text(replace(scenario, path=path, **sections), converted, origin)  # type: ignore[arg-type]
        try:
            parse_scenario(text, path)
        except BadFile as error:
            raise BadFile(error.problem, Place(converted.flow.path)) from None
        stubs = [
            StubSummary(line, self._layout.module(stub.module), stub.function, str(stub.obstacle), stub.obstacle.cause)
            for line, stub in findings.stubs
        ]
        files = {stub.file: module_text(modules[stub.file]) for stub in stubs}
        files |= {self._layout.script(script): code for script, code in findings.scripts.items()} | {path: text}
        new = {file: content for file, content in files.items() if _is_new(file, content.encode())}
        for file, content in new.items():
            write_whole(file, content.encode())
        summary.status = "converted" if path in new else "unchanged"
        summary.commands, summary.stubs, summary.notes = findings.commands, stubs, sorted(findings.notes)
        inner = [self._summaries[called] for called, _ in findings.calls]
        summary.obstacles = {stub.cause: (Place(from_here(summary.source), stub.line), stub.reason) for stub in stubs}
        summary.obstacles |= {cause: example for each in inner for cause, example in each.obstacles.items()}
        summary.runs_scripts = any(each.runs_script for each in walk(scenario.all_steps))
        summary.runs_scripts |= any(each.runs_scripts for each in inner)
        summary.inputs = [name for name, value in scenario.variables.items() if value.startswith("${env:")]

    def _relocated(self, steps: Iterable[Step], scenario: Path) -> tuple[Step, ...]:
        """The steps, with each path leading from the new scenario to the new file."""

        def relative(item: object) -> object:
            return escape(Path(os.path.relpath(item, scenario.parent))) if isinstance(item, Path) else item

        def moved(step: Step) -> Step:
            if isinstance(step, Block):
                return replace(step, steps=self._relocated(step.steps, scenario))
            if isinstance(step, RunFlow):
                step = replace(step, flow=self._summaries[step.flow].scenario or step.flow)
            elif isinstance(step, Call):
                step = replace(step, file=self._layout.module(step.file))
            elif isinstance(step, Script) and isinstance(step.source, Path):
                step = replace(step, source=self._layout.script(step.source))
            return map_leaves(step, relative)

        return tuple(map(moved, steps))


def _given(scenario: Scenario, inputs: dict[str, str], converted: Converted) -> Scenario:
    for name, value in inputs.items():
        if value.startswith("${env:"):
            converted.findings.notes.append((0, f"no flow sets {name}; give it with --var or in the environment"))
    return replace(scenario, variables={**inputs, **scenario.variables})


def _is_new(path: Path, content: bytes) -> bool:
    if not os.path.lexists(path):
        return True
    with suppress(OSError):
        if path.is_file() and path.read_bytes().replace(b"\r\n", b"\n") == content:
            return False
    raise BadFile("exists, and is not overwritten; move it away, or import with --into FOLDER", Place(from_here(path)))


def _fail(summary: FileSummary, error: BadFile) -> None:
    summary.status, summary.scenario, summary.errors = "failed", None, list(each_problem(error))
