"""Text on a screen that looks as if it were about a person."""

import re
from dataclasses import dataclass

from replay.base.text import normalise
from replay.scenario.privacy.fields import is_card_number
from replay.screen import Screen

_PATTERNS = {
    "email address": re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}"),
    "card number": re.compile(r"(?<!\d)\d(?:[ -]?\d){12,18}(?!\d)"),
    "bank account": re.compile(r"\b[A-Z]{2}\d{2}(?: ?[A-Z0-9]{4}){3,7}(?: ?[A-Z0-9]{1,3})?\b"),
    "phone number": re.compile(
        r"(?<![\w.+-])(?:\+\d(?:[ ().-]{0,2}\d){7,14}|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}|0[1-9](?:[ -]?\d){8,9})(?![\w-])"
    ),
    "street address": re.compile(
        r"\b\d{1,5} (?:[A-Z][\w.]{1,20} ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Dr|Boulevard|Blvd|Way)\b"
        r"|\b[A-ZÄÖÜ]\w{1,30}(?:straße|strasse|weg|platz) \d{1,4}\b"
    ),
    "position": re.compile(r"(?<![\d.])-?\d{1,2}\.\d{4,12}, ?-?\d{1,3}\.\d{4,12}"),
}
# Reserved for documentation and tests (RFC 2606), so nobody lives there.
_TEST_DOMAIN = re.compile(r"(?i)[@.](example\.(com|org|net)|example|test|invalid)$")


@dataclass(frozen=True, slots=True)
class PersonalText:
    kind: str
    text: str


def personal_texts(screen: Screen) -> list[PersonalText]:
    """The personal texts of the screen, each once. Names are not recognised: their form does not give them away."""
    texts = [text for node in screen.nodes for text in (node.text, node.desc) if text != node.hint] + [screen.toast]
    found = (
        PersonalText(kind, match.group())
        for text in dict.fromkeys(map(normalise, texts))
        for kind, pattern in _PATTERNS.items()
        for match in pattern.finditer(text)
    )
    return list(dict.fromkeys(filter(_is_plausible, found)))


def without_personal(text: str) -> str:
    """The text with the name of its kind in place of each such part."""
    for kind, pattern in _PATTERNS.items():
        for found in set(pattern.findall(text)):
            if _is_plausible(PersonalText(kind, found)):
                text = text.replace(found, f"[{kind}]")
    return text


def _is_plausible(found: PersonalText) -> bool:
    if found.kind == "card number":
        return is_card_number(found.text)
    return not _TEST_DOMAIN.search(found.text)
