"""One scenario, or one Python test, on one device."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count

from replay.base.errors import ReplayError
from replay.base.traits import Configuration
from replay.device.protocol import Device
from replay.run.events import Failure, Listener, ScenarioResult, ScenarioStarted, StepResult
from replay.run.flow import Flow
from replay.run.health import Health
from replay.run.interruptions import Interruptions
from replay.run.journal import Journal
from replay.run.numbering import SETUP, STEPS, TEARDOWN, Number
from replay.run.operator import Operator
from replay.run.permissions import PermissionPlan
from replay.run.polling import Poller
from replay.run.remote import Remote
from replay.run.span import Span
from replay.run.stage import Stage
from replay.scenario.model import Scenario
from replay.scenario.preflight import preflight
from replay.scenario.privacy.secrets import Secrets
from replay.scenario.settings import Settings
from replay.scenario.steps import Permission, Step


class Session:
    def __init__(
        self,
        started: ScenarioStarted,
        device: Device,
        settings: Settings,
        *,
        app: str | None,
        listeners: Sequence[Listener],
        operator: Operator | None,
        update_baselines: bool,
        stop: threading.Event,
    ) -> None:
        remote, health, permissions = Remote(device, settings.pixels, stop), Health(device), PermissionPlan(settings)
        interruptions = Interruptions(remote, permissions)
        self._stage = Stage(
            remote=remote,
            poller=Poller(remote, health, interruptions),
            health=health,
            permissions=permissions,
            settings=settings,
            operator=operator,
            update_baselines=update_baselines,
            secrets=Secrets(),
            app=app,
            path=started.path,
            variables={},
        )
        self._journal = Journal(started, self._stage, listeners)
        self._flow = Flow(self._stage, interruptions, self._journal)
        self._positions = count(1)
        self.result: ScenarioResult | None = None

    @property
    def variables(self) -> dict[str, str]:
        return self._stage.variables

    @property
    def app(self) -> str | None:
        return self._stage.app

    @property
    def secrets(self) -> Secrets:
        return self._stage.secrets

    @property
    def failure(self) -> Failure | None:
        return self._journal.failure

    def take(self, step: Step) -> StepResult | None:
        """The result of the last step that this one led to; None for a container that took none."""
        taken = len(self._journal.steps)
        number = self._resume(self._alone(step), {})
        if isinstance(step, Permission):
            self._stage.permissions.announce([step])
        self._flow.take(step, number)
        return self._journal.steps[-1] if len(self._journal.steps) > taken else None

    def include(self, scenario: Scenario, variables: Mapping[str, str] | None = None) -> None:
        """Play a whole scenario here, as a sub-flow."""
        number = self._resume(scenario, variables or {})
        if self._stage.app is None and scenario.app:
            self._stage.health.watch(scenario.app)
        self._flow.include(scenario, variables or {}, number)

    def open(self, variables: Mapping[str, str], configuration: Configuration) -> None:
        self._open(self._alone(), variables, configuration)

    def perform(
        self, scenario: Scenario, variables: Mapping[str, str], span: Span, configuration: Configuration
    ) -> None:
        self._check(scenario, variables)
        self._open(scenario, variables, configuration)
        flow = self._flow
        flow.span = span
        try:
            flow.take_all(scenario.setup, Number(SETUP))
            flow.take_all(scenario.steps, Number(STEPS))
            self.confirm_health()
        except ReplayError as error:
            self._journal.failed(error)
            flow.tear_down(scenario, Number(TEARDOWN), after=error)
            raise
        flow.tear_down(scenario, Number(TEARDOWN))

    def confirm_health(self) -> None:
        """A crash that no step ran into still fails the test."""
        self._stage.health.confirm()

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Whatever ends the block decides the verdict, and is then raised on."""
        try:
            yield
        except KeyboardInterrupt:
            self._journal.interrupted()
            raise
        except Exception as error:
            self._journal.failed(error)
            raise
        self._journal.forgive()

    def finish(self, *, earlier_failures: Sequence[Failure] = (), superseded: bool = False) -> ScenarioResult:
        self.result = self._journal.close(earlier_failures, superseded)
        return self.result

    def _open(self, scenario: Scenario, variables: Mapping[str, str], configuration: Configuration) -> None:
        stage = self._stage
        self._flow.enter(scenario, variables)
        stage.remote.device.configure(configuration, stage.app or "")
        if stage.app:
            stage.health.watch(stage.app)

    def _resume(self, scenario: Scenario, variables: Mapping[str, str]) -> Number:
        """The caller has had control: it may have caught a failure, waited, or driven the device itself."""
        self._journal.forgive()
        self._stage.remote.latest = None
        self._check(scenario, {**self.variables, **variables})
        return Number(STEPS, (next(self._positions),))

    def _check(self, scenario: Scenario, variables: Mapping[str, str]) -> None:
        for secret in preflight(scenario, self._stage.settings, variables):
            self._stage.secrets.add(secret)

    def _alone(self, *steps: Step) -> Scenario:
        stage = self._stage
        return Scenario(path=stage.path or stage.settings.scenarios / "python", name="", app=stage.app, steps=steps)
