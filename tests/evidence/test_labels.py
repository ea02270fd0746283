"""Whether a reading of the pixels is the text that the tree claims."""

import pytest

from replay.evidence.reconcile.labels import Drawn, DrawnLabel, other_number, other_sense, says
from replay.evidence.vision.ocr import can_read


@pytest.mark.parametrize(
    ("claimed", "read", "expected"),
    [
        ("Checkout", "Checkovt", True),
        ("Checkout", "Check in later", False),
        ("Add", "+Addx", True),
        ("Add", "Adopt", False),
        ("Delivery within three working days", "within three", True),
        ("Delivery within three working days", "Order cancelled", False),
        ("Delivery within three working days", "Deli…", True),
        ("Delivery within three working days", "work", False),
        ("Delivery within three working days", "De", False),
    ],
)
def test_a_reading_may_slip_or_be_cut_short(claimed, read, expected):
    assert says(claimed, read) is expected


@pytest.mark.parametrize(("confidence", "counts"), [(0.99, True), (0.9, False)])
def test_one_digit_or_syllable_counts_only_if_it_was_read_surely(confidence, counts):
    assert other_number("Total 25", DrawnLabel(Drawn.SAME, "Total 26", confidence)) is counts
    assert other_sense("Subscribe", DrawnLabel(Drawn.SAME, "Unsubscribe", confidence, whole=True)) is counts


def test_a_text_is_readable_if_most_of_its_letters_are_known():
    assert can_read("Größe wählen")
    assert not can_read("ชำระเงินด้วย QR")
