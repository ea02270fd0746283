"""One scenario, or one Python test, on one device."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count

from replay.base.deadline import HOST_CLOCK, Clock, Deadline
from replay.base.errors import DeviceError, Place, ReplayError
from replay.base.traits import Configuration, DeviceInfo
from replay.device.android.system.controls import controls_of
from replay.device.protocol import Device
from replay.playback.approver import Approver
from replay.playback.builds import AppUnderTest
from replay.playback.context import StepContext
from replay.playback.dictionary import dictionary_of
from replay.playback.emitter import Completion, EventEmitter
from replay.playback.events import Failure, Listener, ScenarioResult, ScenarioStarted, StepResult
from replay.playback.execute import complete_evidence
from replay.playback.flow import Flow
from replay.playback.handlers.call.call_thread import on_driving_thread
from replay.playback.known_failures import KnownFailures
from replay.playback.loop.health import Health
from replay.playback.loop.interruptions import Interruptions
from replay.playback.loop.permissions import PermissionPlan
from replay.playback.loop.polling import Poller
from replay.playback.loop.screen_cache import ScreenCache
from replay.playback.numbering import SETUP, STEPS, TEARDOWN, Number, StepRange
from replay.playback.state import StepState
from replay.scenario.check.preflight import preflight
from replay.scenario.model import Scenario
from replay.scenario.privacy.secrets import RunSecrets
from replay.scenario.settings import Settings
from replay.scenario.steps import Permission, Screenshot, Step
from replay.scenario.variables import with_project_variables


class Session:
    def __init__(
        self,
        started: ScenarioStarted,
        device: Device,
        settings: Settings,
        *,
        app: str | None,
        listeners: Sequence[Listener],
        approver: Approver | None,
        update_baselines: bool,
        stop: threading.Event,
        secrets: RunSecrets,
        android: Callable[[], object] | None = None,
        known_failures: KnownFailures | None = None,
        clock: Clock = HOST_CLOCK,
    ) -> None:
        screens, health, permissions = (
            ScreenCache(device, settings.pixels, stop, clock),
            Health(device, clock),
            PermissionPlan(settings),
        )
        interruptions = Interruptions(screens, permissions)
        self._context = StepContext(
            screens=screens,
            poller=Poller(screens, health, interruptions),
            health=health,
            permissions=permissions,
            settings=settings,
            approver=approver,
            update_baselines=update_baselines,
            secrets=secrets,
            under_test=AppUnderTest(settings, device),
            app=app,
            path=started.path,
            variables={},
            identity=f"{started.name} {started.variant}",
            android=android,
            known_failures=known_failures or KnownFailures(),
        )
        screens.dictionary = dictionary_of(device, settings, lambda: self._context.app)
        self._emitter = EventEmitter(started, self._context, listeners)
        self._flow = Flow(self._context, interruptions, self._emitter)
        self._positions = count(1)
        self.result: ScenarioResult | None = None

    @property
    def variables(self) -> dict[str, str]:
        return self._context.variables

    @property
    def app(self) -> str | None:
        return self._context.app

    @property
    def traits(self) -> DeviceInfo:
        return self._context.traits

    @property
    def secrets(self) -> RunSecrets:
        return self._context.secrets

    @property
    def failure(self) -> Failure | None:
        return self._emitter.failure

    @on_driving_thread
    def execute(self, step: Step) -> StepResult | None:
        """The result of the last step that this one led to; None for a container that took none."""
        taken = len(self._emitter.steps)
        number = self._resume(self._alone(step), {})
        if isinstance(step, Permission):
            self._context.permissions.announce([step])
        self._flow.execute(step, number)
        return self._emitter.steps[-1] if len(self._emitter.steps) > taken else None

    @on_driving_thread
    def include(self, scenario: Scenario, variables: Mapping[str, str] | None = None) -> None:
        """Play a whole scenario here, as a sub-flow."""
        number = self._resume(scenario, variables or {})
        if self._context.app is None and scenario.app:
            self._context.health.watch(scenario.app)
        self._flow.include(scenario, variables or {}, number)
        self._flow.conclude()

    def open(self, variables: Mapping[str, str], configuration: Configuration | None) -> None:
        self._open(self._alone(), variables, configuration)

    def perform(
        self, scenario: Scenario, variables: Mapping[str, str], step_range: StepRange, configuration: Configuration
    ) -> None:
        self._check(scenario, variables)
        self._open(scenario, variables, configuration)
        flow = self._flow
        flow.step_range = step_range
        if scenario.when and step_range.includes(Number(STEPS, (1,))):
            flow.require(scenario.when, Place(scenario.path))
        try:
            flow.execute_all(scenario.setup, Number(SETUP))
            flow.execute_all(scenario.steps, Number(STEPS))
            flow.conclude()
            self.confirm_health()
        except ReplayError as error:
            self._emitter.failed(error)
            flow.tear_down(scenario, Number(TEARDOWN), after=error)
            raise
        flow.tear_down(scenario, Number(TEARDOWN))

    def fail_between_steps(self, error: Exception, place: Place | None, title: str) -> None:
        """Report a failure of the caller's own code as a step, which keeps the screen as it is now."""
        self._emitter.forgive()
        number = Number(STEPS, (next(self._positions),))
        state = StepState(Screenshot(title=title, place=place), title, Deadline(0, self._context.clock))
        screens = self._context.screens
        with suppress(ReplayError):
            state.saw(screens.read(pixels=False))
            complete_evidence(self._context, state)
        self._emitter.started(number, state)
        self._emitter.finished(number, state, 0.0, error)

    def confirm_health(self) -> None:
        """Raise if the app has crashed, which fails the test even if no step ran into it."""
        self._context.health.confirm()

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Whatever ends the block decides the verdict, and is then raised on."""
        try:
            yield
        except KeyboardInterrupt:
            self._emitter.interrupted()
            raise
        except Exception as error:
            self._emitter.failed(error)
            raise
        self._emitter.forgive()

    def finish(
        self,
        *,
        earlier_failures: Sequence[Failure] = (),
        superseded: bool = False,
        complete: Completion = lambda result: result,
    ) -> ScenarioResult:
        self._restore_device()
        self.result = self._emitter.close(earlier_failures, superseded, complete)
        return self.result

    def _restore_device(self) -> None:
        """Undo what the steps changed. What cannot be put back now is restored when the device is closed or opened."""
        self._context.engine.close()
        try:
            self._context.cleanup.close()
        except ReplayError as error:
            self._emitter.failed(error)
        if self._context.changed_device:
            with suppress(DeviceError):
                controls_of(self._context.screens.device).restore()

    def _open(self, scenario: Scenario, variables: Mapping[str, str], configuration: Configuration | None) -> None:
        context = self._context
        self._flow.enter(with_project_variables(scenario, context.settings.variables), variables)
        if configuration is not None:
            context.screens.device.configure(configuration, context.app or "")
            context.rotation = configuration.rotation
        if context.app:
            with ThreadPoolExecutor(1) as beside:  # The first step would wait for it.
                beside.submit(context.under_test.version_of, context.app)
                context.health.watch(context.app)

    def _resume(self, scenario: Scenario, variables: Mapping[str, str]) -> Number:
        """The number for the caller's next step, after forgetting the screen and any failure.

        The caller has had control: it may have caught a failure, waited, or driven the device itself.
        """
        if not self._flow.inner_numbers:
            self._emitter.forgive()
        self._context.screens.latest = self._context.screens.standing = None
        self._check(scenario, {**self.variables, **variables})
        if self._flow.inner_numbers:
            return next(self._flow.inner_numbers)
        return Number(STEPS, (next(self._positions),))

    def _check(self, scenario: Scenario, variables: Mapping[str, str]) -> None:
        for secret in preflight(scenario, self._context.settings, variables):
            self._context.secrets.add(secret)

    def _alone(self, *steps: Step) -> Scenario:
        context = self._context
        return Scenario(
            path=context.path or context.settings.scenarios / "python", name="", app=context.app, steps=steps
        )
