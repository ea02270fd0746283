"""The whole outcome against the whole recording: each rule with a case on either side of it."""

from contextlib import nullcontext
from dataclasses import replace

import pytest
from PIL import ImageFont

from replay import Target, Unverified, describe_effect, verify
from replay.evidence.absence import sightings
from replay.evidence.effects.effect import Act, Transition
from replay.evidence.effects.verify import check_still_holds, findings_of, verdict_of
from replay.evidence.selectors.target import show
from tests.evidence.drawing import button, button_of_row, node, repainted, rows, screen, text

TAP = Act("tap", (360, 1150))
TEAS = ["Green tea", "Black tea", "Oolong", "Rooibos"]


def page(title, *lines, action="Close", extra=(), **facts):
    body = (text(line, (40, 300 + at * 90, 680, 370 + at * 90)) for at, line in enumerate(lines))
    return screen(text(title, (40, 40, 680, 120)), *body, *extra, button(action, (40, 1100, 680, 1200)), **facts)


def field(value):
    return node("EditText", (40, 600, 680, 690), text=value, hint="Name", id="name", clickable=True)


def snackbar(words):
    return text(words, (0, 1200, 720, 1280), id="snackbar_text")


def replays(before, after, live_after, live_before=None, act=TAP, **changes):
    effect = replace(describe_effect(before, after, step=act), **changes)
    return verify(effect, live_before or before, live_after, point=act.point)


def verify_step(effect, live):
    return verdict_of(findings_of(effect, live), live, needs_proof=True)


BASKET = page("Basket", "Rye bread", action="Pay now")


@pytest.mark.parametrize(
    ("recorded", "seen"),
    [
        ("Payment complete", "Payment declined"),
        ("Payment complete", "Payment on hold"),
        ("Backup finished at 10:42", "Backup stopped at 10:43"),
        ("You paid $12.00 at 10:42", "You paid $48.00 at 10:42"),
        ("You paid $1200", "You paid $4800"),
        ("You paid $12.00", "You paid €12.00"),
        ("Balance: 12.00", "Balance: -12.00"),
        ("3 photos were sent on May 4", "2 photos were sent on May 4"),
        ("Kettle was archived", "Kettle was archived twice"),
        ("We found 8,160 results", "We found 8,033 results"),
        ("Your order has been placed", "Your order was placed"),
        ("You paid 1200 SEK", "You paid 4800 SEK"),
        ("You have 1200 points", "You have 4800 points"),
        ("Your plan runs for 12 months", "Your plan runs for 1 month"),
        ("Ödeme alındı", "Ödeme alınmadı"),
        ("お支払いが完了しました", "お支払いに失敗しました"),
    ],
)
def test_another_message_under_the_same_title_and_button_fails_and_shows_both(recorded, seen):
    with pytest.raises(Unverified) as refusal:
        replays(BASKET, page("Checkout", "Thank you", recorded), page("Checkout", "Thank you", seen))
    assert seen in refusal.value.seen and recorded[:6] in refusal.value.expected


@pytest.mark.parametrize(
    ("recorded", "seen"),
    [
        ("Backup finished at 10:42", "Backup finished at 9:05 PM"),
        ("Sent on Mon, May 4, 2026", "Sent on Tue, Dec 29, 2026"),
        ("Updated 5 min ago", "Updated yesterday"),
        ("Gesendet am 4. Mai 2026", "Gesendet am 29. Dezember 2026"),
        ("Enviado el 4 de mayo de 2026", "Enviado el 29 de diciembre de 2026"),
        ("Order #412 placed", "Order #413 placed"),
        ("Your code is K7Q-92X", "Your code is A11-B22"),
        ("Saved as 3f9a12c4e07b", "Saved as 77b0e1d2aa93"),
        ("Your order was placed", "YOUR ORDER WAS PLACED!"),
        ("Welcome, ••••", "Welcome, buyer@example.com"),
    ],
)
def test_clocks_ids_secrets_and_letter_case_may_differ(recorded, seen):
    assert not replays(BASKET, page("Checkout", "Thank you", recorded), page("Checkout", "Thank you", seen)).unchecked


def test_a_message_with_a_time_is_written_with_a_mask():
    effect = describe_effect(page("Backup"), page("Backup", "Backup finished at 10:42"), step=TAP)
    assert [show(target) for target in effect.appears] == ['{text: "Backup finished at {time}"}']


def test_a_missing_message_is_not_excused_by_the_rest_of_the_page():
    lines = ("Thank you", "We will write to you", "Keep your receipt")
    with pytest.raises(Unverified, match="is missing"):
        replays(BASKET, page("Checkout", *lines, "Payment complete"), page("Checkout", *lines))


def test_a_message_that_the_recording_lacks_fails():
    with pytest.raises(Unverified, match="a new text shows"):
        replays(BASKET, page("Checkout", "Thank you"), page("Checkout", "Thank you", "Two items were left out"))


@pytest.mark.parametrize("facts", [{"extra": [snackbar("Server error")]}, {"toast": "Try later"}])
def test_a_new_snackbar_fails_and_a_new_toast_is_final(facts):
    with pytest.raises(Unverified, match="a new text shows") as refusal:
        replays(BASKET, page("Checkout", "Thank you"), page("Checkout", "Thank you", **facts))
    assert refusal.value.is_final == ("toast" in facts)


def test_a_recorded_snackbar_counts_if_an_earlier_reading_saw_it():
    gone, shown = page("Checkout", "Thank you"), page("Checkout", "Thank you", extra=[snackbar("Receipt sent")])
    effect = describe_effect(BASKET, shown, step=TAP)
    verify_step(effect, Transition(BASKET, gone, between=[shown]))
    with pytest.raises(Unverified):
        verify_step(effect, Transition(BASKET, gone))


def test_a_page_must_repeat_what_this_run_typed():
    def form(name):
        return page("New group", action="Save", extra=[field(name)])

    def saved(name):
        return page("Groups", f"The group {name} was added")

    replays(form("Auditors"), saved("Auditors"), saved("Editors"), form("Editors"))
    for typed, shown in (("Auditors", "Editors"), ("Editors", "Auditors")):
        with pytest.raises(Unverified):
            replays(form("Auditors"), saved("Auditors"), saved(shown), form(typed))


def test_a_typed_number_is_not_masked():
    form = page("Locker", action="Save", extra=[field("48213")])
    with pytest.raises(Unverified):
        replays(form, page("Lockers", "Locker 48213 is yours"), page("Lockers", "Locker 90417 is yours"))


def test_a_feed_may_show_other_rows_but_not_none():
    replays(BASKET, rows(TEAS), rows(["Assam", "Sencha", "Matcha"]))
    with pytest.raises(Unverified):
        replays(BASKET, rows(TEAS), rows([]))


def test_only_the_recorded_row_may_leave():
    remove, left = Act("tap", button_of_row(2)), rows(["Green tea", "Black tea", "Rooibos"])
    replays(rows(TEAS), left, left, act=remove)
    with pytest.raises(Unverified):
        replays(rows(TEAS), left, rows(["Black tea", "Rooibos"]), act=remove)


def test_a_total_that_the_step_left_alone_must_stay():
    def basket(note, total):
        return page("Basket", "Rye bread", "Ready at the counter", note, total)

    with pytest.raises(Unverified):
        replays(basket("No note", "Total $4"), basket("Note saved", "Total $4"), basket("Note saved", "Total $9"))


def test_a_message_in_a_language_with_no_dictionary_is_unchecked():
    verdict = replays(
        page("Your basket", "All items are in stock", "Choose how to pay", action="Pay now"),
        page("Your order", "Thank you for the order"),
        page("Ваш заказ", "Спасибо за покупку", action="Закрыть"),
        page("Ваша корзина", "Все товары в наличии", "Выберите способ оплаты", action="Оплатить"),
    )
    assert verdict.unchecked and "not checked" in verdict.explanation


def test_a_text_that_came_by_itself_answers_for_one_late_text_and_leaves_it_unchecked():
    effect = describe_effect(
        page("Your basket", "All items are in stock", "Choose how to pay", action="Pay now"),
        page("Your order", "Thank you for the order"),
        step=TAP,
    )
    following = page("Your order", "Thank you for the order", "A courier is on the way")
    before = page("Ваша корзина", "Все товары в наличии", "Выберите способ оплаты", action="Оплатить")

    def later(*lines):
        return Transition(before, page("Ваш заказ", "Спасибо за покупку", *lines, action="Закрыть"), TAP.point)

    assert check_still_holds(effect, later("Курьер в пути"), following) == ["Курьер в пути"]
    with pytest.raises(Unverified, match="did not last"):
        check_still_holds(effect, later("Курьер в пути", "Платёж отклонён"), following)


def test_a_pager_is_a_carousel_unless_it_is_all_that_the_step_changed():
    def tour(words, title="Welcome"):
        pager = node("ViewPager", (0, 300, 720, 700), text(words, (40, 400, 680, 470)), id="pages")
        return page(title, extra=[pager], action="Next")

    assert describe_effect(tour("Plan trips"), tour("Split bills", "Your home"), step=TAP).outcome.any
    with pytest.raises(Unverified, match="not as recorded"):
        replays(tour("Plan trips"), tour("Split bills"), tour("Something broke"))


def test_a_part_that_a_person_wrote_is_never_excused():
    shop = describe_effect(BASKET, rows(TEAS), step=TAP)
    written = replace(shop, appears=(*shop.appears, Target(id="row", containing=Target(text="Oolong"))))
    verify(written, BASKET, rows(TEAS))
    with pytest.raises(Unverified):
        verify(written, BASKET, rows(["Green tea", "Black tea", "Assam"]))


def canvas(message="", *, has_button=True):
    def draw(pen):
        font = ImageFont.load_default(36)
        pen.text((40, 320), message, "#202020", font)
        if has_button:
            pen.rectangle((120, 1100, 600, 1200), "#2f4fd0")

    return repainted(screen(node("WebView", (0, 160, 720, 1280), id="web"), drawn=True), draw)


def test_drawn_words_are_compared_on_a_canvas():
    replays(canvas(), canvas("Saved at 10:42"), canvas("Saved at 11:07"))
    replays(canvas(), canvas("Clty Park"), canvas("City Park"))
    with pytest.raises(Unverified, match="drawn text"):
        replays(canvas(), canvas("Address saved"), canvas("Could not reach the server"))


def test_a_drawn_button_may_leave_plain_background():
    gone = canvas("Thank you", has_button=False)
    assert replays(canvas("Tell us"), gone, gone).used_pixels


@pytest.mark.parametrize(("label", "is_effect"), [("Tuesday, March 12", True), ("Resend in 0:29", False)])
def test_a_day_that_is_drawn_as_chosen_is_an_effect_and_a_countdown_is_not(label, is_effect):
    before = page("Pick", action=label, drawn=True)
    after = repainted(before, lambda pen: pen.ellipse((320, 1110, 400, 1190), "#2050e0"))
    assert describe_effect(before, after, step=TAP).pixels == is_effect


def web_page(title, *lines):
    def draw(pen):
        for at, line in enumerate(lines):
            pen.text((40, 320 + 80 * at), line, "#202020", ImageFont.load_default(36))

    view = node("WebView", (0, 160, 720, 1280), id="web")
    return repainted(screen(text(title, (40, 40, 680, 120)), view, drawn=True), draw)


@pytest.mark.parametrize("seen", ["Payment failed", "You paid $48.00", ""])
def test_drawn_words_are_compared_where_the_tree_changed_too(seen):
    before, after = BASKET.with_pixels(web_page("").pixels), web_page("Receipt", "Tea shop", "You paid $12.00")
    assert replays(before, after, web_page("Receipt", "Tea shop", "", "You paid $12.00")).used_pixels
    with pytest.raises(Unverified, match=r"12\.00"):
        replays(before, after, web_page("Receipt", "Tea shop", seen))


@pytest.mark.parametrize(
    ("name", "top", "decides"), [("stage", 300, True), ("stage", 8, False), ("calendar", 300, False)]
)
def test_words_in_the_status_bar_or_a_drawn_calendar_are_not_the_steps(name, top, decides):
    def drawn(words):
        made = screen(node("View", (0, 0, 720, 900), id=name), text("Alarms", (40, 950, 680, 1030)), drawn=True)
        return repainted(made, lambda pen: pen.text((300, top), words, "#202020", ImageFont.load_default(34)))

    with pytest.raises(Unverified, match="drawn text") if decides else nullcontext():
        replays(BASKET, drawn("Roaming"), drawn("Offline"))


@pytest.mark.parametrize(
    ("touched", "recorded", "seen"),
    [
        ("Invoice 48213", "Invoice 48213 is paid", "Invoice 90417 is paid"),
        ("10:30", "Booked for 10:30", "Booked for 11:00"),
        ("5 minutes", "The timer ends in 5 minutes", "The timer ends in 5 hours"),
    ],
)
def test_a_mask_does_not_hide_the_number_that_was_touched(touched, recorded, seen):
    before = page("Choose", action=touched)
    replays(before, page("Done", recorded), page("Done", recorded))
    with pytest.raises(Unverified):
        replays(before, page("Done", recorded), page("Done", seen))


@pytest.mark.parametrize(("touched", "is_choice"), [("14 March 2030", True), ("Invoice of 14 March 2030", False)])
def test_a_field_must_take_the_day_that_was_touched(touched, is_choice):
    before = page("Choose", action=touched, extra=[field("03/01/2030")])
    recorded, early = (page("Trip", "Free to cancel", extra=[field(f"03/{day}/2030")]) for day in (14, 13))
    replays(before, recorded, recorded)
    with pytest.raises(Unverified) if is_choice else nullcontext():
        replays(before, recorded, early)


def test_a_calendar_must_turn_its_page_as_it_did_in_the_recording():
    def month(name):
        days = [button(f"{name} {day}", (40, 100 * day, 680, 100 * day + 80)) for day in (3, 4, 5, 6, 7)]
        return page("Pick a day", extra=days, action="Next month")

    replays(month("March"), month("April"), month("July"), month("June"))
    with pytest.raises(Unverified):
        replays(month("March"), month("April"), month("March"))


def test_a_date_that_was_not_chosen_may_follow_the_calendar():
    before = page("Choose", action="14 March 2030")
    replays(before, *(page("Done", "Booked for 14 March", f"Paid on {day} June") for day in (2, 9)))


def test_a_touched_number_may_be_another_in_this_run():
    recorded, live = ((page("Choose", action=name), page("Done", f"{name} is paid")) for name in ("No 4821", "No 9041"))
    replays(*recorded, live[1], live[0])


def test_a_short_typed_amount_must_come_back():
    def orders(shown):
        recorded, live = (page("Loaves", action="Save", extra=[field(count)]) for count in "27")
        return replays(recorded, page("Basket", "You have 2 loaves"), page("Basket", f"You have {shown} loaves"), live)

    assert not orders(7).unchecked
    for shown in (2, 9):
        with pytest.raises(Unverified, match="You have 7 loaves"):
            orders(shown)


def test_a_row_of_flutters_is_not_absent_because_its_labels_are_joined():
    shown = screen(node("View", (0, 200, 720, 320), desc="Green tea\nSold out"))
    assert sightings(Target(text="Sold out"), shown) and not sightings(Target(text="Sold"), shown)


@pytest.mark.parametrize("count", [3, 9])
def test_a_long_receipt_that_scrolls_is_checked_line_by_line(count):
    def receipt(status):
        lines = [*(f"Detail {name}" for name in "ABCDEFGHI"[:count]), status]
        labels = (text(line, (40, 160 + 90 * at, 680, 230 + 90 * at)) for at, line in enumerate(lines))
        return screen(
            text("Receipt", (40, 40, 680, 120)), node("ScrollView", (0, 150, 720, 1280), *labels, scrollable=True)
        )

    with pytest.raises(Unverified, match="Refused"):
        replays(BASKET, receipt("Approved"), receipt("Refused"))


@pytest.mark.parametrize(("recorded", "seen"), [("Paid", "Unpaid"), ("$12.00", "$112.00")])
def test_a_drawn_text_is_not_found_inside_another(recorded, seen):
    with pytest.raises(Unverified, match="drawn text"):
        replays(canvas(), canvas(recorded), canvas(seen))


def test_a_sum_is_compared_whatever_its_id_suggests():
    recorded, live = (
        page("Your advert", extra=[text(one, (40, 600, 680, 690), id="ad_price")]) for one in ("$12", "$99")
    )
    with pytest.raises(Unverified, match=r"\$99"):
        replays(BASKET, recorded, live)


def test_expect_names_the_steps_result_and_neither_the_header_nor_a_charts_axis():
    def site(*lines, chart=()):
        axis = (text(label, (40, 700 + 60 * at, 140, 750 + 60 * at)) for at, label in enumerate(chart))
        return page("Fern Books", *lines, extra=[node("View", (0, 680, 720, 1000), *axis, id="chart")] * bool(chart))

    effect = describe_effect(site("Basket", "One book"), site("Order placed", chart=["£30", "£20", "£10"]), step=TAP)
    assert [target.text for target in effect.appears] == ["Order placed"]


@pytest.mark.parametrize(
    ("live", "reason"),
    [
        (BASKET, "the step changed nothing"),
        (page("Register", "Choose a name", "Choose a password", action="Join"), "another page opened: Register"),
        (page("Checkout", "Thank you", "Come again", extra=[field("")]), "the form has a new field: Name"),
    ],
)
def test_a_failure_says_what_happened(live, reason):
    with pytest.raises(Unverified) as refusal:
        replays(BASKET, page("Checkout", "Thank you", "Come again"), live)
    assert refusal.value.reason == reason
