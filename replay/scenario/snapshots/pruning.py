"""Deleting snapshots. A file goes only when no scenario of the project can need it."""

import glob
import os
import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path

from replay.base import limits
from replay.base.errors import BadFile
from replay.scenario.load import SUFFIXES, yaml_files
from replay.scenario.paths import DRAFT_SUFFIX, snapshot_folder
from replay.scenario.settings import Settings
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.textfile import TextFile

_SUFFIXES = (*SUFFIXES, DRAFT_SUFFIX)
_REFERENCE = re.compile(r"[A-Za-z0-9_-]+")


def prune(settings: Settings, store: SnapshotStore, *, only: Collection[str] | None = None) -> list[Path]:
    """Delete the unused files, and return them. With `only`, every other snapshot stays, used or not."""
    with store.locked():
        return store.delete(unused_files(settings, store, only=only))


def unused_files(settings: Settings, store: SnapshotStore, *, only: Collection[str] | None = None) -> list[Path]:
    folder = _real(store.folder)
    # Another project may share what lies behind such a link.
    if store.folder.is_relative_to(settings.snapshots) and not folder.is_relative_to(_real(settings.snapshots)):
        return []
    stored = set(store.references())
    kept = set() if only is None else stored - set(only)
    try:
        # The usual case needs no look at the rest of the project.
        for path in _namesakes(settings, store.folder):
            if _real(snapshot_folder(settings, path)) == folder and not store.unused(names_in_file(path)):
                return []
        for path in (*yaml_files(settings.scenarios, settings, _SUFFIXES), *_namesakes(settings, store.folder)):
            named, own = names_in_file(path), snapshot_folder(settings, path)
            # A scenario that was renamed or copied still needs the folder that it was recorded into.
            shares = _real(own) == folder
            kept |= named if shares else {name for name in named & stored if not (own / f"{name}.json").exists()}
    except BadFile:
        return []  # A file that cannot be read may need anything.
    return store.unused(kept)


def stores_of(settings: Settings, paths: Sequence[Path], *, orphans: bool) -> list[SnapshotStore]:
    """The stores of these scenarios. `orphans` takes in the folders of scenarios that no longer exist."""
    folders = [snapshot_folder(settings, path) for path in paths]
    if orphans and settings.snapshots.is_dir():
        folders += {
            Path(folder) for folder, _, files in os.walk(settings.snapshots) if any("." in name for name in files)
        } - {settings.snapshots}
    return [SnapshotStore(folder) for folder in sorted({_real(folder): folder for folder in folders}.values())]


def names_in_file(path: Path) -> frozenset[str]:
    """Every word of the file. A snapshot is used if its name is anywhere, as in a step that is commented out."""
    return _words(TextFile.read(path, limits.SCENARIO_BYTES).text)


@lru_cache(maxsize=2000)
def _words(text: str) -> frozenset[str]:
    return frozenset(_REFERENCE.findall(text))


def _namesakes(settings: Settings, folder: Path) -> list[Path]:
    """The scenarios and drafts that have the folder's name, also those that are hidden or lie elsewhere."""
    homes = [folder.parent.parent]
    if folder.is_relative_to(settings.snapshots):
        below = folder.relative_to(settings.snapshots).parent
        homes += [settings.scenarios / below, settings.snapshots.parent / below]
    found = (path for home in homes for path in home.glob(f"{glob.escape(folder.name)}.*"))
    return [path for path in found if path.stem == folder.name and path.suffix.lower() in _SUFFIXES]


def _real(path: Path) -> Path:
    """The path with its links followed. Unlike `Path.resolve`, this does not raise on a link to itself."""
    return Path(os.path.realpath(path))
