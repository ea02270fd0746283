import pytest
from PIL import ImageFont

from replay import NotFound, Target, describe, locate
from replay.device.actions import Drag, PressKey, Swipe, Tap
from replay.record.intents import intent_of
from replay.record.scrolls import anchor_for, scroll_of
from replay.screen import Node, Rect, Screen
from tests.evidence.drawing import SIZE, button, node, repainted, screen, text

KEYS = Rect(0, 800, *SIZE)


def reading(*, in_tree, in_windows):
    keys = [Node(KEYS, "android.widget.FrameLayout", "com.example.inputmethod")] * in_tree
    return Screen([node("FrameLayout", (0, 0, *SIZE)), *keys], SIZE, keyboard=KEYS if in_windows else None)


@pytest.mark.parametrize(
    ("in_tree", "in_windows", "key"),
    [(False, True, "hide_keyboard"), (True, False, "hide_keyboard"), (True, True, "press")],
)
def test_back_hid_the_keyboard_if_the_tree_or_the_windows_say_so(in_tree, in_windows, key):
    before, after = reading(in_tree=True, in_windows=True), reading(in_tree=in_tree, in_windows=in_windows)
    assert intent_of(PressKey("back"), before, after).step.key == key


def test_a_switch_whose_label_tells_its_state_is_set_and_its_label_is_masked():
    def page(words, checked):
        return screen(node("CheckBox", (40, 300, 680, 400), id="alerts", text=words, checkable=True, checked=checked))

    step = intent_of(Tap((300, 350)), page("Muted", False), page("Ringing", True)).step
    assert (step.key, step.to, step.target) == ("set", True, Target(id="alerts", text="{any}"))


def test_a_scroll_is_anchored_on_an_id_or_on_the_first_words_of_a_paragraph():
    words = "Returns are free for thirty days after the day on which your parcel was handed to you or to a neighbour."
    page = screen(button("Go on", (40, 100, 680, 200), id="next"), text(words, (40, 300, 680, 600)))
    start = Target(text="Returns are free for thirty days after {any}")
    assert anchor_for(describe(page, 300, 150)) == Target(id="next")
    assert anchor_for(describe(page, 300, 400)) == anchor_for(Target(text=words)) == start


@pytest.mark.parametrize(
    ("action", "label", "risky"),
    [
        (Swipe((100, 950), (600, 950)), "Pay now", True),
        (Drag((100, 950), (600, 950)), "Pay now", True),
        (Swipe((100, 950), (100, 400)), "Pay now", False),
        (Swipe((100, 950), (600, 950)), "Next photo", False),
    ],
)
def test_sliding_a_risky_control_is_risky(action, label, risky):
    page = screen(button(label, (40, 900, 680, 1000)))
    assert intent_of(action, page, screen(text("Done", (40, 100, 680, 200)))).step.risky is risky


def with_menu(top, words="Delete page"):
    """Rows with a button each, under a menu that the tree lacks."""

    def menu(pen):
        pen.rectangle((340, top - 100, 710, top + 100), "#201040")
        pen.text((380, top), words, "white", ImageFont.load_default(32), anchor="lm")

    buttons = (button("View", (480, 300 + 150 * at, 700, 400 + 150 * at)) for at in range(4))
    page = screen(text("Pages", (40, 100, 680, 200)), *buttons, drawn=True)
    return repainted(page, menu) if top else page


def test_words_that_are_drawn_over_a_control_are_recorded_and_not_that_control():
    step = intent_of(Tap((510, 500)), with_menu(500), screen(text("Deleted", (40, 100, 680, 200)), drawn=True)).step
    assert (step.target.drawn, step.risky) == ("Delete page", True)
    assert abs(locate(step.target, with_menu(650)).point[1] - 650) < 20
    bar = screen(text("Pages", (40, 100, 680, 200)), button("Delete page", (340, 450, 710, 550)), drawn=True)
    for live in (with_menu(0), bar):
        with pytest.raises(NotFound):
            locate(step.target, live)


def test_a_link_that_is_read_with_its_sentence_is_still_recorded_as_itself():
    link = node("View", (236, 480, 330, 520), desc="terms", clickable=True)

    def sentence(pen):
        pen.text((40, 500), "I have read the terms of sale", "black", ImageFont.load_default(30), anchor="lm")

    before = repainted(screen(link, drawn=True), sentence)
    step = intent_of(Tap((280, 500)), before, screen(text("Terms", (40, 100, 680, 200)), drawn=True)).step
    assert step.target == Target(desc="terms")


def test_a_button_that_draws_other_words_inside_its_bounds_is_still_recorded_as_itself():
    banner = node("ImageButton", (300, 440, 700, 560), desc="Offer of the week", clickable=True)

    def sale(pen):
        pen.text((500, 500), "Half price", "black", ImageFont.load_default(32), anchor="mm")

    before = repainted(screen(text("Pages", (40, 100, 680, 200)), banner, drawn=True), sale)
    step = intent_of(Tap((500, 500)), before, screen(text("Offers", (40, 100, 680, 200)), drawn=True)).step
    assert step.target == Target(desc="Offer of the week")


def test_a_list_that_is_a_pagers_page_scrolls_up_and_down_and_turns_sideways():
    def paged(shift):
        lines = (text(f"Tea {at}", (0, 300 + 150 * at - shift, 720, 400 + 150 * at - shift)) for at in range(5))
        page = node("RecyclerView", (0, 100, *SIZE), *lines, scrollable=True)
        return screen(node("ViewPager", (0, 100, *SIZE), page, scrollable=True))

    assert scroll_of(Swipe((360, 900), (360, 750)), paged(0), paged(150)) == "down"
    assert scroll_of(Swipe((600, 900), (100, 900)), paged(0), paged(0)) is None
