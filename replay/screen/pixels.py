"""A screenshot, decoded only as far as someone looks at it."""

import io
import warnings
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.base.files import read_bytes

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from PIL import Image


class Pixels:
    """An RGB image in the coordinates of the tree."""

    def __init__(self, size: tuple[int, int], draw: "Callable[[], Image.Image]", encoded: bytes | None = None) -> None:
        self.size = size
        self.encoded = encoded
        """The PNG or JPEG that it came from, if there is one."""
        self._draw = draw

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

        def draw() -> Image.Image:
            try:
                return Image.open(io.BytesIO(encoded)).convert("RGB")
            except (OSError, SyntaxError, ValueError) as error:
                raise BadFile(f"a screenshot is damaged: {error}") from None

        return cls(size, draw, encoded)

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

    @cached_property
    def image(self) -> "Image.Image":
        return self._draw()

    @cached_property
    def rgb(self) -> "NDArray[np.uint8]":
        import numpy as np

        return np.asarray(self.image)
