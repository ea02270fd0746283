"""The videos of a saved run. They lie among its screens, as NAME.mp4."""

import base64
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from replay.base.errors import BadFile
from replay.base.files import read_bytes
from replay.results.records import Record
from replay.results.screens import SCREENS

_STORED_NAME = re.compile(r"[0-9a-f]{16}\.mp4")


def video_addresses(run: Path, videos: Sequence[Record], room: int) -> dict[str, str]:
    """By each clip's name, what the page plays: the clip itself while there is room, and then a link to its file."""
    addresses = {}
    for name in (name for video in videos for name in video.get("clips", ()) if _STORED_NAME.fullmatch(str(name))):
        addresses[name] = f"{SCREENS}/{name}"
        with suppress(BadFile):
            content = read_bytes(run / SCREENS / name, room)
            addresses[name] = f"data:video/mp4;base64,{base64.b64encode(content).decode()}"
            room -= len(content)
    return addresses
