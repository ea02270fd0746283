"""Recorded targets: found again whatever else has changed, or refused."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay import Ambiguous, NotFound, Target, describe, locate
from replay.evidence.search.locate import show
from replay.scenario.load import parse_target
from tests.evidence.drawing import ROW, button, button_of_row, node, rows, screen, text

TEAS = ["Green tea", "Black tea", "Oolong", "Rooibos", "Mint", "Chamomile", "Earl Grey", "Jasmine"]
MENUS = st.lists(st.sampled_from(TEAS), min_size=2, max_size=8, unique=True)
WORDS = st.sampled_from(["", "", "OK", "Add", "12:30", "3 items", "yes", "a: b", "é😀", "{x}", "${y}", "007"])


def row_at(point):
    return point[1] // ROW - 1


@st.composite
def grids(draw):
    """Any mixture of labels, buttons, wrappers and twins, side by side."""
    cells = []
    for number in range(draw(st.integers(1, 10))):
        left, top = number % 2 * 360, number // 2 * 200 + 100
        box, words, name = (left, top, left + 340, top + 120), draw(WORDS), draw(st.sampled_from(["", "a_id", "b_id"]))
        wrapper = node("LinearLayout", box, text(words, (left + 9, top + 9, left + 300, top + 99)), clickable=True)
        icon = node("ImageView", box, id=name, desc=words, clickable=True)
        cells.append(draw(st.sampled_from([button(words, box, id=name), text(words or "x", box), wrapper, icon])))
    return screen(*cells), draw(st.sampled_from(cells))


@given(grids())
def test_a_described_control_is_found_again_on_its_own_screen_and_so_is_its_written_selector(grid):
    own, control = grid
    target = describe(own, *control.bounds.centre)
    match = locate(target, own)
    assert control.bounds.holds(match.point) and not match.drift
    assert control.bounds.holds(locate(replace(target, recording=None), own).point)
    assert show(parse_target(show(target))).replace("${$}{$}", "${$}") == show(target)


@given(MENUS, st.data(), st.booleans())
def test_reordering_rows_never_changes_which_row_is_touched(names, data, ids):
    wanted, shuffled = data.draw(st.sampled_from(names)), data.draw(st.permutations(names))
    target = describe(rows(names, ids=ids), *button_of_row(names.index(wanted)))
    assert show(target) == f"{{text: Add, row: {wanted}}}"
    assert shuffled[row_at(locate(target, rows(shuffled, ids=ids)).point)] == wanted


@given(MENUS, st.data(), st.booleans())
def test_a_row_that_is_gone_is_never_stood_in_for(names, data, ids):
    wanted = data.draw(st.sampled_from(names))
    target = describe(rows(names, ids=ids), *button_of_row(names.index(wanted)))
    with pytest.raises(NotFound):
        locate(target, rows(["Sencha" if name == wanted else name for name in names], ids=ids))


@pytest.mark.parametrize(
    ("live", "drift"),
    [(rows(TEAS, ids=False), False), (rows(TEAS, label="Hinzufügen", title="Teeladen"), True)],
    ids=["no ids", "translated"],
)
def test_a_build_without_ids_is_no_drift_and_a_language_without_a_dictionary_is(live, drift):
    match = locate(describe(rows(TEAS), *button_of_row(2)), live)
    assert (row_at(match.point), match.drift) == (2, drift)


def dialog(*buttons):
    placed = (
        button(words, (40, 300 + at * 140, 680, 400 + at * 140), id=name) for at, (words, name) in enumerate(buttons)
    )
    return screen(text("Your basket", (40, 100, 680, 200), id="title"), *placed)


@pytest.mark.parametrize("live", [[("Cancel", "cancel")], [("Don't pay", "other"), ("Cancel", "cancel")]])
def test_what_took_a_controls_place_is_not_it(live):
    with pytest.raises(NotFound):
        locate(describe(dialog(("Pay", "pay"), ("Cancel", "cancel")), 300, 350), dialog(*live))


def test_a_twin_that_the_recording_did_not_have_is_a_tie_with_selectors_to_paste():
    live = dialog(("Pay", "pay"), ("Pay", "pay"))
    with pytest.raises(Ambiguous) as tie:
        locate(describe(dialog(("Pay", "pay")), 300, 350), live)
    picked = [locate(parse_target(candidate.selector), live).box for candidate in tie.value.candidates]
    assert picked == [candidate.box for candidate in tie.value.candidates] and len(set(picked)) == 2


def test_a_testers_edit_wins_over_the_recording():
    own = dialog(("Pay", "pay"), ("Cancel", "cancel"))
    assert locate(replace(describe(own, 300, 350), id="cancel", text=None), own).node.text == "Cancel"


def test_selectors_leave_out_generated_ids_and_volatile_text():
    own = screen(
        button("Renew", (40, 100, 680, 200), id="view_8f3a91c2"),
        node("Button", (40, 300, 680, 400), text="12:30", desc="Start time", clickable=True),
    )
    assert [describe(own, 300, y) for y in (150, 350)] == [Target(text="Renew"), Target(desc="Start time")]


def test_the_touched_control_is_the_one_in_the_drawer_and_not_the_one_under_it():
    page = node("FrameLayout", (0, 0, 720, 1280), button("Under", (0, 300, 400, 380)))
    drawer = node("LinearLayout", (0, 0, 560, 1280), button("Settings", (0, 280, 560, 400)))
    assert describe(screen(node("DrawerLayout", (0, 0, 720, 1280), drawer, page)), 100, 340).text == "Settings"


def test_an_icon_on_a_field_takes_the_touch_but_one_under_a_sheet_does_not():
    def icon():
        return node("ImageView", (600, 310, 680, 390), id="icon", clickable=True)

    field = node("EditText", (40, 300, 680, 400), hint="Search", id="search", clickable=True)
    assert describe(screen(field, icon()), 640, 350).id == "icon"
    assert describe(screen(icon(), button("Cancel", (0, 280, 720, 420))), 640, 350).text == "Cancel"


def test_a_containers_name_stands_for_a_row_only_if_it_holds_that_one_control():
    def bar(name, top):
        return node("View", (0, top, 720, top + 120), button("Add", (520, top + 20, 700, top + 100)), text=name)

    def named(page):
        page.roots[0].desc = "Oolong"
        return page

    target = describe(rows(["Green tea", "Oolong", "Rooibos"]), *button_of_row(1))
    with pytest.raises(NotFound):
        locate(target, named(rows(["Green tea", "Black tea", "Rooibos"])))
    assert locate(target, screen(bar("Oolong", 240), button("Add", (520, 900, 700, 980)))).point[1] < 360
