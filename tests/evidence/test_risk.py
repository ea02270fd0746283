"""Which touches need a match without drift."""

import pytest

from replay.evidence.risk import is_command, is_risky
from replay.evidence.touch import control_at
from tests.evidence.drawing import button, node, screen, text

TOUCHED = (100, 600, 400, 700)


def risky(page):
    return is_risky(control_at(page, (250, 650)), page)


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Send", True),
        ("Sort order", False),
        ("Jetzt kaufen", True),
        ("Share the joy of reading with your friends and family this winter", False),
        ("立即支付", True),
        ("支付方式", False),
        ("您可以在个人中心里随时查看已经购买的商品", False),
    ],
)
def test_a_command_is_short_and_has_its_verb_where_its_language_puts_it(label, expected):
    assert is_command(label) is expected


@pytest.mark.parametrize(("size", "expected"), [((720, 800), True), ((720, 1280), False)], ids=["dialog", "page"])
def test_ok_is_as_risky_as_its_dialogs_question(size, expected):
    page = screen(text("Delete this note?", (100, 400, 600, 500)), button("OK", TOUCHED))
    page.roots[0].bounds = page.roots[0].bounds._replace(bottom=size[1])
    assert risky(page) is expected


@pytest.mark.parametrize(("top", "expected"), [(40, True), (900, False)], ids=["title", "body"])
def test_a_switch_changes_a_setting_on_a_page_with_that_title(top, expected):
    switch = node("Switch", TOUCHED, text="Sound", checkable=True, clickable=True)
    assert risky(screen(text("Settings", (40, top, 400, top + 80)), switch)) is expected
