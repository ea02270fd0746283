"""The folders of saved runs: making one, finding one, and keeping their number bounded."""

import json
import re
import secrets
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from replay.base.errors import BadFile, UsageError
from replay.base.files import write_whole
from replay.base.serialise import read_document
from replay.results.records import FORMAT
from replay.scenario.settings import Settings

MANIFEST = "run.json"
REPORT = "report.html"
KEPT_RUNS = 20

# Its writer holds the lock on this file, and the system lets go of that if the writer is killed.
_DRAFT = "draft.lock"
_KIND = "android-replay run"
_NAME = re.compile(r"\d{8}-\d{6}-[0-9a-f]{4}")
# A run with no report may still be going on in another process.
_ABANDONED_AFTER_SECONDS = 24 * 3600


@dataclass(frozen=True)
class RunFile:
    kind: str
    started: str
    project: str


def start_run(settings: Settings) -> Path:
    """A new, empty run under `settings.results`."""
    with drafting_run(settings) as folder:
        return folder


@contextmanager
def drafting_run(settings: Settings, *, keep: Collection[Path] = ()) -> Iterator[Path]:
    """A folder that becomes a run only when the block ends. The oldest runs then make way, but none of `keep`."""
    if not settings.results.exists():
        write_whole(settings.results / ".gitignore", b"*\n")
    started = datetime.now(UTC)
    folder = settings.results / f"{started:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
    manifest = {"kind": _KIND, "format": FORMAT, "started": started.isoformat(), "project": settings.root.name}
    _clear_dead_drafts(settings.results)
    try:
        with _held(folder):
            yield folder
            write_whole(folder / MANIFEST, json.dumps(manifest, indent=2).encode())
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    for old in saved_runs(settings.results)[:-KEPT_RUNS]:
        with suppress(OSError):
            ended = (old / REPORT).exists() or _is_abandoned(old)
            if ended and old.resolve() not in keep:
                (old / MANIFEST).unlink()  # First, so that a kill leaves no run that lacks some of its results.
                shutil.rmtree(old)


def saved_runs(results: Path) -> list[Path]:
    """The folders of the saved runs, oldest first. One counts only if both its name and its manifest are ours."""
    started: dict[Path, str] = {}
    for folder in _named_as_runs(results):
        with suppress(BadFile):
            started[folder] = read_run_file(folder).started
    return sorted(started, key=started.__getitem__)


def find_run(settings: Settings, given: str | None) -> Path:
    """The run with this path or name, or the latest. A folder of runs stands for its latest."""
    for place in [settings.find(Path(given)), settings.results / given] if given else [settings.results]:
        folder = place.parent if place.name in (MANIFEST, REPORT) else place
        if (folder / MANIFEST).is_file():
            read_run_file(folder)
            return folder
        if runs := saved_runs(folder):
            return runs[-1]
    if given:
        raise UsageError(f"{given} is not a saved run; give a folder that holds a {MANIFEST}")
    raise UsageError(f"there is no saved run in {settings.results}; `replay run` and pytest save theirs there")


def read_run_file(folder: Path) -> RunFile:
    return read_document(folder / MANIFEST, RunFile, "run", FORMAT)


def _named_as_runs(results: Path) -> list[Path]:
    folders = results.iterdir() if results.is_dir() else ()
    return [folder for folder in folders if _NAME.fullmatch(folder.name) and not folder.is_symlink()]


def _is_abandoned(folder: Path) -> bool:
    return time.time() - folder.stat().st_mtime > _ABANDONED_AFTER_SECONDS


@contextmanager
def _held(draft: Path) -> Iterator[None]:
    from filelock import FileLock

    write_whole(draft / _DRAFT, b"")
    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError):  # With no locks in this file system, nobody clears it either.
            stack.enter_context(FileLock(draft / _DRAFT, timeout=0))
        yield
    with suppress(OSError):
        (draft / _DRAFT).unlink()


def _clear_dead_drafts(results: Path) -> None:
    from filelock import FileLock

    for folder in _named_as_runs(results):
        with suppress(OSError, NotImplementedError):  # filelock's Timeout is an OSError.
            names = {file.name for file in folder.iterdir()}
            # While the lock's file is alone there, its writer may be about to take it.
            if _DRAFT not in names or MANIFEST in names or (len(names) == 1 and not _is_abandoned(folder)):
                continue
            with FileLock(folder / _DRAFT, timeout=0):
                is_dead = not (folder / MANIFEST).exists()
            if is_dead:
                shutil.rmtree(folder)
