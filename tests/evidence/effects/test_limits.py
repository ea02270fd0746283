"""Where each tolerance of the outcome check ends."""

import pytest

from replay import describe_effect
from replay.evidence.effects.comparison import scroll_between
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.picture import changed_box
from replay.evidence.effects.proposals import heading_nodes, touched_labels
from replay.evidence.effects.stable import learn
from replay.evidence.effects.statements import statements
from replay.evidence.effects.wording import is_same_message
from tests.evidence.drawing import button, node, repainted, screen, text

WORDS = ["Amber", "Birch", "Cedar", "Dune", "Elm", "Fern", "Grove", "Heath", "Iris", "Jade", "Kelp", "Larch"]


def line(words, at, **facts):
    return text(words, (40, 100 + 90 * at, 680, 180 + 90 * at), **facts)


@pytest.mark.parametrize(("live", "expected"), [("1,250 results", True), ("4,800 results", False)])
def test_a_servers_count_may_move_a_little(live, expected):
    assert is_same_message("1,204 results", live) is expected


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
    [statement] = statements(screen(node("View", box, desc="Saved")))
    assert statement.icon is is_icon


def test_a_heading_is_short_and_stands_where_a_small_phone_shows_it():
    prose = "We have sent the details of your order to the address that you gave us"
    after = screen(line("Thank you", 0), line(prose, 1), line("Small print", 11))
    assert [heading.text for heading in heading_nodes(screen(), after)] == ["Thank you"]


@pytest.mark.parametrize(("label", "expected"), [("Tea", ["Tea"]), ("OK", [])])
def test_a_very_short_label_is_not_looked_for_in_what_follows(label, expected):
    assert touched_labels(screen(button(label, (40, 300, 680, 400))), (300, 350)) == expected


@pytest.mark.parametrize(("differing", "is_learnt"), [(2, True), (10, False)])
def test_a_take_that_differs_in_many_parts_had_another_outcome(differing, is_learnt):
    def receipt(count):
        names = [word[::-1].title() if at < count else word for at, word in enumerate(WORDS[:10])]
        return screen(line("Receipt", 0), *(line(name, at + 1, id=f"part{at}") for at, name in enumerate(names)))

    before = screen(line("Basket", 0), button("Pay", (40, 1100, 680, 1200)))
    effect = describe_effect(before, receipt(0))
    assert bool(learn(effect, Transition(before, receipt(differing)))) is is_learnt
