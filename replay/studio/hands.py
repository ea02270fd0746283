"""Acting on the device for a person: read the screen, send the action once, read what came of it, and record that."""

from collections.abc import Sequence
from dataclasses import replace

from replay.base.errors import Conflict, Refusal, UnderKeyboard, UsageError
from replay.device import actions
from replay.evidence.describe import describe
from replay.evidence.locate import locate
from replay.record.fields import focused_field
from replay.record.live.timeline import Reading
from replay.record.recorder import Recorder
from replay.record.settling import read_settled
from replay.scenario.privacy.fields import is_card_number, is_secret_field
from replay.screen import Point, Screen
from replay.studio.frames import Frame
from replay.studio.mirror import Mirror

_MOVED = "the screen changed under the pointer, so nothing was sent"


class Hands:
    """Each method needs the mirror's turn. With no recorder it only acts. Each returns a warning, or nothing."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror
        self._last: Screen | None = None
        """Where the last recorded action seemed to end."""

    def act(
        self, recorder: Recorder | None, action: actions.Action, seen: Frame | None = None, points: Sequence[Point] = ()
    ) -> str:
        """`points` were chosen on the frame `seen`, and must still mean the same."""
        before = self._before(recorder)
        if seen and not all(_reading(before).under(point) == _reading(seen.live).under(point) for point in points):
            raise UsageError(_MOVED)
        if isinstance(action, actions.Tap) and before.keyboard and before.keyboard.holds(action.point) and recorder:
            raise UsageError("keys of the soft keyboard are not recorded; type into the box below the screen")
        after = self._send(action, before)
        if recorder is None:
            return ""
        entry = recorder.record(action, before, after)
        self._last = after
        return _doubt_about(before, points[0]) if entry and points and not isinstance(action, actions.Swipe) else ""

    def type(self, recorder: Recorder | None, seen: Frame, text: str, *, enter: bool, secret: bool) -> str:
        before = self._before(recorder)
        field, meant = focused_field(before), focused_field(seen.live)
        if field is None or meant is None:
            raise UsageError("no text field has the focus; click one first")
        if (field.resource_id, field.hint, field.bounds.left) != (meant.resource_id, meant.hint, meant.bounds.left):
            raise UsageError("the focus has moved to another field, so nothing was typed")
        if secret or is_card_number(text) or is_secret_field(field, before, self._mirror.settings.privacy):
            self._mirror.secrets.add(text)
        typed = self._send(actions.SetText(field, text), before)
        entered = self._send(actions.PressKey("enter"), typed) if enter else None
        if recorder is None:
            return ""
        secret |= self._mirror.secrets.found_in(text)
        entry = recorder.record_typing(field, text, before, typed, entered, secret=secret)
        self._last = entered or typed
        return "; ".join(entry.warnings)

    def catch_up(self, recorder: Recorder | None, now: Screen) -> None:
        """A slow app may have moved on to another page since the last action seemed to have ended."""
        last, self._last = self._last, None
        if recorder and last and now.fingerprint != last.fingerprint:
            expected = getattr(recorder.steps[recorder.position - 1], "expect", None)
            if (expected is not None and not expected) or not _reading(now).resembles(_reading(last)):
                recorder.amend(now)

    def let_go(self) -> None:
        """What the screen does from now on has nothing to do with the last step."""
        self._last = None

    def _before(self, recorder: Recorder | None) -> Screen:
        before = self._mirror.look()
        self.catch_up(recorder, before)
        return before

    def _send(self, action: actions.Action, before: Screen) -> Screen:
        self._mirror.perform(action)
        settings = self._mirror.settings
        return read_settled(self._mirror, replace(settings, privacy=replace(settings.privacy, keep="screens")), before)


def _reading(screen: Screen) -> Reading:
    return Reading(screen, 0.0, 0.0)


def _doubt_about(screen: Screen, point: Point) -> str:
    try:
        locate(describe(screen, *point), screen)
    except UnderKeyboard:
        return ""
    except Conflict as conflict:
        return f"A replay would refuse this step: {conflict.reason}"
    except Refusal as refusal:
        return f"A replay may not find this control: {refusal.reason}"
    return ""
