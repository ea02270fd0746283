"""Texts that were not translated, not looked up or not filled in."""

import re
from collections.abc import Iterator

from replay.audit.view import Fault, View
from replay.evidence.text import words
from replay.translations.catalogue import DEFAULT

_KEY = re.compile(r"[A-Za-z][A-Za-z0-9-]*(?:[._:][A-Za-z0-9-]+)+")
# What Android, i18n-js and JSF show for a string that they cannot find.
_MISSING = re.compile(r'@(?:string/\w+|\d{10})|\[missing ".+" translation\]|\?\?\?[\w.]+\?\?\?')
_PLACEHOLDER = re.compile(
    r"""
      %\d\$[-,\d.]*[sdf] | (?<![\w%/=])%(?:\(\w+\))?(?:\.\d)?[sdf](?![\w%])   # printf, but not "5%d" or "/%d0%b0"
    | \{\{\ ?[A-Za-z_][\w.]*\ ?\}\} | [$%]?(?<![\w\\^}])\{(?:\d|[A-Za-z_]\w+)\}   # i18next, ICU and str.format
    | \[object\ Object\]
    """,
    re.VERBOSE | re.ASCII,
)


def untranslated(view: View) -> Iterator[Fault]:
    """A fault for each string that falls back to the default, in an app that does have the phone's language."""
    language = view.locale.partition("-")[0]
    # The default is English as a rule, so an English page asks for the dictionary only about another script.
    items = [one for one in view.items if not (language == "en" and one.text.isascii()) and words(one.text)]
    if not (language and items) or view.catalogue.coverage(view.locale) < 0.5:
        return
    catalogue = view.catalogue
    for item in items:
        names = [usage.name for usage in catalogue.usages(item.text, view.locale)]
        if names and not any(catalogue.translates(name, view.locale) for name in names) and _is_prose(names[0], view):
            yield Fault(item.node, f"{names[0]} has no text for {view.locale}")


def raw_key(view: View) -> Iterator[Fault]:
    """A fault for each text that is the key of a string.

    The dictionary must know the key, since a file's name or a user's has the same shape.
    """
    for item in view.items:
        text = item.text
        if _MISSING.fullmatch(text):
            yield Fault(item.node, "it is a reference to a string")
        elif _KEY.fullmatch(text):
            # A theme may put a label in capitals.
            names = (f"string/{key}" for key in (text, text.lower()))
            forms = (view.catalogue.forms(name, locale) for name in names for locale in (view.locale, DEFAULT))
            if any(form and text.lower() not in map(str.lower, form.values()) for form in forms):
                yield Fault(item.node, "it is the name of one of the app's strings")


def placeholder(view: View) -> Iterator[Fault]:
    for item in view.items:
        if found := _PLACEHOLDER.search(item.text):
            yield Fault(item.node, f"it shows {found[0]} in place of a value")


def _is_prose(name: str, view: View) -> bool:
    """Whether the string is a phrase, or some language translates it.

    A build does not tell which strings are names and need no translation.
    """
    catalogue = view.catalogue
    default = catalogue.forms(name, DEFAULT)
    is_phrase = any(word.isalpha() and word.islower() for text in default.values() for word in text.split()[1:])
    return is_phrase or any(catalogue.forms(name, locale) != default for locale in catalogue.locales)
