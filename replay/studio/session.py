"""The studio's open scenario, its replays, and the state that the page draws. One command is done at a time."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import Literal, get_args

from replay.agent.runs import Run, run_scenario
from replay.base.errors import BadFile, ReplayError, UsageError
from replay.device.protocol import Device
from replay.evidence.search.locate import show
from replay.playback.events import Event, StepFinished, StepStarted
from replay.record.history import History
from replay.record.recorder import LaunchMode, Recorder
from replay.record.session import RecordingSession
from replay.results.folders import REPORT
from replay.results.records import relative_path
from replay.scenario import steps
from replay.scenario.load import yaml_files
from replay.scenario.paths import scenario_path
from replay.scenario.privacy.declare import LISTS
from replay.scenario.privacy.masking import scrub_text
from replay.scenario.settings import Privacy, Settings
from replay.studio import runs
from replay.studio.inspector import Json
from replay.studio.live_view import LiveView
from replay.studio.outline import missing_secrets, revision_of, scenario_outline

Level = Literal["info", "warning", "error"]

DATA_KINDS: tuple[steps.DataKind, ...] = get_args(steps.DataKind)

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
        self.approver = runs.PageApprover(self._stop, self._changed)
        self._run: Run | None = None
        self._verdict: Json | None = None
        self.staleness = runs.Staleness()
        self.recording: RecordingSession | None = None
        self._outline: Json | None = None
        self._scenarios = self._scenario_names()
        self.paused = False
        self._out_of_step = ""
        self._busy = ""
        self._statuses: dict[int, Json] = {}
        self._notice: Json | None = None

    @property
    def settings(self) -> Settings:
        return self.view.settings

    @property
    def recorder(self) -> Recorder:
        if self.recording is None:
            raise UsageError("no scenario is open; start or open one first")
        return self.recording.recorder

    @property
    def report(self) -> Path | None:
        return self._run.folder / REPORT if self._run else None

    def require_revision(self, revision: str) -> None:
        if self.recorder.writer.was_edited_elsewhere or revision != revision_of(self.opened()):
            raise UsageError("the steps have changed since that click, so nothing was done")

    def state(self) -> Json:
        view, traits = self.view, self.view.traits_seen
        request = self.approver.request
        return {
            "version": self.version,
            "device": {"name": view.name, "model": traits.model, "sdk": traits.sdk, "absence": view.absence},
            "frame": view.latest and view.latest.number,
            "scenario": self._outline,
            "scenarios": self._scenarios,
            "suggested": self._suggested,
            "paused": self.paused or bool(self._out_of_step),
            "out_of_step": self._out_of_step,
            "hidden": {key: [self.scrub(show(one)) for one in getattr(self.settings.privacy, key)] for key in LISTS},
            "busy": self._busy,
            "statuses": dict(self._statuses),
            "notice": self._notice,
            "asking": request and asdict(request),
            "verdict": self._verdict,
            "data_kinds": DATA_KINDS,
        }

    def scrub(self, text: str) -> str:
        frame = self.view.latest
        return frame.scrub(text) if frame else scrub_text(text, self.settings.privacy, self.view.secrets)

    def begin(self, name: str, app: str, mode: LaunchMode) -> None:
        with self.doing("Starting the app"), self.view.turn():
            path = scenario_path(self.settings, name)
            if path.exists():
                raise UsageError(f"{relative_path(path, self.settings.root)} exists; open it, or choose another name")
            self._take_up(
                RecordingSession.start(self.view, self.settings, path, app, mode=mode, secrets=self.view.secrets)
            )
            self.view.look()

    def open(self, name: str) -> None:
        """Open a scenario with recording paused, since the device is not yet where the scenario leaves it."""
        with self.doing("Opening"):
            path = scenario_path(self.settings, name)
            self._take_up(RecordingSession.open(self.view, self.settings, path, secrets=self.view.secrets))

    def close(self) -> None:
        with self.doing("Closing"):
            self._take_up(None)
            self._suggested = {**self._suggested, "name": ""}

    def pause(self, paused: bool, *, in_step: bool = False) -> None:
        """Pause or resume recording. `in_step` says that the person has brought the device to where new steps go in."""
        with self.doing("Pausing"):
            recording = self.opened()
            if in_step:
                recording.alignment.regain()
            if not paused:
                recording.alignment.require()
            self.paused = paused
            recording.seal()

    def undo(self) -> None:
        with self.doing("Undoing"):
            self.correct(History.undo)

    def redo(self) -> None:
        with self.doing("Redoing"):
            self.correct(History.redo)

    def delete(self, index: int) -> None:
        with self.doing("Deleting"):
            self.correct(lambda history: history.delete(index))

    def take_step(self, step: steps.Step) -> None:
        with self.doing("Replaying"), self.view.turn():
            self._stop.clear()
            try:
                self.in_step().take(step, stop=self._stop, approver=self.approver)
            except KeyboardInterrupt:
                raise UsageError("the step was stopped, and not added") from None

    def record_again(self, index: int) -> None:
        with self.doing("Replaying"), self.view.turn():
            old = self.opened().recorder.step(index)
            if self._replay(index):
                self.correct(lambda history: history.delete(index))
                self.recorder.writer.hand_on(old)
                lost = " Its overrides are not kept." * bool(old.overrides)
                self.notify(
                    f"Do step {index + 1} on the phone now. It keeps its options.{lost} Undo brings the old one back."
                )

    def replay_to(self, index: int) -> None:
        """Take the steps up to and with this one. Recording then goes on after the last that was done."""
        with self.doing("Replaying"), self.view.turn():
            self.opened().recorder.step(index)
            if self._replay(index + 1):
                self.notify(f"Replayed to step {index + 1}. New steps go in there, and the rest are kept.")

    def run(self, *, renew: bool) -> None:
        """Run the scenario as `replay run` does: with every data row, the set-up and the tear-down."""
        with self.doing("Running"), self.view.turn():
            recording = self.opened()
            recorder = recording.recorder
            self._prepare_replay(len(recorder.steps))
            recording.seal()
            recording.export_secrets()
            recording.alignment.lose("the scenario was run")
            listeners = [recording.values.follow, self._follow]
            run = self._run = run_scenario(
                self.view, self.settings, recorder.path, self._stop, self.view.secrets,
                listeners=listeners, approver=self.approver, renew=renew,
            )  # fmt: skip
            self._verdict = runs.verdict_of(run, self.settings)
            if run.passed or (renew and not self._stop.is_set()):
                self.staleness.forget()
            if run.passed and len(run.results) == 1 and not recorder.writer.scenario.teardown:
                recording.history.move_to(len(recorder.steps))
                recording.alignment.regain()

    def accept(self, number: int, *, varies: bool) -> None:
        """Accept one of the changes that the last run proposed."""
        with self.doing("Saving"):
            recording = self.opened()
            if self._run is None:
                raise UsageError("there has been no run")
            with recording.history.correcting(f"change {number}"):
                runs.accept(self._run, self.settings, number, varies=varies)
                recording.recorder.reload()
            self._verdict = runs.verdict_of(self._run, self.settings)

    def forget_run(self) -> None:
        """Drop the last run's verdict and statuses, which no longer hold once the steps have changed."""
        self._statuses, self._verdict = {}, None

    def stop(self) -> None:
        self._stop.set()

    def refresh(self) -> None:
        """Between commands: follow the device, and edits that a person makes to the file."""
        self.view.glance()
        recording = self.recording
        with suppress(BadFile):  # An editor may be in mid-save. The next command reports a file that stays bad.
            if recording is None and (names := self._scenario_names()) != self._scenarios:
                self._scenarios = names
                self._changed()
            if recording and recording.recorder.writer.was_edited_elsewhere and self._working.acquire(blocking=False):
                try:
                    self.opened()
                    self._describe()
                    self._changed()
                finally:
                    self._working.release()

    @contextmanager
    def doing(self, what: str) -> Iterator[None]:
        """Do one command at a time, and show `what` on the page.

        A command that would have to wait long is refused, since it would act on a screen that the person never saw.
        """
        if not self._working.acquire(timeout=_PATIENCE_SECONDS):
            raise UsageError(f"the studio is busy ({self._busy.lower()}), so nothing was done")
        try:
            self._busy, self._notice = what, None
            self._changed()
            yield
        finally:
            with suppress(ReplayError):
                self._describe()
            self._statuses = {at: one for at, one in self._statuses.items() if one["status"] != "running"}
            self._busy = ""
            self._changed()
            self._working.release()

    def opened(self) -> RecordingSession:
        if self.recording is None:
            raise UsageError("no scenario is open; start or open one first")
        if self.recording.recorder.writer.was_edited_elsewhere:
            self.recording.history.reload()
            self.forget_run()
        return self.recording

    @contextmanager
    def revising(self) -> Iterator[RecordingSession]:
        with self.doing("Saving"):
            recording = self.opened()
            recording.seal()
            yield recording
            self.forget_run()

    def _prepare_replay(self, count: int) -> None:
        if missing := [name for name, numbers in missing_secrets(self.opened()).items() if numbers[0] <= count]:
            raise UsageError(f"these steps need {', '.join(missing)}; give the value below the steps first")
        self.forget_run()
        self._stop.clear()

    def _replay(self, count: int) -> bool:
        """Replay the first steps, and return whether they passed. If not, the person is told."""
        recording = self.opened()
        self._prepare_replay(count)
        result = recording.resume(
            count, listeners=[self._follow], stop=self._stop, approver=self.approver, past_changes=True
        )
        self.paused = result is not None and result.status != "passed"
        if result and result.status == "interrupted":
            self.notify(f"Stopped after step {recording.recorder.position}.")
        elif result and result.failure and self.paused:
            self.notify(result.failure.message, "error")
        return not self.paused

    def in_step(self) -> RecordingSession:
        self.opened().alignment.require()
        if (recording := self.recording_now()) is None:
            raise UsageError("recording is paused, so no step was added; press Record first")
        return recording

    def recording_now(self) -> RecordingSession | None:
        if self.paused or self.recording is None or self.opened().alignment.problem:
            return None
        position, self._verdict = self.recording.recorder.position, None
        self._statuses = {index: status for index, status in self._statuses.items() if index < position}
        return self.recording

    def correct(self, change: Callable[[History], str]) -> None:
        recording = self.opened()
        recording.seal()
        told = change(recording.history)
        self.forget_run()
        self.use(recording.recorder.settings.privacy)
        self.notify(told)

    def use(self, privacy: Privacy) -> None:
        self.view.settings = replace(self.settings, privacy=privacy)
        self.view.mask_anew()

    def _describe(self) -> None:
        recording = self.recording
        self._out_of_step = recording.alignment.problem if recording else ""
        stale = self.staleness.numbers(recording.recorder.steps) if recording else []
        self._outline = scenario_outline(recording) | {"stale": stale} if recording else None

    def _take_up(self, recording: RecordingSession | None) -> None:
        if self.recording:
            self.recording.export_secrets()  # The next scenario then gives the same value the same name.
        self.recording, self.paused, self._statuses = recording, False, {}
        self._run = self._verdict = None
        self.staleness.forget()
        self._scenarios = self._scenario_names()

    def _follow(self, event: Event) -> None:
        """Update a step's status from an event.

        A step that holds others, or is taken for several data rows, keeps the first thing that was wrong with it.
        """
        if isinstance(event, StepStarted | StepFinished):
            number = event.number if isinstance(event, StepStarted) else event.result.number
            if (top := number.partition(".")[0]).isdigit():
                shown = {"status": "running", "remark": ""}
                if isinstance(event, StepFinished):
                    shown = {"status": event.result.status, "remark": runs.remark_on(event.result)}
                old = self._statuses.get(int(top) - 1)
                if not (old and old["remark"]) or (shown["status"] == "failed" != old["status"]):
                    self._statuses = {**self._statuses, int(top) - 1: shown}
                    self._changed()

    def _scenario_names(self) -> list[str]:
        folder = self.settings.scenarios
        return [relative_path(path, folder) for path in yaml_files(folder, self.settings)]

    def notify(self, text: str, level: Level = "info") -> None:
        self._notice = {"text": self.scrub(text), "level": level, "serial": self.version} if text else None

    def _changed(self) -> None:
        self.version = next(self._versions)
