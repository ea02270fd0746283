"""What a step aims at."""

from dataclasses import dataclass, field
from pathlib import Path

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
