"""Effects, and above all the near misses that must not pass."""

from dataclasses import replace

import pytest

from replay import Target, Unverified, describe_effect, verify
from replay.evidence.effects.effect import Act, Effect, Transition
from replay.evidence.effects.messages import has_shown
from replay.evidence.effects.picture import is_redrawn_as_recorded
from replay.evidence.effects.readings import changed
from replay.evidence.selectors.target import show
from tests.evidence.drawing import SHAPES, SIZE, button, button_of_row, node, repainted, rows, screen, text

TEAS = ["Green tea", "Black tea", "Oolong", "Rooibos"]


def page(title, *lines, action="Done", ids=True, **facts):
    body = (
        text(line, (40, 200 + at * 90, 680, 270 + at * 90), id=f"line_{'abcd'[at]}" * ids)
        for at, line in enumerate(lines)
    )
    heading = text(title, (40, 40, 680, 120), id="title" * ids)
    return screen(heading, *body, button(action, (40, 1100, 680, 1200), id="action" * ids), **facts)


def switches(*states):
    boxes = [(560, 200 + at * 120, 680, 280 + at * 120) for at in range(len(states))]
    options = {"checkable": True, "clickable": True}
    names = ("wifi", "bluetooth")
    return screen(
        *(
            node("Switch", *row[:1], id=row[1], checked=row[2], **options)
            for row in zip(boxes, names, states, strict=True)
        )
    )


FORM = page("Payment", "Card ending in four", action="Pay")
PAID = page("Payment complete", "Thank you for your order", "Order #48213", "12:30")
ADDED = rows(TEAS, notes={"Oolong": "1 in basket"})
ADD = describe_effect(rows(TEAS), ADDED, step=Act("tap", button_of_row(2)))
REMOVE = describe_effect(rows(TEAS), rows(["Green tea", "Black tea", "Rooibos"]), step=Act("tap", button_of_row(2)))
PAY = describe_effect(FORM, PAID)
TURN = describe_effect(switches(False, False), switches(True, False), step=Act("tap", (620, 240)))


def test_an_effect_is_readable_and_leaves_out_clocks_and_order_numbers():
    assert [show(target) for target in ADD.appears] == ["{text: 1 in basket, row: Oolong}"]
    assert not any(character.isdigit() for target in PAY.appears for character in show(target))


@pytest.mark.parametrize(
    ("effect", "before", "after"),
    [
        (PAY, FORM, page("Payment complete", "Thank you for your order", "Order #90417", "18:05")),
        (
            PAY,
            page("Payment", "Card ending in four", action="Pay", ids=False),
            page("Payment complete", "Thank you for your order", "Order #90417", "9:15", ids=False),
        ),
        (
            PAY,
            page("Zahlung", "Karte endet auf vier", action="Zahlen"),
            page("Zahlung erfolgt", "Danke für die Bestellung", "Bestellung #90417", "18:05", action="Fertig"),
        ),
        (ADD, rows(TEAS[::-1]), rows(TEAS[::-1], notes={"Oolong": "1 in basket"})),
        (REMOVE, rows(TEAS[::-1]), rows(["Rooibos", "Black tea", "Green tea"])),
    ],
    ids=["other numbers", "no ids", "translated", "added, reordered", "removed, reordered"],
)
def test_the_same_outcome_passes_under_other_conditions(effect, before, after):
    verdict = verify(effect, before, after)
    assert verdict.unchecked == ("dictionary" in verdict.explanation) == (after.nodes[1].text == "Zahlung erfolgt")


@pytest.mark.parametrize(
    ("effect", "before", "after"),
    [
        (PAY, FORM, FORM),
        (PAY, PAID, PAID),
        (PAY, FORM, page("Payment failed", "Thank you for your order", "Order #48213", "12:30")),
        (PAY, FORM, page("Payment not complete", "Your card was declined", "Order #48213", "12:30")),
        (ADD, rows(TEAS), rows(TEAS, notes={"Black tea": "1 in basket"})),
        (ADD, rows(TEAS), rows(TEAS, notes={"Oolong": "2 in basket"})),
        (ADD, rows(TEAS), rows(TEAS, notes={"Oolong": "Sold out"})),
        (REMOVE, rows(TEAS), rows(["Green tea", "Oolong", "Rooibos"])),
        (TURN, switches(False, False), switches(False, True)),
        (TURN, switches(True, False), switches(False, False)),
    ],
    ids=[
        *("nothing happened", "it held before", "the title tells of failure", "declined"),
        *("the wrong row", "the wrong count", "another note", "another row went", "the other switch", "turned off"),
    ],
)
def test_a_near_miss_is_unverified(effect, before, after):
    with pytest.raises(Unverified):
        verify(effect, before, after)


def test_a_step_that_only_a_clock_followed_has_no_effect_and_is_unchecked():
    effect = describe_effect(page("Timer", "12:30"), page("Timer", "12:31"))
    assert verify(effect, FORM, FORM).unchecked


def test_a_toast_may_hold_another_serial_number_but_no_other_words():
    effect = describe_effect(FORM, replace(FORM, toast="Saved as draft #17"))
    verify(effect, FORM, replace(FORM, toast="Saved as draft #18"))
    with pytest.raises(Unverified):
        verify(effect, FORM, replace(FORM, toast="Could not save draft #18"))


def test_a_message_that_is_never_drawn_does_not_appear():
    saved, effect = page("Note", "Saved", drawn=True), Effect(appears=(Target(text="Saved"),))
    verify(effect, page("Note"), saved)
    with pytest.raises(Unverified):
        verify(effect, page("Note"), repainted(saved, lambda pen: pen.rectangle((0, 190, 720, 280), "white")))


def test_another_screen_with_the_same_title_and_button_fails():
    def titled(kind, *lines):
        body = (kind(line, (40, 600 + at * 90, 680, 670 + at * 90)) for at, line in enumerate(lines))
        return screen(text("Account", (40, 40, 680, 120), id="title"), *body)

    effect = describe_effect(screen(), titled(text, "Name", "Address", "Phone", "Email", "Language"))
    with pytest.raises(Unverified):
        verify(
            replace(effect, appears=effect.appears[:1]),
            screen(),
            titled(button, "Plan", "Price", "Renewal", "Card", "Bills"),
        )


@pytest.mark.parametrize(("shift", "expected"), [(2, False), (40, True)])
def test_a_text_that_moves_is_a_change_and_one_that_jitters_is_not(shift, expected):
    before, after = (screen(text("Details", (40, top, 680, top + 80))) for top in (300, 300 + shift))
    assert changed(before, after) is expected


@pytest.mark.parametrize(("top", "expected"), [(1150, True), (600, False)], ids=["low", "in the page"])
def test_an_unnamed_text_that_came_and_went_is_a_message_only_at_the_foot_of_the_page(top, expected):
    def notes(*more):
        return screen(*(text(tea, (40, 100 + 90 * at, 680, 180 + 90 * at)) for at, tea in enumerate(TEAS)), *more)

    meanwhile = notes(text("Copied", (40, top, 680, top + 80)))
    assert has_shown(Target(text="Copied"), Transition(notes(), notes(), between=(meanwhile,))) is expected


@pytest.mark.parametrize(
    ("recorded_start", "live_start", "live_end", "expected"),
    [
        ("triangle", "triangle", "bolt", True),
        ("triangle", "triangle", "flag", False),
        (None, None, "flag", False),
        ("triangle", "arrow", "flag", True),
        ("triangle", None, "flag", True),
    ],
)
def test_a_spot_that_began_as_recorded_must_be_redrawn_as_recorded(recorded_start, live_start, live_end, expected):
    def canvas(shape):
        corners = [(360 + 2 * across, 640 + 2 * down) for across, down in SHAPES.get(shape, ())]
        bare = screen(node("View", (0, 0, 720, 1280)), drawn=True)
        return repainted(bare, lambda pen: corners and pen.polygon(corners, "#303030"))

    recorded = Transition(canvas(recorded_start), canvas("bolt"), (360, 640))
    assert is_redrawn_as_recorded(recorded, Transition(canvas(live_start), canvas(live_end), (360, 640))) is expected


def test_a_spot_with_the_recorded_pixels_is_as_recorded_although_it_has_no_one_ground():
    def page(ground, edge=None):
        def draw(pen):
            pen.rectangle((0, 0, *SIZE), ground)
            pen.ellipse((345, 585, 375, 615), "#20a080")
            if edge is not None:
                pen.rectangle((edge, 620, *SIZE), "#505050")

        return repainted(screen(drawn=True), draw)

    # One pixel to the side decides which of the two colours has more of the spot's border.
    recorded = Transition(page("white"), page("#101820", 274), (360, 640))
    assert is_redrawn_as_recorded(recorded, replace(recorded, after=page("#101820", 275)))
    assert not is_redrawn_as_recorded(recorded, replace(recorded, after=page("#101820")))
