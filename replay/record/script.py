"""Record what a Python script does: steps that are driven by selectors give the files that a finger would."""

import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from replay.device.protocol import Device
from replay.playback.events import Event
from replay.playback.session import Session
from replay.record.events import Question, RecordingEvent
from replay.record.recorder import Recorder
from replay.record.session import RecordingSession, is_recordable
from replay.record.writer import refuse_to_overwrite, run_step
from replay.scenario.model import Scenario
from replay.scenario.privacy.fields import sounds_secret
from replay.scenario.settings import Settings
from replay.scenario.steps import Generate, Launch, Read, Type
from replay.scenario.variables import ENVIRONMENT, escape


class ScriptRecorder:
    """A listener for the `Player` that drives this device. Its session begins with the first step that passes."""

    def __init__(self, device: Device, settings: Settings, path: Path, *, overwrite: bool = False) -> None:
        if not overwrite:
            refuse_to_overwrite(path)
        self._device = device
        self._settings = settings
        self._path = path
        self._session: RecordingSession | None = None
        self._in_flow = False

    @contextmanager
    def as_one_step(self, flow: Scenario, arguments: Mapping[str, str], playing: Session) -> Iterator[None]:
        """The flow that the block plays is written as a `run` step, so that it stays shared."""
        self._in_flow = True
        try:
            yield
        finally:
            self._in_flow = False
        secrets = {
            name: value for name, value in arguments.items() if sounds_secret(name) or playing.secrets.is_secret(value)
        }
        holders = {name: _holder(name, value) for name, value in secrets.items() if value}
        written = {
            **escape(dict(arguments)),
            **{name: f"${{{ENVIRONMENT}{holder}}}" for name, holder in holders.items()},
        }
        step = replace(run_step(flow.path, self._path), arguments=written)
        if self._session is None:
            self._session = RecordingSession(
                self._device, Recorder.begin(self._settings, self._path, playing.app, step, _warn, playing.secrets)
            )
        else:
            self._session.recorder.add(self._session.values.referring(step))
        for name, holder in holders.items():
            self._session.recorder.registry.supply(holder, secrets[name])

    def conclude(self) -> None:
        if self._session:
            self._session.conclude()

    def __call__(self, event: Event) -> None:
        if self._in_flow or not is_recordable(event):
            return
        if self._session is None:
            # A script that launches nothing goes on from the app as it stands, and so will its scenario.
            step, screen = event.screens.step, event.screens.before or event.screens.after
            first = step if isinstance(step, Launch) else Launch(mode="keep")
            app = first.app or (screen.package if screen else None)
            written = escape(replace(first, app=None, snapshot=None))
            recorder = Recorder.begin(self._settings, self._path, app, written, _warn, event.screens.secrets)
            self._session = RecordingSession(self._device, recorder)
            if step is first:
                return
        session, step = self._session, event.screens.step
        if isinstance(step, Generate | Read) and (value := event.screens.variables.get(step.into)) is not None:
            session.values.put_in()
            event = replace(event, screens=replace(event.screens, step=session.values.named(step, value)))
        session.add_executed(event, session.values.holder_of(step.text) if isinstance(step, Type) else None)


def _warn(event: RecordingEvent) -> None:
    """Turn a question into a warning, since a script has nobody to ask."""
    if isinstance(event, Question):
        warnings.warn(f"{event.text} See the step's `review` key.", stacklevel=1)


def _holder(name: str, value: str) -> str:
    """The environment variable that has this secret, or one to export."""
    exported = (key for key, held in os.environ.items() if held == value and key.isidentifier())
    return next(exported, name.upper())
