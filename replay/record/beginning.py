"""The file that a recording begins with."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from replay.base.errors import BadFile
from replay.scenario import edit
from replay.scenario.language.scenario_codec import encode_scenario
from replay.scenario.load import load_scenario
from replay.scenario.model import Scenario
from replay.scenario.steps import RunFlow, Step
from replay.scenario.variables import escape, names_in
from replay.scenario.write import save_scenario


def write_beginning(path: Path, app: str | None, first: Step) -> None:
    """Of a scenario that is there, only the steps are replaced."""
    old = Scenario(path=path, name=path.stem)
    with suppress(BadFile):  # There is no file, or none that can be understood and edited.
        old = load_scenario(path)
        if old.app == app or names_in(old.app):
            with edit.editing(path) as draft:
                draft.insert_steps(0, [first])
                draft.truncate_steps(1)
            return
    save_scenario(replace(old, app=app, steps=(first,)))


def what_is_kept(path: Path) -> str:
    """A sentence for the person who records over this file."""
    try:
        keys = [key for key in encode_scenario(load_scenario(path)) if key not in ("format", "app", "steps")]
    except BadFile:
        return "The file cannot be read as a scenario, so all of it is replaced."
    kept = f" These are kept: {', '.join(keys)}." if keys else ""
    unrun = " The set-up is not run now, but is before each replay." if "setup" in keys else ""
    return f"Its steps are replaced, with the comments among them. If the app is another, all comments go.{kept}{unrun}"


def run_step(flow: Path, scenario: Path) -> RunFlow:
    return escape(RunFlow(flow=Path(os.path.relpath(flow, scenario.parent))))
