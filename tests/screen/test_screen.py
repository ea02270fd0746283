from dataclasses import replace

import pytest

from replay.screen import Rect
from tests.evidence.drawing import repainted, rows


def test_two_readings_of_one_tree_are_the_same():
    assert rows(["Tea"]).same_as(rows(["Tea"]))
    drawn = rows(["Tea"], drawn=True)
    assert drawn.same_as(drawn)


@pytest.mark.parametrize(
    "change",
    [
        lambda screen: rows(["Cake"]).with_pixels(screen.pixels),
        lambda screen: replace(screen, toast="Saved"),
        lambda screen: replace(screen, keyboard=Rect(0, 800, 720, 1280)),
        lambda screen: screen.with_pixels(None),
        lambda screen: repainted(screen, lambda pen: pen.rectangle((0, 0, 99, 99), "red")),
    ],
    ids=["tree", "toast", "keyboard", "no screenshot", "pixels"],
)
def test_any_difference_makes_another_reading(change):
    screen = rows(["Tea"], drawn=True)
    assert not screen.same_as(change(screen)) and not change(screen).same_as(screen)


def test_an_analysis_that_another_thread_finishes_first_is_the_one_that_all_get():
    screen, given = rows(["Tea"]), []

    def analyse(screen):
        if not given:
            given.append(None)
            given.append(screen.derived(analyse))
        return object()

    assert screen.derived(analyse) is given[1]
