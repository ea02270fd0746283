"""The JSON file that describes one recorded step, and names the files that hold its trees and pictures."""

import json
import re
from collections.abc import Iterator
from dataclasses import MISSING, asdict, dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.base.files import read_bytes
from replay.screen import Point, Rect, Window

T = TypeVar("T")

FORMAT = 1
"""The newest version of the snapshot format that this release reads, and the one that it writes."""
KIND = "android-replay snapshot"
PART_NAME = re.compile(r"([0-9a-f]{16})\.(xml\.gz|webp)")


@dataclass(frozen=True, kw_only=True)
class StoredScreen:
    tree: str
    picture: str | None = None
    crops: tuple[tuple[Rect, str], ...] = ()
    size: tuple[int, int]
    density: int | None = None
    keyboard: Rect | None = None
    package: str = ""
    activity: str = ""
    toast: str = ""
    windows: tuple[Window, ...] = ()


@dataclass(frozen=True)
class Manifest:
    action: str
    points: tuple[Point, ...]
    before: StoredScreen
    after: StoredScreen | None

    def parts(self) -> Iterator[str]:
        for screen in filter(None, (self.before, self.after)):
            yield from filter(None, (screen.tree, screen.picture))
            yield from (name for _, name in screen.crops)

    def encode(self) -> bytes:
        """One key a line, and nothing that differs between two recordings of the same screens."""
        lines = [f' "kind": "{KIND}"', f' "format": {FORMAT}']
        lines += [f' "action": {json.dumps(self.action)}', f' "points": {json.dumps(self.points)}']
        for name, screen in (("before", self.before), ("after", self.after)):
            if screen:
                facts = _without_defaults(screen)
                if screen.windows:
                    facts["windows"] = [_without_defaults(window) for window in screen.windows]
                inner = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in facts.items())
                lines.append(f' "{name}": {{\n{inner}\n }}')
        return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def read_manifest(path: Path) -> Manifest:
    try:
        document = json.loads(read_bytes(path, limits.SCENARIO_BYTES))
        if document["kind"] != KIND:
            raise ValueError("it is some other file")
        if _typed(document["format"], int) > FORMAT:
            problem = f"snapshot format {document['format']} is newer than this release reads ({FORMAT})"
            raise BadFile(f"{problem}; upgrade android-replay", Place(path))
        points = tuple((_typed(x, int), _typed(y, int)) for x, y in document["points"])
        after = _screen(document["after"]) if "after" in document else None
        return Manifest(_typed(document["action"], str), points, _screen(document["before"]), after)
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise BadFile(f"is not a snapshot that can be read: {cause}", Place(path)) from None


def _without_defaults(record: StoredScreen | Window) -> dict[str, Any]:
    defaults = {field.name: field.default for field in fields(record)}
    return {
        name: value for name, value in asdict(record).items() if defaults[name] is MISSING or value != defaults[name]
    }


def _screen(facts: dict[str, Any]) -> StoredScreen:
    width, height = (_typed(side, int) for side in facts["size"])
    if min(width, height) < 1:
        raise ValueError("its size is empty")
    if (facts.get("picture") or facts.get("crops")) and width * height > limits.IMAGE_PIXELS:
        raise ValueError(f"it has more than the limit of {limits.IMAGE_PIXELS:,} pixels")
    return StoredScreen(
        tree=_part(facts["tree"]),
        picture=_part(facts["picture"]) if "picture" in facts else None,
        crops=tuple((_rect(box), _part(name)) for box, name in facts.get("crops", ())),
        size=(width, height),
        density=_typed(facts["density"], int) if "density" in facts else None,
        keyboard=_rect(facts["keyboard"]) if "keyboard" in facts else None,
        package=_typed(facts.get("package", ""), str),
        activity=_typed(facts.get("activity", ""), str),
        toast=_typed(facts.get("toast", ""), str),
        windows=tuple(map(_window, facts.get("windows", ()))),
    )


def _window(facts: dict[str, Any]) -> Window:
    rects: dict[str, Any] = {"frame": _rect(facts["frame"])}
    if "touch_regions" in facts:
        rects["touch_regions"] = tuple(map(_rect, facts["touch_regions"]))
    if not all(isinstance(value, str | int) for name, value in facts.items() if name not in rects):
        raise TypeError("a window has a value of the wrong type")
    return Window(**(facts | rects))


def _rect(sides: list[Any]) -> Rect:
    return Rect(*(_typed(side, int) for side in sides))


def _part(name: str) -> str:
    if not PART_NAME.fullmatch(name):
        raise ValueError(f"{name!r} is not the name of a file in its folder")
    return name


def _typed(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r} is not of type {kind.__name__}")
    return value
