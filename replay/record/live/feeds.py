"""What a recording listens to, each on a thread of its own: the input devices, the screen and its screenshots."""

import math
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from replay.base.deadline import Deadline
from replay.base.errors import DeviceError
from replay.device.protocol import CameraDevice, Device, ToastDevice, shell_of
from replay.record.live.pictures import TimedPicture, is_unchanged
from replay.record.live.timeline import TimedScreen
from replay.record.live.touches import Touch
from replay.record.rest import read_timed
from replay.record.touch.decoder import Decoder
from replay.record.touch.display import Display, add_dumpsys_input
from replay.record.touch.events import parse_event
from replay.record.touch.gestures import Gesture
from replay.record.touch.listing import InputDevice, panels, parse_listing
from replay.screen.pixels import Pixels

# Faster than this gains nothing on a finger, and takes the processor from the app.
_SHORTEST_PERIOD_SECONDS = 0.12
# No event is this slow on a working connection. Either that stalled, or the device slept and its clock stood still.
_LONGEST_DELAY_SECONDS = 3.0
_BANNER_SECONDS = 2.0
# With slower readings than this, two of them no longer fit between a person's touches.
_SLOW_READING_SECONDS = 0.45
# Android's usual transition. A reading that begins within it is wasted.
_TRANSITION_SECONDS = 0.3
# A tree can change with no pixel changing, as when a web page hands over its nodes. So a rest lasts this many readings.
_LONGEST_REST = 2


class Toasts:
    """Takes each toast from the device as soon as it is seen, and whenever a finger lands."""

    def __init__(self, device: ToastDevice) -> None:
        self._device = device
        self._lock = threading.Lock()
        self._latest = "", -math.inf
        self._taken = "", -math.inf
        """One that no reading has reported yet, and when it was taken."""

    def take_before_touch(self) -> None:
        """Take the toast as a finger lands. No app answers before it lifts, so this toast is of an earlier touch."""
        with self._lock:
            if text := self._device.take_toast():
                self._taken = text, time.monotonic()

    def add_to(self, reading: TimedScreen) -> TimedScreen:
        """The reading with the latest toast, and the time of the reading that first had it."""
        if new := self._new_in(reading):
            self._latest = new, reading.ended
        text, toasted = self._latest
        screen = reading.screen if text == reading.screen.toast else replace(reading.screen, toast=text)
        return replace(reading, screen=screen, toasted=toasted)

    def _new_in(self, reading: TimedScreen) -> str:
        seen = reading.screen.toast
        with self._lock:
            (taken, when), self._taken = self._taken, ("", -math.inf)
            if taken and when >= reading.began:
                return taken  # What the touch brought stays on the device, for the next reading.
            if seen and (later := self._device.take_toast()) != seen:
                self._taken = later, -math.inf
        return seen or taken


@dataclass(frozen=True)
class Contact:
    """A finger has come down, or the last has lifted."""

    touching: bool


FeedItem = Touch | Contact | TimedScreen | TimedPicture | Exception
Sink = Callable[[FeedItem], None]


class HostClock:
    """The device's times on the host's clock. No event arrives before it happens, so the quickest sets the offset."""

    def __init__(self) -> None:
        self.jumped = False
        self._offset = float("inf")

    def observe(self, stamp: float, arrival: float) -> None:
        delay = arrival - stamp - self._offset
        if delay < 0 or delay > _LONGEST_DELAY_SECONDS:
            self.jumped |= delay > 0
            self._offset = arrival - stamp

    def touch(self, gesture: Gesture, arrival: float) -> Touch:
        jumped, self.jumped = self.jumped, False
        if gesture.began is None or gesture.ended is None:
            return Touch(gesture, arrival, arrival, late=True)
        return Touch(gesture, gesture.began + self._offset, gesture.ended + self._offset, late=jumped)


def touch_panels(device: Device) -> list[InputDevice]:
    listing = shell_of(device).shell(["getevent", "-lp"])
    if found := panels(parse_listing(listing)):
        return found
    why = "may not read its input devices" if "denied" in listing else "lists no touchscreen"
    raise DeviceError(f"getevent on {device.name} {why}; record in a browser with `replay studio`")


class TouchFeed:
    def __init__(self, device: Device) -> None:
        """Begin to collect touches. They are delivered once `start` is called."""
        self._name = device.name
        inputs = touch_panels(device)
        dump = shell_of(device).shell(["dumpsys", "input"])
        add_dumpsys_input(inputs, dump)
        traits = device.traits
        displays = Display.from_dumpsys_input(dump), Display.from_wm_size(shell_of(device).shell(["wm", "size"]))
        display = next((known for known in displays if known and known.size == traits.size), Display(traits.size))
        self.display = replace(display, density=traits.density)
        self._decoder = Decoder(inputs, self.display.dp_per_unit, traits.long_press_seconds)
        # With no device named, getevent follows them all: only an event tells the panel from its decoys.
        self._lines = shell_of(device).stream(["getevent", "-t"])
        self._listening = threading.Event()
        self._closed = False

    def start(self, sink: Sink) -> None:
        threading.Thread(target=self._pump, args=(sink,), name="replay-touches", daemon=True).start()
        self._listening.wait(_BANNER_SECONDS)

    def close(self) -> None:
        self._closed = True
        self._lines.close()

    def _pump(self, sink: Sink) -> None:
        clock, touching = HostClock(), False
        try:
            for line in self._lines:
                arrival = time.monotonic()
                self._listening.set()
                if (event := parse_event(line)) is None:
                    continue
                if event.time is not None:
                    clock.observe(event.time, arrival)
                if gesture := self._decoder.feed(event):
                    sink(clock.touch(gesture, arrival))
                if touching != self._decoder.touching:
                    touching = not touching
                    sink(Contact(touching))
            if not self._closed:
                raise DeviceError(f"the connection to {self._name} was lost")
        except Exception as error:
            sink(error)


def is_current(reading: TimedScreen, earlier: TimedScreen, picture: Pixels | None, lifted: float) -> bool:
    """Whether another reading would tell nothing new."""
    if lifted > reading.began or not is_unchanged(reading.screen, picture):
        return False
    # A new picture with the old tree is a canvas, or a tree from just before the change. Only another reading tells.
    return reading.tree != earlier.tree or is_unchanged(reading.screen, earlier.screen.pixels)


class ScreenFeed:
    """Reads the screen again and again. If that is slow, it takes screenshots too, and rests while they agree.

    A reading cannot be called off, so one that is under way as a finger lifts delays the one that shows the effect.
    """

    def __init__(self, device: Device, *, pixels: bool, is_awaited: Callable[[], bool]) -> None:
        """There is no rest while a reading `is_awaited`."""
        self._device = device
        self._pixels = pixels
        self._is_awaited = is_awaited
        self._picture: Pixels | None = None
        self._closed = threading.Event()
        self._threads: list[threading.Thread] = []
        self._lifted = -math.inf
        self._landings: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._toasts = Toasts(device) if isinstance(device, ToastDevice) else None
        self.latest = self._read()

    def start(self, sink: Sink) -> None:
        self._begin("screens", lambda: self._pump(sink))
        if self._pixels and isinstance(camera := self._device, CameraDevice):
            self._begin("shots", lambda: self._film(camera, sink))
        if toasts := self._toasts:
            self._begin("toasts", lambda: self._take_toasts(toasts))

    def follow(self, contact: Contact) -> None:
        self._lifted = math.inf if contact.touching else time.monotonic()
        if contact.touching:
            self._landings.put(True)

    def close(self, *, wait: float) -> None:
        self._closed.set()
        self._landings.put(False)
        for thread in self._threads:
            thread.join(wait)

    @property
    def _is_slow(self) -> bool:
        return self.latest.ended - self.latest.began > _SLOW_READING_SECONDS

    def _begin(self, name: str, work: Callable[[], None]) -> None:
        self._threads.append(threading.Thread(target=work, name=f"replay-{name}", daemon=True))
        self._threads[-1].start()

    def _pump(self, sink: Sink) -> None:
        try:
            while not self._closed.is_set():
                earlier, self.latest = self.latest, self._read()
                sink(self.latest)
                self._closed.wait(self.latest.began + _SHORTEST_PERIOD_SECONDS - time.monotonic())
                if self._is_slow:
                    self._rest(earlier, self.latest)
        except Exception as error:
            sink(error)

    def _read(self) -> TimedScreen:
        reading = read_timed(self._device, pixels=self._pixels)
        return self._toasts.add_to(reading) if self._toasts else reading

    def _take_toasts(self, toasts: Toasts) -> None:
        """Take the device's toast whenever a finger lands.

        This has its own thread: a reading cannot be interrupted, and the thread that hears the finger must not wait.
        """
        while self._landings.get():
            with suppress(DeviceError):
                toasts.take_before_touch()

    def _rest(self, earlier: TimedScreen, reading: TimedScreen) -> None:
        def may_rest() -> bool:
            return is_current(reading, earlier, self._picture, self._lifted) and not self._is_awaited()

        seconds = reading.ended - reading.began
        self._wait_while(may_rest, _LONGEST_REST * seconds)
        # Keys may follow each other for a long time, so this wait is no longer than a reading.
        self._wait_while(lambda: time.monotonic() < self._lifted + _TRANSITION_SECONDS, seconds)

    def _wait_while(self, condition: Callable[[], bool], seconds: float) -> None:
        deadline = Deadline(seconds)
        while condition() and not (deadline.passed or self._closed.is_set()):
            time.sleep(_SHORTEST_PERIOD_SECONDS / 4)

    def _film(self, device: CameraDevice, sink: Sink) -> None:
        while not self._closed.is_set():
            began = time.monotonic()
            with suppress(DeviceError):  # The readings mend the connection, or report it.
                screen = self.latest.screen
                if self._is_slow and screen.pixels and (pixels := device.screenshot(screen, before_touch=False)):
                    self._picture = pixels
                    sink(TimedPicture(pixels, began, time.monotonic()))
            self._closed.wait(began + 2 * _SHORTEST_PERIOD_SECONDS - time.monotonic())
