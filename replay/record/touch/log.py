"""Decode a saved log, working out from the log itself whatever no listing says."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from replay.record.touch import codes
from replay.record.touch.decoder import Decoder
from replay.record.touch.display import Display
from replay.record.touch.events import Event, parse_event
from replay.record.touch.gestures import LONG_PRESS_SECONDS, Gesture, double_tap
from replay.record.touch.listing import Axis, InputDevice, Raw, panels

# With nothing known of the display, distances are judged as on a common phone.
COMMON_PHONE = Display((1080, 2400), density=420)
_EMULATOR_SPAN, _EMULATOR_PRESSURE = 32768, 0x400
_LARGEST_PIXEL_SPAN = 4096
# Panels report past their range for the keys printed below old screens. Much further, and the listing is another's.
_OVERSHOOT = 1.25


class GestureLog:
    """The gestures of a log, in pixels if the display is given, and in the panel's own units if not."""

    def __init__(
        self,
        text: str,
        listing: list[InputDevice] | None = None,
        display: Display | None = None,
        density: int | None = None,
        long_press: float = LONG_PRESS_SECONDS,
    ) -> None:
        self.events = [event for line in text.splitlines() if (event := parse_event(line))]
        self._display = display
        self._density = density
        self._long_press = long_press
        by_path: defaultdict[str, list[Event]] = defaultdict(list)
        for event in self.events:
            by_path[event.device].append(event)
        self._devices = [self._device(path, events, listing or []) for path, events in by_path.items()]

    def gestures(self) -> Iterator[Gesture]:
        decoder = Decoder(self._devices, self._scale, self._long_press)
        found = [gesture for event in self.events if (gesture := decoder.feed(event))]
        waiting: Gesture | None = None
        for gesture in (*found, *decoder.finish()):
            if waiting and gesture.starts and (both := double_tap(waiting, gesture, self._scale(gesture.device))):
                waiting = both
                continue
            if waiting:
                yield waiting
            waiting = gesture
        if waiting:
            yield waiting

    def describe(self, gesture: Gesture) -> dict[str, object]:
        """The gesture as `replay gestures` prints it."""
        line: dict[str, object] = {"kind": gesture.kind}
        if gesture.kind == "key":
            line |= {"key": gesture.key, "text": gesture.text or None}
        else:
            line |= self._geometry(gesture)
        seconds = gesture.seconds
        line |= {"time": gesture.began, "seconds": None if seconds is None else round(seconds, 6)}
        line["device"] = gesture.device.path or None
        if not gesture.complete:
            line["complete"] = False
        return {name: value for name, value in line.items() if value is not None}

    def _geometry(self, gesture: Gesture) -> dict[str, object]:
        starts, ends = ([self._point(gesture, raw) for raw in raws] for raws in (gesture.starts, gesture.ends))
        line: dict[str, object] = {"x": starts[0][0], "y": starts[0][1]}
        if gesture.kind in ("swipe", "drag"):
            start, end = max(zip(starts, ends, strict=True), key=lambda pair: math.dist(*pair))
            line = {"x": start[0], "y": start[1], "to_x": end[0], "to_y": end[1]}
            line |= {"direction": direction(start, end), "held": gesture.held or None}
        if gesture.kind == "pinch":
            line["scale"] = round(gesture.scale, 3)
        line |= {"fingers": gesture.fingers, "points": starts if len(starts) > 1 else None}
        return line | {"units": "px" if self._display else "raw", "placed": None if gesture.placed else False}

    def _point(self, gesture: Gesture, raw: Raw) -> tuple[int, int]:
        return self._display.point(gesture.device, raw) if self._display else (int(raw[0]), int(raw[1]))

    def _scale(self, panel: InputDevice) -> tuple[float, float]:
        display = self._display or _likely_display(panel)
        # Phones are about as wide in dp whatever their resolution.
        likely = max(160, COMMON_PHONE.density * min(display.size) // min(COMMON_PHONE.size))
        return replace(display, density=self._density or likely).dp_per_unit(panel)

    def _device(self, path: str, events: list[Event], listing: list[InputDevice]) -> InputDevice:
        seen: defaultdict[int, list[int]] = defaultdict(list)
        for event in events:
            if event.type == codes.EV_ABS:
                seen[event.code].append(event.value)
        button = [event.value for event in events if event.type == codes.EV_KEY and event.code == codes.BTN_TOUCH]
        multi_touch = codes.MT_X in seen or codes.MT_Y in seen or codes.MT_TRACKING_ID in seen
        x, y = (codes.MT_X, codes.MT_Y) if multi_touch else (codes.ABS_X, codes.ABS_Y)
        reach = max(seen[x], default=0), max(seen[y], default=0)
        if not (multi_touch or button):
            return InputDevice(path=path)
        listed = _listed_panel(path, listing, multi_touch, reach)
        if listed is None:
            spans = self._likely_spans(reach, emulator=_EMULATOR_PRESSURE in seen[codes.MT_PRESSURE])
            listed = InputDevice(axes={x: Axis(0, spans[0] - 1), y: Axis(0, spans[1] - 1)})
        if not path or listed.path != path:
            listed = replace(listed, has_touch_button=codes.UP in button or not multi_touch)
        # The listing was taken at another time, so the log knows better how things stood at its start.
        values = {code: value for code, value in listed.values.items() if code != codes.MT_SLOT}
        if 0 in seen[codes.MT_PRESSURE] and any(seen[codes.MT_PRESSURE]) and _starts_lifted(events):
            values[codes.MT_PRESSURE] = 0
        axes = listed.axes | ({codes.MT_PRESSURE: Axis(0, 1)} if any(seen[codes.MT_PRESSURE]) else {})
        return replace(listed, path=path, axes=axes, values=values, touch_button_down=button[:1] == [codes.UP])

    def _likely_spans(self, reach: tuple[int, int], *, emulator: bool) -> tuple[int, int]:
        width, height = (self._display or COMMON_PHONE).size
        spans = [(width, height), (_LARGEST_PIXEL_SPAN,) * 2, (width * 10, height * 10), (_EMULATOR_SPAN,) * 2]
        if emulator:
            spans.reverse()
        fitting = (span for span in spans if reach[0] <= span[0] and reach[1] <= span[1])
        return next(fitting, (max(65536, reach[0] + 1), max(65536, reach[1] + 1)))


def direction(start: tuple[int, int], end: tuple[int, int]) -> Literal["up", "down", "left", "right"]:
    across, down = end[0] - start[0], end[1] - start[1]
    if abs(across) > abs(down):
        return "right" if across > 0 else "left"
    return "down" if down > 0 else "up"


def _listed_panel(
    path: str, listing: list[InputDevice], multi_touch: bool, reach: tuple[int, int]
) -> InputDevice | None:
    """The panel at this path. Where the log or the listing names no path, the likeliest that the positions fit."""
    candidates = [
        panel
        for panel in panels(listing)
        if panel.multi_touch == multi_touch
        and (panel.path == path or not (path and panel.path))
        and all(furthest <= axis.high * _OVERSHOOT for furthest, axis in zip(reach, panel.ranges, strict=True))
    ]
    return candidates[0] if candidates else None


def _starts_lifted(events: list[Event]) -> bool:
    first = next(event for event in events if event.type == codes.EV_ABS and event.code != codes.MT_SLOT)
    return first.code == codes.MT_TRACKING_ID


def _likely_display(panel: InputDevice) -> Display:
    across, down = (axis.span for axis in panel.ranges)
    if across == down:
        return COMMON_PHONE
    shrink = 1.0 if max(across, down) <= _LARGEST_PIXEL_SPAN else min(across, down) / min(COMMON_PHONE.size)
    return Display((max(1, round(across / shrink)), max(1, round(down / shrink))))
