"""The link to the host: how long calls take, and the mishaps that strike them."""

import random
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from replay.virtual.android.system import System

CALLS = ("action", "dump", "screenshot", "lookup", "rpc", "shell")
COSTS = (
    "node",  # each node of a dump
    "window-lock",  # each `dumpsys window` holds the window manager's lock, which touches and screenshots wait for
    "kept-stream",  # on a reused connection, the body of an answer waits for a delayed acknowledgement
)
_PUBLISHED = {"rpc": 0.017, "action": 0.023, "shell": 0.08, "window-lock": 0.09, "kept-stream": 0.04}
LATENCIES = {  # in seconds. The first two are assumed; docs/measurements.md has the sources of the others
    "phone": {"action": 0.03, "dump": 0.25, "screenshot": 0.15, "lookup": 0.1, "rpc": 0.02, "shell": 0.05},
    "slow": {"action": 0.08, "dump": 0.8, "screenshot": 0.4, "lookup": 0.3, "rpc": 0.05, "shell": 0.12},
    "published-low": _PUBLISHED | {"dump": 0.1, "screenshot": 0.062, "lookup": 0.024},
    "published-high": _PUBLISHED | {"dump": 0.66, "node": 0.0025, "screenshot": 0.37, "lookup": 0.049},
}
JITTER = 0.3
_ANY, _READINGS = ("action", "dump", "screenshot"), ("dump", "screenshot")
MISHAPS = {  # and the calls that each strikes, unless told otherwise
    "unplug-before": ("action",),  # the call is not carried out
    "unplug-during": ("action",),  # it is carried out, and its answer is lost
    "unplug-after": ("action",),  # it is carried out and answered
    "server-dies": _ANY,
    "server-dies-after": ("action",),
    "hang": _ANY,
    "hang-after": ("action",),
    "empty": _READINGS,
    "cut": _READINGS,
    "garbled": _READINGS,
    "lock": _READINGS,
    "rotate": _READINGS,
}
BACK_AFTER = 0.5


class Dropped(Exception):
    """The call gets no answer, and its stream closes."""


class Strike(NamedTuple):
    kind: str
    call: str


@dataclass
class _Armed:
    kind: str
    calls: tuple[str, ...]
    skip: int
    back_after: float | None


class Wire:
    def __init__(self, system: System, seed: int, latency: str | Mapping[str, float] | None) -> None:
        if isinstance(latency, str):
            _check("latency", latency, LATENCIES)
            latency = LATENCIES[latency]
        self.latency = dict(latency or {})
        for call in self.latency:
            _check("kind of call", call, CALLS + COSTS)
        self.struck: list[Strike] = []
        self.plugged = threading.Event()
        self.plugged.set()
        self.on_unplug: Callable[[], None] = lambda: None
        self._system = system
        self._seed = seed
        self._window_manager = threading.Lock()
        self._jitter = random.Random(seed)
        self._armed: list[_Armed] = []
        self.seed(0)

    def arm(self, kind: str, on: str | None = None, *, skip: int = 0, back_after: float | None = BACK_AFTER) -> None:
        """Make a mishap strike one call, after `skip` of its kind. With `back_after=None` a pulled cable stays out."""
        _check("mishap", kind, MISHAPS)
        if on is not None:
            _check("kind of call", on, CALLS)
        with self._system:
            self._armed.append(_Armed(kind, (on,) if on else MISHAPS[kind], skip, back_after))

    def seed(self, rate: float, kinds: tuple[str, ...] = tuple(MISHAPS), *, most: int | None = None) -> None:
        """Strike this share of actions, dumps and screenshots, `most` times at most, as the phone's seed decides."""
        for kind in kinds:
            _check("mishap", kind, MISHAPS)
        self._rate, self._kinds, self._most = rate, kinds, most
        # One series for each kind of call, so that how often the host polls does not change what strikes an action.
        self._dice = {call: random.Random(f"{self._seed} {call}") for call in CALLS}

    def unplug(self, back_after: float | None = None) -> None:
        self.plugged.clear()
        self.on_unplug()
        if back_after is not None:
            timer = threading.Timer(back_after, self.plug)
            timer.daemon = True
            timer.start()

    def plug(self) -> None:
        self.plugged.set()

    def _next_mishap(self, call: str) -> _Armed | None:
        due = None
        for armed in (armed for armed in self._armed if call in armed.calls):
            armed.skip -= 1
            due = due or (armed if armed.skip < 0 else None)
        if due:
            self._armed.remove(due)
            return due
        kinds, dice = [kind for kind in self._kinds if call in MISHAPS[kind]], self._dice[call]
        if kinds and dice.random() < self._rate and (self._most is None or len(self.struck) < self._most):
            return _Armed(dice.choice(kinds), (call,), 0, BACK_AFTER)
        return None

    def carry(
        self,
        call: str,
        perform: Callable[[str], bytes],
        answer: Callable[[bytes], None],
        given_up: threading.Event,
        *,
        window_dumps: int = 0,
    ) -> None:
        """Make one call, at some moment within its delay. `perform` is told which mishap to show in its result."""
        with self._system as system:
            if call in _ANY:
                system.calls[call] += 1
            mishap = self._next_mishap(call)
            kind, back_after = (mishap.kind, mishap.back_after) if mishap else ("", None)
            if mishap:
                self.struck.append(Strike(kind, call))
            delay = self.latency.get(call, 0) * self._jitter.uniform(1 - JITTER, 1 + JITTER)
            before = delay * self._jitter.random()
        system.closed.wait(before)
        if kind in ("unplug-before", "server-dies", "hang"):
            self._drop(kind, back_after, given_up)
        if window_dumps or call in ("action", "screenshot"):
            with self._window_manager:
                self.spend("window-lock", window_dumps)
        result = perform(kind)
        with system:
            if kind == "lock":
                system.sleep()
            elif kind == "rotate":
                system.config.sensor_rotation = system.config.rotation ^ 1
                if not system.config.number("system", "accelerometer_rotation", 0):
                    system.config.freeze_rotation(system.config.sensor_rotation)
                system.changed()
        system.closed.wait(delay - before)
        self.spend("node", result.count(b"<node ") if call == "dump" else 0)
        if kind in ("unplug-during", "server-dies-after", "hang-after"):
            self._drop(kind, back_after, given_up)
        answer(result)
        if kind == "unplug-after":
            given_up.wait(0.05)  # the adb server passes the answer on before it sees the cable go
            self.unplug(back_after)

    def spend(self, cost: str, times: int = 1) -> None:
        """Wait for as long as one of COSTS takes."""
        self._system.closed.wait(self.latency.get(cost, 0) * times)

    def _drop(self, kind: str, back_after: float | None, given_up: threading.Event) -> None:
        if kind.startswith("unplug"):
            self.unplug(back_after)
        elif kind.startswith("server"):
            with self._system as system:
                system.server = None
        else:
            given_up.wait()
        raise Dropped


def damage(data: bytes, kind: str) -> bytes:
    """A reading as a mishap leaves it."""
    if kind == "garbled":
        third = len(data) // 3
        return b"<\x01&" + data[3:third] + data[2 * third : third : -1] + data[2 * third :]
    return {"empty": b"", "cut": data[: len(data) // 2]}.get(kind, data)


def _check(what: str, name: str, known: Mapping[str, object] | tuple[str, ...]) -> None:
    if name not in known:
        raise ValueError(f"There is no {what} {name!r}. Choose from: {', '.join(known)}.")
