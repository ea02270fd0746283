import pytest

from replay.evidence.masks import as_pattern, common_mask, masked
from replay.evidence.select import text_fits


@pytest.mark.parametrize(
    ("text", "mask"),
    [
        ("Backup finished at 10:42 PM", "Backup finished at {time}"),
        ("Due Monday, 4 May 2026", "Due {time}"),
        ("3 photos, 5 min ago", "3 photos, {time}"),
        ("Paid $1200 on 2026-05-04", "Paid $1200 on {time}"),
        ("Order #41 is A7B-22C", "Order #{number} is {number}"),
        ("2026年5月4日に保存", "{time}に保存"),
        ("Total 1,250.00", "Total 1,250.00"),
        ("May I help?", "May I help?"),
    ],
)
def test_a_mask_keeps_the_other_words_and_fits_its_own_text(text, mask):
    assert masked(text) == mask
    assert text_fits(as_pattern(mask), text) and not text_fits(as_pattern(mask), f"{text}, with errors")


def test_two_takes_give_one_mask():
    assert common_mask("Seat 14 for Ana Lee", "Seat 9 for Bo Kim") == "Seat {number} for {any}"
