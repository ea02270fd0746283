"""The input devices that `getevent -p` or `-lp` lists."""

import re
from dataclasses import dataclass, field

from replay.record.touch import codes
from replay.record.touch.events import code_of

_ADD = re.compile(r"add device \d+: *(\S+)")
_NAME = re.compile(r'name: *"(.*)"')
_SECTION = re.compile(r"(\w{2,3}) *\([0-9a-f]{4}\):")
_AXIS = re.compile(r"(\w+)[ *]*: value (-?\d{1,10}), min (-?\d{1,10}), max (-?\d{1,10})", re.ASCII)
_LONGEST_LINE = 400

Raw = tuple[float, float]
"""A position in a panel's own units."""


@dataclass(frozen=True, slots=True)
class Axis:
    low: int
    high: int

    @property
    def span(self) -> int:
        return max(1, self.high - self.low + 1)


@dataclass
class InputDevice:
    path: str = ""
    name: str = ""
    axes: dict[int, Axis] = field(default_factory=dict)
    values: dict[int, int] = field(default_factory=dict)
    """The axes whose value is known. The kernel never repeats a value, so the first touch may depend on these."""
    has_touch_button: bool = False
    touch_button_down: bool = False
    direct: bool = False
    mounting: int = 0
    """Quarter turns between the panel and the display."""
    calibration: tuple[float, ...] = (1, 0, 0, 0, 1, 0)
    """An affine transformation of raw positions, row by row."""

    @property
    def multi_touch(self) -> bool:
        return codes.MT_X in self.axes and codes.MT_Y in self.axes

    @property
    def is_panel(self) -> bool:
        return self.multi_touch or (self.has_touch_button and codes.ABS_X in self.axes and codes.ABS_Y in self.axes)

    @property
    def ranges(self) -> tuple[Axis, Axis]:
        x, y = (codes.MT_X, codes.MT_Y) if self.multi_touch else (codes.ABS_X, codes.ABS_Y)
        return self.axes[x], self.axes[y]

    def fractions(self, raw: Raw) -> tuple[float, float]:
        """Where a position lies on the display in its natural orientation, from 0 to 1."""
        x_scale, x_mix, x_offset, y_mix, y_scale, y_offset = self.calibration
        x, y = raw[0] * x_scale + raw[1] * x_mix + x_offset, raw[0] * y_mix + raw[1] * y_scale + y_offset
        across, down = self.ranges
        return turn((x - across.low) / across.span, (y - down.low) / down.span, self.mounting)


def turn(u: float, v: float, rotation: int) -> tuple[float, float]:
    """Fractions of the natural display as fractions of the rotated one."""
    return ((u, v), (v, 1 - u), (1 - u, 1 - v), (1 - v, u))[rotation % 4]


def parse_listing(text: str) -> list[InputDevice]:
    devices: list[InputDevice] = []
    section = ""
    for line in text.splitlines():
        line = line.strip()[:_LONGEST_LINE]
        if added := _ADD.match(line):
            devices.append(InputDevice(path=added[1]))
            section = ""
            continue
        named, heading = _NAME.match(line), _SECTION.match(line)
        if not devices and (named or heading):
            devices.append(InputDevice())
        if named:
            devices[-1].name = named[1]
        elif heading:
            section = heading[1]
            _read_entry(devices[-1], section, line[heading.end() :].strip())
        elif line.startswith("input props"):
            section = "props"
        elif section:
            _read_entry(devices[-1], section, line)
    return devices


def panels(devices: list[InputDevice]) -> list[InputDevice]:
    """Whatever could be the touchscreen, likeliest first. Decoys abound, so only an event settles it."""
    found = [device for device in devices if device.is_panel]
    return sorted(found, key=lambda panel: (not panel.multi_touch, not panel.direct, codes.MT_SLOT not in panel.axes))


def _read_entry(device: InputDevice, section: str, entry: str) -> None:
    if section == "ABS" and (axis := _AXIS.match(entry)):
        code = code_of(axis[1])
        device.axes[code] = Axis(int(axis[3]), int(axis[4]))
        # The axes of contacts always read 0 here, whatever they hold.
        if code <= codes.MT_SLOT:
            device.values[code] = int(axis[2])
    elif section == "KEY":
        for key in entry.split():
            if code_of(key.rstrip("*")) == codes.BTN_TOUCH:
                device.has_touch_button = True
                device.touch_button_down = key.endswith("*")
    elif section == "props" and entry in ("INPUT_PROP_DIRECT", "0001"):
        device.direct = True
