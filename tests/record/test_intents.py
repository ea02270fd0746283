import pytest

from replay.device.actions import PressKey
from replay.record.intents import intent_of
from replay.screen import Node, Rect, Screen
from tests.evidence.drawing import SIZE, node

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
