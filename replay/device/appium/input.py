"""Touches as WebDriver actions, keys, and text for a field."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count

from replay.base.deadline import Deadline
from replay.base.errors import DeliveryUnknown, Unverified, UsageError
from replay.device.actions import DoubleTap, Drag, Input, LongPress, Pinch, PressKey, SetText, Swipe, Tap, Touch
from replay.device.android.text_input import FEWEST_READINGS, FOCUS_SECONDS, is_now, strokes_for
from replay.device.android.touch import TAP_MS, key_code, pinch_points
from replay.device.appium.failures import Refused
from replay.device.appium.reader import Reader
from replay.device.appium.session import Session
from replay.device.failures import NoAnswer, NotSent, at_most_once
from replay.screen import Node, Point

_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
# Appium does not tell the phone's long-press timeout. This outlasts Android's short and medium ones, 0.4 s and 1 s.
_HOLD_MS = 1100
_DOUBLE_TAP_GAP_MS = 80
_FLING_MS, _GLIDE_MS = 60, 250
# Android measures velocity over the last 100 ms.
_REST_MS = 150

Stroke = list[dict[str, object]]


class SessionInput:
    def __init__(self, session: Session, reader: Reader) -> None:
        self._session = session
        self._reader = reader

    def perform(self, action: Input) -> None:
        """Send the action. Raises NotSent only if no part of it was sent."""
        match action:
            case PressKey(key):
                self._press([(key_code(key), 0)])
            case SetText(None, text):
                self._press(strokes_for(text))
            case SetText(Node() as field, text, point):
                self._type(field, text, point or field.bounds.centre)
            case Tap() | DoubleTap() | LongPress() | Swipe() | Drag() | Pinch():
                self._touch(action)

    def _touch(self, touch: Touch) -> None:
        fingers = [
            {"type": "pointer", "id": f"finger{number}", "parameters": {"pointerType": "touch"}, "actions": stroke}
            for number, stroke in enumerate(strokes_of(touch))
        ]
        lasting = (touch.seconds or 0) if isinstance(touch, LongPress) else 0
        self._inject(partial(self._session.call, "POST", "/actions", {"actions": fingers}, lasting=lasting))

    def _press(self, strokes: list[tuple[int, int]]) -> None:
        for number, (code, meta) in enumerate(strokes):
            send = partial(self._inject, partial(self._session.mobile, "pressKey", keycode=code, metastate=meta))
            self._session.insist(send) if number else send()

    def _inject(self, send: Callable[[], object]) -> None:
        try:
            with at_most_once():
                send()
        except Refused as refusal:
            if refusal.code == "invalid element state":
                # Android also says this of input that closed the window which received it.
                raise DeliveryUnknown("Android did not confirm the input") from None
            raise

    def _type(self, field: Node, text: str, point: Point) -> None:
        if text.endswith("\\n"):
            raise UsageError("Appium cannot type a text that ends in a backslash and an n: it would press Enter")
        doubt = None
        if not field.focused:
            try:
                self._touch(Tap(point))
            except DeliveryUnknown as unknown:
                doubt = unknown  # The focus will show whether the tap arrived.
        deadline, roots = Deadline(FOCUS_SECONDS), [field.root] if field.focused else []
        for readings in count():
            now = next((node for root in roots for node in root.walk() if _is_it(field, node)), None)
            with suppress(NotSent):
                if now and self._set(now, text):
                    return
            if deadline.passed and readings >= FEWEST_READINGS:
                raise doubt or Unverified("the field did not take the focus when tapped, so nothing was typed")
            time.sleep(0.02 * bool(readings))
            roots = self._session.insist(self._reader.source).roots

    def _set(self, field: Node, text: str) -> bool:
        """Set the field's text.

        False, with nothing sent, if it has moved since it was read, as when a keyboard opens.
        """
        session = self._session
        query = {"using": "xpath", "value": _xpath(field)}
        found = session.insist(lambda: session.call("POST", "/elements", query))
        if len(found) != 1:
            return False
        element = found[0][_ELEMENT]

        def send() -> None:
            try:
                if text:
                    session.mobile("replaceElementValue", elementId=element, text=text)
                else:
                    session.call("POST", "/element/$id/clear", {"id": element})
            except NoAnswer as failure:  # The server's own words may repeat the text.
                raise type(failure)("the server did not confirm the text") from None

        try:
            with at_most_once():
                send()
        except Refused as refusal:
            if refusal.code in ("stale element reference", "no such element"):
                return False
            if refusal.code == "invalid element state":
                raise Unverified("the control does not accept text") from None
            raise Refused(f"{session.name} refused the text: {refusal.code}") from None
        return True


def _is_it(field: Node, node: Node) -> bool:
    return node is field or is_now(field, node)


def _xpath(field: Node) -> str:
    """An XPath that matches the field only while it has the focus and lies where it was read."""
    kind = f"[@class='{field.class_name}']" if field.class_name and "'" not in field.class_name else ""
    return "//*[@focused='true'][@bounds='[{},{}][{},{}]']{}".format(*field.bounds, kind)


def strokes_of(touch: Touch) -> list[Stroke]:
    """What each finger does."""
    match touch:
        case Tap(point):
            return [_stroke(point, _pause(TAP_MS))]
        case DoubleTap(point):
            return [[*_stroke(point, _pause(TAP_MS)), _pause(_DOUBLE_TAP_GAP_MS), *_stroke(point, _pause(TAP_MS))]]
        case LongPress(point, seconds):
            return [_stroke(point, _pause(round(seconds * 1000) if seconds else _HOLD_MS))]
        case Swipe(start, end, fling=True):
            return [_stroke(start, _move(end, _FLING_MS))]
        case Swipe(start, end):
            # A move to the same place sends events, which a pause does not.
            return [_stroke(start, _move(end, _GLIDE_MS), _move(end, _REST_MS))]
        case Drag(start, end):
            return [_stroke(start, _pause(_HOLD_MS), _move(end, _GLIDE_MS), _move(end, _REST_MS))]
        case Pinch():
            first, second, first_end, second_end = pinch_points(touch)
            return [_stroke(first, _move(first_end, _GLIDE_MS)), _stroke(second, _move(second_end, _GLIDE_MS))]


def _stroke(start: Point, *while_down: dict[str, object]) -> Stroke:
    return [_move(start, 0), {"type": "pointerDown", "button": 0}, *while_down, {"type": "pointerUp", "button": 0}]


def _move(to: Point, milliseconds: int) -> dict[str, object]:
    return {"type": "pointerMove", "duration": milliseconds, "origin": "viewport", "x": int(to[0]), "y": int(to[1])}


def _pause(milliseconds: int) -> dict[str, object]:
    return {"type": "pause", "duration": milliseconds}
