"""Turn an action and the screens before and after it into a step on disk. Nothing here touches a device."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

from replay.device import actions
from replay.evidence.controls import control_of, shown_boxes
from replay.evidence.effects.effect import Act, Effect, Transition
from replay.evidence.effects.outcome import Outcome
from replay.evidence.risk import is_command
from replay.evidence.selectors.describe import describe
from replay.evidence.selectors.target import Target
from replay.evidence.selectors.weakness import own_refusal
from replay.evidence.touch import clear_point
from replay.record.events import RecordedStep
from replay.record.fields import counterpart, field_at
from replay.record.intents import Intent, conflict_at, intent_of
from replay.record.outcomes.effects import (
    after_second_reading,
    is_prompted,
    messages_of,
    with_messages,
)
from replay.record.privacy.pin_pad import PadRecorder
from replay.record.recorded import UNPLACED, WHY_UNPLACED, LastAction, RecordedScenario, locked
from replay.record.scrolls import anchor_for, scroll_of
from replay.scenario import steps
from replay.scenario.privacy.fields import is_card_number
from replay.scenario.snapshots.authorship import title_of, with_outcome
from replay.scenario.snapshots.store import Snapshot
from replay.scenario.steps import ActionStep, Step
from replay.scenario.variables import ENVIRONMENT, escape, names_in
from replay.scenario.write import dump_step
from replay.screen import Node, Point, Screen

LaunchMode = Literal["keep", "restart", "clear"]


class Recorder(RecordedScenario):
    """Takes screens as they were read, and masks them itself. Use it from one thread at a time."""

    @cached_property
    def pads(self) -> PadRecorder:
        return PadRecorder(self, self.record_again)

    @locked
    def record(
        self,
        action: actions.Action,
        before: Screen,
        after: Screen,
        *,
        review: str | None = None,
        may_be_key: bool = False,
    ) -> RecordedStep | None:
        """The step for the action. None for a scroll, or a touch on a prompt that replays close by themselves.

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
            self._latest = LastAction(unplaced.index, action, before, after, review, field, placed=False)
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
        is_idle = step.expect == Effect() and not any(target.drawn for target in step.targets.values())
        if is_idle and intent.points and (conflict := conflict_at(before, intent.points[0])):
            # With this snapshot, a replay would take the cover for the control's own look, and check nothing.
            entry = self._write(replace(step, expect=None, snapshot=None, review=conflict), index)
            self._latest = None
            self.writer.tidy()
            return entry
        entry = self._write(step, index)
        self._latest = LastAction(index, action, before, after, step.review, field if intent.points else None)
        return entry

    @locked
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
        """The step for a field of `before` that came to hold the text.

        It replaces a step that only touched or typed into that field. `entered` is the screen after the action key,
        labelled `key_label`, if that was pressed. Where `text` is only bullets, `keys` is the best guess at what they
        hide.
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
        target = describe(masked_before, *point) if point else None
        into, review = escape(target), review or _doubt_about(target)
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
        self._latest = LastAction(index, action, before, entered or typed, review, None if submitted else field, kept)
        return entry

    @locked
    def record_again(self, index: int, action: actions.Action, before: Screen, after: Screen) -> None:
        """Replace a step that was made from poorer screens. If these screens show no effect, it stays as it is."""
        if self.pads.is_key(action, before, after):
            self.revise(index, replace(UNPLACED, review=WHY_UNPLACED))
            return
        masked_before, masked_after = self._masked(before, after)
        intent = intent_of(action, masked_before, masked_after)
        if intent is None or (isinstance(action, actions.Swipe) and scroll_of(action, before, after)):
            return
        step = self._finished(intent, masked_before, masked_after, None, index)
        if step.expect != Effect():
            self.revise(index, step)
        self.writer.tidy()

    @locked
    def amend(self, after: Screen, *, review: str | None = None) -> None:
        """Revise the last step with `after`, since the screen went on changing after its action."""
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

    @locked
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

    @locked
    def note_messages(self, between: Sequence[Screen]) -> None:
        """Add to the last action's outcome the messages that only these earlier readings of its result show."""
        latest = self._latest
        if latest and messages_of(Transition(latest.before, latest.after, between=between)):
            masked = self._masked(*(screen.with_pixels(None) for screen in between))
            if (take := self._last_take()) and take.transition and take.outcome is not None:
                outcome = with_messages(take.outcome, replace(take.transition, between=masked))
                self._revise_outcome(take, outcome, *masked)

    def seal(self) -> None:
        """Stop revising the last step: what happens from now on has nothing to do with it."""
        self._latest = None
        self.pads.seal()

    def add(self, step: Step, screen: Screen | None = None) -> RecordedStep:
        """Add a written step, such as an assertion. Its texts are templates."""
        self.require_no_secret(dump_step(step))
        must_show = not (isinstance(step, steps.AssertNotVisible) or getattr(step, "gone", False))
        self._reach(getattr(step, "target", None), needed=must_show and not isinstance(step, ActionStep))
        if screen is not None:
            self.amend(screen)
        self._latest = None
        return self._write(step, self.position)

    def _only_moves_the_caret(self, action: actions.Action, before: Screen, after: Screen) -> bool:
        latest = self._latest
        if not (latest and latest.field and isinstance(action, actions.Tap | actions.DoubleTap | actions.LongPress)):
            return False
        field = field_at(before, action.point)
        now = counterpart(field, after) if field and field.focused else None
        return now is not None and now.focused and field is counterpart(latest.field, before) and bool(before.keyboard)

    def _finished(self, intent: Intent, before: Screen, after: Screen, review: str | None, index: int) -> ActionStep:
        step = escape(intent.step)
        if isinstance(step, steps.Launch | steps.Stop | steps.OpenLink) and step.app == self.app:
            step = replace(step, app=None)
        if intent.needs_snapshot or not intent.checks_itself:
            effect = self._effect(Act(step.key, next(iter(intent.points), None)), before, after, index)
            step = replace(step, expect=step.expect if intent.checks_itself else effect, recording=effect.recording)
        step = self.registry.referring(step)
        snapshot = self._save(step, before, after, intent.points) if intent.needs_snapshot else None
        return replace(step, review=review or _doubt_about(*intent.step.targets.values()), snapshot=snapshot)

    def _derived_again(self, latest: LastAction, old: ActionStep, after: Screen) -> ActionStep:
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
        """Write a `scroll_to` for the tester's last scroll, if it is `needed`.

        It is needed before an assertion, and after a sideways scroll. Otherwise a replayed touch scrolls to its target
        by itself.
        """
        way, self._scrolled = self._scrolled, None
        if way and needed and target and target.drawn is None:
            self._write(steps.ScrollTo(target=anchor_for(target), direction=way), self.position)


def _doubt_about(*targets: Target | None) -> str | None:
    """The reason to mark a step whose target is not found on its own screen. `replay check` searches for those."""
    is_lost = any(own_refusal(target) for target in targets if target)
    return "its target is not found again on the screen that it was recorded on" if is_lost else None


def _point_on(field: Node, screen: Screen) -> Point:
    control = control_of(field, screen)
    box = shown_boxes(screen).get(field, field.bounds)
    if screen.keyboard and box.top < screen.keyboard.top < box.bottom:
        box = box._replace(bottom=screen.keyboard.top)
    return clear_point(control, box.centre, screen) if control else box.centre
