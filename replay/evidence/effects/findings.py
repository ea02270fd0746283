"""What comparing a live outcome with the recorded one has found."""

from dataclasses import dataclass, field
from typing import Self

from replay.evidence.effects.statements import Statement


@dataclass(frozen=True, slots=True)
class Fault:
    reason: str
    """Empty where a part that `expect` names is simply not there."""
    recorded: str = ""
    seen: str = ""
    lasting: bool = False
    """The step has failed, whatever a later reading shows."""
    statements: tuple[Statement | None, Statement | None] = (None, None)

    @classmethod
    def between(cls, reason: str, recorded: Statement | None, seen: Statement | None, *, lasting: bool = False) -> Self:
        return cls(reason, recorded.text if recorded else "", seen.text if seen else "", lasting, (recorded, seen))


@dataclass
class Findings:
    faults: list[Fault] = field(default_factory=list)
    came: list[str] = field(default_factory=list)
    """Claims that hold after the step, and did not before it."""
    details: list[str] = field(default_factory=list)
    """The same for parts that do not decide."""
    held: list[str] = field(default_factory=list)
    """Claims that held before the step too, and so prove nothing."""
    drifted: list[str] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)
    """Claims of the recorder's about parts that do not decide, and that do not show."""
    skipped: list[str] = field(default_factory=list)
    """Parts that decide, and could not be compared."""
    out_of_view: list[str] = field(default_factory=list)
    """Parts that decide, and that this screen is too small to show."""
