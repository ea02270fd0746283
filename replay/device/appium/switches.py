"""A phone's radios and night mode over Appium, with a journal from which the next run restores them after a kill."""

from dataclasses import replace

from replay.base.deadline import Deadline
from replay.base.errors import DeviceError
from replay.device.android.system.backup import ChangedSetting, SettingsBackup
from replay.device.appium.reader import Reader
from replay.device.appium.session import Session

NIGHT = "night"
_RADIOS = {"airplane": "airplaneMode", "wifi": "wifi", "data": "data"}
_RADIO_SECONDS = 5.0


class Switches:
    """Each is named NIGHT, and has one of Android's night modes; or is a radio, and is "on" or "off"."""

    def __init__(self, session: Session, reader: Reader, backup: SettingsBackup) -> None:
        self._session = session
        self._reader = reader
        self._backup = backup

    def get(self, name: str) -> str:
        if name == NIGHT:
            return str(self._session.ask("getUiMode", mode="night"))
        return "on" if self._session.ask("getConnectivity", services=[_RADIOS[name]])[_RADIOS[name]] else "off"

    def set(self, name: str, value: str) -> None:
        """Set the switch. Its first value is in the journal until it has that again."""
        # Behind a grid, one address leads to several phones.
        changes, key = self._backup.load(), f"{self._reader.android_id}/{name}"
        change = changes.setdefault(key, ChangedSetting(self.get(name)))
        change.written.append(value)
        self._backup.save(changes)
        self._write(name, value)
        if value == change.original:
            del changes[key]
            self._backup.save(changes)

    def restore_leftovers(self) -> None:
        """Put back what a killed run left on this phone, unless someone has changed it since."""
        changes = self._backup.load()
        for name in (NIGHT, *_RADIOS):
            if change := changes.pop(f"{self._reader.android_id}/{name}", None):
                if change.original and self.get(name) in change.written:
                    self._write(name, change.original)
                self._backup.save(changes)

    def _write(self, name: str, value: str) -> None:
        if name == NIGHT:
            self._session.ask("setUiMode", mode="night", value=value)
            if self.get(name) != value:
                raise DeviceError(f"{self._session.name} refused to set its night mode to {value}")
            self._reader.traits = replace(self._reader.traits, dark=value == "yes")
            return
        self._session.ask("setConnectivity", **{_RADIOS[name]: value == "on"})
        if not Deadline(_RADIO_SECONDS).wait_for(lambda: self.get(name) == value, pause=0.2):
            raise DeviceError(f"{self._session.name} refused to switch {name} {value}")
