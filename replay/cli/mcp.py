"""`replay mcp`: serve a coding agent over standard input and output."""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

from replay.base.errors import UsageError
from replay.base.process import INTERRUPTED
from replay.cli import connect

# Windows notices Ctrl-C only between waits.
_SIGNAL_SECONDS = 0.2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    connect.add_device_argument(parser)
    add("--project", type=Path, default=Path(), metavar="FOLDER", help="the project (default: the working folder)")
    add("--app", metavar="PACKAGE", help="the app under test, whose data the agent may clear without asking")
    add("--secret", action="append", default=[], metavar="NAME", help="a variable that may be typed; may be repeated")
    add("--allow-risky", action="store_true", help="send risky actions without asking a person")


def main(arguments: argparse.Namespace) -> int:
    from replay.agent.author import Author
    from replay.agent.server import build_server
    from replay.agent.workspace import Allowances, Workspace
    from replay.scenario.settings import load_settings

    if not arguments.project.is_dir():
        raise UsageError(f"{arguments.project} is not a folder")
    if not all(map(os.environ.get, arguments.secret)):
        # The word is not repeated, since it may be the value itself.
        raise UsageError("each --secret takes the name of an environment variable that is set, and one is not")
    settings = load_settings(arguments.project.resolve())
    device = arguments.device or next(iter(settings.devices), None)
    allowed = Allowances(arguments.app or connect.usual_app(device or ""), arguments.secret, arguments.allow_risky)
    try:
        with closing(Workspace(lambda: connect.open_device(device, project=settings.root), settings, allowed)) as space:
            # On this thread, an interrupted event loop would wait for the next line of standard input.
            serving = ThreadPoolExecutor(1).submit(build_server(Author(space)).run)
            while not wait([serving], _SIGNAL_SECONDS).done:
                pass
            serving.result()
    except KeyboardInterrupt:
        # The device is tidy by now. Python would wait for the thread that reads standard input, which may never end.
        os._exit(INTERRUPTED)
    return 0
