"""Maestro's texts and ids, which are Java patterns that ignore case, as a selector's texts."""

import re
import unicodedata
from collections.abc import Callable

import regex

from replay.evidence.target import Regex, Text

_VARIABLE = re.compile(r"(\$\{[^{}]*\})")
_SPECIAL = re.compile(r"[\\.^$*+?()\[\]{}|]")
_MEANT_AS_PATTERN = re.compile(r"\.[*+]|\\|\(.*\|.*\)")
# As in a price. No text goes on after its end, so only the comparison letter by letter can match.
_TEXT_AFTER_END = re.compile(r"(?<!\\)\$\w")
_PLAIN_ID = re.compile(r"(?:(?P<package>[\w.]+):id/)?(?P<name>[\w:/ .-]+)")
_JAVA_TOKEN = re.compile(r"\\Q(?P<quoted>.*?)(?:\\E|\Z)|\\.|\s+|.", re.DOTALL)
# The screen's text is compared with each run of white space as one space.
_OTHER_SPELLING = {r"\n": r"\s", r"\r": r"\s", r"\t": r"\s", r"\R": r"\s", r"\h": r"\s", r"\z": r"\Z"}


def label_from(template: str, holds_pattern: Callable[[str], bool] = lambda _: False) -> Text:
    """Maestro takes a text that the pattern matches, or that equals the pattern letter by letter."""
    parts = _VARIABLE.split(template)
    open_variables = [part for part in parts[1::2] if holds_pattern(part[2:-1])]
    sample = "x".join(parts[::2])
    if not open_variables and not _SPECIAL.search(sample):
        return template
    pattern = _each(parts, _from_java, lambda part: f"${{regex:{part[2:]}" if part in open_variables else part)
    try:
        compiled = regex.compile(_VARIABLE.sub("x", pattern))
    except (regex.error, RecursionError, OverflowError):
        return template
    if _TEXT_AFTER_END.search(sample) and "|" not in sample:
        return template
    if _MEANT_AS_PATTERN.search(sample) or not (open_variables or _differs(compiled, sample)):
        return Regex(pattern)
    return Regex(f"{pattern}|{_each(parts, literally)}")


def id_from(template: str, *, any_case: bool) -> Text:
    """An app's package is left out, since it differs between the app's builds."""
    template = re.sub(r"^\$\{[^{}]*\}:id/", "", template)
    plain = _PLAIN_ID.fullmatch(_VARIABLE.sub("x", template))
    if plain and plain["package"] not in (None, "android"):
        template = template.partition(":id/")[2]
    if plain and not any_case:
        return template
    found = label_from(template)
    return Regex("(?i)" + (found.pattern if isinstance(found, Regex) else _each(_VARIABLE.split(found), literally)))


def is_pattern(value: str) -> bool:
    """A variable's value that was plainly written as a pattern."""
    text = _VARIABLE.sub("x", value)
    return bool(_MEANT_AS_PATTERN.search(text) or "|" in text)


def containing(template: str, before: str = ".*", after: str = ".*") -> Regex:
    return Regex(before + _each(_VARIABLE.split(template), literally) + after)


def literally(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", re.sub(r"\s+", " ", unicodedata.normalize("NFKC", text)))


def _differs(compiled: "regex.Pattern[str]", text: str) -> bool:
    try:
        return not compiled.fullmatch(unicodedata.normalize("NFKC", text), timeout=1)
    except TimeoutError:
        return True


def _each(parts: list[str], text: Callable[[str], str], variable: Callable[[str], str] = str) -> str:
    return "".join(variable(part) if position % 2 else text(part) for position, part in enumerate(parts))


def _from_java(pattern: str) -> str:
    def token(found: re.Match[str]) -> str:
        text = found.group()
        if found["quoted"] is not None:
            return literally(found["quoted"])
        if text.isspace() or not text.isascii():
            plain = literally(text.removeprefix("\\"))
            return plain if len(plain) == 1 else f"(?:{plain})"
        return _OTHER_SPELLING.get(text, text)

    return _JAVA_TOKEN.sub(token, pattern)
