"""What an import did with each file."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from replay.base.errors import BadFile, Place

Status = Literal["converted", "unchanged", "skipped", "failed"]


@dataclass(frozen=True)
class StubSummary:
    line: int
    file: Path
    function: str
    reason: str
    cause: str


@dataclass
class FileSummary:
    source: Path
    status: Status = "converted"
    """`unchanged`: an earlier import wrote the same. `skipped`: it is no Android flow."""
    scenario: Path | None = None
    is_test: bool = False
    commands: int = 0
    stubs: list[StubSummary] = field(default_factory=list)
    notes: list[tuple[int, str]] = field(default_factory=list)
    errors: list[BadFile] = field(default_factory=list)
    obstacles: dict[str, tuple[Place, str]] = field(default_factory=dict)
    """By the cause of its own stubs and its sub-flows': where one is, and its reason."""
    runs_scripts: bool = False
    inputs: list[str] = field(default_factory=list)
    """The variables that a run must be given."""

    @property
    def converted_commands(self) -> int:
        """The number of commands that need no stub."""
        return max(self.commands - len({stub.line for stub in self.stubs}), 0)
