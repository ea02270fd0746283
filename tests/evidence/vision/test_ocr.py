"""Reading drawn text."""

from replay.evidence.vision.ocr import read_line
from replay.screen import Rect
from tests.evidence.drawing import screen, text


def test_the_lines_of_a_box_are_read_as_one_text():
    pixels = screen(text("Order", (40, 100, 400, 150)), text("placed", (40, 150, 400, 200)), drawn=True).pixels
    assert read_line(pixels, Rect(40, 100, 400, 200)).text == "Order placed"
    assert read_line(pixels, Rect(40, 600, 400, 700)).text == ""
