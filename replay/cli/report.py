"""`replay report`: build the page of a saved run afresh, and open it."""

import argparse
import sys
import webbrowser
from pathlib import Path

from replay.base.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", nargs="?", metavar="RUN", help="a run's folder or name (default: the latest)")
    parser.add_argument("--no-open", action="store_true", help="print the page's path, and open no browser")


def main(arguments: argparse.Namespace) -> int:
    from replay.report.folders import find_run
    from replay.report.page import write_report
    from replay.scenario.settings import load_settings

    page = write_report(find_run(load_settings(Path.cwd()), arguments.run))
    print(printable(str(page)))
    if not arguments.no_open and not webbrowser.open(page.resolve().as_uri()):
        print("replay: no browser was found; open that file by hand", file=sys.stderr)
    return 0
