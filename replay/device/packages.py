"""An app's files and permissions: installing with splits, uninstalling, granting and revoking."""

import re
from collections.abc import Sequence
from pathlib import Path

from replay.base.errors import AppError, BadFile, Place
from replay.device.failures import at_most_once
from replay.device.link import Link, Output

_STAGED_APK = "/data/local/tmp/replay-install{}.apk"
_SESSION = re.compile(r"created install session \[(\d+)\]")
_COMPLAINT = re.compile(r"^(?:Error:|Failure|Failed|Security exception|[\w.]+Exception:).*", re.MULTILINE)
_REQUESTED = re.compile(r"^( *)requested permissions:\n((?:\1 +\S.*\n)*)", re.MULTILINE)
_GROUPS = {
    "all": ".*",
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


def complaint_in(output: Output) -> str:
    """What went wrong, if anything did. `am` reports most failures with a status of 0."""
    if found := _COMPLAINT.search(f"{output.text}\n{output.errors}"):
        return found[0].strip()[:300]
    return f"it ended with status {output.status}" if output.status else ""


def is_installed(link: Link, package: str) -> bool:
    return "package:" in link.run("pm", "path", package).text


def require_installed(link: Link, package: str) -> None:
    if not is_installed(link, package):
        raise AppError(f"{package} is not installed on {link.name}")


def install(link: Link, apks: Sequence[Path], *, downgrade: bool) -> None:
    """Over an installed build, whose data is kept. Several files are a base and its splits."""
    staged = [_STAGED_APK.format(number or "") for number in range(len(apks))]
    options = ["-r", "-t", *(["-d"] if downgrade else [])]
    try:
        sizes = [push(link, apk, path) for apk, path in zip(apks, staged, strict=True)]
        if len(apks) == 1:
            output = _once(link, "install", *options, staged[0])
        else:
            output = _install_splits(link, dict(zip(staged, sizes, strict=True)), options)
    finally:
        link.run("rm", "-f", *staged)
    if "Success" not in output.text:
        reason = complaint_in(output) or output.everything
        hint = "; uninstall the newer build first" if "VERSION_DOWNGRADE" in reason else ""
        raise AppError(f"{apks[0].name} could not be installed: {reason}{hint}")


def uninstall(link: Link, package: str) -> None:
    output = link.run("pm", "uninstall", package)
    if is_installed(link, package):
        raise AppError(f"{package} could not be uninstalled: {complaint_in(output) or 'it is part of the system'}")


def push(link: Link, file: Path, path: str) -> int:
    """Returns the file's size."""
    try:
        with file.open("rb") as content:
            link.insist(lambda: link.push(content, path, link.timeouts.install))
            return content.tell()
    except OSError as error:
        raise BadFile(f"cannot be read: {error.strerror}", Place(file)) from None


def set_permissions(link: Link, package: str, grant: Sequence[str], revoke: Sequence[str]) -> None:
    """A group, such as `location` or `all`, means those of it that the app asks for. The narrower name wins."""
    answers = dict.fromkeys(grant, "grant") | dict.fromkeys(revoke, "revoke")
    named = {_full_name(name): verb for name, verb in answers.items() if name not in _GROUPS}
    if groups := sorted(answers.keys() & _GROUPS.keys(), key=lambda name: name != "all"):
        dump = link.run("dumpsys", "package", package).text.replace("\r", "")
        requested = [line.split(":")[0].strip() for _, block in _REQUESTED.findall(dump) for line in block.splitlines()]
        verbs = {name: answers[group] for group in groups for name in requested if re.fullmatch(_GROUPS[group], name)}
        due = [
            (verb, package, name)
            for name, verb in verbs.items()
            if name not in named and (f" {name}: granted=true" in dump) != (verb == "grant")
        ]
        # Many that an app asks for are not the user's to change, and Android says so.
        link.each(lambda words: link.run("pm", *words), due)
    for name, verb in named.items():
        complaint = complaint_in(link.run("pm", verb, package, name))
        # A permission that this release of Android lacks needs no answer, as POST_NOTIFICATIONS before 13.
        if complaint and "Unknown permission" not in complaint:
            require_installed(link, package)
            raise AppError(f"cannot {verb} {name} for {package}: {complaint}")


def _full_name(permission: str) -> str:
    return permission if "." in permission else f"android.permission.{permission.upper()}"


def _install_splits(link: Link, sizes: dict[str, int], options: list[str]) -> Output:
    output = _once(link, "install-create", *options)
    if not (session := _SESSION.search(output.text)):
        return output
    for number, (path, size) in enumerate(sizes.items()):
        output = _once(link, "install-write", "-S", str(size), session[1], f"{number}.apk", path)
        if "Success" not in output.text:
            link.run("pm", "install-abandon", session[1])
            return output
    return _once(link, "install-commit", session[1])


def _once(link: Link, *words: str) -> Output:
    with at_most_once():
        return link.run_once(["pm", *words], seconds=link.timeouts.install)
