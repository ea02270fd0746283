"""`replay report`: the page of a saved run, one run from several, or the history of their steps."""

import argparse
import sys
import webbrowser
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from replay.base.errors import UsageError
from replay.base.text import printable

if TYPE_CHECKING:
    from replay.reporters import Reporter
    from replay.scenario.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("runs", nargs="*", metavar="RUN", help="a run's folder or name (default: the latest)")
    several = parser.add_mutually_exclusive_group().add_argument
    several("--merge", action="store_true", help="make one run of all the runs in or below these folders")
    several("--history", action="store_true", help="list flaky and slow steps (default: of all the saved runs)")
    add("--reporter", action="append", default=[], metavar="FORMAT[=PATH]", help="also write this; may be repeated")
    add("--no-open", action="store_true", help="print the page's path, and open no browser")


def main(arguments: argparse.Namespace) -> int:
    from replay.reporters import FinishedRun
    from replay.results.folders import find_run
    from replay.results.history import history_lines
    from replay.results.merge import merge, runs_under
    from replay.results.page import write_report
    from replay.results.reader import read_run
    from replay.results.summary import totals
    from replay.scenario.settings import load_settings

    settings = load_settings(Path.cwd())
    reporters = [_reporter(spec, settings) for spec in arguments.reporter]
    stream = sys.stdout if all(reporter.path for reporter in reporters) else sys.stderr
    folders = [Path(name) if Path(name).exists() else find_run(settings, name) for name in arguments.runs]
    if arguments.history:
        if reporters:
            raise UsageError("--history prints a list, and takes no --reporter")
        print(printable("\n".join(history_lines(map(read_run, runs_under(folders or [settings.results]))))))
        return 0
    if not folders if arguments.merge else len(folders) > 1:
        raise UsageError("give one run, or --merge and the folders of several")
    folder, missing = (
        merge(runs_under(folders), settings)
        if arguments.merge
        else (find_run(settings, next(iter(arguments.runs), None)), [])
    )
    page = write_report(folder)
    results = [replace(one, path=one.path and settings.root / one.path) for one in read_run(folder).results]
    for reporter in reporters:
        reporter.finish(FinishedRun(sorted(results, key=lambda result: result.path or Path()), folder))
    for line in missing:
        print(f"replay: {printable(line)}", file=sys.stderr)
    print(*[totals(results)] * arguments.merge, printable(str(page)), sep="\n", file=stream)
    if not arguments.no_open and not webbrowser.open(page.resolve().as_uri()):
        print("replay: no browser was found; open that file by hand", file=sys.stderr)
    return 1 if missing else 0


def _reporter(spec: str, settings: "Settings") -> "Reporter":
    from replay.reporters import load_reporter

    if spec.lower().partition("=")[0] == "allure":
        raise UsageError("Allure results are written while tests run; to merge them, copy them into one folder")
    return load_reporter(spec, settings)
