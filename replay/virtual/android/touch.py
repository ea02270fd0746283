"""Turns pointer positions into taps, scrolls, drags and pinches, as Android's views do."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from replay.virtual.android.apps import AppHost
from replay.virtual.android.feedback import Feedback
from replay.virtual.android.keys import Keys
from replay.virtual.android.panel import InputDevices
from replay.virtual.android.prompts import Prompts
from replay.virtual.profiles import Habit
from replay.virtual.ui.view import Point, View, Window

# ViewConfiguration's defaults, in dp and seconds.
SLOP = 8
LEAST_DOUBLE_TAP, DOUBLE_TAP = 0.04, 0.3
LEAST_FLING, MOST_FLING = 50, 8000
BACK_STRIP = 24
VELOCITY_WINDOW = 0.1

# A gesture: seconds from its start, and where the fingers are then. No fingers means lifted.
Track = list[tuple[float, tuple[Point, ...]]]


def hold(point: Point, seconds: float, start: float = 0) -> Track:
    count = max(1, math.ceil(seconds / 0.1))
    return [(start + seconds * at / count, (point,)) for at in range(count + 1)]


def glide(paths: Sequence[tuple[Point, Point]], seconds: float, steps: int, start: float = 0) -> Track:
    def places(part: float) -> Iterator[Point]:
        for (x1, y1), (x2, y2) in paths:
            yield round(x1 + (x2 - x1) * part), round(y1 + (y2 - y1) * part)

    steps = max(1, steps)
    return [(start + seconds * step / steps, tuple(places(step / steps))) for step in range(steps + 1)]


def lift(track: Track) -> Track:
    return [*track, (track[-1][0], ())]


@dataclass
class Contact:
    start: Point
    began: float
    window: Window | None
    path: list[View]
    mode: str = "tap"  # becomes long-press, drag, swipe or pinch, or halt where it only stops a fling
    edge: str = ""
    scroller: View | None = None
    spread: float = 0
    trail: list[tuple[float, Point]] = field(default_factory=list)

    @property
    def control(self) -> View | None:
        return next((view for view in reversed(self.path) if view.takes_touches), None)


class Touches:
    def __init__(self, system: AppHost, inputs: InputDevices, prompts: Prompts, keys: Keys) -> None:
        self.system, self._inputs, self._prompts, self._keys = system, inputs, prompts, keys
        self.feedback = Feedback(system)
        self._contacts: dict[bool, Contact] = {}  # the finger and injected input are separate devices
        self._last_tap = ("", -math.inf)
        self._fling: tuple[dict[str, float], str, float, float, Callable[[], float]] | None = None

    def play(self, track: Track, *, injected: bool, start: float | None = None) -> float:
        """Perform a gesture in real time, and return when it ended.

        Events carry their planned times, so a busy host cannot change its kind.
        """
        system = self.system
        start = start or system.uptime()
        if injected:
            system.check_injection()
        if injected and Habit.SLOW_INJECTION in system.profile.habits:
            start = max(start, system.foreground.ready_at)
        for offset, points in track:
            system.closed.wait(max(0, start + offset - system.uptime()))
            with system:
                if not injected:
                    self._inputs.touch(points, start + offset, system.config)
                self.frame(points, start + offset, injected)
        return start + track[-1][0]

    def inject(self, points: tuple[Point, ...]) -> None:
        """One injected event of a gesture whose end is not known yet."""
        system = self.system
        system.check_injection()
        self.frame(points, system.now, True)
        contact = self._contacts.get(True)
        if contact and len(contact.trail) == 1:

            def still_down() -> None:
                if self._contacts.get(True) is contact:
                    self.frame((contact.trail[-1][1],), system.now, True)

            system.after(system.config.long_press + 0.001, still_down, busy=False)

    def frame(self, points: tuple[Point, ...], at: float, injected: bool) -> None:
        self.system.note_input("MotionEvent")
        contact = self._contacts.get(injected)
        if points:
            contact = self._contacts[injected] = contact or self._down(points[0], at)
            self._move(contact, points, at)
        elif contact:
            del self._contacts[injected]
            self._up(contact, at, injected)
            self.system.changed()

    def _down(self, point: Point, at: float) -> Contact:
        system, config = self.system, self.system.config
        window = system.scene.window_at(point) if system.awake else None
        contact = Contact(point, at, window, window.root.path_to(point) if window else [])
        if self._prompts.open.pop("clip", None):  # any touch sends the clipboard's preview away
            system.changed()
        if self._fling and any(view.scroll == self._fling[1] for view in contact.path):
            self._fling, contact.mode = None, "halt"
        if system.profile.gestures:
            if config.navigation_bar.holds(point):
                contact.edge = "home"
            elif min(point[0], config.size[0] - point[0]) < BACK_STRIP * config.scale:
                contact.edge = "back"
        return contact

    def _responds(self, contact: Contact) -> bool:
        app = self.system.foreground
        return not (app.frozen and contact.window and contact.window.package == app.package)

    def _move(self, contact: Contact, points: tuple[Point, ...], at: float) -> None:
        config, control, point = self.system.config, contact.control, points[0]
        previous = contact.trail[-1][1] if contact.trail else point
        contact.trail.append((at, point))
        if not self._responds(contact):
            return
        if len(points) > 1:
            spread = max(1, math.dist(*points[:2]))
            if control and control.pinch and contact.spread:
                control.pinch(spread / contact.spread)
            contact.mode, contact.spread = "pinch", spread
        elif contact.mode in ("tap", "halt", "long-press") and math.dist(point, contact.start) > SLOP * config.scale:
            self._start_moving(contact, point)
        elif contact.mode == "tap" and at - contact.began >= config.long_press and control:
            if control.long_press or control.drop:
                contact.mode = "long-press"
            if control.long_press:
                control.long_press()
        elif contact.scroller:
            axis, offsets = int(contact.scroller.axis == "column"), self.system.foreground.offsets
            moved = offsets.get(contact.scroller.scroll, 0) + previous[axis] - point[axis]
            offsets[contact.scroller.scroll] = min(max(moved, 0), contact.scroller.scroll_range)
            self.feedback.scrolled(contact.scroller.scroll)
        elif contact.mode == "tap":
            return
        if control and control.slide and contact.mode == "drag":
            control.slide(_across(control, point))
        self.system.changed()

    def _start_moving(self, contact: Contact, point: Point) -> None:
        sideways = abs(point[0] - contact.start[0]) > abs(point[1] - contact.start[1])
        if contact.edge != ("back" if sideways else "home"):
            contact.edge = ""
        slides = contact.control and contact.control.slide and sideways
        if not contact.edge and (contact.mode == "long-press" or slides):
            contact.mode = "drag"
            return
        contact.mode = "swipe"
        axis = "row" if sideways else "column"
        if not contact.edge:
            contact.scroller = next(
                (view for view in reversed(contact.path) if view.scroll and view.axis == axis), None
            )

    def _up(self, contact: Contact, at: float, injected: bool) -> None:
        control, kind = contact.control, contact.mode
        name = control.name if control else ""
        stray = not self.system.awake or bool(control and control.trap)
        if kind == "swipe":
            name = f"nav-{contact.edge}" if contact.edge else contact.scroller.name if contact.scroller else name
            self._end_swipe(contact, at)
        elif kind == "halt":
            kind, name, stray = "tap", "", True
        elif kind == "tap":
            stray = stray or control is None
            if self._responds(contact):
                kind = self._tap(contact, at)
        elif kind == "drag" and control and control.drop and contact.window:
            end = contact.trail[-1][1]
            below = [view.name for view in contact.window.root.walk() if view.name and view.visible.holds(end)]
            control.drop(below[-1] if below else "")
        self.system.record(kind, injected, contact.start, name, stray)

    def _tap(self, contact: Contact, at: float) -> str:
        control, window = contact.control, contact.window
        if control is None:
            if window and window.outside and not window.box.holds(contact.start):
                window.outside()
            return "tap"
        in_time = LEAST_DOUBLE_TAP <= contact.began - self._last_tap[1] <= DOUBLE_TAP
        if control.double_tap and self._last_tap[0] == control.name and in_time:
            self._last_tap = ("", at)
            control.double_tap()
            return "double-tap"
        self._last_tap = (control.name, at)
        if control.slide:
            control.slide(_across(control, contact.start))
        elif control.tap and control.enabled:
            self.feedback.tapped(control.name, contact.start)
            control.tap()
        return "long-press" if at - contact.began >= self.system.config.long_press else "tap"

    def _end_swipe(self, contact: Contact, at: float) -> None:
        system, scroller = self.system, contact.scroller
        axis = int(scroller is None or scroller.axis == "column")
        recent = [(when, point[axis]) for when, point in contact.trail if at - when <= VELOCITY_WINDOW]
        seconds = recent[-1][0] - recent[0][0] if recent else 0
        speed = (recent[0][1] - recent[-1][1]) / seconds / system.config.scale if seconds else 0
        if system.locked:
            system.dismiss_keyguard()
        elif contact.edge == "back":
            self._keys.back()
        elif contact.edge == "home":
            (self._keys.home if abs(speed) >= LEAST_FLING else self._keys.recents)()
        elif scroller and abs(speed) >= LEAST_FLING:
            self._start_fling(scroller, speed)

    def _start_fling(self, scroller: View, speed: float) -> None:
        """Start a fling, with OverScroller's distance and duration for this speed in dp a second."""
        friction, rate = 0.015 * 9.80665 * 39.37 * 160 * 0.84, math.log(0.78) / math.log(0.9)
        seconds = (0.35 * min(abs(speed), MOST_FLING) / friction) ** (1 / (rate - 1))
        distance = math.copysign(friction * seconds**rate, speed) * self.system.config.scale
        offsets = self.system.foreground.offsets
        origin = offsets.get(scroller.scroll, 0)
        possible = min(max(origin + distance, 0), scroller.scroll_range) - origin
        if possible:
            self._fling = offsets, scroller.scroll, origin, possible, self.system.animate(seconds * possible / distance)

    def advance_fling(self) -> None:
        if self._fling:
            offsets, key, origin, distance, progress = self._fling
            offsets[key] = origin + distance * progress()
            if progress() == 1:
                self._fling = None
            else:
                self.feedback.scrolled(key)


def _across(view: View, point: Point) -> float:
    return min(max((point[0] - view.box.left) / view.box.width, 0), 1)
