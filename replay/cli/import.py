"""`replay import`: convert another tool's tests into scenarios of this project."""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from replay.base.errors import UsageError
from replay.base.files import from_here
from replay.base.text import counted, one_line, printable

if TYPE_CHECKING:
    from replay.importer.summary import FileSummary

# With these, the summary has at most 24 lines.
_CAUSES_SHOWN, _NOTES_SHOWN, _ERRORS_SHOWN, _INPUTS_SHOWN = 4, 2, 3, 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tool", choices=["maestro"], help="the tool that the tests were written for")
    parser.add_argument("source", type=Path, metavar="SOURCE", help="a flow, or a folder of flows")
    parser.add_argument("--into", type=Path, metavar="FOLDER", help="where to write (default: the scenarios folder)")
    parser.add_argument(
        "--workspace",
        type=Path,
        metavar="FOLDER",
        help="the folder that no sub-flow, script or media file may leave (default: the one with config.yaml)",
    )
    parser.add_argument(
        "--screen", type=_size, metavar="WIDTHxHEIGHT", help="the screen that points in pixels were written for"
    )
    parser.add_argument("--json", action="store_true", help="print every file, stub and note, as JSON")


def main(arguments: argparse.Namespace) -> int:
    from replay.importer.project import import_workspace
    from replay.importer.workspace import Workspace
    from replay.scenario.settings import load_settings

    folder = arguments.into or load_settings(Path.cwd()).scenarios
    files = import_workspace(Workspace(arguments.source, arguments.workspace), folder, arguments.screen)
    if arguments.json:
        print(json.dumps({"files": list(map(_as_json, files)), "totals": _totals(files)}, indent=2))
    else:
        print(printable("\n".join(_summary(files))))
    errors = [str(error) for file in files for error in file.errors]
    for line in errors if arguments.json else _first(errors, _ERRORS_SHOWN, "error"):
        print(printable(line), file=sys.stderr)
    return UsageError.exit_status if any(file.errors for file in files) else 0


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([1-9][0-9]{1,4})[x×]([1-9][0-9]{1,4})", text.lower())
    if not found:
        raise argparse.ArgumentTypeError("give a size such as 1080x2400")
    return int(found[1]), int(found[2])


def _totals(files: list["FileSummary"]) -> dict[str, int]:
    return {
        "tests": sum(file.is_test for file in files if file.scenario),
        "runnable": sum(file.is_test and not file.obstacles for file in files if file.scenario),
        "sub_flows": sum(not file.is_test for file in files if file.scenario),
        "skipped": sum(file.status == "skipped" for file in files),
        "failed": sum(file.status == "failed" for file in files),
        "commands": sum(file.commands for file in files),
        "converted": sum(file.converted_commands for file in files),
        "stubs": len({(stub.file, stub.function) for file in files for stub in file.stubs}),
    }


def _as_json(file: "FileSummary") -> dict[str, Any]:
    return {
        "source": from_here(file.source).as_posix(),
        "status": file.status,
        "scenario": file.scenario and from_here(file.scenario).as_posix(),
        "test": file.is_test and file.scenario is not None,
        "commands": file.commands,
        "converted": file.converted_commands,
        "stubs": [vars(stub) | {"file": from_here(stub.file).as_posix()} for stub in file.stubs],
        "notes": [{"line": line, "text": text} for line, text in file.notes],
        "errors": list(map(str, file.errors)),
    }


def _summary(files: list["FileSummary"]) -> list[str]:
    """The closing lines: how many tests can run, and then what stops the others."""
    from replay.scenario.check.preflight import missing_engine

    totals, tests = _totals(files), [file for file in files if file.is_test and file.scenario]
    lines = [f"{totals['runnable']:,} of {counted(totals['tests'], 'test')} can run now."]
    if (advice := missing_engine()) and any(test.runs_scripts for test in tests):
        lines.append(f"For {counted(sum(test.runs_scripts for test in tests), 'test')}, {advice}")
    if inputs := [name for name, _ in Counter(name for test in tests for name in test.inputs).most_common()]:
        names = ", ".join(inputs[:_INPUTS_SHOWN]) + ", ..." * (len(inputs) > _INPUTS_SHOWN)
        needy = counted(sum(bool(test.inputs) for test in tests), "test")
        lines.append(f"For {needy}, set these in the environment or with --var: {names}")
    if totals["stubs"]:
        lines.append(f"{counted(totals['stubs'], 'Python stub')} to write; a test fails when it reaches one:")
    examples = {cause: example for file in files for cause, example in file.obstacles.items()}
    stopped = Counter(dict.fromkeys(examples, 0))
    stopped.update(cause for test in tests for cause in test.obstacles)
    causes = []
    for cause, number in stopped.most_common():
        place, reason = examples[cause]
        detail = "" if reason == cause else f": {one_line(reason)}"
        causes.append(f"  {counted(number, 'test')}: {one_line(cause)}\n    as at {place}{detail}")
    lines += _first(causes, _CAUSES_SHOWN, "cause")
    # A skipped file has no scenario to hold a note, and this is the one of them that can change a result.
    lines += [text for file in files for _, text in file.notes if text.startswith("`executionOrder`")]
    written = (file for file in files if file.scenario)
    notes = Counter(text for file in written for text in dict.fromkeys(text for _, text in file.notes))
    lines += ["What changes its meaning has an `# import:` comment in its scenario:"] if notes else []
    common = [f"  {counted(number, 'file')}: {one_line(text)}" for text, number in notes.most_common()]
    lines += _first(common, _NOTES_SHOWN, "note")
    lines.append(
        f"{totals['converted']:,} of {counted(totals['commands'], 'command')} converted, in "
        f"{counted(totals['tests'], 'test')} and {counted(totals['sub_flows'], 'sub-flow')}; "
        f"{counted(totals['skipped'], 'file')} skipped, {totals['failed']} failed"
    )
    return lines + ["Next: `replay check`, then `replay run --update` to add outcomes from a green run"] * bool(tests)


def _first(lines: list[str], most: int, noun: str) -> list[str]:
    if len(lines) <= most:
        return lines
    return [*lines[:most], f"  and {counted(len(lines) - most, f'more {noun}')}; --json lists all"]
