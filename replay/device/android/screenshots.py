"""Screenshots: taking one of the lit panel, telling a whole one from a damaged one, and fitting it to the tree."""

import base64
import re
import zlib

from PIL import Image, ImageOps

from replay.base.errors import BadFile
from replay.device.adb.link import Link
from replay.device.adb.outputs import parse_lit_panel, parse_panels
from replay.device.android.automator.client import Automator
from replay.device.failures import NoAnswer
from replay.screen.pixels import Pixels

_PNG = b"\x89PNG\r\n\x1a\n"
_JPEG_START, _JPEG_END = b"\xff\xd8", b"\xff\xd9"
_BASELINE_FRAME, _START_OF_SCAN = 0xC0, 0xDA
# Within a scan FF is followed only by a stuffed zero or a restart marker, which damage soon violates.
_MARKER_IN_SCAN = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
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


def whole_picture(content: bytes) -> Pixels:
    if content.startswith(_JPEG_START):
        whole = _is_whole_jpeg(content)
    else:
        # With several displays, screencap prints a warning first.
        content = content[max(content.find(_PNG), 0) :]
        whole = _is_whole_png(content)
    if not whole:
        raise NoAnswer("the screenshot was empty, cut or garbled")
    try:
        return Pixels.decode(content)
    except BadFile as error:
        raise NoAnswer(f"the screenshot {error.problem}") from None


def fit(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    """The screenshot, cropped and scaled to this size.

    Under a size override it may keep the panel's size, with bars if the shapes differ.
    """
    if pixels.size == size:
        return pixels
    return Pixels(size, lambda: ImageOps.fit(pixels.image, size, Image.Resampling.BILINEAR))


def _is_whole_jpeg(content: bytes) -> bool:
    if not content.endswith(_JPEG_END):
        return False
    position, baseline = len(_JPEG_START), False
    while position + 4 < len(content) and content[position] == 0xFF:
        marker = content[position + 1]
        position += 2 + int.from_bytes(content[position + 2 : position + 4])
        baseline = baseline or marker == _BASELINE_FRAME
        if marker == _START_OF_SCAN:
            end = len(content) - len(_JPEG_END)
            return position < end and not (baseline and _MARKER_IN_SCAN.search(content, position, end))
    return False


def _is_whole_png(content: bytes) -> bool:
    if not content.startswith(_PNG):
        return False
    position = len(_PNG)
    while position + 12 <= len(content):
        end = position + 8 + int.from_bytes(content[position : position + 4])
        chunk = content[position + 4 : end]
        if zlib.crc32(chunk).to_bytes(4) != content[end : end + 4]:
            return False
        if chunk == b"IEND":
            return True
        position = end + 4
    return False
