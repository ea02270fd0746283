"""An installed app's files: installing, clearing and uninstalling, its version and its resource tables."""

import re
from collections.abc import Sequence
from pathlib import Path

from replay.base.errors import AppError, BadFile, DeviceError, Place, UsageError
from replay.device.adb.link import Link, Output
from replay.device.android.automator.client import InjectionRefused
from replay.device.failures import at_most_once
from replay.device.protocol import Device, shell_of

_STAGED_APK = "/data/local/tmp/replay-install{}.apk"
_SESSION = re.compile(r"created install session \[(\d+)\]")
_COMPLAINT = re.compile(r"^(?:Error:|Failure|Failed|Security exception|[\w.]+Exception:).*", re.MULTILINE)
_SHELL_RIGHT = re.compile(r"android\.permission\.((?:GRANT|REVOKE)_RUNTIME_PERMISSIONS|CLEAR_APP_USER_DATA)")

USB_INSTALL_FIX = (
    'On Xiaomi, Redmi and POCO, turn on "Install via USB" in Developer options, and accept what the phone asks'
)
# Failures of an install that are not the app's fault.
_PHONES_FAULT = {
    "INSTALL_FAILED_USER_RESTRICTED": USB_INSTALL_FIX,
    "INSTALL_FAILED_ABORTED": "Accept what the phone asks on its screen",
    "INSTALL_FAILED_VERIFICATION_": 'Turn off "Verify apps over USB" in Developer options',
    "INSTALL_FAILED_INSUFFICIENT_STORAGE": "Free some of its storage",
}


class ShellRestricted(DeviceError):
    """The phone's maker keeps adb from managing apps."""

    fix = InjectionRefused.fix


def complaint_in(output: Output) -> str:
    """What went wrong, if anything did. `am` reports most failures with a status of 0."""
    if found := _COMPLAINT.search(f"{output.text}\n{output.errors}"):
        return found[0].strip()[:300]
    return f"it ended with status {output.status}" if output.status else ""


def pm(link: Link, verb: str, *words: str) -> Output:
    """Run `pm` for the user in the foreground. Raises ShellRestricted if the phone does not allow it."""
    return _permitted(link, link.run("pm", verb, "--user", link.user, *words))


def _permitted(link: Link, output: Output) -> Output:
    if needed := _SHELL_RIGHT.search(output.everything):
        raise ShellRestricted(f"{link.name} denies adb the right {needed[1]}. {ShellRestricted.fix}")
    return output


def clear(link: Link, package: str) -> None:
    # From Android 14, clearing an app that is running can kill its next process, a second later.
    commands = ("am", "force-stop", package), ("pm", "clear", "--user", link.user, package)
    if complaint := complaint_in(_permitted(link, link.insist(lambda: link.run_once(*commands)))):
        require_installed(link, package)
        raise DeviceError(f"{link.name} refused to clear the data of {package}: {complaint}")


def is_installed(link: Link, package: str) -> bool:
    return "package:" in pm(link, "path", package).text


def require_installed(link: Link, package: str) -> None:
    if not is_installed(link, package):
        raise AppError(f"{package} is not installed on {link.name}")


def install(link: Link, apks: Sequence[Path], *, downgrade: bool) -> None:
    """Install over any existing build, whose data is kept. Several files are a base and its splits."""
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
        if fix := next((fix for code, fix in _PHONES_FAULT.items() if code in reason), None):
            raise DeviceError(f"{link.name} refused to install {apks[0].name}: {reason}. {fix}")
        hint = "; uninstall the newer build first" if "VERSION_DOWNGRADE" in reason else ""
        raise AppError(f"{apks[0].name} could not be installed: {reason}{hint}")


def uninstall(link: Link, package: str) -> None:
    # With no user named it goes for all of them. The owner is not named, or a system app would go too.
    output = link.run("pm", "uninstall", package) if link.user == "0" else pm(link, "uninstall", package)
    if is_installed(link, package):
        raise AppError(f"{package} could not be uninstalled: {complaint_in(output) or 'it is part of the system'}")


def push(link: Link, file: Path, path: str) -> int:
    """Copy the file to the phone, and return its size."""
    try:
        with file.open("rb") as content:
            link.insist(lambda: link.push(content, path, link.timeouts.install))
            return content.tell()
    except OSError as error:
        raise BadFile(f"cannot be read: {error.strerror}", Place(file)) from None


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


# Android's own table is some 30 MB, which a slow link takes a while over.
_SECONDS = 120


def apk_paths(link: Link, package: str) -> tuple[str, ...]:
    """The paths of the app's base and splits. They change with each installation, so they identify a build."""
    listed = pm(link, "path", package).text.splitlines()
    return tuple(line.strip().removeprefix("package:") for line in listed if line.startswith("package:"))


def resource_table(link: Link, apk: str) -> bytes:
    """The APK's resources.arsc. Empty for a split of native code, and before Android 9, which has no `unzip`."""
    output = link.insist(lambda: link.run_once(["unzip", "-p", apk, "resources.arsc"], seconds=_SECONDS))
    return b"" if output.status else output.content


def app_version(device: Device, package: str) -> str:
    """The app's `versionName`; empty if it is not installed, or the device has no shell to ask."""
    try:
        listing = shell_of(device).shell(["dumpsys", "package", package])
    except UsageError:  # A wrapper has the method even where its device has no shell.
        return ""
    # An updated system app is listed again further down, in the version that it came with.
    found = re.search(r"^ *versionName=(.*)$", listing, re.MULTILINE)
    return found[1].strip() if found and found[1].strip() != "null" else ""
