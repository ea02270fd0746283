"""Maestro's texts and ids, which are Java patterns that ignore case, as a selector's texts."""

import re
import unicodedata
from collections.abc import Callable

from replay.base import limits
from replay.base.errors import BadFile
from replay.evidence.selectors.target import Regex, Text

_VARIABLE = re.compile(r"(\$\{[^{}]*\})")
_SPECIAL = re.compile(r"[\\.^$*+?()\[\]{}|]")
_MEANT_AS_PATTERN = re.compile(r"\.[*+]|\\|\(.*\|.*\)")
# As in a price. No text goes on after its end, so only the comparison letter by letter can match.
_TEXT_AFTER_END = re.compile(r"(?<!\\)\$\w")
_PLAIN_ID = re.compile(r"(?:(?P<package>[\w.]+):id/)?(?P<name>[\w:/ .-]+)")
_JAVA_TOKEN = re.compile(
    r"""\$\{[^{}]*\}
    | \\Q(?P<quoted>.*?)(?:\\E|\Z)
    | (?P<units>(?:\\u[0-9a-fA-F]{4})+)
    | \\x\{(?P<hex>0*[0-9a-fA-F]{1,5})\} | \\0(?P<octal>[0-3]?[0-7]{1,2})
    | \\[pP]\{(?P<property>[^{}]*)\} | \\N\{[^{}]*\} | \\k<(?P<group>\w+)>
    | \(\?(?P<flags>[a-zA-Z-]+)[:)] | \{\d+(?:,\d*)?\} | \[\^?\]? | &&
    | \\. | \s+ | .""",
    re.DOTALL | re.VERBOSE,
)
# Java's classes hold ASCII alone. The screen's text is compared with each run of white space as one space.
_CLASSES = {
    **{rf"\{letter}": r"\s" for letter in "nrtfhvR"},
    r"\H": r"\S",
    r"\V": r"\s\S",
    r"\d": "0-9",
    r"\w": "A-Za-z0-9_",
    r"\D": r"\x00-/:-\U0010ffff",
    r"\W": r"\x00-/:-@\[-^`{-\U0010ffff",
}
_PROPERTIES = {
    "Lower": "a-z",
    "Upper": "A-Z",
    "Alpha": "A-Za-z",
    "Digit": "0-9",
    "Alnum": "A-Za-z0-9",
    "XDigit": "0-9A-Fa-f",
    "Punct": r"!-/:-@\[-`{-~",
    "Graph": "!-~",
    "Print": " -~",
    "Blank": r"\s",
    "Space": r"\s",
}


def label_from(text: str, *, variables: bool = False) -> Text:
    """The text or regex for a Maestro label, which fits what its pattern matches, or equals it letter by letter.

    With `variables`, each `${name}` is kept, and stands for plain words.
    """
    import regex

    parts = _VARIABLE.split(text) if variables else [text]
    sample = "x".join(parts[::2])
    if not _SPECIAL.search(sample):
        return text
    if _TEXT_AFTER_END.search(sample) and not re.search(r"[|[]|\\Q", sample):
        return text
    try:
        pattern = _from_java(text, variables)
        require_small(_VARIABLE.sub("x", pattern))
        compiled = regex.compile(_VARIABLE.sub("x", pattern))
        fits_itself = compiled.fullmatch(unicodedata.normalize("NFKC", sample), timeout=limits.REGEX_SECONDS)
    except (regex.error, RecursionError, OverflowError, ValueError):
        return text
    except TimeoutError:
        fits_itself = None
    if fits_itself or (variables and _MEANT_AS_PATTERN.search(sample)):
        return Regex(pattern)
    return Regex(f"{pattern}|{_each(parts, _literally)}")


def id_from(text: str, *, any_case: bool = True, variables: bool = False) -> Text:
    """The text or regex for a Maestro id, without the app's package, which differs between the app's builds."""
    text = re.sub(r"^\$\{[^{}]*\}:id/", "", text)
    plain = _PLAIN_ID.fullmatch(_VARIABLE.sub("x", text))
    if plain and plain["package"] not in (None, "android"):
        text = text.partition(":id/")[2]
    if plain and not any_case:
        return text
    found = label_from(text, variables=variables)
    parts = _VARIABLE.split(text) if variables else [text]
    return Regex("(?i)" + (found.pattern if isinstance(found, Regex) else _each(parts, _literally)))


def is_pattern(value: str) -> bool:
    """Whether a variable's value may be meant as a pattern. A dot alone is more likely part of an address."""
    return bool(_SPECIAL.search(value.replace(".", "")))


def require_small(pattern: str) -> None:
    """Raise if the pattern repeats too often. The library unrolls counted repeats, so a short one can be huge."""
    repeats = max(map(int, re.findall(r"[^)]\{(\d{1,12})", pattern)), default=1)
    for count in re.findall(r"\)\{(\d{1,12})", pattern):
        repeats *= int(count) or 1
    if repeats > limits.REGEX_REPEATS:
        raise BadFile(f"the regular expression repeats more than the limit of {limits.REGEX_REPEATS:,} times")


def _literally(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", re.sub(r"\s+", " ", unicodedata.normalize("NFKC", text)))


def _each(parts: list[str], change: Callable[[str], str]) -> str:
    return "".join(part if position % 2 else change(part) for position, part in enumerate(parts))


def _from_java(pattern: str, variables: bool) -> str:
    """The pattern for the `regex` library. Raises ValueError for one that Java would refuse."""
    pieces, depth, nests = [], 0, False
    for found in _JAVA_TOKEN.finditer(pattern):
        token = found.group()
        if token[0] == "[":
            depth, nests = depth + 1, nests or depth > 0
            pieces.append(token.replace("]", r"\]"))
        elif depth and token in ("]", "&&"):
            depth, nests = depth - (token == "]"), nests or token == "&&"
            pieces.append(token)
        elif token.startswith("${") and variables:
            pieces.append(token)
        elif (characters := _characters(found)) is not None:
            spelt = _each(_VARIABLE.split(characters) if variables else [characters], _literally)
            is_ligature = not depth and len(characters) == 1 and len(spelt.removeprefix("\\")) > 1
            pieces.append(re.sub("[-&~:]", r"\\\g<0>", spelt) if depth else f"(?:{spelt})" if is_ligature else spelt)
        else:
            pieces.append(_construct(found, in_set=depth > 0))
    # Only this version of the library's syntax has sets within sets.
    return "(?V1)" * nests + "".join(pieces)


def _characters(found: re.Match[str]) -> str | None:
    """What the token stands for, if that is plain text."""
    token = found.group()
    if found["units"]:
        return bytes.fromhex(token.replace("\\u", "")).decode("utf-16-be")
    if found["hex"] or found["octal"]:
        return chr(int(found["hex"], 16) if found["hex"] else int(found["octal"], 8))
    if found["quoted"] is None and (token.isspace() or not token.isascii()):
        return token.removeprefix("\\")
    return found["quoted"]


def _construct(found: re.Match[str], *, in_set: bool) -> str:
    token, name = found.group(), found["property"] or ""
    if members := _CLASSES.get(token):
        return members if in_set or members in (r"\s", r"\S") else f"[{members}]"
    if (members := _PROPERTIES.get(name)) and not (in_set and token[1] == "P"):
        return members if in_set else f"[{'^' * (token[1] == 'P')}{members}]"
    if members or name.startswith("java") or token in (r"\c", r"\e") or set(found["flags"] or "") - set("imsu-"):
        raise BadFile(f"Java's {token} has no counterpart in a pattern")
    if in_set:
        return rf"\{token}" if token in ("|", "~", ":") else token
    if token in ("{", r"\m", r"\M", r"\K", r"\L", r"\g") or token.startswith("${"):
        raise ValueError(token)
    if found["flags"]:
        flags = token.replace("u", "").replace("-)", ")").replace("-:", ":")
        return "" if flags == "(?)" else flags
    return f"(?P={found['group']})" if found["group"] else r"\Z" if token == r"\z" else token
