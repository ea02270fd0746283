import io

import pytest
from PIL import Image, ImageColor

from replay.results.changes import changed_lines
from replay.results.views import MarkedScreen, marked_png
from tests.results.samples import button, screen_of


@pytest.mark.parametrize("with_pixels", [True, False])
def test_the_target_touch_and_candidates_are_drawn(with_pixels):
    screen = screen_of(button("Pay", 300))
    view = MarkedScreen(
        screen if with_pixels else screen.with_pixels(None), (40, 300, 360, 360), (200, 330), ((9, 9, 99, 99),)
    )
    image = Image.open(io.BytesIO(marked_png(view)))
    marks = {(40, 330): "#2563eb", (209, 330): "#db2777", (99, 60): "#d97706"}
    assert {point: image.getpixel(point) for point in marks} == {p: ImageColor.getrgb(c) for p, c in marks.items()}
    assert screen.pixels.image.getpixel((99, 60)) == (255, 255, 255)


def test_tree_changes_ignore_position_and_pair_by_id_or_text():
    before = screen_of(button("Same", 0), button("Pay", 100, id="pay"), button("Gift", 200), button("Old", 300))
    after = screen_of(button("Same", 50), button("Buy", 150, id="pay"), button("Gift", 250, enabled="false"))
    assert changed_lines(before, after) == [
        ('button "Pay" #pay', 'button "Buy" #pay'),
        ('button "Gift"', 'button "Gift" (disabled)'),
        ('button "Old"', ""),
    ]
