"""What judging a live page by an outcome has found."""

from dataclasses import dataclass
from enum import Enum, auto

from replay.evidence.edges import Beyond
from replay.evidence.effects.outcome import Line, Section
from replay.evidence.page import Item


class Kind(Enum):
    """What was found for a line, or for a live text with no line."""

    CAME = auto()
    """The line holds, and did not before the step."""
    HELD = auto()
    """The line holds, but did so before the step too."""
    UNSEEN = auto()
    """The line's place is beyond the screen's edge."""
    UNKNOWN = auto()
    """The line could not be compared."""
    DRIFT = auto()
    """The device differs in a way that is allowed, such as another browser or a tablet's second pane."""
    CHANGED = auto()
    """Another text, or the text in another state, stands in the line's place."""
    MISSING = auto()
    NEW = auto()
    """The step brought a text that no line has."""
    STAYS = auto()
    """A line under `gone` still shows."""
    LEFT = auto()
    """The step took away a text that stayed in the recording."""


FAULTS = (Kind.CHANGED, Kind.NEW, Kind.STAYS, Kind.MISSING, Kind.LEFT)
"""The kinds that fail a step, the most telling first."""


@dataclass(frozen=True, slots=True)
class Finding:
    kind: Kind
    section: Section | None = None
    line: Line | None = None
    seen: Item | None = None
    """The live text that it is about."""
    recorded: Item | None = None
    reason: str = ""
    state: str = ""
    """Which of the live text's states is the fault, if one is."""
    beyond: Beyond | None = None
    echoed: str = ""
    """The line's text with this run's inputs in it, if those are not the recorded ones."""
    lasting: bool = False
    """The step has failed, whatever a later reading shows."""
