"""With the app's dictionary, a label in another language is matched exactly, and another label is not."""

from dataclasses import replace

import pytest

from replay import NotFound, describe, locate
from replay.evidence.translation import translator_for
from replay.translations.catalogue import Catalogue, Dictionary
from tests.evidence.drawing import button, node, screen, text

WORDS = {
    "": ["Your basket", "Keep", "Empty", "Help", "Saved %1$s for %2$s"],
    "de": ["Ihr Korb", "Behalten", "Leeren", "Hilfe", "Für %2$s: %1$s gespeichert"],
    "ar": ["سلتك", "احتفظ", "أفرغ", "مساعدة", "حفظ %1$s لـ %2$s"],
    "ja": ["かご", "残す", "空にする", "ヘルプ", "%2$sの%1$sを保存しました"],
}


def page(locale, *buttons, phone=None):
    catalogue = Catalogue()
    for tag, texts in WORDS.items():
        catalogue.add(tag, {f"string/{at}": {"": text} for at, text in enumerate(texts)}.copy)
    words = WORDS[locale]
    row = (button(words[which], (20 + 230 * at, 300, 230 + 230 * at, 400)) for at, which in enumerate(buttons))
    made = screen(text(words[0], (40, 100, 680, 200)), *row)
    return replace(made, dictionary=Dictionary(lambda: phone or locale or "en-US", lambda: catalogue))


@pytest.mark.parametrize("locale", ["de", "ar", "ja"])
def test_a_button_without_an_id_is_found_by_its_string_wherever_it_stands(locale):
    target = describe(page("", 1, 2, 3), 100, 350)
    match = locate(target, page(locale, 3, 2, 1))
    assert (match.node.text, match.drift) == (WORDS[locale][1], False)
    with pytest.raises(NotFound):
        locate(target, page(locale, 2, 3))


def test_the_texts_tell_the_language_of_an_app_that_ignores_the_phone():
    assert locate(describe(page("", 1, 2, 3), 100, 350), page("de", 3, 2, 1, phone="fr-FR")).node.text == "Behalten"


def test_a_message_must_have_the_recorded_values_in_their_places():
    translator = translator_for(page("", 1, 2), page("de", 1, 2))
    assert translator.translations("Saved Tea for Kim") == ["Für Kim: Tea gespeichert"]
    assert translator.agrees("Saved Tea for Kim", "Für Kim: Tea gespeichert") is True
    assert translator.agrees("Saved Tea for Kim", "Für Tea: Kim gespeichert") is False
    assert translator.agrees("Not in the dictionary", "Nicht im Wörterbuch") is None


def test_a_text_that_two_strings_could_have_made_may_read_as_either():
    catalogue = Catalogue()
    catalogue.add("", {"none": {"": "0 of %d chosen"}, "some": {"other": "%1$d of %2$d chosen"}}.copy)
    catalogue.add("de", {"none": {"": "0 von %d"}, "some": {"zero": "Nichts gewählt", "other": "%1$d/%2$d"}}.copy)

    def readings(text):
        usages = catalogue.usages(text, "")
        return {form.fill(values) for usage in usages for form, values in catalogue.renderings(usage, "de")}

    assert readings("0 of 4 chosen") == {"0 von 4", "Nichts gewählt", "0/4"}
    assert readings("1 of 4 chosen") == {"1/4"}


def test_a_word_may_be_translated_in_one_place_and_not_in_another():
    def with_picture(made):
        picture = node("ImageView", (40, 600, 140, 700), desc="Help")
        return replace(screen(*made.roots[0].children, picture), dictionary=made.dictionary)

    shown = translator_for(with_picture(page("", 1, 3)), with_picture(page("de", 1, 3))).translated.screen
    assert [part.text or part.desc for part in shown.nodes[-2:]] == ["Hilfe", "Help"]
