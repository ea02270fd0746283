"""The screens of a saved run: NAME.xml, NAME.png, and NAME.json for what only a live device knows."""

import hashlib
import io
import json
from dataclasses import asdict, replace
from pathlib import Path

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.base.files import read_bytes, write_whole
from replay.report.records import FORMAT
from replay.screen import Rect, Screen, Window
from replay.screen.hierarchy import write_hierarchy

SCREENS = "screens"


def save_screen(run: Path, screen: Screen) -> str:
    """Its name. The name comes from the content, so a screen that many steps saw is stored once."""
    tree = write_hierarchy(screen.roots, screen.rotation)
    facts = {name: getattr(screen, name) for name in ("size", "density", "keyboard", "package", "activity", "toast")}
    known = json.dumps({"format": FORMAT, **facts, "windows": [asdict(window) for window in screen.windows]}).encode()
    name = _digest(tree, known, screen.pixels.image.tobytes() if screen.pixels else b"")
    stem = run / SCREENS / name
    if not stem.with_suffix(".xml").exists():
        if screen.pixels:
            encoded = io.BytesIO()
            screen.pixels.image.save(encoded, "PNG", compress_level=3)
            write_whole(stem.with_suffix(".png"), encoded.getvalue())
        write_whole(stem.with_suffix(".json"), known)
        write_whole(stem.with_suffix(".xml"), tree)
    return name


def save_picture(run: Path, png: bytes) -> str:
    name = _digest(png)
    write_whole(run / SCREENS / f"{name}.png", png)
    return name


def load_screen(tree: Path) -> Screen:
    """The screen whose XML this is, with the picture and the facts that lie beside it."""
    image, facts = tree.with_suffix(".png"), tree.with_suffix(".json")
    screen = Screen.load(tree, image if image.exists() else None)
    if not facts.exists():
        return screen
    try:
        known = json.loads(read_bytes(facts, limits.TREE_BYTES))
        width, height = known["size"]
        return replace(
            screen,
            size=(int(width), int(height)),
            keyboard=Rect(*known["keyboard"]) if known["keyboard"] else None,
            windows=tuple(_window(**window) for window in known["windows"]),
            **{name: known[name] for name in ("density", "package", "activity", "toast")},
        )
    except (ValueError, KeyError, TypeError):
        raise BadFile("does not describe a saved screen", Place(facts)) from None


def _window(frame: list[int], touch_regions: list[list[int]] | None, **others: object) -> Window:
    regions = None if touch_regions is None else tuple(Rect(*region) for region in touch_regions)
    return Window(frame=Rect(*frame), touch_regions=regions, **others)  # type: ignore[arg-type]


def _digest(*parts: bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:16]
