import pytest

from replay.evidence.masks import SERIAL, common_mask, fits_masks, without_times


@pytest.mark.parametrize(
    ("text", "mask"),
    [
        ("Backup finished at 10:42 PM", "Backup finished at {time}"),
        ("Due Monday, 4 May 2026", "Due {time}"),
        ("3 photos, 5 min ago", "3 photos, {time}"),
        ("Paid $1200 on 2026-05-04", "Paid $1200 on {time}"),
        ("2026年5月4日に保存", "{time}に保存"),
        ("Gesichert vor 5 Minuten", "Gesichert {time}"),
        ("Сохранено 4 мая 2026 г.", "Сохранено {time}"),
        ("Total 1,250.00", "Total 1,250.00"),
        ("Plan: 12 months", "Plan: 12 months"),
        ("May I help?", "May I help?"),
    ],
)
def test_a_mask_keeps_the_other_words_and_fits_its_own_text(text, mask):
    assert without_times(text).rstrip(".") == mask
    assert fits_masks(mask, text) and not fits_masks(mask, f"{text}, with errors")


@pytest.mark.parametrize(
    ("text", "serials"),
    [("Order 482113", ["482113"]), ("Tổng 125500đ", []), ("Total 120000", []), ("Sent to +44 7700 900123", [])],
)
def test_a_long_number_that_may_be_an_amount_or_a_phone_number_is_no_serial(text, serials):
    assert SERIAL.findall(text) == serials


def test_two_takes_give_one_mask():
    assert common_mask("Seat 14 for Ana Lee", "Seat 9 for Bo Kim") == "Seat {number} for {any}"
