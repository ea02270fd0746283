"""State that steps change and that is no entry of `settings`. DeviceSettings backs it up as it does those."""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote

from replay.base.deadline import Deadline
from replay.device.adb.link import Link
from replay.device.android.system.packages import complaint_in
from replay.device.android.windows import read_windows


def read_reverse(link: Link, port: str) -> str | None:
    """Where the port leads, as in `tcp:8080`."""

    def listing() -> str:
        with link.channel() as channel:
            channel.request("reverse:list-forward")
            return channel.block()

    rows = (line.split() for line in link.insist(listing).splitlines())
    return next((row[-1] for row in rows if row[-2:-1] == [f"tcp:{port}"]), None)


def write_reverse(link: Link, port: str, destination: str | None) -> bool:
    """Set or remove a reverse port. False if the device refused, as for a port that is in use or below 1024."""

    def ask() -> None:
        with link.channel() as channel:
            request = f"forward:tcp:{port};{destination}" if destination else f"killforward:tcp:{port}"
            channel.request(f"reverse:{request}")
            channel.exactly(4)

    link.insist(ask)
    return read_reverse(link, port) == destination


LOCATION_PROVIDERS = ("gps", "network", "fused")
MOCKED = "mocked"
PRESENT = "present"
OPEN = "open"

_SHELL = "com.android.shell"
_MOCK_LOCATION = "android:mock_location"
_RADIO_SETTINGS = {"airplane": "airplane_mode_on", "wifi": "wifi_on", "data": "mobile_data"}
# Wi-Fi has two more values: 2 is on in spite of airplane mode, and 3 is off until that mode ends.
_RADIO_VALUES = {"0": "off", "1": "on", "2": "on", "3": "paused"}
_RADIO_SECONDS = 5.0
_SEVERAL_SLOTS = ("dsds", "dsda", "tsts")
_SCAN_CALL_SDK = 30


class StateKind(NamedTuple):
    read: Callable[[Link, str], str | None]
    write: Callable[[Link, str, str | None], bool]
    """False if the device refused."""


def _read_radio(link: Link, name: str) -> str | None:
    return _RADIO_VALUES.get(_global(link, _RADIO_SETTINGS[name] + (_data_card(link) if name == "data" else "")))


def _data_card(link: Link) -> str:
    """The suffix of the mobile data setting: the subscription's number with several SIM slots, otherwise empty."""
    if link.run("getprop", "persist.radio.multisim.config").text.strip() not in _SEVERAL_SLOTS:
        return ""
    subscription = _global(link, "multi_sim_data_call")
    return subscription if subscription.isdecimal() else ""


def _global(link: Link, name: str) -> str:
    return link.run("settings", "get", "global", name).text.strip()


def has_sim(link: Link) -> bool:
    """Whether any slot has a SIM card. A device with no modem lists no slot."""
    slots = link.run("getprop", "gsm.sim.state").text.strip().split(",")
    return not {"", "ABSENT", "NOT_READY", "UNKNOWN"}.issuperset(slots)


def _write_radio(link: Link, name: str, value: str | None) -> bool:
    # Mobile data is on until its setting is first written.
    wanted = "off" if value == "off" or (value is None and name != "data") else "on"
    command = ("cmd", "connectivity", "airplane-mode") if name == "airplane" else ("svc", name)
    link.run(*command, "enable" if wanted == "on" else "disable")
    # Both commands return before the change is made, and can decline with a status of 0.
    return Deadline(_RADIO_SECONDS).wait_for(lambda: _read_radio(link, name) in (wanted, value), pause=0.1)


def _read_location(link: Link, _: str) -> str | None:
    """MOCKED if the location is mocked; otherwise the shell's permission to mock it, which must be put back."""
    if "gps provider [mock]" in link.run("dumpsys", "location").text:
        return MOCKED
    mode = re.search(r"MOCK_LOCATION: (\w+)", link.run("appops", "get", _SHELL, _MOCK_LOCATION).text)
    return mode[1] if mode else "deny"


def _write_location(link: Link, _: str, value: str | None) -> bool:
    commands: list[tuple[str, ...]] = [("appops", "set", _SHELL, _MOCK_LOCATION, "allow")]
    for provider in LOCATION_PROVIDERS:
        verbs: list[tuple[str, ...]] = [("remove-test-provider", provider)]
        if value == MOCKED:
            verbs = [("add-test-provider", provider), ("set-test-provider-enabled", provider, "true")]
        commands += [("cmd", "location", "providers", *verb) for verb in verbs]
    if value != MOCKED:
        commands.append(("appops", "set", _SHELL, _MOCK_LOCATION, value or "deny"))
    return not link.insist(lambda: link.run_once(*commands)).status


def _read_media(link: Link, path: str) -> str | None:
    return None if link.run("ls", path).status else PRESENT


def _write_media(link: Link, path: str, value: str | None) -> bool:
    """Remove the file if the value is None. Adding is done by the caller, which first notes the file as present."""
    if value is None:
        link.run("rm", "-f", path)
        scan_media(link, path)
    return True


def scan_media(link: Link, path: str) -> None:
    """Have the media library look at this path again."""
    if int(link.run("getprop", "ro.build.version.sdk").text.strip() or 0) >= _SCAN_CALL_SDK:
        link.run(
            "content", "call", "--user", link.user, "--uri", "content://media", "--method", "scan_file", "--arg", path
        )
    else:
        link.run(
            "am", "broadcast", "-a", "android.intent.action.MEDIA_SCANNER_SCAN_FILE", "-d", f"file://{quote(path)}"
        )


def _read_shade(link: Link, _: str) -> str | None:
    windows = link.insist(lambda: read_windows(link)).windows
    return OPEN if any(window.focused and window.package == "com.android.systemui" for window in windows) else None


def _write_shade(link: Link, _: str, value: str | None) -> bool:
    """Close the shade if the value is None. Opening is done by the caller, which first notes it as open."""
    return value is not None or not move_shade(link, down=False)


def move_shade(link: Link, *, down: bool) -> str:
    """Open or close the notification shade, and return Android's error message; empty if there is none."""
    return complaint_in(link.run("cmd", "statusbar", "expand-notifications" if down else "collapse"))


STATE_KINDS = {
    "reverse": StateKind(read_reverse, write_reverse),
    "radio": StateKind(_read_radio, _write_radio),
    "location": StateKind(_read_location, _write_location),
    "media": StateKind(_read_media, _write_media),
    "shade": StateKind(_read_shade, _write_shade),
}
