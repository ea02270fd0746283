import pytest

from replay.evidence.selectors.select import label_fits, text_fits
from replay.scenario.load import parse_target
from replay.scenario.maestro_patterns import id_from, is_pattern, label_from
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
        (r"\Q$14.00\E", "$14.00", "$14x00"),
        ("[a-zA-Z&&[^x]]+ Lamp", "Desk Lamp", "Box Lamp"),
        ("[a-c[x-z]]+", "abz", "ab]"),
        ("[[:alpha:]]+", "ha:", "xyz"),
        ("[a||b]+[~&]", "a|b&", "c&"),
        (r"\p{Punct}\p{Digit}+", "$14", "€14"),
        (r"caf\W", "café", "cafe"),
        (r"\x{1F600}\uD83D\uDE00\0101", "😀😀A", "😀A"),
        (r"(?<a>\w)\k<a>(?u)x\z", "oox", "oax"),
        ("[$a-z]+1", "$b1", "€b1"),
        ("a{e<=1}", "a{e<=1}", "b"),
        ("a  b.*", "a  b c", "ab"),
    ],
)
def test_a_text_matches_what_it_matches_in_maestro(written, fits, does_not):
    assert label_fits(label_from(written), fits)
    assert not label_fits(label_from(written), does_not)


def test_plain_words_stay_plain():
    assert label_from("Hello ${name}!", variables=True) == "Hello ${name}!"


def test_a_variable_stands_for_plain_words_unless_the_text_is_maestros():
    assert is_pattern(".*mug") and not is_pattern("a.b@example.com")
    plain = fill(label_from("${item}.*", variables=True), {"item": ".*mug"})
    assert label_fits(plain, ".*mugs") and not label_fits(plain, "Stone Mug")
    late = parse_target("{label: {maestro: '${item}'}, id: {maestro: 'a.b:id/${item}'}}")
    assert label_fits(fill(late, {"item": ".*mug"}).label, "Stone Mug")
    assert fill(late, {"item": "Mug"}) == parse_target("{label: Mug, id: {regex: (?i)Mug}}")


def test_an_id_loses_the_apps_package_and_keeps_androids():
    assert id_from("com.example.notes:id/save", any_case=False) == "save"
    assert id_from("${APP}:id/save", any_case=False) == "save"
    assert id_from("android:id/button1", any_case=False) == "android:id/button1"
    assert text_fits(id_from("SAVE", any_case=True), "save")
    assert text_fits(id_from("row_.*", any_case=False), "ROW_3")
