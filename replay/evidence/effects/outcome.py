"""A step's outcome: the texts that it must bring, as they stand in its file."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, get_args

from replay.base.errors import Place
from replay.evidence.selectors.target import Target

Section = Literal["key", "shows", "carried", "briefly", "may", "listed", "gone", "order", "drawn"]
SECTIONS: tuple[Section, ...] = get_args(Section)
SHOWN: tuple[Section, ...] = ("key", "shows", "carried", "briefly", "may", "listed")
"""The sections whose lines stand for texts of the page after the step."""


@dataclass(frozen=True, kw_only=True)
class Line:
    """One text, which may hold masks."""

    text: str
    row: str | None = None
    """A text in the same row or card."""
    checked: bool | None = None
    selected: bool | None = None
    enabled: bool | None = None
    focused: bool | None = None
    place: Place | None = field(default=None, compare=False)
    recorded: "Line | None" = field(default=None, compare=False)
    """For a line with variables: the same with `{any}` for each, which is all that is known of its recorded text."""

    def as_target(self) -> Target:
        states = {name: getattr(self, name) for name in ("checked", "selected", "enabled", "focused")}
        return Target(text=self.text, row=self.row, **states)


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What a step must bring. Any other text that it brings, or takes from a page that stays, fails it."""

    key: tuple[Line, ...] = ()
    """Must show. Beyond the screen's edge, it is scrolled to."""
    shows: tuple[Line, ...] = ()
    """Must show. Beyond the screen's edge, it is counted as not seen."""
    carried: tuple[Line, ...] = ()
    """Must show if the page before the step showed it."""
    briefly: tuple[Line, ...] = ()
    """Must have shown in some reading, as a toast or a snackbar does."""
    listed: tuple[Line, ...] = ()
    """Must show if its row does."""
    may: tuple[Line, ...] = ()
    """May come or go."""
    gone: tuple[Line, ...] = ()
    """Must have gone."""
    order: tuple[Line, ...] = ()
    """Those of these that show must stand in this order."""
    drawn: tuple[Line, ...] = ()
    """Must be drawn on a canvas or in an opaque WebView."""
    lists: tuple[Target, ...] = ()
    """Their rows of data are not compared. They must have some, and not just those from before the step."""
    any: tuple[Target, ...] = ()
    """What it holds is not compared."""
    inputs: tuple[str, ...] = ()
    """What the recording typed or touched. If a run types or touches something else, the lines must repeat that."""
    opens: str | None = None
    """The app that comes to the front."""

    def __bool__(self) -> bool:
        """Whether it names anything that must come about."""
        return any((self.key, self.shows, self.carried, self.briefly, self.gone, self.order, self.lists, self.opens))

    def lines(self, *sections: Section) -> Iterator[tuple[Section, Line]]:
        return ((section, line) for section in sections for line in getattr(self, section))
