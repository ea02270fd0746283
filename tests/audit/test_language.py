import pytest

from replay.translations.catalogue import Catalogue, Dictionary
from tests.audit.pages import found
from tests.evidence.drawing import button, node, screen, text

ENGLISH = {"pay": "Pay", "cart_title": "Cart", "ok": "OK", "items": "%1$d items", "tip": "Add a tip", "help": "Help"}
ENGLISH |= {"brand": "Tea House", "back": "Back", "left": "Only %1$d left", "exit": "Exit"}
STRINGS = {
    "": ENGLISH,
    "de": {"pay": "Bezahlen", "cart_title": "Korb", "ok": "OK", "items": "%1$d Artikel", "back": "Zurück"},
    "fr": {"help": "Aide"},
}


def shown(words, locale="de-DE", make=text, strings=STRINGS):
    catalogue = Catalogue()
    for language, texts in strings.items():
        catalogue.add(language, {f"string/{name}": {"": one} for name, one in texts.items()}.copy)
    return screen(make(words, (40, 300, 680, 360)), dictionary=Dictionary(lambda: locale, lambda: catalogue))


@pytest.mark.parametrize(
    ("words", "locale", "element"),
    [
        ("Add a tip", "de-DE", '"Add a tip" in de'),
        ("Only 3 left", "de-AT", '"Only … left" in de'),
        ("Help", "de-DE", '"Help" in de'),
        ("Bezahlen", "de-DE", None),
        ("OK", "de-DE", None),
        ("Tea House", "de-DE", None),
        ("Green tea from a server", "de-DE", None),
        ("Add a tip", "en-GB", None),
        ("Add a tip", "fr-FR", None),
        ("Add a tip", "ja-JP", None),
    ],
)
def test_a_string_is_untranslated_where_the_app_has_the_language(words, locale, element):
    assert list(found("untranslated", shown(words, locale), locale=locale)) == ([element] if element else [])


def test_the_default_language_need_not_be_english():
    strings = {"": {"pay": "支付", "tip": "添加小费"}, "en": {"pay": "Pay"}, "ja": {"tip": "チップ"}}
    assert found("untranslated", shown("添加小费", "en-US", strings=strings), locale="en-US")


@pytest.mark.parametrize(
    ("words", "is_found"),
    [("cart_title", True), ("CART_TITLE", True), ("@string/gone", True), ("@2131296363", True)]
    + [(words, False) for words in ("pay", "jane_doe", "notes.txt", "@jane", "Cart")],
)
def test_a_raw_key_is_one_that_the_dictionary_knows(words, is_found):
    assert bool(found("raw-key", shown(words), locale="de-DE")) == is_found


@pytest.mark.parametrize(
    ("words", "is_found"),
    [
        (words, True)
        for words in ("Hello %s", "%1$d items", "%.2f km", "Hi {name}!", "{{ user.name }}", "{0} left", "共%d个")
    ]
    + [(words, False) for words in ("50%", "20%discount", "5%d", "a.org/%d0%b0", "{ }", "f{x}", "100% sure", "%80")],
)
def test_a_placeholder_is_told_from_a_percentage(words, is_found):
    assert bool(found("placeholder", shown(words))) == is_found


def test_what_was_typed_is_not_the_apps_fault():
    assert not found("placeholder", shown("Hello %s", make=lambda words, box: node("EditText", box, text=words)))


def test_an_element_without_an_id_has_one_name_in_every_language():
    names = [
        list(found("small-target", shown(words, locale, button), locale=locale))
        for words, locale in (("2 items", "en-US"), ("13 Artikel", "de-DE"))
    ]
    assert names == [['button "0 items"']] * 2
