"""Every error that a user should see as a message, with the exit status that it stands for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

Box = tuple[int, int, int, int]


class ReplayError(Exception):
    """An error whose text is the whole story: it is shown without a traceback."""

    exit_status = 1
    category = "error"


class UsageError(ReplayError):
    """A command, option or argument that cannot work."""

    exit_status = 2
    category = "usage"


@dataclass(frozen=True, slots=True)
class Place:
    """Where something is written. Lines and columns count from 1; 0 means unknown."""

    path: Path
    line: int = 0
    column: int = 0
    revision: str = field(default="", compare=False, repr=False)
    """Stands for the file's text when it was read. The line and column hold for that text only."""

    def __str__(self) -> str:
        return ":".join([str(self.path), *(str(number) for number in (self.line, self.column) if number)])


class BadFile(UsageError):
    """A scenario, snapshot, setting or capture that cannot be read."""

    def __init__(self, problem: str, place: Place | None = None) -> None:
        super().__init__(f"{place}: {problem}" if place else problem)
        self.problem = problem
        self.place = place


class DeviceError(ReplayError):
    """Trouble with the device or the way to it, which says nothing about the app."""

    exit_status = 3
    category = "device"


class DeliveryUnknown(DeviceError):
    """An action went out and no answer came. It may have happened, so it must not be sent again."""


class Skipped(ReplayError):
    """The test does not apply here. Its text is the reason."""

    category = "skipped"


class AppError(ReplayError):
    """The app under test crashed, hung, or could not be started."""

    category = "app"


class NewFindings(ReplayError):
    """The audit has findings that the project's list of known ones lacks."""

    category = "audit"


@dataclass(frozen=True, slots=True)
class Candidate:
    """A control that was considered for a target."""

    summary: str
    """What it is, for a person: `button "Add"`."""
    box: Box
    selector: str = ""
    """YAML to paste that picks this control alone."""
    evidence: str = ""
    """What spoke for and against it."""
    rewording: tuple[str, str] | None = None
    """The recorded and the live words, if accepting them as the same is all that it takes to find this control."""


class Refusal(ReplayError):
    """The evidence does not allow a touch or a pass."""

    category = "refused"

    def __init__(
        self,
        reason: str,
        *,
        expected: str = "",
        seen: str = "",
        candidates: Sequence[Candidate] = (),
        pixels_may_help: bool = False,
    ) -> None:
        super().__init__(reason)
        self.reason = reason
        self.expected = expected
        self.seen = seen
        self.candidates = tuple(candidates)
        self.pixels_may_help = pixels_may_help
        """The screen had no pixels, and its tree has a gap or a tie that they could settle."""

    def __str__(self) -> str:
        lines = [self.reason]
        lines += [f"  {name}: {text}" for name, text in (("expected", self.expected), ("seen", self.seen)) if text]
        for number, candidate in enumerate(self.candidates, 1):
            evidence = f": {candidate.evidence}" if candidate.evidence else ""
            lines.append(f"  candidate {number}: {candidate.summary} at {list(candidate.box)}{evidence}")
            if candidate.selector:
                lines.append(f"    select it with {candidate.selector}")
        return "\n".join(lines)


class NotFound(Refusal):
    """No control on the screen is the target."""

    category = "not found"


class Ambiguous(Refusal):
    """Several controls could be the target."""

    category = "ambiguous"


class Conflict(Refusal):
    """The tree offers a control that the user cannot see or reach.

    `expected` is what the tree claims, `seen` is what the pixels or windows show, and the first candidate is the node.
    """

    category = "conflict"


class UnderKeyboard(Conflict):
    """The soft keyboard is over the control, so dismissing it may clear the way."""


class Unverified(Refusal):
    """The effect or assertion did not show."""

    category = "unverified"


class NotApproved(Refusal):
    """A risky step needed a person's yes, or a strict run met drift or an unchecked step."""

    category = "not approved"
