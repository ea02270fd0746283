"""Changing a device's settings so that every change can be undone."""

import re
from collections.abc import Iterable, Mapping

from replay.device.adb.link import Link, Words
from replay.device.adb.outputs import parse_density
from replay.device.android.system.backup import ChangedSetting, SettingsBackup
from replay.device.android.system.states import STATE_KINDS

# A key is `global/NAME`, `system/NAME`, `prop/NAME`, `locale/PACKAGE`, `density`, `night` or one of `states`.
# None is unset.
Values = Mapping[str, str | None]

ANIMATIONS = ("global/window_animation_scale", "global/transition_animation_scale", "global/animator_duration_scale")
FONT_SCALE = "system/font_scale"
AUTO_ROTATE = "system/accelerometer_rotation"
ROTATION = "system/user_rotation"

# Android keeps using the last value of these when they are deleted, so the default is written first.
_DEFAULTS = dict.fromkeys((*ANIMATIONS, FONT_SCALE), "1.0") | {ROTATION: "0"}


class DeviceSettings:
    def __init__(self, link: Link, backup: SettingsBackup) -> None:
        self._link = link
        self._backup = backup
        self._changes: dict[str, ChangedSetting] = {}
        self._current: dict[str, str | None] = {}

    def adopt_leftovers(self) -> list[str]:
        """Take over what a killed run left changed, and return its keys."""
        left = self._backup.load()
        self.fetch(left)
        self._changes = {key: change for key, change in left.items() if self._current[key] in change.written}
        self._backup.save(self._changes)
        return list(self._changes)

    def fetch(self, keys: Iterable[str]) -> Values:
        """All known values, after reading those of these keys that were not yet known."""
        unknown = [key for key in keys if key not in self._current]
        self._current.update(zip(unknown, self._link.each(self._read, unknown), strict=True))
        return self._current

    def forget(self, key: str) -> None:
        """Drop the cached value, since something else may have changed the setting."""
        self._current.pop(key, None)

    def change(self, values: Values) -> list[str]:
        """Write the values that differ from the device's, and return the keys that it refused."""
        self.fetch(values)
        wanted = {key: value for key, value in values.items() if not _same(self._current[key], value)}
        if not wanted:
            return []
        for key, value in wanted.items():
            written = self._changes.setdefault(key, ChangedSetting(self._current[key])).written
            if value not in written:
                written.append(value)
        self._backup.save(self._changes)
        return self._write_all(wanted)

    def restore(self, keys: Iterable[str] | None = None) -> None:
        """Put back these settings, or all. What cannot be put back stays in the backup."""
        changed = [key for key in (self._changes if keys is None else keys) if key in self._changes]
        if not changed:
            return
        originals = {key: self._changes[key].original for key in changed}
        stale = {key: value for key, value in originals.items() if self._current.get(key, "unknown") != value}
        refused = self._write_all(stale)
        for key in set(changed).difference(refused):
            del self._changes[key]
        self._backup.save(self._changes)

    def _write_all(self, values: Values) -> list[str]:
        """Write the values, and return the keys that were not confirmed.

        Those stay unknown, since the write may still have had its effect.
        """
        for key in values:
            self.forget(key)
        taken = dict(zip(values, self._link.each(lambda key: self._write(key, values[key]), values), strict=True))
        self._current |= {key: value for key, value in values.items() if taken[key]}
        return [key for key in values if not taken[key]]

    def _read(self, key: str) -> str | None:
        kind, _, name = key.partition("/")
        match kind:
            case _ if kind in STATE_KINDS:
                return STATE_KINDS[kind].read(self._link, name)
            case "density":
                override = parse_density(self._link.run("wm", "density").text)[1]
                return str(override) if override else None
            case "night":
                return _found(r"Night mode: (\w+)", self._link.run("cmd", "uimode", "night").text)
            case "locale":
                return _found(r"are \[(.+)\]", self._link.run("cmd", "locale", "get-app-locales", name).text)
            case "prop":
                return self._link.run("getprop", name).text.strip() or None
        output = self._link.run("settings", "get", kind, name)
        return None if output.status or output.text.strip() in ("null", "") else output.text.strip()

    def _write(self, key: str, value: str | None) -> bool:
        kind, _, name = key.partition("/")
        if kind in STATE_KINDS:
            return STATE_KINDS[kind].write(self._link, name, value)
        if value is None and key in _DEFAULTS:
            self._link.run(*_command(key, _DEFAULTS[key]))
        self._link.run(*_command(key, value))
        # Commands decline with a status of 0, and some phones put a setting back at once.
        if key == "density" and value:
            physical, override = parse_density(self._link.run("wm", "density").text)
            return str(override or physical) == value
        now = self._read(key)
        return _same(now, value) or (value is None and _same(now, _DEFAULTS.get(key)))


def _command(key: str, value: str | None) -> Words:
    kind, _, name = key.partition("/")
    match kind:
        case "density":
            return "wm", "density", value or "reset"
        case "night":
            return "cmd", "uimode", "night", value or "no"
        case "locale":
            return "cmd", "locale", "set-app-locales", name, *(("--locales", value) if value else ())
        case "prop":
            return "setprop", name, value or ""
    return ("settings", "delete", kind, name) if value is None else ("settings", "put", kind, name, value)


def _found(pattern: str, text: str) -> str | None:
    found = re.search(pattern, text)
    return found[1] if found else None


def _same(current: str | None, wanted: str | None) -> bool:
    """Whether two values mean the same. Android's screens write 0.0 for 0, and it changes a language tag's case."""
    return current == wanted or (current or "").lower() in (wanted and wanted.lower(), f"{wanted}.0")
