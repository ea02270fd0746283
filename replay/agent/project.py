"""The files and secrets that an agent may use, and what in a scenario needs a person's yes."""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from replay.base.errors import UsageError
from replay.base.text import quoted
from replay.scenario import steps
from replay.scenario.load import load_scenario
from replay.scenario.model import Scenario
from replay.scenario.paths import scenario_path, snapshot_folder
from replay.scenario.settings import Settings, load_settings
from replay.scenario.variables import ENVIRONMENT, map_leaves, names_in, spelling


def path_for(settings: Settings, name: str) -> Path:
    path = scenario_path(settings, name)
    for place in (path, snapshot_folder(settings, path)):
        _require_inside(settings, place, name)
    return path


def require_files_inside(settings: Settings, value: object, folder: Path) -> None:
    def check(item: object) -> object:
        if isinstance(item, Path):
            if names_in(item):
                raise UsageError(f"{quoted(item.as_posix())} depends on a variable, so it may be outside the project")
            _require_inside(settings, folder / item, item.as_posix())
        return item

    map_leaves(value, check)


def require_secrets(names: Collection[str], offered: Collection[str]) -> None:
    for name in names:
        if name not in offered:
            given = f"it offers {', '.join(sorted(offered))}" if offered else "it offers none"
            raise UsageError(f"the secret {quoted(name)} was not named with --secret when the server started; {given}")


def steps_of(settings: Settings, path: Path, offered: Collection[str], count: int | None = None) -> list[steps.Step]:
    """All that a replay of the scenario, or of its first steps, may take. It must keep to the project's files."""
    scenario = load_scenario(path)
    pending = [scenario if count is None else replace(scenario, steps=scenario.steps[:count], teardown=())]
    seen, found = {path.resolve()}, list[steps.Step]()
    project = load_settings(path.parent)  # A folder may have settings of its own.
    used = set(names_in(project.popups))
    while pending:
        scenario = pending.pop()
        own = list(steps.walk(scenario.all_steps))
        used |= _check(settings, scenario, own)
        found += [*own, *[steps.Group(steps=(), when=scenario.when)] * bool(scenario.when)]
        for flow in (scenario.path.parent / step.flow for step in own if isinstance(step, steps.RunFlow)):
            if flow.resolve() not in seen:
                seen.add(flow.resolve())
                pending.append(load_scenario(flow))
    require_secrets(_secrets_behind(used, project.variables), offered)
    return found


def needs_yes(step: steps.Step, app: str | None, may_clear: str | None) -> bool:
    if isinstance(step, steps.Launch) and step.mode == "clear" and (step.app or app) != may_clear:
        return True
    # The clipboard and another app's notifications may be the phone's owner's, and a failed step would quote them.
    if isinstance(step, steps.AssertNotification) and (step.app or app) != may_clear:
        return True
    reaches_out = step.runs_script or isinstance(step, steps.Call | steps.Http | steps.Shell | steps.Reverse)
    return getattr(step, "risky", False) or reaches_out or isinstance(step, steps.Install | steps.ReadClipboard)


def _check(settings: Settings, scenario: Scenario, own: list[steps.Step]) -> set[str]:
    """Raise if the file reaches outside the project, and return the variables that it uses."""
    parts = (scenario.table, scenario.popups, scenario.variables, scenario.data, scenario.app)
    all_steps = [*own, *(override.step for step in own for override in step.overrides)]
    all_steps += [steps.Group(steps=(), when=scenario.when)]
    parts_and_steps = (*parts, *(replace(step, place=None) for step in all_steps))
    require_files_inside(settings, parts_and_steps, scenario.path.parent)
    conditions = [(override.device, override.variables) for step in own for override in step.overrides]
    asked = [name for step in all_steps for name in step.variables_asked]
    asked += [name for _, values in conditions for name in values]
    return {*names_in((*parts_and_steps, *conditions)), *asked}


def _secrets_behind(used: set[str], variables: Mapping[str, str]) -> list[str]:
    """The environment variables among these names, and those that the project's `variables` make them stand for."""
    while more := {name for one in used for name in names_in(variables.get(spelling(one, variables) or ""))} - used:
        used = used | more
    return sorted(name.removeprefix(ENVIRONMENT) for name in used if name.startswith(ENVIRONMENT))


def _require_inside(settings: Settings, path: Path, name: str) -> None:
    """Raise UsageError if the path, with its links followed, is outside the project."""
    if not Path(os.path.realpath(path)).is_relative_to(settings.root.resolve()):
        raise UsageError(f"{quoted(name)} is outside the project")
