"""A PNG that is decoded in part gives the same pixels."""

import io

import numpy as np
import pytest
from PIL import Image

from replay.screen.pixels import Pixels


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_crops_are_those_of_the_whole_image(mode):
    image = Image.fromarray(np.random.default_rng(1).integers(0, 255, (200, 60, 3), np.uint8)).convert(mode)
    image.save(encoded := io.BytesIO(), "PNG")
    pixels = Pixels.decode(encoded.getvalue())
    for box in [(5, 10, 40, 30), (0, 20, 60, 45), (0, 150, 60, 200), (0, 0, 9, 9)]:
        assert pixels.crop(box).tobytes() == image.convert("RGB").crop(box).tobytes()
    assert pixels.image.size == image.size
