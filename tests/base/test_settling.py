import pytest

from replay.base.settling import Settling


@pytest.mark.parametrize(
    ("readings", "seconds", "settled"),
    [
        ("a", 0, False),
        ("aa", 0, True),
        ("a-a", 0, False),
        ("ab", 0, False),
        ("baa", 2, False),
        ("baaa", 2, True),
        ("abaa", 2, False),
    ],
)
def test_rest_is_an_unbroken_run_of_agreeing_readings_that_has_lasted(readings, seconds, settled):
    series = Settling(kept=None)
    for at, reading in enumerate(readings):
        series.add(None if reading == "-" else reading, at)
    assert series.is_settled(seconds=seconds) == settled
