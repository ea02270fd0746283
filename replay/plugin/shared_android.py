"""`android_module` and `android_session`: one object that serves many tests on one device."""

from collections.abc import Callable

from replay.api.android import Android
from replay.base.errors import UsageError
from replay.runner.case_run import CaseRun
from replay.runner.leases import DeviceLeases


class SharedAndroid(Android):
    """An `android` for many tests. A step is reported with the test in whose set-up, call or tear-down it is taken."""

    def __init__(self, current: Callable[[], CaseRun | None], leases: DeviceLeases) -> None:
        """`current` gives the test that is running, if that shares this object's device."""
        self._current = current
        self._leases = leases
        self._last: CaseRun | None = None
        self._late = False
        """Steps were taken after its last test. pytest may tear a fixture down once another device's test has begun."""

    @property
    def _run(self) -> CaseRun:
        run = self._current()
        self._last, self._late = run or self._last, run is None
        if self._last is None:
            raise UsageError("a shared `android` can take steps only for a test that asks for it")
        if self._late:
            self._last.lease(self._leases, [self._last.device.name])
        return self._last

    def _close(self) -> None:
        if self._last and self._late:
            self._last.conclude(None)
