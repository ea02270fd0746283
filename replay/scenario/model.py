"""A scenario, as it stands in its file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from replay.base.traits import Configuration
from replay.scenario.arguments import MOST_RERUNS
from replay.scenario.steps import Condition, Popup, Step
from replay.scenario.values import Between, Note, Package, Tag, VariableName

FORMAT = 1
"""The newest version of the scenario format that this release reads, and the one that it writes."""


@dataclass(frozen=True, kw_only=True)
class Scenario:
    """A flow to replay."""

    path: Path
    name: Note
    """A title for reports, which may hold variables. Without it, the file's name."""
    app: Package | None = None
    """The app under test."""
    tags: tuple[Tag, ...] = ()
    """They become pytest marks."""
    owner: Note | None = None
    """Who looks after it. Reports show this."""
    links: tuple[Note, ...] = ()
    """Its tickets or specifications. Reports show these."""
    skip: Note | None = None
    """Why it is not run."""
    xfail: Note | None = None
    """Why it is expected to fail. It is run, and its failure does not fail the run."""
    when: Condition | None = None
    """Run it only if this holds, and report it as skipped otherwise."""
    reruns: Annotated[int, Between(0, MOST_RERUNS)] | None = None
    """In place of the project's `reruns`."""
    matrix: tuple[Configuration, ...] = ()
    """In place of the project's `matrix`."""
    variables: Mapping[VariableName, str] = field(default_factory=dict)
    """Defaults. A data row, a caller or the command line can give other values."""
    data: tuple[Mapping[str, str], ...] = ()
    """One run for each row, whose cells become variables."""
    table: Path | None = None
    """The CSV or TSV file that `data` names, as written."""
    popups: tuple[Popup, ...] = ()
    """Things to close whenever they appear."""
    scroll: bool = True
    """Look for a target by scrolling. With `false`, only `scroll_to` does, in this file's steps."""
    setup: tuple[Step, ...] = ()
    """Steps to take first."""
    steps: tuple[Step, ...] = ()
    """The test itself."""
    teardown: tuple[Step, ...] = ()
    """Steps to take last, even after a failure."""

    @property
    def all_steps(self) -> tuple[Step, ...]:
        return (*self.setup, *self.steps, *self.teardown)
