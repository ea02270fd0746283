"""The hardware and settings that each virtual phone starts with."""

from dataclasses import dataclass
from enum import Enum, auto


class Habit(Enum):
    """What some real phones do and the reference phone does not."""

    HEX_FLAGS = auto()  # `dumpsys window` prints flags as bare hex
    EDGE_LIGHTING = auto()  # a clear window that takes no touches lies over everything
    MIUI = auto()  # its own permission prompt, and its own setting for gesture navigation
    UPRIGHT_LAUNCHER = auto()  # the launcher is portrait only, and System UI then rewrites the rotation lock
    CLEAR_KILLS_LATE = auto()  # a second after `pm clear` of a running app, its process is killed again
    ENTER_IS_NO_ACTION = auto()  # key code 66 does not fire Done or Search
    SLOW_INJECTION = auto()  # a touch waits for the splash screen to go, and a move costs a frame
    SECOND_DISPLAY = auto()  # whose windows are in every dump
    TOUCH_FEEDBACK = auto()  # a tap leaves a ripple, and scrolling a bar that fades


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
    maker: str = "Virtual"
    keyboard: str = "com.android.inputmethod.latin"
    habits: frozenset[Habit] = frozenset()


GBOARD = "com.google.android.inputmethod.latin"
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
    Profile(
        "samsung",
        (720, 1560),
        300,
        34,
        PanelSpec("sec_touchscreen", maximum=(4095, 4095), decoy="sec_touchpad"),
        status_bar=32,
        maker="samsung",
        keyboard="com.samsung.android.honeyboard",
        habits=frozenset(
            {
                Habit.HEX_FLAGS,
                Habit.EDGE_LIGHTING,
                Habit.UPRIGHT_LAUNCHER,
                Habit.CLEAR_KILLS_LATE,
                Habit.ENTER_IS_NO_ACTION,
            }
        ),
    ),
    Profile(
        "xiaomi",
        (720, 1650),
        320,
        33,
        PanelSpec("NVTCapacitiveTouchScreen", maximum=(7199, 16499), pressure=True),
        gestures=True,
        status_bar=34,
        maker="Xiaomi",
        keyboard=GBOARD,
        habits=frozenset({Habit.MIUI, Habit.UPRIGHT_LAUNCHER, Habit.ENTER_IS_NO_ACTION}),
    ),
    Profile(
        "android17",
        (720, 1616),
        280,
        37,
        PanelSpec("goodix_ts0", pressure=True),
        gestures=True,
        status_bar=40,
        maker="Google",
        keyboard=GBOARD,
        habits=frozenset(
            {
                Habit.UPRIGHT_LAUNCHER,
                Habit.CLEAR_KILLS_LATE,
                Habit.ENTER_IS_NO_ACTION,
                Habit.SLOW_INJECTION,
                Habit.SECOND_DISPLAY,
            }
        ),
    ),
    Profile(
        "full-hd",
        (1080, 2400),
        420,
        34,
        PanelSpec("fts_ts"),
        gestures=True,
        status_bar=28,
        habits=frozenset({Habit.TOUCH_FEEDBACK}),
    ),
)
PROFILES = {profile.name: profile for profile in _ALL}
