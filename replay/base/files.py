"""Reading and writing files so that nothing is lost and every failure names its cause."""

import os
import re
import uuid
from pathlib import Path

from replay.base.errors import BadFile, Place

_LFS_POINTER = b"version https://git-lfs"
_RESERVED_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def from_here(path: Path) -> Path:
    """Relative to the working folder where it lies below it."""
    here = Path.cwd()
    return path.relative_to(here) if path.is_relative_to(here) else path


def shown_path(path: Path) -> str:
    """Short, and spelt the same on every system."""
    return from_here(path).as_posix()


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, or a BadFile that says why not."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except FileNotFoundError:
        raise BadFile("no such file", Place(path)) from None
    except OSError as error:
        raise BadFile(f"cannot be read: {error.strerror}", Place(path)) from None
    if len(content) > limit:
        raise BadFile(f"is larger than the limit of {limit:,} bytes", Place(path))
    if content.startswith(_LFS_POINTER):
        raise BadFile("is a Git LFS pointer, not the file itself; run `git lfs pull`", Place(path))
    return content


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file in one step: after a crash or a full disk it holds the old content or the new."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadFile(f"cannot be written: {error.strerror}", Place(path)) from None


def file_name(text: str) -> str:
    """A single file name, valid on every system, that resembles the text."""
    name = re.sub(r"[^\w.+-]+", "-", text)[:60].strip(".-") or "unnamed"
    return f"_{name}" if _RESERVED_ON_WINDOWS.match(name) else name
