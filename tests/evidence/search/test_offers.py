"""A refusal puts the likely control first, and says which words would mend it."""

from dataclasses import replace

import pytest

from replay import NotFound, Target, describe, locate
from replay.evidence.search.locate import show
from replay.evidence.selectors.weakness import weakness
from replay.scenario.load import parse_target
from replay.translations.catalogue import Catalogue, Dictionary
from tests.evidence.drawing import button, button_of_row, node, rows, screen, text

TITLE, SPOT, BELOW = (40, 100, 680, 200), (40, 300, 680, 400), (40, 500, 680, 600)


def page(label, name="go", title="Your photos"):
    return screen(text(title, TITLE), button(label, SPOT, id=name), button("Help", BELOW))


def dialog(question):
    return screen(
        node("LinearLayout", (20, 80, 700, 620), text(question, TITLE), button("OK", SPOT), button("No", BELOW))
    )


def form(caption):
    return screen(text(caption, (40, 240, 680, 295)), node("EditText", SPOT), button("Help", BELOW))


def accepting(made, *groups):
    return replace(made, dictionary=Dictionary(lambda: "en-US", Catalogue, wordings=lambda: groups))


def refusal_of(target, live):
    with pytest.raises(NotFound) as refusal:
        locate(target, live)
    return refusal.value


@pytest.mark.parametrize(
    ("recorded", "live", "pair"),
    [
        (page("Save"), page("Keep"), ("Save", "Keep")),
        (page("Save", ""), page("Keep", "", "Keep"), ("Save", "Keep")),
        (page("Inbox (3)"), page("Mail (5)"), ("Inbox ({number})", "Mail ({number})")),
        (dialog("Delete this photo?"), dialog("Bin it?"), ("Delete this photo?", "Bin it?")),
        (form("First name"), form("Given name"), ("First name", "Given name")),
    ],
)
def test_other_words_are_offered_and_once_accepted_are_no_drift(recorded, live, pair):
    target = describe(recorded, 300, 350)
    first = refusal_of(target, live).candidates[0]
    assert (first.box, first.rewording) == (SPOT, pair)
    assert locate(parse_target(first.selector), live).box == SPOT
    match = locate(target, accepting(live, pair))
    assert (match.box, match.drift) == (SPOT, False)


def test_an_accepted_wording_mends_the_button_of_every_row():
    teas = ["Mint", "Oolong", "Rooibos"]
    live = accepting(rows(teas[::-1], label="Take", ids=False), ("Add", "Take"))
    for at in range(3):
        match = locate(describe(rows(teas, ids=False), *button_of_row(at)), live)
        assert (match.point, match.drift) == (button_of_row(2 - at), False)


def test_a_wording_does_not_stand_for_another_control_that_the_recording_had():
    recorded = screen(text("Photos", TITLE), button("Cancel", SPOT), button("Close", BELOW))
    refusal_of(describe(recorded, 300, 350), screen(text("Photos", TITLE), button("Close", SPOT)))


def test_a_projects_list_replaces_the_starting_one():
    refusal_of(describe(page("Log in"), 300, 350), accepting(page("Sign in")))


def test_another_number_is_offered_but_is_no_wording():
    first = refusal_of(describe(page("Pay $5"), 300, 350), page("Pay $50")).candidates[0]
    assert (first.box, first.rewording) == (SPOT, None)


def test_a_selector_that_fits_is_not_said_to_be_missing():
    target = describe(page("Help me", ""), 300, 350)
    refusal = refusal_of(target, screen(text("Help me", TITLE)))
    assert refusal.candidates[0].selector == show(target)
    assert "not on the screen" not in refusal.reason


@pytest.mark.parametrize("target", [Target(text="Desk"), Target(text="Desk Lamb"), Target(id="go", text="Rug")])
def test_a_written_target_that_nearly_fits_is_offered(target):
    assert refusal_of(target, page("Desk Lamp")).candidates[0].box == SPOT
    assert not refusal_of(target, page("Vouchers", "")).candidates


def test_a_drifted_target_is_judged_by_its_live_control():
    def in_language(*labels):
        return screen(
            *(button(one, (40, 300 + 120 * at, 680, 400 + 120 * at), id=f"key_{at}") for at, one in enumerate(labels))
        )

    recorded, live = in_language("Delete", "Help", "Back"), in_language("Удалить", "Помощь", "Назад")
    matches = [locate(describe(recorded, 300, down), live) for down in (350, 470)]
    assert [(match.drift, match.risky) for match in matches] == [(True, True), (True, False)]
    assert not locate(describe(recorded, 300, 350), recorded).risky


def test_the_recorder_says_so_if_its_own_screen_would_refuse_the_target():
    target = describe(page("Save"), 300, 350)
    assert weakness(target) is None
    assert "this very screen" in weakness(replace(target, checked=True))
