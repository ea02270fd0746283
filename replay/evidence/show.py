"""A target as one line of YAML."""

import json
import re
from dataclasses import fields
from pathlib import Path

from replay.evidence.target import Regex, Target

_PLAIN = re.compile(r"[^\W\d][\w./+-]*(?: [\w./+&-]+)*")
_KEYWORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}


def show(target: Target) -> str:
    """Flow YAML to paste into a scenario."""
    return "{" + ", ".join(f"{name}: {_value(value)}" for name, value in _given(target).items()) + "}"


def _given(target: Target) -> dict[str, object]:
    values = {field.name: getattr(target, field.name) for field in fields(target) if field.compare}
    return {name: value for name, value in values.items() if value is not None}


def _value(value: object) -> str:
    if isinstance(value, Target):
        bare = list(_given(value)) == ["text"] and isinstance(value.text, str)
        return _value(value.text) if bare else show(value)
    if isinstance(value, Regex):
        return f"{{regex: {_string(value.pattern)}}}"
    if isinstance(value, Path):
        return _string(value.as_posix())
    return _string(value) if isinstance(value, str) else json.dumps(value)


def _string(text: str) -> str:
    if _PLAIN.fullmatch(text) and text.casefold() not in _KEYWORDS:
        return text
    # A scenario would read `${` as the start of a variable.
    spelled = json.dumps(text.replace("${", "${$}{"), ensure_ascii=False)
    return "".join(letter if letter.isprintable() else _escape(letter) for letter in spelled)


def _escape(letter: str) -> str:
    return f"\\u{ord(letter):04x}" if ord(letter) <= 0xFFFF else f"\\U{ord(letter):08x}"
