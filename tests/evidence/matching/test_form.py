"""Another id, place, size or layout never refuses a control, and never puts another in its place."""

import random

import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from replay import Refusal, describe, locate
from replay.screen import Rect
from replay.screen.pixels import Pixels
from tests.evidence.drawing import SIZE, button, icon, node, repainted, screen, text, toolbar

TITLE = (40, 40, 680, 120)


def touch(recorded, point, live):
    try:
        return locate(describe(recorded, *point), live).point
    except Refusal:
        return None


def test_a_childs_id_stands_for_the_one_that_its_wrapper_lost():
    def page(wrapper, box):
        return screen(
            text("Inbox", TITLE), node("FrameLayout", box, node("ImageView", box, id="pen"), id=wrapper, clickable=True)
        )

    assert icon(3).holds(touch(page("compose", icon(0)), icon(0).centre, page("", icon(3))))


def test_an_icon_that_looks_the_same_may_have_another_id():
    recorded = toolbar("flag", "bolt", ids=["report", "boost"])
    assert icon(2).holds(
        touch(recorded, icon(1).centre, toolbar("flag", "arrow", "bolt", ids=["report", "back", "zap"]))
    )
    assert not touch(recorded, icon(1).centre, toolbar("flag", "arrow", ids=["report", "zap"]))


def test_fields_are_found_in_a_build_whose_ids_are_all_new():
    def form(*ids):
        fields = (node("EditText", (40, 300 + 200 * at, 680, 400 + 200 * at), id=one) for at, one in enumerate(ids))
        return screen(text("Account", TITLE), *fields, button("Go", (40, 900, 680, 1000)))

    assert touch(form("email", "phone"), (300, 550), form("kqzx", "wprt"))[1] == 550


@pytest.mark.parametrize("clickable", [True, False])
def test_a_label_that_became_part_of_a_card_is_touched_where_it_is(clickable):
    label = Rect(40, 700, 300, 760)
    card = node(
        "FrameLayout",
        (20, 500, 700, 800),
        text("This week", (40, 520, 400, 580)),
        text("Orders", label),
        clickable=True,
    )
    recorded = screen(text("Home", TITLE), text("Orders", (40, 300, 300, 360), clickable=clickable))
    assert label.holds(touch(recorded, (100, 330), screen(text("Home", TITLE), card)))


def test_a_label_is_found_in_the_description_of_a_card_but_not_of_another_button():
    def page(words, bottom):
        return screen(text("Home", TITLE), node("View", (20, 300, 700, bottom), desc=words, clickable=True))

    assert touch(page("Orders", 380), (100, 330), page("This week, Orders, 3 open", 700))
    assert not touch(page("Yes", 380), (100, 330), page("Yes, for everyone", 380))


def test_an_empty_field_that_looks_the_same_may_have_another_id():
    def form(name):
        made = screen(text("Account", TITLE), node("EditText", (40, 300, 680, 400), id=name), drawn=True)
        return repainted(made, lambda pen: pen.rectangle((50, 310, 670, 390), outline="#303030", width=3))

    assert touch(form("email"), (300, 350), form("kqzx"))


def wheels(*values, top=300):
    def wheel(left, value):
        boxes = [(left, top + 100 * at, left + 200, top + 100 * at + 100) for at in range(3)]
        chosen = node("EditText", boxes[1], text=str(value), clickable=True)
        rows = button(str(value - 1), boxes[0]), chosen, button(str(value + 1), boxes[2])
        return node("NumberPicker", (left, top, left + 200, top + 300), *rows)

    return screen(text("Time", TITLE), *map(wheel, (100, 400), values))


@pytest.mark.parametrize(
    ("down", "live", "expected"),
    [
        (450, wheels(20, 5, top=600), (200, 750)),
        (550, wheels(7, 6), (200, 350)),
        (550, wheels(6, 9), (200, 450)),
        (550, wheels(12, 5), None),
    ],
    ids=["chosen row", "turned", "turned to it", "only on the other wheel"],
)
def test_a_wheel_may_move_and_turn(down, live, expected):
    assert touch(wheels(5, 20), (200, down), live) == expected


def test_a_tab_that_is_added_above_twins_does_not_change_their_heading():
    def page(*tabs):
        strip = (button(tab, (20 + 200 * at, 150, 200 + 200 * at, 230)) for at, tab in enumerate(tabs))
        twins = (
            node("ImageView", (40, 400 + 200 * at, 680, 500 + 200 * at), desc="Choose", clickable=True)
            for at in range(3)
        )
        return screen(*strip, *twins)

    assert touch(page("New", "Old"), (300, 650), page("New", "Old", "Sale"))[1] == 650


def photo(seed, size):
    chance = random.Random(seed)
    image = Image.new("RGB", (300, 300), tuple(chance.randrange(60, 220) for _ in range(3)))
    for _ in range(9):
        x, y, side = chance.randrange(260), chance.randrange(260), chance.randrange(40, 140)
        ImageDraw.Draw(image).ellipse((x, y, x + side, y + side), fill=tuple(chance.randrange(256) for _ in range(3)))
    return image.resize(size)


def gallery(seeds, top=150, name=""):
    """Two columns of pictures, down to the edge of the screen."""
    image, cells = Image.new("RGB", SIZE, "white"), []
    for at, seed in enumerate(seeds):
        left, upper = 20 + at % 2 * 350, top + at // 2 * 340
        if upper < SIZE[1]:
            image.paste(photo(seed, (330, 330)), (left, upper))
            box = left, upper, left + 330, min(upper + 330, SIZE[1])
            cells.append(node("ImageView", box, desc=name.format(10 + at), clickable=True))
    grid = node("RecyclerView", (0, top, *SIZE), *cells, scrollable=True)
    return screen(text("Ideas", TITLE), grid).with_pixels(Pixels.of(image))


def test_a_card_without_words_is_known_by_its_picture():
    recorded = gallery(range(8))
    assert Rect(370, 1080, 700, 1280).holds(touch(recorded, (500, 950), gallery(range(8), top=400)))
    assert not touch(recorded, (500, 300), gallery([0, 20, *range(2, 8)]))


@pytest.mark.parametrize(("holder", "name"), [("ViewPager", ""), ("RecyclerView", "Advert"), ("ViewFlipper", "")])
@pytest.mark.parametrize("width", [680, 560])
def test_a_slide_without_words_is_known_by_its_picture_in_a_banner_of_any_width(holder, name, width):
    def banner(seed, width):
        box = Rect(20, 200, 20 + width, 520)
        slide = node("ImageView", box, id="slide", desc=name, clickable=True)
        made = screen(text("Deals", TITLE), node(holder, box, slide, scrollable=holder != "ViewFlipper"), drawn=True)
        image = made.pixels.image.copy()
        image.paste(ImageOps.fit(photo(seed, (900, 320)), (width, 320)), box[:2])
        return made.with_pixels(Pixels.of(image))

    assert touch(banner(1, 680), (300, 350), banner(1, width))
    assert not touch(banner(1, 680), (300, 350), banner(2, width))


def test_a_card_of_words_in_a_banner_is_no_picture_and_may_change_its_colours():
    def banner(ground, ink, right):
        card = node("View", (20, 200, right, 520), desc="Order 17\nOn its way", clickable=True)
        made = screen(text("Deals", TITLE), node("View", card.bounds, card, scrollable=True), drawn=True)

        def draw(pen):
            pen.rectangle(card.bounds, ground)
            pen.multiline_text((60, 280), card.desc, ink, ImageFont.load_default(36))

        return repainted(made, draw)

    assert touch(banner("#eeeeee", "black", 700), (300, 350), banner("#222222", "white", 560))


def test_a_photo_that_is_named_by_its_time_is_known_by_its_picture():
    recorded, later = gallery(range(4), name="Photo from 2 May 2026 8:{}"), "Photo from 7 June 2027 19:{}"
    assert describe(recorded, 500, 300).desc == "Photo from {time}"
    assert touch(recorded, (500, 300), gallery([2, 0, 1, 3], name=later)) == (150, 640)
    assert not touch(recorded, (500, 300), gallery([0, 9, 2, 3], name=later))


@pytest.mark.parametrize("dumped", [{"text": ".."}, {"desc": "??"}, {"text": ".. 2"}])
def test_emoji_that_differ_only_in_colour_are_told_apart_whatever_their_ids(dumped):
    def reactions(*colours):
        def draw(pen):
            for at, colour in enumerate(colours):
                pen.rectangle(icon(at), "white")
                pen.ellipse(icon(at).grow(-24), colour)

        chips = (
            node("TextView", icon(at), id=f"reaction_{at}", clickable=True, **dumped) for at in range(len(colours))
        )
        return repainted(screen(*chips, drawn=True), draw)

    recorded = reactions("red", "blue", "green")
    assert touch(recorded, icon(0).centre, reactions("red", "green", "blue")) == icon(0).centre
    assert touch(recorded, icon(0).centre, reactions("blue", "red", "green")) in (None, icon(1).centre)
    assert not touch(reactions("red"), icon(0).centre, reactions("blue"))


@pytest.mark.parametrize("in_web_page", [True, False])
def test_a_link_that_was_recorded_as_a_sliver_is_touched_and_not_its_card(in_web_page):
    def page(card, link):
        inside = [node("View", link, desc="Ferry times", clickable=True)]
        inside += [node("View", (40, 420, 680, 600), desc="Bus times", clickable=True)] * (card != link)
        rows = node("ListView", (0, 200, *SIZE), node("View", card, *inside, clickable=not in_web_page))
        holder = node("View", (0, 200, *SIZE), rows, scrollable=True)
        holder.class_name = "android.webkit.WebView" if in_web_page else holder.class_name
        return screen(text("Pages", TITLE), holder)

    sliver, link = (20, 1262, 700, 1280), Rect(20, 300, 700, 380)
    assert link.holds(touch(page(sliver, sliver), (300, 1275), page((20, 300, 700, 620), link)))
