"""Notice that the app has crashed or hangs, or that the system does."""

from replay.base.deadline import Clock
from replay.base.errors import AppError, DeviceError
from replay.device.android.dialogs import error_dialog
from replay.device.protocol import Device
from replay.screen import Screen

# Reading the log costs a round trip, so a waiting step does it only this often.
_LOG_INTERVAL = 1.0


class Health:
    def __init__(self, device: Device, clock: Clock) -> None:
        self._clock = clock
        self._device = device
        self._app: str | None = None
        self._foreground = ""
        self._log_read = self._clock.now()

    def watch(self, app: str) -> None:
        if app == self._app:
            return
        self.confirm()
        self._app = app
        self._device.watch(app)

    def examine(self, screen: Screen) -> None:
        """Raise if this reading shows trouble."""
        if dialog := error_dialog(screen):
            self.confirm()
            if dialog.is_about(self._app):
                raise AppError(str(dialog))
            raise DeviceError(f"{dialog}, and Android's dialog about it blocks the screen")
        left_the_app = self._foreground == self._app and screen.package != self._app
        self._foreground = screen.package
        if left_the_app:
            self.confirm()

    def examine_while_waiting(self, since: float) -> None:
        if self._clock.now() - max(self._log_read, since) >= _LOG_INTERVAL:
            self.confirm()

    def confirm(self) -> None:
        """Raise if the log shows a crash or a hang, as it does even where Android's dialogs are switched off."""
        if self._app is None:
            return
        trouble = self._device.trouble()
        self._log_read = self._clock.now()
        if trouble:
            problem = "has crashed" if trouble.kind == "crash" else "is not responding"
            raise AppError(f"{trouble.process} {problem}\n{trouble.log}".rstrip())
