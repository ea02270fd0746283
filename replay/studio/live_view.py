"""The device as the studio uses it: every reading, whoever asks for it, becomes the picture on the page."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from replay.base.errors import DeviceError, UsageError
from replay.device.protocol import Device
from replay.device.wrapper import DeviceWrapper
from replay.scenario.privacy.secrets import RunSecrets
from replay.scenario.settings import Settings
from replay.screen import Screen
from replay.studio.frames import Frame

# A click that waits for its turn names the frame that it was aimed on.
_KEPT_FRAMES = 32
# The driver tries to win a device back for much longer before it gives up, and a person should not wait that long.
_SILENT_SECONDS = 6.0
_TURN_SECONDS = 20.0


class LiveView(DeviceWrapper):
    """A device whose readings go to the page. One thread at a time may use it, within `turn`."""

    def __init__(self, device: Device, settings: Settings, changed: Callable[[], None]) -> None:
        self.settings = settings
        self.secrets = RunSecrets()
        self.traits_seen = device.traits
        super().__init__(device)
        self._changed = changed
        self._frames: deque[Frame] = deque(maxlen=_KEPT_FRAMES)
        self._numbers = count(1)
        self._turn = threading.Lock()
        self._wanted = threading.Event()
        self._reading_since: float | None = None
        self._lost = ""

    @property
    def latest(self) -> Frame | None:
        return self._frames[-1] if self._frames else None

    @property
    def absence(self) -> str:
        """Why the device seems to have gone away; nothing while it answers."""
        since = self._reading_since
        silent = since is not None and time.monotonic() - since > _SILENT_SECONDS
        return self._lost or (f"{self.name} is not answering" if silent else "")

    def frame(self, number: int) -> Frame:
        found = next((frame for frame in tuple(self._frames) if frame.number == number), None)
        if found is None:
            raise UsageError("the screen has changed since that picture, so nothing was done")
        return found

    def look(self) -> Screen:
        return self.read(pixels=self.settings.pixels != "never")

    def glance(self) -> None:
        """Read the screen to keep the picture fresh, unless a command is using the device or waiting for it."""
        if not self._wanted.is_set() and self._turn.acquire(blocking=False):
            try:
                self.look()
            except DeviceError:
                pass  # `absence` tells of it, and the next glance tries again.
            finally:
                self._turn.release()

    @contextmanager
    def turn(self) -> Iterator[None]:
        self._wanted.set()
        try:
            if self._lost or not self._turn.acquire(timeout=_TURN_SECONDS):
                raise DeviceError(f"{self.name} is not answering, so nothing was sent")
        finally:
            self._wanted.clear()
        try:
            yield
        finally:
            self._turn.release()

    def mask_anew(self) -> None:
        """Mask the latest frame again, after a mask or a secret was added."""
        if latest := self.latest:
            self._show(latest.live)

    def read(self, *, pixels: bool) -> Screen:
        self._reading_since = time.monotonic()
        try:
            screen = self._device.read(pixels=pixels)
        except DeviceError as error:
            self._lost = str(error)
            self._changed()
            raise
        finally:
            self._reading_since = None
        was_lost, self._lost = self._lost, ""
        latest = self.latest
        is_whole = pixels or self.settings.pixels == "never"
        if was_lost or (is_whole and not (latest and latest.live.same_as(screen))):
            self._show(screen)
        return screen

    def _show(self, screen: Screen) -> None:
        self._frames.append(Frame(next(self._numbers), screen, self.settings.privacy, self.secrets))
        self._changed()
