"""A key that a person wrote holds literally. Only the recorder's may drift."""

from dataclasses import replace

import pytest

from replay import NotFound, Target, describe, locate
from replay.evidence.describe import written_keys
from replay.evidence.target import Recording
from tests.evidence.drawing import button, button_of_row, rows, screen, text

PAY = (360, 1150)


def order(total, label="Continue", id="next"):
    return screen(text(total, (40, 900, 680, 980)), button(label, (40, 1100, 680, 1200), id=id))


@pytest.fixture(params=["kept", "worked out"])
def recorded(request):
    """A snapshot of the first release does not say who wrote what."""

    def recorded(page, point):
        target = describe(page, *point)
        return target if request.param == "kept" else replace(target, recording=Recording(page, point))

    return recorded


def test_the_recorders_key_may_drift(recorded):
    target = recorded(order("Two loaves"), PAY)
    assert written_keys(target) == []
    locate(target, order("Two loaves", id="onward"))


def test_an_added_key_must_hold(recorded):
    target = replace(recorded(order("Two loaves"), PAY), below=Target(text="Two loaves"))
    locate(target, order("Two loaves", id="onward"))
    with pytest.raises(NotFound, match="Two loaves"):
        locate(target, order("Nine loaves"))


def test_a_changed_key_does_not_drift(recorded):
    target = replace(recorded(order("Two loaves"), PAY), id=None, text="Continue")
    with pytest.raises(NotFound):
        locate(target, order("Two loaves", label="Next"))


def test_a_written_index_means_the_position_and_not_the_recorded_row(recorded):
    teas = ["Green tea", "Black tea", "Oolong"]
    target = Target(id="add", index=0, recording=recorded(rows(teas), button_of_row(0)).recording)
    assert locate(target, rows(teas[::-1])).box.holds(button_of_row(0))
