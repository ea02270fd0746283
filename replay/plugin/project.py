"""What the plugin knows before any test needs it: whether the project uses it, and the state that workers share."""

import re
import shutil
import tempfile
import uuid
from pathlib import Path

import pytest

from replay.runner.shared import SharedFolder

SHARED_FOLDER = "android_replay_shared"

_MENTION = re.compile(rb"android[-_ ]?replay", re.IGNORECASE)
_SHARED = pytest.StashKey[SharedFolder]()
_IN_USE = pytest.StashKey[dict[Path, bool]]()


def shared_state(config: pytest.Config) -> SharedFolder:
    if _SHARED not in config.stash:
        folder = getattr(config, "workerinput", {}).get(SHARED_FOLDER)
        if folder is None:
            folder = Path(tempfile.gettempdir(), f"android-replay-{uuid.uuid4().hex}")
            config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
        config.stash[_SHARED] = SharedFolder(Path(folder))
    return config.stash[_SHARED]


def project_folder(config: pytest.Config) -> Path:
    """Where the settings of the whole run are looked for: at the first path, as with `replay run`."""
    first = config.invocation_params.dir / next(iter(config.args), "").partition("::")[0]
    return first if first.is_dir() else first.parent if first.exists() else config.rootpath


def in_use(config: pytest.Config, folder: Path) -> bool:
    """Whether a device is named, or a pyproject.toml at or above the folder mentions android-replay.

    Otherwise the project's YAML files are not ours to read.
    """
    if config.getoption("replay_device"):
        return True
    known = config.stash.setdefault(_IN_USE, {})
    if folder not in known:
        top = folder.parent == folder or (folder / ".git").exists()
        known[folder] = _mentions_us(folder / "pyproject.toml") or (not top and in_use(config, folder.parent))
    return known[folder]


def _mentions_us(file: Path) -> bool:
    try:
        # Without its zero bytes, UTF-16 reads as ASCII.
        return bool(_MENTION.search(file.read_bytes().replace(b"\0", b"")))
    except OSError:
        return False
