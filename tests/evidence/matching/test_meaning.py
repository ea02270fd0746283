"""Another meaning is a veto, whatever else agrees. Each rule has a case on either side."""

import pytest

from replay import NotFound, describe, locate
from tests.evidence.drawing import button, node, screen, text

TITLE, BUTTON = (40, 100, 680, 200), (40, 300, 680, 400)


def with_button(label, title="Your photos"):
    return screen(text(title, TITLE), button(label, BUTTON, id="go"), button("Help", (40, 500, 680, 600)))


def found(recorded, live, point=(300, 350)):
    try:
        return locate(describe(recorded, *point), live)
    except NotFound:
        return None


@pytest.mark.parametrize(
    ("recorded", "live"),
    [
        ("Delete", "Delete all"),
        ("Follow", "Unfollow"),
        ("Save draft", "Send draft"),
        ("Borrow", "Return"),
        ("View map", "Print map"),
        ("View map", "View list"),
        ("Save", "Save and publish"),
        ("Log out", "Log out everywhere"),
        ("Cancel", "Cancel order"),
        ("Continue", "Continue for $5"),
        ("Pay €5", "Pay $5"),
        ("Table 4", "Table 5"),
        ("Mute 1 hour", "Mute 8 hours"),
        ("Pay $12.00", "Pay $120.00"),
        ("Delete 3 photos", "Delete 30 photos"),
        ("保存する", "保存しない"),
        ("บันทึก", "ไม่บันทึก"),
    ],
)
def test_the_same_id_with_another_meaning_is_refused(recorded, live):
    assert found(with_button(recorded), with_button(live)) is None


@pytest.mark.parametrize(
    ("recorded", "live"),
    [
        ("Log in", "Sign in"),
        ("Save", "Save changes"),
        ("Inbox (3)", "Inbox (4)"),
        ("Next", "NEXT"),
        ("View map", "Show map"),
    ],
)
def test_the_same_id_in_other_words_is_found(recorded, live):
    assert found(with_button(recorded), with_button(live)).node.text == live


@pytest.mark.parametrize(
    ("recorded", "live", "same"),
    [
        ("Lisbon", "Oslo", True),
        ("Resend in 30 s", "Resend in 29 s", True),
        ("Monthly plan", "Yearly plan", False),
        ("Upgrade", "Downgrade", False),
    ],
)
def test_a_control_that_is_no_button_may_show_another_value(recorded, live, same):
    def page(label):
        return screen(
            text("Your photos", TITLE), text(label, BUTTON, id="go", clickable=True), text("Help", (40, 500, 680, 600))
        )

    assert bool(found(page(recorded), page(live))) == same


def dialog(question):
    buttons = button("OK", BUTTON, id="yes"), button("Cancel", (40, 500, 680, 600))
    return screen(node("LinearLayout", (20, 80, 700, 620), text(question, TITLE), *buttons))


def test_a_button_belongs_to_its_question():
    assert found(dialog("Delete this photo?"), dialog("Delete this account?")) is None
    assert found(dialog("Delete this photo?"), dialog("Delete this photo for everyone?")) is None
    assert found(dialog("Delete this photo?"), dialog("Remove this photo?")).other_terms


@pytest.mark.parametrize(("bottom", "is_found"), [(800, False), (1280, True)], ids=["dialog", "page"])
def test_a_statement_is_a_buttons_question_in_a_dialog_but_not_on_a_page(bottom, is_found):
    def saying(words):
        made = screen(text(words, TITLE), button("OK", BUTTON, id="go"))
        made.roots[0].bounds = made.roots[0].bounds._replace(bottom=bottom)
        return made

    assert bool(found(saying("The photo will be deleted"), saying("The account will be deleted"))) is is_found


def test_another_total_beside_a_risky_button_is_drift():
    recorded = with_button("Pay", "Total $12.00")
    assert not found(recorded, with_button("Pay", "Total $12.00")).drift
    assert found(recorded, with_button("Pay", "Total $15.00")).drift


def listing(*labels):
    rows = (text(label, (0, 300 + 100 * at, 720, 400 + 100 * at), clickable=True) for at, label in enumerate(labels))
    return screen(text("Choose", TITLE), node("ListView", (0, 300, 720, 1200), *rows))


@pytest.mark.parametrize(
    ("recorded", "live", "expected"),
    [
        ("Sudan|Spain|Sweden", "South Sudan|Spain|Sweden", None),
        ("Sudan|South Africa|South Korea", "South Sudan|South Africa|South Korea", None),
        ("Dark|Light|Custom", "Dark theme|Light theme|Custom", "Dark theme"),
        ("Dark|Light|Custom", "Dark red|Light|Custom", None),
        ("Mug, on its way|Pan, on its way|Jar, on its way", "Pan, on its way|Mug, lost|Jar, on its way", "Mug, lost"),
        ("Mug, on its way|Pan, on its way|Jar, on its way", "Cup, on its way|Pan, on its way|Jar, on its way", None),
        ("Mug open|Pan open|Jar done|Pot done", "Mug done|Pan open|Jar done|Pot done", "Mug done"),
    ],
)
def test_a_row_is_known_by_the_words_that_its_neighbours_lack(recorded, live, expected):
    match = found(listing(*recorded.split("|")), listing(*live.split("|")))
    assert (match and match.node.text) == expected


def form(kind, *captions):
    def line(top, caption):
        control = node(kind, (400, top, 680, top + 100), clickable=True, checkable=kind == "Switch")
        return text(caption, (40, top + 20, 380, top + 80)), control

    return screen(
        text("Details", TITLE), *(part for at, one in enumerate(captions) for part in line(300 + 120 * at, one))
    )


@pytest.mark.parametrize("kind", ["EditText", "Switch", "SeekBar"])
def test_a_control_without_a_label_is_known_by_its_caption(kind):
    recorded = form(kind, "Home", "Work")
    assert found(recorded, form(kind, "Work", "Fax", "Home"), (500, 350)).box.top == 540
    assert found(recorded, form(kind, "Mobile", "Work"), (500, 350)) is None


def card(*inner, height=300):
    buttons = (button(label, (40 + 300 * at, 320, 300 + 300 * at, 400)) for at, label in enumerate(inner))
    return screen(text("Alarms", TITLE), node("FrameLayout", (0, 300, 720, 300 + height), *buttons, clickable=True))


def test_a_card_without_a_label_is_known_by_the_controls_in_it():
    match = found(card("Edit", "Share"), card("Edit", "Share", height=400), (300, 550))
    assert match.box == (0, 300, 720, 700)
    assert found(card("Edit", "Share"), card("Allow", "Later", height=400), (300, 550)) is None
