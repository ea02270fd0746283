"""What a comparison with a baseline notices by default."""

import io

import pytest
from PIL import Image, ImageDraw, ImageFont

from replay.evidence.vision.assertions import compare_screenshot
from replay.screen import Rect
from replay.screen.pixels import Pixels

FIELD = Rect(20, 100, 400, 190)


def picture(price="$39.00", *, size=28, cursor=False, quality=None):
    image = Image.new("RGB", (420, 200), "white")
    pen = ImageDraw.Draw(image)
    pen.text((20, 30), f"Desk Lamp  {price}", "#444444", ImageFont.load_default(size))
    if cursor:
        pen.rectangle((60, 120, 63, 165), "#2f4fd0")
    encoded = io.BytesIO()
    image.save(encoded, *(["JPEG"] if quality else ["PNG"]), quality=quality or 0)
    return Pixels.decode(encoded.getvalue())


def spots(baseline, actual, field=None):
    return compare_screenshot(baseline, actual).spots(field, 2.0)


@pytest.mark.parametrize("size", [22, 28, 40])
@pytest.mark.parametrize("price", ["$89.00", "$38.00", "$39.08", "$39.60"])
def test_one_digit_is_noticed(price, size):
    assert spots(picture(size=size), picture(price, size=size, quality=80))


@pytest.mark.parametrize("quality", [60, 80, 95])
def test_compression_is_not(quality):
    assert not spots(picture(), picture(quality=quality))


def test_a_cursor_is_excused_only_in_the_focused_field():
    assert not spots(picture(), picture(cursor=True), FIELD)
    assert spots(picture(), picture(cursor=True))


@pytest.mark.parametrize("mark", [(60, 120, 90, 165), (60, 140, 63, 152)], ids=["wide", "short"])
def test_only_a_thin_tall_mark_is_a_cursor(mark):
    marked = picture().image.copy()
    ImageDraw.Draw(marked).rectangle(mark, "#2f4fd0")
    assert spots(picture(), Pixels.of(marked), FIELD)
