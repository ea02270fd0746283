"""`replay check`: everything that can be known about scenarios without a device."""

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from replay.base.errors import BadFile, UsageError
from replay.base.files import from_here
from replay.base.terminal import with_progress
from replay.base.text import counted, printable
from replay.scenario.problems import Problems

if TYPE_CHECKING:
    from replay.scenario.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="files or folders (default: all scenarios)")
    extras = parser.add_mutually_exclusive_group()
    parser.add_argument("--fix", action="store_true", help="first mend what a rename, a move or a merge has upset")
    extras.add_argument("--prune", action="store_true", help="delete the snapshots that no step uses")
    extras.add_argument(
        "--sensitivity", action="store_true", help="list the recorded steps that would pass with a wrong outcome"
    )
    extras.add_argument("--schema", action="store_true", help="print the JSON Schema of scenario files, and exit")


def main(arguments: argparse.Namespace) -> int:
    from replay.scenario.check.fix import fix_files
    from replay.scenario.check.self_check import check_files
    from replay.scenario.load import discover, published_schema
    from replay.scenario.settings import load_settings

    if arguments.schema:
        sys.stdout.write(published_schema())
        return 0
    settings = load_settings(arguments.paths[0] if arguments.paths else Path.cwd())
    given = arguments.paths or [from_here(settings.scenarios)]
    problems, files = Problems(), []
    for path in given:
        with problems:
            files += discover([path], settings, shared=True)
    for line in fix_files(files, settings) if arguments.fix else ():
        _say(line)
    findings = check_files(files, settings)
    errors = [*problems.found, *findings.errors]
    for error in sorted(errors, key=_position):
        _say(str(error), to_errors=True)
    for place, note in findings.notes:
        _say(f"{place}: note: {note}")
    if unset := sorted(name for name in findings.environment if not os.environ.get(name)):
        _say(f"note: a run needs these environment variables, which are not set here: {', '.join(unset)}")
    if not errors:
        whole = any(settings.scenarios.resolve().is_relative_to(path.resolve()) for path in given)
        _unused_snapshots(files, settings, whole=whole, prune=arguments.prune)
    elif arguments.prune:
        _say("note: nothing is pruned while there are errors")
    if arguments.sensitivity and not errors:
        _sensitivity(files, settings)
    checked = f"{counted(findings.files, 'file')}, {counted(findings.steps, 'step')}"
    if findings.confirmed:
        checked += f", {counted(findings.confirmed, 'recorded target')} confirmed"
    _say(f"{checked}: {counted(len(errors), 'error') if errors else 'no errors'}")
    return UsageError.exit_status if errors else 0


def _sensitivity(files: list[Path], settings: "Settings") -> None:
    from replay.scenario.check.sensitivity import Sensitivity, try_scenario
    from replay.scenario.load import load_scenario
    from replay.scenario.write import dump_step

    found = Sensitivity()
    for path in with_progress(files, "trying wrong outcomes"):
        try_scenario(load_scenario(path), settings, found)
    for place, why in found.untried:
        _say(f"{place}: note: not tried, since {why}")
    for miss in found.misses:
        _say(f"{miss.place}: this step would still pass if {miss.fault}")
        _say(f"  add after it:  {dump_step(miss.assertion).strip()}" if miss.assertion else "  give it an `expect`")
    tried = f"{counted(found.outcomes, 'wrong outcome')} tried on {counted(found.steps, 'recorded step')}"
    weak = len({miss.place for miss in found.misses})
    _say(f"{tried}: " + (f"{counted(weak, 'step')} would still pass" if weak else "each one fails its step"))


def _unused_snapshots(files: list[Path], settings: "Settings", *, whole: bool, prune: bool) -> None:
    from replay.scenario.snapshots import pruning

    for store in with_progress(pruning.stores_of(settings, files, orphans=whole), "looking for unused files"):
        if unused := pruning.prune(settings, store) if prune else pruning.unused_files(settings, store):
            count = counted(len(unused), "unused file")
            _say(
                f"{from_here(store.folder)}: "
                + (f"deleted {count}" if prune else f"note: {count}; --prune deletes them")
            )


def _position(error: BadFile) -> tuple[str, int, int]:
    return (str(error.place.path), error.place.line, error.place.column) if error.place else ("", 0, 0)


def _say(line: str, *, to_errors: bool = False) -> None:
    print(printable(line), file=sys.stderr if to_errors else sys.stdout, flush=True)
