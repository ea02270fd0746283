"""The trees and pictures of snapshots. Each file is named by its content, so equal ones are stored once."""

import gzip
import hashlib
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.base.files import read_bytes, write_whole
from replay.evidence.selectors.describe import touched_control
from replay.scenario.privacy.outcomes import changed_texts
from replay.scenario.settings import Keep
from replay.scenario.snapshots import pictures
from replay.scenario.snapshots.manifest import PART_NAME, StoredScreen
from replay.screen import Point, Rect, Screen
from replay.screen.hierarchy import parse_hierarchy, write_hierarchy
from replay.screen.pixels import Pixels

RESTORE = "`replay check --fix` restores it from git; or record the step again, or delete its `snapshot` key"

_TREE = "xml.gz"
_PICTURE = "webp"
_GZIP_WINDOW = 31


@dataclass(frozen=True)
class ScreenFiles:
    folder: Path
    keep: Keep

    def store(self, screen: Screen, points: Sequence[Point]) -> StoredScreen:
        picture = None
        crops: list[tuple[Rect, str]] = []
        if screen.pixels and self.keep != "none":
            # A page that DevTools gave may have to be found by its pixels on another phone.
            is_drawn = self.keep == "screens" and (
                any(node.web for node in screen.nodes) or any(touched_control(screen, at) is None for at in points)
            )
            for box in dict.fromkeys(pictures.crop_box(screen.pixels.size, point) for point in points if not is_drawn):
                crops.append((box, self._store_part(pictures.crop(screen.pixels, box), _PICTURE)))
            if self.keep == "screens":
                reduce = pictures.reduce_sharply if is_drawn else pictures.reduce
                picture = self._store_part(reduce(screen.pixels), _PICTURE)
        return StoredScreen(
            tree=self._store_part(write_hierarchy(screen.roots, screen.rotation), _TREE),
            picture=picture,
            crops=tuple(crops),
            size=screen.size,
            density=screen.density,
            keyboard=screen.keyboard,
            package=screen.package,
            activity=screen.activity,
            toast=screen.toast,
            windows=tuple(screen.windows),
        )

    def load(self, stored: StoredScreen) -> Screen:
        xml = self.read_part(stored.tree)
        try:
            screen = _parse_screen(xml, replace(stored, picture=None, crops=()))
        except BadFile as error:
            raise BadFile(error.problem, Place(self.folder / stored.tree)) from None
        if not (stored.picture or stored.crops):
            return screen
        reduced = self.read_part(stored.picture) if stored.picture else None
        crops = tuple((box, self.read_part(name)) for box, name in stored.crops)
        return _with_pixels(screen, pictures.assemble(stored.size, reduced, crops))

    def rewrite(
        self, stored: StoredScreen, points: Sequence[Point], change: Callable[[Screen], Screen], hidden: dict[str, str]
    ) -> StoredScreen:
        """The stored screen after `change`. Each text that changes is added to `hidden`, with what it has become."""
        screen = self.load(stored)
        changed = change(screen)
        hidden |= changed_texts(screen, changed)
        result = stored if changed is screen else self.store(changed, points)
        if changed.pixels is screen.pixels:
            result = replace(result, picture=stored.picture, crops=stored.crops)
        picture = result.picture if stored.picture and self.keep == "screens" else None
        return replace(result, picture=picture, crops=() if self.keep == "none" else result.crops)

    def _store_part(self, content: bytes, suffix: str) -> str:
        # A tree is named before it is compressed, since zlib's output differs between machines.
        path = self.folder / f"{digest_of(content)}.{suffix}"
        if not self.is_our_part(path):
            write_whole(path, gzip.compress(content, mtime=0) if suffix == _TREE else content)
        return path.name

    def read_part(self, name: str) -> bytes:
        path = self.folder / name
        if not path.exists():
            raise BadFile(f"this part of a snapshot is missing, as can happen in a merge; {RESTORE}", Place(path))
        content = read_bytes(path, limits.TREE_BYTES)
        if name.endswith(_TREE):
            try:
                content = zlib.decompressobj(_GZIP_WINDOW).decompress(content, limits.TREE_BYTES)
            except zlib.error:
                content = b""
        if not name.startswith(digest_of(content)):
            raise BadFile("is damaged: its content is not what was recorded; restore it or record again", Place(path))
        return content

    def is_our_part(self, path: Path) -> bool:
        """Whether the file is named by the digest of its content, which shows that we wrote it."""
        if not PART_NAME.fullmatch(path.name) or path.is_symlink():
            return False
        try:
            self.read_part(path.name)
        except BadFile:
            return False
        return True


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


# A step's "after" is the next step's "before". The cache is small so that a long scenario takes no more memory.
@lru_cache(maxsize=4)
def _parse_screen(xml: bytes, stored: StoredScreen) -> Screen:
    roots, rotation = parse_hierarchy(xml)
    return Screen(
        roots,
        stored.size,
        rotation,
        density=stored.density,
        keyboard=stored.keyboard,
        windows=stored.windows,
        package=stored.package,
        activity=stored.activity,
        toast=stored.toast,
    )


# The same object for the same parts, so that what was worked out from a screen is found again.
@lru_cache(maxsize=4)
def _with_pixels(screen: Screen, pixels: Pixels) -> Screen:
    return screen.with_pixels(pixels)
