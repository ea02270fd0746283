"""What steps change or ask beyond the screen: radios, location, media, clipboard, notifications and processes."""

import hashlib
import mimetypes
from itertools import count
from pathlib import Path
from typing import Literal, Protocol, runtime_checkable

from replay.base.deadline import Deadline
from replay.base.errors import BadFile, DeviceError, Place, UsageError
from replay.base.files import file_name, read_start
from replay.device.adb.link import Link
from replay.device.android.automator.client import Automator
from replay.device.android.system import packages
from replay.device.android.system.apps import checked_package
from replay.device.android.system.clipboard import Clipboard
from replay.device.android.system.configurator import Configurator
from replay.device.android.system.notifications import Notification, parse_notifications
from replay.device.android.system.permissions import refused_for_good
from replay.device.android.system.settings import DeviceSettings
from replay.device.android.system.states import (
    LOCATION_PROVIDERS,
    MOCKED,
    OPEN,
    PRESENT,
    has_sim,
    move_shade,
    scan_media,
)
from replay.device.android.video import ScreenRecorder
from replay.device.protocol import Device
from replay.device.specs import is_network_serial

Radio = Literal["airplane", "wifi", "data"]

_AIRPLANE_SDK = 28
_MOCK_LOCATION_SDK = 31
_AIRPLANE, _WIFI = "radio/airplane", "radio/wifi"
_MEDIA_FOLDERS = {"image": "Pictures", "video": "Movies", "audio": "Music"}
_MEDIA_TYPES = {".webp": "image/webp", ".mkv": "video/x-matroska", ".ogg": "audio/ogg", ".m4a": "audio/mp4"}
_SCAN_SECONDS = 10.0
_THIS_MACHINE = ("127.", "localhost:", "[::1]:")


class Film(Protocol):
    def stop(self, *, keep: bool) -> list[bytes]:
        """The clips as MP4, the older first; none if there is no playable one."""


@runtime_checkable
class Controls(Protocol):
    """What steps can change or ask beyond the screen. `restore` undoes what the other methods have changed."""

    def restore(self) -> None: ...
    def radio_is_on(self, radio: Radio) -> bool: ...
    def set_radio(self, radio: Radio, on: bool) -> None: ...
    def set_dark(self, dark: bool) -> None: ...
    def set_location(self, latitude: float, longitude: float) -> None: ...
    def clipboard(self) -> str: ...
    def set_clipboard(self, text: str) -> None: ...
    def refused_for_good(self, package: str, group: str) -> list[str]: ...
    def notifications(self) -> list[Notification]: ...
    def show_notifications(self, shown: bool) -> None: ...
    def reverse(self, port: int, host_port: int) -> None: ...
    def is_running(self, package: str) -> bool: ...
    def kill_in_background(self, package: str) -> None: ...
    def film(self) -> Film: ...

    def add_media(self, file: Path) -> bool:
        """Copy the file to the phone, and return whether the media library was seen to list it."""


class SystemControls:
    """The controls over adb. Each call is safe to repeat, so it is retried until confirmed."""

    def __init__(self, link: Link, automator: Automator, settings: DeviceSettings, configurator: Configurator) -> None:
        self._link = link
        self._automator = automator
        self._clipboard = Clipboard(link, automator, configurator.traits.sdk)
        self._settings = settings
        self._configurator = configurator
        self._changed: set[str] = set()
        self._added: set[tuple[Path, bytes]] = set()
        self._was_dark: bool | None = None

    def restore(self) -> None:
        changed, self._changed = self._changed, set()
        self._added.clear()
        if self._was_dark is not None:
            self._configurator.set_dark(self._was_dark)
            self._was_dark = None
        # Airplane mode goes first, since it switches Wi-Fi too.
        self._settings.restore(changed & {_AIRPLANE})
        if _AIRPLANE in changed:
            self._settings.forget(_WIFI)
        self._settings.restore(changed)
        self._clipboard.restore()

    def radio_is_on(self, radio: Radio) -> bool:
        self._settings.forget(key := f"radio/{radio}")
        return self._settings.fetch([key])[key] == "on"

    def set_radio(self, radio: Radio, on: bool) -> None:
        serial = self._link.serial
        cuts_wifi = radio != "data" and on == (radio == "airplane")
        if cuts_wifi and is_network_serial(serial) and not serial.startswith(_THIS_MACHINE):
            raise UsageError(f"{self._link.name} is reached over the network, which this would cut; connect it by USB")
        if radio == "airplane":
            self._require_sdk(_AIRPLANE_SDK, "switch airplane mode", "9")
        if radio == "data" and not has_sim(self._link):
            if on and not self.radio_is_on("wifi"):
                raise DeviceError(f"{self._link.name} has no SIM card, so it cannot be on mobile data alone")
            return
        if on != (radio == "airplane"):
            self._automator.check_again(network_is_coming=True)
        self._settings.forget(key := f"radio/{radio}")
        self._change(key, "on" if on else "off", f"switch {radio} {'on' if on else 'off'}")

    def set_dark(self, dark: bool) -> None:
        if self._was_dark is None:
            self._was_dark = self._configurator.traits.dark
        self._configurator.set_dark(dark)

    def set_location(self, latitude: float, longitude: float) -> None:
        self._require_sdk(_MOCK_LOCATION_SDK, "mock its location", "12")
        self._change("location", MOCKED, "mock its location")
        position = f"{latitude:.7f},{longitude:.7f}"
        for provider in LOCATION_PROVIDERS:
            words = ("providers", "set-test-provider-location", provider, "--location", position, "--accuracy", "5")
            if complaint := packages.complaint_in(self._link.run("cmd", "location", *words)):
                raise DeviceError(f"{self._link.name} refused the location: {complaint}")

    def add_media(self, file: Path) -> bool:
        folder = media_folder(file)
        with file.open("rb") as content:
            identity = file.resolve(), hashlib.file_digest(content, "sha256").digest()
        if identity in self._added:
            return True
        # Not by way of /sdcard: that is the owner's, and older media scanners do not follow the link.
        stem = f"/storage/emulated/{self._link.user}/{folder}/android-replay/{file_name(file.stem)}"
        paths = (f"{stem}{f'-{number}' if number > 1 else ''}{file.suffix}" for number in count(1))
        path = next(path for path in paths if self._link.run("ls", path).status)
        self._change(f"media/{path}", PRESENT, "take the file")
        packages.push(self._link, file, path)
        scan_media(self._link, path)
        # `file_name` leaves no quote that could end the SQL string.
        query = ("--uri", "content://media/external/file", "--projection", "_id", "--where", f"_data = '{path}'")
        words = ("content", "query", "--user", self._link.user, *query)
        if not Deadline(_SCAN_SECONDS).wait_for(lambda: "Row:" in self._link.run(*words).text, pause=0.1):
            raise DeviceError(f"the media library of {self._link.name} does not list {file.name}")
        self._added.add(identity)
        return True

    def clipboard(self) -> str:
        return self._clipboard.read()

    def set_clipboard(self, text: str) -> None:
        self._clipboard.write(text)

    def require_our_clip(self) -> None:
        self._clipboard.require_ours()

    def refused_for_good(self, package: str, group: str) -> list[str]:
        return refused_for_good(self._link, checked_package(package), group)

    def notifications(self) -> list[Notification]:
        return parse_notifications(self._link.run("dumpsys", "notification", "--noredact").text)

    def show_notifications(self, shown: bool) -> None:
        if shown:
            self._settings.forget("shade")
            self._change("shade", OPEN, "open its notification shade")
        if complaint := move_shade(self._link, down=shown):
            raise DeviceError(f"{self._link.name} refused to move its notification shade: {complaint}")

    def reverse(self, port: int, host_port: int) -> None:
        self._settings.forget(key := f"reverse/{port}")
        self._change(key, f"tcp:{host_port}", f"open its port {port}, which must be free and above 1023")

    def is_running(self, package: str) -> bool:
        return bool(self._link.run("pidof", checked_package(package)).text.strip())

    def kill_in_background(self, package: str) -> None:
        """Kill the app as when memory runs short: its tasks and saved state stay. Android spares an app in use."""
        self._link.run("am", "kill", checked_package(package))

    def film(self) -> ScreenRecorder:
        return ScreenRecorder(self._link)

    def _change(self, key: str, value: str, doing: str) -> None:
        self._changed.add(key)
        if self._settings.change({key: value}):
            raise DeviceError(f"{self._link.name} refused to {doing}")

    def _require_sdk(self, sdk: int, doing: str, release: str) -> None:
        if self._configurator.traits.sdk < sdk:
            raise DeviceError(f"{self._link.name} cannot {doing} over adb, which needs Android {release} or later")


def media_folder(file: Path) -> str:
    """Where on the phone a file of this kind belongs."""
    kind = (_MEDIA_TYPES.get(file.suffix.lower()) or mimetypes.guess_type(file.name)[0] or "").partition("/")[0]
    if kind not in _MEDIA_FOLDERS:
        raise BadFile("is not a picture, a video or a sound, going by its name", Place(file))
    read_start(file)
    return _MEDIA_FOLDERS[kind]


def controls_of(device: Device) -> Controls:
    controls = getattr(device, "controls", None)
    if not isinstance(controls, Controls):
        raise UsageError(f"{device.name} has no Android shell, which this step needs")
    return controls
