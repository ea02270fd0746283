import pytest

from replay.evidence.select import label_fits, text_fits
from replay.importer.patterns import id_from, is_pattern, label_from
from replay.scenario.variables import fill


@pytest.mark.parametrize(
    ("written", "fits", "does_not"),
    [
        ("sign in", "SIGN IN", "Sign in now"),
        (".*items?", "3 Items", "3 items left"),
        ("(Yes|No)", "no", "Yes No"),
        ("example.com", "example-com", "examplecom"),
        ("Delete it?", "Delete it?", "Delete"),
        ("[Ad 2] Shop (new)", "[Ad 2] Shop (new)", "Shop"),
        ("Total (3", "Total (3", "Total 3"),
        ("$39.00", "$39.00", "39.00"),
        ("1 + 1", "1 + 1", "11"),
        (r"one\ntwo.*", "one\ntwo\nthree", "onetwo"),
        ("Loading….*", "Loading… 3", "Loading it 3"),
        (r"\Q(a)\E \d", "(a) 7", "a 7"),
        ("a  b.*", "a  b c", "ab"),
    ],
)
def test_a_text_matches_what_it_matches_in_maestro(written, fits, does_not):
    assert label_fits(label_from(written), fits)
    assert not label_fits(label_from(written), does_not)


def test_plain_words_stay_plain():
    assert label_from("Hello ${name}!") == "Hello ${name}!"


def test_a_variable_is_a_pattern_only_where_some_flow_gives_it_one():
    assert is_pattern(".*mug") and not is_pattern("a.b@example.com")
    assert label_fits(fill(label_from("${item}", lambda _: True), {"item": ".*mug"}), "Stone Mug")
    assert not label_fits(fill(label_from("${item}"), {"item": ".*mug"}), "Stone Mug")


def test_an_id_loses_the_apps_package_and_keeps_androids():
    assert id_from("com.example.notes:id/save", any_case=False) == "save"
    assert id_from("${APP}:id/save", any_case=False) == "save"
    assert id_from("android:id/button1", any_case=False) == "android:id/button1"
    assert text_fits(id_from("SAVE", any_case=True), "save")
    assert text_fits(id_from("row_.*", any_case=False), "ROW_3")
