"""A control that the tree offers must also be there for the user."""

from contextlib import nullcontext
from dataclasses import replace

import pytest
from PIL import ImageFont, ImageOps

from replay import Conflict, Target, describe, locate
from replay.base.errors import UnderKeyboard
from replay.evidence.effects.effect import Transition
from replay.evidence.reconcile.check import reconcile
from replay.evidence.search.locate import resolve
from replay.screen import Rect, Window
from replay.screen.pixels import Pixels
from tests.evidence.drawing import SIZE, button, icon, node, repainted, screen, text, toolbar

PAY, WHOLE = (40, 900, 680, 1000), Rect(0, 0, *SIZE)
APP = Window("app/.Main", "app", WHOLE)


def basket(*more, label="Pay 25 now", **facts):
    heading = text("Your basket", (40, 100, 680, 180), drawing_order=1)
    return screen(heading, button(label, PAY, id="pay", drawing_order=2), *more, drawn=True, **facts)


def banner(pen):
    pen.rectangle((0, 860, 720, 1040), "#ffd95e")
    pen.text((60, 930), "Try our newsletter today", "black", ImageFont.load_default(32))


@pytest.fixture(params=["written", "recorded"])
def target(request):
    return Target(id="pay") if request.param == "written" else describe(basket(), 360, 950)


@pytest.mark.parametrize(
    ("live", "problem"),
    [
        (lambda: repainted(basket(), lambda pen: pen.rectangle(PAY, "white")), "not drawn"),
        (lambda: repainted(basket(), banner), "other text"),
        (lambda: basket().with_pixels(basket(label="Pay 75 now").pixels), "other text"),
        (lambda: repainted(basket(), lambda pen: pen.rectangle(WHOLE, (0, 0, 0, 150))), "scrim"),
        (
            lambda: basket(node("FrameLayout", (0, 700, 720, 1280), clickable=True, id="sheet", drawing_order=3)),
            "sheet",
        ),
        (lambda: basket(windows=[Window("Chat", "chat", Rect(0, 800, 720, 1100), "overlay"), APP]), "Chat"),
    ],
    ids=["blank", "banner", "stale number", "scrim", "sheet", "window"],
)
def test_a_control_that_cannot_be_seen_or_reached_is_a_conflict(target, live, problem):
    with pytest.raises(Conflict, match=problem) as conflict:
        locate(target, live())
    assert "Pay 25 now" in conflict.value.expected and conflict.value.seen


def test_a_keyboard_is_told_apart_since_it_can_be_put_away(target):
    with pytest.raises(UnderKeyboard):
        locate(target, basket(keyboard=Rect(0, 760, 720, 1280)))


@pytest.mark.parametrize(
    "live",
    [
        lambda: basket().with_pixels(Pixels.of(ImageOps.invert(basket().pixels.image))),
        lambda: basket(label="PAY 25 NOW"),
        lambda: basket(windows=[Window("Filter", "dim", WHOLE, "overlay", touch_regions=()), APP]),
        lambda: repainted(basket(windows=[replace(APP, secure=True)]), lambda pen: pen.rectangle(WHOLE, "black")),
    ],
    ids=["dark theme", "capitals", "overlay that takes no touches", "secure window"],
)
def test_other_looks_are_no_conflict(target, live):
    assert Rect(*PAY).holds(locate(target, live()).point)


def test_a_touch_moves_off_what_covers_part_of_the_control(target):
    bubble = Rect(280, 880, 440, 1020)
    point = locate(target, basket(windows=[Window("Bubble", "chat", bubble, "overlay"), APP])).point
    assert Rect(*PAY).holds(point) and not bubble.holds(point)


def test_icons_that_changed_places_in_the_pixels_alone_are_a_conflict():
    ids = ["up", "charge"]
    target = describe(toolbar("triangle", "bolt", ids=ids), *icon(1).centre)
    assert locate(target, toolbar("triangle", "flag", ids=ids)).box == icon(1)
    with pytest.raises(Conflict, match="another in the pixels"):
        locate(target, toolbar("bolt", "triangle", ids=ids))


@pytest.mark.parametrize("recorded", [True, False])
def test_an_icon_under_other_shapes_is_a_conflict(recorded):
    def stripes(pen):
        pen.rectangle((0, 250, 720, 450), "white")
        for left in range(0, 720, 24):
            pen.rectangle((left, 250, left + 9, 450), "#a03070")

    own = toolbar("bolt", ids=["charge"])
    with pytest.raises(Conflict, match="something else is drawn"):
        locate(describe(own, *icon(0).centre) if recorded else Target(id="charge"), repainted(own, stripes))


def test_a_flat_swatch_is_drawn_if_it_stands_out_from_the_page():
    blank = screen(node("View", icon(0), id="red", clickable=True), drawn=True)
    assert locate(Target(id="red"), repainted(blank, lambda pen: pen.rectangle(icon(0), "red"))).box == icon(0)
    with pytest.raises(Conflict, match="not drawn"):
        locate(Target(id="red"), blank)


def test_text_that_cannot_be_read_must_keep_to_its_bounds():
    def lettering(left, right):
        def draw(pen):
            pen.rectangle(WHOLE, "white")
            for x in range(left, right, 20):
                pen.line((x, 320, x + 14, 380), "black", 5)
                pen.line((left, 350, right, 350), "black", 5)

        return repainted(screen(text("Оплатить", (200, 300, 500, 400), id="pay"), drawn=True), draw)

    assert locate(Target(id="pay"), lettering(230, 450)).node.id == "pay"
    with pytest.raises(Conflict, match="something else is drawn"):
        locate(Target(id="pay"), lettering(0, 720))


def test_a_switch_that_is_drawn_in_the_other_state_is_a_conflict():
    def wifi(checked, drawn, theme="#2f4fd0"):
        def draw(pen):
            pen.rounded_rectangle((510, 320, 630, 380), 30, theme if drawn else "#909090")
            pen.circle((600 if drawn else 540, 350), 22, "white")

        switch = node("Switch", (500, 300, 640, 400), id="wifi", checkable=True, checked=checked, clickable=True)
        return repainted(screen(switch, drawn=True), draw)

    def check(live):
        recorded = Transition(wifi(False, False), wifi(True, True), (570, 350))
        return reconcile(Target(id="wifi"), resolve(Target(id="wifi"), live), live, looks=recorded)

    assert "pixels" in check(wifi(True, True)).evidence
    assert "pixels" in check(wifi(True, True, theme="#d04f2f")).evidence
    with pytest.raises(Conflict, match="is on in the tree, but is drawn off"):
        check(wifi(True, False))


def test_a_label_that_its_neighbour_runs_into_is_no_other_label():
    def footer(*more, label="Clear all"):
        return screen(text(label, (300, 300, 560, 360), id="clear", clickable=True), *more, drawn=True)

    assert locate(Target(id="clear"), footer(text("Finished", (210, 300, 340, 360)))).node.id == "clear"
    with pytest.raises(Conflict, match="other text"):
        locate(Target(id="clear"), footer().with_pixels(footer(label="Dear all").pixels))


def test_an_icon_of_which_only_something_along_its_edge_shows_is_a_conflict():
    def bar(top):
        box = icon(0)
        return repainted(
            screen(node("ImageView", box, id="less", clickable=True), drawn=True),
            lambda pen: pen.rectangle((box.left + 30, top, box.right - 30, top + 8), "#303030"),
        )

    target = describe(bar(346), *icon(0).centre)
    assert locate(target, bar(340)).box == icon(0)
    with pytest.raises(Conflict, match="not drawn"):
        locate(target, bar(305))


@pytest.mark.parametrize(
    ("ground", "ink", "is_conflict"),
    [("#10306b", "#6b6b6b", True), ("#2f4fd0", "#f0f0f0", False), ("#401010", "#6b6b6b", False)],
    ids=["dimmed", "as bright", "another theme"],
)
def test_a_scrim_over_a_coloured_page_shows_by_the_recording(ground, ink, is_conflict):
    def coloured(ground, ink):
        def draw(pen):
            pen.rectangle(WHOLE, ground)
            pen.text(Rect(*PAY).centre, "Pay 25 now", ink, ImageFont.load_default(32), anchor="mm")

        return repainted(basket(), draw)

    target = describe(coloured("#2672ff", "white"), 300, 950)
    with pytest.raises(Conflict, match="scrim") if is_conflict else nullcontext():
        assert locate(target, coloured(ground, ink)).node.id == "pay"


@pytest.mark.parametrize(("box", "is_conflict"), [((20, 80, 700, 200), False), (WHOLE, True)], ids=["card", "scrim"])
def test_a_bare_view_over_a_label_takes_its_touches_unless_it_is_a_scrim(box, is_conflict):
    live = basket(node("View", box, clickable=True, drawing_order=3))
    with pytest.raises(Conflict, match="is under") if is_conflict else nullcontext():
        assert Rect(*box).holds(locate(Target(text="Your basket"), live).point)


@pytest.mark.parametrize(("right", "is_conflict"), [(400, False), (640, True)], ids=["half", "a sliver"])
def test_a_touch_needs_more_than_a_sliver_of_its_control(right, is_conflict):
    live = basket(
        node("FrameLayout", (0, 880, right, 1020), text("Tip", (0, 880, 30, 1020)), clickable=True, drawing_order=3)
    )
    with pytest.raises(Conflict, match="is under") if is_conflict else nullcontext():
        assert locate(Target(id="pay"), live.with_pixels(None)).point[0] > right


def test_a_switch_may_show_only_its_thumb_in_a_dark_theme_but_an_icon_keeps_to_the_middle():
    def setting(checkable, ground, track):
        def draw(pen):
            pen.rectangle(WHOLE, ground)
            pen.rounded_rectangle((504, 304, 656, 396), 46, track)
            pen.circle((550, 350), 40, "white")

        control = node("CheckBox", (500, 300, 660, 400), id="sync", checkable=checkable, clickable=True)
        return repainted(screen(control, drawn=True), draw)

    for checkable in (True, False):
        target = describe(setting(checkable, "white", "#d8d8d8"), 580, 350)
        with nullcontext() if checkable else pytest.raises(Conflict):
            locate(target, setting(checkable, "#191919", "#303030"))


@pytest.mark.parametrize(("thumb", "is_conflict"), [("white", False), ("#ededed", True)])
def test_a_plain_thumb_is_drawn_whether_or_not_its_track_reaches_into_its_box(thumb, is_conflict):
    def slider(thumb, track_end):
        def draw(pen):
            pen.rectangle(WHOLE, "#ededed")
            pen.rectangle((300, 300, 380, 380), thumb)
            pen.line((40, 340, track_end, 340), "green", 6)

        return repainted(screen(node("SeekBar", (300, 300, 380, 380), id="thumb", clickable=True), drawn=True), draw)

    with pytest.raises(Conflict, match="not drawn") if is_conflict else nullcontext():
        locate(describe(slider("white", 304), 340, 340), slider(thumb, 296))


def test_an_icon_in_its_frame_is_visible_though_its_neighbours_are_not_drawn():
    def search_bar(at):
        older = [text(words, (40, top, 400, top + 50)) for words, top in (("Inbox", 300), ("Drafts", 350))]
        tree = screen(*older, node("ImageView", (500, 300, 600, 400), id="clear", clickable=True))
        drawn = repainted(screen(drawn=True), lambda pen: pen.regular_polygon((*at, 24), 3, fill="black"))
        return tree.with_pixels(drawn.pixels)

    assert locate(Target(id="clear"), search_bar((550, 350))).node.id == "clear"
    with pytest.raises(Conflict, match="something else"):
        locate(Target(id="clear"), search_bar((595, 310)))


def test_the_icons_of_a_dock_are_visible_on_a_wallpaper_without_their_names():
    def wallpaper(pen):
        for y in range(1280):
            pen.line((0, y, 720, y), (y // 6, 90, 220 - y // 8))
        pen.line((0, 1085, 720, 1105), "white", 3)
        for left in lefts:
            pen.circle((left + 90, 1170), 50, "white")
            pen.regular_polygon((left + 90, 1170, 26), 5, fill="green")

    names, lefts = ["Phone", "Messages", "Browser", "Camera"], range(0, 720, 180)
    dock = [text(name, (left, 1080, left + 180, 1260), clickable=True) for name, left in zip(names, lefts, strict=True)]
    home = repainted(screen(*dock, drawn=True), wallpaper)
    assert [locate(Target(text=name), home).box.left for name in names] == list(lefts)


def test_the_pixels_tell_whether_a_fixed_control_is_over_a_scrolling_sheet_or_under_it():
    def page(*, drawn):
        sheet = node("ScrollView", WHOLE, button("Send", PAY), scrollable=True)
        fixed = button("Show filters", PAY)
        return screen(fixed, sheet).with_pixels(screen(button(drawn, PAY), drawn=True).pixels)

    assert locate(Target(text="Send"), page(drawn="Send")).box == PAY
    with pytest.raises(Conflict, match="is under"):
        locate(Target(text="Send"), page(drawn="Show filters"))


def test_a_touch_keeps_off_a_later_control_that_is_drawn_over_its_end():
    footer = screen(button("Completed", (200, 900, 400, 960)), button("Clear completed", (280, 900, 700, 960)))
    assert locate(Target(text="Completed"), footer).point[0] < 280
    assert locate(Target(text="Clear completed"), footer).point[0] > 400


def test_a_touch_is_recorded_on_the_words_under_the_finger_and_not_on_an_unreadable_button_behind_them():
    link = text("Events in June", (60, 965, 400, 1025), clickable=True)
    sheet = node("ScrollView", (20, 100, 700, 1200), link, scrollable=True)
    pixels = screen(text("Events in June", link.bounds), drawn=True).pixels
    page = screen(node("WebView", WHOLE, button("저장", PAY), sheet)).with_pixels(pixels)
    assert describe(page, 200, 985).text == "Events in June"


def test_an_icon_that_has_its_name_for_a_text_takes_the_touch_from_the_words_around_it():
    cross = button("Close", (560, 910, 640, 990))
    page = repainted(
        screen(button("Add a new bill", PAY), drawn=True), lambda pen: pen.ellipse((580, 930, 620, 970), "white")
    )
    both = screen(node("WebView", WHOLE, cross, button("Add a new bill", PAY))).with_pixels(page.pixels)
    assert describe(both, 600, 950).text == "Close"
