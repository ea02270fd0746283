"""Plain values as YAML text: one key of a step a line, with short values in flow style."""

import re
from typing import TypeAlias

Value: TypeAlias = "str | bool | int | float | list[Value] | dict[str, Value] | None"

WIDTH = 120

_PLAIN = re.compile(r"""[^\s\-?:,\[\]{}#&*!|>'"%@`<=~](.*[^\s:])?""")
_ENDS_PLAIN_IN_FLOW = re.compile(r"[,\[\]{}?]|:\W")
# Our reader keeps these as text anyway; the quotes are for editors and other YAML tools.
_LOOKS_TYPED = re.compile(
    r"(?i)y|n|yes|no|on|off|true|false|null|[+.]?\d[\d_.:eE+-]*|0[xob]\w+|\+?\.(inf|nan)|\d{4}-\d.*"
)
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t"}


class Word(str):
    """A keyword, which is never quoted."""


class Block(list[Value]):
    """A list that takes a line or more for each item."""


def inline(value: Value, *, in_flow: bool = False) -> str:
    """The value on one line."""
    if isinstance(value, dict):
        pairs = (f"{_key(key)}: {inline(item, in_flow=True)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(inline(item, in_flow=True) for item in value) + "]"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return _text(value, in_flow)
    return "" if value is None else repr(value).removesuffix(".0")


def pair_lines(key: str, value: Value, indent: int) -> list[str]:
    """`key: value`, on several lines if it holds steps or would be too wide."""
    head = f"{' ' * indent}{_key(key)}:"
    line = f"{head} {inline(value)}".rstrip(" ")
    if isinstance(value, list) and value and (isinstance(value, Block) or len(line) > WIDTH):
        spread = isinstance(value, Block)
        return [head, *(text for item in value for text in item_lines(item, indent + 2, spread=spread))]
    if isinstance(value, dict) and value and len(line) > WIDTH:
        return [head, *mapping_lines(value, indent + 2)]
    return [line]


def mapping_lines(mapping: dict[str, Value], indent: int) -> list[str]:
    return [line for key, value in mapping.items() for line in pair_lines(key, value, indent)]


def item_lines(value: Value, indent: int, *, spread: bool = True) -> list[str]:
    """`- value`. A mapping that is spread has one key a line."""
    dash = f"{' ' * indent}- "
    if not isinstance(value, dict) or not value or (not spread and len(dash + inline(value)) <= WIDTH):
        return [dash + inline(value)]
    first, *rest = mapping_lines(value, indent + 2)
    return [dash + first[len(dash) :], *rest]


def _key(text: str) -> str:
    return _text(text, in_flow=True)


def _text(text: str, in_flow: bool) -> str:
    if isinstance(text, Word):
        return text
    if text.isprintable():
        breaks = (
            ": " in text or " #" in text or text.startswith("...") or (in_flow and _ENDS_PLAIN_IN_FLOW.search(text))
        )
        if _PLAIN.fullmatch(text) and not breaks and not _LOOKS_TYPED.fullmatch(text):
            return text
        if "\\" in text or '"' in text:
            return "'" + text.replace("'", "''") + "'"
    return '"' + "".join(map(_escape, text)) + '"'


def _escape(character: str) -> str:
    if character in _ESCAPES or character.isprintable():
        return _ESCAPES.get(character, character)
    code = ord(character)
    if 0xD800 <= code <= 0xDFFF:
        return "\ufffd"  # YAML has no spelling for half of a surrogate pair.
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
