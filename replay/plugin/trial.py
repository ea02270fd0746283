"""One try of one test: its device, its session of steps, and its verdict."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import pytest

from replay.base.errors import DeviceError, ReplayError, UsageError
from replay.device.android import AndroidDevice
from replay.plugin import outlets, wording
from replay.plugin.plan import Plan
from replay.plugin.shelf import Shelf
from replay.run.events import Event, Failure, Listener, ScenarioFinished, ScenarioResult, ScenarioStarted, StepFinished
from replay.run.results import failure_of
from replay.run.session import Session
from replay.run.step_range import StepRange
from replay.scenario.model import Scenario
from replay.scenario.paths import scenario_path
from replay.scenario.privacy.masking import scrub_text
from replay.scenario.privacy.secrets import Secrets
from replay.scenario.steps import Launch, Screenshot

if TYPE_CHECKING:
    from replay.plugin.suite import Suite


class Trial:
    device: AndroidDevice

    def __init__(
        self, item: pytest.Item, plan: Plan, suite: "Suite", shelf: Shelf, earlier_failures: Sequence[Failure]
    ) -> None:
        self.item = item
        self.superseded: Failure | None = None
        """What this try failed with, if another is to follow."""
        self._plan = plan
        self._shelf = shelf
        self._settings = suite.settings_of(item.path.parent)
        self._earlier_failures = tuple(earlier_failures)
        self._rerun = wording.rerun_command(item, plan, suite)
        self._allure = outlets.allure_test(item.config, self._settings, any_device=not plan.device)
        self._listeners = outlets.savers(suite, self._settings, self._rerun)
        if self._allure:
            self._listeners.append(self._allure)
        self._recorders: list[Listener] = []
        self._session: Session | None = None
        self._ended: Session | None = None
        self._unopened: str | None = None
        """The device that could not be had."""
        self._result: ScenarioResult | None = None
        self._secrets = Secrets()
        self._acted = self._launched = self._performed = self._troubled = False

    def __repr__(self) -> str:
        return f"Trial({self._plan.id!r})"

    @property
    def variables(self) -> dict[str, str]:
        session = self._session or self._ended
        return dict(session.variables if session else self._plan.variables)

    def lease(self, names: Sequence[str]) -> None:
        try:
            self.device = self._shelf.take(names)
        except ReplayError:
            self._unopened = names[0] if len(names) == 1 and names[0] else "no device"
            raise

    def session(self, app: str | None = None) -> Session:
        """It begins with the first step, which may be what names the app."""
        if self._session:
            return self._session
        mark = self.item.get_closest_marker("replay_app")
        app = (mark.args[0] if mark and mark.args else None) or (self._ended.app if self._ended else None) or app
        if app is None and self._plan.configuration.language:
            raise UsageError('the matrix sets a language, so name the app: @pytest.mark.replay_app("com.example")')
        variables = self.variables
        session = self._begin(app)
        session.open(variables, self._plan.configuration)
        return session

    def perform(self, scenario: Scenario) -> None:
        self._performed = True
        session = self._session or self._begin(scenario.app)
        session.perform(scenario, self._plan.variables, StepRange(), self._plan.configuration)

    def confirm_health(self) -> None:
        if self._session and not self._performed:
            self._session.confirm_health()

    @contextmanager
    def recording(self, name: str, *, overwrite: bool) -> Iterator[None]:
        from replay.record.script import ScriptRecorder

        path = scenario_path(self._settings, name)
        self._recorders.append(ScriptRecorder(self.device, self._settings, path, overwrite=overwrite))
        try:
            yield
        finally:
            self._recorders.pop()

    def keep_secret(self, value: str) -> None:
        self._secrets.add(value)
        if self._session:
            self._session.secrets.add(value)

    def end_phase(self, call: pytest.CallInfo[None], report: pytest.TestReport) -> None:
        """The verdict falls when set-up fails or the call ends. Steps that a tear-down takes get one of their own."""
        error = call.excinfo.value if call.excinfo else None
        self._result = None
        if error or call.when != "setup":
            may_rerun = report.failed and call.when != "teardown" and not self.item.get_closest_marker("xfail")
            self._result = self._conclude(error, may_rerun=may_rerun)
        self._troubled |= isinstance(error, DeviceError)
        if call.when == "teardown" and self._troubled:
            # The next test opens it afresh, which mends what can be mended.
            self._shelf.release()
        wording.rewrite(report, call, self._result, self._rerun, self._scrub)
        if self._result and not self._result.superseded:
            self.item.user_properties += wording.properties(self._result)

    def amend_allure(self) -> None:
        if self._allure:
            self._allure.amend(self._result, self._scrub)

    def interrupt(self) -> None:
        self._conclude(KeyboardInterrupt(), may_rerun=False)

    def _begin(self, app: str | None) -> Session:
        self._session = Session(
            self._started(self.device.name),
            self.device,
            self._settings,
            app=app,
            listeners=[self._notice, *self._listeners],
            approver=None,
            update_baselines=self.item.config.getoption("replay_update_baselines"),
            stop=threading.Event(),
        )
        self._session.secrets.adopt(self._secrets)
        return self._session

    def _started(self, device: str) -> ScenarioStarted:
        variant = ", ".join(filter(None, (self._plan.variant, "tear-down" if self._ended else "")))
        name = wording.name_of(self.item, self._plan)
        return ScenarioStarted(name=name, path=self.item.path, device=device, variant=variant)

    def _notice(self, event: Event) -> None:
        for recorder in self._recorders:
            recorder(event)
        if isinstance(event, StepFinished):
            self._acted |= event.result.acted
            self._launched |= isinstance(event.screens.step, Launch) and event.result.status != "skipped"

    def _conclude(self, error: BaseException | None, *, may_rerun: bool) -> ScenarioResult | None:
        # With no launch step, a second try would start from wherever the first one broke off.
        again = (
            may_rerun
            and not isinstance(error, UsageError)
            and (self._launched or not self._acted)
            and len(self._earlier_failures) < self._settings.reruns
        )
        if self._unopened and error:
            result = self._write_off(self._unopened, error, again=again)
        elif self._session:
            result = self._finish(self._session, error, again=again)
        else:
            return None
        if again:
            self.superseded = result.failure
        return result

    def _finish(self, session: Session, error: BaseException | None, *, again: bool) -> ScenarioResult:
        if isinstance(error, pytest.fail.Exception):
            error = AssertionError(str(error))
        if isinstance(error, Exception) and not isinstance(error, ReplayError):
            with suppress(ReplayError):
                session.execute(Screenshot(title="when the test's own code failed"))
            with session.guarded():
                pass  # Forgets a failure that the test had caught.
        with suppress(Exception, KeyboardInterrupt), session.guarded():
            if error:
                # A skip or an exit in mid-test is no pass.
                raise error if isinstance(error, Exception) else KeyboardInterrupt
        result = session.finish(earlier_failures=() if self._ended else self._earlier_failures, superseded=again)
        self._secrets.adopt(session.secrets)
        self._session, self._ended = None, session
        return result

    def _write_off(self, device: str, error: BaseException, *, again: bool) -> ScenarioResult:
        started, self._unopened = self._started(device), None
        result = ScenarioResult(
            name=started.name,
            path=started.path,
            device=device,
            variant=started.variant,
            status="device trouble" if isinstance(error, DeviceError) else "failed",
            seconds=0.0,
            steps=(),
            failure=failure_of(error, self._scrub),
            earlier_failures=self._earlier_failures,
            superseded=again,
        )
        for listener in self._listeners:
            listener(started)
            listener(ScenarioFinished(scenario=started, result=result))
        return result

    def _scrub(self, text: str) -> str:
        if self._session:
            self._secrets.adopt(self._session.secrets)
        return scrub_text(text, self._settings.privacy, self._secrets)
