"""A screenshot against its baseline."""

from replay.evidence.vision.compare import compare_screenshot
from replay.screen import Rect
from replay.screen.pixels import Pixels
from tests.evidence.drawing import icon, toolbar


def test_the_picture_of_a_difference_marks_what_changed_and_what_was_masked():
    baseline, actual = toolbar("bolt", "flag").pixels, toolbar("triangle", "arrow").pixels
    difference = compare_screenshot(baseline, actual, masks=[icon(1)])
    picture = Pixels.decode(difference.picture()).image

    def colours(box):
        return {colour for _, colour in picture.crop(box).getcolors()}

    assert (230, 0, 60) in colours(icon(0))
    assert colours(icon(1)) == {(190, 205, 235)}
    assert colours(Rect(0, 600, 720, 1280)) == {(255, 255, 255)}
