"""Reading and writing files so that nothing is lost and every failure names its cause."""

import os
import re
import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path

from replay.base.errors import BadFile, Place

HALF_WRITTEN = re.compile(r"\.[0-9a-f]{32}\.part")
"""The name of what a killed `write_whole` leaves behind."""

_SMALL_FILE = 65_536
_REPLACE_PAUSES = (0.01, 0.05, 0.1, 0.3, 0.5, 1.0)
_LFS_POINTER = b"version https://git-lfs"
_RESERVED_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def from_here(path: Path) -> Path:
    """The path relative to the working folder, if it lies below that."""
    here = Path.cwd()
    return path.relative_to(here) if path.is_relative_to(here) else path


def shown_path(path: Path) -> str:
    """The path for a message: short, and spelt the same on every system."""
    return from_here(path).as_posix()


def state_folder() -> Path:
    """The folder for what must outlast a run.

    It is not the temporary folder: that differs between CI jobs, and a backup must outlast a restart.
    """
    if chosen := os.environ.get("REPLAY_STATE_DIR"):
        return Path(chosen)
    base = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".local" / "state"
    return Path(base, "android-replay")


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, or a BadFile that says why not."""
    content = read_start(path, limit + 1)
    if len(content) > limit:
        raise BadFile(f"is larger than the limit of {limit:,} bytes", Place(path))
    return content


def read_start(path: Path, size: int = len(_LFS_POINTER)) -> bytes:
    """The first bytes: enough to raise a BadFile for a file that is missing, unreadable or not fetched yet."""
    try:
        with path.open("rb") as file:
            # Asking for all that the limit allows would set that much memory aside for each small file.
            content = file.read(min(size, _SMALL_FILE))
            content += file.read(size - len(content)) if len(content) == _SMALL_FILE else b""
    except FileNotFoundError:
        raise BadFile("no such file", Place(path)) from None
    except OSError as error:
        raise BadFile(f"cannot be read: {error.strerror}", Place(path)) from None
    if content.startswith(_LFS_POINTER):
        raise BadFile("is a Git LFS pointer, not the file itself; run `git lfs pull`", Place(path))
    return content


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file in one step: after a crash or a full disk it holds the old content or the new.

    It keeps its mode. Where the path is a link, the link stays and its file is replaced.
    """
    real = Path(os.path.realpath(path))
    draft = real.with_name(f".{uuid.uuid4().hex}.part")
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                with suppress(OSError):  # The file is new, or its file system has no modes.
                    shutil.copymode(real, draft)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadFile(f"cannot be written: {error.strerror}", Place(path)) from None


def _replace(draft: Path, path: Path) -> None:
    """Move the draft over the file, trying again for a while.

    Windows refuses while another program, such as a virus scanner, has either file open.
    """
    for pause in _REPLACE_PAUSES:
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    draft.replace(path)


def file_name(text: str) -> str:
    """A single file name, valid on every system, that resembles the text."""
    name = re.sub(r"[^\w.+-]+", "-", text)[:60].strip(".-") or "unnamed"
    return f"_{name}" if _RESERVED_ON_WINDOWS.match(name) else name
