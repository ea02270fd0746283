"""Taking a screenshot of the panel that is lit."""

import base64

from replay.device.adb.link import Link
from replay.device.adb.outputs import parse_lit_panel, parse_panels
from replay.device.android.automator.client import Automator
from replay.device.android.pictures import whole_picture
from replay.device.failures import NoAnswer
from replay.screen.pixels import Pixels

_JPEG_QUALITY = 85
_NAMED_PANELS_SDK = 29
# Before this the server's screenshot is of the first panel, lit or not.
_LIT_PANEL_SDK = 34


class Camera:
    def __init__(self, link: Link, automator: Automator, sdk: int) -> None:
        self._link = link
        self._automator = automator
        self._sdk = sdk
        self._panel: str | None = None
        self._server_sees_it = True

    def aim(self) -> None:
        """Find the lit panel of a device that has several. Folding changes it."""
        if self._sdk < _NAMED_PANELS_SDK:
            return
        panels = parse_panels(self._link.run("dumpsys", "SurfaceFlinger", "--display-id").text)
        self._panel = parse_lit_panel(self._link.run("dumpsys", "input").text) if len(panels) > 1 else None
        self._server_sees_it = self._sdk >= _LIT_PANEL_SDK or self._panel in (None, *panels[:1])

    def quick(self) -> Pixels | None:
        """A JPEG screenshot from the server; None if it cannot take one, as on a secure screen."""
        [encoded] = self._automator.ask(("takeScreenshot", 1, _JPEG_QUALITY)) if self._server_sees_it else [None]
        if encoded is None:
            return None
        try:
            return whole_picture(base64.b64decode("".join(str(encoded).split()), validate=True))
        except ValueError:
            raise NoAnswer("the screenshot was garbled") from None

    def by_shell(self) -> Pixels:
        panel = ["-d", self._panel] if self._panel else []
        return whole_picture(self._link.run_once(["screencap", "-p", *panel]).content)
