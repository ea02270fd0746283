"""What a person can do in the studio, one thing at a time, and the state that the page draws."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from typing import Literal

from replay.base.errors import BadFile, ReplayError, UsageError
from replay.device import actions
from replay.device.protocol import Device
from replay.evidence.locate import show
from replay.evidence.target import Target
from replay.record.recorder import LaunchMode, Recorder, refuse_to_overwrite
from replay.report.records import relative_path
from replay.run.cases import cases_of
from replay.run.events import Event, ScenarioResult, StepFinished, StepStarted
from replay.run.player import Player
from replay.scenario import steps
from replay.scenario.load import load_scenario, yaml_files
from replay.scenario.paths import scenario_path
from replay.scenario.privacy.declare import PrivacyList, declare
from replay.scenario.privacy.masking import scrub_text
from replay.scenario.privacy.redact import Redaction
from replay.scenario.settings import Settings, load_settings
from replay.scenario.store import SnapshotStore
from replay.scenario.variables import escape
from replay.screen import Point
from replay.studio.assertions import Kind, assertion_for
from replay.studio.frames import Frame
from replay.studio.hands import Hands
from replay.studio.inspector import Json
from replay.studio.mirror import Mirror
from replay.studio.script import Script

Level = Literal["info", "warning", "error"]

_ASSERTION_SECONDS = 1.0
_PATIENCE_SECONDS = 0.5


class Desk:
    def __init__(self, device: Device, settings: Settings, *, name: str = "", app: str = "") -> None:
        """`name` and `app` are only suggested to the person."""
        self.version = 0
        self.mirror = Mirror(device, settings, self._changed)
        self._hands = Hands(self.mirror)
        self._suggested = {"name": name, "app": app}
        self._versions = count(1)
        self._working = threading.Lock()
        self._stop = threading.Event()
        self._script: Script | None = None
        self._outline: Json | None = None
        self._scenarios = self._scenario_names()
        self._paused = False
        self._busy = ""
        self._statuses: dict[int, str] = {}
        self._notice: Json | None = None

    @property
    def settings(self) -> Settings:
        return self.mirror.settings

    def state(self) -> Json:
        mirror, traits = self.mirror, self.mirror.traits_seen
        return {
            "version": self.version,
            "device": {"name": mirror.name, "model": traits.model, "sdk": traits.sdk, "absence": mirror.absence},
            "frame": mirror.latest and mirror.latest.number,
            "scenario": self._outline,
            "scenarios": self._scenarios,
            "suggested": self._suggested,
            "paused": self._paused,
            "busy": self._busy,
            "statuses": dict(self._statuses),
            "notice": self._notice,
        }

    def scrub(self, text: str) -> str:
        frame = self.mirror.latest
        return frame.scrub(text) if frame else scrub_text(text, self.settings.privacy, self.mirror.secrets)

    def begin(self, name: str, app: str, mode: LaunchMode) -> None:
        """A new scenario. Its file is written only once the app has started."""
        with self._doing("Starting the app"), self.mirror.turn():
            path = scenario_path(self.settings, name)
            refuse_to_overwrite(path)
            with Player(self.mirror, self.settings).session(name, app=app) as session:
                session.execute(steps.Launch(mode=mode))
            Recorder.begin(self.settings, path, app, mode=mode)
            self._take_up(Script(self.settings, path, self.mirror.secrets), paused=False)
            self.mirror.look()

    def open(self, name: str) -> None:
        """Recording waits, since the device is not yet where the scenario leaves it."""
        with self._doing("Opening"):
            path = scenario_path(self.settings, name)
            self._take_up(Script(self.settings, path, self.mirror.secrets), paused=True)
            self._tell("Replay to a step to record on from there.")

    def close(self) -> None:
        with self._doing("Closing"):
            self._take_up(None, paused=False)
            self._suggested = {**self._suggested, "name": ""}

    def pause(self, paused: bool) -> None:
        with self._doing("Pausing"):
            self._paused = paused
            self._let_go()

    def act(self, action: actions.Action, seen: Frame | None = None, points: Sequence[Point] = ()) -> None:
        with self._doing("Waiting for the app"), self.mirror.turn():
            self._tell(self._hands.act(self._recorder(), action, seen, points), "warning")

    def type(self, seen: Frame, text: str, *, enter: bool, secret: bool) -> None:
        with self._doing("Typing"), self.mirror.turn():
            self._tell(self._hands.type(self._recorder(), seen, text, enter=enter, secret=secret), "warning")

    def add_assertion(self, kind: Kind, target: Target) -> None:
        with self._doing("Checking the assertion"), self.mirror.turn():
            script, screen = self._open_script(), self.mirror.look()
            self._hands.catch_up(script.recorder, screen)
            step = escape(assertion_for(kind, target, screen))
            if any(self.scrub(text) != text for text in (show(target), str(getattr(step, "equals", "")))):
                raise UsageError("that assertion would put masked text into the scenario")
            player = Player(self.mirror, replace(self.settings, timeout=_ASSERTION_SECONDS))
            with player.session(script.path.stem, app=script.recorder.app, path=script.path) as session:
                session.execute(step)
            script.recorder.add(step)

    def hide(self, key: PrivacyList, target: Target) -> None:
        """Into the project's settings, and over what the open scenario has stored so far."""
        with self._doing("Masking"):
            if target.drawn or target.image or target.ocr or target.point:
                raise UsageError("a mask needs a control that is in the tree")
            declare(self.settings, key, target)
            self.mirror.settings = settings = replace(self.settings, privacy=load_settings(self.settings.root).privacy)
            self.mirror.mask_anew()
            message = f"Added {show(target)} to `{key}` in pyproject.toml."
            if script := self._script:
                redaction = Redaction(settings.privacy, self.mirror.secrets)
                changed = redaction.apply(SnapshotStore.of(settings, script.path))
                script.reopen(settings=settings)
                message += f" Masked {len(changed)} of this scenario's snapshots."
            self._tell(f"{message} `replay redact` applies it to other recordings.")

    def undo(self) -> None:
        with self._doing("Undoing"):
            self._tell(self._open_script().undo())
            self._statuses = {}
            self._let_go()

    def delete(self, index: int) -> None:
        with self._doing("Deleting"):
            self._open_script().delete(index)
            self._statuses = {}
            self._let_go()

    def set_risky(self, index: int, risky: bool) -> None:
        with self._doing("Saving"):
            self._open_script().set_risky(index, risky)

    def replay_to(self, index: int) -> None:
        """Take the steps up to and with this one. Recording then goes on after the last that was done."""
        with self._doing("Replaying"), self.mirror.turn():
            script = self._open_script()
            script.step(index)
            case = cases_of(load_scenario(script.path), replace(self.settings, matrix=()))[0]
            self._statuses = {}
            self._stop.clear()
            self._let_go()
            player = Player(self.mirror, self.settings, listeners=[self._follow], stop=self._stop)
            result = player.play(case.scenario, variables=case.variables, stop_after=str(index + 1))
            done = index + 1 if result.status == "passed" else _steps_done(result)
            script.reopen(position=done)
            self._paused = result.status != "passed"
            self._statuses = {at: status for at, status in self._statuses.items() if status != "running"}
            if result.failure:
                self._tell(result.failure.message, "error")
            else:
                ended = "Replayed to" if result.status == "passed" else "Stopped after"
                self._tell(f"{ended} step {done}. New steps go in there, and the rest are kept.")

    def stop(self) -> None:
        self._stop.set()

    def refresh(self) -> None:
        """Between commands: follow the device, and edits that a person makes to the file."""
        self.mirror.glance()
        script = self._script
        with suppress(BadFile):  # An editor may be in mid-save. The next command reports a file that stays bad.
            if script and not self._busy and script.was_edited_elsewhere and self._working.acquire(blocking=False):
                try:
                    script.reopen()
                    self._statuses, self._outline = {}, script.outline()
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
            if self._script:
                self._script.saved()
        finally:
            with suppress(ReplayError):
                self._outline = self._script.outline() if self._script else None
            self._busy = ""
            self._changed()
            self._working.release()

    def _open_script(self) -> Script:
        if self._script is None:
            raise UsageError("no scenario is open; start or open one first")
        if self._script.was_edited_elsewhere:
            self._script.reopen()
        return self._script

    def _recorder(self) -> Recorder | None:
        if self._paused or self._script is None:
            return None
        recorder = self._open_script().recorder
        self._statuses = {index: status for index, status in self._statuses.items() if index < recorder.position}
        return recorder

    def _take_up(self, script: Script | None, *, paused: bool) -> None:
        self._script, self._paused, self._statuses = script, paused, {}
        self._scenarios = self._scenario_names()
        self._hands.let_go()

    def _let_go(self) -> None:
        self._hands.let_go()
        if self._script:
            self._script.recorder.seal()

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

    def _tell(self, text: str, level: Level = "info") -> None:
        self._notice = {"text": self.scrub(text), "level": level, "serial": self.version} if text else None

    def _changed(self) -> None:
        self.version = next(self._versions)


def _steps_done(result: ScenarioResult) -> int:
    """How many whole steps of the scenario lie behind a replay that ended early."""
    following = (result.next_step or "").partition(".")[0]
    if following.isdigit():
        return int(following) - 1
    tops = [int(top) for step in result.steps if (top := step.number.partition(".")[0]).isdigit()]
    return max(tops, default=0)
