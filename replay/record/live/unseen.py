"""Touches that may be keys of a keyboard which no reading saw. Their places would spell a secret, so none is kept."""

from replay.evidence.system import is_keyboard
from replay.evidence.touch import node_at
from replay.record.fields import content, counterpart, fields_of, focused_field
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


def is_within_keyboard_reach(point: Point, screen: Screen) -> bool:
    width, height = screen.size
    return point[1] >= height * (1 - _TALLEST_KEYBOARD[width > height])


def is_on_keyboard_node(point: Point, screen: Screen) -> bool:
    node = node_at(screen, point)
    return node is not None and is_keyboard(node, screen)


class UnseenKeys:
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
    def fewest(self) -> int:
        """So many touches between two readings may spell a secret, though no secret field is known to have focus."""
        is_secret = self._recorder.registry.is_secret
        screens = self._before, self._after
        is_near = any(is_secret(field, screen) for screen in screens for field in fields_of(screen))
        return _FEWEST_KEYS_BESIDE_A_SECRET if is_near else _FEWEST_KEYS

    def write(self, touches: int) -> None:
        now = counterpart(self._field, self._after) if self._field else None
        shown = content(now) if now else ""
        text, secret = shown or "•" * touches, self.is_secret or not shown
        self._recorder.record_typing(self._field, text, self._screen, self._screen, review=UNSEEN, secret=secret)
