"""Touches and readings in, calls on the recorder out. It has no threads and no clock: all times come with its input."""

import math
from collections import deque
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

from replay.device import actions
from replay.evidence.effects.readings import is_navigation
from replay.evidence.touch import control_at
from replay.record.events import Notice
from replay.record.fields import field_at
from replay.record.live.pictures import shows
from replay.record.live.timeline import (
    ANSWER_SECONDS,
    OUTRUN,
    RESTLESS_SECONDS,
    TimedScreen,
    Timeline,
    TouchedScreen,
    has_answered,
)
from replay.record.live.touches import Touch, TouchReader, Unreplayable, presses_key
from replay.record.live.typing import Typing
from replay.record.live.unseen import LastStep, UnseenKeys
from replay.record.recorder import Recorder
from replay.record.touch.display import Display
from replay.record.touch.gestures import DOUBLE_TAP_GAP_SECONDS, double_tap
from replay.scenario.privacy.pads import is_secret_key
from replay.scenario.steps import ActionStep, Type
from replay.screen import Node, Point
from replay.screen.pixels import Pixels

# Another page after so much quiet, with no spinner to announce it, is not the doing of the last touch.
_QUIET_SECONDS = 3.0

_UNTOUCHED = (
    "The screen changed with no touch. Input from scrcpy, Android Studio or another mirroring tool never reaches the "
    "touchscreen: use a finger on the device, or record in a browser with `replay studio`."
)
_GAP = "the screen changed with no touch before this step, so a step may be missing"
_CUT_OFF = "the next touch came before this step's effect had been read, so check what it expects"
_UNPICTURED = "with no screenshot, nothing shows that a keyboard had not come up under the finger"
_LATE = "its events were held up on the way from the device, so it may be paired with the wrong screen"


@dataclass(frozen=True)
class UnreadTouch:
    """A step that is marked because a tree came too late for it, and what a replay needs to record it again."""

    step: ActionStep
    action: actions.Action
    picture: Pixels
    """What was under the finger. It is not masked, and is never stored."""


@dataclass
class _PendingAction:
    action: actions.Action
    before: TimedScreen
    doubt: str | None = None
    picture: Pixels | None = None
    may_be_key: bool = False
    written: bool = False


class Interpreter:
    def __init__(self, recorder: Recorder, display: Display, first: TimedScreen, *, gesture_navigation: bool) -> None:
        self.timeline = Timeline(first)
        self.ready = False
        self.paused = False
        """Touches are ignored, so that the tester can put the phone back after an undo."""
        self.unread: dict[int, UnreadTouch] = {}
        """The touches that a replay may record again, by the index of their steps."""
        self._recorder = recorder
        self._display = display
        self._reader = TouchReader(display, gesture_navigation)
        self._unseen = UnseenKeys(recorder, self.timeline, self._reader)
        self._touches: deque[Touch] = deque()
        self._current: _PendingAction | Typing | None = None
        self._since = first.began
        """When the last touch ended."""
        self._rest: TimedScreen | None = None
        """The screen at which things have come to rest since then."""
        self._rest_until = self._changed_at = first.began
        self._doubt_for_next: str | None = None

    @property
    def busy(self) -> bool:
        """Whether a touch has not been written yet."""
        return bool(self._touches) or (self._current is not None and self._rest is None)

    @property
    def toast(self) -> str:
        """The latest toast since the last touch."""
        latest = self.timeline.latest
        return latest.screen.toast if latest.toasted >= self._since else ""

    @property
    def _next_down(self) -> float:
        return self._touches[0].down if self._touches else math.inf

    @property
    def _open_typing(self) -> Typing | None:
        """The run of keys under way, unless the action key has ended it."""
        return self._current if isinstance(self._current, Typing) and not self._current.enter else None

    def add_touch(self, touch: Touch) -> None:
        if self.paused:
            self._since, self._rest, self._rest_until = touch.up, None, touch.up
            return
        if self._is_plainly_early(touch):
            self._recorder.emit(
                Notice("Too fast: wait for “ready” between touches. That step is marked for review.", "warning")
            )
        self._touches.append(touch)
        self.ready = False

    def advance(self, *, touching: bool) -> None:
        """Go as far as the readings so far allow."""
        while self._touches and self._can_be_judged(self._touches[0], touching=touching):
            self._take(self._touches.popleft())
        self.ready = not (self._touches or touching or self.paused) and self._settle()
        if not self._touches:
            self.timeline.trim(finger_down=touching)

    def finish(self) -> None:
        """Write whatever is under way now, marked if its effect has not been seen."""
        while self._touches:
            self._take(self._touches.popleft())
        latest = self.timeline.latest
        review = None if self._rest else "the recording ended before this step's effect had been read"
        self._close(self._rest or latest, latest.ended, review)
        self._current = None

    def go_on(self) -> None:
        """End a pause. Whatever became of the screen meanwhile was meant."""
        self.paused, self._rest, self._doubt_for_next = False, None, None

    def _can_be_judged(self, touch: Touch, *, touching: bool) -> bool:
        """Whether the touch can be recorded now: a later reading is in, and it cannot become half of a double tap."""
        if len(self._touches) > 1:
            return self.timeline.latest.began >= self._touches[1].up
        latest = self.timeline.latest
        may_double = touch.gesture.kind == "tap" and (touching or latest.ended < touch.up + DOUBLE_TAP_GAP_SECONDS[1])
        return latest.began >= touch.up and not may_double

    def _is_plainly_early(self, touch: Touch) -> bool:
        """Whether the touch surely came too soon. This is known at once, before the next reading gives the verdict."""
        last = self._touches[-1] if self._touches else None
        reading = self.timeline.before(touch.down)
        if touch.gesture.kind != "tap" or reading.began >= (last.up if last else self._since):
            return False
        if reading.screen.keyboard or isinstance(self._current, Typing) or self._is_on_pad(touch, reading):
            return False
        earlier = last.starts(self._display, reading.screen) if last else []
        if isinstance(self._current, _PendingAction) and isinstance(self._current.action, actions.Tap):
            earlier.append(self._current.action.point)
        may_be_typing = any(field_at(reading.screen, point) for point in earlier)
        return not may_be_typing and not (last and self._as_double_tap(last, touch, reading))

    def _as_double_tap(self, first: Touch, second: Touch, reading: TimedScreen) -> Touch | None:
        """The two touches as one double tap, or None.

        Android's slop is wide enough to span two controls, and those get a tap each. Two taps on a switch stay apart
        too.
        """
        if first.gesture.kind != "tap":
            return None
        both = double_tap(first.gesture, second.gesture, self._display.dp_per_unit(first.gesture.device))
        if both is None:
            return None
        one, other = (touch.starts(self._display, reading.screen)[0] for touch in (first, second))
        control = control_at(reading.screen, one)
        if reading.under(one) != reading.under(other) or (control and any(part.checkable for part in control.parts)):
            return None
        return replace(first, gesture=both, up=second.up)

    def _take(self, touch: Touch) -> None:
        pairing = self._pair(touch)
        self._notice_rotation(pairing.reading)
        if not self._take_keys(touch, pairing):
            unseen = None if self._is_on_pad(touch, pairing.reading) else self._take_unseen_keys(touch, pairing)
            touch = unseen or self._take_gesture(touch, pairing)
        self._since, self._rest, self._rest_until = touch.up, None, touch.up

    def _is_on_pad(self, touch: Touch, reading: TimedScreen) -> bool:
        """Whether the touch is a key of the app's PIN pad, which the recorder keeps secret however early it came."""
        point, privacy = self._point_of(touch), self._recorder.settings.privacy
        return touch.gesture.kind == "tap" and point is not None and is_secret_key(reading.screen, point, privacy)

    def _take_gesture(self, touch: Touch, pairing: TouchedScreen) -> Touch:
        """The touch that was taken, which may be this one and the next."""
        if self._touches and (both := self._as_double_tap(touch, self._touches[0], pairing.reading)):
            second = self._touches.popleft()
            # Only a reading after both taps shows what they led to.
            again = self._pair(both) if pairing.doubt else pairing
            if not again.doubt and again.reading.began < touch.up and self._as_double_tap(touch, second, again.reading):
                pairing = again
            touch = both
        self._take_action(touch, pairing)
        return touch

    def _pair(self, touch: Touch) -> TouchedScreen:
        times, next_reading = (touch.down, touch.up, self._since), partial(self._next_reading, touch.up)
        return self.timeline.pair(*times, self._point_of(touch), self._next_down, next_reading=next_reading)

    def _point_of(self, touch: Touch) -> Point | None:
        return next(iter(touch.starts(self._display, self.timeline.before(touch.down).screen)), None)

    def _next_reading(self, since: float) -> TimedScreen | None:
        touch, *later = self._touches
        next_down = later[0].down if later else math.inf
        pairing = self.timeline.pair(touch.down, touch.up, since, self._point_of(touch), next_down)
        return None if pairing.doubt or touch.late else pairing.reading

    def _take_keys(self, touch: Touch, pairing: TouchedScreen) -> bool:
        typing = self._open_typing or self._begin_typing(touch, pairing)
        if typing is None:
            return False
        screen = typing.newest(pairing.reading).screen
        keys = self._reader.keys(touch, screen)
        for key in keys:
            typing.press(key, touch, screen)
        return bool(keys)

    def _begin_typing(self, touch: Touch, pairing: TouchedScreen) -> Typing | None:
        """A new run of keys that begins with this touch; None if the touch is on no key."""
        current, reading = self._current, pairing.reading
        is_key = bool(self._reader.keys(touch, reading.screen))
        is_expected = self._follows_tap_on_field() or isinstance(current, Typing)
        is_sure = True
        # The keyboard may have opened or closed, or focus moved on, since the last reading.
        if current and self._rest is None and (pairing.doubt or (not is_key and self._follows_tap_on_field())):
            later = self._reading_with_keys(touch, pairing)
            reading, is_key = later or reading, bool(later) or (is_key and is_expected)
            is_sure = bool(later) and is_expected
        if not is_key:
            return None
        self._close(reading, touch.down, None if is_sure else _CUT_OFF)
        # What is in doubt about the touch or the key that led here is in doubt about the keys.
        doubt = (current.doubt if current and is_expected else None) or (None if is_sure else OUTRUN)
        self._current = Typing(
            self._recorder, self.timeline, reading, clean=reading is pairing.reading, doubt=self._with_gap(doubt)
        )
        return self._current

    def _reading_with_keys(self, touch: Touch, pairing: TouchedScreen) -> TimedScreen | None:
        """A later reading that has a key under the touch, unless the touch is what brought the keyboard up."""
        screen = pairing.reading.screen
        times = [max(self._since, pairing.reading.ended)]
        on_field = any(field_at(screen, point) for point in touch.starts(self._display, screen))
        if self._follows_tap_on_field() or not on_field:
            times.append(touch.up)
        readings = map(self.timeline.first_after, times)
        return next((reading for reading in readings if self._reader.keys(touch, reading.screen)), None)

    def _take_unseen_keys(self, touch: Touch, pairing: TouchedScreen) -> Touch | None:
        """The last of the touches, from this one on, that were written as typing."""
        found = self._unseen.find(touch, self._touches, pairing, self._last_step())
        if found is None:
            return None
        keys, field = found
        self._close_before(touch, pairing)
        for _ in keys[1:]:
            self._touches.popleft()
        field.write(len(keys))
        self.timeline.forget_pixels(touch.down, keys[-1].up)
        return keys[-1]

    def _last_step(self) -> LastStep:
        current = self._current
        if isinstance(current, _PendingAction):
            closed_keyboard = presses_key(current.action, current.before.screen)
        else:
            closed_keyboard = bool(current and current.enter and current.enter.kind == "action")
        return LastStep(
            tapped_field=self._tapped_field(),
            typed=isinstance(current, Typing),
            is_still_typing=self._open_typing is not None,
            closed_keyboard=closed_keyboard,
            has_settled=self._rest is not None,
        )

    def _tapped_field(self) -> Node | None:
        pending = self._current
        if not (isinstance(pending, _PendingAction) and isinstance(pending.action, actions.Tap)):
            return None
        return field_at(pending.before.screen, pending.action.point)

    def _follows_tap_on_field(self) -> bool:
        return self._tapped_field() is not None

    def _close_before(self, touch: Touch, pairing: TouchedScreen) -> tuple[TimedScreen, str | None]:
        """End the last step. Gives the reading that the touch was made on, and any doubt about that."""
        reading, doubt = pairing.reading, pairing.doubt
        if typing := self._open_typing:
            # Keys change little but their field, so the reading from before the last of them may still hold.
            point = next(iter(touch.starts(self._display, reading.screen)), None)
            times = touch.down, touch.up, self._since
            doubt = self.timeline.pair(*times, point, self._next_down, oldest=typing.began).doubt
            # With a keyboard that came up since, the old reading is not even the screen that was touched.
            newest = typing.newest(reading)
            doubt, reading = doubt if newest is reading else OUTRUN, newest
            self._close(reading, touch.down, None)
        elif self._rest and (doubt or not self._is_same_step(reading)):
            self._close(self._rest, touch.down, None)
        else:
            is_read = self._rest or (not doubt and self._has_answered(reading, pairing.held_until))
            self._close(reading, touch.down, None if is_read else _CUT_OFF)
        self._current = None
        return reading, doubt

    def _take_action(self, touch: Touch, pairing: TouchedScreen) -> None:
        reading, doubt = self._close_before(touch, pairing)
        try:
            action = self._reader.action(touch, reading.screen)
        except Unreplayable as reason:
            self._recorder.emit(Notice(f"Not recorded: {reason}.", "warning"))
            self._doubt_for_next = f"a gesture before this step was not recorded: {reason}"
            self._recorder.seal()
            return
        if doubt == OUTRUN and isinstance(action, actions.PressKey):
            doubt = "the key came before the screen had been read, so check what it expects"
        # On a tree that came late, two taps on two controls can pass for a double tap. No replay would tell.
        is_repeatable = not (touch.late or isinstance(action, actions.DoubleTap))
        picture = self.timeline.picture_before(touch.down) if is_repeatable else None
        doubt = _LATE if touch.late else doubt
        may_be_key = bool(doubt) and self._unseen.may_be_key(touch, reading)
        if self._unseen.is_unproven(touch, reading, self._next_down) and not self._is_on_pad(touch, reading):
            may_be_key, doubt = True, doubt or _UNPICTURED
        if may_be_key:
            self.timeline.forget_pixels(touch.down, touch.up)
        self._current = _PendingAction(action, reading, doubt, picture, may_be_key)

    def _close(self, after: TimedScreen, until: float, review: str | None) -> None:
        current = self._current
        if isinstance(current, Typing):
            current.finish(after, until, review=review if current.enter else None)
            if not current.written:
                self._doubt_for_next = self._doubt_for_next or current.doubt
        elif current and current.written:
            self._recorder.amend(after.since(current.before), review=review)
            index = self._recorder.position - 1
            if (known := self.unread.get(index)) and known.action is current.action:
                self.unread[index] = replace(known, step=cast(ActionStep, self._recorder.steps[index]))
        elif current:
            current.written = True
            screen = after.since(current.before)
            review = current.doubt or review or self._doubt_for_next
            entry = self._recorder.record(
                current.action, current.before.screen, screen, review=review, may_be_key=current.may_be_key
            )
            if entry:
                is_late = current.may_be_key or (review and getattr(entry.step, "review", None) == review)
                # A replay cannot bring back a step that may be missing before this one.
                is_late = is_late and not isinstance(entry.step, Type)  # A key of a pad is never sent again.
                if is_late and not self._doubt_for_next and current.picture and isinstance(entry.step, ActionStep):
                    self.unread[entry.index] = UnreadTouch(entry.step, current.action, current.picture)
                self._doubt_for_next = None
            elif current.doubt and not isinstance(current.action, actions.Swipe):
                self._doubt_for_next = current.doubt

    def _with_gap(self, review: str | None) -> str | None:
        gap, self._doubt_for_next = self._doubt_for_next, None
        return review or gap

    def _has_answered(self, reading: TimedScreen, held_until: float = 0.0) -> bool:
        """Whether the app has shown what it made of the last touch, or has had the time to."""
        if self._open_typing:
            return True
        current, before = self._current, None
        if current is not None:
            before = current.before if isinstance(current, _PendingAction) else self.timeline.before(self._since)
        if held_until and before and reading.screen.pixels and reading.spinners <= before.spinners:
            # On a canvas only the pixels answer. Two screenshots agree on them, so that is no passing ripple.
            point = next(iter(actions.points_of(current.action)), None) if isinstance(current, _PendingAction) else None
            if not shows(before.screen, reading.screen.pixels, point):
                return True
        return has_answered(before, reading, max(reading.began, held_until) - self._since)

    def _settle(self) -> bool:
        latest = self.timeline.latest
        if not self.timeline.is_still(self._since):
            if latest.began - self._rest_until < RESTLESS_SECONDS:
                return False
            if self._rest:
                return True
        if self._rest is None and not self._has_answered(latest):
            return False
        self._notice_rotation(latest)
        if self._rest and not self._is_same_step(latest):
            self._recorder.emit(Notice(_UNTOUCHED, "warning"))
            self._close(self._rest, self._rest.ended, None)
            self._recorder.seal()
            self._doubt_for_next = _GAP if self._recorder.position > 1 else None
            self._current, self._since = None, latest.began - ANSWER_SECONDS
        elif self._rest is None or self._rest.layout != latest.layout:
            if isinstance(self._current, Typing):
                self._current.pause(latest)
            else:
                self._close(latest, latest.ended, None)
            self._changed_at = latest.began
        self._rest = latest
        if self.timeline.is_still(self._since):
            self._rest_until = latest.began
        return True

    def _is_same_step(self, reading: TimedScreen) -> bool:
        """Whether the screen is still the outcome of the last touch."""
        rest = self._rest
        if rest is None or rest.spinners or not is_navigation(rest.screen, reading.screen):
            return True
        return rest.began - self._changed_at < _QUIET_SECONDS

    def _notice_rotation(self, reading: TimedScreen) -> None:
        """Record a `rotate` step if the screen turned while at rest. A turn right after a touch is the app's doing."""
        rest = self._rest
        if rest is None or rest.screen.rotation == reading.screen.rotation:
            return
        self._close(rest, rest.ended, None)
        self._current = _PendingAction(actions.Rotate(reading.screen.rotation), rest)
        self._close(reading, reading.ended, None)
        self._rest, self._changed_at = reading, reading.began
