import pytest

from replay import Target, describe
from replay.device.actions import Drag, PressKey, Swipe, Tap
from replay.record.intents import intent_of
from replay.record.scrolls import anchor_for
from replay.screen import Node, Rect, Screen
from tests.evidence.drawing import SIZE, button, node, screen, text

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
