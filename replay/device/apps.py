"""Installing, starting and stopping apps."""

import re
from collections.abc import Callable, Mapping

from replay.base.errors import AppError, BadFile, DeviceError, Place, UsageError
from replay.base.text import quoted
from replay.device.actions import Install, Launch, OpenLink, Stop
from replay.device.failures import at_most_once
from replay.device.link import Link, Output
from replay.device.outputs import parse_components

_LAUNCHER_INTENT = ("-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER")
# NEW_TASK and RESET_TASK_IF_NEEDED, as a launcher sends them: a running app is resumed, not started again on top.
_LAUNCHER_FLAGS = "0x10200000"
_STAGED_APK = "/data/local/tmp/replay-install.apk"
_PACKAGE = re.compile(r"[A-Za-z]\w*(\.\w+)*", re.ASCII)
_COMPLAINT = re.compile(r"^(?:Error:|Failure|Failed|Security exception|[\w.]+Exception:).*", re.MULTILINE)


class Apps:
    """Stopping, clearing and granting come out the same if repeated, so they are retried until confirmed."""

    def __init__(self, link: Link, after_clear: Callable[[str], None]) -> None:
        self._link = link
        self._after_clear = after_clear
        self._launchers: dict[str, str] = {}

    def perform(self, action: Launch | Stop | Install | OpenLink) -> None:
        match action:
            case Launch():
                self._launch(action)
            case Stop(package):
                self._link.run("am", "force-stop", checked_package(package))
            case Install():
                self._install(action)
            case OpenLink(url, package):
                only = ["-p", checked_package(package)] if package else []
                if _complaint(self._start("-a", "android.intent.action.VIEW", "-d", url, *only)):
                    # Android's own words would repeat the link, which may hold a token.
                    raise AppError(f"{package} does not open this link" if package else "no app opens this link")

    def _launch(self, launch: Launch) -> None:
        package = checked_package(launch.package)
        component = self._component(package, launch.activity)
        if launch.clear:
            if complaint := _complaint(self._link.run("pm", "clear", package)):
                self._require_installed(package)
                raise DeviceError(f"{self._link.name} refused to clear the data of {package}: {complaint}")
            self._after_clear(package)
        elif launch.stop:
            self._link.run("am", "force-stop", package)
        self._change_permissions("grant", package, launch.grant)
        self._change_permissions("revoke", package, launch.revoke)
        output = self._start(*_LAUNCHER_INTENT, "-f", _LAUNCHER_FLAGS, "-n", component, *_extras(launch.arguments))
        if complaint := _complaint(output):
            self._launchers.pop(package, None)
            self._require_installed(package)
            raise AppError(f"{component} could not be started: {complaint}")

    def _start(self, *intent: str) -> Output:
        with at_most_once():
            return self._link.run_once(["am", "start", *intent])

    def _component(self, package: str, activity: str | None) -> str:
        if activity:
            return activity if "/" in activity else f"{package}/{activity if '.' in activity else '.' + activity}"
        if package not in self._launchers:
            self._launchers[package] = self._find_launcher(package)
        return self._launchers[package]

    def _find_launcher(self, package: str) -> str:
        # With several launcher activities the first query names Android's chooser.
        for query in ("resolve-activity", "query-activities"):
            found = parse_components(
                self._link.run("cmd", "package", query, "--brief", *_LAUNCHER_INTENT, package).text
            )
            # LeakCanary adds an icon of its own to debug builds.
            own = [name for name in found if name.startswith(f"{package}/") and "leakcanary" not in name]
            if own:
                return own[0]
        self._require_installed(package)
        raise AppError(f"{package} has no launcher activity; name the activity to start")

    def _require_installed(self, package: str) -> None:
        if "package:" not in self._link.run("pm", "path", package).text:
            raise AppError(f"{package} is not installed on {self._link.name}")

    def _change_permissions(self, verb: str, package: str, permissions: tuple[str, ...]) -> None:
        for permission in permissions:
            name = permission if "." in permission else f"android.permission.{permission.upper()}"
            complaint = _complaint(self._link.run("pm", verb, package, name))
            # A permission that this release of Android lacks needs no answer, as POST_NOTIFICATIONS before 13.
            if complaint and "Unknown permission" not in complaint:
                self._require_installed(package)
                raise AppError(f"cannot {verb} {name} for {package}: {complaint}")

    def _install(self, install: Install) -> None:
        seconds = self._link.timeouts.install
        try:
            with install.apk.open("rb") as apk:
                self._link.insist(lambda: self._link.push(apk, _STAGED_APK, seconds))
        except OSError as error:
            raise BadFile(f"cannot be read: {error.strerror}", Place(install.apk)) from None
        self._launchers.clear()
        try:
            with at_most_once():
                output = self._link.run_once(["pm", "install", "-r", "-t", _STAGED_APK], seconds=seconds)
        finally:
            self._link.run("rm", "-f", _STAGED_APK)
        if "Success" not in output.text:
            raise AppError(f"{install.apk.name} could not be installed: {_complaint(output) or output.everything}")


def checked_package(package: str) -> str:
    """Quoting keeps a word from the shell, but would not keep the command from reading it as an option."""
    if not _PACKAGE.fullmatch(package):
        raise UsageError(f"{quoted(package)} is not a package name, such as com.example.shop")
    return package


def _complaint(output: Output) -> str:
    """What went wrong, if anything did. `am` reports most failures with a status of 0."""
    if found := _COMPLAINT.search(f"{output.text}\n{output.errors}"):
        return found[0].strip()[:300]
    return f"it ended with status {output.status}" if output.status else ""


def _extras(arguments: Mapping[str, str | int | float | bool]) -> list[str]:
    words = []
    for name, value in arguments.items():
        match value:
            case bool():
                words += ["--ez", name, str(value).lower()]
            case int():
                words += ["--ei" if -(2**31) <= value < 2**31 else "--el", name, str(value)]
            case float():
                words += ["--ef", name, str(value)]
            case _:
                words += ["--es", name, value]
    return words
