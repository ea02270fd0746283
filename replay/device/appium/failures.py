"""Answers of an Appium server that no second try would change."""

from replay.base.errors import DeviceError


class SessionLost(DeviceError):
    """The server has ended the session, or is gone."""


class Refused(DeviceError):
    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code
        """WebDriver's name for the error, such as `stale element reference`."""


class Unsupported(Refused):
    """The driver is too old for the command, or the cloud does not pass it on."""
