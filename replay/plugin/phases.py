"""One try of a test, through pytest's set-up, call and tear-down."""

from collections.abc import Sequence
from dataclasses import replace

import pytest

from replay.base.errors import DeviceError
from replay.plugin import messages
from replay.reporters.allure import AllureTest, write_categories
from replay.reporters.junit import properties
from replay.run.cases import Case
from replay.run.events import Failure, ScenarioResult
from replay.runner.runner import Runner


class TestPhases:
    def __init__(
        self, item: pytest.Item, case: Case, runner: Runner, devices: Sequence[str], earlier: Sequence[Failure]
    ) -> None:
        self.item = item
        self.superseded: Failure | None = None
        """What this try failed with, if another is to follow."""
        self.troubled = False
        self._result: ScenarioResult | None = None
        mark = item.get_closest_marker("replay_app")
        app = case.scenario.app or (mark.args[0] if mark and mark.args else None)
        named = replace(case, scenario=replace(case.scenario, name=messages.name_of(item, case), app=app))
        self.run = runner.begin(named, earlier, test=item.nodeid.partition("::")[2], devices=devices)
        self._allure: AllureTest | None = None
        if plugin := item.config.pluginmanager.get_plugin("allure_listener"):
            write_categories(item.config.invocation_params.dir / item.config.getoption("allure_report_dir"))
            self._allure = AllureTest.within(plugin.allure_logger, case.settings.privacy, any_device=not case.device)
            self.run.listeners.append(self._allure)

    def end_phase(self, call: pytest.CallInfo[None], report: pytest.TestReport) -> None:
        """The verdict falls when set-up fails or the call ends."""
        error = call.excinfo.value if call.excinfo else None
        if isinstance(error, pytest.fail.Exception):
            error = AssertionError(str(error)).with_traceback(error.__traceback__)
        may_rerun = report.failed and call.when != "teardown" and not self.item.get_closest_marker("xfail")
        self._result = result = self.run.conclude(error, may_rerun=may_rerun) if error or call.when != "setup" else None
        self.troubled |= isinstance(error, DeviceError)
        messages.rewrite(report, call, result, self.run.scrub)
        if result and result.superseded:
            self.superseded = result.failure
        elif result:
            self.item.user_properties += properties(result)

    def amend_allure(self) -> None:
        if self._allure:
            self._allure.amend(self._result, self.run.scrub)
