"""The part of the plugin that is registered once a run has tests for a device."""

from collections.abc import Generator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pytest
from _pytest.runner import runtestprotocol

from replay.base.text import printable
from replay.device.specs import VIRTUAL
from replay.plugin import options
from replay.plugin.board import Board
from replay.plugin.plan import Plan
from replay.scenario.arguments import OVERRIDABLE
from replay.scenario.settings import Settings, SettingsFinder

if TYPE_CHECKING:
    from replay.plugin.shelf import Shelf
    from replay.plugin.trial import Trial
    from replay.run.events import Failure

_NAME = "android-replay-suite"


class Suite:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.board = Board.of(config)
        self._finder = SettingsFinder({name: config.getoption(f"replay_{name}") for name in OVERRIDABLE})
        self.variables: dict[str, str] = dict(config.getoption("replay_var"))
        self.split: bool = config.getoption("replay_split")
        self._shelf: Shelf | None = None
        self._trial: Trial | None = None
        self._earlier_failures: list[Failure] = []
        self._positions: dict[pytest.Item, int] = {}

    @classmethod
    def of(cls, config: pytest.Config) -> "Suite":
        suite: Suite | None = config.pluginmanager.get_plugin(_NAME)
        if suite is None:
            config.pluginmanager.register(suite := cls(config), _NAME)
        return suite

    def settings_of(self, folder: Path) -> Settings:
        if not self.config.getoption("replay_update"):
            return self._finder(folder)
        from replay.repairs.update import for_update

        return for_update(self._finder(folder))

    @cached_property
    def settings(self) -> Settings:
        """Those that hold for the whole run: its devices, and where it is saved."""
        return self.settings_of(options.project_folder(self.config))

    @cached_property
    def devices(self) -> list[str]:
        """Workers must collect the same tests, so only one of them asks what `all` stands for."""
        specs = self.config.getoption("replay_device") or self.settings.devices
        if all(spec.startswith(VIRTUAL) for spec in specs):
            return list(dict.fromkeys(specs)) or [""]
        from replay.plugin.shelf import expand

        return self.board.once("devices", lambda: expand(specs))

    def begin(self, item: pytest.Item, plan: Plan | None) -> "Trial":
        """Lease a device for the test."""
        from replay.plugin.shelf import Shelf
        from replay.plugin.trial import Trial

        plan = plan or Plan(variables=self.variables)
        self._shelf = self._shelf or Shelf(self.board, self._tell)
        self._trial = trial = Trial(item, plan, self, self._shelf, self._earlier_failures)
        trial.lease([plan.device] if plan.device else self._preferences(item))
        return trial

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
        if tests and (worker := getattr(self.config, "workerinput", None)):
            # Any worker can start a virtual phone of its own, which is worth it if there are workers to spare.
            spare = worker["workercount"] > len(self.devices)
            tied = {name for name in self.devices if not (spare and name.startswith(VIRTUAL))}
            devices = {item.nodeid: name if (name := _device_of(item)) in tied else "" for item in tests}
            self.board.once("tests", lambda: devices)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        """Rerun a failed test with fresh fixtures. pytest hears only of the last try; Allure shows each."""
        self._trial, self._earlier_failures = None, []
        if not _needs_device(item) or not self.settings_of(item.path.parent).reruns:
            return None
        while True:
            item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
            reports = runtestprotocol(item, log=False, nextitem=nextitem)
            failure = self._superseded()
            for report in () if failure else reports:
                item.ihook.pytest_runtest_logreport(report=report)
            item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
            if failure is None:
                return True
            self._trial, self._earlier_failures = None, [*self._earlier_failures, failure]

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Generator[None]:
        yield
        if self._trial:
            self._trial.confirm_health()

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Innermost, so that no other plugin sees the report before its secrets are out."""
        report = yield
        if self._trial and self._trial.item is item:
            self._trial.end_phase(call, report)
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True, specname="pytest_runtest_makereport")
    def pytest_runtest_makereport_for_allure(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Outermost, to have the last word after allure-pytest."""
        report = yield
        if self._trial and self._trial.item is item:
            self._trial.amend_allure()
        return report

    def pytest_keyboard_interrupt(self) -> None:
        if self._trial:
            self._trial.interrupt()

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_sessionfinish(self) -> Generator[None]:
        """After the last fixtures have been torn down, which may still use the device."""
        try:
            return (yield)
        finally:
            if self._shelf:
                self._shelf.close()

    def _superseded(self) -> "Failure | None":
        return self._trial.superseded if self._trial else None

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
    return "_replay_trial" in getattr(item, "fixturenames", ())


def _device_of(item: pytest.Item) -> str:
    plan = item.callspec.params.get("_replay_trial") if hasattr(item, "callspec") else None
    return plan.device if plan else ""
