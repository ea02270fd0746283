"""All that the step loop and the recorder ask of a device."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

from replay.base.errors import DeviceError, UsageError
from replay.base.traits import Configuration, DeviceInfo
from replay.device.actions import Action
from replay.screen import Screen
from replay.screen.pixels import Pixels


class ScreenChanged(DeviceError):
    """Nothing was sent, because the screen is no longer the one last read. It is safe to look again and start over."""


@dataclass(frozen=True, slots=True)
class Trouble:
    """A crash or a hang, of the app under test or of something else."""

    kind: Literal["crash", "anr"]
    process: str
    log: str


class Device(Protocol):
    """A phone, as the step loop sees it. Every call ends by its deadline, with a result or a DeviceError."""

    @property
    def name(self) -> str:
        """As the user gave it: a serial, HOST:PORT or virtual:PROFILE."""

    @property
    def traits(self) -> DeviceInfo: ...

    def read(self, *, pixels: bool) -> Screen:
        """The tree, windows, keyboard, foreground app and toast, fetched side by side with a screenshot if asked.

        Empty or garbled answers and lost connections are retried here. A secure screen comes without pixels.
        """

    def perform(self, action: Action) -> None:
        """Send the action once. Raises DeliveryUnknown if it may or may not have arrived.

        A touch, a key or text is meant for the latest reading. Raises ScreenChanged if that no longer holds.
        """

    def watch(self, package: str) -> None:
        """Start afresh for a scenario of this app.

        `trouble` and `logcat` report only what comes later, and earlier refusals of a permission no longer count.
        """

    def trouble(self) -> Trouble | None:
        """The watched app's crash or ANR, from the log, whether or not a dialog shows it."""

    def logcat(self) -> str:
        """The end of the log since `watch`; empty if it cannot be read."""

    def configure(self, configuration: Configuration, package: str) -> None:
        """Apply these settings, and put back any that an earlier call or a Rotate changed and this one leaves out."""

    def close(self) -> None:
        """Restore every setting that was changed, and stop the on-device server."""


@runtime_checkable
class CameraDevice(Device, Protocol):
    """A device that takes screenshots apart from readings, which spares the step loop a second tree."""

    def read_with_spare(self) -> tuple[Screen, Callable[[], Pixels | None]]:
        """A reading without pixels, and the way to get the screenshot that was taken beside it, if one was."""

    def screenshot(self, screen: Screen, *, before_touch: bool = True) -> Pixels | None:
        """A new screenshot for this reading; None if it fails, and a whole reading is needed.

        `before_touch` lets the device begin, at the same time, the check that precedes a touch.
        """


@runtime_checkable
class WatchingDevice(Device, Protocol):
    """A device that may be able to look for one text in far less time than a reading takes."""

    def await_text(self, text: str) -> bool:
        """Whether the text shows within a fraction of a second.

        False at once if looking is not much quicker than reading.
        """


@runtime_checkable
class ToastDevice(Device, Protocol):
    """A device that keeps the latest toast until its next action, and so needs telling when a finger acts instead."""

    def take_toast(self) -> str:
        """The latest toast, which readings then no longer give."""


@runtime_checkable
class WebDevice(Device, Protocol):
    """A device that reads the pages of debuggable WebViews."""

    def test_css(self, selectors: frozenset[str]) -> None:
        """From now on, readings tell which nodes these selectors fit, and no others."""


@runtime_checkable
class RentedDevice(Device, Protocol):
    """A device that may be a cloud's, whose dashboard shows a name and a verdict for each session."""

    @property
    def serves_one_test(self) -> bool:
        """Whether the device is to be closed after each test."""

    def announce(self, test: str, passed: bool | None, reason: str) -> None:
        """Give the test's name and verdict to the cloud, if there is one. None is no verdict. It never raises."""


@runtime_checkable
class HintingDevice(Device, Protocol):
    """A device whose own limits can cause a refusal that a setting would mend."""

    def refusal_hint(self, screen: Screen) -> str:
        """What to add to the message of a step that was refused on this screen; empty if there is nothing."""


class LineStream(Protocol):
    def __iter__(self) -> Iterator[str]: ...

    def close(self) -> None: ...


@runtime_checkable
class ShellDevice(Device, Protocol):
    """A device with Android's shell, which recording by finger needs. Each word of a command is quoted."""

    def shell(self, words: Sequence[str]) -> str:
        """Run a command, at most once, and return its output and then its errors."""

    def stream(self, words: Sequence[str]) -> LineStream:
        """The lines of a command that keeps running. They end when it does, or on `close` or a lost connection."""


@runtime_checkable
class ApkDevice(Device, Protocol):
    """A device whose installed apps can be read, which gives their strings in other languages."""

    def apk_paths(self, package: str) -> tuple[str, ...]:
        """The package's base and splits; none if it is not installed."""

    def resource_table(self, apk: str) -> bytes:
        """The APK's resources.arsc; empty if it has none."""


def shell_of(device: Device) -> ShellDevice:
    if not isinstance(device, ShellDevice):
        raise UsageError(f"{device.name} has no Android shell; record in a browser with `replay studio`")
    return device


def ask_css(device: Device, selectors: frozenset[str]) -> None:
    """Have readings test these CSS selectors.

    A device that reads no pages ignores them, and a step that needs them is refused.
    """
    if isinstance(device, WebDevice):
        device.test_css(selectors)


def refusal_hint(device: Device, screen: Screen) -> str:
    return device.refusal_hint(screen) if isinstance(device, HintingDevice) else ""


def native_client(device: Device) -> object:
    if not hasattr(type(device), "uiautomator"):
        raise UsageError(f"{device.name} is not driven by uiautomator2")
    return device.uiautomator  # type: ignore[attr-defined]
