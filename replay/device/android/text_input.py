"""Text entry, by the accessibility action or by key events. The text reaches no clipboard, shell, log or error."""

import string
import time
from contextlib import suppress
from itertools import count

from replay.base.deadline import Deadline
from replay.base.errors import DeliveryUnknown, Unverified, UsageError
from replay.device.actions import SetText, Tap
from replay.device.android.automator.client import Automator, NoSuchObject
from replay.device.android.automator.selectors import Selector, address, focused_address, is_like, lookalikes
from replay.device.android.reader import Reader
from replay.device.android.touch import TouchInput, pause
from replay.device.failures import NotSent, at_most_once
from replay.screen import Node, Point

FOCUS_SECONDS = 3.0
FEWEST_READINGS = 3
_SECONDS_A_KEY = 0.2
# A code box passes the focus on a frame or two after it gets its digit.
_KEY_GAP = 0.04
_LONGEST_CODE = 16
# A field with an id of its own is asked this long for the focus before the tree is read to see where it went.
_QUICK_FOCUS_SECONDS = 0.5

# Android's virtual keyboard has the US layout: each key's code, with its plain and its shifted character.
_SHIFT = 1
_KEYS = {7 + digit: str(digit) + shifted for digit, shifted in enumerate(")!@#$%^&*(")}
_KEYS |= {29 + number: letter + letter.upper() for number, letter in enumerate(string.ascii_lowercase)}
_KEYS |= {55: ",<", 56: ".>", 61: "\t", 62: " ", 66: "\n", 67: "\b", 68: "`~", 69: "-_", 70: "=+", 71: "[{", 72: "]}"}
_KEYS |= {73: "\\|", 74: ";:", 75: "'\"", 76: "/?"}
_STROKES = {character: (code, _SHIFT * shifted) for code, key in _KEYS.items() for shifted, character in enumerate(key)}


class TextInput:
    def __init__(self, automator: Automator, touch: TouchInput, reader: Reader) -> None:
        self._automator = automator
        self._touch = touch
        self._reader = reader

    def perform(self, action: SetText) -> None:
        if action.node is None:
            self._press_keys(action.text)
        elif action.node.focused:
            self._set(action.node, action.text)
        else:
            self._focus_and_set(action.node, action.point or action.node.bounds.centre, action.text)

    def _press_keys(self, text: str) -> None:
        gap = [pause(_KEY_GAP)] if len(text) <= _LONGEST_CODE else []
        strokes = [call for stroke in strokes_for(text) for call in (("pressKeyCode", *stroke), *gap)]
        self._touch.send(*strokes, lasting=len(text) * _SECONDS_A_KEY)

    def _focus_and_set(self, field: Node, point: Point, text: str) -> None:
        # Flutter drops text, and still reports success, until its field has the focus. A key must go there too.
        doubt = None
        try:
            self._touch.perform(Tap(point))
        except DeliveryUnknown as unknown:
            doubt = unknown  # The focus will show whether the tap arrived.
        unique = bool(field.resource_id) and len(lookalikes(field)) == 1
        if unique and not field.web and self._set_once_focused(field, text):
            return None
        deadline = Deadline(FOCUS_SECONDS)
        for readings in count(1):
            # The tap is never repeated: once it is out, a lost connection leads only back to this reading.
            screen = self._reader.read(pixels=False).screen
            now = next((node for node in screen.nodes if is_now(field, node)), None)
            late = deadline.passed and readings >= FEWEST_READINGS
            if now is None and unique and late and not doubt:  # Some web views never report the focus.
                now = next((node for node in screen.nodes if is_like(field, node)), None)
            with suppress(NotSent):
                if now:
                    return self._set(now, text)
            if late:
                break
            time.sleep(0.02)
        raise doubt or Unverified("the field did not take the focus when tapped, so nothing was typed")

    def _set_once_focused(self, field: Node, text: str) -> bool:
        """Set the text as soon as the field has the focus; False if it was not set in time.

        Until then the selector matches nothing, so each try does nothing.
        """
        deadline = Deadline(_QUICK_FOCUS_SECONDS)
        while not deadline.passed:
            try:
                self._send(field, focused_address(field), text)
            except NoSuchObject:
                time.sleep(0.02)
            except NotSent:
                break
            else:
                return True
        return False

    def _set(self, field: Node, text: str) -> None:
        if field.web:
            return self._reader.pages.set_text(field, text)
        try:
            self._send(field, address(field), text)
        except NoSuchObject:
            raise Unverified("the field left the screen, so nothing was typed") from None

    def _send(self, field: Node, selector: Selector, text: str) -> None:
        try:
            with at_most_once():
                _, taken = self._automator.call(("clearLastToast",), ("setText", selector, text))
        except DeliveryUnknown:
            if self._is_untouched(field, text):
                raise NotSent("the text was lost on its way") from None
            raise
        if not taken:
            raise Unverified("the control does not accept text")

    def _is_untouched(self, field: Node, text: str) -> bool:
        """Whether the field is as it was, and the app shows nothing that may be its answer to the text."""
        self._automator.end()
        screen = self._reader.read(pixels=False).screen
        now = next((node for node in screen.nodes if node.focused and is_like(field, node)), None)
        same = now is not None and now.text == field.text and set(_labels(now.root)) <= set(_labels(field.root))
        return same and not screen.toast and text != field.text


def strokes_for(text: str) -> list[tuple[int, int]]:
    """The key code and the modifiers of each character."""
    if not _STROKES.keys() >= set(text):
        raise UsageError("key events can type only ASCII text; name the field, which takes any text")
    return [_STROKES[character] for character in text]


def is_now(field: Node, node: Node) -> bool:
    """Whether this node of a later reading is the tapped field, focused. The keyboard may have moved everything."""
    if not (node.focused and is_like(field, node) and node.password == field.password):
        return False
    former = next((twin for twin in lookalikes(field) if twin.focused), None)
    if former is None or _path(node) == _path(field):
        return True
    # Until the tap takes effect, the field that had the focus still has it.
    return _labels(node) == _labels(field) != _labels(former) or node.bounds == field.bounds


def _path(node: Node) -> list[int]:
    return [node.index, *(ancestor.index for ancestor in node.ancestors())]


def _labels(field: Node) -> list[tuple[str, str, str]]:
    # Compose keeps a field's label in a child.
    return [(node.text, node.hint, node.desc) for node in field.walk()]
