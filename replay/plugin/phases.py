"""One try of a test, through pytest's set-up, call and tear-down."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pytest

from replay.base.compat import xfail_of
from replay.base.errors import DeviceError, ReplayError, Skipped, UsageError
from replay.device.specs import VIRTUAL
from replay.playback.cases import Case
from replay.playback.events import Failure, ScenarioResult
from replay.playback.handlers.call.call_step import ExpectedFailure
from replay.plugin import messages
from replay.reporters.allure import AllureTest, write_categories
from replay.reporters.junit import properties
from replay.runner.case_run import CaseRun
from replay.runner.leases import DeviceLeases
from replay.runner.runner import Runner
from replay.scenario.privacy.fields import secret_values
from replay.scenario.privacy.secrets import RunSecrets


class TestPhases:
    def __init__(
        self,
        item: pytest.Item,
        case: Case,
        runner: Runner,
        leases: DeviceLeases,
        devices: Sequence[str],
        earlier: Sequence[Failure],
    ) -> None:
        """`devices` are those that the test may take, the preferred first."""
        self.item = item
        self.runner = runner
        self.superseded = False
        """This try has failed, and another is to follow."""
        self.troubled = False
        self._leases = leases
        self._devices = devices
        self._leased = False
        self._result: ScenarioResult | None = None
        self._further: list[CaseRun] = []
        """The tries on the other devices that the test has taken with `replay.connect`."""
        self.run = self._begin(case, earlier)
        for value in secret_values(messages.text_parameters(item)):
            self.run.keep_secret(value)
        self._allure: AllureTest | None = None
        if plugin := item.config.pluginmanager.get_plugin("allure_listener"):
            write_categories(item.config.invocation_params.dir / item.config.getoption("allure_report_dir"))
            self._allure = AllureTest.within(plugin.allure_logger, case.settings.privacy, any_device=not case.device)
            self.run.listeners.append(self._allure)

    def leased(self) -> CaseRun:
        if not self._leased:
            self.run.lease(self._leases, self._devices)
            self._leased = True
        return self.run

    def add_device(self, device: str, app: str | None) -> CaseRun:
        if not self._leased:
            self._leases.release()  # An earlier test's device may be the one that is wanted.
        elif device == self.run.device.name and not device.startswith(VIRTUAL):
            raise UsageError(f"{device} is this test's own device; use the `android` fixture, or connect to another")
        case = self.run.case
        run = self._begin(
            replace(case, scenario=replace(case.scenario, app=app or case.scenario.app), device=device),
            (),
            self.run.secrets,
        )
        run.listeners += filter(None, [self._allure])
        self._further.append(run)
        return run

    def expect(self, run: CaseRun, error: BaseException | None) -> BaseException | None:
        mark, run.expected_failure = xfail_of(self.item), run.case.xfail
        if isinstance(error, pytest.skip.Exception):
            return Skipped(run.case.skip or error.msg or "no reason is given")
        if isinstance(error, pytest.xfail.Exception):
            run.expected_failure = error.msg or "it calls xfail"
        elif mark and (error is None or _is_among(error, mark.raises)):
            run.expected_failure = run.expected_failure or mark.reason or "it is marked xfail"
        if isinstance(error, pytest.fail.Exception):
            return AssertionError(str(error)).with_traceback(error.__traceback__)
        return error

    def end_phase(self, call: pytest.CallInfo[None], report: pytest.TestReport) -> None:
        """Take in the outcome of one of pytest's phases. The verdict is given when set-up fails or the call ends."""
        error = self.expect(self.run, call.excinfo.value if call.excinfo else None)
        if error is None and call.when == "call" and (mark := xfail_of(self.item)) and mark.strict:
            error, self.run.expected_failure = UsageError("it passed, and its xfail mark is strict"), None
        may_rerun = report.failed and call.when != "teardown" and not self.item.get_closest_marker("xfail")
        # A test that only connects has its results already, unless it fails afterwards.
        due = error or (call.when != "setup" and (self._leased or not self._further))
        self._result = result = self.run.conclude(error, may_rerun=may_rerun) if due else None
        self.troubled |= isinstance(error, DeviceError)
        messages.rewrite(report, call, result, self.run)
        if result and result.superseded:
            self.superseded = True
        elif result:
            self.item.user_properties += properties(result)
        if (
            report.failed
            and isinstance(error, Skipped)
            and isinstance(call.excinfo and call.excinfo.value, ReplayError)
        ):
            report.outcome, report.longrepr = "skipped", (str(self.item.path), 1, f"Skipped: {error}")
        elif (
            result
            and result.status == "xfailed"
            and (self.run.case.scenario.xfail or isinstance(error, ExpectedFailure))
        ):
            report.outcome, report.wasxfail = "skipped", result.reason

    def supersede(self) -> list[Failure]:
        """Withdraw this try's verdicts, since another begins. Returns the test's failures so far."""
        for run in self._further:
            run.supersede()
        return self.run.supersede()

    def amend_allure(self) -> None:
        if self._allure:
            self._allure.amend(self._result, self.run.scrub_foreign)

    def _begin(self, case: Case, earlier: Sequence[Failure], secrets: RunSecrets | None = None) -> CaseRun:
        test = self.item.nodeid.partition("::")[2]
        return self.runner.begin(case, earlier, test=test, devices=self._devices, secrets=secrets)


def _is_among(error: BaseException, raises: Any) -> bool:
    """Whether an xfail mark's `raises` covers the error. It is None, classes, or a matcher such as `RaisesGroup`."""
    return raises is None or bool(
        isinstance(error, raises) if isinstance(raises, type | tuple) else raises.matches(error)
    )
