"""The two things that a recording listens to, each on a thread of its own: the input devices and the screen."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from replay.base.errors import DeviceError
from replay.device.protocol import Device, shell_of
from replay.record.live.timeline import TimedScreen
from replay.record.live.touches import Touch
from replay.record.settling import read_timed
from replay.record.touch.decoder import Decoder
from replay.record.touch.display import Display, add_dumpsys_input
from replay.record.touch.events import parse_event
from replay.record.touch.gestures import Gesture
from replay.record.touch.listing import InputDevice, panels, parse_listing

# Faster than this gains nothing on a finger, and takes the processor from the app.
_SHORTEST_PERIOD_SECONDS = 0.12
# No event is this slow on a working connection. Either that stalled, or the device slept and its clock stood still.
_LONGEST_DELAY_SECONDS = 3.0
_BANNER_SECONDS = 2.0


@dataclass(frozen=True)
class Contact:
    """A finger has come down, or the last has lifted."""

    touching: bool


FeedItem = Touch | Contact | TimedScreen | Exception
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
        """Touches are kept from here on, and delivered once it is started."""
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


class ScreenFeed:
    def __init__(self, device: Device, *, pixels: bool) -> None:
        self._device = device
        self._pixels = pixels
        self._closed = threading.Event()
        self._thread: threading.Thread | None = None

    def read(self) -> TimedScreen:
        return read_timed(self._device, pixels=self._pixels)

    def start(self, sink: Sink) -> None:
        self._thread = threading.Thread(target=self._pump, args=(sink,), name="replay-screens", daemon=True)
        self._thread.start()

    def close(self, *, wait: float) -> None:
        self._closed.set()
        if self._thread:
            self._thread.join(wait)

    def _pump(self, sink: Sink) -> None:
        try:
            while not self._closed.is_set():
                reading = self.read()
                sink(reading)
                self._closed.wait(reading.began + _SHORTEST_PERIOD_SECONDS - time.monotonic())
        except Exception as error:
            sink(error)
