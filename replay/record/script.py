"""Record what a Python script does: steps that are driven by selectors give the files that a finger would."""

from dataclasses import replace
from pathlib import Path

from replay.device.protocol import Device
from replay.record.recorder import Recorder, refuse_to_overwrite
from replay.record.session import RecordingSession, is_recordable
from replay.run.events import Event
from replay.scenario.settings import Settings
from replay.scenario.steps import Launch
from replay.scenario.variables import escape


class ScriptRecorder:
    """A listener for the `Player` that drives this device. Its session begins with the first step that passes."""

    def __init__(self, device: Device, settings: Settings, path: Path, *, overwrite: bool = False) -> None:
        if not overwrite:
            refuse_to_overwrite(path)
        self._device = device
        self._settings = settings
        self._path = path
        self._session: RecordingSession | None = None

    def __call__(self, event: Event) -> None:
        if not is_recordable(event):
            return
        if self._session is None:
            # A script that launches nothing goes on from the app as it stands, and so will its scenario.
            step, screen = event.screens.step, event.screens.before or event.screens.after
            first = step if isinstance(step, Launch) else Launch(mode="keep")
            app = first.app or (screen.package if screen else None)
            recorder = Recorder.begin(self._settings, self._path, app, escape(replace(first, app=None, snapshot=None)))
            self._session = RecordingSession(self._device, recorder)
            if step is first:
                return
        self._session.add_executed(event)
