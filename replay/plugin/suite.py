"""The part of the plugin that is registered once a run has tests for a device."""

import io
from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pytest

from replay.base.compat import run_phases
from replay.base.errors import ReplayError
from replay.base.text import printable
from replay.device.specs import VIRTUAL
from replay.plugin import messages
from replay.plugin.collecting import ScenarioFile, as_collection_error
from replay.plugin.project import project_folder, shared_state
from replay.run.cases import Case
from replay.run.events import Failure
from replay.runner.options import RunOptions
from replay.runner.runner import Runner
from replay.scenario.model import Scenario

if TYPE_CHECKING:
    from replay.plugin.phases import TestPhases
    from replay.runner.case_run import CaseRun
    from replay.runner.leases import DeviceLeases

_NAME = "android-replay-suite"
_FIXTURE = "_replay_run"


class Suite:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        options = RunOptions.read(config.option, "replay_")
        self.runner = Runner(options, project_folder(config), shared=shared_state(config), tell=self._tell)
        self._test: TestPhases | None = None
        self._earlier_failures: list[Failure] = []
        self._positions: dict[pytest.Item, int] = {}
        self._waiting: dict[pytest.Item, None] = {}
        self._summary = io.StringIO()

    @classmethod
    def of(cls, config: pytest.Config) -> "Suite":
        suite: Suite | None = config.pluginmanager.get_plugin(_NAME)
        if suite is None:
            config.pluginmanager.register(suite := cls(config), _NAME)
        return suite

    @cached_property
    def devices(self) -> list[str]:
        """Workers must collect the same tests, so only one of them asks what `all` stands for."""
        return self.runner.shared.once("devices", lambda: self.runner.devices(must_answer=False))

    @cached_property
    def leases(self) -> "DeviceLeases":
        return self.runner.leases()

    def parametrize(self, metafunc: pytest.Metafunc) -> None:
        """Devices, data rows and configurations are parameters."""
        with as_collection_error():
            devices = [""] if self.runner.options.split else self.devices
            cases = [replace(case, device=name) for name in devices for case in self._cases(metafunc.definition)]
            _ = self.runner.reporters  # One that cannot be loaded stops the run before a device is touched.
        if len(cases) > 1 or cases[0].id:
            metafunc.parametrize(_FIXTURE, cases, indirect=True, ids=[case.id or "default" for case in cases])

    def begin(self, item: pytest.Item) -> "CaseRun":
        """Lease a device for the test."""
        from replay.api.android import Android
        from replay.plugin.phases import TestPhases

        self.runner.android = Android
        case = _case_of(item) or self._cases(item)[0]
        devices = [case.device] if case.device else self._preferences(item)
        self._test = TestPhases(item, case, self.runner, devices, self._earlier_failures)
        self._test.run.lease(self.leases, devices)
        return self._test.run

    def finish(self) -> None:
        try:
            self.runner.finish(self._summary)
        except ReplayError as error:
            print(f"replay: {printable(str(error))}", file=self._summary)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Each device is opened once. The sort is stable, so its tests keep their order."""
        if len({_device_of(item) for item in items} - {""}) > 1:
            ranks = {name: rank for rank, name in enumerate(self.devices)}
            items.sort(key=lambda item: ranks.get(_device_of(item), 0))

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        tests = list(filter(_needs_device, session.items))
        self._positions = {item: position for position, item in enumerate(tests)}
        # Under xdist, a worker does not know which tests the others took.
        self._waiting = {} if hasattr(self.config, "workerinput") else dict.fromkeys(tests)
        if cases := [_case_of(item) or self._cases(item)[0] for item in tests if isinstance(item.parent, ScenarioFile)]:
            self.runner.warn_of_mistakes(cases, more_tests=len(cases) < len(tests))
        if tests and (worker := getattr(self.config, "workerinput", None)):
            # Any worker can start a virtual phone of its own, which is worth it if there are workers to spare.
            spare = worker["workercount"] > len(self.devices)
            tied = {name for name in self.devices if not (spare and name.startswith(VIRTUAL))}
            devices = {item.nodeid: name if (name := _device_of(item)) in tied else "" for item in tests}
            self.runner.shared.once("tests", lambda: devices)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        """Rerun a failed test with fresh fixtures. pytest hears only of the last try; Allure shows each."""
        self._test, self._earlier_failures = None, []
        self._waiting.pop(item, None)
        if not _needs_device(item) or not self.runner.settings_of(item.path.parent).reruns:
            return None
        while True:
            item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
            reports = run_phases(item, nextitem)
            failure = self._superseded()
            for report in () if failure else reports:
                item.ihook.pytest_runtest_logreport(report=report)
            item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
            if failure is None:
                return True
            self._test, self._earlier_failures = None, [*self._earlier_failures, failure]

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Generator[None]:
        yield
        if self._test:
            self._test.run.confirm_health()

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Innermost, so that no other plugin sees the report before its secrets are out."""
        report = yield
        if self._test and self._test.item is item:
            self._test.end_phase(call, report)
            if call.when == "teardown" and self._test.troubled:
                self.leases.release()  # The next test opens it afresh, which mends what can be mended.
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True, specname="pytest_runtest_makereport")
    def pytest_runtest_makereport_for_allure(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Outermost, to have the last word after allure-pytest."""
        report = yield
        if self._test and self._test.item is item:
            self._test.amend_allure()
        return report

    def pytest_keyboard_interrupt(self) -> None:
        if self._test:
            self._test.run.conclude(KeyboardInterrupt())
        for item in self._waiting if self.runner.shared.get("run") else ():
            case = _case_of(item) or self._cases(item)[0]
            named = replace(case, scenario=replace(case.scenario, name=messages.name_of(item, case)))
            devices = [case.device] if case.device else self.devices
            self.runner.begin(named, test=item.nodeid.partition("::")[2], devices=devices).leave_out()

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_sessionfinish(self) -> Generator[None]:
        """After the last fixtures have been torn down, which may still use the device."""
        with self.runner:
            try:
                return (yield)
            finally:
                if "leases" in vars(self):
                    self.leases.release()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> Generator[None]:
        yield
        if text := self._summary.getvalue():
            terminalreporter.write_sep("=", "android-replay")
            terminalreporter.write(text)

    def _cases(self, test: pytest.Item) -> list[Case]:
        file = test.parent
        return self.runner.cases(file.scenario if isinstance(file, ScenarioFile) else Scenario(path=test.path, name=""))

    def _superseded(self) -> Failure | None:
        return self._test.superseded if self._test else None

    def _preferences(self, item: pytest.Item) -> Sequence[str]:
        """When tests are shared out, each worker starts at another device. A lone process gives each its share."""
        devices = self.devices
        if worker := getattr(self.config, "workerinput", None):
            first = int("".join(filter(str.isdigit, worker["workerid"])) or 0) % len(devices)
        else:
            first = self._positions.get(item, 0) * len(devices) // max(1, len(self._positions))
        return devices[first:] + devices[:first]

    def _tell(self, message: str) -> None:
        capture, terminal = map(self.config.pluginmanager.get_plugin, ("capturemanager", "terminalreporter"))
        if capture and terminal:
            with capture.global_and_fixture_disabled():
                terminal.write_line(f"replay: {printable(message)}")


def _needs_device(item: pytest.Item) -> bool:
    return _FIXTURE in getattr(item, "fixturenames", ())


def _case_of(item: pytest.Item) -> Case | None:
    return item.callspec.params.get(_FIXTURE) if hasattr(item, "callspec") else None


def _device_of(item: pytest.Item) -> str:
    return case.device if (case := _case_of(item)) else ""
