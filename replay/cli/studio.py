"""`replay studio`: record and inspect in a browser."""

import argparse
import sys
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

from replay.base.errors import UsageError
from replay.cli import connect


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", nargs="?", metavar="NAME", help="a scenario to open or to start (default: choose on the page)")
    connect.add_device_argument(parser)
    add("--app", metavar="PACKAGE", help="start recording NAME in this app at once, unless NAME exists")
    add("--clear", action="store_true", help="with --app, clear the app's data first, now and in every replay")
    add("--port", type=int, default=0, help="the port on 127.0.0.1 (default: a free one)")
    add("--no-open", action="store_true", help="print the page's address, and open no browser")


def main(arguments: argparse.Namespace) -> int:
    from replay.scenario.load import load_scenario
    from replay.scenario.paths import scenario_path
    from replay.scenario.settings import load_settings
    from replay.studio.server import Studio
    from replay.studio.session import StudioSession

    settings, name = load_settings(Path.cwd()), arguments.name
    exists = name is not None and scenario_path(settings, name).exists()
    if exists and arguments.app and (recorded := load_scenario(scenario_path(settings, name)).app) != arguments.app:
        raise UsageError(f"{name} exists, and is a scenario of {recorded or 'no app'}; choose another name")
    if arguments.clear and not (name and arguments.app):
        raise UsageError("--clear needs a NAME and --app; without them, choose on the page")
    with connect.open_device(arguments.device or next(iter(settings.devices), None)) as device:
        app = arguments.app or connect.usual_app(device.name) or ""
        session = StudioSession(device, settings, name=name or "", app=app)
        with Studio(session, arguments.port) as studio:
            if exists:
                session.open(name)
                print(f"{name} exists, and is opened as it is.")
            elif name and arguments.app:
                session.begin(name, arguments.app, "clear" if arguments.clear else "restart")
            print(f"The studio is at {studio.address}")
            print("Every step is saved as it is recorded. Press Ctrl-C to end.", flush=True)
            with suppress(KeyboardInterrupt):
                if not arguments.no_open and not webbrowser.open(studio.address):
                    print("replay: no browser was found; open that address by hand", file=sys.stderr)
                while True:
                    time.sleep(3600)
    return 0
