"""`replay import`: convert another tool's tests into scenarios of this project."""

import argparse
import json
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from replay.base.errors import Place, UsageError
from replay.base.files import from_here
from replay.base.text import counted, printable

if TYPE_CHECKING:
    from replay.importer.summary import FileSummary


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
    parser.add_argument("--json", action="store_true", help="print the summary as JSON")


def main(arguments: argparse.Namespace) -> int:
    from replay.importer.project import import_workspace
    from replay.importer.workspace import Workspace
    from replay.scenario.settings import load_settings

    folder = arguments.into or load_settings(Path.cwd()).scenarios
    files = import_workspace(Workspace(arguments.source, arguments.workspace), folder, arguments.screen)
    if arguments.json:
        print(json.dumps({"files": list(map(_as_json, files)), "totals": _totals(files)}, indent=2))
    else:
        for file in files:
            _print_file(file)
        _print_totals(_totals(files))
    for error in (error for file in files for error in file.errors):
        print(printable(str(error)), file=sys.stderr)
    return UsageError.exit_status if any(file.errors for file in files) else 0


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([1-9][0-9]{1,4})[x×]([1-9][0-9]{1,4})", text.lower())
    if not found:
        raise argparse.ArgumentTypeError("give a size such as 1080x2400")
    return int(found[1]), int(found[2])


def _totals(files: list["FileSummary"]) -> dict[str, int]:
    return {
        "tests": sum(file.is_test for file in files if file.scenario),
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


def _print_file(file: "FileSummary") -> None:
    source = from_here(file.source)
    lines = [f"{source}: {file.status}"]
    if file.scenario:
        kind = "test" if file.is_test else "sub-flow"
        lines[0] += (
            f", {file.converted_commands} of {counted(file.commands, 'command')}: {kind} {from_here(file.scenario)}"
        )
    for stub in file.stubs:
        where = Place(Path(source.name), stub.line)
        lines.append(f"  {where}: stub {stub.function} in {from_here(stub.file)}: {stub.reason}")
    lines += [f"  {Place(Path(source.name), line)}: note: {text}" for line, text in file.notes]
    print(printable("\n".join(lines)))


def _print_totals(totals: dict[str, int]) -> None:
    print(
        f"\n{counted(totals['tests'], 'test')} and {counted(totals['sub_flows'], 'sub-flow')}; "
        f"{totals['skipped']} skipped, {totals['failed']} failed"
    )
    if totals["commands"]:
        share = totals["converted"] / totals["commands"]
        print(
            f"{totals['converted']:,} of {counted(totals['commands'], 'command')} converted with no stub ({share:.1%})"
        )
    if totals["stubs"]:
        print(f"{counted(totals['stubs'], 'Python stub')} to write; a scenario fails when it reaches one")
    if totals["tests"]:
        print("Next: `replay check`, then `replay run --update` to add snapshots from a green run")
