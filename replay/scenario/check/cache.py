"""What `replay check` has found in a scenario's snapshots. It holds until a byte of those, or of our code, changes."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.base.files import read_bytes, state_folder, write_whole
from replay.base.serialise import convert
from replay.scenario.paths import snapshot_folder
from replay.scenario.settings import Settings

_MOST_ENTRIES = 20_000


class CheckCache:
    """Remembers the scenarios that had no error or note. No text of the app is kept, so notes cannot be."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._path = state_folder() / "checked.json"
        self._keys: dict[Path, str | None] = {}
        self._entries: dict[str, list[tuple[int, int]]] = {}
        self._has_news = False
        with suppress(BadFile, ValueError, RecursionError):
            saved = json.loads(read_bytes(self._path, limits.TREE_BYTES))
            self._entries = convert(saved, dict[str, list[tuple[int, int]]])

    def confirmed(self, scenario: Path) -> list[Place] | None:
        """The place of each recorded target's step, if this scenario and its snapshots are known to be sound."""
        places = self._entries.get(self._key(scenario) or "")
        return None if places is None else [Place(scenario, *place) for place in places]

    def keep(self, scenario: Path, confirmed: Iterable[Place]) -> None:
        # A file that was saved during the check may not be the one that was checked.
        if (key := self._key(scenario)) and key == self._digest(scenario):
            self._entries[key], self._has_news = [(place.line, place.column) for place in confirmed], True

    def save(self) -> None:
        """Write the cache. A failure is ignored, since it only makes the next check slower."""
        if self._has_news:
            used = {key: self._entries[key] for key in self._keys.values() if key and key in self._entries}
            older = [entry for entry in self._entries.items() if entry[0] not in used]
            with suppress(BadFile):
                write_whole(self._path, json.dumps(dict([*older, *used.items()][-_MOST_ENTRIES:])).encode())

    def _key(self, scenario: Path) -> str | None:
        if scenario not in self._keys:
            self._keys[scenario] = self._digest(scenario)
        return self._keys[scenario]

    def _digest(self, scenario: Path) -> str | None:
        """A digest of the scenario, its snapshots and our code; None if there are no snapshots to read.

        It goes by content, since a checkout gives every file a new date.
        """
        try:
            with os.scandir(snapshot_folder(self._settings, scenario)) as entries:
                files = sorted((entry.name, Path(entry.path)) for entry in entries if entry.is_file())
            return _digest_of([("", scenario), *files], _code_digest())
        except (OSError, BadFile):
            return None


@cache
def _code_digest() -> str:
    package = Path(__file__).parents[2]
    return _digest_of((path.relative_to(package).as_posix(), path) for path in sorted(package.rglob("*.py")))


def _digest_of(files: Iterable[tuple[str, Path]], seed: str = "") -> str:
    digest = hashlib.sha256(seed.encode())
    for name, path in files:
        content = read_bytes(path, limits.TREE_BYTES)
        digest.update(b"%b\0%d\0%b" % (os.fsencode(name), len(content), content))
    return digest.hexdigest()[:32]
