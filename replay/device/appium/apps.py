"""Installing, starting and stopping apps, by the driver's own commands."""

import shlex
from collections.abc import Sequence
from typing import Any

from replay.base.errors import AppError, DeliveryUnknown, DeviceError, UsageError
from replay.device.actions import AppAction, ClearData, Install, Launch, OpenLink, SetPermissions, Stop, Uninstall
from replay.device.adb.link import Output
from replay.device.android.system.apps import DELIVERY_FLAGS, checked_package, component_of, extras_of
from replay.device.android.system.packages import complaint_in
from replay.device.android.system.permissions import plan_permissions, unknown_permission
from replay.device.appium.session import Session
from replay.device.appium.support import NEEDS_ACTIVITY, why_no_install
from replay.device.failures import NoAnswer, NotSent, Silence, at_most_once

_NOT_RUNNING = 1


class SessionApps:
    """A session's apps. Stopping, clearing and granting are safe to repeat, so they are retried until confirmed."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def perform(self, action: AppAction) -> None:
        match action:
            case Launch():
                self._launch(action)
            case Stop(package):
                self._stop(checked_package(package))
            case Install():
                self._install(action)
            case Uninstall(package):
                self._session.ask("removeApp", appId=checked_package(package))
                if self._is_installed(package):
                    raise AppError(f"{package} could not be uninstalled")
            case ClearData(package):
                self._clear(self._installed(package))
            case SetPermissions(package, grant, revoke):
                self._set_permissions(self._installed(package), grant, revoke)
            case OpenLink(url, package):
                only = {"package": checked_package(package)} if package else {}
                # The server's own words would repeat the link, which may hold a token.
                if self._start("deepLink", url=url, waitForLaunch=False, **only):
                    raise AppError(f"{package} does not open this link" if package else "no app opens this link")

    def _launch(self, launch: Launch) -> None:
        if launch.arguments and not launch.activity:
            raise UsageError(f"on {self._session.name}, {NEEDS_ACTIVITY}")
        package = self._installed(launch.package)
        if launch.clear:
            self._clear(package)
        elif launch.stop:
            self._stop(package)
        self._set_permissions(package, launch.grant, launch.revoke)
        try:
            complaint = self._start_activity(launch)
        except DeliveryUnknown:
            # A stopped app has a process only if it was started.
            if (launch.stop or launch.clear) and self.is_running(package):
                return
            raise
        if complaint:
            raise AppError(f"{launch.activity or package} could not be started: {complaint}")

    def is_running(self, package: str) -> bool:
        return bool(self._session.ask("queryAppState", appId=checked_package(package)) > _NOT_RUNNING)

    def _start_activity(self, launch: Launch) -> str:
        if launch.activity:
            # The driver joins these words into a line for the phone's shell as they are.
            words = extras_of(launch.arguments)
            kinds, names, values = words[::3], words[1::3], words[2::3]
            extras = [
                [kind.removeprefix("--e"), shlex.quote(name), shlex.quote(value)]
                for kind, name, value in zip(kinds, names, values, strict=True)
            ]
            component = shlex.quote(component_of(launch.package, launch.activity))
            return self._start("startActivity", component=component, flags=DELIVERY_FLAGS, extras=extras)
        return self._start("activateApp", appId=launch.package)

    def _start(self, command: str, **arguments: Any) -> str:
        """Send a command that starts an app, and return Android's error message; empty if there is none."""

        def send() -> str:
            try:
                said = self._session.mobile(command, **arguments)
            except NoAnswer as failure:
                # The rest of the message repeats the command, with its arguments.
                signs = ("does not exist", "unable to resolve", "permission denial", "no activities")
                if sign := next((sign for sign in signs if sign in str(failure).lower()), None):
                    return f"Android says “{sign}”"
                raise type(failure)("the server did not confirm the start") from None
            return complaint_in(Output(str(said or "").encode(), "", 0))

        self.move_shade(down=False)  # The app would start behind it.
        with at_most_once():
            return send()

    def move_shade(self, *, down: bool) -> None:
        try:
            self._session.mobile("statusBar", command="expandNotifications" if down else "collapse")
        except DeviceError:
            if down:
                raise

    def _stop(self, package: str) -> None:
        # With a timeout it would fail on an app whose service restarts. The step itself checks that the app has gone.
        self._session.ask("terminateApp", appId=package, timeout=0)

    def _clear(self, package: str) -> None:
        self._stop(package)
        self._settle(f"clear the data of {package}", "clearApp", appId=package)

    def _install(self, install: Install) -> None:
        session = self._session
        if reason := why_no_install(session.name, downgrade=install.downgrade):
            raise UsageError(f"on {session.name}, {reason}")
        paths = [str(apk.resolve()) for apk in (install.apk, *install.splits)]
        options = {"replace": True, "allowTestPackages": True}

        def send() -> None:
            try:
                if install.splits:
                    session.mobile("installMultipleApks", lasting=session.timeouts.install, apks=paths, options=options)
                else:
                    session.mobile("installApp", lasting=session.timeouts.install, appPath=paths[0], **options)
            except (NotSent, Silence):
                raise
            except NoAnswer as failure:
                kind = AppError if "INSTALL_" in str(failure) else DeviceError
                raise kind(f"{install.apk.name} could not be installed: {failure}") from None

        with at_most_once():
            send()

    def _set_permissions(self, package: str, grant: Sequence[str], revoke: Sequence[str]) -> None:
        if not (grant or revoke):
            return

        def listed(kind: str) -> list[str]:
            return list(self._session.ask("getPermissions", type=kind, appPackage=package))

        requested = listed("requested")
        due, named = plan_permissions(requested, dict.fromkeys(listed("granted"), True), grant, revoke)
        for name in (name for name in named if name not in requested):
            raise unknown_permission(name, self._session.name, package)
        for verb in ("grant", "revoke"):
            if names := [name for name in due if due[name] == verb]:
                doing = f"{verb} permissions of {package}"
                self._settle(doing, "changePermissions", permissions=names, appPackage=package, action=verb)
        # The driver passes over what Android refuses. Those that are not the user's to change cannot be told apart.
        wrong = {"grant": listed("denied"), "revoke": listed("granted") if "all" not in revoke else []}
        for name in (name for name in due if name in wrong[due[name]]):
            raise DeviceError(f"{self._session.name} did not {due[name]} {name} for {package}")

    def _settle(self, doing: str, command: str, **arguments: Any) -> None:
        """Repeat a command until the server answers.

        An error from Android is raised, since a retry would get it again.
        """

        def attempt() -> None:
            try:
                self._session.mobile(command, **arguments)
            except NoAnswer as failure:
                if "Exception" in str(failure):
                    raise DeviceError(f"{self._session.name} refused to {doing}: {failure}") from None
                raise

        self._session.insist(attempt)

    def _is_installed(self, package: str) -> bool:
        return bool(self._session.ask("isAppInstalled", appId=package))

    def _installed(self, package: str) -> str:
        if not self._is_installed(checked_package(package)):
            raise AppError(f"{package} is not installed on {self._session.name}; the capability `app` installs a build")
        return package
