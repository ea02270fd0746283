"""The `--replay-` options, and whether a project uses android-replay at all."""

import re
from pathlib import Path

import pytest

from replay.scenario import arguments

_MENTION = re.compile(rb"android[-_ ]?replay", re.IGNORECASE)
_IN_USE = pytest.StashKey[dict[Path, bool]]()


def declare(parser: pytest.Parser) -> None:
    add = parser.getgroup("android-replay", "replaying Android scenarios").addoption
    add(
        "--replay-device",
        action="append",
        default=[],
        metavar="DEVICE",
        help="an adb serial, HOST:PORT, adb://HOST[:PORT]/SERIAL, virtual:PROFILE or `all`; may be repeated "
        "(default: the `devices` setting, or else the only attached device)",
    )
    add("--replay-split", action="store_true", help="share the tests out between the devices")
    add("--replay-var", action="append", default=[], type=arguments.variable, metavar="NAME=VALUE", help="a variable")
    add("--replay-strict", action="store_true", default=None, help="fail drift and unchecked steps")
    add("--replay-pixels", choices=("check", "needed", "never"), help="when to take screenshots (default: check)")
    add("--replay-timeout", type=arguments.seconds, metavar="SECONDS", help="each step's deadline (default: 10)")
    add(
        "--replay-reruns",
        type=int,
        choices=range(arguments.MOST_RERUNS + 1),
        metavar="N",
        help="try a failed test N more times, and report it as flaky if it then passes",
    )
    add("--replay-update", action="store_true", help="attach snapshots to the written steps of scenarios that pass")
    add("--replay-update-baselines", action="store_true", help="write the baselines of screenshot assertions")
    add("--replay-keep-screens", action="store_true", default=None, help="store the screens of passing steps too")


def project_folder(config: pytest.Config) -> Path:
    """Where the settings of the whole run are looked for: at the first path, as with `replay run`."""
    first = config.invocation_params.dir / next(iter(config.args), "").partition("::")[0]
    return first if first.is_dir() else first.parent if first.exists() else config.rootpath


def in_use(config: pytest.Config, folder: Path) -> bool:
    """A device is named, or a pyproject.toml at or above the folder speaks of us. Other YAML is not ours to read."""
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
