"""What steps change or ask beyond the screen, by the driver's own commands."""

import base64
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from replay.base.errors import DeviceError, UsageError
from replay.base.files import file_name
from replay.device.android.system.controls import Radio, media_folder
from replay.device.android.system.notifications import Notification
from replay.device.appium.apps import SessionApps
from replay.device.appium.session import Session
from replay.device.appium.support import NO_KILL, NO_REVERSE
from replay.device.appium.switches import NIGHT, Switches

_NOTIFICATION_TEXTS = ("title", "bigTitle", "text", "bigText", "subText")
_VIDEO = {"timeLimit": 1800, "bitRate": 1_000_000, "forceRestart": True}


class SessionControls:
    """The controls over Appium. Each call is safe to repeat, so it is retried until confirmed."""

    def __init__(self, session: Session, switches: Switches, apps: SessionApps) -> None:
        self._session = session
        self._switches = switches
        self._apps = apps
        self._undo: dict[str, Callable[[], object]] = {}

    def restore(self) -> None:
        while self._undo:
            self._undo.popitem()[1]()

    def forget(self) -> None:
        """Drop what was to be undone: its session is gone, and the next may have another phone."""
        self._undo.clear()

    def radio_is_on(self, radio: Radio) -> bool:
        return self._switches.get(radio) == "on"

    def set_radio(self, radio: Radio, on: bool) -> None:
        self._switch(radio, "on" if on else "off")

    def set_dark(self, dark: bool) -> None:
        self._switch(NIGHT, "yes" if dark else "no")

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

    def _switch(self, name: str, value: str) -> None:
        earlier = self._switches.get(name)
        self._undo.setdefault(name, lambda: self._switches.set(name, earlier))
        self._switches.set(name, value)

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
