"""`replay gestures`: decode a getevent log."""

import argparse
import json
import re
import sys
from pathlib import Path

from replay.base import limits
from replay.base.errors import BadFile, Place, UsageError
from replay.base.files import read_bytes
from replay.base.text import encoding_of
from replay.record.touch.display import Display, add_dumpsys_input
from replay.record.touch.gestures import LONG_PRESS_SECONDS
from replay.record.touch.listing import panels, parse_listing
from replay.record.touch.log import GestureLog


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", help="what `adb shell getevent -lt` printed, or - for standard input")
    parser.add_argument("--listing", metavar="FILE", help="what `getevent -lp` printed: the ranges of the panel's axes")
    parser.add_argument("--size", metavar="WxH", type=_size, help="the unrotated screen, to get positions in pixels")
    parser.add_argument(
        "--dumpsys-input", metavar="FILE", help="what `dumpsys input` printed: size, rotation, letterbox"
    )
    parser.add_argument("--density", metavar="DPI", type=_positive, help="dots per inch (default: a common phone's)")
    parser.add_argument("--rotation", type=int, choices=range(4), help="quarter turns of the screen")
    parser.add_argument(
        "--long-press",
        metavar="MS",
        type=_positive,
        default=round(LONG_PRESS_SECONDS * 1000),
        help="the device's long-press timeout (default: %(default)s)",
    )


def main(arguments: argparse.Namespace) -> int:
    text = _read(arguments.log)
    listing = parse_listing(_read(arguments.listing) if arguments.listing else text)
    if arguments.listing and not listing:
        raise BadFile("lists no input device; save it with `adb shell getevent -lp`", Place(Path(arguments.listing)))
    display = Display(arguments.size) if arguments.size else None
    if arguments.dumpsys_input:
        dump = _read(arguments.dumpsys_input)
        add_dumpsys_input(listing, dump)
        display = display or Display.from_dumpsys_input(dump)
        if display is None:
            raise BadFile("names no viewport; pass --size instead", Place(Path(arguments.dumpsys_input)))
    if arguments.rotation is not None:
        if display is None and arguments.rotation:
            raise UsageError("--rotation needs --size or --dumpsys-input")
        display = display and display.turned(arguments.rotation)
    log = GestureLog(text, listing, display, arguments.density, arguments.long_press / 1000)
    if not log.events and not listing and text.strip():
        raise BadFile("holds no getevent lines; record some with `adb shell getevent -lt`", Place(Path(arguments.log)))
    if not log.events:
        print("replay: the log holds no events", file=sys.stderr)
    elif display and not panels(listing):
        print("replay: with no --listing, the range of the panel's axes is a guess", file=sys.stderr)
    for gesture in log.gestures():
        print(json.dumps(log.describe(gesture)))
    return 0


def _read(name: str) -> str:
    content = sys.stdin.buffer.read() if name == "-" else read_bytes(Path(name), limits.TREE_BYTES)
    return content.decode(encoding_of(content), errors="replace").removeprefix("\ufeff")


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([1-9][0-9]{0,5})[xX]([1-9][0-9]{0,5})", text)
    if not found:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 1080x2400")
    return int(found[1]), int(found[2])


def _positive(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,5}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
