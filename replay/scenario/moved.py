"""Finding what a file names by `../`, after that file has moved to another depth."""

import os
from itertools import dropwhile
from pathlib import Path


def find_moved(folder: Path, written: Path) -> Path | None:
    """None unless the path leads nowhere, and exactly one folder from here up to the project's holds the rest of it.

    An APK is never looked for, since another of that name would be another build.
    """
    here = Path(os.path.abspath(folder))  # noqa: PTH100 - links are not followed
    if written.parts[:1] != ("..",) or written.suffix.lower() == ".apk":
        return None
    if os.path.lexists(os.path.normpath(here / written)):
        return None
    rest, found = Path(*dropwhile("..".__eq__, written.parts)), []
    for parent in (here, *here.parents):
        found += [parent / rest] if os.path.isfile(parent / rest) else []  # noqa: PTH113 - it raises no OSError
        if (parent / "pyproject.toml").exists() or (parent / ".git").exists() or parent.name == "scenarios":
            return found[0] if len(found) == 1 else None
    return None
