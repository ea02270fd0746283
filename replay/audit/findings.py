"""The kinds of finding, and one finding as a run reports it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from replay.base.errors import Box


class Kind(NamedTuple):
    group: Literal["layout", "language", "accessibility"]
    title: str
    advice: str
    """What to change in the app."""


KINDS = {
    "cut-off": Kind(
        "layout",
        "Text is cut off",
        "Let the view grow with its text: use wrap_content with a minimum size, and allow more lines.",
    ),
    "overlap": Kind(
        "layout",
        "Texts overlap",
        "Constrain one text to the end of the other, or put both in a row or a column, so that they make room.",
    ),
    "out-of-view": Kind(
        "layout",
        "A control is under a bar or off the screen",
        "Pad the page by the window's insets, and let it scroll or wrap where it does not fit.",
    ),
    "untranslated": Kind(
        "language",
        "Text is not translated",
        "Add the string to this language's resources.",
    ),
    "raw-key": Kind(
        "language",
        "A string's key shows in place of its text",
        "Look the key up before showing it, and see that this language has an entry for it.",
    ),
    "placeholder": Kind(
        "language",
        "A placeholder is not filled in",
        "Pass the string its arguments, and see that the translation spells the placeholder as the default does.",
    ),
    "no-label": Kind(
        "accessibility",
        "A control has no label",
        "Say what it does in its contentDescription, or in aria-label on a web page. Give a field a hint.",
    ),
    "small-target": Kind(
        "accessibility",
        "A touch target is too small",
        "Give it padding, or a minWidth and minHeight of 48dp. What is drawn may stay as small as it is.",
    ),
    "low-contrast": Kind(
        "accessibility",
        "Text has too little contrast",
        "Take the text's colour and its background from the same theme, and move them further apart.",
    ),
}


@dataclass(frozen=True, kw_only=True)
class Finding:
    kind: str
    """A key of `KINDS`."""
    element: str
    """What has the fault, in words that are the same on each phone. With `kind`, it stands for one cause."""
    detail: str
    """What was seen or measured here."""
    box: Box
    conditions: str = ""
    """The language, theme and font scale that it was seen under."""
    step: str = ""
    """The number of the test's first step that met it."""
    known: bool = False
    """The project's list of known findings has it."""
    crop: str = ""
    """The name of a marked picture of it in the saved run."""
    recorded_crop: str = ""

    @property
    def cause(self) -> tuple[str, str]:
        return self.kind, self.element

    def __str__(self) -> str:
        return f"{self.kind}: {self.element}: {self.detail}"


@dataclass(frozen=True, kw_only=True)
class Audit:
    """What the audit found in one test on one device."""

    screens: int
    """How many distinct screens of the app it met."""
    without_pixels: int
    """Of how many of those there was no screenshot, so that only their trees were examined."""
    findings: tuple[Finding, ...]
