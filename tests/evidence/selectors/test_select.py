"""Written selectors: every field holds literally, for exactly one control."""

import pytest

from replay import Ambiguous, NotFound, Regex, Target, locate
from replay.base.errors import UsageError
from replay.evidence.selectors.select import find_all
from replay.scenario.load import parse_target
from tests.evidence.drawing import button, node, screen, text

FORM = screen(
    text("Café\u00a0 menu", (40, 40, 680, 100), id="title"),
    text("Name", (40, 140, 200, 220)),
    node("EditText", (220, 140, 680, 220), id="name", hint="Your name", focused=True),
    text("Town", (40, 260, 200, 340)),
    node("EditText", (220, 260, 680, 340), id="town", hint="Your town"),
    node("Switch", (560, 380, 680, 440), id="news", desc="Newsletter", checkable=True, checked=True, clickable=True),
    node(
        "LinearLayout",
        (0, 1100, 720, 1280),
        button("Save", (40, 1120, 340, 1220), id="save"),
        button("Save (2)", (380, 1120, 680, 1220), id="copy", enabled=False),
        id="bar",
    ),
)


@pytest.mark.parametrize(
    ("selector", "found"),
    [
        ("Save", "save"),
        ("Save (2)", "copy"),
        ("Cafe\u0301 menu", "title"),
        ("{id: 'other.build:id/save'}", "save"),
        ("{desc: Newsletter}", "news"),
        ("{hint: Your town}", "town"),
        ("{role: switch, checked: true}", "news"),
        ("{role: field, focused: true}", "name"),
        ("{role: button, enabled: false}", "copy"),
        ("{text: {regex: 'Save .+'}}", "copy"),
        ("{role: button, within: {id: bar}, index: -1}", "copy"),
        ("{containing: Save}", "bar"),
        ("{role: field, right_of: Town}", "town"),
        ("{role: field, below: {id: name}}", "town"),
        ("{role: field, above: {id: town}}", "name"),
        ("{role: button, left_of: {id: copy}}", "save"),
    ],
)
def test_a_selector_picks_its_control(selector, found):
    assert locate(parse_target(selector), FORM).node.id == found


@pytest.mark.parametrize(
    "selector", ["save", "Sav", "Save.*", "{text: Save, enabled: false}", "{role: field, index: 2}"]
)
def test_nearly_is_not_found(selector):
    with pytest.raises(NotFound):
        locate(parse_target(selector), FORM)


def test_the_first_of_several_is_never_taken():
    with pytest.raises(Ambiguous, match="2 controls"):
        locate(Target(role="field"), FORM)


def test_a_bare_point_is_reported_as_such():
    match = locate(Target(point=(0.5, 0.25)), FORM)
    assert (match.point, match.evidence) == ((360, 320), ("point",))


def test_a_pattern_that_would_run_for_ever_is_refused():
    with pytest.raises(UsageError, match="more than the limit"):
        locate(Target(text=Regex("(a|aa)+")), screen(text("a" * 200 + "!", (0, 0, 720, 90))))


def test_words_with_an_emoji_are_found_in_a_dump_that_has_dots_for_it():
    page = screen(button("Get going ..", (0, 0, 300, 100)), button("..", (0, 200, 300, 300)))
    assert [node.text for node in find_all(Target(text="Get going 🚀"), page)] == ["Get going .."]
    assert find_all(Target(text="🚀"), page) == []


@pytest.mark.parametrize(
    ("wanted", "count"), [("Desk {any}", 2), ("{any}Lamp{any}", 1), ("Desk {number}", 1), ("Desk", 0)]
)
def test_a_mask_names_a_part_of_a_text(wanted, count):
    page = screen(text("Desk Lamp", (0, 100, 700, 200)), text("Desk 12", (0, 300, 700, 400)))
    assert len(find_all(Target(text=wanted), page)) == count


def test_a_line_of_a_description_fits_only_where_no_whole_text_does():
    row = node("View", (0, 100, 700, 200), desc="Desk Lamp\n$12")
    assert find_all(Target(text="Desk Lamp"), screen(row)) == [row]
    title = text("Desk Lamp", (0, 300, 700, 400))
    assert find_all(Target(text="Desk Lamp"), screen(row, title)) == [title]


@pytest.mark.parametrize(("label", "shown"), [("Çıkış", "ÇIKIŞ"), ("Straße", "STRASSE"), ("Έξοδος", "ΕΞΟΔΟΣ")])
def test_a_label_fits_the_capitals_of_its_own_language(label, shown):
    assert find_all(Target(label=label), screen(text(shown, (0, 100, 700, 200))))
