"""Installing, starting and stopping apps."""

import re
from collections.abc import Callable, Mapping

from replay.base.errors import AppError, DeviceError, UsageError
from replay.base.text import quoted
from replay.device.actions import AppAction, ClearData, Install, Launch, OpenLink, SetPermissions, Stop, Uninstall
from replay.device.failures import at_most_once
from replay.device.link import Link, Output
from replay.device.outputs import parse_components
from replay.device.packages import complaint_in, install, require_installed, set_permissions, uninstall

_LAUNCHER_INTENT = ("-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER")
# NEW_TASK and RESET_TASK_IF_NEEDED, as a launcher sends them: a running app is resumed, not started again on top.
_LAUNCHER_FLAGS = "0x10200000"
_PACKAGE = re.compile(r"[A-Za-z]\w*(\.\w+)*", re.ASCII)


class Apps:
    """Stopping, clearing and granting come out the same if repeated, so they are retried until confirmed."""

    def __init__(self, link: Link, after_clear: Callable[[str], None]) -> None:
        self._link = link
        self._after_clear = after_clear
        self._launchers: dict[str, str] = {}

    def perform(self, action: AppAction) -> None:
        match action:
            case Launch():
                self._launch(action)
            case Stop(package):
                self._link.run("am", "force-stop", checked_package(package))
            case Install(apk, splits, downgrade):
                self._launchers.clear()
                install(self._link, [apk, *splits], downgrade=downgrade)
            case Uninstall(package):
                self._launchers.clear()
                uninstall(self._link, checked_package(package))
            case ClearData(package):
                self._clear(checked_package(package))
            case SetPermissions(package, grant, revoke):
                require_installed(self._link, checked_package(package))
                set_permissions(self._link, package, grant, revoke)
            case OpenLink(url, package):
                only = ["-p", checked_package(package)] if package else []
                if complaint_in(self._start("-a", "android.intent.action.VIEW", "-d", url, *only)):
                    # Android's own words would repeat the link, which may hold a token.
                    raise AppError(f"{package} does not open this link" if package else "no app opens this link")

    def _launch(self, launch: Launch) -> None:
        package = checked_package(launch.package)
        component = self._component(package, launch.activity)
        if launch.clear:
            self._clear(package)
        elif launch.stop:
            self._link.run("am", "force-stop", package)
        set_permissions(self._link, package, launch.grant, launch.revoke)
        output = self._start(*_LAUNCHER_INTENT, "-f", _LAUNCHER_FLAGS, "-n", component, *_extras(launch.arguments))
        if complaint := complaint_in(output):
            self._launchers.pop(package, None)
            require_installed(self._link, package)
            raise AppError(f"{component} could not be started: {complaint}")

    def _clear(self, package: str) -> None:
        if complaint := complaint_in(self._link.run("pm", "clear", package)):
            require_installed(self._link, package)
            raise DeviceError(f"{self._link.name} refused to clear the data of {package}: {complaint}")
        self._after_clear(package)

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
        require_installed(self._link, package)
        raise AppError(f"{package} has no launcher activity; name the activity to start")


def checked_package(package: str) -> str:
    """Quoting keeps a word from the shell, but would not keep the command from reading it as an option."""
    if not _PACKAGE.fullmatch(package):
        raise UsageError(f"{quoted(package)} is not a package name, such as com.example.shop")
    return package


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
