"""Record what a Python script does: steps that are driven by selectors give the files that a finger would."""

import os
from dataclasses import replace
from pathlib import Path

from replay.device import actions
from replay.device.protocol import Device
from replay.record import news
from replay.record.fields import field_at, focused_field
from replay.record.recorder import Recorder, refuse_to_overwrite
from replay.record.settling import read_settled
from replay.run.events import Event, StepFinished
from replay.scenario import steps
from replay.scenario.settings import Settings
from replay.scenario.variables import escape

# What a script may say about a step that no screen shows.
_KEPT = ("name", "timeout", "optional", "when", "expect", "risky")


class ScriptRecorder:
    """A listener for the `Player` that drives this device. Steps that fail or are skipped are left out."""

    def __init__(
        self,
        device: Device,
        settings: Settings,
        path: Path,
        *,
        overwrite: bool = False,
        listener: news.Listener | None = None,
    ) -> None:
        if not overwrite:
            refuse_to_overwrite(path)
        self.recorder: Recorder | None = None
        """None until the first step has passed."""
        self._device = device
        self._settings = settings
        self._path = path
        self._overwrite = overwrite
        self._listener = listener

    def __call__(self, event: Event) -> None:
        if not isinstance(event, StepFinished) or event.result.status == "failed":
            return
        step = event.screens.step
        if event.result.status == "skipped" and not isinstance(step, steps.Permission):
            return
        if self.recorder is None:
            self.recorder = self._begin(event)
            if isinstance(step, steps.Launch):
                return
        if not (event.result.acted and self._record(self.recorder, event)):
            self.recorder.add(escape(replace(step, snapshot=None) if isinstance(step, steps.ActionStep) else step))

    def _begin(self, event: StepFinished) -> Recorder:
        """A script that launches nothing goes on from the app as it stands, and so will its scenario."""
        step, screen = event.screens.step, event.screens.before or event.screens.after
        first = step if isinstance(step, steps.Launch) else steps.Launch(mode="keep")
        app = first.app or (screen.package if screen else None)
        first = escape(replace(first, app=None, snapshot=None))
        return Recorder.begin(
            self._settings, self._path, app, first=first, overwrite=self._overwrite, listener=self._listener
        )

    def _record(self, recorder: Recorder, event: StepFinished) -> bool:
        """False for a step that is best written as it was given."""
        step, before, point = event.screens.step, event.screens.before, event.result.point
        if before is None:
            return False
        entry: news.Entry | None
        if isinstance(step, steps.Type | steps.Clear):
            text, enter = (step.text, step.enter) if isinstance(step, steps.Type) else ("", False)
            field = (field_at(before, point) if point else None) or focused_field(before)
            secret = event.screens.scrub(text) != text
            for name in [name for name, value in os.environ.items() if secret and value == text]:
                recorder.vault.reserve(name)
            after = read_settled(self._device, self._settings)
            typed, entered = (before, after) if enter else (after, None)
            entry = recorder.record_typing(field, text, before, typed, entered, secret=secret)
        elif isinstance(action := event.screens.action, actions.Input | actions.OpenLink):
            if (entry := recorder.record(action, before, read_settled(self._device, self._settings))) is None:
                return True
        else:
            return False
        if given := {name: value for name in _KEPT if (value := getattr(step, name, None))}:
            recorder.revise(entry.index, replace(entry.step, **escape(given)))
        return True
