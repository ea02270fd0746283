"""The part of the plugin that is registered once a run has tests for a device."""

import io
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pytest

from replay.base.compat import run_phases
from replay.base.errors import ReplayError
from replay.base.text import printable
from replay.device.specs import VIRTUAL
from replay.playback.cases import Case
from replay.playback.events import Failure
from replay.plugin import messages
from replay.plugin.collection import ScenarioFile, as_collection_error
from replay.plugin.project import project_folder, shared_state
from replay.plugin.shards import keep_shard
from replay.runner import current_test
from replay.runner.options import NONE_FAILED, RunOptions
from replay.runner.runner import Runner
from replay.scenario.model import Scenario
from replay.scenario.privacy.fields import sounds_secret

if TYPE_CHECKING:
    from replay.api.android import Android
    from replay.plugin.phases import TestPhases
    from replay.runner.case_run import CaseRun
    from replay.runner.leases import DeviceLeases

_NAME = "android-replay-suite"
_FIXTURE = "_replay_run"
_DEVICE = "_replay_device"


class Suite:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        options = RunOptions.read(config.option, "replay_")
        self.runner = Runner(options, project_folder(config), shared=shared_state(config), tell=self._tell)
        self.naming_device_test = False
        self._test: TestPhases | None = None
        self._earlier_failures: list[Failure] = []
        self._positions: dict[pytest.Item, int] = {}
        self._waiting: dict[pytest.Item, None] = {}
        self._sharers = 0
        self._pinned: str | None = None
        """The device of the shared fixtures that are alive. With `split`, the tests that use them stay on it."""
        self._summary = io.StringIO()

    @classmethod
    def of(cls, config: pytest.Config) -> "Suite":
        suite: Suite | None = config.pluginmanager.get_plugin(_NAME)
        if suite is None:
            config.pluginmanager.register(suite := cls(config), _NAME)
        return suite

    @cached_property
    def devices(self) -> list[str]:
        """The run's devices.

        All workers must collect the same tests, so only one of them asks what `all` stands for.
        """
        return self.runner.shared.once("devices", lambda: self.runner.devices(must_answer=False))

    @cached_property
    def leases(self) -> "DeviceLeases":
        return self.runner.leases()

    def parametrize(self, metafunc: pytest.Metafunc) -> None:
        """Make a test for each device, data row and configuration."""
        with as_collection_error():
            devices = [""] if self.runner.options.split else self.devices
            shares = _DEVICE in metafunc.fixturenames
            own = self._cases(metafunc.definition)
            cases = own if shares else [replace(case, device=name) for name in devices for case in own]
            _ = self.runner.reporters  # One that cannot be loaded stops the run before a device is touched.
        if len(cases) > 1 or cases[0].id:
            metafunc.fixturenames += [_FIXTURE] * (_FIXTURE not in metafunc.fixturenames)
            metafunc.parametrize(_FIXTURE, cases, indirect=True, ids=[case.id or "default" for case in cases])
        if shares and any(devices):
            metafunc.parametrize(_DEVICE, devices, indirect=True)

    def lease(self, item: pytest.Item) -> "CaseRun":
        return self._running(item).leased()

    def share(self, device: str) -> Iterator["Android"]:
        from replay.plugin.shared_android import SharedAndroid

        def current() -> "CaseRun | None":
            test = self._test
            if not (test and _shares_device(test.item) and test.run.case.device == device):
                return None
            self._pinned = test.leased().device.name
            return test.run

        android = SharedAndroid(current, self.leases)
        self._sharers += 1
        yield android
        self._sharers -= 1
        self._pinned = self._pinned if self._sharers else None
        android._close()

    def finish(self) -> None:
        try:
            self.runner.finish(self._summary)
        except ReplayError as error:
            print(f"replay: {printable(str(error))}", file=self._summary)

    def pytest_make_parametrize_id(self, val: object, argname: str) -> str | None:
        """A secret's name stands for its value in the id of a test that needs a device."""
        return argname if self.naming_device_test and isinstance(val, str) and sounds_secret(argname) else None

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Select the tests, and sort them by device so that each is opened once. A device's tests keep their order."""
        if self.runner.options.shard or self.runner.options.last_failed:
            try:
                left_out = self._select(items)
            except ReplayError as error:
                raise pytest.UsageError(printable(str(error))) from None
            self.config.hook.pytest_deselected(items=left_out)
            self.runner.shared.put("selected", bool(left_out))  # No test is then no error, since the suite has some.
        if len({_device_of(item) for item in items} - {""}) > 1:
            ranks = {name: rank for rank, name in enumerate(self.devices)}
            items.sort(key=lambda item: ranks.get(_device_of(item), 0))

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        tests = list(filter(_needs_device, session.items))
        self._positions = {item: position for position, item in enumerate(tests)}
        # Under xdist, a worker does not know which tests the others took.
        self._waiting = {} if hasattr(self.config, "workerinput") else dict.fromkeys(tests)
        if cases := [self._case(item) for item in tests if isinstance(item.parent, ScenarioFile)]:
            for case in {id(case.scenario): case for case in cases}.values():
                with suppress(ReplayError):  # Its own test will say so.
                    self.runner.check(case)
            self.runner.warn_of_mistakes(cases, more_tests=len(cases) < len(tests))
        if not self.config.option.collectonly:
            self.runner.save_shard()
        if tests and (worker := getattr(self.config, "workerinput", None)):
            # Any worker can start a virtual phone of its own, which is worth it if there are workers to spare.
            spare = worker["workercount"] > len(self.devices)
            tied = {name for name in self.devices if not (spare and name.startswith(VIRTUAL))}
            devices = {item.nodeid: name if (name := _device_of(item)) in tied else "" for item in tests}
            self.runner.shared.once("tests", lambda: devices)

    @pytest.hookimpl(wrapper=True, specname="pytest_runtest_protocol")
    def pytest_runtest_protocol_for_connect(self, item: pytest.Item) -> Generator[None, object, object]:
        self._test = None
        self._waiting.pop(item, None)
        outer, current_test.running_test = current_test.running_test, lambda: self._running(item)
        try:
            return (yield)
        finally:
            current_test.running_test = outer

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        """Rerun a failed test with fresh fixtures. pytest hears only of the last try; Allure shows each."""
        if not _needs_device(item) or not self._case(item).reruns:
            return None
        while True:
            item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
            reports = run_phases(item, nextitem)
            again = self._test and self._test.superseded
            for report in () if again else reports:
                item.ihook.pytest_runtest_logreport(report=report)
            item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
            if not again:
                return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        """Begin a try.

        Doing it here gives a skipped test a result too, and withdraws the verdict of a try that another plugin repeats.
        """
        self._earlier_failures, self._test = self._test.supersede() if self._test else [], None
        if _needs_device(item):
            self._running(item)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, request: pytest.FixtureRequest) -> Generator[None, object, object]:
        try:
            return (yield)
        finally:
            if self._test and request.scope != "function":
                self._test.run.forget_launch()

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Generator[None]:
        yield
        if self._test:
            self._test.run.confirm_health()

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """End the test's phase. It is the innermost wrapper, so that no other plugin sees a report with secrets."""
        report = yield
        if self._test and self._test.item is item:
            self._test.end_phase(call, report)
            used_up = self._test.run.needs_new_session and not self._sharers
            if call.when == "teardown" and (self._test.troubled or used_up):
                self.leases.release()  # The next test opens the device again, which may cure its trouble.
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True, specname="pytest_runtest_makereport")
    def pytest_runtest_makereport_for_allure(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Amend Allure's result. It is the outermost wrapper, so that allure-pytest cannot overwrite that."""
        report = yield
        if self._test and self._test.item is item:
            self._test.amend_allure()
        return report

    def pytest_keyboard_interrupt(self) -> None:
        if self._test:
            self._test.run.conclude(KeyboardInterrupt())
        self._leave_out_the_rest()

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None]:
        """Release the devices, but only after the last fixtures are torn down, since those may still use them."""
        if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and self.runner.shared.get("selected"):
            session.exitstatus = pytest.ExitCode.OK
            if self.runner.options.last_failed:
                print(NONE_FAILED, file=self._summary)
        if session.shouldfail:
            self._leave_out_the_rest()
        with self.runner:
            try:
                return (yield)
            finally:
                if "leases" in vars(self):
                    self.leases.release()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> Generator[None]:
        yield
        messages.count_unchecked(terminalreporter)
        if text := self._summary.getvalue():
            terminalreporter.write_sep("=", "android-replay")
            terminalreporter.write(text)

    def _select(self, items: list[pytest.Item]) -> list[pytest.Item]:
        """Keep the last failures, or this shard's tests. Returns the others."""
        if not self.runner.options.last_failed:
            return keep_shard(self.runner, items, {item: self._named(item) for item in filter(_needs_device, items)})
        failed = {item: self.runner.failed_last(self._named(item)) for item in items}
        items[:] = filter(failed.get, failed)
        return [item for item in failed if not failed[item]]

    def _leave_out_the_rest(self) -> None:
        waiting, self._waiting = self._waiting, {}
        for item in waiting if self.runner.shared.get("run") else ():
            case = self._named(item)
            devices = [case.device] if case.device else self.devices
            self.runner.begin(case, test=item.nodeid.partition("::")[2], devices=devices).leave_out()

    def _cases(self, test: pytest.Item) -> list[Case]:
        file = test.parent
        return self.runner.cases(file.scenario if isinstance(file, ScenarioFile) else Scenario(path=test.path, name=""))

    def _case(self, item: pytest.Item) -> Case:
        return replace(_parameters(item).get(_FIXTURE) or self._cases(item)[0], device=_device_of(item))

    def _named(self, item: pytest.Item) -> Case:
        """The item's case, with the name and the app that its results will have."""
        case, mark = self._case(item), item.get_closest_marker("replay_app")
        app = case.scenario.app or (mark.args[0] if mark and mark.args else None)
        return replace(case, scenario=replace(case.scenario, name=messages.name_of(item, case), app=app))

    def _running(self, item: pytest.Item) -> "TestPhases":
        from replay.api.android import Android
        from replay.plugin.phases import TestPhases

        if self._test is None:
            self.runner.android = Android
            case = self._named(item)
            tied = case.device or (_shares_device(item) and self._pinned)
            devices = [tied] if tied else self._preferences(item)
            self._test = TestPhases(item, case, self.runner, self.leases, devices, self._earlier_failures)
        return self._test

    def _preferences(self, item: pytest.Item) -> Sequence[str]:
        """The devices in the order in which to try them, when tests are shared out.

        Each worker starts at another device. A lone process gives each device its share.
        """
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
    return _FIXTURE in getattr(item, "fixturenames", ()) or _shares_device(item)


def _shares_device(item: pytest.Item) -> bool:
    return _DEVICE in getattr(item, "fixturenames", ())


def _parameters(item: pytest.Item) -> dict[str, Any]:
    return item.callspec.params if hasattr(item, "callspec") else {}


def _device_of(item: pytest.Item) -> str:
    given = _parameters(item)
    return str(given.get(_DEVICE) or (given[_FIXTURE].device if _FIXTURE in given else ""))
