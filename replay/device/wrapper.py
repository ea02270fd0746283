"""A device that passes every call on to another. A subclass changes the few calls that it cares about."""

from collections.abc import Sequence

from replay.base.traits import Configuration, DeviceInfo
from replay.device.actions import Action
from replay.device.android.system import commands
from replay.device.protocol import (
    ApkDevice,
    Device,
    LineStream,
    Trouble,
    ask_css,
    native_client,
    refusal_hint,
    shell_of,
)
from replay.screen import Screen


class DeviceWrapper:
    def __init__(self, device: Device) -> None:
        self._device = device

    @property
    def name(self) -> str:
        return self._device.name

    @property
    def traits(self) -> DeviceInfo:
        return self._device.traits

    @property
    def controls(self) -> object:
        """The wrapped device's controls, which system steps get through `controls_of`."""
        return getattr(self._device, "controls", None)

    @property
    def uiautomator(self) -> object:
        return native_client(self._device)

    def read(self, *, pixels: bool) -> Screen:
        return self._device.read(pixels=pixels)

    def perform(self, action: Action) -> None:
        self._device.perform(action)

    def watch(self, package: str) -> None:
        self._device.watch(package)

    def trouble(self) -> Trouble | None:
        return self._device.trouble()

    def logcat(self) -> str:
        return self._device.logcat()

    def configure(self, configuration: Configuration, package: str) -> None:
        self._device.configure(configuration, package)

    def close(self) -> None:
        """Do nothing: whoever opened the device closes it."""

    def test_css(self, selectors: frozenset[str]) -> None:
        ask_css(self._device, selectors)

    def refusal_hint(self, screen: Screen) -> str:
        return refusal_hint(self._device, screen)

    def shell(self, words: Sequence[str]) -> str:
        return shell_of(self._device).shell(words)

    def stream(self, words: Sequence[str]) -> LineStream:
        return shell_of(self._device).stream(words)

    def command(self, words: Sequence[str], undo: Sequence[str] | None, seconds: float) -> commands.Command:
        return commands.commands_of(self._device).command(words, undo, seconds)

    def apk_paths(self, package: str) -> tuple[str, ...]:
        return self._device.apk_paths(package) if isinstance(self._device, ApkDevice) else ()

    def resource_table(self, apk: str) -> bytes:
        return self._device.resource_table(apk) if isinstance(self._device, ApkDevice) else b""
