"""A target as one line of YAML."""

from dataclasses import fields
from pathlib import Path

from replay.base.text import quoted
from replay.base.yaml_text import Value, inline
from replay.evidence.selectors.target import Regex, Target, Text


def show(target: Target) -> str:
    """Flow YAML to paste into a scenario."""
    return inline(_keys(target))


def show_text(text: Text) -> str:
    return f"/{text.pattern}/" if isinstance(text, Regex) else quoted(text)


def _keys(target: Target) -> dict[str, Value]:
    values = {field.name: getattr(target, field.name) for field in fields(target) if field.compare}
    return {name: _value(value) for name, value in values.items() if value is not None}


def _value(value: Target | Regex | Path | tuple[float | Target, ...] | str | float) -> Value:
    if isinstance(value, Target):
        keys = _keys(value)
        return keys["text"] if list(keys) == ["text"] and isinstance(value.text, str) else keys
    if isinstance(value, Regex):
        return {"regex": _value(value.pattern)}
    if isinstance(value, Path):
        return _value(value.as_posix())
    if isinstance(value, tuple):
        return [_value(item) for item in value]
    # A scenario would read `${` as the start of a variable.
    return value.replace("${", "${$}{") if isinstance(value, str) else value
