"""From the screen before, what was done and the screen after, to a step on disk. It knows of no device."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Concatenate, Literal, ParamSpec, Self, TypeVar

from replay.base.errors import UsageError
from replay.device import actions
from replay.evidence.controls import control_of, shown_boxes
from replay.evidence.effects.effect import Act, Effect, Transition
from replay.evidence.effects.outcome import Outcome
from replay.evidence.risk import is_command
from replay.evidence.selectors.describe import describe
from replay.evidence.selectors.show import show
from replay.evidence.selectors.target import Target
from replay.evidence.selectors.weakness import weakness
from replay.evidence.touch import clear_point
from replay.record import events
from replay.record.events import RecordedStep, StepRemoved, StepWritten
from replay.record.fields import counterpart, field_at
from replay.record.intents import Intent, conflict_at, intent_of
from replay.record.outcomes.effects import (
    after_second_reading,
    effect_of,
    is_prompted,
    messages_of,
    with_messages,
    with_passed_messages,
)
from replay.record.privacy.leaks import Leaks
from replay.record.privacy.pin_pad import PadRecorder
from replay.record.privacy.secrets import SecretRegistry
from replay.record.scrolls import anchor_for, scroll_of
from replay.record.writer import ScenarioWriter, write_beginning
from replay.scenario import steps
from replay.scenario.privacy.fields import is_card_number
from replay.scenario.privacy.personal import PersonalText
from replay.scenario.privacy.secrets import MASK, RunSecrets
from replay.scenario.settings import Settings
from replay.scenario.snapshots.authorship import digests_of, title_of, with_outcome
from replay.scenario.snapshots.outcomes import history_of
from replay.scenario.snapshots.store import Snapshot
from replay.scenario.steps import ActionStep, Direction, Step
from replay.scenario.variables import ENVIRONMENT, escape, names_in
from replay.scenario.write import dump_step
from replay.screen import Node, Point, Screen
from replay.translations.catalogue import Dictionary

P = ParamSpec("P")
T = TypeVar("T")

LaunchMode = Literal["keep", "restart", "clear"]

# No app has this control, so a replay stops at the step and touches nothing.
_UNPLACED = steps.Tap(target=Target(id="place_not_kept"))
_WHY_UNPLACED = "as it may have been a key of a secret, its place is not kept: write the target, or delete the step"


@dataclass(frozen=True)
class _Latest:
    """The last action, which what follows may still revise."""

    index: int
    action: actions.Action
    before: Screen
    after: Screen
    review: str | None
    field: Node | None = None
    """The field that it touched or typed into, on `before`."""
    typed: Screen | None = None
    """For typing that ended with the action key: the screen just before that key."""
    placed: bool = True


def _locked(method: "Callable[Concatenate[Recorder, P], T]") -> "Callable[Concatenate[Recorder, P], T]":
    """For a method that saves a snapshot, which nothing names until its step is written."""

    @wraps(method)
    def locked(recorder: "Recorder", /, *arguments: P.args, **keywords: P.kwargs) -> T:
        with recorder.writer.store.locked():
            return method(recorder, *arguments, **keywords)

    return locked


class Recorder:
    """Takes screens as they were read, and masks them itself. Use it from one thread at a time."""

    def __init__(
        self,
        settings: Settings,
        path: Path,
        listener: events.RecordingListener | None = None,
        registry: SecretRegistry | None = None,
    ) -> None:
        self.settings = settings
        self.writer = ScenarioWriter(settings, path)
        self.position = len(self.steps)
        """The index at which the next step goes in."""
        self.registry = registry or SecretRegistry(settings.privacy)
        self.emit = listener or events.ignore
        self.pads = PadRecorder(self)
        self.dictionary: Dictionary | None = None
        """The app's strings, which tell its fixed texts from its data."""
        self._leaks = Leaks(self.registry)
        self._latest: _Latest | None = None
        self._scrolled: Direction | None = None
        for name in self.variables:
            self.registry.reserve(name)

    @classmethod
    def begin(
        cls,
        settings: Settings,
        path: Path,
        app: str | None,
        first: Step,
        listener: events.RecordingListener | None = None,
        secrets: RunSecrets | None = None,
    ) -> Self:
        """Write a new scenario of one step, which replaces the steps of any that is there."""
        registry = SecretRegistry(settings.privacy, secrets)
        write_beginning(path, app, registry.referring(first))
        recorder = cls(settings, path, listener, registry)
        recorder.writer.tidy()
        recorder.emit(StepWritten(RecordedStep(0, recorder.steps[0])))
        return recorder

    def reload(self) -> None:
        """Read the files afresh, and go on with the `settings` as they are now."""
        self.writer, self._latest = ScenarioWriter(self.settings, self.path), None
        self.registry.privacy = self.settings.privacy

    @property
    def path(self) -> Path:
        return self.writer.path

    @property
    def app(self) -> str | None:
        return self.writer.scenario.app

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.writer.scenario.steps

    @property
    def variables(self) -> dict[str, str | None]:
        """The environment variables that a replay needs, each with its value if the recording saw that."""
        return {name: known.value if (known := self.registry[name]) else None for name in self.secrets_used}

    @property
    def secrets_used(self) -> dict[str, list[int]]:
        """For each of them, the numbers of the steps that use it. 0 stands for the set-up and the variables."""
        scenario, used = self.writer.scenario, defaultdict(list)
        parts = [(scenario.variables, *steps.walk(scenario.setup)), *(tuple(steps.walk([one])) for one in self.steps)]
        for number, part in enumerate(parts):
            for name in dict.fromkeys(name for name in names_in(part) if name.startswith(ENVIRONMENT)):
                used[name.removeprefix(ENVIRONMENT)].append(number)
        return dict(used)

    def scrub(self, text: str) -> str:
        return self.registry.scrub(text)

    def personal_texts(self) -> list[PersonalText]:
        return self._leaks.personal_texts()

    def mask_stored(self) -> None:
        """Take the secrets that are known by now out of all steps and snapshots."""
        self._leaks.remove_from_all(self.writer)

    @_locked
    def record(
        self,
        action: actions.Action,
        before: Screen,
        after: Screen,
        *,
        review: str | None = None,
        may_be_key: bool = False,
    ) -> RecordedStep | None:
        """None if the action makes no step: a scroll, or a touch on a prompt that replays close by themselves.

        A touch that `may_be_key` gets a step that says nothing of where it was, not even by the control there.
        """
        if isinstance(action, actions.SetText):
            return self.record_typing(action.node, action.text, before, after, review=review)
        self.read_again(before)
        if isinstance(action, actions.Swipe) and (way := scroll_of(action, before, after)):
            self._scrolled, self._latest = way, None
            return None
        if self._only_moves_the_caret(action, before, after):
            return None
        touched = isinstance(action, actions.Tap | actions.DoubleTap | actions.LongPress)
        field = field_at(before, actions.points_of(action)[0]) if touched else None
        if on_pad := self.pads.touch(action, before, after, review):
            return on_pad
        if may_be_key:
            unplaced = self.record_unplaced(review)
            self._latest = _Latest(unplaced.index, action, before, after, review, field, placed=False)
            return unplaced
        masked_before, masked_after = self._masked(before, after)
        intent = intent_of(action, masked_before, masked_after)
        if intent is None or isinstance(intent.step, steps.Permission):
            entry = self._write(intent.step, self.position) if intent else None
            self.amend(after)
            return entry
        self._reach(getattr(intent.step, "target", None), needed=self._scrolled in ("left", "right"))
        index = self.position
        step = self._finished(intent, masked_before, masked_after, review, index)
        if step.expect == Effect() and intent.points and (conflict := conflict_at(before, intent.points[0])):
            # With this snapshot, a replay would take the cover for the control's own look, and check nothing.
            entry = self._write(replace(step, expect=None, snapshot=None, review=conflict), index)
            self._latest = None
            self.writer.tidy()
            return entry
        entry = self._write(step, index)
        self._latest = _Latest(index, action, before, after, review, field if intent.points else None)
        return entry

    def record_unplaced(self, review: str | None) -> RecordedStep:
        self._scrolled = self._latest = None
        return self._write(replace(_UNPLACED, review=f"{review}; {_WHY_UNPLACED}"), self.position)

    @_locked
    def record_entry(self, step: ActionStep, index: int, before: Screen, after: Screen | None) -> RecordedStep:
        """An entry on a pad. It has screens only if it led to `after`, and no point on them."""
        masked = self._masked(before, after or before)
        if after and (effect := self._effect(Act(step.key, None), masked[0], masked[1], index)):
            step = replace(step, expect=effect, recording=effect.recording)
            step = replace(step, snapshot=self._save(step, masked[0], masked[1], ()))
        self._scrolled = self._latest = None
        return self._write(step, index)

    @_locked
    def record_typing(
        self,
        field: Node | None,
        text: str,
        before: Screen,
        typed: Screen,
        entered: Screen | None = None,
        *,
        review: str | None = None,
        keys: str = "",
        key_label: str = "",
        secret: bool = False,
    ) -> RecordedStep:
        """The field of `before` came to hold the text. It replaces a step that only touched or typed into that field.

        `entered` is the screen after the action key, labelled `key_label`, if that was pressed. Where `text` is only
        bullets, `keys` is the best guess at what they hide.
        """
        index, reuse = self.position, None
        now = counterpart(field, typed) if field else None
        secret |= is_card_number(text) or any(
            node and self.registry.is_secret(node, screen) for node, screen in ((field, before), (now, typed))
        )
        latest = self._latest
        if latest and latest.field and latest.index == index - 1 and field is counterpart(latest.field, before):
            index, field, before = latest.index, latest.field, latest.before
            review = review or latest.review
            reuse = next((name.removeprefix(ENVIRONMENT) for name in names_in(self.steps[index])), None)
            reuse = reuse if self.secrets_used.get(reuse or "") == [index + 1] else None
        else:
            self.read_again(before)
        template, warnings = escape(text), []
        if text and (secret or self.registry.secrets.is_secret(text)):
            variable = self.registry.declare(now or field, text, keys, reuse=reuse)
            template = variable.reference
            if not (variable.value or keys or os.environ.get(variable.name)):
                warnings.append(f"its value was not seen; export {variable.name} first if the app shows it again")
        elif self.scrub(text) != text:
            template = self.registry.declare(now or field, text, "", reuse=reuse).reference
        masked_before, masked_typed, masked_after = self._masked(before, typed, entered or typed)
        point = _point_on(field, before) if field else None
        into = escape(describe(masked_before, *point)) if point else None
        step: ActionStep = steps.Type(text=template, into=into, enter=bool(entered), risky=is_command(key_label))
        if not text and into and not entered:
            step = steps.Clear(target=into)
        # A field that submits itself cannot be read back, so what follows is the evidence.
        submitted = entered is not None or (field is not None and counterpart(field, typed) is None)
        effect = self._effect(
            Act(step.key, point), masked_typed if entered else masked_before, masked_after, index, text
        )
        step = replace(step, expect=effect if submitted and effect else None, recording=effect.recording)
        snapshot = self._save(step, masked_before, masked_after, (point,) if point else ())
        self._scrolled = None
        entry = self._write(replace(step, review=review, snapshot=snapshot), index, warnings)
        action, kept = actions.SetText(field, text), typed if entered else None
        self._latest = _Latest(index, action, before, entered or typed, review, None if submitted else field, kept)
        return entry

    @_locked
    def record_again(self, index: int, action: actions.Action, before: Screen, after: Screen) -> None:
        """In the place of a step that was made from poorer screens. If these show no effect, it stays as it is."""
        if self.pads.is_key(action, before, after):
            self.revise(index, replace(_UNPLACED, review=_WHY_UNPLACED))
            return
        masked_before, masked_after = self._masked(before, after)
        intent = intent_of(action, masked_before, masked_after)
        if intent is None or (isinstance(action, actions.Swipe) and scroll_of(action, before, after)):
            return
        step = self._finished(intent, masked_before, masked_after, None, index)
        if step.expect != Effect():
            self.revise(index, step)
        self.writer.tidy()

    @_locked
    def amend(self, after: Screen, *, review: str | None = None) -> None:
        """The screen went on changing after the last action: this is how it ended up."""
        latest = self._latest
        if is_prompted(after) or self.pads.amend(after) or latest is None or not latest.placed:
            return
        if self.pads.is_key(latest.action, latest.before, after):  # Its field has grown only now.
            self.delete(latest.index)
            self.pads.touch(latest.action, latest.before, after, latest.review or review)
            return
        old = self.steps[latest.index]
        assert isinstance(old, ActionStep)
        review = latest.review or review
        step = old
        if old.snapshot and not latest.after.same_as(after):
            step = self._derived_again(latest, old, after)
        # An effect that has passed by now, such as a snackbar, is better than none.
        step = replace(old if old.expect and not step.expect and step.key == old.key else step, review=review)
        self._latest = replace(latest, after=after, review=review)
        if step != old:
            self._write(step, latest.index)
        elif step is not old:
            self.writer.tidy()
        self.note_messages([latest.after])

    @_locked
    def read_again(self, later: Screen) -> None:
        """Take a second reading of the last action's result, such as the screen on which the next step begins."""
        latest = self._latest
        if latest is None or latest.after.same_as(later) or is_prompted(later) or not (take := self._last_take()):
            return
        assert take.transition
        [masked] = self._masked(later)
        outcome = after_second_reading(replace(take.transition, outcome=take.outcome), masked)
        if outcome is None or messages_of(Transition(latest.before, later, between=[latest.after])):
            self.amend(later)
        else:
            self._revise_outcome(take, outcome, masked)

    @_locked
    def note_messages(self, between: Sequence[Screen]) -> None:
        """Add to the last action's outcome the messages that only these earlier readings of its result show."""
        latest = self._latest
        if latest and messages_of(Transition(latest.before, latest.after, between=between)):
            masked = self._masked(*(screen.with_pixels(None) for screen in between))
            if (take := self._last_take()) and take.transition and take.outcome is not None:
                outcome = with_messages(take.outcome, replace(take.transition, between=masked))
                self._revise_outcome(take, outcome, *masked)

    def seal(self) -> None:
        """What happens from now on has nothing to do with the last step."""
        self._latest = None
        self.pads.seal()

    def add(self, step: Step, screen: Screen | None = None) -> RecordedStep:
        """A written step, such as an assertion. Its texts are templates."""
        if self.registry.secrets.found_in(dump_step(step)):
            raise UsageError("that step holds a secret; write ${env:NAME} in its place")
        must_show = not (isinstance(step, steps.AssertNotVisible) or getattr(step, "gone", False))
        self._reach(getattr(step, "target", None), needed=must_show and not isinstance(step, ActionStep))
        if screen is not None:
            self.amend(screen)
        self._latest = None
        return self._write(step, self.position)

    def revise(self, index: int, step: Step) -> RecordedStep:
        """Put a changed step in the place of one that is there."""
        self._latest = None
        self.writer.splice(index, 1, [step])
        entry = RecordedStep(index, self.steps[index], tuple(_warnings(step)))
        self.emit(StepWritten(entry, revised=True))
        return entry

    def step(self, index: int) -> Step:
        if not 0 <= index < len(self.steps):
            raise UsageError(f"there is no step {index + 1}")
        return self.steps[index]

    def delete(self, index: int) -> Step:
        step = self.step(index)
        if len(self.steps) == 1:
            raise UsageError("a scenario needs at least one step")
        self.writer.splice(index, 1, [])
        self.position -= index < self.position
        self._latest = None
        self.emit(StepRemoved(index, step))
        return step

    def _only_moves_the_caret(self, action: actions.Action, before: Screen, after: Screen) -> bool:
        latest = self._latest
        if not (latest and latest.field and isinstance(action, actions.Tap | actions.DoubleTap | actions.LongPress)):
            return False
        field = field_at(before, action.point)
        now = counterpart(field, after) if field and field.focused else None
        return now is not None and now.focused and field is counterpart(latest.field, before) and bool(before.keyboard)

    def _masked(self, *screens: Screen) -> list[Screen]:
        for screen in screens:
            self.registry.look_at(screen)
        self._leaks.remove(self.writer)
        masked = {screen: self.registry.mask(screen) for screen in dict.fromkeys(screens)}
        return [masked[screen] for screen in screens]

    def _finished(self, intent: Intent, before: Screen, after: Screen, review: str | None, index: int) -> ActionStep:
        step = escape(intent.step)
        if isinstance(step, steps.Launch | steps.Stop | steps.OpenLink) and step.app == self.app:
            step = replace(step, app=None)
        if intent.needs_snapshot or not intent.checks_itself:
            effect = self._effect(Act(step.key, next(iter(intent.points), None)), before, after, index)
            step = replace(step, expect=step.expect if intent.checks_itself else effect, recording=effect.recording)
        step = self.registry.referring(step)
        snapshot = self._save(step, before, after, intent.points) if intent.needs_snapshot else None
        return replace(step, review=review, snapshot=snapshot)

    def _derived_again(self, latest: _Latest, old: ActionStep, after: Screen) -> ActionStep:
        before, typed, after = self._masked(latest.before, latest.typed or latest.before, after)
        if not isinstance(latest.action, actions.SetText):
            intent = intent_of(latest.action, before, after)
            return self._finished(intent, before, after, None, latest.index) if intent else old
        if latest.field and counterpart(latest.field, after):
            return old
        point = _point_on(latest.action.node, latest.before) if latest.action.node else None
        effect = self._effect(Act(old.key, point), typed, after, latest.index, latest.action.text)
        step = replace(old, expect=effect or None, recording=effect.recording)
        return replace(step, snapshot=self._save(step, before, after, (point,) if point else ()))

    def _effect(self, act: Act, before: Screen, after: Screen, index: int, typed: str = "") -> Effect:
        store, latest = self.writer.store, self._latest
        history = history_of(self.steps[:index], store, [typed] * bool(typed))
        effect = effect_of(act, before, replace(after, dictionary=self.dictionary), history)
        is_revised = latest is not None and latest.index == index and act.kind == self.steps[index].key
        earlier = getattr(self.steps[index], "snapshot", None) if is_revised else None
        return with_passed_messages(effect, store.outcome(earlier) if earlier else None)

    def _last_take(self) -> Snapshot | None:
        """The last action's snapshot, if it has an outcome that later readings may revise."""
        latest = self._latest
        step = self.steps[latest.index] if latest and latest.placed else None
        snapshot = self.writer.store.load(step.snapshot) if isinstance(step, ActionStep) and step.snapshot else None
        return snapshot if snapshot and snapshot.transition and snapshot.outcome is not None else None

    def _revise_outcome(self, snapshot: Snapshot, outcome: Outcome, *screens: Screen) -> None:
        assert self._latest
        index = self._latest.index
        if outcome != snapshot.outcome and isinstance(step := self.steps[index], ActionStep):
            self._leaks.note(*screens)
            new, snapshot = with_outcome(step, snapshot, outcome)
            reference = self.writer.store.branch(step.snapshot or "", outcome, snapshot.derived or (), title_of(new))
            self._write(replace(new, snapshot=reference), index)

    def _reach(self, target: Target | None, *, needed: bool) -> None:
        """A touch scrolls to its target by itself. An assertion does not, and nothing scrolls sideways unasked."""
        way, self._scrolled = self._scrolled, None
        if way and needed and target and target.drawn is None:
            self._write(steps.ScrollTo(target=anchor_for(target), direction=way), self.position)

    def _save(self, step: ActionStep, before: Screen, after: Screen, points: tuple[Point, ...]) -> str:
        self._leaks.note(before, after)
        outcome = step.recording.outcome if step.recording else None
        return self.writer.store.save(step.key, before, after, points, digests_of(step), outcome, title_of(step))

    def _write(self, step: Step, index: int, warnings: list[str] | None = None) -> RecordedStep:
        revised = index < self.position
        warnings = [*(warnings or []), *_warnings(step)]
        self.writer.splice(index, int(revised), [step])
        self.position += not revised
        entry = RecordedStep(index, self.steps[index], tuple(warnings))
        self.emit(StepWritten(entry, revised))
        return entry


def refuse_to_overwrite(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise UsageError(f"{path} exists; choose another name, or ask to overwrite it (--overwrite)")


def _warnings(step: Step) -> list[str]:
    if not isinstance(step, ActionStep):
        return []
    targets = list(step.targets.values())
    found = [f"weak target: {why}" for target in targets if (why := weakness(target))]
    if any(MASK in show(target) for target in targets):
        found.append("its target is named by masked text, which a replay will not see; give the control an id")
    if step.expect is not None and not step.expect:
        found.append("nothing was seen to change, so a replay cannot check this step; add an assertion after it")
    return found


def _point_on(field: Node, screen: Screen) -> Point:
    control = control_of(field, screen)
    box = shown_boxes(screen).get(field, field.bounds)
    if screen.keyboard and box.top < screen.keyboard.top < box.bottom:
        box = box._replace(bottom=screen.keyboard.top)
    return clear_point(control, box.centre, screen) if control else box.centre
