"""`dumpsys window displays` and `dumpsys window windows`, from Android 7 to 17, for the main display."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from replay.device.adb.link import Link, Words
from replay.device.failures import NoAnswer
from replay.screen import Rect, Window
from replay.screen.screen import WindowKind

_DISPLAYS, _WINDOWS = ("dumpsys", "window", "displays"), ("dumpsys", "window", "windows")

_N = r"(-?\d{1,9})"
_RECT = rf"\[{_N},{_N}\]\[{_N},{_N}\]"
_HEADER = re.compile(r"^ *Window #\d+ Window\{(\S+) (.*)\}:[ \r]*$", re.MULTILINE)
_TITLE_TRIMMINGS = re.compile(r"^u\d+ ?| (?:type=\d+ ?|paused=\w+|EXITING)$")
_DISPLAY = re.compile(r"^ *Display: mDisplayId=(\d+)", re.MULTILINE)
_FRAME = re.compile(rf"(?:\bmFrame|Frames:.* frame)={_RECT}")
_BOUNDS = re.compile(rf"mBounds=Rect\({_N}, {_N} - {_N}, {_N}\)")
_REGION_PART = re.compile(rf"\({_N},{_N},{_N},{_N}\)")
_IME_INSETS = re.compile(r"InsetsSource .*type=(?:ITYPE_IME|ime) .*\bvisible=(true|false)")
_FOCUSED_APP = re.compile(r"mFocusedApp=.*ActivityRecord\{\S+ (?:u\d+ )?([\w.]+)/([\w.$]+)")

# WindowManager.LayoutParams. Up to Android 8 the dump has the numbers, and since then the names.
# Samsung still prints the numbers, with no prefix.
_FLAG_BITS = {"NOT_FOCUSABLE": 0x8, "NOT_TOUCHABLE": 0x10, "NOT_TOUCH_MODAL": 0x20, "SECURE": 0x2000}
_FIRST_SYSTEM_TYPE = 2000
_SYSTEM_TYPES: dict[WindowKind, tuple[str, ...]] = {
    "status bar": ("2000", "STATUS_BAR"),
    "navigation bar": ("2019", "NAVIGATION_BAR"),
    "keyboard": ("2011", "INPUT_METHOD"),
    "toast": ("2005", "TOAST"),
    "wallpaper": ("2013", "WALLPAPER"),
}
_KIND_BY_TYPE = {name: kind for kind, names in _SYSTEM_TYPES.items() for name in names}

# With a hardware keyboard the input method keeps only a strip as high as the navigation bar.
_STRIP_DP = 49


class Glance(NamedTuple):
    """What tells, far quicker than a reading, that the screen has locked, turned, or got a dialog or a keyboard."""

    focus: str
    size: tuple[int, int] | None
    rotation: str
    keyboard: bool
    asleep: bool


@dataclass(frozen=True, kw_only=True)
class WindowState:
    glance: Glance
    glance_needs_windows: bool
    """Before Android 10 the displays' dump does not name the focus."""
    windows: tuple[Window, ...]
    """Those that are shown, topmost first."""
    keyboard: Rect | None
    size: tuple[int, int] | None
    """As the display is turned now."""
    natural_size: tuple[int, int] | None
    density: int | None
    package: str
    activity: str
    asleep: bool

    @property
    def may_be_locked(self) -> bool:
        """Whether the lock screen may be up.

        It shows as the system UI with the focus, as the notification shade does.
        """
        focused = next((window for window in self.windows if window.focused), None)
        if self.asleep or not focused or "dream" in focused.title.lower():
            return True
        return focused.kind != "app" and "systemui" in focused.package


class WindowLister:
    """Lists the windows, and reuses the dump of the displays while they stay the same.

    Each dump holds the window manager's lock. That of the displays adds only the focus, the size and the keyboard's
    insets, none of which changes unless a window does.
    """

    def __init__(self, link: Link) -> None:
        self._link = link
        self._kept: tuple[str, object, WindowState] | None = None

    def forget(self) -> None:
        self._kept = None

    def read(self) -> WindowState:
        if kept := self._kept:
            displays, listed, state = kept
            windows = _dump(self._link, _WINDOWS)
            if _listed(windows) == listed and parse_window_state(displays + windows) == state:
                return state
        dump = _dump(self._link, _DISPLAYS, _WINDOWS)
        state, start = parse_window_state(dump), dump.find("WINDOW MANAGER WINDOWS")
        self._kept = (dump[:start], _listed(dump[start:]), state) if start > 0 and _is_at_rest(dump, state) else None
        return state


def read_windows(link: Link) -> WindowState:
    return parse_window_state(_dump(link, _DISPLAYS, _WINDOWS))


def read_glance(link: Link, earlier: WindowState) -> Glance:
    return parse_glance(link.run_once(_DISPLAYS, *[_WINDOWS] * earlier.glance_needs_windows).text)


def _listed(windows: str) -> object:
    """Every window, even one that is not yet shown, with its flags; and the display's size and rotation."""
    flags = [(token, _flags(body)) for token, _, body in _parts(windows)]
    return flags, _line(windows, "mGlobalConfiguration="), re.findall(r"\bmRotation=(\w+)", windows)


def _is_at_rest(dump: str, state: WindowState) -> bool:
    """Whether the focus is on the top window, with no lock screen or keyboard, so that the dump may be reused.

    The focus follows a new window a moment later, and a keyboard's insets change before its window does.
    """
    takers = (token for token, _, body in _parts(dump) if _is_shown(body) and "NOT_FOCUSABLE" not in _flags(body))
    has_arrived = state.glance.focus.startswith(f"Window{{{next(takers, None)} ")
    return has_arrived and not state.may_be_locked and all(window.kind != "keyboard" for window in state.windows)


def _dump(link: Link, *commands: Words) -> str:
    output = link.run_once(*commands)
    if output.status or "Window #" not in output.text:
        raise NoAnswer("`dumpsys window` listed no windows")
    if "DUMP TIMEOUT" in output.text:
        raise NoAnswer("`dumpsys window` gave up before its end")
    return output.text


def parse_glance(dump: str) -> Glance:
    display, focus_lines = _sections(dump)
    rotation = re.search(r"\bmRotation=(\w+)", focus_lines)
    return Glance(
        _line(focus_lines, "mCurrentFocus=").strip(),
        _size(display, "cur"),
        rotation[1] if rotation else "",
        "true" in _IME_INSETS.findall(display),
        "mAwake=false" in display,
    )


def parse_window_state(dump: str) -> WindowState:
    display, focus_lines = _sections(dump)
    focus = re.search(r"mCurrentFocus=Window\{(\S+) (.*)\}", focus_lines)
    configuration = _line(dump, "mGlobalConfiguration=") or _line(dump, "mCurConfiguration=")
    size = _size(display, "cur") or _configured_size(configuration)
    density = _density(configuration, display)
    windows = tuple(_windows(dump, focus[1] if focus else None, size))
    package, activity = _foreground(focus_lines, focus[2] if focus else "")
    return WindowState(
        glance=parse_glance(dump),
        glance_needs_windows="mCurrentFocus=" not in display,
        windows=windows,
        keyboard=_keyboard(windows, display, density or 160),
        size=size,
        natural_size=_size(display, "base") or _size(display, "init"),
        density=density,
        package=package,
        activity=activity,
        asleep="mAwake=false" in display,
    )


def _sections(dump: str) -> tuple[str, str]:
    """The main display's part, and the part that names the focus."""
    first = _HEADER.search(dump)
    display = _main_display(dump[: first.start()] if first else dump)
    return display, display if "mCurrentFocus=" in display else dump


def _main_display(displays: str) -> str:
    _, *parts = _DISPLAY.split(displays)
    return dict(zip(parts[::2], parts[1::2], strict=True)).get("0", displays)


def _line(text: str, start: str) -> str:
    return text.partition(start)[2].partition("\n")[0]


def _size(display: str, name: str) -> tuple[int, int] | None:
    found = re.search(rf"\b{name}=([1-9]\d{{0,4}})x([1-9]\d{{0,4}})", display)
    return (int(found[1]), int(found[2])) if found else None


def _configured_size(configuration: str) -> tuple[int, int] | None:
    bounds = _rect(_BOUNDS.search(configuration))
    return (bounds.width, bounds.height) if bounds and not bounds.empty else None


def _density(configuration: str, display: str) -> int | None:
    densities = re.findall(r" ([1-9]\d{1,3})dpi", _line(display, " init=") or configuration)
    return int(densities[-1]) if densities else None


def _rect(found: re.Match[str] | None) -> Rect | None:
    return Rect(*map(int, found.groups())) if found else None


def _foreground(focus_lines: str, focused_title: str) -> tuple[str, str]:
    apps = _FOCUSED_APP.findall(focus_lines)
    if not apps:
        return "", ""
    package, activity = next((app for app in apps if f" {app[0]}/" in f" {focused_title}"), apps[0])
    return package, package + activity if activity.startswith(".") else activity


def _parts(dump: str) -> Iterator[tuple[str, str, str]]:
    """Each window's token, title and lines, topmost first."""
    _, *parts = _HEADER.split(dump)
    for token, title, rest in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        # The last window is followed by the manager's own state.
        yield token, title, rest.partition("\n  mGlobalConfiguration=")[0]


def _windows(dump: str, focus: str | None, size: tuple[int, int] | None) -> Iterator[Window]:
    for token, title, body in _parts(dump):
        frame = _rect(_FRAME.search(body))
        if frame and not frame.empty and _is_shown(body):
            window = _window(_TITLE_TRIMMINGS.sub("", title), body, frame, token == focus, size)
            if not (window.touch_regions == () and re.search(r"mAttrs=.* alpha=0\.0\b(?!\d)", body)):
                yield window


def _is_shown(body: str) -> bool:
    display = re.search(r"mDisplayId=(\d+)", body)
    if display and display[1] != "0":
        return False
    visible = re.search(r"\bisVisible=(\w+)", body) or re.search(r"Surface: shown=(\w+)", body)
    return bool(visible and visible[1] == "true")


def _window(title: str, body: str, frame: Rect, focused: bool, size: tuple[int, int] | None) -> Window:
    flags = _flags(body)
    package = re.search(r"\bpackage=([\w.]+)", body)
    regions = () if "NOT_TOUCHABLE" in flags else _regions(body)
    display = Rect(0, 0, *size) if size else None
    modal = regions is None and not flags & {"NOT_FOCUSABLE", "NOT_TOUCH_MODAL"}
    task = _rect(_BOUNDS.search(_line(body, "mFullConfiguration=")))
    if modal and display and task and not task.empty and not task.contains(display):
        # In split screen or a freeform window, Android confines modality to the task.
        modal, regions = False, (task.union(frame),)
    return Window(
        title=title,
        package=package[1] if package and package[1] != "null" else "",
        frame=frame,
        kind=_kind(body),
        touch_regions=regions,
        modal=modal and not (display and frame.contains(display)),
        focused=focused,
        secure="SECURE" in flags,
    )


def _flags(body: str) -> set[str]:
    found = re.search(r"\bfl=(?:(?:#|0x)?([0-9a-f]+)\b|([A-Z_0-9 ]+))", body)
    if not found:
        return set()
    if found[1]:
        return {name for name, bit in _FLAG_BITS.items() if int(found[1], 16) & bit}
    return set(found[2].split())


def _kind(body: str) -> WindowKind:
    found = re.search(r"\bty=([A-Z_]+|[0-9]{1,5})", body)
    name = found[1] if found else "APPLICATION"
    if name in _KIND_BY_TYPE:
        return _KIND_BY_TYPE[name]
    if name.isdigit():
        return "app" if int(name) < _FIRST_SYSTEM_TYPE else "overlay"
    return "app" if "APPLICATION" in name and name != "APPLICATION_OVERLAY" else "overlay"


def _regions(body: str) -> tuple[Rect, ...] | None:
    if "touchable region=SkRegion(" not in body or "mTouchableInsets=0" in body:
        return None
    return parse_region(_line(body, "touchable region=SkRegion"))


def parse_region(text: str) -> tuple[Rect, ...]:
    return tuple(Rect(*map(int, corners)) for corners in _REGION_PART.findall(text))


def _keyboard(windows: Sequence[Window], display: str, density: int) -> Rect | None:
    window = next((window for window in windows if window.kind == "keyboard"), None)
    insets = _IME_INSETS.findall(display)
    if not window or (insets and "true" not in insets):
        return None
    area = largest_piece((window.frame,) if window.touch_regions is None else window.touch_regions)
    return area if area and is_more_than_a_strip(area, density) else None


def is_more_than_a_strip(keyboard: Rect, density: int) -> bool:
    return keyboard.height * 160 > _STRIP_DP * density


def largest_piece(region: Sequence[Rect]) -> Rect | None:
    """The box around the largest connected part. A floating keyboard's region also has the strip at the bottom."""
    pieces: list[Rect] = []
    for band in region:
        touching = [piece for piece in pieces if piece.grow(1).overlaps(band)]
        pieces = [piece for piece in pieces if piece not in touching] + [reduce(Rect.union, touching, band)]
    return max(pieces, key=lambda piece: piece.area, default=None)
