"""A screenshot in few bytes: the whole of it reduced, and sharp crops where the finger was."""

import io
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from replay.screen import Point, Rect
from replay.screen.pixels import Pixels

if TYPE_CHECKING:
    from PIL import Image

# Body text is still legible, to people and to OCR, at this width.
_REDUCED_SHORT_SIDE = 640
_REDUCED_QUALITY = 55
_WEBP_LONGEST_SIDE = 16_383
# A photograph or a map is worth no more than a page of text, so it gives up quality until it fits.
_REDUCED_BYTES = 30_000
_CROP_BYTES = 14_000
_CROP_QUALITY = 85
_LOWEST_QUALITY = 25
_SHARP_SHORT_SIDE = 1080
_SHARP_QUALITY = 92
_SHARP_BYTES = 150_000
# As fractions of the short side: about 200 by 130 dp on a phone, which takes in a control and its neighbours.
_CROP_WIDTH = 0.5
_CROP_HEIGHT = 0.32
_NOT_KEPT = (128, 128, 128)

# One step's "after" is usually the next one's "before".
_reduced: "WeakKeyDictionary[Pixels, bytes]" = WeakKeyDictionary()


def reduce(pixels: Pixels) -> bytes:
    if pixels not in _reduced:
        _reduced[pixels] = _encode(_scaled(pixels, _REDUCED_SHORT_SIDE), _REDUCED_QUALITY, _REDUCED_BYTES)
    return _reduced[pixels]


def reduce_sharply(pixels: Pixels) -> bytes:
    """A sharper picture, for a touch that the tree knew nothing of: it alone then identifies the spot."""
    return _encode(_scaled(pixels, _SHARP_SHORT_SIDE), _SHARP_QUALITY, _SHARP_BYTES)


def _scaled(pixels: Pixels, short_side: int) -> "Image.Image":
    from PIL import Image

    scale = min(1.0, short_side / min(pixels.size), _WEBP_LONGEST_SIDE / max(pixels.size))
    width, height = (max(1, round(side * scale)) for side in pixels.size)
    return pixels.image.resize((width, height), Image.Resampling.LANCZOS)


def crop_box(size: tuple[int, int], point: Point) -> Rect:
    """The area around a touch, moved inwards where it would cross the edge."""
    width, height = (max(1, round(min(size) * share)) for share in (_CROP_WIDTH, _CROP_HEIGHT))
    left = max(0, min(point[0] - width // 2, size[0] - width))
    top = max(0, min(point[1] - height // 2, size[1] - height))
    return Rect(left, top, left + width, top + height)


def crop(pixels: Pixels, box: Rect) -> bytes:
    return _encode(pixels.image.crop(box), _CROP_QUALITY, _CROP_BYTES)


# Enough for this step and the next, which is decoded ahead of its turn.
@lru_cache(maxsize=6)
def assemble(size: tuple[int, int], reduced: bytes | None, crops: tuple[tuple[Rect, bytes], ...]) -> Pixels:
    """One picture at the original size, decoded on first use. What was not kept is flat grey."""

    decoded = cache(lambda encoded: Pixels.decode(encoded).image)

    def draw_part(box: tuple[int, int, int, int]) -> "Image.Image":
        from PIL import Image

        part = Rect(*box)
        if reduced is None:
            image = Image.new("RGB", (part.width, part.height), _NOT_KEPT)
        else:
            small = decoded(reduced)
            source = tuple(edge * small.size[side % 2] / size[side % 2] for side, edge in enumerate(part))
            image = small.resize((part.width, part.height), Image.Resampling.BICUBIC, source)  # type: ignore[arg-type]
        for place, encoded in crops:
            image.paste(decoded(encoded), (place.left - part.left, place.top - part.top))
        return image

    return Pixels(size, lambda: draw_part((0, 0, *size)), draw_part=draw_part)


def _encode(image: "Image.Image", quality: int, budget: int) -> bytes:
    while True:
        encoded = io.BytesIO()
        image.save(encoded, "WEBP", quality=quality, method=4)
        if encoded.tell() <= budget or quality <= _LOWEST_QUALITY:
            return encoded.getvalue()
        quality = max(_LOWEST_QUALITY, quality - 20)
