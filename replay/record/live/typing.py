"""A run of keys, which becomes a `type` step with the text that the field ends up holding."""

import re

from replay.device.actions import PressKey
from replay.record.fields import content, counterpart, fields_of, focused_field
from replay.record.live.keys import UNKNOWN, Key
from replay.record.live.timeline import TimedScreen, Timeline
from replay.record.live.touches import Touch
from replay.record.recorder import Recorder
from replay.screen import Node, Screen

_UNREAD = "the field was left before its final text could be read, so check the text"
_NO_FIELD = "no field had focus, so the text was worked out from the keys; check it"
# A card number in a field that does not say so is known only once it is whole, and must not be written before.
_START_OF_CARD = re.compile(r"[2-6][\d -]{2,}")


class Typing:
    def __init__(
        self, recorder: Recorder, timeline: Timeline, before: TimedScreen, *, clean: bool, doubt: str | None
    ) -> None:
        """Unless it is `clean`, the first reading may already show some of the keys. A `doubt` marks every step."""
        self.enter: Key | None = None
        self.doubt = doubt
        self.written = False
        self.began = before.began
        self._first = before
        self._recorder = recorder
        self._timeline = timeline
        self._before = before.screen
        self._clean = clean
        self._field = focused_field(self._before)
        self._start = content(self._field) if self._field and clean else ""
        self._seen = ""
        self._keys = ""
        self._focused = {self._field}
        self._last_key = before.began
        self._enter_time = 0.0
        self._unwritten = False

    def newest(self, reading: TimedScreen) -> TimedScreen:
        """The reading, or the run's first if that is newer. One from before the keyboard came up knows no keys."""
        return self._first if reading.began < self.began else reading

    def press(self, key: Key, touch: Touch, screen: Screen) -> None:
        if focused := focused_field(screen):
            self._focused.add(counterpart(focused, self._before))
        self._glance(screen)
        self._unwritten = True
        if key.kind in ("action", "corner"):
            self.enter, self._enter_time = key, touch.down
            return
        self._last_key = touch.up
        if key.kind == "erase":
            self._start, self._keys = (self._start, self._keys[:-1]) if self._keys else (self._start[:-1], "")
        elif key.kind == "character":
            self._keys += key.text

    def pause(self, reading: TimedScreen) -> None:
        """Write the text so far, unless it may begin a card number. The screen rests, and more keys may follow."""
        field = focused_field(reading.screen)
        if self.enter or not (field and _START_OF_CARD.fullmatch(content(field))):
            self.finish(reading, reading.ended)

    def finish(self, after: TimedScreen, until: float, *, review: str | None = None) -> None:
        """Write what has been typed. Something else was touched at `until`, and `after` is the screen before that."""
        if not self._unwritten:
            self._recorder.amend(after.since(self._first), review=review)
            return
        self._unwritten, review = False, review or self.doubt
        typed = self.newest(self._timeline.before(self._enter_time if self.enter else until))
        self._glance(typed.screen)
        is_final = typed.began >= self._last_key
        if not is_final and self._shows_final_text(later := self._timeline.first_after(self._last_key)):
            typed, is_final = later, True
        entered = after.since(self._first) if self._was_entered(typed.screen, after.screen) else None
        if self.enter and entered is None:
            typed, self.enter = after, None
        changes = self._changes(typed.screen, is_final=is_final, entered=entered is not None)
        for number, (field, text, doubt) in enumerate(changes, 1):
            self._recorder.record_typing(
                field,
                text,
                self._before,
                typed.since(self._first),
                entered if number == len(changes) else None,
                review=doubt or review,
                keys=self._keys if len(changes) == 1 else "",
                key_label=self.enter.label if self.enter else "",
            )
        if not changes and entered:
            self._recorder.record(PressKey("enter"), typed.screen, entered, review=review)
        elif not changes and self._before.keyboard and not after.screen.keyboard:
            self._recorder.record(PressKey("back"), self._before, after.screen, review=review)
        self.written |= bool(changes)
        self._before, self._clean = typed.screen, True
        self._field = focused_field(self._before)
        self._focused = {self._field}

    def _glance(self, screen: Screen) -> None:
        if self._field and (now := counterpart(self._field, screen)) and content(now):
            self._seen = content(now)

    @property
    def _spelled(self) -> str:
        return self._start + self._keys

    def _shows_final_text(self, reading: TimedScreen) -> bool:
        """Whether the field holds as much as the keys put in. Then a reading from after the next touch will do."""
        now = counterpart(self._field, reading.screen) if self._field else None
        return now is not None and bool(content(now)) and len(content(now)) == len(self._spelled)

    def _was_entered(self, typed: Screen, after: Screen) -> bool:
        if self.enter is None:
            return False
        was = focused_field(typed)
        now = counterpart(was, after) if was else None
        if was is None or now is None or not now.focused or not after.keyboard:
            return True
        is_new_line = content(now).count("\n") > content(was).count("\n")
        return self.enter.kind == "action" and not is_new_line

    def _changes(self, typed: Screen, *, is_final: bool, entered: bool) -> list[tuple[Node | None, str, str | None]]:
        """Each field that was typed into, with its text and any doubt about that. The one with focus comes last."""
        if self._field is None and focused_field(typed) is None:
            return [(None, self._keys.replace(UNKNOWN, "?"), _NO_FIELD)] if self._keys else []
        if self._field and not (is_final and counterpart(self._field, typed)):
            text = self._seen if UNKNOWN in self._spelled and self._seen else self._spelled.replace(UNKNOWN, "?")
            is_secret = self._recorder.registry.is_secret(self._field, self._before)
            if is_secret:  # A replay takes it from a variable, so only its length is wanted.
                text = "•" * max(len(self._spelled), len(self._seen))
            return [(self._field, text, None if is_secret else _UNREAD)] if text else []
        changes: list[tuple[Node | None, str, str | None]] = []
        for now in sorted(fields_of(typed), key=lambda node: node.focused):
            was = counterpart(now, self._before)
            # The boxes of a code pass focus on too fast for every one to be seen with it.
            if was is None or not (was in self._focused or now.focused or len(content(now)) == 1):
                continue
            again = was is self._field and bool(self._keys) and (not self._clean or (entered and self.written))
            if content(now) != content(was) or again:
                changes.append((was, content(now), None))
        return changes
