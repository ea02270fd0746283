"""`replay devices`: what adb lists, with the fix for each device that is not ready."""

import argparse
import json
from dataclasses import asdict

from replay.base.errors import UsageError
from replay.base.text import printable, quoted
from replay.cli import connect
from replay.cli.columns import print_columns
from replay.device.specs import refuse_credentials


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("servers", nargs="*", metavar="SERVER", help="adb servers, as adb://HOST[:PORT] (default: this machine's)")
    add("--virtual", action="store_true", help="list the simulated phones and their faults instead")
    add("--json", action="store_true", help="print the list as JSON")


def main(arguments: argparse.Namespace) -> int:
    if arguments.virtual:
        if arguments.servers:
            raise UsageError("--virtual lists what is built in, so it takes no server")
        _list_virtual(as_json=arguments.json)
        return 0
    for server in arguments.servers:
        refuse_credentials(server)
        if not server.startswith("adb://"):
            raise UsageError(f"{quoted(server)} is not an adb server; write it as adb://HOST[:PORT]")
    with connect.device_pool() as pool:
        attached = [device for server in arguments.servers or [""] for device in pool.list(server)]
    if arguments.json:
        print(json.dumps([{**asdict(device), "advice": device.advice} for device in attached], indent=2))
    elif not attached:
        print("No device is attached. `replay devices --virtual` lists the simulated phones.")
    else:
        states = [f"in use by {one.holder}" if one.holder else one.state if one.advice else "ready" for one in attached]
        print_columns([(one.name, state, one.model) for one, state in zip(attached, states, strict=True)])
        for device in attached:
            if device.advice:
                print(printable(f"{device.name}: {device.advice}."))
    return 0


def _list_virtual(*, as_json: bool) -> None:
    from replay import virtual

    phones = {
        f"virtual:{name}": f"{profile.size[0]} × {profile.size[1]}, {profile.density} dpi, API {profile.api}"
        for name, profile in virtual.PROFILES.items()
    }
    faults = {f"+{name}": fault.description for name, fault in virtual.FAULTS.items()}
    if as_json:
        print(json.dumps({"phones": phones, "faults": faults}, indent=2))
        return
    print_columns(list(phones.items()))
    print("\nAdd any of these to a name, as in virtual:phone+overlay:\n")
    print_columns(list(faults.items()))
