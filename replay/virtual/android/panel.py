"""The kernel's input devices, and their events as getevent prints them."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from replay.virtual.android.config import Config
from replay.virtual.profiles import Profile
from replay.virtual.ui.view import Point

CODES = {
    "SYN_REPORT": (0, 0x00),
    "SYN_MT_REPORT": (0, 0x02),
    "KEY_VOLUMEDOWN": (1, 0x72),
    "KEY_VOLUMEUP": (1, 0x73),
    "KEY_POWER": (1, 0x74),
    "BTN_TOUCH": (1, 0x14A),
    "ABS_MT_SLOT": (3, 0x2F),
    "ABS_MT_TOUCH_MAJOR": (3, 0x30),
    "ABS_MT_POSITION_X": (3, 0x35),
    "ABS_MT_POSITION_Y": (3, 0x36),
    "ABS_MT_TRACKING_ID": (3, 0x39),
    "ABS_MT_PRESSURE": (3, 0x3A),
}
TYPES = {0: "EV_SYN", 1: "EV_KEY", 3: "EV_ABS"}
BUTTONS = {"volume_down": "KEY_VOLUMEDOWN", "volume_up": "KEY_VOLUMEUP", "power": "KEY_POWER"}
Report = list[tuple[str, int]]


class Event(NamedTuple):
    at: float
    path: str
    code: str
    value: int

    def line(self, *, labels: bool, times: bool, paths: bool) -> str:
        kind, number = CODES[self.code]
        value = f"{self.value & 0xFFFFFFFF:08x}"
        if labels:
            shown = ("UP", "DOWN")[self.value] if kind == 1 else value
            body = f"{TYPES[kind]:<12} {self.code:<20} {shown:<20}"
        else:
            body = f"{kind:04x} {number:04x} {value}"
        return (f"[{self.at:15.6f}] " if times else "") + (f"{self.path}: " if paths else "") + body + "\n"


@dataclass
class InputDevice:
    path: str
    name: str
    keys: tuple[str, ...] = ()
    axes: dict[str, int] = field(default_factory=dict)  # each one's maximum

    def listing(self, labels: bool, slot: int) -> str:
        def label(code: str) -> str:
            return f"{code:<20}" if labels else f"{CODES[code][1]:04x}"

        lines = ["  events:"]
        if self.keys:
            lines.append("    KEY (0001): " + "  ".join(map(label, self.keys)) + " ")
        for at, (axis, maximum) in enumerate(self.axes.items()):
            state = f"value {slot if axis == 'ABS_MT_SLOT' else 0}, min 0, max {maximum}, fuzz 0, flat 0, resolution 0"
            lines.append(f"    {'' if at else 'ABS (0003):':<11} {label(axis)}  : {state}")
        return "\n".join([*lines, "  input props:", "    INPUT_PROP_DIRECT" if self.axes else "    <none>", ""])


class InputDevices:
    def __init__(self, profile: Profile) -> None:
        self.spec = spec = profile.panel
        self.maximum = spec.maximum or (profile.size[0] - 1, profile.size[1] - 1)
        axes = {"ABS_MT_SLOT": 9} if spec.protocol == "B" else {}
        axes |= {"ABS_MT_TOUCH_MAJOR": 255, "ABS_MT_POSITION_X": self.maximum[0], "ABS_MT_POSITION_Y": self.maximum[1]}
        axes |= {"ABS_MT_TRACKING_ID": 65535} | ({"ABS_MT_PRESSURE": 1024} if spec.pressure else {})
        self.panel = InputDevice("/dev/input/event2", spec.name, ("BTN_TOUCH",) if spec.button else (), axes)
        self.buttons = InputDevice("/dev/input/event0", "gpio-keys", tuple(BUTTONS.values()))
        self.devices = [self.panel, self.buttons]
        if spec.decoy:
            decoy_axes = {**axes, "ABS_MT_POSITION_X": 1000, "ABS_MT_POSITION_Y": 1000}
            self.devices.insert(0, InputDevice("/dev/input/event3", spec.decoy, ("BTN_TOUCH",), decoy_axes))
        self.listeners: list[Callable[[list[Event]], None]] = []
        self.slot = spec.slot
        self.values: dict[tuple[int, str], int] = {}
        self._fingers = 0
        self._ids = itertools.count(0x120)

    def button(self, name: str, down: bool, at: float) -> None:
        self._emit(self.buttons, [(BUTTONS[name], int(down))], at)

    def touch(self, points: tuple[Point, ...], at: float, config: Config) -> None:
        places = [self._raw(point, config) for point in points]
        report = self._protocol_a(places) if self.spec.protocol == "A" else self._protocol_b(places)
        if self.spec.button and bool(places) != bool(self._fingers):
            report.insert(0 if self.spec.protocol == "A" else len(report), ("BTN_TOUCH", int(bool(places))))
        self._fingers = len(places)
        if report:
            self._emit(self.panel, report, at)

    def _raw(self, point: Point, config: Config) -> Point:
        """A point of the display in the panel's own coordinates, which do not turn with the display."""
        x, y = (point[0] + 0.5) / config.size[0], (point[1] + 0.5) / config.size[1]
        u, v = ((x, y), (1 - y, x), (1 - x, 1 - y), (y, 1 - x))[config.rotation]
        return int(u * (self.maximum[0] + 1)), int(v * (self.maximum[1] + 1))

    def _protocol_a(self, places: list[Point]) -> Report:
        report: Report = []
        for finger, (x, y) in enumerate(places):
            report += [("ABS_MT_TOUCH_MAJOR", 9), ("ABS_MT_POSITION_X", x), ("ABS_MT_POSITION_Y", y)]
            report += [("ABS_MT_TRACKING_ID", finger), ("SYN_MT_REPORT", 0)]
        return report or [("SYN_MT_REPORT", 0)]

    def _protocol_b(self, places: list[Point]) -> Report:
        """A report in touch protocol B.

        The kernel drops every value that a slot has already, even from an old touch.
        """
        report: Report = []
        for finger in range(max(len(places), self._fingers)):
            slot, down = (self.spec.slot + finger) % 10, finger < len(places)
            wanted: Report = [] if down else [("ABS_MT_TRACKING_ID", -1)]
            if down and finger >= self._fingers:
                wanted.append(("ABS_MT_TRACKING_ID", next(self._ids) % 65536))
            if down:
                wanted += [("ABS_MT_POSITION_X", places[finger][0]), ("ABS_MT_POSITION_Y", places[finger][1])]
            if self.spec.pressure:
                wanted.append(("ABS_MT_PRESSURE", 512 if down else 0))
            for code, value in wanted:
                if self.values.get((slot, code), 0) != value:
                    if slot != self.slot:
                        report.append(("ABS_MT_SLOT", slot))
                    self.slot, self.values[slot, code] = slot, value
                    report.append((code, value))
        return report

    def _emit(self, device: InputDevice, report: Report, at: float) -> None:
        events = [Event(at, device.path, code, value) for code, value in [*report, ("SYN_REPORT", 0)]]
        for listener in self.listeners:
            listener(events)
