import re

import pytest

from replay.screen import Window
from replay.screen.geometry import Rect
from tests.audit.pages import SIZE, found, page
from tests.evidence.drawing import button, node, screen, text

BOX, LINE = (100, 100, 196, 196), (40, 300, 680, 360)


def icon(box=BOX, *children, kind="ImageButton", **facts):
    return node(kind, box, *children, **{"id": "share", "clickable": True, **facts})


@pytest.mark.parametrize(
    ("controls", "is_found"),
    [
        ([icon()], True),
        ([icon(text="\uf002")], True),
        ([icon(desc=" ")], True),
        ([icon(kind="EditText")], True),
        ([icon(desc="Share")], False),
        ([icon(BOX, node("ImageView", BOX, desc="Share"), kind="FrameLayout")], False),
        ([icon(kind="EditText", hint="Name")], False),
        ([icon(kind="EditText"), text("Name", (100, 50, 300, 95))], False),
        ([icon(clickable=False, kind="ImageView")], False),
        ([text("A card", (110, 110, 190, 150)), icon(kind="View")], False),
        ([node("ListView", (0, 100, 720, 800), icon(kind="LinearLayout"), scrollable=True)], False),
    ],
)
def test_a_control_needs_something_to_say(controls, is_found):
    assert bool(found("no-label", screen(*controls))) == is_found


def test_a_control_that_is_not_drawn_or_is_under_the_keyboard_is_not_judged():
    assert found("no-label", page(icon(), paint=lambda pen: pen.ellipse((130, 130, 166, 166), "black")))
    assert not found("no-label", page(icon()))
    assert not found("no-label", screen(icon(), keyboard=Rect(0, 150, 720, 1280)))


@pytest.mark.parametrize(
    ("control", "detail"),
    [
        (icon((100, 100, 196, 194)), "it is 48 × 47 dp, and needs 48 × 48"),
        (icon((0, 100, 60, 196)), "it is 30 × 48 dp, and needs 32 × 48"),
        (icon(), None),
        (icon((0, 100, 64, 196)), None),
        (node("LinearLayout", (0, 90, 720, 210), icon((600, 120, 680, 170)), clickable=True), None),
        (node("ListView", (0, 0, 720, 500), icon((100, 470, 196, 500)), scrollable=True), None),
        (node("ListView", (0, 0, 720, 500), icon((100, 470, 150, 500)), scrollable=True), "it is 25 × 15 dp"),
        (text("By going on you agree to the terms of sale and to the privacy policy.", LINE, clickable=True), None),
    ],
)
def test_a_target_has_48_dp_but_for_the_exceptions(control, detail):
    details = list(found("small-target", screen(control)).values())
    assert details[0].startswith(detail) if detail else details == []


def test_a_small_button_of_a_web_page_passes_if_it_stands_apart():
    def web(left):
        pair = button("A", (100, 100, 140, 140), id="less"), button("B", (left, 100, left + 40, 140), id="more")
        return screen(node("WebView", (0, 0, 720, 1280), *pair))

    assert list(found("small-target", web(142))) == ["button less", "button more"]
    assert found("small-target", web(150)) == {}


def test_no_size_is_judged_without_the_density():
    assert found("small-target", page(icon((100, 100, 120, 120)), density=None)) == {}


@pytest.mark.parametrize(
    ("colour", "ground", "look", "ratio"),
    [
        ("#999999", "#ffffff", {}, 2.85),
        ("#ffffff", "#4a90f0", {}, 3.2),
        ("#303030", "#101010", {}, 1.44),
        ("#f4f4f4", "#ffffff", {}, 1.1),
        ("#aaaaaa", "#ffffff", {"dp": 24}, 2.32),
        ("#767676", "#ffffff", {"dp": 11}, None),
        ("#ffffff", "#d93025", {"dp": 11}, None),
        ("#1a73e8", "#ffffff", {}, None),
        ("#8c8c8c", "#ffffff", {"dp": 20}, None),
        ("#8c8c8c", "#ffffff", {"bold": 1}, None),
    ],
)
def test_contrast_is_held_to_the_ratio_for_the_size(colour, ground, look, ratio):
    titles = text("Above", (40, 200, 680, 260)), text("Below", (40, 400, 680, 460))
    plain = {one.text: {"colour": "black" if ground == "#ffffff" else "white", "dp": 24} for one in titles}
    looks = {"Delivery by Friday": {"colour": colour, **look}, **plain}
    shown = page(text("Delivery by Friday", LINE, id="note"), *titles, looks=looks, ground=ground)
    detail = found("low-contrast", shown).get("text note")
    assert (detail and float(re.search(r"is ([\d.]+):1", detail)[1])) == (ratio and pytest.approx(ratio, rel=0.15))


def test_contrast_is_not_asked_of_a_disabled_dimmed_or_covered_text():
    def faint(enabled=True, **keys):
        return page(text("Pay later", LINE, enabled=enabled), looks={"Pay later": {"colour": "#999"}}, **keys)

    assert found("low-contrast", faint())
    assert not found("low-contrast", faint(enabled=False))
    assert not found("low-contrast", faint(paint=lambda pen: pen.rectangle((0, 0, *SIZE), "#00000080")))
    assert not found("low-contrast", faint(windows=[Window("app", "app", Rect(0, 0, *SIZE), secure=True)]))


def test_white_on_white_is_found_only_where_the_recording_shows_the_text():
    def shown(colour):
        lines = (text(words, (40, top, 680, top + 60)) for words, top in (("Cart", 20), ("Total", 100), ("Tip", 200)))
        return page(*lines, looks={"Tip": {"colour": colour}})

    assert list(found("low-contrast", shown("white"), shown("black"))) == ['text "Tip"']
    assert found("low-contrast", shown("white"), shown("white")) == found("low-contrast", shown("white")) == {}
