"""One suite for several builds: which of the packages that a test names stand for the app under test."""

from dataclasses import replace
from typing import Any, Literal

from replay.base.errors import BadFile, Place
from replay.device.android.system.packages import app_version
from replay.device.protocol import Device
from replay.evidence.effects.effect import Effect
from replay.scenario.settings import Settings
from replay.scenario.steps import Launch, Step

Origin = Literal["file", "python", "run"]
"""Who names the package: a scenario in so many words, Python code, or the run (`--app` or a variable)."""

# Two packages that share this many leading parts may be builds of one app, as `com.shop.debug` and `com.shop.beta`.
_SHARED_PARTS = {"run": 2, "python": 3}


class AppUnderTest:
    def __init__(self, settings: Settings, device: Device) -> None:
        self.package = self._chosen = settings.app
        self._builds = settings.builds
        self._device = device
        self._own: str | None = None
        """The first package that the test names or launches."""
        self._origin: Origin = "run"
        self._versions: dict[str, str] = {}

    def to_drive(self, named: str, origin: Origin, place: Place | None) -> str:
        """The package to drive for one that a test, a sub-flow or a launch names.

        Raises BadFile if it is unclear whether that is another build of the app, since driving the wrong one is a false
        pass.
        """
        if self._own is None:
            self._own = named
            if not self._chosen or (self._builds and not self._is_listed(named)):
                self.package, self._origin = named, origin
        if self.resolve(named) != self.package and self._may_be_a_build(named):
            raise BadFile(
                f"this names {named}, and the test is of {self.package}. In the `builds` setting, list the packages "
                "of the app under test: both if these are builds of one app, and only one if they are two apps",
                place,
            )
        return self.resolve(named)

    def resolve(self, named: str) -> str:
        package = self.package or named
        if self._builds:
            is_build = self._is_listed(named) and self._is_listed(package)
        else:
            # Gradle's `applicationIdSuffix` is how most builds get a package of their own.
            is_build = named == self._own or (self._origin != "file" and _extends(package, named))
        return package if is_build else named

    def apply(self, step: Step) -> Step:
        """The step, with each package that it names resolved."""
        changes: dict[str, Any] = {}
        if isinstance(step, Launch) and step.app:
            changes["app"] = self.to_drive(step.app, "file", step.place)
        elif isinstance(step, Launch):
            self._own = self._own or self.package
        for key, held in vars(step).items():
            if isinstance(held, str) and key in ("app", "package"):
                changes.setdefault(key, self.resolve(held))
            elif isinstance(held, Effect) and held.app:
                changes[key] = replace(held, app=self.resolve(held.app))
        return replace(step, **changes) if changes else step

    def version_of(self, package: str | None) -> str:
        if package and package not in self._versions:
            self._versions[package] = app_version(self._device, package)
        return self.known_version(package)

    def known_version(self, package: str | None) -> str:
        return self._versions.get(package or "", "")

    def forget_versions(self) -> None:
        self._versions.clear()

    def _is_listed(self, package: str) -> bool:
        """Whether the package is a build: listed, chosen for the run, or under test and a listed one's extension."""
        extension = package == self.package and any(_extends(package, build) for build in self._builds)
        return package in self._builds or package == self._chosen or extension

    def _may_be_a_build(self, named: str) -> bool:
        package, parts = self.package or "", _SHARED_PARTS.get(self._origin)
        akin = bool(parts) and named.split(".")[:parts] == package.split(".")[:parts]
        return not self._builds and (akin or _extends(named, package) or _extends(package, named))


def _extends(package: str, base: str) -> bool:
    return package.startswith(f"{base}.")
