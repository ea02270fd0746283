"""Where a scenario, its snapshots and its baselines live, and where a file that it names has moved to."""

import hashlib
import os
import re
from itertools import dropwhile
from pathlib import Path

from replay.base.errors import UsageError
from replay.base.files import file_name
from replay.base.text import quoted
from replay.base.traits import DeviceInfo
from replay.scenario.settings import FOLDERS, Settings, load_settings

DRAFT_SUFFIX = ".draft"
"""The suffix of a recording that replaces the scenario of its stem once it is finished. They share snapshots."""

_UNSAFE = re.compile(r'[<>:"|?*\x00-\x1f\x7f]|^[. ]|[. ]$|^$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE)
_LONGEST_NAME = 200
_BASELINES = "baselines"


def scenario_path(settings: Settings, name: str) -> Path:
    """The file for a name such as `checkout` or `cart/empty`. It is valid on every system, and inside `scenarios/`."""
    parts = re.split(r"[/\\]", name)
    if any(_UNSAFE.search(part) or len(part.encode(errors="replace")) > _LONGEST_NAME for part in parts):
        raise UsageError(f"{quoted(name)} cannot name a scenario; use a name such as checkout or cart/empty")
    if len(parts) > 1 and parts[0] == settings.scenarios.name:
        del parts[0]
    if not parts[-1].lower().endswith((".yaml", ".yml")):
        parts[-1] += ".yaml"
    return settings.scenarios.joinpath(*parts)


def snapshot_folder(settings: Settings, scenario_path: Path) -> Path:
    """`scenarios/cart/empty.yaml` has `snapshots/cart/empty/`, whichever folder the command was run from."""
    path = Path(os.path.abspath(scenario_path))  # noqa: PTH100 - links are followed only if this finds nothing
    if folder := _inside(settings, path):
        return folder
    own = load_settings(path)
    return _inside(own, path) or path.parent / FOLDERS["snapshots"] / _stem(path)


def baseline_path(settings: Settings, scenario_path: Path, name: str, traits: DeviceInfo, rotation: int) -> Path:
    """The picture that `assert_screenshot` compares with. Whatever changes the rendering is part of its name."""
    parts = [
        _distinct_name(traits.model or "device"),
        f"api{traits.sdk}",
        "{}x{}".format(*traits.size),
        f"{traits.density}dpi",
        file_name(traits.locale) if traits.locale else "",
        "dark" if traits.dark else "",
        f"font{traits.font_scale:g}" if traits.font_scale != 1 else "",
        f"rotation{rotation}" if rotation else "",
    ]
    file = "-".join(filter(None, parts)) + ".png"
    return baseline_folder(settings, scenario_path, name) / file


def baseline_folder(settings: Settings, scenario_path: Path, name: str) -> Path:
    return snapshot_folder(settings, scenario_path) / _BASELINES / _distinct_name(name)


def _inside(settings: Settings, path: Path) -> Path | None:
    for file, scenarios in ((path, settings.scenarios), (path.resolve(), settings.scenarios.resolve())):
        if file.is_relative_to(scenarios):
            return settings.snapshots / file.parent.relative_to(scenarios) / _stem(file)
    return None


def _stem(path: Path) -> str:
    """The file's stem, or its name if the stem is only dots: that of `...yaml` would be `..`."""
    return path.stem if path.stem.strip(".") else path.name


def _distinct_name(text: str) -> str:
    """A file name that no other text is given, but for spaces becoming hyphens."""
    name = file_name(text)
    if name == text.replace(" ", "-"):
        return name
    return f"{name}-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:6]}"


def find_moved(folder: Path, written: Path) -> Path | None:
    """The file that a broken `../` path means, if exactly one folder from here up to the project's holds it.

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
