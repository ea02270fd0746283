import numpy as np
import pytest
from PIL import Image

from replay.scenario.snapshots.pictures import assemble, crop, crop_box, reduce
from replay.screen.pixels import Pixels

SIZE = (720, 1600)


@pytest.mark.parametrize("box", [(0, 0, 720, 90), (33, 701, 415, 820), (300, 1500, 720, 1600), (0, 0, 720, 1600)])
def test_a_part_of_a_stored_picture_is_what_the_whole_has_there(box):
    noise = np.random.default_rng(1).integers(0, 256, (40, 18, 3), np.uint8)
    taken = Pixels.of(Image.fromarray(noise).resize(SIZE, Image.Resampling.NEAREST))
    sharp = crop_box(SIZE, (400, 800))
    stored = assemble(SIZE, reduce(taken), ((sharp, crop(taken, sharp)),))
    part, whole = (np.asarray(one, int) for one in (stored.crop(box), stored.image.crop(box)))
    assert np.abs(part - whole).mean() < 0.1  # Rounding differs. A shift by one pixel gives more than 1.
