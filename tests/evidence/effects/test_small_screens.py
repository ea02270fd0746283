"""What a smaller screen has no room for is not missing."""

from contextlib import nullcontext

import pytest

from replay import Unverified, describe_effect, verify
from replay.evidence.effects.effect import Act
from tests.evidence.drawing import button, node, screen, text


def web_page(height, *lines, foot=""):
    boxes = [(20, 100 * at, 700, 100 * at + 80) for at in range(1, len(lines) + 1)]
    shown = [text(line, box) for line, box in zip(lines, boxes, strict=True) if box[3] <= height]
    floating = [text(foot, (20, height - 100, 700, height - 20))] if foot else []
    page = node("WebView", (0, 0, 720, height), *shown, *floating, scrollable=len(shown) < len(lines))
    return screen(page, size=(720, height))


FORM = ("New team", "Name of the team")
TEAMS = ("All teams", "The team was added", "Sorted by name", "Archery", "Bowling", "Curling", "Darts", "4 teams")


def test_the_end_of_a_web_page_may_be_below_the_fold():
    effect = describe_effect(web_page(1280, *FORM), web_page(1280, *TEAMS))
    assert verify(effect, web_page(760, *FORM), web_page(760, *TEAMS))
    with pytest.raises(Unverified):
        verify(effect, web_page(760, *FORM), web_page(760, *TEAMS[:6]))


def menu(height, *names):
    rows = (button(name, (0, 100 * at, 720, 100 * at + 100)) for at, name in enumerate(names) if 100 * at < height)
    return screen(node("ScrollView", (0, 0, 720, height), *rows, scrollable=True), size=(720, height))


def test_a_section_that_unfolds_may_push_a_row_over_the_edge():
    closed, opened = ("Fruit", "Bread", "Drinks", "Sweets"), ("Fruit", "Bread", "Drinks", "Tea", "Juice", "Sweets")
    effect = describe_effect(menu(1280, *closed), menu(1280, *opened))
    assert verify(effect, menu(400, *closed), menu(400, *opened))
    with pytest.raises(Unverified):
        verify(effect, menu(1280, *closed), menu(1280, *opened[:-1]))


def test_a_row_that_the_recording_pushed_over_the_edge_may_stay_on_a_longer_screen():
    def accordion(height, *names):
        tops = ((name, 100 + 150 * at) for at, name in enumerate(names))
        rows = [
            node("View", (0, top, 720, top + 100), text(name, (20, top, 500, top + 100)), clickable=True)
            for name, top in tops
            if top < height
        ]
        return screen(node("View", (0, 0, 720, height), *rows), size=(720, height))

    closed, opened = ("Fruit", "Bread", "Drinks", "Sweets"), ("Fruit", "Pears", "Bread", "Drinks", "Sweets")
    assert verify(
        describe_effect(accordion(680, *closed), accordion(680, *opened)),
        accordion(1280, *closed),
        accordion(1280, *opened),
    )
    removing = describe_effect(accordion(1280, *closed), accordion(1280, *opened[:-1]))
    with pytest.raises(Unverified):
        verify(removing, accordion(1280, *closed), accordion(1280, *opened))


def form_page(height, *lines, top=0, nested=(), kind="ScrollView"):
    """A scrolled page, whose lines begin at `top`. The nested ones are in a list that does not scroll."""
    parts = []
    for at, line in enumerate(lines):
        box = (20, max(0, top + 100 * at), 700, min(height, top + 100 * at + 80))
        if box[1] < box[3]:
            part = text(line, box, id=line.split()[-1].lower().strip(":"))
            parts.append(node("ListView", box, part) if line in nested else part)
    return screen(node(kind, (0, 0, 720, height), *parts, scrollable=True), size=(720, height))


CREW = ("Pick the players", "Add everyone", "Captain", "Coach", "Keeper", "Runner", "Scorer", "Medic", "Driver", "Cook")


@pytest.mark.parametrize(("last", "is_same"), [(CREW[6:], True), (("Scorer", "Medic", "Driver", "Judge"), False)])
def test_a_page_may_open_further_down_on_a_shorter_screen(last, is_same):
    effect = describe_effect(form_page(1280, *FORM), form_page(1280, *CREW, nested=CREW[1:2]))
    with nullcontext() if is_same else pytest.raises(Unverified):
        assert verify(effect, form_page(400, *FORM), form_page(400, *CREW[:6], *last, top=-600))


def test_what_a_leaving_row_uncovers_may_stay_below_the_fold():
    rows = ("Anchor", "Basket", "Candle", "Drum", "Easel")
    before, after = (*rows, "Gift wrap:", "Gift note:"), (*rows[:1], *rows[2:], "Gift wrap:", "Gift note:")
    effect = describe_effect(form_page(500, *before), form_page(500, *after))
    assert verify(effect, form_page(300, *before), form_page(300, *after))
    with pytest.raises(Unverified):
        verify(effect, form_page(300, *before), form_page(300, *before))


def test_a_menu_may_close_over_a_page_whose_top_a_longer_screen_showed_all_along():
    def crew(height, top, *, menu):
        page = form_page(height, *CREW, top=top).roots[0].children
        return screen(*page, *[button("To the top", (400, 300, 700, 380))] * menu, size=(720, height))

    effect = describe_effect(crew(600, -400, menu=True), crew(600, 0, menu=False), step=Act("tap", (500, 340)))
    assert verify(effect, crew(1280, 0, menu=True), crew(1280, 0, menu=False))
    with pytest.raises(Unverified):
        verify(effect, crew(1280, 0, menu=True), crew(1280, 0, menu=True))


@pytest.mark.parametrize(("shift", "lost"), [(0, "Grid"), (-240, "Search")], ids=["right", "left"])
def test_a_bar_may_run_off_either_side_of_a_narrower_screen(shift, lost):
    def bar(width, *names, shift=0):
        boxes = {name: (240 * at + shift, 100, 240 * at + 220 + shift, 180) for at, name in enumerate(names)}
        shown = (button(name, box) for name, box in boxes.items() if name and box[0] >= 0 and box[2] <= width)
        return screen(text("Images" if names else "Home", (0, 0, 300, 80)), *shown, size=(width, 1280))

    names = ("Search", "Sort", "Grid")
    effect = describe_effect(bar(720), bar(720, *names))
    assert "not seen: 1 line" in verify(effect, bar(480), bar(480, *names, shift=shift)).explanation
    with pytest.raises(Unverified, match="missing"):
        verify(effect, bar(720), bar(720, *(name * (name != lost) for name in names)))


def test_a_cell_at_the_edge_may_show_without_the_texts_that_it_repeats():
    def table(height):
        parts = [text("Desk Lamp", (20, 720, 400, 760)), text("In stock", (20, 770, 400, 800))] * (height > 800)
        cell = node("View", (20, 700, 700, min(820, height)), *parts, text="Desk Lamp In stock")
        page = node("WebView", (0, 0, 720, height), text("Your order", (20, 100, 700, 180)), cell, scrollable=True)
        return screen(page, size=(720, height))

    assert verify(describe_effect(web_page(1280, *FORM), table(1280)), web_page(715, *FORM), table(715))


def test_a_text_for_screen_readers_alone_is_no_part_of_the_page():
    def page(*more):
        return screen(text("All teams", (20, 100, 700, 180)), *more)

    effect = describe_effect(web_page(1280, *FORM), page(text("Bulk actions", (20, 300, 22, 302))))
    assert [line.text for _, line in effect.outcome.lines("key", "shows")] == ["All teams"]
    assert verify(effect, web_page(1280, *FORM), page(text("Search term", (20, 400, 22, 402))))


TEAS = ("Assam", "Bancha", "Ceylon", "Darjeeling", "Earl Grey", "Genmaicha", "Hojicha", "Jasmine", "Keemun")


def grid(columns, names):
    def cell(at, name):
        left, top = 720 * (at % columns), 100 + 200 * (at // columns)
        box = (left, top, left + 720, min(top + 200, 1280))
        return node("LinearLayout", box, text(name, (left + 20, top + 20, left + 500, top + 80)), id="cell")

    cells = (cell(at, name) for at, name in enumerate(names) if 200 * (at // columns) < 1100)
    listed = node("ScrollView", (0, 100, 720 * columns, 1280), *cells, scrollable=True)
    return screen(text("Teas", (20, 10, 500, 90)), listed, size=(720 * columns, 1280))


@pytest.mark.parametrize(("recorded", "live"), [(3, 1), (1, 3), (2, 1)])
def test_a_grid_with_other_columns_shows_more_or_fewer_of_the_same_cells(recorded, live):
    effect = describe_effect(screen(size=(720 * recorded, 1280)), grid(recorded, TEAS))
    assert verify(effect, screen(size=(720 * live, 1280)), grid(live, TEAS))
    for wrong in (TEAS[:4], (*TEAS[:2], "Sold out", *TEAS[3:])):
        with pytest.raises(Unverified):
            verify(effect, screen(size=(720 * live, 1280)), grid(live, wrong))
