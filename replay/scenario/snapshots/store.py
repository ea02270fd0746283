"""The snapshots of one scenario.

Each step has a small manifest, and its outcome beside it. `screen_files` holds the trees and the pictures.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.base.files import HALF_WRITTEN, read_bytes, state_folder, write_whole
from replay.base.text import quoted
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.outcome import Outcome
from replay.scenario.paths import snapshot_folder
from replay.scenario.privacy.outcomes import hide_in_outcome
from replay.scenario.privacy.secrets import MASK
from replay.scenario.settings import Keep, Settings
from replay.scenario.snapshots.manifest import Manifest, read_manifest
from replay.scenario.snapshots.outcome_file import outcome_text, read_outcome, rewrite_outcome
from replay.scenario.snapshots.screen_files import RESTORE, ScreenFiles, digest_of
from replay.scenario.values import SNAPSHOT
from replay.screen import Point, Screen

REFERENCE = re.compile(r"[a-z_]+-[0-9a-f]{8}")

_LOCK_SECONDS = 120
_homes: dict[tuple[Path, str], Path] = {}


@dataclass(frozen=True, eq=False)
class Snapshot:
    action: str
    """The step's key in YAML."""
    before: Screen
    after: Screen | None
    points: tuple[Point, ...] = ()
    """Where the finger landed and, for a drag, where it let go."""
    derived: frozenset[str] | None = None
    """The digests of the keys that the recorder wrote, if they were kept."""
    outcome: Outcome | None = None
    """As it is written, with its variables not yet filled in."""
    is_format_1: bool = False

    @property
    def transition(self) -> Transition | None:
        """The two screens alone."""
        return Transition(self.before, self.after, next(iter(self.points), None)) if self.after else None


class SnapshotStore:
    def __init__(self, folder: Path, keep: Keep = "screens", project: Path | None = None) -> None:
        """`project` is the folder that holds every scenario's snapshots."""
        self.folder = folder
        self._project = project
        self.keep = keep
        self._screens = ScreenFiles(folder, keep)

    @classmethod
    def of(cls, settings: Settings, scenario_path: Path) -> Self:
        return cls(snapshot_folder(settings, scenario_path), settings.privacy.keep, settings.snapshots)

    def home_of(self, reference: str) -> "SnapshotStore":
        """This store, or else any that holds it. So a step keeps its snapshot in whichever file it comes to stand."""
        if self._project is None or (own := self._manifest_path(reference)).exists():
            return self
        found = _homes.get((self._project, own.name))
        if not (found and found.exists()):
            _homes.update({(self._project, path.name): path for path in sorted(self._project.rglob("*.json"))})
            found = _homes.get((self._project, own.name))
        return SnapshotStore(found.parent, self.keep) if found and found.exists() else self

    def borrowed(self, references: Iterable[str]) -> dict[Path, list[str]]:
        """The references whose snapshots lie in other folders, by folder."""
        found: dict[Path, list[str]] = {}
        for reference in sorted(references):
            if (home := self.home_of(reference)) is not self:
                found.setdefault(home.folder, []).append(reference)
        return found

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold this from saving a snapshot until its scenario names it, so that nobody takes it for unused."""
        from filelock import FileLock, Timeout

        name = digest_of(os.fsencode(os.path.realpath(self.folder)))
        lock = FileLock(state_folder() / "snapshots" / f"{name}.lock", is_singleton=True)
        try:
            lock.acquire(_LOCK_SECONDS)
        except Timeout:
            raise BadFile("is being changed by another command; try again later", Place(self.folder)) from None
        except OSError as error:
            raise BadFile(f"cannot be written: {error.strerror}", Place(Path(lock.lock_file))) from None
        try:
            yield
        finally:
            lock.release()

    def save(
        self,
        action: str,
        before: Screen,
        after: Screen | None,
        points: Sequence[Point] = (),
        derived: Iterable[str] = (),
        outcome: Outcome | None = None,
        title: str = "",
    ) -> str:
        """Store screens that are already masked. `title` names the step at the top of the outcome's file."""
        touched = tuple((int(x), int(y)) for x, y in points)
        stored_after = self._screens.store(after, touched) if after else None
        stored_before, digests = self._screens.store(before, touched), tuple(sorted(derived))
        manifest = Manifest(action, touched, stored_before, stored_after, digests, outcome is not None)
        return self._add(manifest, None if outcome is None else outcome_text(outcome, title or action).encode())

    def branch(self, reference: str, outcome: Outcome, derived: Iterable[str], title: str) -> str:
        """A new snapshot with the same screens and another outcome."""
        home = self.home_of(reference)
        manifest = replace(home._manifest(reference), derived=tuple(sorted(derived)), outcome=True)
        for name in manifest.parts() if home is not self else ():
            write_whole(self.folder / name, read_bytes(home.folder / name, limits.TREE_BYTES))
        return self._add(manifest, outcome_text(outcome, title).encode())

    def revise(self, reference: str, outcome: Outcome | None, derived: Iterable[str], title: str) -> None:
        """Give a snapshot another outcome, and keep its name, so that a diff shows each old line above the new."""
        home = self.home_of(reference)
        old, path = home._manifest(reference), home.outcome_path(reference)
        if outcome is not None and old.outcome:
            rewrite_outcome(path, outcome)
        elif outcome is not None:
            write_whole(path, outcome_text(outcome, title).encode())
        if (new := replace(old, derived=tuple(sorted(derived)), outcome=outcome is not None)) != old:
            write_whole(home._manifest_path(reference), new.encode())

    def take_screens(self, reference: str, source: "SnapshotStore", other: str) -> None:
        """Give a snapshot the screens of another."""
        home, fresh = self.home_of(reference), source._manifest(other)
        for name in fresh.parts():
            write_whole(home.folder / name, read_bytes(source.folder / name, limits.TREE_BYTES))
        new = replace(home._manifest(reference), points=fresh.points, before=fresh.before, after=fresh.after)
        write_whole(home._manifest_path(reference), new.encode())

    def load(self, reference: str) -> Snapshot:
        """The snapshot. Its pictures are decoded only when they are looked at."""
        if (home := self.home_of(reference)) is not self:
            return home.load(reference)
        manifest = self._manifest(reference)
        after = self._screens.load(manifest.after) if manifest.after else None
        derived = None if manifest.derived is None else frozenset(manifest.derived)
        before, outcome = self._screens.load(manifest.before), self.outcome(reference)
        return Snapshot(manifest.action, before, after, manifest.points, derived, outcome, manifest.outcome is None)

    def outcome(self, reference: str) -> Outcome | None:
        home = self.home_of(reference)
        if not home._manifest(reference).outcome:
            return None
        if not (path := home.outcome_path(reference)).exists():
            raise BadFile(f"this outcome is missing; {RESTORE}", Place(path))
        return read_outcome(path)

    def manifest(self, reference: str) -> Manifest:
        return self.home_of(reference)._manifest(reference)

    def is_masked(self, reference: str) -> bool:
        """Whether a text is masked in the tree from before the step."""
        return MASK.encode() in self.home_of(reference)._screens.read_part(self.manifest(reference).before.tree)

    def outcome_path(self, reference: str) -> Path:
        return self._manifest_path(reference).with_suffix(".yaml")

    def is_format_1(self, reference: str) -> bool:
        return self.manifest(reference).outcome is None

    def verify(self, reference: str) -> None:
        """Raise what `load` would for a missing, damaged or newer file, without parsing trees or pictures."""
        home = self.home_of(reference)
        for name in home._manifest(reference).parts():
            home._screens.read_part(name)
        self.outcome(reference)

    def files(self, reference: str) -> list[Path]:
        manifest = self._manifest(reference)
        parts = (self.folder / name for name in dict.fromkeys(manifest.parts()))
        return [*parts, *[self.outcome_path(reference)] * bool(manifest.outcome), self._manifest_path(reference)]

    def copy(self, reference: str, other: "SnapshotStore") -> str:
        """Put a snapshot into another store as it is, with no second loss of quality."""
        self.verify(reference)
        for path in self.home_of(reference).files(reference):
            write_whole(other.folder / path.name, read_bytes(path, limits.TREE_BYTES))
        return reference

    def references(self) -> list[str]:
        """Every file here that is named as `save` names them, whether or not it can be read."""
        return sorted(path.stem for path in self.folder.glob("*.json") if REFERENCE.fullmatch(path.stem))

    def rewrite(self, change: Callable[[Screen], Screen], scrub: Callable[[str], str] = str) -> list[str]:
        """Pass every stored screen through `change`, and return the references of the snapshots that changed.

        References stay the same, and the files that were replaced are deleted. `change` returns its argument to leave
        a screen as it is. Pictures beyond what `keep` allows are dropped as well. What it hides leaves the outcomes
        too, and so does what `scrub` hides.
        """
        changed = []
        with self.locked():
            for reference in self.references():
                old, hidden = self._manifest(reference), dict[str, str]()
                after = self._screens.rewrite(old.after, old.points, change, hidden) if old.after else None
                new = replace(old, before=self._screens.rewrite(old.before, old.points, change, hidden), after=after)
                # The outcome goes first: once the screens are masked, nothing tells what it must lose.
                is_hidden = old.outcome and hide_in_outcome(self.outcome_path(reference), hidden, scrub)
                if new != old:
                    write_whole(self._manifest_path(reference), new.encode())
                changed += [reference] * bool(new != old or is_hidden)
            self.delete(self.unused(self.references()))
        return changed

    def exceeds(self, reference: str, keep: Keep) -> bool:
        """Whether the snapshot has pictures that this setting would not have kept."""
        manifest = self._manifest(reference)
        screens = filter(None, (manifest.before, manifest.after))
        return any((one.picture and keep != "screens") or (one.crops and keep == "none") for one in screens)

    def unused(self, used: Iterable[str]) -> list[Path]:
        """The files that none of these snapshots needs and that are provably ours, manifests first."""
        keep, ours, needed, manifests = set(used), set(self.references()), set(), []
        for path in sorted(self.folder.glob("*.json")):
            reference = path.stem
            if reference not in keep and reference not in ours:
                continue
            try:
                parts = set(read_manifest(path).parts())
            except BadFile:
                # It may need any file here, so nothing can be shown to be unused.
                return []
            if reference in keep or path.is_symlink():
                needed |= parts
            else:
                manifests += [path, *filter(Path.exists, [self.outcome_path(reference)])]
        others = sorted(path for path in self.folder.glob("*") if path.name not in needed)
        return manifests + [
            path for path in others if HALF_WRITTEN.fullmatch(path.name) or self._screens.is_our_part(path)
        ]

    def delete(self, unused: list[Path]) -> list[Path]:
        """Delete what `unused` listed under the same lock. Only `pruning` knows which snapshots are used."""
        for path in unused:
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise BadFile(f"cannot be deleted: {error.strerror}", Place(path)) from None
        if unused:
            with suppress(OSError):  # It is a link, or holds other files.
                self.folder.rmdir()
        return unused

    def _add(self, manifest: Manifest, outcome: bytes | None) -> str:
        """Write a snapshot and return its reference.

        The manifest goes last, so a snapshot that exists is whole. An equal one that was edited since keeps its name,
        and this one gets another.
        """
        encoded, seed = manifest.encode(), outcome or b""
        while True:
            reference = f"{manifest.action}-{digest_of(encoded + seed)[:8]}"
            files = {self.outcome_path(reference): outcome, self._manifest_path(reference): encoded}
            if all(not path.exists() or read_bytes(path, limits.TREE_BYTES) == one for path, one in files.items()):
                break
            seed += b"+"
        for path, content in files.items():
            if content is not None:
                write_whole(path, content)
        return reference

    def _manifest_path(self, reference: str) -> Path:
        if not re.fullmatch(SNAPSHOT.pattern, reference):
            raise BadFile(f"{quoted(reference)} is not the name of a snapshot", Place(self.folder))
        return self.folder / f"{reference}.json"

    def _manifest(self, reference: str) -> Manifest:
        path = self._manifest_path(reference)
        if not path.exists():
            raise BadFile(f"this snapshot is missing; {RESTORE}", Place(path))
        return read_manifest(path)
