"""What a person can do in the studio, one thing at a time, and the state that the page draws."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from typing import Literal

from replay.base.errors import BadFile, ReplayError, UsageError
from replay.device import actions
from replay.device.protocol import Device
from replay.evidence.locate import show
from replay.evidence.target import Target
from replay.record.fields import focused_field
from replay.record.live.timeline import TimedScreen
from replay.record.recorder import LaunchMode
from replay.record.session import RecordingSession
from replay.record.settling import perform
from replay.report.records import relative_path
from replay.run.events import Event, StepFinished, StepStarted
from replay.scenario import steps
from replay.scenario.load import yaml_files
from replay.scenario.paths import scenario_path
from replay.scenario.privacy.declare import PrivacyList, declare
from replay.scenario.privacy.fields import is_card_number, is_secret_field
from replay.scenario.privacy.masking import scrub_text
from replay.scenario.privacy.redact import Redaction
from replay.scenario.settings import Settings, load_settings
from replay.scenario.variables import escape
from replay.studio.assertions import AssertionKind, assertion_for
from replay.studio.frames import Frame
from replay.studio.inspector import Json, doubt_about
from replay.studio.live_view import LiveView
from replay.studio.outline import scenario_outline

Level = Literal["info", "warning", "error"]

_PATIENCE_SECONDS = 0.5


class StudioSession:
    def __init__(self, device: Device, settings: Settings, *, name: str = "", app: str = "") -> None:
        """`name` and `app` are only suggested to the person."""
        self.version = 0
        self.view = LiveView(device, settings, self._changed)
        self._suggested = {"name": name, "app": app}
        self._versions = count(1)
        self._working = threading.Lock()
        self._stop = threading.Event()
        self._recording: RecordingSession | None = None
        self._outline: Json | None = None
        self._scenarios = self._scenario_names()
        self._paused = False
        self._busy = ""
        self._statuses: dict[int, str] = {}
        self._notice: Json | None = None

    @property
    def settings(self) -> Settings:
        return self.view.settings

    def state(self) -> Json:
        view, traits = self.view, self.view.traits_seen
        return {
            "version": self.version,
            "device": {"name": view.name, "model": traits.model, "sdk": traits.sdk, "absence": view.absence},
            "frame": view.latest and view.latest.number,
            "scenario": self._outline,
            "scenarios": self._scenarios,
            "suggested": self._suggested,
            "paused": self._paused,
            "busy": self._busy,
            "statuses": dict(self._statuses),
            "notice": self._notice,
        }

    def scrub(self, text: str) -> str:
        frame = self.view.latest
        return frame.scrub(text) if frame else scrub_text(text, self.settings.privacy, self.view.secrets)

    def begin(self, name: str, app: str, mode: LaunchMode) -> None:
        with self._doing("Starting the app"), self.view.turn():
            path = scenario_path(self.settings, name)
            self._take_up(RecordingSession.start(self.view, self.settings, path, app, mode=mode), paused=False)
            self.view.look()

    def open(self, name: str) -> None:
        """Recording waits, since the device is not yet where the scenario leaves it."""
        with self._doing("Opening"):
            path = scenario_path(self.settings, name)
            self._take_up(RecordingSession.open(self.view, self.settings, path), paused=True)
            self._notify("Replay to a step to record on from there.")

    def close(self) -> None:
        with self._doing("Closing"):
            self._take_up(None, paused=False)
            self._suggested = {**self._suggested, "name": ""}

    def pause(self, paused: bool) -> None:
        with self._doing("Pausing"):
            self._paused = paused
            self._opened().seal()

    def act(self, action: actions.Action, seen: Frame | None = None) -> None:
        """An action that was aimed on the frame `seen` must still mean the same."""
        with self._doing("Waiting for the app"), self.view.turn():
            recording = self._recording_now()
            before = (recording or self.view).look()
            points = actions.points_of(action)[: 1 if isinstance(action, actions.Swipe) else 2] if seen else []
            if seen and any(TimedScreen(before).under(at) != TimedScreen(seen.live).under(at) for at in points):
                raise UsageError("the screen changed under the pointer, so nothing was sent")
            if recording is None:
                perform(self.view, self.settings, action, before)
            elif isinstance(action, actions.Tap) and before.keyboard and before.keyboard.holds(action.point):
                raise UsageError("keys of the soft keyboard are not recorded; type into the box below the screen")
            elif recording.act(action, before) and points and not isinstance(action, actions.Swipe):
                self._notify(doubt_about(before, points[0]), "warning")

    def type(self, seen: Frame, text: str, *, enter: bool, secret: bool) -> None:
        with self._doing("Typing"), self.view.turn():
            recording = self._recording_now()
            before = (recording or self.view).look()
            field, meant = focused_field(before), focused_field(seen.live)
            if field is None or meant is None:
                raise UsageError("no text field has the focus; click one first")
            if (field.resource_id, field.hint, field.bounds.left) != (meant.resource_id, meant.hint, meant.bounds.left):
                raise UsageError("the focus has moved to another field, so nothing was typed")
            if secret or is_card_number(text) or is_secret_field(field, before, self.settings.privacy):
                self.view.secrets.add(text)
            if recording is None:
                for action in (actions.SetText(field, text), actions.PressKey("enter"))[: 1 + enter]:
                    before = perform(self.view, self.settings, action, before)
                return
            recorded = recording.type(field, text, before, enter=enter, secret=self.view.secrets.found_in(text))
            self._notify("; ".join(recorded.warnings), "warning")

    def add_assertion(self, kind: AssertionKind, target: Target) -> None:
        with self._doing("Checking the assertion"), self.view.turn():
            recording = self._opened()
            step = escape(assertion_for(kind, target, recording.look()))
            if any(self.scrub(text) != text for text in (show(target), str(getattr(step, "equals", "")))):
                raise UsageError("that assertion would put masked text into the scenario")
            recording.add_assertion(step)

    def hide(self, key: PrivacyList, target: Target) -> None:
        """Into the project's settings, and over what the open scenario has stored so far."""
        with self._doing("Masking"):
            if target.drawn or target.image or target.ocr or target.point:
                raise UsageError("a mask needs a control that is in the tree")
            declare(self.settings, key, target)
            self.view.settings = settings = replace(self.settings, privacy=load_settings(self.settings.root).privacy)
            self.view.mask_anew()
            message = f"Added {show(target)} to `{key}` in pyproject.toml."
            if recording := self._recording:
                changed = Redaction(settings.privacy, self.view.secrets).apply(recording.recorder.writer.store)
                recording.recorder.settings = settings
                recording.history.reload()
                message += f" Masked {len(changed)} of this scenario's snapshots."
            self._notify(f"{message} `replay redact` applies it to other recordings.")

    def undo(self) -> None:
        with self._doing("Undoing"):
            self._notify(self._opened().history.undo())
            self._statuses = {}
            self._opened().seal()

    def delete(self, index: int) -> None:
        with self._doing("Deleting"):
            self._opened().history.delete(index)
            self._statuses = {}
            self._opened().seal()

    def set_risky(self, index: int, risky: bool) -> None:
        with self._doing("Saving"):
            recorder = self._opened().recorder
            if not isinstance(step := recorder.step(index), steps.ActionStep):
                raise UsageError("only a step that acts can be risky")
            recorder.revise(index, replace(step, risky=risky))

    def replay_to(self, index: int) -> None:
        """Take the steps up to and with this one. Recording then goes on after the last that was done."""
        with self._doing("Replaying"), self.view.turn():
            recording = self._opened()
            recording.recorder.step(index)
            self._statuses = {}
            self._stop.clear()
            result = recording.resume(index + 1, listeners=[self._follow], stop=self._stop)
            assert result
            self._paused = result.status != "passed"
            self._statuses = {at: status for at, status in self._statuses.items() if status != "running"}
            if result.failure:
                self._notify(result.failure.message, "error")
            else:
                ended = "Replayed to" if result.status == "passed" else "Stopped after"
                self._notify(
                    f"{ended} step {recording.recorder.position}. New steps go in there, and the rest are kept."
                )

    def stop(self) -> None:
        self._stop.set()

    def refresh(self) -> None:
        """Between commands: follow the device, and edits that a person makes to the file."""
        self.view.glance()
        recording = self._recording
        with suppress(BadFile):  # An editor may be in mid-save. The next command reports a file that stays bad.
            if recording and recording.recorder.writer.was_edited_elsewhere and self._working.acquire(blocking=False):
                try:
                    self._outline = scenario_outline(self._opened())
                    self._changed()
                finally:
                    self._working.release()

    @contextmanager
    def _doing(self, what: str) -> Iterator[None]:
        """A command that had to wait long would act on a screen that the person never saw."""
        if not self._working.acquire(timeout=_PATIENCE_SECONDS):
            raise UsageError(f"the studio is busy ({self._busy.lower()}), so nothing was done")
        try:
            self._busy, self._notice = what, None
            self._changed()
            yield
        finally:
            with suppress(ReplayError):
                self._outline = scenario_outline(self._recording) if self._recording else None
            if self._recording:
                self.view.secrets.adopt(self._recording.recorder.registry.secrets)
            self._busy = ""
            self._changed()
            self._working.release()

    def _opened(self) -> RecordingSession:
        if self._recording is None:
            raise UsageError("no scenario is open; start or open one first")
        if self._recording.recorder.writer.was_edited_elsewhere:
            self._recording.history.reload()
            self._statuses = {}
        return self._recording

    def _recording_now(self) -> RecordingSession | None:
        if self._paused or self._recording is None:
            return None
        position = self._opened().recorder.position
        self._statuses = {index: status for index, status in self._statuses.items() if index < position}
        return self._recording

    def _take_up(self, recording: RecordingSession | None, *, paused: bool) -> None:
        self._recording, self._paused, self._statuses = recording, paused, {}
        self._scenarios = self._scenario_names()

    def _follow(self, event: Event) -> None:
        if isinstance(event, StepStarted | StepFinished):
            number = event.number if isinstance(event, StepStarted) else event.result.number
            if (top := number.partition(".")[0]).isdigit():
                status = "running" if isinstance(event, StepStarted) else event.result.status
                self._statuses = {**self._statuses, int(top) - 1: status}
                self._changed()

    def _scenario_names(self) -> list[str]:
        folder = self.settings.scenarios
        return [relative_path(path, folder) for path in yaml_files(folder, self.settings)]

    def _notify(self, text: str, level: Level = "info") -> None:
        self._notice = {"text": self.scrub(text), "level": level, "serial": self.version} if text else None

    def _changed(self) -> None:
        self.version = next(self._versions)
