"""Replay scenarios on one device."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from replay.base.deadline import HOST_CLOCK, Clock
from replay.base.errors import ReplayError
from replay.base.traits import Configuration
from replay.device.protocol import Device
from replay.playback.approver import Approver
from replay.playback.events import Listener, ScenarioResult, ScenarioStarted
from replay.playback.numbering import StepRange
from replay.playback.session import Session
from replay.scenario.model import Scenario
from replay.scenario.privacy.secrets import RunSecrets
from replay.scenario.settings import Settings


class Player:
    def __init__(
        self,
        device: Device,
        settings: Settings,
        *,
        listeners: Sequence[Listener] = (),
        approver: Approver | None = None,
        update_baselines: bool = False,
        stop: threading.Event | None = None,
        secrets: RunSecrets | None = None,
        clock: Clock = HOST_CLOCK,
    ) -> None:
        """Setting `stop`, from any thread, interrupts the replay as Ctrl-C does. It adds to `secrets`."""
        self._secrets = RunSecrets() if secrets is None else secrets
        self.device = device
        self.settings = settings
        self._listeners = tuple(listeners)
        self._approver = approver
        self._update_baselines = update_baselines
        self._clock = clock
        self._stop = stop or threading.Event()

    def play(
        self,
        scenario: Scenario,
        *,
        variables: Mapping[str, str] | None = None,
        variant: str = "",
        start: str | None = None,
        stop_after: str | None = None,
        configuration: Configuration | None = None,
    ) -> ScenarioResult:
        """The verdict, whatever it is. Only a step number that the scenario does not have raises."""
        step_range = StepRange.of(scenario, start, stop_after)
        session = self._begin(scenario.name, scenario.path, scenario.app, variant, len(scenario.steps))
        with suppress(ReplayError, KeyboardInterrupt), session.guarded():
            session.perform(scenario, variables or {}, step_range, configuration or Configuration())
        return session.finish()

    @contextmanager
    def session(
        self,
        name: str,
        *,
        app: str | None = None,
        path: Path | None = None,
        variables: Mapping[str, str] | None = None,
        variant: str = "",
        configuration: Configuration | None = None,
    ) -> Iterator[Session]:
        """Take steps one at a time. Errors pass through, and `session.result` is the verdict afterwards.

        With no `configuration`, the device's settings stay as they are.
        """
        session = self._begin(name, path, app, variant, 0)
        try:
            with session.guarded():
                session.open(variables or {}, configuration)
                yield session
                session.confirm_health()
        finally:
            session.finish()

    def _begin(self, name: str, path: Path | None, app: str | None, variant: str, steps: int) -> Session:
        return Session(
            ScenarioStarted(name=name, path=path, device=self.device.name, variant=variant, steps=steps),
            self.device,
            self.settings,
            app=app,
            listeners=self._listeners,
            approver=self._approver,
            update_baselines=self._update_baselines,
            stop=self._stop,
            secrets=self._secrets,
            clock=self._clock,
        )
