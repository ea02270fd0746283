"""One scenario being recorded on one device. The finger recorder, the studio and `android.record` all work on this."""

import itertools
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Self, TypeGuard, cast

from replay.base.deadline import Deadline
from replay.base.errors import AppError, DeliveryUnknown, Place, ReplayError, UsageError
from replay.device import actions
from replay.device.protocol import Device
from replay.evidence.effects.readings import changed, is_navigation
from replay.evidence.touch import node_at
from replay.playback.approver import Approver
from replay.playback.cases import cases_of
from replay.playback.dictionary import dictionary_of
from replay.playback.events import Event, Listener, ScenarioResult, StepFinished
from replay.playback.handlers.text.action_key import enter_action
from replay.playback.handlers.text.code_boxes import code_boxes
from replay.playback.player import Player
from replay.record.alignment import Alignment
from replay.record.events import RecordedStep, RecordingListener
from replay.record.fields import field_at
from replay.record.history import History
from replay.record.outcomes.effects import is_prompted
from replay.record.privacy.secrets import SecretRegistry, secrets_beside
from replay.record.recorder import LaunchMode, Recorder
from replay.record.rest import read_settled, readings_until_still
from replay.record.values import Values
from replay.record.writer import refuse_to_overwrite
from replay.scenario import steps
from replay.scenario.privacy.secrets import RunSecrets
from replay.scenario.settings import Settings
from replay.scenario.variables import escape
from replay.scenario.write import dump_step
from replay.screen import Node, Point, Screen

_ASSERTION_SECONDS = 1.0
# What a written step may say that no screen shows.
_KEPT_KEYS = ("name", "timeout", "optional", "when", "expect", "risky")


class _WithToast:
    """A device whose readings give a toast that it has forgotten."""

    def __init__(self, device: Device, toast: str) -> None:
        self._device = device
        self._toast = toast

    def __getattr__(self, name: str) -> object:
        return getattr(self._device, name)

    def read(self, *, pixels: bool) -> Screen:
        screen = self._device.read(pixels=pixels)
        return replace(screen, toast=screen.toast or self._toast)


class RecordingSession:
    """Use it from one thread at a time."""

    def __init__(self, device: Device, recorder: Recorder) -> None:
        self.device = device
        self.recorder = recorder
        recorder.dictionary = dictionary_of(device, recorder.settings, lambda: recorder.app)
        recorder.registry.elsewhere = cache(lambda: secrets_beside(recorder.settings, recorder.path))
        self.alignment = Alignment(recorder)
        self.history = History(recorder, self.alignment)
        self.values = Values(recorder)
        self._executions = itertools.count()
        self._last: Screen | None = None
        """Where the last action that was sent from here seemed to end."""

    @classmethod
    def start(
        cls,
        device: Device,
        settings: Settings,
        path: Path,
        app: str,
        *,
        mode: LaunchMode = "clear",
        overwrite: bool = False,
        listener: RecordingListener | None = None,
        secrets: RunSecrets | None = None,
    ) -> Self:
        """Launch the app. The file is written only once it has started, and a prompt is left for the tester."""
        if not overwrite:
            refuse_to_overwrite(path)
        device.perform(actions.Launch(app, stop=mode != "keep", clear=mode == "clear"))
        deadline = Deadline(settings.timeout)
        while (screen := device.read(pixels=False)).package != app and not is_prompted(screen):
            if deadline.passed:
                raise AppError(f"{app} did not come to the foreground; {screen.package or 'no app'} is there")
        return cls(device, Recorder.begin(settings, path, app, steps.Launch(mode=mode), listener, secrets))

    @classmethod
    def open(
        cls,
        device: Device,
        settings: Settings,
        path: Path,
        listener: RecordingListener | None = None,
        secrets: RunSecrets | None = None,
    ) -> Self:
        """A session on a scenario that exists. Call `resume` to bring the device to one of its steps."""
        session = cls(device, Recorder(settings, path, listener, SecretRegistry(settings.privacy, secrets)))
        session.alignment.lose("the scenario has not been replayed")
        return session

    def resume(
        self,
        count: int,
        *,
        listeners: Sequence[Listener] = (),
        stop: threading.Event | None = None,
        approver: Approver | None = None,
        past_changes: bool = False,
    ) -> ScenarioResult | None:
        """Replay the first steps. New ones then go in after the last that was done, and the rest are kept.

        `past_changes` goes on where a step reaches its page and finds other texts there, as when that has a new
        field. The result has then passed, and its `failure` tells of the first such step.
        """
        recorder, result, on_track = self.recorder, None, list[bool]()
        self.seal()
        if not 0 <= count <= len(recorder.steps):
            raise UsageError(f"there is no step {count}; {recorder.path.name} has {len(recorder.steps)}")
        if count:
            self.export_secrets()
            self.alignment.lose("the replay did not reach its end")
            # The later steps may need secrets that these do not. Only their answers to prompts matter here.
            answers = tuple(step for step in recorder.steps[count:] if isinstance(step, steps.Permission))
            start = replace(recorder.writer.scenario, steps=recorder.steps[:count] + answers, teardown=())
            case = cases_of(start, replace(recorder.settings, matrix=()))[0]
            player = Player(
                self.device,
                replace(recorder.settings, renew=past_changes),
                listeners=[self.values.follow, lambda event: on_track.append(_is_on_track(event)), *listeners],
                approver=approver,
                stop=stop,
                secrets=recorder.registry.secrets,
            )
            result = player.play(case.scenario, variables=case.variables, stop_after=str(count))
            if past_changes and result.status == "failed" and all(on_track) and _has_reached(result, count):
                result = replace(result, status="passed")
        if result is None or result.status == "passed":
            self.history.move_to(count)
            self.alignment.regain()
        elif result.steps:
            self.history.move_to(_steps_done(result))
            last = result.steps[-1]
            is_half_done = last.acted and last.status in ("failed", "interrupted")
            if last.number.isdigit() and not is_half_done and result.status != "device trouble":
                self.alignment.regain()
        return result

    def supply_secret(self, name: str, value: str) -> None:
        """Give a value to a variable that the environment lacks. It stays in this process."""
        if name not in self.recorder.variables:
            raise UsageError("the scenario has no such variable")
        self.recorder.registry.supply(name, value)

    def look(self) -> Screen:
        """Read the screen. A slow app may have moved on to another page since the last action seemed to have ended."""
        recorder, last, self._last = self.recorder, self._last, None
        now = self.device.read(pixels=recorder.settings.pixels != "never")
        if last and not self.alignment.problem and now.fingerprint != last.fingerprint:
            expected = getattr(recorder.steps[recorder.position - 1], "expect", None)
            if (expected is not None and not expected) or is_navigation(last, now):
                recorder.amend(now)
                self.values.put_in()
        return now

    def act(self, action: actions.Action, before: Screen) -> RecordedStep | None:
        """Send an action that was chosen on `before`, the latest `look`, and record what came of it."""
        self.alignment.require()
        self._send(action)
        with self._unrecorded_on_error():
            *between, self._last = readings_until_still(self.device, self.recorder.settings, before)
            recorded = self.recorder.record(action, before, self._last)
            self.recorder.note_messages(between)
            return self._with_values(recorded)

    def type(
        self, field: Node, text: str, before: Screen, *, enter: bool, secret: bool = False, variable: str | None = None
    ) -> RecordedStep:
        """Type the text into the field, and record that. `variable` is the one whose value the text is."""
        settings = self.recorder.settings
        self.alignment.require()
        self._send(actions.SetText(field, text))
        with self._unrecorded_on_error():
            typed = read_settled(self.device, settings, before)
            between, entered = list[Screen](), None
            if enter:
                self.device.perform(enter_action(typed))
                *between, entered = readings_until_still(self.device, settings, typed)
            self._last = entered or typed
            with self.history.retyping():
                recorded = self.recorder.record_typing(field, text, before, typed, entered, secret=secret)
                self.recorder.note_messages(between)
                return self._with_values(recorded, variable) or recorded

    def type_generated(self, field: Node, kind: steps.DataKind, before: Screen) -> None:
        """Generate a value, type it, and record both steps.

        Typing takes the place of the tap on its field, so the `generate` step is inserted afterwards, in front of it.
        """
        self.alignment.require()
        step = steps.Generate(kind=kind, into=self.values.free_name(kind))
        self._execute(step)
        typed = self.type(field, self.values[step.into], before, enter=False, variable=step.into)
        self.recorder.writer.splice(typed.index, 0, [step])
        self.recorder.position += 1
        self.seal()

    def take(
        self,
        step: steps.Step,
        *,
        listeners: Sequence[Listener] = (),
        stop: threading.Event | None = None,
        approver: Approver | None = None,
    ) -> RecordedStep:
        """Take a written step of any kind, such as `generate` or `run`, and add it as it is."""
        self.alignment.require()
        self.recorder.require_no_secret(dump_step(step))
        self.values.put_in()
        step = self.values.referring(step)

        def note(event: Event) -> None:
            if isinstance(event, StepFinished) and event.result.acted:
                self.seal()
                self.alignment.lose("a step acted on it, and was not added")

        self._execute(step, listeners=[note, *listeners], stop=stop, approver=approver)
        recorded = self.recorder.add(step)
        self.alignment.regain()
        return recorded

    def add_executed(self, event: StepFinished, variable: str | None = None) -> RecordedStep | None:
        """Record a step that the step loop has just taken on this device, as if a finger had done it.

        `variable` is the one whose value it typed.
        """
        recorder, screens = self.recorder, event.screens
        step, action, before = screens.step, screens.action, screens.before
        registry = recorder.registry
        is_typing = isinstance(step, steps.Type) and event.result.acted
        # Setting a value may take several strokes, and the last one alone does not tell what was meant.
        is_one_action = isinstance(action, actions.Input | actions.OpenLink) and not isinstance(step, steps.SetValue)
        if not (before and (is_one_action or is_typing)):
            written = replace(step, snapshot=None) if isinstance(step, steps.ActionStep) else step
            return recorder.add(registry.referring(self.values.referring(escape(written))))
        with self._unrecorded_on_error():
            *between, after = readings_until_still(self.device, recorder.settings, before)
        self._last = after
        recorded: RecordedStep | None
        if isinstance(step, steps.Type) and not isinstance(action, actions.SetText):
            action = actions.SetText(_typed_into(before, event.result.point), step.text)
        assert action
        if isinstance(action, actions.SetText):
            secret = screens.secrets.is_secret(action.text) or screens.scrub(action.text) != action.text
            if secret:
                registry.reserve_holders(action.text)
            typed, entered = (before, after) if getattr(step, "enter", False) else (after, None)
            if screens.action is None:  # On a pad, the step loop tells of none, since that would be a key.
                recorded = recorder.pads.type(action.text, before, after, secret=secret)
            else:
                recorded = recorder.record_typing(action.node, action.text, before, typed, entered, secret=secret)
        else:
            recorded = recorder.record(action, before, after)
        recorder.note_messages([*filter(None, [screens.after]), *between])
        recorded = recorded and replace(recorded, step=recorder.steps[recorded.index])
        # A key's title or expectation may say which key it was.
        is_key = recorded and isinstance(recorded.step, steps.Type) and not is_typing
        given = {name: value for name in _KEPT_KEYS if (value := getattr(step, name, None)) and not is_key}
        if recorded and given:
            recorded = recorder.revise(recorded.index, replace(recorded.step, **registry.referring(escape(given))))
        return self._with_values(recorded, variable)

    def add_assertion(self, step: steps.Step, *, toast: str = "") -> RecordedStep:
        """Add an assertion, which must hold now or would fail every replay. `toast` is one taken from the device."""
        if not isinstance(step, steps.Assertion | steps.WaitFor):
            raise UsageError(f"`{step.key}` is neither an assertion nor wait_for; do it on the device")
        self.alignment.require()
        step = self.values.referring(step)
        device = cast(Device, _WithToast(self.device, toast)) if toast else self.device
        self._execute(step, device=device, timeout=_ASSERTION_SECONDS)
        return self.recorder.add(step)

    def conclude(self) -> None:
        """Read the screen once more, since no next step will show what the last one has led to."""
        if not self.alignment.problem:
            self.recorder.read_again(read_settled(self.device, self.recorder.settings))
        self.seal()

    def seal(self) -> None:
        """Stop revising the last step: what the screen does from now on has nothing to do with it."""
        self._last = None
        self.recorder.seal()
        self.values.put_in()

    def export_secrets(self) -> None:
        """Put the known secrets into the environment of this process, where a replay reads them."""
        os.environ.update({name: value for name, value in self.recorder.variables.items() if value})

    def _execute(
        self,
        step: steps.Step,
        *,
        device: Device | None = None,
        timeout: float | None = None,
        listeners: Sequence[Listener] = (),
        stop: threading.Event | None = None,
        approver: Approver | None = None,
    ) -> None:
        recorder = self.recorder
        self.export_secrets()
        player = Player(
            device or self.device,
            replace(recorder.settings, timeout=timeout or recorder.settings.timeout),
            listeners=[self.values.learn, *listeners],
            approver=approver,
            stop=stop,
            secrets=recorder.registry.secrets,
        )
        # The name sets generated data apart from that of earlier steps.
        name, known = f"{recorder.path.stem} {next(self._executions)}", dict(self.values.known)
        with player.session(name, app=recorder.app, path=recorder.path, variables=known) as running:
            running.execute(replace(step, place=Place(recorder.path)))

    def _with_values(self, recorded: RecordedStep | None, variable: str | None = None) -> RecordedStep | None:
        if recorded and variable and isinstance(recorded.step, steps.Type):
            self.recorder.revise(recorded.index, replace(recorded.step, text=f"${{{variable}}}"))
        self.values.put_in()
        return recorded and replace(recorded, step=self.recorder.steps[recorded.index])

    def _send(self, action: actions.Action) -> None:
        try:
            self.device.perform(action)
        except DeliveryUnknown:
            self.alignment.lose("an action may have reached it, and was not recorded")
            raise

    @contextmanager
    def _unrecorded_on_error(self) -> Iterator[None]:
        try:
            yield
        except ReplayError:
            self.alignment.lose("an action reached it, and could not be recorded")
            raise


def is_recordable(event: Event) -> TypeGuard[StepFinished]:
    """Whether the event is of a step to record: one that was done, or a prompt that another device may show."""
    if not isinstance(event, StepFinished) or event.result.status in ("failed", "interrupted"):
        return False
    return event.result.status != "skipped" or isinstance(event.screens.step, steps.Permission)


def _typed_into(screen: Screen, point: Point | None) -> Node | None:
    """Where a `type` step began with a touch: the row of a code's boxes, or a field."""
    node = node_at(screen, point) if point else None
    boxes = code_boxes(node) if node else None
    return boxes.holder if boxes else field_at(screen, point) if point else None


def _is_on_track(event: Event) -> bool:
    """Whether the event is no failure of a step, or only that of an outcome on the page that was recorded."""
    if not (isinstance(event, StepFinished) and event.result.failure):
        return True
    difference = event.screens.difference
    recorded = difference.step.effect.recording if difference and event.result.acted else None
    if not (difference and recorded):
        return False
    live = difference.live
    return changed(live.before, live.after) and not is_navigation(recorded.after, live.after)


def _has_reached(result: ScenarioResult, count: int) -> bool:
    is_of_a_step = any(step.failure and step.failure.kind == "Unverified" for step in result.steps)
    return is_of_a_step and result.steps[-1].number.partition(".")[0] == str(count)


def _steps_done(result: ScenarioResult) -> int:
    """How many whole steps of the scenario lie behind a replay that ended early."""
    following = (result.next_step or "").partition(".")[0]
    if following.isdigit():
        return int(following) - 1
    tops = [int(top) for step in result.steps if (top := step.number.partition(".")[0]).isdigit()]
    return max(tops, default=0)
