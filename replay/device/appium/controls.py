"""What steps change or ask beyond the screen, by the driver's own commands."""

import base64
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from replay.base.deadline import Deadline
from replay.base.errors import DeviceError, UsageError
from replay.base.files import file_name
from replay.device.android.system.controls import Radio, media_folder
from replay.device.android.system.notifications import Notification
from replay.device.appium.apps import SessionApps
from replay.device.appium.reader import Reader
from replay.device.appium.session import Session
from replay.device.appium.support import NO_KILL, NO_REVERSE

_RADIOS = {"airplane": "airplaneMode", "wifi": "wifi", "data": "data"}
_RADIO_SECONDS = 5.0
_NOTIFICATION_TEXTS = ("title", "bigTitle", "text", "bigText", "subText")
_VIDEO = {"timeLimit": 1800, "bitRate": 1_000_000, "forceRestart": True}


class SessionControls:
    """The controls over Appium. Each call is safe to repeat, so it is retried until confirmed."""

    def __init__(self, session: Session, reader: Reader, apps: SessionApps) -> None:
        self._session = session
        self._reader = reader
        self._apps = apps
        self._undo: dict[str, Callable[[], object]] = {}

    def restore(self) -> None:
        while self._undo:
            self._undo.popitem()[1]()

    def forget(self) -> None:
        """Drop what was to be undone: its session is gone, and the next may have another phone."""
        self._undo.clear()

    def radio_is_on(self, radio: Radio) -> bool:
        return bool(self._session.ask("getConnectivity", services=[_RADIOS[radio]])[_RADIOS[radio]])

    def set_radio(self, radio: Radio, on: bool) -> None:
        was_on = self.radio_is_on(radio)
        self._undo.setdefault(radio, lambda: self._switch(radio, was_on))
        self._switch(radio, on)

    def set_dark(self, dark: bool) -> None:
        if "dark" not in self._undo:
            earlier = self.night_mode()
            self._undo["dark"] = lambda: self.set_night_mode(earlier)
        self.set_night_mode("yes" if dark else "no")

    def night_mode(self) -> str:
        return str(self._session.ask("getUiMode", mode="night"))

    def set_night_mode(self, mode: str) -> None:
        self._session.ask("setUiMode", mode="night", value=mode)
        if self.night_mode() != mode:
            raise DeviceError(f"{self._session.name} refused to set its night mode to {mode}")
        self._reader.traits = replace(self._reader.traits, dark=mode == "yes")

    def set_location(self, latitude: float, longitude: float) -> None:
        def reset() -> None:
            with suppress(DeviceError):  # Appium cannot do this on an emulator.
                self._session.mobile("resetGeolocation")

        self._undo["location"] = reset
        self._session.ask("setGeolocation", latitude=latitude, longitude=longitude)

    def add_media(self, file: Path) -> bool:
        folder = media_folder(file)
        if (key := f"media/{file.resolve()}") not in self._undo:
            # A folder of its own, since the driver would replace a file of the same name.
            path = f"/sdcard/{folder}/android-replay/{uuid.uuid4().hex[:8]}/{file_name(file.stem)}{file.suffix}"
            self._undo[key] = lambda: self._session.ask("deleteFile", remotePath=path)
            payload = base64.b64encode(file.read_bytes()).decode()
            self._session.ask("pushFile", lasting=self._session.timeouts.install, remotePath=path, payload=payload)
        return False

    def clipboard(self) -> str:
        return base64.b64decode(self._session.ask("getClipboard") or "").decode(errors="replace")

    def set_clipboard(self, text: str) -> None:
        if "clipboard" not in self._undo:
            earlier = self.clipboard()
            self._undo["clipboard"] = lambda: self._copy(earlier)
        self._copy(text)

    def refused_for_good(self, package: str, group: str) -> list[str]:
        """Always empty, since Appium's driver does not tell which permissions Android has stopped asking for."""
        return []

    def notifications(self) -> list[Notification]:
        posted = self._session.ask("getNotifications")["statusBarNotifications"]
        return [
            Notification(one["packageName"], tuple(filter(None, map(one["notification"].get, _NOTIFICATION_TEXTS))))
            for one in posted
            if not one.get("isRemoved")
        ]

    def show_notifications(self, shown: bool) -> None:
        self._undo["shade"] = lambda: self._apps.move_shade(down=False)
        self._apps.move_shade(down=shown)

    def reverse(self, port: int, host_port: int) -> None:
        raise UsageError(f"on {self._session.name}, {NO_REVERSE}")

    def is_running(self, package: str) -> bool:
        return self._apps.is_running(package)

    def kill_in_background(self, package: str) -> None:
        raise UsageError(f"on {self._session.name}, {NO_KILL}")

    def film(self) -> "SessionVideo":
        return SessionVideo(self._session)

    def _switch(self, radio: Radio, on: bool) -> None:
        self._session.ask("setConnectivity", **{_RADIOS[radio]: on})
        if not Deadline(_RADIO_SECONDS).wait_for(lambda: self.radio_is_on(radio) == on, pause=0.2):
            raise DeviceError(f"{self._session.name} refused to switch {radio} {'on' if on else 'off'}")

    def _copy(self, text: str) -> None:
        self._session.ask("setClipboard", content=base64.b64encode(text.encode()).decode(), contentType="plaintext")


class SessionVideo:
    def __init__(self, session: Session) -> None:
        self._session = session
        session.call("POST", "/appium/start_recording_screen", {"options": _VIDEO})

    def stop(self, *, keep: bool) -> list[bytes]:
        session = self._session
        with suppress(DeviceError, ValueError):
            video = session.call("POST", "/appium/stop_recording_screen", lasting=session.timeouts.install)
            return [base64.b64decode(video)] if keep and video else []
        return []
