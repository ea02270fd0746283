"""The settings that a run has changed, kept on the host so that the next run can restore them after a kill."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from replay.base.errors import BadFile, DeviceError
from replay.base.files import write_whole

_FORMAT = 1


@dataclass
class ChangedSetting:
    original: str | None
    written: list[str | None] = field(default_factory=list)
    """Each value that we may have left there. Any other was set by someone else since, and stays."""


class SettingsBackup:
    def __init__(self, path: Path | None) -> None:
        """`path` is the backup file of one device, named by that device's identity."""
        self._path = path

    def load(self) -> dict[str, ChangedSetting]:
        if not self._path:
            return {}
        try:
            saved = json.loads(self._path.read_bytes())
            if saved["format"] != _FORMAT:
                return {}
            return {
                key: ChangedSetting(entry["original"], list(entry["written"]))
                for key, entry in saved["changes"].items()
            }
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            return {}

    def save(self, changes: dict[str, ChangedSetting]) -> None:
        if not self._path:
            return
        if not changes:
            with suppress(OSError):
                self._path.unlink()
            return
        entries = {key: asdict(change) for key, change in changes.items()}
        content = json.dumps({"format": _FORMAT, "changes": entries}, indent=1)
        try:
            write_whole(self._path, content.encode())
        except BadFile as error:
            raise DeviceError(f"{error}; set REPLAY_STATE_DIR to a folder that can be written") from None
