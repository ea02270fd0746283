"""Radios, mock locations, the media library, notifications and `screenrecord`."""

import re
import tempfile
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from urllib.parse import unquote

from replay.virtual.android.services import PostedNotification
from replay.virtual.android.storage import real_path
from replay.virtual.android.system import System
from replay.virtual.shell.call import Call, Failure, command, lines
from replay.virtual.ui import paint

_FRAMES_A_SECOND = 4
_VIDEO_WIDTH = 240


def connectivity(call: Call) -> str | None:
    settings = call.system.config.settings["global"]
    match call.args:
        case ["airplane-mode"]:
            return lines("enabled" if settings["airplane_mode_on"] == "1" else "disabled")
        case ["airplane-mode", "enable" | "disable" as verb]:
            settings["airplane_mode_on"] = "1" if verb == "enable" else "0"
            follows = {"1": "3"} if verb == "enable" else {"3": "1", "2": "1"}
            settings["wifi_on"] = follows.get(settings["wifi_on"], settings["wifi_on"])
            return None
    call.refuse()
    return None


def switch_radio(system: System, radio: str, on: bool) -> None:
    """Switch Wi-Fi or mobile data a moment from now. The real `svc` also returns before the radio follows."""
    settings = system.config.settings["global"]
    value = "0" if not on else "2" if radio == "wifi" and settings["airplane_mode_on"] == "1" else "1"
    key = "wifi_on" if radio == "wifi" else system.services.data_key
    if radio == "wifi" or "no-sim" not in system.faults:
        system.after(0.05, lambda: settings.update({key: value}), busy=False)


@command("ip")
def addresses(call: Call) -> str:
    if call.args != ["-o", "addr"]:
        call.refuse()
    system, settings = call.system, call.system.config.settings["global"]
    has_signal = settings["airplane_mode_on"] == "0" and "no-sim" not in system.faults
    listed = [
        ("1: lo    inet 127.0.0.1/8 scope host lo", True),
        ("2: dummy0    inet6 fe80::d4a1:7ff:fe12:9b3c/64 scope link ", True),
        (
            "9: rmnet_data0    inet 10.64.7.2/30 scope global",
            has_signal and settings.get(system.services.data_key) != "0",
        ),
        ("30: wlan0    inet 192.168.1.23/24 brd 192.168.1.255 scope global wlan0", settings["wifi_on"] in "12"),
    ]
    return lines(*(f"{line}\\       valid_lft forever preferred_lft forever" for line, is_up in listed if is_up))


def location(call: Call) -> None:
    services, position = call.system.services, call.option("--location")
    call.option("--accuracy")
    if call.system.profile.api < 31 or call.args[:1] != ["providers"]:
        call.refuse()
    if services.mock_location_mode != "allow":
        raise Failure("java.lang.SecurityException: android from uid 2000 not allowed to perform MOCK_LOCATION", 255)
    match call.args[1:]:
        case ["add-test-provider", name]:
            services.test_providers[name] = None
        case ["remove-test-provider", name]:
            services.test_providers.pop(name, None)
        case ["set-test-provider-enabled" | "set-test-provider-location", name, *_] if (
            name not in services.test_providers
        ):
            raise Failure(f"java.lang.IllegalArgumentException: {name} provider is not a test provider", 255)
        case ["set-test-provider-enabled", _, "true" | "false"]:
            pass
        case ["set-test-provider-location", name] if position:
            latitude, longitude = map(float, position.split(","))
            services.test_providers[name] = latitude, longitude
        case _:
            call.refuse()


def dump_location(system: System) -> str:
    mocked = system.services.test_providers
    providers = (
        f"    {name} provider{' [mock]' * (name in mocked)}:" for name in ("passive", "network", "fused", "gps")
    )
    return lines("Location Manager State:", "  Location Providers:", *providers)


@command("appops")
def appops(call: Call) -> str | None:
    services = call.system.services
    match call.args:
        case ["get", "com.android.shell", "android:mock_location"]:
            mode = services.mock_location_mode
            return lines(f"MOCK_LOCATION: {mode}") if mode else lines("No operations.", "Default mode: deny")
        case ["set", "com.android.shell", "android:mock_location", "allow" | "deny" | "ignore" | "default" as mode]:
            services.mock_location_mode = mode
            return None
    call.refuse()
    return None


def status_bar(call: Call) -> None:
    match call.args:
        case ["expand-notifications"]:
            call.system.services.open_shade()
        case ["collapse"]:
            call.system.services.close_shade()
        case _:
            call.refuse()


def dump_notifications(system: System) -> str:
    def record(posted: PostedNotification) -> list[str]:
        return [
            f"    NotificationRecord(0x0a1b2c3d: pkg={posted.package} user=UserHandle{{0}} id=1 tag=null importance=3)",
            "      extras={",
            f"        android.title=String ({posted.title})",
            f"        android.text=String ({posted.text})",
            "        android.showWhen=Boolean (true)",
            "      }",
        ]

    services = system.services
    posted = ["  Notification List:", *(line for each in services.posted for line in record(each)), "  "]
    past = (f"    StatusBarNotification(pkg={each.package} user=UserHandle{{0}} id=1)" for each in services.past)
    return lines(
        "Current Notification Manager state:",
        *(posted if services.posted else ()),
        "  mUseAttentionLight=false",
        f"  mArchive=Archive ({len(services.past)} notifications)",
        *past,
    )


def _scan(system: System, path: str) -> None:
    # Until a patch of March 2023, `scan_file` took a path outside /storage for one of the internal volume.
    if path.startswith("/storage/") or not 30 <= system.profile.api < 33:
        (system.services.media.add if path in system.files else system.services.media.discard)(real_path(path))


def broadcast(call: Call) -> str:
    action, data = call.option("-a"), call.option("-d") or ""
    if action == "android.intent.action.CLOSE_SYSTEM_DIALOGS":
        call.system.prompts.close("clip")
        call.system.services.close_shade()
        call.system.changed()
    elif action != "android.intent.action.MEDIA_SCANNER_SCAN_FILE":
        call.refuse()
    elif call.system.profile.api < 30:  # it is deprecated in Android 10, and not to be relied on after it
        _scan(call.system, unquote(data.removeprefix("file://")))
    return lines(f"Broadcasting: Intent {{ act={action} dat={data} flg=0x400000 }}", "Broadcast completed: result=0")


@command("content")
def content(call: Call) -> str:
    uri, method, argument, where = (call.option(name) for name in ("--uri", "--method", "--arg", "--where"))
    call.option("--projection")
    call.option("--user")
    if (call.args, uri, method) == (["call"], "content://media", "scan_file") and call.system.profile.api >= 30:
        _scan(call.system, argument or "")
        return lines("Result: Bundle[{android.intent.extra.STREAM=content://media/external_primary/file/31}]")
    ending = re.fullmatch(r"_data (?:LIKE '%|= ')([^']*)'", where or "")
    if (call.args, uri) != (["query"], "content://media/external/file") or not ending:
        call.refuse()
    found = [path for path in sorted(call.system.services.media) if path.endswith(ending[1])]
    return lines(*(f"Row: {row} _id={31 + row}" for row in range(len(found)))) or lines("No result found.")


@command("ls")
def list_file(call: Call) -> str:
    if call.args[0] not in call.system.files:
        raise Failure(f"ls: {call.args[0]}: No such file or directory")
    return lines(call.args[0])


@command("screenrecord", waits=True)
def screenrecord(call: Call) -> None:
    """Like the real one, it finishes its file at its time limit or when the terminal hangs up."""
    call.option("--bit-rate")
    seconds = int(call.option("--time-limit") or 180)
    if len(call.args) != 1 or not 0 < seconds <= 180:
        call.refuse("Time limit outside acceptable range [1,180]", 2)
    path, system = call.args[0], call.system
    with call.running():
        with system:
            if not system.files.is_folder(path.rpartition("/")[0]):
                raise Failure(f"Unable to open '{path}': No such file or directory")
            system.files[path] = b""
        content = _encode(_frames(call, time.monotonic() + seconds))
        with system:
            if path in system.files:  # or it was deleted while it was open
                system.files[path] = content


def _frames(call: Call, end: float) -> Iterator[paint.Frame]:
    over = False
    while not over:
        over = call.terminal.closed.wait(1 / _FRAMES_A_SECOND) or time.monotonic() >= end
        with call.system as system:
            frame = system.scene.frame
        yield from filter(None, [frame])


def _encode(frames: Iterator[paint.Frame]) -> bytes:
    """The frames as an MP4 clip. A phone writes H.264, but OpenCV's wheels write only VP9 of what browsers play."""
    import cv2
    import numpy

    if (first := next(frames, None)) is None:
        return b""
    size = _VIDEO_WIDTH, _VIDEO_WIDTH * first.size[1] // first.size[0] // 2 * 2
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "clip.mp4")
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"vp09"), _FRAMES_A_SECOND, size)
        for frame in chain([first], frames):
            writer.write(numpy.asarray(paint.render(frame).convert("RGB").resize(size))[:, :, ::-1].copy())
        writer.release()
        return path.read_bytes()
