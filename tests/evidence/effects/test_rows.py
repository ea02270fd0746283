"""What a step did to the rows of a list, with a case on either side of each rule."""

import pytest

from replay import Unverified, describe, describe_effect, locate, verify
from replay.evidence.align import align
from replay.evidence.edges import Edges
from replay.evidence.effects.effect import Act, Transition
from replay.evidence.effects.propose import History
from replay.evidence.page import page_of
from tests.evidence.drawing import ROW, SIZE, button, node, rows, screen, text
from tests.evidence.effects.test_outcomes import BASKET, TAP, TEAS, page, replays, verify_step

OTHERS = ["Assam", "Sencha", "Matcha", "Darjeeling"]
TOOLBAR = Act("tap", (600, 60))


def beyond_the_edge(whole, part):
    pairs = align(page_of(whole).items, page_of(part).items)
    return [Edges(page_of(whole), page_of(part), pairs.same).beyond(one) is not None for one in pairs.lost]


def without(name):
    return [tea for tea in TEAS if tea != name]


def flutter(names):
    def row(at, name):
        top = (at + 1) * ROW
        remove = node("Button", (600, top + 20, 700, top + 100), desc="Remove", clickable=True)
        return node("View", (0, top, 720, top + ROW), remove, desc=f"{name}\nLoose leaf")

    holder = node("View", (0, ROW, *SIZE), *(row(*one) for one in enumerate(names)))
    made = screen(node("View", (20, 30, 700, 90), desc="Tea shop"), holder)
    for one in made.nodes:
        one.class_name = one.class_name.replace("widget.View", "view.View")
    return made


def with_bar(names, *bar, kind="ListView", price=lambda name: ""):
    def row(at, name):
        top = (at + 1) * 100 + 20
        parts = [text(name, (20, top, 480, top + 50)), text(price(name) or "In stock", (20, top + 50, 480, top + 90))]
        return node("ViewGroup", (0, top, 720, top + 100), *parts)

    items = [row(*one) for one in enumerate(names)]
    items = [node("ViewGroup", (0, ROW, *SIZE), *items)] if kind == "ScrollView" else items
    return screen(text("Tea shop", (20, 30, 300, 70)), *bar, node(kind, (0, ROW, *SIZE), *items, scrollable=True))


def tab(label, selected):
    return button(label, (500, 20, 700, 100), selected=selected)


@pytest.mark.parametrize("left", [TEAS, without("Green tea")])
def test_a_row_that_is_only_a_description_must_be_the_one_that_leaves(left):
    def removed(names):
        shown = flutter(names)
        return screen(*shown.roots[0].children, text("Removed", (0, 1200, 720, 1280), id="snackbar_text"))

    remove = Act("tap", (650, 3 * ROW + 60))
    replays(flutter(TEAS), removed(without("Oolong")), removed(without("Oolong")), act=remove)
    with pytest.raises(Unverified):
        replays(flutter(TEAS), removed(without("Oolong")), removed(left), act=remove)


@pytest.mark.parametrize("asking", [page("Delete Oolong?", action="Delete"), page("Oolong", action="Delete")])
def test_the_row_that_the_page_before_named_must_be_gone(asking):
    effect = describe_effect(asking, rows(without("Oolong")), step=TAP, history=History(picked=["Oolong"]))
    verify(effect, asking, rows(without("Oolong")))
    with pytest.raises(Unverified, match="still there"):
        verify(effect, asking, rows(TEAS))


def test_a_feed_may_happen_to_show_what_the_page_before_named():
    replays(page("Oolong", action="Back"), rows(OTHERS), rows(TEAS))


def test_a_row_that_is_saved_twice_fails():
    def form(names, value):
        return with_bar(names, node("EditText", (320, 20, 480, 100), text=value, clickable=True), tab("Add", False))

    saved = form([*TEAS, "Assam"], "")
    replays(form(TEAS, "Assam"), saved, saved, act=TOOLBAR)
    with pytest.raises(Unverified):
        replays(form(TEAS, "Assam"), saved, form([*TEAS, "Assam", "Assam"], ""), act=TOOLBAR)


def test_a_tab_that_filled_the_list_anew_must_do_so_again():
    before, after = with_bar(TEAS, tab("Sold", False)), with_bar(OTHERS, tab("Sold", True))
    replays(before, after, with_bar(["Pu-erh", "Mate"], tab("Sold", True)), act=TOOLBAR)
    with pytest.raises(Unverified, match="same rows"):
        replays(before, after, with_bar(TEAS, tab("Sold", True)), act=TOOLBAR)


@pytest.mark.parametrize("order", [TEAS, sorted(TEAS, reverse=True), ["Black tea", "Oolong", "Green tea", "Rooibos"]])
def test_rows_must_be_sorted_as_recorded(order):
    before, after = (with_bar(names, tab("Sort", False)) for names in (TEAS, sorted(TEAS)))
    assert not replays(before, after, after, act=TOOLBAR).unchecked
    with pytest.raises(Unverified):
        replays(before, after, with_bar(order, tab("Sort", False)), act=TOOLBAR)


def test_a_feed_with_no_ids_may_show_other_items_at_other_prices():
    def shop(names):
        return with_bar([f"{name} {size}" for name in names for size in "SL"], price=lambda n: f"${len(n)}")

    replays(BASKET, shop(TEAS), shop(OTHERS))


def test_a_long_bill_must_have_the_recorded_amounts():
    def bill(fee):
        return with_bar([*TEAS, *OTHERS, "Fee"], kind="ScrollView", price=lambda name: fee if name == "Fee" else "$4")

    with pytest.raises(Unverified):
        replays(BASKET, bill("$2"), bill("$20"))


def test_a_feed_under_a_title_that_stays_may_show_other_rows():
    empty = screen(text("Tea shop", (20, 30, 300, 70)), button("Show all", (40, 1100, 680, 1200)))
    replays(empty, with_bar(TEAS), with_bar(OTHERS))


@pytest.mark.parametrize("scrolls", [False, True])
def test_a_last_row_is_out_of_view_only_if_its_list_goes_on(scrolls):
    def menu(*lines):
        items = (text(line, (40, 200 + 100 * at, 680, 300 + 100 * at)) for at, line in enumerate(lines))
        box = (40, 200, 680, 200 + 100 * len(lines))
        return screen(node("ListView", box, *items, scrollable=scrolls))

    whole, short = menu(*TEAS), menu(*TEAS[:-1])
    assert beyond_the_edge(whole, short) == [scrolls]


def settings(*lines):
    items = (
        node("View", box := (0, ROW * at, 720, ROW * (at + 1)), text(line, box), clickable=True)
        for at, line in enumerate(lines, 1)
    )
    return screen(text("Settings", (20, 30, 300, 70)), node("ListView", (0, ROW, *SIZE), *items, scrollable=True))


def test_a_row_of_one_text_that_changes_amid_the_others_decides():
    def chosen(drink):
        return settings("Size", "Milk", f"Drink, {drink}", "Sugar", "Lid")

    replays(chosen("none"), chosen("tea"), chosen("tea"), act=TOOLBAR)
    with pytest.raises(Unverified):
        replays(chosen("none"), chosen("tea"), chosen("coffee"), act=TOOLBAR)


def test_a_cell_of_a_grid_is_out_of_view_if_it_would_be_below_the_end_of_a_list():
    def shelf(names, columns, bottom, size):
        def cell(at, name):
            x, y = 700 * (at % columns), 200 + 100 * (at // columns)
            label = text(name, (x + 20, y + 20, x + 400, y + 80))
            return node("LinearLayout", (x, y, x + 700, y + 100), label, id="cell", clickable=True)

        cells = (cell(at, name) for at, name in enumerate(names))
        return screen(node("GridView", (0, 200, size[0], bottom), *cells, scrollable=True), size=size)

    grid, column = shelf(TEAS, 3, 1300, (2100, 1400)), shelf(TEAS[:2], 1, 410, (720, 1280))
    assert beyond_the_edge(grid, column) == [True, True]


def test_a_row_that_stays_may_move_below_the_fold_of_a_shorter_screen():
    def shelf(names, selected, room=11):
        made = with_bar(names[:room], tab("All", selected))
        view = made.roots[0].children[-1]
        view.bounds = view.bounds._replace(bottom=ROW + 100 * room)
        return made

    every = [*TEAS[:2], "Assam", *TEAS[2:]]
    recorded = shelf(TEAS, False), shelf(every, True)
    replays(*recorded, shelf(every, True, room=4), shelf(TEAS, False, room=4), act=TOOLBAR)
    with pytest.raises(Unverified):
        replays(*recorded, shelf(every[:-1], True), act=TOOLBAR)


def test_a_list_need_not_repeat_what_was_typed_on_an_earlier_page():
    orders = rows(["ana@example.com", *TEAS])
    effect = describe_effect(BASKET, orders, step=TAP, history=History(typed=["ana@example.com"]))
    live = Transition(BASKET, orders, typed={"ana@example.com": "bo@example.com"})
    assert not verify_step(effect, live).unchecked


def table(*lines):
    """A web page's table. The first cell of each row holds a link, and is named after it."""

    def row(top, first, *others):
        words = text(first, (10, top + 20, 150, top + 80))
        link = node("View", words.bounds, words, desc=first, clickable=True)
        cells = [node("View", (0, top, 180, top + 100), link, text=first)]
        for at, other in enumerate(others, 1):
            box = (180 * at, top, 180 * at + 180, top + 100)
            cells.append(node("View", box, text(other, (box[0] + 10, top + 20, box[0] + 150, top + 80)), text=other))
        return node("View", (0, top, 720, top + 100), *cells)

    grid = node("GridView", (0, 200, 720, 800), *(row(200 + 100 * at, *line) for at, line in enumerate(lines)))
    return screen(node("WebView", (0, 0, *SIZE), text("Orders", (20, 30, 300, 90)), grid))


def test_the_cells_of_a_table_belong_to_its_row_and_a_cell_is_no_twin_of_its_link():
    shown = table(("Open", "Ada", "Paid"), ("Open", "Ben", "Sent"))
    assert len({one.row for one in page_of(shown).items if one.row}) == 2
    target = describe(shown, 80, 350)
    assert (target.row, target.index) == ("Ben", None)
    assert locate(target, table(("Open", "Ben", "Sent"), ("Open", "Ada", "Paid"))).point[1] < 300


def test_the_number_in_a_link_that_names_its_row_is_not_masked():
    shown = table(*((f"editor0{number}", "Active") for number in range(5)))
    assert describe(shown, 80, 350).text == "editor01"


def test_a_mask_finds_its_text_although_another_has_come_into_its_place():
    def items(*texts):
        return page_of(screen(*(text(one, (20, 100 * at, 700, 100 * at + 60)) for at, one in enumerate(texts)))).items

    pairs = align(items("Total", "#{number}", "Ada"), items("Total", "Status", "#7831", "Ada"))
    assert [one.text for one in pairs.added] == ["Status"] and not (pairs.lost or pairs.replaced)


def test_a_label_of_one_pixel_is_no_text_of_the_page_even_if_it_takes_touches():
    assert page_of(screen(text("Search term", (10, 110, 12, 112), clickable=True))).items == []
