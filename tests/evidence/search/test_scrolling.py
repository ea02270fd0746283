"""Lists that are not marked, and controls that lie under something."""

import pytest

from replay import NotFound, Target, describe
from replay.device.actions import Swipe
from replay.evidence.reconcile.check import uncovered_part
from replay.evidence.search.locate import locate
from replay.evidence.search.scrolling import axis_of, scroll_plan
from replay.evidence.search.way_out import way_out
from replay.record.scrolls import scroll_of
from tests.evidence.drawing import button, node, repainted, screen, text

CITIES = ["Accra", "Bern", "Cusco", "Dakar", "Erbil", "Fes", "Graz", "Hanoi", "Izmir", "Jaipur", "Kyoto", "Lima"]


def bare(box, *children, **facts):
    made = node("View", box, *children, **facts)
    made.class_name = "android.view.View"
    return made


def flutter_list(names):
    def row(top, name):
        return bare((0, top, 720, top + 120), button("", (600, top + 20, 700, top + 100)), desc=name)

    return screen(bare((0, 200, 720, 1280), *(row(200 + 120 * at, name) for at, name in enumerate(names))))


def test_rows_that_run_to_the_edge_are_a_list_and_a_few_rows_are_not():
    assert [scroll.box for scroll in scroll_plan(Target(desc="Lima"), flutter_list(CITIES[:9]))] == [
        (0, 200, 720, 1280)
    ]
    assert scroll_plan(Target(desc="Lima"), flutter_list(CITIES[:4])) == []


def test_scrolling_such_a_list_is_no_step():
    assert scroll_of(Swipe((300, 900), (300, 540)), flutter_list(CITIES[:9]), flutter_list(CITIES[3:])) == "down"


def test_a_side_bar_that_sticks_does_not_make_a_scroll_a_step():
    def page(names, top=200):
        bar = (text(f"Menu {at}", (0, 100 * at, 200, 100 * at + 80)) for at in range(8))
        rows = (text(name, (240, top + 250 * at, 700, top + 80 + 250 * at)) for at, name in enumerate(names))
        return screen(node("WebView", (0, 0, 720, 1280), *bar, *rows, scrollable=True))

    down = Swipe((400, 400), (400, 700))
    assert scroll_of(down, page(CITIES[1:5]), page(CITIES[:4])) == "up"
    assert scroll_of(down, page(CITIES[:4]), page(CITIES[:2], top=700)) is None  # A sheet is pulled down.


def test_a_button_is_known_by_the_description_of_its_row():
    target = describe(flutter_list(CITIES[:2]), 650, 380)
    assert target.row == "Bern"
    assert locate(target, flutter_list(["Bern", "Accra"])).point[1] < 320


def under(*layers, **facts):
    rows = (button(name, (0, 200 + 120 * at, 720, 320 + 120 * at)) for at, name in enumerate(CITIES[:9]))
    return screen(node("ListView", (0, 200, 720, 1280), *rows, scrollable=True), *layers, **facts)


def test_a_row_under_a_bar_is_scrolled_out_but_not_one_under_a_scrim():
    assert way_out(Target(text="Izmir"), under(button("Pay", (0, 1140, 720, 1280)), drawn=True)).forward
    assert not way_out(Target(text="Accra"), under(button("Filter", (0, 180, 720, 330)), drawn=True)).forward
    dimmed = repainted(under(drawn=True), lambda pen: pen.rectangle((0, 0, 720, 1280), "#fffffff8"))
    assert way_out(Target(text="Izmir"), dimmed) is None


def test_a_row_that_is_covered_in_the_middle_is_scrolled_to_where_it_was_recorded():
    def form(top, *layers):
        rows = (button(name, (0, top + 120 * at, 720, top + 120 * at + 120)) for at, name in enumerate(CITIES[:6]))
        return screen(node("ScrollView", (0, 0, 720, 1280), *rows, scrollable=True), *layers, drawn=True)

    menu = button("Settings", (0, 0, 720, 620))
    assert not way_out(describe(form(860), 360, 920), form(500, menu)).forward
    assert way_out(describe(form(500), 360, 560), form(500, menu)) is None
    assert way_out(Target(text="Accra"), form(500, menu)) is None


def test_a_stroke_on_a_row_keeps_clear_of_a_floating_button():
    page = under(button("New", (580, 1150, 700, 1270)))
    assert uncovered_part(locate(Target(text="Izmir"), page)) == (0, 1160, 580, 1280)


@pytest.mark.parametrize("drawn", [False, True])
def test_a_touch_on_a_sheet_is_not_recorded_on_the_row_behind_it(drawn):
    sheet = bare((0, 900, 720, 1280), text("Izmir", (0, 900, 720, 1000)), button("Archive", (0, 1000, 720, 1180)))
    assert describe(under(sheet, drawn=drawn), 300, 1100).text == "Archive"


def test_the_button_of_a_lone_row_is_not_that_of_another_row():
    target = describe(flutter_list(["Bern"]), 650, 260)
    assert locate(target, flutter_list(["Accra", "Bern"])).point[1] > 320
    with pytest.raises(NotFound):
        locate(target, flutter_list(["Accra"]))


def test_a_wide_table_scrolls_sideways_in_its_page():
    table = bare((40, 200, 680, 1280), node("GridView", (40, 200, 680, 1280)), scrollable=True)
    page = screen(node("WebView", (0, 0, 720, 1280), table, scrollable=True))
    assert [scroll.axis for scroll in scroll_plan(Target(text="Salary"), page)] == ["vertical", "horizontal"]


def table_page(*rows):
    def row(top, cells):
        links = (button(cell, (40 + 320 * at, top, 340 + 320 * at, top + 100)) for at, cell in enumerate(cells.split()))
        return bare((40, top, 680, top + 100), *links)

    grid = node("GridView", (40, 200, 680, 1280), *(row(200 + 100 * at, cells) for at, cells in enumerate(rows)))
    return screen(
        node("WebView", (0, 0, 720, 1280), bare((40, 200, 680, 1280), grid, scrollable=True), scrollable=True)
    )


@pytest.mark.parametrize(("shown", "first"), [("Accra Bern", "vertical"), ("Kyoto Lima", "horizontal")])
def test_a_table_is_searched_for_the_row_and_then_for_the_column(shown, first):
    target = describe(table_page("Kyoto Japan", "Lima Peru"), 500, 350)
    assert scroll_plan(target, table_page(*shown.split()))[0].axis == first


def test_a_strip_of_the_row_at_the_edge_is_scrolled_in_before_the_table_goes_sideways():
    target, live = describe(table_page("Kyoto Japan", "Lima Peru"), 500, 350), table_page("Kyoto", "Lima")
    live.nodes[-1].bounds = live.nodes[-1].bounds._replace(bottom=320)
    assert scroll_plan(target, live)[0].axis == "vertical"


@pytest.mark.parametrize(("bottom", "axis"), [(420, "horizontal"), (1200, "vertical")], ids=["strip", "grid"])
def test_things_side_by_side_scroll_sideways_only_if_they_fill_their_container(bottom, axis):
    chips = (button(city, (20 + 230 * at, 310, 230 + 230 * at, 410)) for at, city in enumerate(CITIES[:3]))
    container = node("RecyclerView", (0, 300, 720, bottom), *chips, scrollable=True)
    assert axis_of(container, screen(container)) == axis


@pytest.mark.parametrize(("top", "step"), [(920, 120), (200, 60)], ids=["a low panel", "overlapping cards"])
def test_rows_are_no_list_in_a_low_panel_or_in_a_pile(top, step):
    rows = (bare((0, y, 720, y + 120), desc=f"Card {y}") for y in range(top, 1161, step))
    assert scroll_plan(Target(desc="Lima"), screen(bare((0, top, 720, 1280), *rows))) == []


@pytest.mark.parametrize(("shown", "is_cut"), [(30, True), (60, False)])
def test_a_recording_tells_that_most_of_a_lone_control_is_cut_off(shown, is_cut):
    def form(top, bottom):
        field = node("EditText", (40, top, 680, bottom), id="filter", clickable=True)
        return screen(node("ScrollView", (0, 0, 720, 1280), field, scrollable=True))

    assert bool(locate(describe(form(400, 480), 300, 440), form(1280 - shown, 1280)).cut) == is_cut
