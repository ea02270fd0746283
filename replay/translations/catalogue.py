"""The strings of one app by locale, and looking a text up in them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial

from replay.base.traits import modern_tag
from replay.translations.links import has_link, resolved
from replay.translations.templates import Template, comparable, shown_templates
from replay.translations.wordings import STARTING, Wordings

Forms = dict[str, str]
"""One string: a plural's text for each quantity, or a plain text under ""."""
Strings = Mapping[str, Forms]

DEFAULT = ""
"""The locale of the strings that stand in wherever another lacks one."""
# A placeholder holds a name or a number. With more words than this, the template only fits the text by chance.
_MOST_WORDS_IN_VALUE = 10
_IMPLIED_NUMBER = {"zero": "0", "one": "1", "two": "2"}
_SAME_LANGUAGE = {"fil": "tl", "tl": "fil", "nb": "no", "no": "nb"}
_SCRIPT_OF_CHINESE = {"zh-tw": "zh-hant", "zh-hk": "zh-hant", "zh-mo": "zh-hant", "zh-cn": "zh-hans"}


@dataclass(frozen=True)
class Usage:
    """A string, with the values that a text has in its placeholders."""

    name: str
    values: Mapping[str, str]
    number: str | None = None
    """The quantity, if it is a plural."""


class _Table:
    """The strings of one locale. An app may have a hundred locales, so each is read when it is first needed."""

    def __init__(self, resolve: Callable[[Forms], Forms] = dict) -> None:
        self.readers: list[tuple[Callable[[], Strings], bool]] = []
        self._resolve = resolve

    @cached_property
    def strings(self) -> Strings:
        found: dict[str, Forms] = {}
        for read, overrides in self.readers:
            for name, forms in read().items():
                earlier = () if overrides else found.get(name, {}).values()
                others = (text for text in earlier if text not in forms.values())
                found[name] = forms | {f"alternative {number}": text for number, text in enumerate(others)}
        return found

    @cached_property
    def lowered(self) -> dict[str, list[str]]:
        """The names of each text. Far quicker to make than `by_literal`, for asking every locale about a screen."""
        names = defaultdict(list)
        for name, forms in self.strings.items():
            for form in self._resolve(forms).values():
                names[form.lower()].append(name)
        return dict(names)

    @cached_property
    def by_literal(self) -> dict[str, list[tuple[str, str, Template]]]:
        """The name, quantity and template of each form: plain ones by their text, and the others under ""."""
        found = defaultdict(list)
        for name, forms in self.strings.items():
            for quantity, template in _templates(self._resolve(forms)):
                # "%s: %s" would fit texts that have nothing to do with it.
                if any(map(str.isalpha, template.longest_literal)):
                    found["" if template.names else template.longest_literal].append((name, quantity, template))
        return dict(found)


def _templates(forms: Forms) -> Iterator[tuple[str, Template]]:
    return ((quantity, template) for quantity, form in forms.items() for template in shown_templates(form))


class Catalogue:
    """The strings of one app in each of its locales."""

    def __init__(self) -> None:
        self._tables: dict[str, _Table] = {}

    def add(self, locale: str, read: Callable[[], Strings], *, overrides: bool = True) -> None:
        """Add strings, to be read when first needed. Without `overrides`, an earlier text of a name stays valid too."""
        table = self._tables.setdefault(modern_tag(locale).lower(), _Table(partial(self._resolved, locale=locale)))
        table.readers.append((read, overrides))

    @property
    def locales(self) -> list[str]:
        return list(self._tables)

    def forms(self, name: str, locale: str) -> Forms:
        """What a phone in this locale shows for the string. Empty if there is no such string."""
        return self._resolved(self._as_written(name, locale), locale)

    def rewordings(self) -> Wordings:
        """The texts of each string that has several in one locale, as it has where two builds were read."""
        texts = defaultdict(list)
        for locale, table in self._tables.items():
            for read, _ in table.readers if len(table.readers) > 1 else ():
                for name, forms in read().items():
                    texts[locale, name].append(forms.get("", ""))
        groups = (list(dict.fromkeys(filter(None, group))) for group in texts.values())
        return [group for group in groups if len(group) > 1]

    def same_strings(self, one: str, other: str) -> bool:
        return self._fallbacks(one) == self._fallbacks(other)

    def translates(self, name: str, locale: str) -> bool:
        """Whether the locale has a text of its own for the string, so that the default need not stand in."""
        return any(name in table.strings for table in self._own_tables(locale))

    def coverage(self, locale: str) -> float:
        """The share of the default strings that the locale translates. Libraries bring a few to any language."""
        default = self._tables.get(DEFAULT, _Table()).strings
        own = set().union(*(table.strings for table in self._own_tables(locale)))
        return len(own & default.keys()) / len(default) if default else 0.0

    def known(self, texts: Iterable[str], locale: str) -> set[str]:
        """Those of the texts that are plain strings of the locale, or of the default that stands in for it."""
        # What the default says is shown only where the locale has nothing of its own for that string.
        own = self._own_tables(locale)
        default = self._tables.get(DEFAULT, _Table()).lowered

        def is_shown(text: str) -> bool:
            if any(text.lower() in table.lowered for table in own):
                return True
            names = default.get(text.lower(), ())
            return any(all(name not in table.strings for table in own) for name in names)

        return set(filter(is_shown, texts))

    def usages(self, text: str, locale: str) -> list[Usage]:
        """The strings that the text may have been made from. Of templates, those that explain the most words."""
        plain = list(self._entries(key, locale)) if (key := comparable(text)) else []
        fits = []
        for name, quantity, template in plain or self._entries("", locale):
            values = template.match(text)
            if values is not None and all(value.count(" ") < _MOST_WORDS_IN_VALUE for value in values.values()):
                numbers = (comparable(value) for value in values.values() if value.isdecimal())
                number = next(numbers, _IMPLIED_NUMBER.get(quantity, "")) if quantity else None
                unexplained = sum(len(value) for value in values.values() if not value.isdecimal())
                fits.append((unexplained, Usage(name, values, number)))
        least = min((unexplained for unexplained, _ in fits), default=0)
        return [usage for unexplained, usage in fits if unexplained == least]

    def renderings(self, usage: Usage, locale: str) -> Iterator[tuple[Template, Mapping[str, str]]]:
        """Each template that may show the usage in this locale, with the values for it."""
        for quantity, template in _templates(self.forms(usage.name, locale)):
            missing = set(template.names) - set(usage.values)
            # A plural may spell its number out, as "one item" does, and is then right for that number alone.
            spelt_out = quantity and (not template.names or len(set(template.names)) < len(usage.values))
            if spelt_out and usage.number and usage.number != _IMPLIED_NUMBER.get(quantity):
                continue
            if not missing or (usage.number and len(missing) == 1):
                yield template, {**dict.fromkeys(missing, usage.number or ""), **usage.values}

    def _as_written(self, name: str, locale: str) -> Forms:
        return next((table.strings[name] for table in self._fallbacks(locale) if name in table.strings), {})

    def _resolved(self, forms: Forms, locale: str) -> Forms:
        """The forms with their links filled in. One whose link leads nowhere is left out, since its text is unknown."""
        if not any(map(has_link, forms.values())):
            return forms

        def look_up(name: str) -> str | None:
            found = self._as_written(name, locale)
            return found.get("", found.get("other"))

        texts = ((quantity, resolved(form, look_up)) for quantity, form in forms.items())
        return {quantity: text for quantity, text in texts if text is not None}

    def _entries(self, key: str, locale: str) -> Iterator[tuple[str, str, Template]]:
        tables = self._fallbacks(locale)
        for position, table in enumerate(tables):
            for entry in table.by_literal.get(key, ()):
                if not any(entry[0] in nearer.strings for nearer in tables[:position]):
                    yield entry

    def _own_tables(self, locale: str) -> list[_Table]:
        return [table for table in self._fallbacks(locale) if table is not self._tables.get(DEFAULT)]

    def _fallbacks(self, locale: str) -> list[_Table]:
        """The tables in Android's order: the locale, its parents, the language's other regions, then the default."""
        parts = modern_tag(locale).lower().split("-")
        chain = ["-".join(parts[:length]) for length in range(len(parts), 0, -1)]
        if len(parts) > 2:
            chain.insert(1, f"{parts[0]}-{parts[2]}")
        script = _SCRIPT_OF_CHINESE.get(chain[0], chain[max(0, len(chain) - 2)])
        chain[1:1] = [script, *(tag for tag, its in _SCRIPT_OF_CHINESE.items() if its == script)]
        chain.append(_SAME_LANGUAGE.get(parts[0], parts[0]))
        # The default strings are English as a rule, and nearer to any English than another region's are.
        if parts[0] not in ("en", DEFAULT) and parts[0] not in self._tables:
            chain += [tag for tag in self._tables if tag.startswith(f"{parts[0]}-")]
        return [self._tables[tag] for tag in dict.fromkeys([*chain, DEFAULT]) if tag in self._tables]


@dataclass(frozen=True)
class Dictionary:
    """What a device can tell of its app's words. Reading them takes time, so nothing is read until it is asked for."""

    locale: Callable[[], str]
    app: Callable[[], Catalogue]
    android: Callable[[], Catalogue] = Catalogue
    """The framework's own strings, such as a dialog's Cancel."""
    wordings: Callable[[], Wordings] = lambda: STARTING
