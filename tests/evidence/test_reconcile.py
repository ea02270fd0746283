"""A control that the tree offers must also be there for the user."""

from dataclasses import replace

import pytest
from PIL import ImageFont, ImageOps

from replay import Conflict, Target, describe, locate
from replay.base.errors import UnderKeyboard
from replay.screen import Rect, Window
from replay.screen.pixels import Pixels
from tests.evidence.drawing import SIZE, button, node, repainted, screen, text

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
        lambda: basket(label="Jetzt 25 zahlen"),
        lambda: basket(windows=[Window("Filter", "dim", WHOLE, "overlay", touch_regions=()), APP]),
        lambda: repainted(basket(windows=[replace(APP, secure=True)]), lambda pen: pen.rectangle(WHOLE, "black")),
    ],
    ids=["dark theme", "translation", "overlay that takes no touches", "secure window"],
)
def test_other_looks_are_no_conflict(target, live):
    assert Rect(*PAY).holds(locate(target, live()).point)


def test_a_touch_moves_off_what_covers_part_of_the_control(target):
    bubble = Rect(280, 880, 440, 1020)
    point = locate(target, basket(windows=[Window("Bubble", "chat", bubble, "overlay"), APP])).point
    assert Rect(*PAY).holds(point) and not bubble.holds(point)
