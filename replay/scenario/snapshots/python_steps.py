"""The snapshots of a Python file's steps. A generated scenario lists them, so `check` and `redact` know them too."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeGuard

from replay.base.files import write_whole
from replay.scenario.load import load_scenario
from replay.scenario.model import Scenario
from replay.scenario.settings import Settings
from replay.scenario.steps import ActionStep, Step, Tap
from replay.scenario.variables import escape
from replay.scenario.write import dump_scenario

_FOLDER = "_python"
_HEADING = "# Written by `pytest --replay-update`, and never run: the snapshot of each target in a file's tests.\n"


def can_have_snapshot(step: Step) -> TypeGuard[ActionStep]:
    return isinstance(step, ActionStep) and len(step.targets) == 1


def listing_of(settings: Settings, test_file: Path) -> Path | None:
    """The generated scenario that lists a test file's snapshots; None unless that is Python, and in the project."""
    path = test_file.absolute()
    top = next((top for top in (settings.scenarios, settings.root) if path.is_relative_to(top)), None)
    named = top and path.suffix == ".py" and settings.scenarios / _FOLDER / path.relative_to(top).with_suffix(".yaml")
    return named or None


def has_lost_its_file(settings: Settings, path: Path) -> bool:
    """Whether the path is a listing whose Python file was renamed or deleted."""
    listing, folder = path.absolute(), settings.scenarios / _FOLDER
    if not listing.is_relative_to(folder):
        return False
    name = listing.relative_to(folder).with_suffix(".py")
    return not any((top / name).exists() for top in (settings.scenarios, settings.root))


def entry_name(test: str) -> str:
    """The name of a test's entries: its id without the file's name, which may change."""
    return escape(test.partition("::")[2])


class PythonSnapshots:
    """The snapshots for one run of one test. Each is used once, so a target that is touched twice has two."""

    def __init__(self, settings: Settings, test_file: Path, test: str) -> None:
        entries = _entries(listing_of(settings, test_file))
        self._unused = [entry for entry in entries if entry.name == entry_name(test)]

    def attach(self, step: Step) -> Step:
        for index, entry in enumerate(self._unused):
            if can_have_snapshot(step) and entry.target in step.targets.values():
                return replace(step, snapshot=self._unused.pop(index).snapshot)
        return step


def save_entries(listing: Path, tests: Mapping[str, Sequence[Tap]]) -> None:
    """Replace the entries of these tests, and keep those of the others."""
    new = [replace(entry, name=entry_name(test)) for test, entries in tests.items() for entry in entries]
    replaced = {entry_name(test) for test in tests}
    kept = [entry for entry in _entries(listing) if entry.name not in replaced]
    steps = sorted([*kept, *new], key=lambda entry: entry.name or "")
    write_whole(
        listing, (_HEADING + dump_scenario(Scenario(path=listing, name=listing.stem, steps=tuple(steps)))).encode()
    )


def _entries(listing: Path | None) -> list[Tap]:
    steps = load_scenario(listing).steps if listing and listing.exists() else ()
    return [step for step in steps if isinstance(step, Tap)]
