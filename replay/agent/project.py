"""The files and secrets that an agent may use, and what in a scenario needs a person's yes."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from replay.base.errors import UsageError
from replay.base.text import quoted
from replay.scenario import steps
from replay.scenario.load import load_scenario
from replay.scenario.model import Scenario
from replay.scenario.paths import scenario_path, snapshot_folder
from replay.scenario.settings import Settings
from replay.scenario.variables import ENVIRONMENT, map_leaves, names_in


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
    while pending:
        scenario = pending.pop()
        own = list(steps.walk(scenario.all_steps))
        _check(settings, scenario, own, offered)
        found += own
        for flow in (scenario.path.parent / step.flow for step in own if isinstance(step, steps.RunFlow)):
            if flow.resolve() not in seen:
                seen.add(flow.resolve())
                pending.append(load_scenario(flow))
    return found


def needs_yes(step: steps.Step, app: str | None, may_clear: str | None) -> bool:
    if isinstance(step, steps.Launch) and step.mode == "clear" and (step.app or app) != may_clear:
        return True
    return getattr(step, "risky", False) or isinstance(step, steps.Call | steps.Install)


def _check(settings: Settings, scenario: Scenario, own: list[steps.Step], offered: Collection[str]) -> None:
    parts = (scenario.table, scenario.popups, scenario.variables, scenario.data, scenario.app)
    parts_and_steps = (*parts, *(replace(step, place=None) for step in own))
    require_files_inside(settings, parts_and_steps, scenario.path.parent)
    used = (name for name in names_in(parts_and_steps) if name.startswith(ENVIRONMENT))
    require_secrets([name.removeprefix(ENVIRONMENT) for name in used], offered)


def _require_inside(settings: Settings, path: Path, name: str) -> None:
    """Links are followed."""
    if not Path(os.path.realpath(path)).is_relative_to(settings.root.resolve()):
        raise UsageError(f"{quoted(name)} is outside the project")
