"""Touches that may be keys of a keyboard which no reading saw. Their places would spell a secret, so none is kept."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from replay.evidence.system import is_keyboard
from replay.evidence.touch import node_at
from replay.record.fields import content, counterpart, field_at, fields_of, focused_field
from replay.record.live.timeline import TimedScreen, Timeline, TouchedScreen
from replay.record.live.touches import Touch, TouchReader
from replay.record.recorder import Recorder
from replay.screen import Node, Point, Screen

UNSEEN = (
    "these touches may have been keys of a keyboard that was not read in time, so their places are not kept; "
    "check the field and the text, and whether a step is missing"
)

# As shares of the screen's height, upright and on its side.
_TALLEST_KEYBOARD = 0.55, 0.75
# A card's security code, and a PIN for when the whole page came and went between two readings.
_FEWEST_KEYS_BESIDE_A_SECRET, _FEWEST_KEYS = 3, 4


@dataclass(frozen=True)
class LastStep:
    """What the step before a touch says of the keyboard."""

    tapped_field: Node | None
    typed: bool
    is_still_typing: bool
    closed_keyboard: bool
    """By Back or the action key, after which a field may keep its focus."""
    has_settled: bool


class UnseenField:
    """What the readings on either side of some touches say of the field that these may have typed into."""

    def __init__(self, recorder: Recorder, before: Screen, after: Screen, entered: Node | None) -> None:
        """`entered` is the field of `before` that the last touch was on, or typed into."""
        self._recorder = recorder
        self._before = before
        # Its screenshot may be of a moment among the keys, with one of them lit.
        self._after = after.with_pixels(None)
        known = [(entered, before), (focused_field(after), self._after)]
        fields = [(field, screen) for field, screen in known if field]
        secrets = [found for found in fields if recorder.registry.is_secret(*found)]
        self.is_secret = bool(secrets)
        self._field: Node | None
        self._field, self._screen = (secrets or fields)[0] if fields else (None, before)

    @property
    def fewest_keys(self) -> int:
        """How many touches between two readings may spell a secret, where no secret field is known to have focus."""
        is_secret = self._recorder.registry.is_secret
        screens = self._before, self._after
        is_near = any(is_secret(field, screen) for screen in screens for field in fields_of(screen))
        return _FEWEST_KEYS_BESIDE_A_SECRET if is_near else _FEWEST_KEYS

    def write(self, touches: int) -> None:
        now = counterpart(self._field, self._after) if self._field else None
        shown = content(now) if now else ""
        text, secret = shown or "•" * touches, self.is_secret or not shown
        self._recorder.record_typing(self._field, text, self._screen, self._screen, review=UNSEEN, secret=secret)


class UnseenKeys:
    def __init__(self, recorder: Recorder, timeline: Timeline, reader: TouchReader) -> None:
        self._recorder = recorder
        self._timeline = timeline
        self._reader = reader
        self._until = -math.inf
        """Until then, a keyboard that no reading saw may have been up."""

    def find(
        self, touch: Touch, following: Iterable[Touch], pairing: TouchedScreen, last: LastStep
    ) -> tuple[list[Touch], UnseenField] | None:
        """The touches, from this one on, that are taken for typing because they may spell a secret."""
        reader, screen, later = self._reader, pairing.reading.screen, self._timeline.first_after(touch.up)
        if reader.is_press(touch, screen):
            self._until = -math.inf
            return None
        tapped = counterpart(last.tapped_field, screen) if last.tapped_field else None
        is_on_keys = any(_is_on_keyboard_node(point, screen) for point in touch.starts(reader.display, screen))
        is_unproven = pairing.doubt or (tapped and not (last.has_settled or pairing.held_until))
        if not (is_on_keys or (is_unproven and not self._is_beside_keyboard(touch, last, screen, later.screen))):
            return None
        # Had a key come after the next reading, that reading would have seen the keyboard.
        until = later.ended if later.began >= touch.up else math.inf
        unread = [touch, *takewhile(lambda one: one.down < until and not reader.is_press(one, screen), following)]
        entered = focused_field(screen) if is_on_keys or last.typed else tapped
        field = UnseenField(self._recorder, screen, later.screen, entered)

        def is_in_reach(one: Touch) -> bool:
            # A floating keyboard can be anywhere.
            if field.is_secret and (tapped or is_on_keys):
                return True
            return any(_is_within_keyboard_reach(point, screen) for point in one.starts(reader.display, screen))

        is_open = field.is_secret and (is_on_keys or not last.closed_keyboard)
        is_likely = is_open or touch.down < self._until or sum(map(is_in_reach, unread)) >= field.fewest_keys
        if not (is_likely and (keys := list(takewhile(is_in_reach, unread)))):
            return None
        self._until = until
        return keys, field

    def may_be_key(self, touch: Touch, reading: TimedScreen) -> bool:
        """Whether a touch that may not have been made on this reading may be a key. Even one is part of a secret."""
        reader, screen = self._reader, reading.screen
        if reader.is_press(touch, screen):
            return False
        if touch.late:
            return True
        keyboards = [one for one in (screen, self._timeline.first_after(touch.up).screen) if one.keyboard]
        if keyboards and not any(reader.keys(touch, one) for one in keyboards):
            return False
        point = touch.starts(reader.display, screen)[0]
        return bool(reader.keys(touch, screen)) or not self._timeline.was_just_shown(reading, touch.down, point)

    def is_unproven(self, touch: Touch, reading: TimedScreen, next_down: float) -> bool:
        """Whether, with no screenshot, a keyboard may have opened by itself between the reading and the touch."""
        reader, screen, timeline = self._reader, reading.screen, self._timeline
        if reader.is_press(touch, screen) or timeline.picture_before(touch.down):
            return False
        point = touch.starts(reader.display, screen)[0]
        if timeline.was_just_shown(reading, touch.down, point):
            return False
        # Keyboards stay up between keys, so a reading that lies between this touch and the next would show one.
        witness = timeline.first_after(touch.down)
        if not (witness.screen.keyboard or (touch.down <= witness.began and witness.ended <= next_down)):
            return _is_within_keyboard_reach(point, screen) and not screen.keyboard
        field, focused = field_at(screen, point), focused_field(witness.screen)
        opened_it = field and focused and counterpart(field, witness.screen) is focused
        return bool(reader.keys(touch, witness.screen)) and not opened_it

    def _is_beside_keyboard(self, touch: Touch, last: LastStep, *screens: Screen) -> bool:
        return last.is_still_typing or any(one.keyboard and not self._reader.keys(touch, one) for one in screens)


def _is_within_keyboard_reach(point: Point, screen: Screen) -> bool:
    width, height = screen.size
    return point[1] >= height * (1 - _TALLEST_KEYBOARD[width > height])


def _is_on_keyboard_node(point: Point, screen: Screen) -> bool:
    node = node_at(screen, point)
    return node is not None and is_keyboard(node, screen)
