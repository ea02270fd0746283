"""A screenshot, decoded only as far as someone looks at it."""

import io
import struct
import warnings
import zlib
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from replay.base import limits
from replay.base.collector import note_allocation
from replay.base.errors import BadFile, Place
from replay.base.files import read_bytes

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from PIL import Image

_PNG = b"\x89PNG"
_BYTES_PER_PIXEL = 4
# What is looked at next lies around what was looked at first.
_SHARE_BELOW = 0.1
# A higher box is cut from the whole picture, which is kept.
_SHARE_OF_A_PART = 0.15


class Pixels:
    """An RGB image in the coordinates of the tree."""

    def __init__(
        self,
        size: tuple[int, int],
        draw: "Callable[[], Image.Image]",
        encoded: bytes | None = None,
        *,
        draw_part: "Callable[[tuple[int, int, int, int]], Image.Image] | None" = None,
    ) -> None:
        """`draw_part` gives a box of what `draw` gives, for less work."""
        self.size = size
        self.encoded = encoded
        """The PNG or JPEG that it came from, if there is one."""
        self._draw, self._draw_part = draw, draw_part
        self._top: Image.Image | None = None

    @classmethod
    def decode(cls, encoded: bytes) -> Self:
        """Read the header now, and the rest on first use."""
        from PIL import Image

        too_large = BadFile(f"has more than the limit of {limits.IMAGE_PIXELS:,} pixels")
        try:
            with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
                size = Image.open(io.BytesIO(encoded)).size
        except Image.DecompressionBombError:
            raise too_large from None
        except (OSError, ValueError):
            raise BadFile("is not an image that can be read") from None
        if size[0] * size[1] > limits.IMAGE_PIXELS:
            raise too_large
        return cls(size, lambda: _as_rgb(_load(encoded)), encoded)

    @classmethod
    def load(cls, path: Path, longest_side: int | None = None) -> Self:
        try:
            pixels = cls.decode(read_bytes(path, limits.IMAGE_BYTES))
        except BadFile as error:
            raise BadFile(error.problem, Place(path)) from None
        if longest_side and max(pixels.size) > longest_side:
            raise BadFile(f"has a side longer than the limit of {longest_side:,} pixels", Place(path))
        return pixels

    @classmethod
    def of(cls, image: "Image.Image") -> Self:
        return cls(image.size, lambda: image.convert("RGB"))

    def crop(self, box: tuple[int, int, int, int]) -> "Image.Image":
        """The pixels of a box that lies on the image.

        A PNG is decoded only a little beyond the box's last row, since decoding is most of a step's work.
        """
        if self._draw_part and 0 < box[3] - box[1] <= _SHARE_OF_A_PART * self.size[1] and box[2] > box[0]:
            return self._draw_part(box)
        rows = box[3] + round(_SHARE_BELOW * self.size[1])
        if self._top is None and "image" not in vars(self) and self.encoded and _is_plain_png(self.encoded):
            self._top = _load(_with_height(self.encoded, min(rows, self.size[1])))
        return _as_rgb((self._top if self._top and box[3] <= self._top.height else self.image).crop(box))

    @cached_property
    def image(self) -> "Image.Image":
        note_allocation(_BYTES_PER_PIXEL * self.size[0] * self.size[1])
        top, self._top = self._top, None
        return _as_rgb(top) if top and top.size == self.size else self._draw()

    @cached_property
    def rgb(self) -> "NDArray[np.uint8]":
        import numpy as np

        return np.asarray(self.image)


def _load(encoded: bytes) -> "Image.Image":
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(encoded))
        image.load()
    except (OSError, SyntaxError, ValueError) as error:
        raise BadFile(f"a screenshot is damaged: {error}") from None
    return image


def _as_rgb(image: "Image.Image") -> "Image.Image":
    return image if image.mode == "RGB" else image.convert("RGB")


def _is_plain_png(encoded: bytes) -> bool:
    """Whether it is a PNG that is not interlaced, so that its rows come in order."""
    return encoded.startswith(_PNG) and encoded[28] == 0


def _with_height(png: bytes, height: int) -> bytes:
    header = png[12:20] + struct.pack(">I", height) + png[24:29]
    return b"".join((png[:12], header, struct.pack(">I", zlib.crc32(header)), png[33:]))
