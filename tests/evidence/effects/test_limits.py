"""Where each tolerance of the outcome check ends."""

import pytest

from replay.evidence.effects.picture import changed_box
from replay.evidence.effects.readings import scroll_between
from replay.evidence.page import page_of
from tests.evidence.drawing import node, repainted, screen, text

WORDS = ["Amber", "Birch", "Cedar", "Dune", "Elm", "Fern", "Grove", "Heath", "Iris", "Jade", "Kelp", "Larch"]


@pytest.mark.parametrize(
    ("mark", "is_change"),
    [((300, 600, 340, 640), True), ((300, 560, 302, 680), False), ((300, 600, 308, 602), False)],
    ids=["a tick", "a caret", "a speck"],
)
def test_what_counts_as_redrawn(mark, is_change):
    before = screen(drawn=True)
    after = repainted(before, lambda pen: pen.rectangle(mark, "black"))
    assert bool(changed_box(before, after, before.bounds)) is is_change


@pytest.mark.parametrize(("shift", "expected"), [(2, None), (-60, (0, -1))])
def test_a_list_has_scrolled_only_if_its_rows_moved_by_more_than_jitter(shift, expected):
    def listed(shift):
        rows = (text(word, (0, 300 + 90 * at + shift, 720, 390 + 90 * at + shift)) for at, word in enumerate(WORDS[:4]))
        return screen(node("ListView", (0, 200, 720, 1280), *rows, scrollable=True))

    assert scroll_between(listed(0), listed(shift)) == expected


@pytest.mark.parametrize(
    ("box", "is_icon"), [((40, 300, 140, 400), True), ((40, 300, 170, 340), False), ((40, 300, 440, 700), False)]
)
def test_a_description_names_an_icon_only_in_a_small_square(box, is_icon):
    [statement] = page_of(screen(node("View", box, desc="Saved"))).items
    assert statement.icon is is_icon
