"""Granting and revoking runtime permissions, and reading them back."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from replay.base.errors import AppError, DeviceError, UsageError
from replay.base.text import quoted
from replay.device.adb.link import Link
from replay.device.android.system.packages import complaint_in, pm, require_installed

_REQUESTED = re.compile(r"^( *)requested permissions:\n((?:\1 +\S.*\n)*)", re.MULTILINE)
_USER = re.compile(r"^ +User (\d+):", re.MULTILINE)
_GROUPS = {
    "all": ".*",
    "camera": r"android\.permission\.CAMERA",
    "location": ".*ACCESS_(FINE|COARSE)_LOCATION",
    "microphone": ".*RECORD_AUDIO",
    "contacts": ".*(READ|WRITE)_CONTACTS",
    "calendar": ".*(READ|WRITE)_CALENDAR",
    "notifications": ".*POST_NOTIFICATIONS",
    "media": r".*(_EXTERNAL_STORAGE|READ_MEDIA_\w+)",
    "phone": ".*(CALL_PHONE|ANSWER_PHONE_CALLS|READ_PHONE_STATE)",
    "sms": ".*(READ|RECEIVE|SEND)_SMS",
    "nearby": ".*(BLUETOOTH_(CONNECT|SCAN|ADVERTISE)|NEARBY_WIFI_DEVICES)",
}


class _State(NamedTuple):
    granted: bool
    flags: set[str]


def set_permissions(link: Link, package: str, grant: Sequence[str], revoke: Sequence[str]) -> None:
    if not (grant or revoke):
        return
    requested, states = _state(link, package)
    granted = _granted(states)
    due, named = plan_permissions(requested, granted, grant, revoke)
    complaints = dict(
        zip(due, link.each(lambda name: complaint_in(pm(link, due[name], package, name)), due), strict=True)
    )
    # Only permissions named one by one can fail: a group includes many that users cannot change.
    for name in (name for name in named if complaints[name]):
        require_installed(link, package)
        if "Unknown permission" not in complaints[name]:
            raise AppError(f"cannot {due[name]} {name} for {package}: {complaints[name]}")
        # If the app asks for it, it is just newer than this Android, as POST_NOTIFICATIONS is before 13.
        if name not in requested:
            raise unknown_permission(name, link.name, package)
    granted = _granted(_state(link, package)[1]) if due else granted
    for name, verb in due.items():
        if not complaints[name] and granted.get(name, verb == "grant") != (verb == "grant"):
            raise DeviceError(f"{link.name} did not {verb} {name} for {package}; a device policy may have fixed it")


def plan_permissions(
    requested: Sequence[str], granted: Mapping[str, bool], grant: Sequence[str], revoke: Sequence[str]
) -> tuple[dict[str, str], list[str]]:
    """`grant` or `revoke` for each permission that is to change, and those of them that were named one by one.

    A group, such as `location` or `all`, means those of it that the app asks for. The narrower name wins.
    """
    answers = dict.fromkeys(grant, "grant") | dict.fromkeys(revoke, "revoke")
    groups = sorted((name for name in answers if name.lower() in _GROUPS), key=lambda name: name.lower() != "all")
    named = {_full_name(name): verb for name, verb in answers.items() if name not in groups}
    verbs = {
        name: answers[group] for group in groups for name in requested if re.fullmatch(_GROUPS[group.lower()], name)
    }
    due = {name: verb for name, verb in verbs.items() if granted.get(name, False) != (verb == "grant")}
    return due | named, list(named)


def unknown_permission(name: str, device: str, package: str) -> UsageError:
    return UsageError(
        f"{quoted(name)} is no permission of {device} or of {package}; the groups are {', '.join(_GROUPS)}"
    )


def forget_refusals(link: Link, package: str) -> None:
    """Let Android ask again for the permissions that were refused.

    It stops asking after two refusals, and `pm revoke` does not change that. Older releases lack this command.
    """
    for name, state in _state(link, package)[1].items():
        if not state.granted and state.flags & {"USER_SET", "USER_FIXED"}:
            link.run("pm", "clear-permission-flags", "--user", link.user, package, name, "user-set", "user-fixed")


def refused_for_good(link: Link, package: str, group: str) -> list[str]:
    """The permissions of this group that Android will not ask for again."""
    states = _state(link, package)[1].items()
    fixed = (name for name, state in states if not state.granted and "USER_FIXED" in state.flags)
    return [name for name in fixed if re.fullmatch(_GROUPS[group], name)]


def _granted(states: dict[str, _State]) -> dict[str, bool]:
    return {name: state.granted for name, state in states.items()}


def _state(link: Link, package: str) -> tuple[list[str], dict[str, _State]]:
    """What the app asks for; and, as far as Android lists them, the state of each for the current user."""
    dump = link.run("dumpsys", "package", package).text.replace("\r", "")
    requested = [line.split(":")[0].strip() for _, block in _REQUESTED.findall(dump) for line in block.splitlines()]
    shared, *parts = _USER.split(dump)
    own = "".join(part for user, part in zip(parts[::2], parts[1::2], strict=True) if user == link.user)
    # An updated system app is followed by its factory version.
    states = reversed(re.findall(r"([\w.]+): granted=(true|false)(.*)", shared + own))
    return requested, {name: _State(on == "true", set(re.findall(r"[A-Z_]+", flags))) for name, on, flags in states}


def _full_name(permission: str) -> str:
    return permission if "." in permission else f"android.permission.{permission.upper()}"
