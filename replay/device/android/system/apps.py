"""Installing, starting and stopping apps."""

import re
from collections.abc import Callable, Mapping

from replay.base.errors import AppError, DeliveryUnknown, UsageError
from replay.base.text import quoted
from replay.device.actions import AppAction, ClearData, Install, Launch, OpenLink, SetPermissions, Stop, Uninstall
from replay.device.adb.link import Link, Output
from replay.device.adb.outputs import parse_components
from replay.device.android.system.packages import clear, complaint_in, install, require_installed, uninstall
from replay.device.android.system.permissions import set_permissions
from replay.device.android.system.states import move_shade
from replay.device.failures import at_most_once

_LAUNCHER_INTENT = ("-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER")
# NEW_TASK and RESET_TASK_IF_NEEDED, as a launcher sends them: a running app is resumed, not started again on top.
_LAUNCHER_FLAGS = "0x10200000"
# NEW_TASK, CLEAR_TOP and SINGLE_TOP: the activity comes to the top of a running app, and gets the intent.
DELIVERY_FLAGS = "0x34000000"
_PACKAGE = re.compile(r"[A-Za-z]\w*(\.\w+)*", re.ASCII)


class Apps:
    """A phone's apps. Stopping, clearing and granting are safe to repeat, so they are retried until confirmed."""

    def __init__(self, link: Link, renew: Callable[[], None]) -> None:
        """`renew` sets again what stopping, clearing or installing an app undoes."""
        self._link = link
        self._renew = renew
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
                self._renew()
            case Uninstall(package):
                self._launchers.clear()
                uninstall(self._link, checked_package(package))
            case ClearData(package):
                clear(self._link, checked_package(package))
                self._renew()
            case SetPermissions(package, grant, revoke):
                require_installed(self._link, checked_package(package))
                set_permissions(self._link, package, grant, revoke)
            case OpenLink(url, package):
                only = ["-p", checked_package(package)] if package else []
                self._close_shade()
                if complaint_in(self._start("-a", "android.intent.action.VIEW", "-d", url, *only)):
                    # Android's own words would repeat the link, which may hold a token.
                    raise AppError(f"{package} does not open this link" if package else "no app opens this link")

    def _launch(self, launch: Launch) -> None:
        package = checked_package(launch.package)
        component = self._component(package, launch.activity)
        shade = self._link.beside(self._close_shade)
        if launch.clear:
            clear(self._link, package)
        elif launch.stop:
            self._link.run("am", "force-stop", package)
        set_permissions(self._link, package, launch.grant, launch.revoke)
        self._renew()
        shade.result()
        complaint = self._start_activity(launch, component)
        if "does not exist" in complaint and not launch.activity:
            # An app with a choice of icons has switched to another alias.
            del self._launchers[package]
            component = self._component(package, None)
            complaint = self._start_activity(launch, component)
        if complaint:
            require_installed(self._link, package)
            raise AppError(f"{component} could not be started: {complaint}")

    def _start_activity(self, launch: Launch, component: str) -> str:
        """Start the activity, and return Android's error message; empty if there is none."""
        # Android 13 holds the launcher's action against a named activity's filters.
        intent = () if launch.activity else _LAUNCHER_INTENT
        flags = DELIVERY_FLAGS if launch.activity or launch.arguments else _LAUNCHER_FLAGS
        try:
            # Waiting for the first frame costs less than reading the splash screen again and again.
            output = self._start("-W", *intent, "-f", flags, "-n", component, *extras_of(launch.arguments))
        except DeliveryUnknown:
            # `am` waits for ever on an app that never draws. A stopped app has a process only if it was started.
            if (launch.stop or launch.clear) and self._link.run("pidof", launch.package).text.strip():
                return ""
            raise
        return complaint_in(output)

    def _close_shade(self) -> None:
        """Close the notification shade, since an app would start behind it."""
        move_shade(self._link, down=False)

    def _start(self, *intent: str) -> Output:
        with at_most_once():
            return self._link.run_once(["am", "start", *intent])

    def _component(self, package: str, activity: str | None) -> str:
        if activity:
            return component_of(package, activity)
        if package not in self._launchers:
            self._launchers[package] = self._find_launcher(package)
        return self._launchers[package]

    def _find_launcher(self, package: str) -> str:
        # With several launcher activities the first query names Android's chooser.
        for query in ("resolve-activity", "query-activities"):
            found = parse_components(
                self._link.run(
                    "cmd", "package", query, "--brief", "--user", self._link.user, *_LAUNCHER_INTENT, package
                ).text
            )
            # LeakCanary adds an icon of its own to debug builds.
            own = [name for name in found if name.startswith(f"{package}/") and "leakcanary" not in name]
            if own:
                return own[0]
        require_installed(self._link, package)
        raise AppError(f"{package} has no launcher activity; name the activity to start")


def component_of(package: str, activity: str) -> str:
    return activity if "/" in activity else f"{package}/{activity if '.' in activity else '.' + activity}"


def checked_package(package: str) -> str:
    """The name, if it is a package's; otherwise it raises UsageError.

    Quoting keeps a word from the shell, but would not keep the command from reading it as an option.
    """
    if not _PACKAGE.fullmatch(package):
        raise UsageError(f"{quoted(package)} is not a package name, such as com.example.shop")
    return package


def extras_of(arguments: Mapping[str, str | int | float | bool]) -> list[str]:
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
