"""Parse the command line, and turn errors into one message and an exit status."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from replay.base.errors import ReplayError, UsageError
from replay.base.process import INTERRUPTED, interrupt_on_signals, tolerate_lost_output
from replay.base.text import printable

_RUN_GRACE_SECONDS = 5.0

# Each is a module of this package with `add_arguments(parser)` and `main(arguments) -> int`, imported only when used.
COMMANDS = {
    "demo": "record on one virtual phone, replay on the others, and show a refusal",
    "init": "lay out scenarios/, snapshots/, conftest.py and settings in this repository",
    "devices": "list devices with their states",
    "doctor": "check a device, and name the fix for each problem",
    "record": "record touches on a device as a scenario",
    "studio": "record and inspect in a browser",
    "import": "convert Maestro flows into scenarios",
    "mcp": "let a coding agent record and run scenarios, over standard input and output",
    "run": "replay scenarios",
    "check": "validate scenarios and snapshots, with no device",
    "inspect": "list the controls on a live or saved screen, with selectors and conflicts",
    "report": "open the report of a run",
    "review": "accept or reject the drift that a run found",
    "redact": "apply masks to recordings that exist",
    "gestures": "decode a getevent log",
}


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"android-replay {version('android-replay')}")
        parser.exit()


def build_parser(command: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="replay",
        description="Record an Android flow once, and replay it on other devices.",
        epilog="Exit status: 0 passed, 1 a scenario failed, 2 bad usage or bad file, 3 device trouble, "
        "130 interrupted.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        subparser = commands.add_parser(name, help=summary, description=description, allow_abbrev=False)
        if name == command:
            import_module(f"replay.cli.{name}").add_arguments(subparser)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    if argv is not None:
        return _dispatch(words)
    is_run = words[0] == "run"
    interrupt_on_signals(_RUN_GRACE_SECONDS if is_run else 0, force=is_run)
    lost_output = tolerate_lost_output()
    status = _dispatch(words)
    if error := lost_output():
        print(f"replay: standard output cannot be written: {error.strerror}", file=sys.stderr)
    # A run's status is its verdict, whatever became of its output.
    return status or (UsageError.exit_status if error and not is_run else 0)


def _dispatch(words: list[str]) -> int:
    try:
        arguments = build_parser(words[0]).parse_args(words)
        status: int = import_module(f"replay.cli.{arguments.command}").main(arguments)
    except ReplayError as error:
        print(f"replay: {printable(str(error))}", file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        print("replay: interrupted", file=sys.stderr)
        return INTERRUPTED
    return status
