"""A screenshot against its baseline."""

from replay.evidence.vision.assertions import colour_of, compare_screenshot
from replay.screen import Rect
from replay.screen.pixels import Pixels
from tests.evidence.drawing import button, icon, screen, text, toolbar


def test_the_picture_of_a_difference_marks_what_changed_and_what_was_masked():
    baseline, actual = toolbar("bolt", "flag").pixels, toolbar("triangle", "arrow").pixels
    difference = compare_screenshot(baseline, actual, masks=[icon(1)])
    picture = Pixels.decode(difference.picture()).image

    def colours(box):
        return {colour for _, colour in picture.crop(box).getcolors()}

    assert (230, 0, 60) in colours(icon(0))
    assert colours(icon(1)) == {(190, 205, 235)}
    assert colours(Rect(0, 600, 720, 1280)) == {(255, 255, 255)}


def test_a_controls_colour_is_its_fill_or_else_its_ink():
    filled, plain, empty = (Rect(40, top, 680, top + 100) for top in (100, 300, 500))
    pixels = screen(button("Pay", filled), text("Total", plain), drawn=True).pixels
    assert [colour_of(pixels, box) for box in (filled, plain, empty)] == [(47, 79, 208), (32, 32, 32), (255, 255, 255)]
