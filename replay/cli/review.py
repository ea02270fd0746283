"""`replay review`: accept or reject the repairs that a run proposed."""

import argparse
import re
import sys
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

from replay.base.errors import UsageError
from replay.scenario.paths import scenario_path
from replay.scenario.settings import Settings, load_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", nargs="?", metavar="RUN", help="a run's folder or name (default: the latest)")
    parser.add_argument("--list", action="store_true", help="show the changes, and ask nothing")
    for flag, summary in (
        ("--accept", "apply these changes"),
        ("--vary", "let these texts or labels vary"),
        ("--reject", "set these changes aside"),
    ):
        help_text = f"{summary}: `all`, or numbers such as 1,3"
        parser.add_argument(flag, metavar="CHANGES", action="append", default=[], help=help_text)
    parser.add_argument(
        "--override",
        choices=("device", "language", "version"),
        help="accept them only for the model, the language or the app's version on which they were found",
    )
    parser.add_argument(
        "--except",
        dest="spared",
        metavar="NAME",
        action="append",
        default=[],
        help="leave this scenario as it is; may be repeated",
    )
    parser.add_argument(
        "--offer",
        metavar="NAME:STEP",
        help="offer a newly recorded step, or steps such as NAME:4-5, to each scenario that passes its page",
    )
    parser.add_argument("--dry-run", action="store_true", help="print the diff, and write nothing")
    parser.add_argument("--browser", action="store_true", help="review on a page, with the screens side by side")
    parser.add_argument(
        "--port", type=int, default=0, help="with --browser, the port on 127.0.0.1 (default: a free one)"
    )
    parser.add_argument("--no-open", action="store_true", help="with --browser, only print the page's address")


def main(arguments: argparse.Namespace) -> int:
    from replay.repairs.review import Review
    from replay.results.folders import find_run, saved_runs
    from replay.results.page import write_report
    from replay.results.reader import read_run
    from replay.results.records import relative_path

    decided = arguments.accept or arguments.reject or arguments.vary
    if arguments.override and not (arguments.accept or arguments.vary):
        raise UsageError("--override says how to accept changes, so it needs --accept")
    if arguments.spared and not (arguments.accept or arguments.vary):
        raise UsageError("--except says where not to accept changes, so it needs --accept")
    if arguments.offer and (decided or arguments.dry_run):
        raise UsageError("--offer adds a change to the review; decide it afterwards")
    if arguments.list and decided:
        raise UsageError("--list changes nothing, so it takes neither --accept nor --reject")
    if arguments.browser and (decided or arguments.list or arguments.dry_run):
        raise UsageError("--browser asks on its page, so it takes no decision, --list or --dry-run")
    if (arguments.port or arguments.no_open) and not arguments.browser:
        raise UsageError("--port and --no-open need --browser")
    settings = load_settings(Path.cwd())
    run = find_run(settings, arguments.run)
    if arguments.offer:
        _offer(run, settings, arguments.offer)
    if arguments.browser:
        from replay.review.server import ReviewServer

        with ReviewServer(read_run(run), settings, arguments.port) as server:
            _serve(server.address, opens=not arguments.no_open)
        return 0
    results = [saved.result for saved in read_run(run).tries]
    review = Review(
        run,
        settings,
        results,
        lambda: write_report(run),
        dry_run=arguments.dry_run,
        earlier=saved_runs(settings.results),
    )
    if decided:
        spared = [relative_path(_scenario(settings, name), settings.root) for name in arguments.spared]
        return review.decide(
            arguments.accept, arguments.reject, arguments.override or "everywhere", arguments.vary, spared
        )
    if arguments.list or not (sys.stdin and sys.stdin.isatty()):
        return review.show()
    return review.ask()


def _offer(run: Path, settings: Settings, given: str) -> None:
    from replay.repairs.new_steps import offer

    if not (parts := re.fullmatch(r"(.+):([0-9]{1,6})(?:-([0-9]{1,6}))?", given.strip())):
        raise UsageError("--offer takes a scenario and its step's number, such as checkout:4 or checkout:4-5")
    if not offer(run, settings, _scenario(settings, parts[1]), range(int(parts[2]), int(parts[3] or parts[2]) + 1)):
        print("No other scenario has a recorded step on that page and lacks this one.")


def _scenario(settings: Settings, name: str) -> Path:
    path = Path(name).absolute() if Path(name).is_file() else scenario_path(settings, name)
    if not path.is_file():
        raise UsageError(f"there is no scenario {name}")
    return path


def _serve(address: str, *, opens: bool) -> None:
    with suppress(KeyboardInterrupt):
        print(f"The review is at {address}\nEvery decision is saved as it is made. Press Ctrl-C to end.", flush=True)
        if opens and not webbrowser.open(address):
            print("replay: no browser was found; open that address by hand", file=sys.stderr)
        while True:
            time.sleep(3600)
