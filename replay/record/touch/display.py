"""From a panel to the pixels of the UI tree, by what `wm size`, `wm density` and `dumpsys input` say."""

import math
import re
from dataclasses import dataclass, replace
from typing import Self

from replay.record.touch import codes
from replay.record.touch.events import code_of
from replay.record.touch.listing import InputDevice, Raw, turn
from replay.screen.geometry import Point

_SIZE = re.compile(r"(Physical|Override) size: *([1-9]\d{0,5})x([1-9]\d{0,5})", re.ASCII)
_DENSITY = re.compile(r"(Physical|Override) density: *([1-9]\d{0,3})", re.ASCII)
_FRAME = r"\[(-?\d{1,6}), (-?\d{1,6}), (-?\d{1,6}), (-?\d{1,6})\]"
_VIEWPORT = re.compile(
    rf"Viewport[^\n]{{0,40}}displayId=0,[^\n]{{0,200}}?orientation=(?:[A-Za-z_]{{0,12}})(\d{{1,3}}), "
    rf"logicalFrame={_FRAME}, physicalFrame={_FRAME}, deviceSize=\[(\d{{1,6}}), (\d{{1,6}})\]",
    re.ASCII,
)
_MAPPER_START = re.compile(r"Device -?\d+: (.*)")
_MOUNTING = re.compile(r"Orientation: (?:Rotation|ORIENTATION_)(90|180|270)")
_AFFINE_NAMES = ("X scale", "X ymix", "X offset", "Y xmix", "Y scale", "Y offset")
_AFFINE = re.compile(rf"({'|'.join(_AFFINE_NAMES)}): (-?\d{{1,9}}\.\d{{1,9}})", re.ASCII)
_STATE = re.compile(r"\b(ABS_\w{1,20})=(-?\d{1,10})", re.ASCII)


@dataclass(frozen=True, slots=True)
class Display:
    size: tuple[int, int]
    """In the tree's pixels, unrotated."""
    density: int = 160
    rotation: int = 0
    picture: tuple[float, float, float, float] = (0, 0, 1, 1)
    """The part of the unrotated glass that shows the picture: less than all where a size override letterboxes."""

    @classmethod
    def from_wm_size(cls, text: str) -> Self | None:
        sizes = {kind: (int(width), int(height)) for kind, width, height in _SIZE.findall(text)}
        if not sizes:
            return None
        size = sizes.get("Override") or sizes["Physical"]
        glass = sizes.get("Physical", size)
        scale = min(glass[0] / size[0], glass[1] / size[1])
        side, top = (1 - size[0] * scale / glass[0]) / 2, (1 - size[1] * scale / glass[1]) / 2
        return cls(size, picture=(side, top, 1 - side, 1 - top))

    @classmethod
    def from_dumpsys_input(cls, text: str) -> Self | None:
        for found in _VIEWPORT.finditer(text):
            angle, *numbers = map(int, found.groups())
            rotation = (angle // 90 if angle >= 90 else angle) % 4
            logical, (left, top, right, bottom), (width, height) = numbers[:4], numbers[4:8], numbers[8:]
            size = logical[2] - logical[0], logical[3] - logical[1]
            if min(*size, width, height, right - left, bottom - top) <= 0:
                continue
            corners = turn(left / width, top / height, -rotation), turn(right / width, bottom / height, -rotation)
            across, down = sorted(corner[0] for corner in corners), sorted(corner[1] for corner in corners)
            natural = (size[1], size[0]) if rotation % 2 else size
            return cls(natural, rotation=rotation, picture=(across[0], down[0], across[1], down[1]))
        return None

    @property
    def rotated_size(self) -> tuple[int, int]:
        return (self.size[1], self.size[0]) if self.rotation % 2 else self.size

    def turned(self, rotation: int) -> Self:
        return replace(self, rotation=rotation % 4)

    def point(self, panel: InputDevice, raw: Raw) -> Point:
        """The pixel under a raw position. On the black bars of a letterbox, it lies outside the screen."""
        u, v = panel.fractions(raw)
        left, top, right, bottom = self.picture
        across, down = turn((u - left) / (right - left), (v - top) / (bottom - top), self.rotation)
        width, height = self.rotated_size
        return _pixel(across, width), _pixel(down, height)

    def dp_per_unit(self, panel: InputDevice) -> tuple[float, float]:
        """How far one raw unit is, along each of the panel's axes."""
        left, top, right, bottom = self.picture
        glass = [self.size[0] / (right - left), self.size[1] / (bottom - top)]
        if panel.mounting % 2:
            glass.reverse()
        across, down = panel.ranges
        return glass[0] / across.span * 160 / self.density, glass[1] / down.span * 160 / self.density


def parse_density(text: str) -> int | None:
    densities = {kind: int(value) for kind, value in _DENSITY.findall(text)}
    return densities.get("Override") or densities.get("Physical")


def add_dumpsys_input(devices: list[InputDevice], text: str) -> None:
    """Fill in what a listing lacks: each panel's last position, its mounting and its calibration."""
    by_path = {device.path: device for device in devices}
    by_name = {device.name: device for device in devices}
    device: InputDevice | None = None
    for line in map(str.strip, text.splitlines()):
        if line.startswith("Path: "):
            device = by_path.get(line.removeprefix("Path: "))
        elif mapper := _MAPPER_START.fullmatch(line):
            device = by_name.get(mapper[1])
        elif device is None:
            continue
        elif line.startswith("AbsState:"):
            device.values |= {code_of(label): int(value) for label, value in _STATE.findall(line)}
            # A finger that is down now was not seen to land, so it starts no gesture.
            device.values.pop(codes.MT_TRACKING_ID, None)
        elif line.startswith("Touch Input Mapper"):
            device.mounting = 0  # The keyboard mapper above it prints the display's rotation under the same name.
        elif mounting := _MOUNTING.fullmatch(line):
            device.mounting = int(mounting[1]) // 90
        elif affine := _AFFINE.fullmatch(line):
            calibration = list(device.calibration)
            calibration[_AFFINE_NAMES.index(affine[1])] = float(affine[2])
            device.calibration = tuple(calibration)


def _pixel(fraction: float, extent: int) -> int:
    pixel = math.floor(fraction * extent + 1e-6)
    # Rotating the panel's first row gives a fraction of exactly 1, which is still on the screen.
    return extent - 1 if pixel == extent else pixel
