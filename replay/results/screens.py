"""The screens of a saved run: NAME.xml, NAME.png, NAME.json for what only a live device knows, and NAME.mp4."""

import base64
import hashlib
import io
import json
import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

from replay.base.errors import BadFile
from replay.base.files import read_bytes, write_whole
from replay.base.serialise import read_document
from replay.results.records import FORMAT, Record
from replay.screen import Rect, Screen, Window
from replay.screen.hierarchy import write_hierarchy
from replay.screen.pixels import Pixels

SCREENS = "screens"
GLANCE = ".webp"
_GLANCE_SIDE = 640
_STORED_NAME = re.compile(r"[0-9a-f]{16}\.mp4")


@dataclass(frozen=True)
class _DeviceFacts:
    size: tuple[int, int]
    density: int | None
    keyboard: Rect | None
    package: str
    activity: str
    toast: str
    windows: tuple[Window, ...]


def save_screen(run: Path, screen: Screen) -> str:
    """Save the screen, and return its name: a digest, so that a screen that many steps saw is stored once."""
    name = _digest(*_documents(screen), screen.pixels.image.tobytes() if screen.pixels else b"")
    if not (tree := run / SCREENS / f"{name}.xml").exists():
        _write_screen(tree, screen)
    return name


def mask_saved(run: Path, name: str, mask: Callable[[Screen], Screen]) -> None:
    """Mask a saved screen in place. It keeps its name, which other tries may use too."""
    tree = run / SCREENS / f"{name}.xml"
    _write_screen(tree, mask(load_screen(tree)))


def _documents(screen: Screen) -> tuple[bytes, bytes]:
    facts = _DeviceFacts(**{field.name: getattr(screen, field.name) for field in fields(_DeviceFacts)})
    return write_hierarchy(screen.roots, screen.rotation), json.dumps({"format": FORMAT, **asdict(facts)}).encode()


def _write_screen(path: Path, screen: Screen) -> None:
    tree, facts = _documents(screen)
    if screen.pixels:
        encoded = io.BytesIO()
        screen.pixels.image.save(encoded, "PNG", compress_level=3)
        write_whole(path.with_suffix(".png"), encoded.getvalue())
    write_whole(path.with_suffix(".json"), facts)
    write_whole(path, tree)


def save_picture(run: Path, png: bytes) -> str:
    name = _digest(png)
    write_whole(run / SCREENS / f"{name}.png", png)
    return name


def save_glance(run: Path, pixels: Pixels) -> str:
    """Save a small picture of a step that passed, with no tree, and return its name."""
    encoded = io.BytesIO()
    pixels.image.reduce(math.ceil(max(pixels.size) / _GLANCE_SIDE)).save(encoded, "WEBP", quality=70, method=0)
    name = _digest(encoded.getvalue())
    if not (path := run / SCREENS / f"{name}{GLANCE}").exists():
        write_whole(path, encoded.getvalue())
    return name


def save_clip(run: Path, mp4: bytes) -> str:
    name = f"{_digest(mp4)}.mp4"
    write_whole(run / SCREENS / name, mp4)
    return name


def load_screen(tree: Path) -> Screen:
    """The screen whose XML this is, with the picture and the facts that lie beside it."""
    image, facts = tree.with_suffix(".png"), tree.with_suffix(".json")
    screen = Screen.load(tree, image if image.exists() else None)
    if not facts.exists():
        return screen
    return replace(screen, **vars(read_document(facts, _DeviceFacts, "saved screen", FORMAT)))


def _digest(*parts: bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:16]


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
