"""A key that a person wrote holds literally. Only the recorder's may drift."""

from dataclasses import replace

import pytest

from replay import NotFound, Target, describe, locate
from replay.evidence.selectors.describe import written_keys
from tests.evidence.drawing import button, button_of_row, rows, screen, text

PAY = (360, 1150)


def order(total, label="Continue", id="next"):
    return screen(text(total, (40, 900, 680, 980)), button(label, (40, 1100, 680, 1200), id=id))


def test_the_recorders_key_may_drift():
    target = describe(order("Two loaves"), *PAY)
    assert written_keys(target) == []
    locate(target, order("Two loaves", id="onward"))


def test_an_added_key_must_hold():
    target = replace(describe(order("Two loaves"), *PAY), below=Target(text="Two loaves"))
    locate(target, order("Two loaves", id="onward"))
    with pytest.raises(NotFound, match="Two loaves"):
        locate(target, order("Nine loaves"))


def test_a_changed_key_does_not_drift():
    target = replace(describe(order("Two loaves"), *PAY), id=None, text=None, label="Continue")
    with pytest.raises(NotFound):
        locate(target, order("Two loaves", label="Next"))


def test_a_written_index_means_the_position_and_not_the_recorded_row():
    teas = ["Green tea", "Black tea", "Oolong"]
    target = Target(id="add", index=0, recording=describe(rows(teas), *button_of_row(0)).recording)
    assert locate(target, rows(teas[::-1])).box.holds(button_of_row(0))
