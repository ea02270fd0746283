"""Times, dates and sums of money inside a text, in the languages of its script. The words come from Unicode's CLDR."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import combinations
from typing import Any

from replay.base.collector import collector_paused

Span = tuple[int, int]

# A text does not name its language, so each language of its script is tried. A region is listed if its words differ.
_LANGUAGES = {
    "LATIN": "en en_AU es pt fr de it nl pl tr id vi ro cs hu sv da nb fi sk hr ms fil sw ca lt lv sl et az uz af",
    "CYRILLIC": "ru uk bg sr kk be",
    "ARABIC": "ar fa ur",
    "CJK": "zh zh_Hant ja",
    "HIRAGANA": "ja",
    "HANGUL": "ko",
    "DEVANAGARI": "hi mr ne",
    "BENGALI": "bn",
    "TAMIL": "ta",
    "TELUGU": "te",
    "GUJARATI": "gu",
    "KANNADA": "kn",
    "MALAYALAM": "ml",
    "THAI": "th",
    "GREEK": "el",
    "HEBREW": "he",
    "GEORGIAN": "ka",
    "ARMENIAN": "hy",
    "ETHIOPIC": "am",
    "KHMER": "km",
    "MYANMAR": "my",
}
_LATIN = frozenset(_LANGUAGES["LATIN"].split())
_WORD = re.compile(r"[^\W\d_]+")
_UNITS = ("second", "minute", "hour", "day", "week", "month", "year")
_TENSES = ("past", "future", "relative")
_SKELETONS = ("MMMd", "MMMMd", "yMMMd", "yMMMMd", "yMMM", "yMMMM")
# A word does not end before a letter of a script that puts spaces between words.
_LETTER = r"(?-i:[A-Za-z\u00c0-\u05ff\u0620-\u064a\u0900-\u0963])"
_START, _END = rf"(?<![\d#])(?<!\d[.,:])(?<!{_LETTER})", rf"(?!\d|[.,:]\d|{_LETTER})"
_CLOCK = r"\d\d?:[0-5]\d(?::[0-5]\d)?"
_NUMERIC = rf"\d{{4}}-\d\d-\d\dT[\d:.-]*\dZ?|{_CLOCK}|\d{{4}}([./-]) ?\d\d?\1 ?\d\d?|\d\d?([./-])\d\d?\2\d{{4}}"
_NUMERIC += r"|\d\d?/\d\d?/\d\d|[0-3]\d\.[01]\d\.\d\d"
_NUMERIC_TIME = re.compile(f"{_START}(?:{_NUMERIC}){_END}", re.IGNORECASE)
_BETWEEN = " ,.-–—·•/|()"
_SUM = re.compile(r"\d+(?:(?:[.,٫٬'’]| (?=\d{3}(?!\d)))\d+)*")
_WITH_CENTS = re.compile(r"\d+(?:\D\d{3})*[.,٫]\d\d")
_LONGEST_TEXT = 1000


@lru_cache(maxsize=8192)
def time_spans(text: str) -> tuple[Span, ...]:
    """Where the text has a time of day, a date, a weekday or a phrase such as "5 minutes ago"."""
    found = [match.span() for match in _NUMERIC_TIME.finditer(text)]
    for language in _time_languages(text, "past"):
        found += [match.span() for match in _passing(language).finditer(text)]
    merged: list[Span] = []
    for start, end in sorted(found):
        if merged and not text[merged[-1][1] : start].strip(" ,"):
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return tuple(merged)


@lru_cache(maxsize=8192)
def is_time(text: str) -> bool:
    """Whether the text is nothing but a time or a date. "Yesterday" and "in 5 minutes" count too."""
    rest = _NUMERIC_TIME.sub(" ", text)
    if rest != text and not rest.strip(_BETWEEN):
        return True
    for language in _time_languages(text, *_TENSES):
        rest = _standing(language).sub(" ", _NUMERIC_TIME.sub(" ", _passing(language).sub(" ", text)))
        if rest != text and not rest.strip(_BETWEEN):
            return True
    return False


@lru_cache(maxsize=8192)
def money_spans(text: str) -> tuple[Span, ...]:
    """Where the text has a number with a currency beside it or, as a price has, with two decimals."""
    sums = [match for match in _SUM.finditer(text[:_LONGEST_TEXT]) if _is_sum(match, text)]
    times = time_spans(text) if sums else ()
    return tuple(match.span() for match in sums if not any(start <= match.start() < end for start, end in times))


def _is_sum(number: re.Match[str], text: str) -> bool:
    before, after = text[: number.start()].rstrip(" .-−"), text[number.end() :].lstrip()
    if any(unicodedata.category(sign) == "Sc" for sign in before[-1:] + after[:1]):
        return True
    if _WITH_CENTS.fullmatch(number[0]):
        return not after.startswith("%")
    last, first = re.search(r"[^\W\d_]*$", before), re.match(r"[^\W\d_]*", after)
    assert last and first
    # People also write initials that CLDR does not list, such as TL.
    if re.fullmatch("[A-Z]{2}", first[0]) and first[0][1] != "B":
        return True
    names = (
        {name for language in _languages_of(text) for name in _currency_names(language)} if last[0] + first[0] else ()
    )
    unspaced = (first[0][:1], first[0][:3]) if not first[0].isascii() and first[0].upper() == first[0].lower() else ()
    return any(word in _currency_codes() or word.casefold() in names for word in (last[0], first[0], *unspaced) if word)


def _languages_of(text: str) -> Iterator[str]:
    letters = set(filter(str.isalpha, text)) if len(text) <= _LONGEST_TEXT else ()
    scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in letters}
    return (language for script, names in _LANGUAGES.items() if script in scripts for language in names.split())


def _time_languages(text: str, *tenses: str) -> Iterator[str]:
    """The languages that may have a name or a phrase of these tenses in the text.

    The others are spared, since a language's patterns take long to compile.
    """
    folded = text.casefold()
    words = set(_WORD.findall(folded))

    def has_phrase(language: str) -> bool:
        phrases = _time_phrases(language, tenses)
        return not words.isdisjoint(_time_words(language)) and any(all(map(folded.count, one)) for one in phrases)

    return (one for one in _languages_of(text) if one not in _LATIN or has_phrase(one))


@cache
def _time_words(language: str) -> frozenset[str]:
    return frozenset().union(*_time_phrases(language, _TENSES))


@cache
def _time_phrases(language: str, tenses: tuple[str, ...]) -> frozenset[frozenset[str]]:
    """The words of each name of a month, a weekday or a half of the day, and of each phrase of these tenses."""
    data = _data(language)
    names = [
        *_names(data["months"], "wide", "abbreviated"),
        *_names(data["days"], "wide", "abbreviated"),
        *_halves(data),
    ]
    names += [phrase for tense in tenses for phrase in _relative(data, tense)]
    return frozenset(filter(None, (frozenset(_WORD.findall(name.casefold())) for name in names)))


@cache
@collector_paused()
def _data(language: str) -> Any:
    from babel.localedata import LocaleDataDict, load

    return LocaleDataDict(load(language))  # type: ignore[arg-type]


@cache
def _passing(language: str) -> re.Pattern[str]:
    """A pattern for the times that read otherwise on the next day: dates, times of day and "5 minutes ago"."""
    data = _data(language)
    weekday, half = _one_of(_names(data["days"], "wide", "abbreviated")), _one_of(_halves(data))
    formats = [data["datetime_skeletons"].get(name) for name in _SKELETONS] + [data["date_formats"]["long"]]
    patterns = {str(one.pattern) for one in formats if one and re.search("MMM|LLL|[^ -~\u202f]", str(one.pattern))}
    patterns |= {"d MMM", "d MMM y"} if language.startswith("en") else set()
    month = _one_of(_names(data["months"], "wide", "abbreviated"))
    # Short names of months are words in other languages of the same script, as in "3 out of 5" and "12 Pro".
    is_doubtful = language in _LATIN and not language.startswith("en")
    sure_month = _one_of(_names(data["months"], "wide")) if is_doubtful else month
    dates = sorted(patterns, key=lambda pattern: (-len(pattern), pattern))
    any_day = "|".join(_date(pattern, month) for pattern in dates)
    day = "|".join(_date(pattern, month if "y" in pattern else sure_month) for pattern in dates)
    hour = r"\d\d?[时時点點시](?: ?\d\d?[分분])"
    forms = [
        rf"{weekday},? ?(?:{any_day})|(?:{day})(?:,? ?\(?{weekday}\)?)?|^(?:{any_day})$",
        rf"(?:{_CLOCK}|\d\d?(?:\.[0-5]\d)?) ?{half}|(?:{half} ?)?{hour}",
        *([rf"{half} ?{_CLOCK}"] if str(data["datetime_skeletons"]["hm"].pattern).startswith(("a", "B")) else []),
        _one_of(_relative(data, "past")),
        _one_of(_names(data["days"], "wide")),
        # A short name alone may as well be a word, such as "Do" or "Sun", unless it is all that the text says.
        "^" + _one_of(name for name in _names(data["days"], "abbreviated") if len(name.rstrip(".")) > 2) + "$",
    ]
    return re.compile(f"{_START}(?:{'|'.join(forms)}){_END}", re.IGNORECASE)


@cache
def _standing(language: str) -> re.Pattern[str]:
    """A pattern for the times that may read the same on every day, such as "Yesterday" and "in 5 minutes"."""
    data = _data(language)
    names = [*_relative(data, "future"), *_relative(data, "relative"), *_names(data["days"], "abbreviated")]
    return re.compile(f"{_START}{_one_of(names)}{_END}", re.IGNORECASE)


def _halves(data: Any) -> list[str]:
    """The words for before and after noon."""
    periods = data["day_periods"]["format"]
    return ["a.m.", "p.m.", *(periods[width].get(key, "") for width in ("abbreviated", "wide") for key in ("am", "pm"))]


def _names(contexts: Any, *widths: str) -> list[str]:
    return [name for context in contexts.values() for width in widths for name in context[width].values()]


def _relative(data: Any, tense: str) -> list[str]:
    fields = (data["date_fields"].get(unit + width, {}) for unit in _UNITS for width in ("", "-short", "-narrow"))
    return [phrase for field in fields for phrase in field.get(tense, {}).values() if phrase[0] not in "-+−"]


def _one_of(phrases: Iterable[str]) -> str:
    """A pattern for any of the phrases. Full stops and spaces may be missing, and `{0}` stands for a number."""
    worded = {unicodedata.normalize("NFKC", phrase) for phrase in phrases if any(map(str.isalpha, phrase))}
    return f"(?:{'|'.join(map(_loosely, sorted(worded, key=lambda phrase: (-len(phrase), phrase)))) or '(?!)'})"


def _loosely(phrase: str) -> str:
    return re.escape(phrase).replace(r"\.", r"\.?").replace(",", ",?").replace(r"\ ", " ?").replace(r"\{0\}", r"\d+")


def _date(pattern: str, month: str) -> str:
    from babel.dates import tokenize_pattern

    pieces = []
    for kind, value in tokenize_pattern(unicodedata.normalize("NFKC", pattern)):
        if kind == "chars":
            pieces.append(_loosely(str(value)).replace(" ?", ",? ?") if value != " " else r"\.?,? ")
        elif value[0] in "ML":
            pieces.append(month if int(value[1]) > 2 else r"\d\d?")
        else:
            # A day may be an ordinal number, as in "4th" and "1er".
            pieces.append({"d": r"[0-3]?\d(?:[a-zº]{1,2}(?![a-z]))?", "y": r"[12]\d{3}"}.get(value[0], r"\S*"))
    return "".join(pieces)


@cache
def _currency_codes() -> frozenset[str]:
    from babel.core import get_global

    return frozenset(
        code for used in get_global("territory_currencies").values() for code, _, end, _ in used if not end
    )


@cache
def _currency_names(language: str) -> frozenset[str]:
    """The signs of the currency at home in the language, and the words for it, for the dollar and for the euro."""
    from babel.core import get_global

    data, home = _data(language), get_global("likely_subtags").get(language, language).rpartition("_")[2]
    codes = [
        code for code, _, end, is_tender in get_global("territory_currencies").get(home, ()) if is_tender and not end
    ]
    names = [sign for code, sign in data["currency_symbols"].items() if code in codes or not sign.isascii()]
    for code in (*codes, "USD", "EUR"):
        full = [data["currency_names"].get(code, ""), *data["currency_names_plural"].get(code, {}).values()]
        words = [word for name in full for word in re.split("[ -]", name) if len(word) > 3 or not word.isascii()]
        # The name's last letter is the unit in 美元 and 日本円.
        names += [*words, *(word[-1] for word in words if word.upper() == word.lower())]
        if code in codes and language in _LANGUAGES["CYRILLIC"].split():
            # These shorten the name to its first letter and two others, as in "руб" and "грн".
            names += [word[0] + "".join(rest) for word in words for rest in combinations(word[1:5], 2)]
    return frozenset(name.casefold().rstrip(".") for name in names if len(name) > 1 or not name.isascii())
