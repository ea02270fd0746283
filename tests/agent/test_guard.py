"""What the guard takes for risky, however the action is sent."""

from dataclasses import replace

import pytest

from replay.agent.guard import risk_of
from replay.device.actions import PressKey, Tap
from replay.screen import Node, Rect, Window
from tests.evidence.drawing import SIZE, button, node, screen

KEYS, KEYBOARD = Rect(0, 800, *SIZE), "com.example.inputmethod"


def chat(label):
    page = screen(node("EditText", (20, 700, 500, 780), focused=True), button(label, (520, 700, 700, 780)))
    key = Node(Rect(600, 1160, 700, 1260), "android.widget.FrameLayout", KEYBOARD, desc="Done", clickable=True)
    windows = (Window(title="InputMethod", package=KEYBOARD, kind="keyboard", frame=KEYS),)
    return replace(page, roots=[*page.roots, key], keyboard=KEYS, windows=windows)


@pytest.mark.parametrize("enter", [PressKey("enter"), Tap((650, 1210))], ids=["the key code", "the keyboard's key"])
def test_enter_beside_a_risky_button_is_risky(enter):
    assert risk_of(enter, chat("Send"), None) == 'press Enter next to the button "Send"'
    assert risk_of(enter, chat("Preview"), None) == ""
