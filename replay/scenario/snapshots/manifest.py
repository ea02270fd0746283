"""The JSON file that describes one recorded step, and names the files that hold its trees and pictures."""

import json
import re
from dataclasses import MISSING, asdict, dataclass, fields
from pathlib import Path
from typing import Any

from replay.base import limits
from replay.base.serialise import read_document
from replay.screen import Point, Rect, Window

FORMAT = 2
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

    def __post_init__(self) -> None:
        if min(self.size) < 1:
            raise ValueError("its size is empty")
        if (self.picture or self.crops) and self.size[0] * self.size[1] > limits.IMAGE_PIXELS:
            raise ValueError(f"it has more than the limit of {limits.IMAGE_PIXELS:,} pixels")
        for name in self.parts():
            if not PART_NAME.fullmatch(name):
                raise ValueError(f"{name!r} is not the name of a file in its folder")

    def parts(self) -> list[str]:
        return [self.tree, *filter(None, [self.picture]), *(name for _, name in self.crops)]


@dataclass(frozen=True)
class Manifest:
    action: str
    points: tuple[Point, ...]
    before: StoredScreen
    after: StoredScreen | None = None
    derived: tuple[str, ...] | None = None
    """A digest of each key of the step that the recorder wrote. Format 1 may lack them."""
    outcome: bool | None = None
    """Whether an outcome's file lies beside this one. None in format 1."""

    def parts(self) -> list[str]:
        return self.before.parts() + (self.after.parts() if self.after else [])

    def encode(self) -> bytes:
        """The file's bytes. They name the snapshot, so their layout is fixed here, and not left to a library."""
        lines = [f' "kind": "{KIND}"', f' "format": {1 if self.outcome is None else FORMAT}']
        lines += [f' "action": {json.dumps(self.action)}', f' "points": {json.dumps(self.points)}']
        if self.derived is not None:
            lines.append(f' "derived": {json.dumps(self.derived)}')
        if self.outcome is not None:
            lines.append(f' "outcome": {json.dumps(self.outcome)}')
        for name, screen in (("before", self.before), ("after", self.after)):
            if screen:
                facts = _without_defaults(screen)
                if screen.windows:
                    facts["windows"] = [_without_defaults(window) for window in screen.windows]
                inner = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in facts.items())
                lines.append(f' "{name}": {{\n{inner}\n }}')
        return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def read_manifest(path: Path) -> Manifest:
    return read_document(path, Manifest, "snapshot", FORMAT)


def _without_defaults(record: StoredScreen | Window) -> dict[str, Any]:
    defaults = {field.name: field.default for field in fields(record)}
    return {
        name: value for name, value in asdict(record).items() if defaults[name] is MISSING or value != defaults[name]
    }
