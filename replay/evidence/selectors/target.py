"""What a step aims at, and how that reads as one line of YAML."""

from dataclasses import dataclass, field, fields
from pathlib import Path

from replay.base.text import quoted
from replay.base.yaml_text import Value, inline
from replay.screen import Point, Screen


@dataclass(frozen=True, slots=True)
class Regex:
    """A pattern that the whole text must match, where a plain string would be literal."""

    pattern: str


Text = str | Regex


@dataclass(frozen=True, slots=True, eq=False)
class Recording:
    """The screen on which a target was recorded, and where the finger landed."""

    screen: Screen
    point: Point
    derived: frozenset[str] = frozenset()
    """The digests of the keys that the recorder wrote."""
    after: Screen | None = None
    """The screen after the step, where a snapshot has it."""


@dataclass(frozen=True, kw_only=True)
class Target:
    """A control, by fields that must all hold. `describe` returns one that is backed by a recording as well."""

    id: Text | None = None
    text: Text | None = None
    desc: Text | None = None
    hint: Text | None = None
    label: Text | None = None
    """The text, the description or the hint, in any letter case."""
    css: str | None = None
    """A CSS selector, for an element in the page of a debuggable WebView."""
    role: str | None = None
    checked: bool | None = None
    enabled: bool | None = None
    selected: bool | None = None
    focused: bool | None = None
    row: Text | None = None
    """A text in the same row or card."""
    within: "Target | None" = None
    containing: "Target | None" = None
    containing_all: "tuple[Target, ...] | None" = None
    below: "Target | None" = None
    above: "Target | None" = None
    left_of: "Target | None" = None
    right_of: "Target | None" = None
    index: int | None = None
    """Which of several matches, in reading order from 0; negative counts from the end."""
    image: Path | None = None
    ocr: Text | None = None
    point: tuple[float, float] | None = None
    """Fractions of the width and height of the control that the other fields pick, or else of the screen."""
    drawn: str | None = None
    """A name, for people, of a spot that only the recorded pixels identify. It needs its recording."""
    recording: Recording | None = field(default=None, compare=False, repr=False)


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
