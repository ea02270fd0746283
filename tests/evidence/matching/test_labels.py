"""Other words are a veto, whatever else agrees, and the selector shows which words count."""

from dataclasses import replace

import pytest

from replay import NotFound, describe, locate
from replay.evidence.selectors.authorship import key_digests
from replay.evidence.selectors.target import Recording, Target, show
from replay.translations.catalogue import Catalogue, Dictionary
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
        ("Track parcel", "Delete account"),
        ("Done", "End trial"),
        ("Save", "Save changes"),
        ("Speichern", "Verwerfen"),
        ("Redeem 500 points", "Redeem 900 points"),
        ("Pay 120 SEK", "Pay 480 SEK"),
        ("Transfer (200)", "Transfer (900)"),
        ("Book 9:30 AM", "Book 4:15 PM"),
        ("100", "500"),
        ("$$", "$$$$"),
        ("Zoom +", "Zoom -"),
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
def test_the_same_id_with_another_label_is_refused(recorded, live):
    assert found(with_button(recorded), with_button(live)) is None


@pytest.mark.parametrize(
    ("recorded", "live"),
    [
        ("Log in", "Sign in"),
        ("Inbox (3)", "Inbox (4)"),
        ("Inbox (3)", "Inbox"),
        ("Inbox", "Inbox (1)"),
        ("Resend in 30 s", "Resend in 29 s"),
        ("Next", "NEXT"),
        ("登 录", "登录"),
        ("Wi-Fi", "WiFi"),
        ("Giriş yap", "GİRİŞ YAP"),
    ],
)
def test_the_same_label_in_another_form_is_no_drift(recorded, live):
    match = found(with_button(recorded), with_button(live))
    assert (match.node.text, match.drift) == (live, False)


def with_one(kind, label, name, key="text", box=BUTTON):
    one = node(kind, box, id=name, clickable=True, **{key: label})
    return screen(text("Your photos", TITLE), one, text("Help", (40, 500, 680, 600)))


ICON = (260, 310, 340, 390)


@pytest.mark.parametrize(
    ("control", "selector", "same", "other"),
    [
        (("Button", "Save", "go"), "{id: go, text: Save}", "SAVE", "Wire funds"),
        (("TextView", "Lisbon", "city"), "{id: city}", "Oslo", "Delete account"),
        (("TextView", "Set location", "location"), "{id: location, text: Set location}", "set location", "Oslo"),
        (("Spinner", "Metres", "unit"), "{id: unit}", "Feet", "Send all"),
        (("TextView", "running shoes", "search_bar"), "{id: search_bar}", "rain coats", "Buy now"),
        (("TextView", "Search hats", "search"), '{id: search, text: "Search {any}"}', "Search rugs", "Leave team"),
        (
            ("TextView", "Saved 3 Mar 2026", "when"),
            '{id: when, text: "Saved {time}"}',
            "Saved 9 May 2027",
            "Lost 9 May",
        ),
        (("ViewGroup", "Book 9:30 AM", "go"), "{id: go, text: Book 9:30 AM}", "BOOK 9:30 AM", "Book 4:15 PM"),
        (("TextView", "7:30", "when"), "{id: when}", "18:05", "Pay 18:05"),
        (("ImageView", "Cart, 2 items", "go", "desc", ICON), '{id: go, desc: "Cart, {number} items"}', "Cart", "Bin"),
        (("ImageView", "Selected, Home", "go", "desc", ICON), '{id: go, desc: "{any}, Home"}', "Home", "Selected, Out"),
        (("ImageView", "Home", "go", "desc", ICON), "{id: go, desc: Home}", "Unread, Home", "Home, Away"),
        (("View", "Desk Lamp\n$12\nIn stock", "", "desc"), "{desc: Desk Lamp}", "Desk Lamp\n$14", "Rug\n$12\nIn stock"),
    ],
)
def test_the_selector_shows_what_is_checked(control, selector, same, other):
    kind, _, *rest = control
    recorded = with_one(*control)
    assert show(describe(recorded, 300, 350)) == selector
    assert found(recorded, with_one(kind, same, *rest))
    assert not found(recorded, with_one(kind, other, *rest))


def test_one_of_the_apps_own_strings_is_no_value():
    catalogue = Catalogue()
    catalogue.add("", {"string/near": {"": "Near me"}}.copy)
    page = replace(with_one("TextView", "Near me", "city"), dictionary=Dictionary(lambda: "en", lambda: catalogue))
    assert describe(page, 300, 350).text == "Near me"


def test_a_label_that_a_person_deleted_or_masked_is_not_checked():
    target = describe(with_button("Lisbon"), 300, 350)
    for edited in (replace(target, text=None), replace(target, text="{any}")):
        assert locate(edited, with_button("Oslo")).node.text == "Oslo"


def test_a_selector_from_before_labels_were_written_still_checks_its_snapshots():
    old = Target(id="go")
    recording = Recording(with_button("Track parcel"), (300, 350), frozenset(key_digests(old).values()))
    assert not locate(replace(old, recording=recording), with_button("Track parcel", "Hello")).drift
    with pytest.raises(NotFound):
        locate(replace(old, recording=recording), with_button("Leave team"))


def test_a_paragraph_is_named_by_its_first_words():
    words = "By going on you agree to the terms of the shop, and to all that follows from them in any country."
    assert describe(with_one("TextView", words, ""), 300, 350).text == "By going on you agree to the terms of {any}"


def page_of_buttons(*labels):
    placed = (button(one, (40, 300 + 120 * at, 680, 400 + 120 * at), id=f"key_{at}") for at, one in enumerate(labels))
    return screen(*placed)


@pytest.mark.parametrize(
    ("live", "is_found"),
    [
        ("Suivre|Aide|Compte|Retour", True),
        ("Отследить|Помощь|Account|Назад", True),
        ("Leave team|Help|Account|Back", False),
        ("Leave team|Invite|Members|Back", False),
        ("Отследить|Help|Account|Back", False),
        ("Supprimer|Aide|Compte|Retour", False),
    ],
)
def test_only_a_whole_page_in_another_language_is_found_without_a_dictionary_and_as_drift(live, is_found):
    match = found(page_of_buttons("Track", "Help", "Account", "Back"), page_of_buttons(*live.split("|")))
    assert (match.drift if match else False) is is_found


def test_another_page_or_another_part_of_a_long_one_is_no_translation():
    def page(*parts):
        boxes = ((40, 100 + 110 * at, 680, 200 + 110 * at) for at in range(len(parts)))
        made = (
            node(*part[:1], box, id="line", text=part[1], clickable=True)
            for part, box in zip(parts, boxes, strict=True)
        )
        return screen(*made, button(parts[0][1][::-1].title(), (40, 900, 680, 1000), id="go"))

    recorded = page(*(("TextView", one) for one in ("Tools", "Sync issues", "Post alerts", "Deploy", "Plan work")))
    other = page(
        ("TextView", "Sessions"), *(("CheckBox", one) for one in ("Laptop", "Tablet", "Kiosk")), ("TextView", "Hide")
    )
    translated = page(*(("TextView", one) for one in ("Alat", "Selaraskan", "Kirim tanda", "Sebarkan", "Rencana")))
    assert found(recorded, other, (300, 950)) is None
    assert found(recorded, translated, (300, 950)).drift


def dialog(question):
    buttons = button("OK", BUTTON, id="yes"), button("Cancel", (40, 500, 680, 600))
    return screen(node("LinearLayout", (20, 80, 700, 620), text(question, TITLE), *buttons))


def test_a_button_belongs_to_its_question():
    assert found(dialog("Delete this photo?"), dialog("Delete this account?")) is None
    assert found(dialog("Delete this photo?"), dialog("Delete this photo for everyone?")) is None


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


@pytest.mark.parametrize(("one", "other"), [("10 GB", "100 GB"), ("500", "5000"), ("12 May", "21 May")])
@pytest.mark.parametrize("lines", ["Redeem\n{}", "{}\nRedeem"])
def test_another_number_on_a_buttons_other_line_is_drift_and_stops_a_risky_step(lines, one, other):
    match = found(*(with_one("View", lines.format(figure), "", "desc") for figure in (one, other)))
    assert match.other_terms and match.drift


def test_another_number_on_an_icons_badge_is_no_drift():
    recorded, live = (with_one("View", f"Basket\n{count}", "", "desc", ICON) for count in (2, 3))
    assert not found(recorded, live).drift


@pytest.mark.parametrize("kind", ["Button", "ViewGroup"])
def test_a_day_on_a_button_of_any_toolkit_is_checked(kind):
    assert not found(with_one(kind, "Book for 12 May", "book"), with_one(kind, "Book for 21 May", "book"))


def test_a_rows_name_is_not_found_as_the_detail_of_another():
    def places(*rows):
        boxes = [(0, 300 + 100 * at, 720, 400 + 100 * at) for at in range(len(rows))]
        items = (node("View", box, desc=row, clickable=True) for row, box in zip(rows, boxes, strict=True))
        return screen(text("Choose", TITLE), node("ListView", (0, 300, 720, 1200), *items))

    assert not found(places("Paris\nFrance", "Rome\nItaly"), places("Hotel Lux\nParis", "Rome\nItaly"))


def listing(*labels):
    rows = (text(label, (0, 300 + 100 * at, 720, 400 + 100 * at), clickable=True) for at, label in enumerate(labels))
    return screen(text("Choose", TITLE), node("ListView", (0, 300, 720, 1200), *rows))


@pytest.mark.parametrize(
    ("recorded", "live", "expected"),
    [
        ("Sudan|Spain|Sweden", "South Sudan|Spain|Sweden", None),
        ("Sudan|South Africa|South Korea", "South Sudan|South Africa|South Korea", None),
        ("Order 17|Order 18|Order 19", "Order 16|Order 18|Order 19", None),
        ("Lamp $12|Rug $30|Mug $4", "Lamp XL $14|Rug $30|Mug $4", None),
        ("Lamp $12|Rug $30|Mug $4", "Rug $30|Lamp $14|Mug $4", "Lamp $14"),
        ("Dark|Light|Custom", "Dark red|Light|Custom", None),
        ("Mug, on its way|Pan, on its way|Jar, on its way", "Pan, on its way|Mug, lost|Jar, on its way", "Mug, lost"),
        ("Mug, on its way|Pan, on its way|Jar, on its way", "Cup, on its way|Pan, on its way|Jar, on its way", None),
        ("Paris, France|Rome, Italy|Oslo, Norway", "Paris, Texas|Rome, Italy|Oslo, Norway", None),
    ],
)
def test_a_row_is_known_by_its_name_and_not_by_its_status_or_sum(recorded, live, expected):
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


def test_a_bare_touch_area_is_known_by_the_text_under_it():
    def page(words):
        return screen(
            text("Trips", TITLE), text(words, (60, 320, 400, 380)), node("View", BUTTON, id="go", clickable=True)
        )

    assert found(page("Plan a trip"), page("PLAN A TRIP"))
    assert not found(page("Plan a trip"), page("Leave team"))


def card(*inner, height=300):
    buttons = (button(label, (40 + 300 * at, 320, 300 + 300 * at, 400)) for at, label in enumerate(inner))
    return screen(text("Alarms", TITLE), node("FrameLayout", (0, 300, 720, 300 + height), *buttons, clickable=True))


def test_a_card_without_a_label_is_known_by_the_controls_in_it():
    match = found(card("Edit", "Share"), card("Edit", "Share", height=400), (300, 550))
    assert match.box == (0, 300, 720, 700)
    assert found(card("Edit", "Share"), card("Allow", "Later", height=400), (300, 550)) is None


def test_a_side_bar_that_keeps_its_words_shows_that_the_language_is_the_same():
    def page(lines, side):
        boxes = ((0, 100 + 110 * at, 200, 200 + 110 * at) for at in range(len(side)))
        links = (
            node("LinearLayout", box, text(one, box), clickable=True) for one, box in zip(side, boxes, strict=True)
        )
        body = (text(one, (240, 100 + 110 * at, 680, 200 + 110 * at), id="line") for at, one in enumerate(lines))
        menu = node("FrameLayout", (0, 100, 200, 900), *links)
        return screen(menu, *body, button(lines[0][::-1].title(), (240, 900, 680, 1000), id="go"))

    side = ("Inbox", "Teams", "Billing", "Reports", "Archive", "Support")
    recorded = page(("Tools", "Sync issues", "Post alerts", "Deploy", "Plan work"), side)
    lines = ("Alat", "Selaraskan", "Kirim tanda", "Sebarkan", "Rencana")
    assert found(recorded, page(lines, side), (300, 950)) is None
    assert found(recorded, page(lines, ("Kotak", "Regu", "Tagihan", "Laporan", "Arsip", "Bantuan")), (300, 950)).drift
