"""Strings with placeholders, and the form in which translated texts are compared."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count

from replay.base.text import normalise

_PLACEHOLDER = re.compile(
    r"""
      %%
    | %(?:(?P<numbered>\d+)\$|\((?P<named>\w+)\))?[-#+0,]*\d*(?:\.\d+)?[sSdifx@]   # printf, in Java and Python
    | \{\{\s*(?P<doubled>\w+)[^{}]*\}\}                                            # i18next
    | %?\{\s*(?P<braced>\w*)[^{}]*\}                                               # ICU, ARB and str.format
    """,
    re.VERBOSE,
)
_MARKUP = re.compile(r"</?(?:a|b|i|u|em|strong|span|font|small|big|br)\b[^<>]*>", re.IGNORECASE)
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[,٫٬](?=\d)")
_IGNORED = str.maketrans("ı’", "i'", " \u0307")  # Turkish capitals do not fold back to their own small letters
_CLOSING = ".:!?。؟"
# Matching a template takes time that grows steeply with the text, and no label or message is this long.
_LONGEST_TEXT = 1000


@lru_cache(maxsize=4096)
def comparable(text: str) -> str:
    """The text without its case, spaces and closing punctuation, and with digits as English writes them."""
    text = normalise(text).casefold().translate(_IGNORED)
    if not text.isascii():
        text = "".join(str(unicodedata.decimal(letter, letter)) for letter in text)
    return _BETWEEN_DIGITS.sub(".", text).rstrip(_CLOSING)


@dataclass(frozen=True)
class Template:
    literals: tuple[str, ...]
    names: tuple[str, ...]
    """The placeholders between the literals. One without a name is called by its number, from 1."""

    def fill(self, values: Mapping[str, str]) -> str:
        filled = (values[name] + literal for name, literal in zip(self.names, self.literals[1:], strict=True))
        return self.literals[0] + "".join(filled)

    def match(self, text: str) -> dict[str, str] | None:
        """The value of each placeholder, if the text was made from this template."""
        if not self.names:
            return {} if comparable(text) == self.longest_literal else None
        if len(text) > _LONGEST_TEXT or self.longest_literal not in comparable(text):
            return None
        found = re.fullmatch(self.pattern, normalise(text), re.IGNORECASE)
        return dict(zip(self.names, map(str.strip, found.groups()), strict=True)) if found else None

    @cached_property
    def longest_literal(self) -> str:
        return max(map(comparable, self.literals), key=len)

    @cached_property
    def pattern(self) -> str:
        """The template as a regular expression.

        Spaces are optional, since a text that was cut into pieces around a link has lost or gained some.
        """
        literals = [r"\s?".join(map(re.escape, literal.split())) for literal in self.literals]
        # Each literal is taken where it first fits, which keeps the time linear in the number of placeholders.
        inner = "".join(f"(?>(.+?){literal})" if literal else r"(\S+)\s?" for literal in literals[1:-1])
        return literals[0] + (f"{inner}(.+?){literals[-1]}" if self.names else "")


def shown_templates(string: str) -> list[Template]:
    """The string's template; and, if it has an emoji beside words, the one of a dump, which has two dots there."""
    dumped = re.sub("[\U00010000-\U0010ffff]", "..", string) if any(map(str.isalpha, string)) else string
    return [parse_template(form) for form in dict.fromkeys((string, dumped))]


def parse_template(string: str) -> Template:
    string = normalise(_MARKUP.sub("", string))
    literals, names, numbers, end = [""], [], count(1), 0
    for found in _PLACEHOLDER.finditer(string):
        literals[-1] += string[end : found.start()]
        end = found.end()
        if found[0] == "%%":
            literals[-1] += "%"
        else:
            names.append(next(filter(None, found.groups()), None) or str(next(numbers)))
            literals.append("")
    literals[-1] += string[end:]
    return Template(tuple(literals), tuple(names))
