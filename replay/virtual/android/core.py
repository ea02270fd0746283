"""The state that all parts of a phone share: its clock and timers, processes, log and power."""

import heapq
import itertools
import random
import secrets
import threading
import time
from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

from replay.virtual.android.config import Config
from replay.virtual.android.scene import Scene
from replay.virtual.android.storage import Files
from replay.virtual.profiles import Profile
from replay.virtual.ui.view import Handler, Point

FRAME = 1 / 30
BOOT = 1.0
SYSTEM_UI = "com.android.systemui"
RIVAL = "io.appium.uiautomator2.server"
LOG_LEVELS = "VDIWEFS"


@dataclass(frozen=True)
class Action:
    """One piece of input that the phone received."""

    kind: str  # tap, double-tap (the second tap of one), long-press, swipe, drag, pinch, key or text
    injected: bool  # False for the finger
    point: Point | None = None
    target: str = ""  # the ground-truth name of the control, or the name of the key
    stray: bool = False
    text: str = ""


class LogEntry(NamedTuple):
    when: float
    pid: int
    level: str
    tag: str
    message: str


class Clip(NamedTuple):
    text: str
    sensitive: bool = False


class ServerProcess(NamedTuple):
    """The process of uiautomator2's server."""

    pid: int
    port: int
    loopback: bool


class InjectionDenied(Exception):
    def __init__(self) -> None:
        super().__init__(
            "java.lang.SecurityException: Injecting input events requires the caller (or the source of the "
            "instrumentation, if any) to have the INJECT_EVENTS permission."
        )


class Core(ABC):
    """The base of `System`. It knows none of the parts, so each of them can import it."""

    def __init__(self, profile: Profile, faults: frozenset[str], seed: int) -> None:
        self.profile = profile
        self.faults = faults
        self.random = random.Random(seed)
        self.config = Config(profile)
        self.serial = secrets.token_hex(8)  # never seeded: no two phones share one
        self.config.settings["secure"]["android_id"] = self.serial
        self.closed = threading.Event()
        self._lock = threading.RLock()
        self._boot = time.monotonic() - self.random.uniform(3_000, 90_000)
        self.now = self.uptime()
        self.woke_at = self.now - 40
        self.booted_at = self.now + BOOT * ("booting" in faults)
        self.user = 10 if "guest-user" in faults else 0
        self._timers: list[tuple[float, int, bool, Handler]] = []
        self._numbers = itertools.count(4100)
        self._scene: Scene | None = None
        self._fresh_until = 0.0
        self._moving_until = 0.0

        self.actions: list[Action] = []
        self.calls: Counter[str] = Counter()
        self.refused: list[str] = []
        self.logcat: deque[LogEntry] = deque(maxlen=2000)
        self.properties: dict[str, str] = {}
        self.files = Files()
        self.clip: Clip | None = None
        self.programs: dict[int, list[str]] = {}  # the words of each command that keeps running, by its pid
        self.server: ServerProcess | None = None
        self.listening = False  # `/stop` closes the server's sockets, and leaves its process
        self.recent_input: deque[tuple[str, float]] = deque(maxlen=10)
        self.processes = {"init": 1, "system_server": 612, SYSTEM_UI: 843}
        if "rival-server" in faults:
            self.spawn(RIVAL)
        self.awake = "asleep" not in faults
        self.locked = bool(faults & {"asleep", "pin-lock"})
        self.dreaming = "dreaming" in faults

    def __enter__(self) -> Self:
        """Take the lock and catch up with the clock. Timers run here, so an idle phone costs nothing."""
        self._lock.acquire()
        while self._timers and self._timers[0][0] <= self.uptime():
            self.now, _, _, handler = heapq.heappop(self._timers)
            handler()
            self.changed()
        self.now = self.uptime()
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def uptime(self) -> float:
        return time.monotonic() - self._boot

    def after(self, delay: float, handler: Handler, *, busy: bool = True) -> None:
        """Run something later. Until then the phone counts as busy, unless told otherwise."""
        heapq.heappush(self._timers, (self.now + delay, next(self._numbers), busy, handler))

    def animate(self, duration: float) -> Callable[[], float]:
        """Start an animation, and return a function that gives its eased progress from 0 to 1."""
        start = self.now
        self._moving_until = max(self._moving_until, start + duration)

        def progress() -> float:
            if self.now >= start + duration:
                return 1
            self.redraw_in(FRAME)
            return 1 - (1 - max(0, self.now - start) / duration) ** 2

        return progress

    @property
    def busy(self) -> bool:
        return self.now < self._moving_until + FRAME or any(busy for _, _, busy, _ in self._timers)

    def wait_idle(self, timeout: float = 30) -> None:
        deadline = time.monotonic() + timeout
        while time.monotonic() < deadline and not self.closed.is_set():
            with self:
                if not self.busy:
                    return
            time.sleep(0.02)

    def changed(self) -> None:
        self._scene = None

    def redraw_in(self, delay: float) -> None:
        self._fresh_until = min(self._fresh_until, self.now + delay)

    @property
    def scene(self) -> Scene:
        if self._scene is None or self.now >= self._fresh_until:
            self._fresh_until = self.now + 60 - time.time() % 60  # the status bar's clock
            self._scene = self._compose()
        return self._scene

    @abstractmethod
    def _compose(self) -> Scene:
        """What is on the screen now."""

    def record(
        self,
        kind: str,
        injected: bool,
        point: Point | None = None,
        target: str = "",
        stray: bool = False,
        text: str = "",
    ) -> None:
        self.actions.append(Action(kind, injected, point, target, stray, text))

    def note_input(self, kind: str) -> None:
        """Add an event to the input dispatcher's list of its last ten."""
        self.recent_input.append((kind, self.now))

    def check_injection(self) -> None:
        if "no-injection" in self.faults:
            raise InjectionDenied

    def log(self, level: str, tag: str, message: str, process: str = "system_server") -> None:
        if LOG_LEVELS.find(level) < LOG_LEVELS.find(self.properties.get(f"log.tag.{tag}", "")[:1]):
            return
        when = time.time() - (self.uptime() - self.now)
        for line in message.splitlines():
            self.logcat.append(LogEntry(when, self.processes.get(process, 0), level, tag, line))

    def new_pid(self) -> int:
        return next(self._numbers)

    def spawn(self, process: str) -> int:
        self.processes[process] = self.new_pid()
        return self.processes[process]

    def wake(self) -> None:
        self.awake, self.dreaming, self.woke_at = True, False, self.now
        self.changed()

    def dismiss_keyguard(self) -> None:
        if self.awake and "pin-lock" not in self.faults:
            self.locked = False
            self.changed()
