"""The hardware and settings that each virtual phone starts with."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PanelSpec:
    """How a touch panel reports fingers."""

    name: str
    protocol: str = "B"
    maximum: tuple[int, int] | None = None  # the axes' ranges, where they are not the screen's pixels
    button: bool = True  # sends BTN_TOUCH
    pressure: bool = False
    slot: int = 0  # the slot that is selected before the first touch
    decoy: str = ""  # a silent device that is listed first and looks like a panel


@dataclass(frozen=True)
class Profile:
    name: str
    size: tuple[int, int]
    density: int
    api: int
    panel: PanelSpec
    gestures: bool = False  # gesture navigation in place of three buttons
    status_bar: int = 24  # dp
    font_scale: float = 1.0
    night: bool = False
    locale: str = "en-US"
    compose: bool = False
    hides_covered: bool = False  # the tree leaves out nodes that lie wholly under the keyboard


_ALL = (
    Profile("phone", (720, 1600), 300, 34, PanelSpec("fts_ts"), gestures=True, status_bar=28),
    Profile("small", (480, 854), 240, 28, PanelSpec("mtk-tpd", protocol="A")),
    Profile("large-text", (720, 1520), 300, 33, PanelSpec("sec_touchscreen", maximum=(4095, 4095)), font_scale=1.3),
    Profile(
        "dark",
        (720, 1612),
        320,
        31,
        PanelSpec("main_ts", maximum=(7199, 16119), decoy="fingerprint_ts"),
        gestures=True,
        status_bar=36,
        night=True,
        hides_covered=True,
    ),
    Profile("tablet", (1440, 900), 200, 34, PanelSpec("himax-touchscreen", pressure=True, decoy="himax-stylus")),
    Profile("translated", (720, 1440), 280, 30, PanelSpec("synaptics_dsx", slot=9), locale="id-ID"),
    Profile(
        "compose",
        (720, 1600),
        280,
        35,
        PanelSpec("virtio_input_multi_touch_1", maximum=(32767, 32767), button=False, pressure=True),
        gestures=True,
        compose=True,
    ),
)
PROFILES = {profile.name: profile for profile in _ALL}
