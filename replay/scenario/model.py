"""A scenario, as it stands in its file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from replay.scenario.steps import Popup, Step


@dataclass(frozen=True, kw_only=True)
class Scenario:
    path: Path
    name: str
    app: str | None = None
    tags: tuple[str, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    data: tuple[Mapping[str, str], ...] = ()
    """One run for each row, whose cells become variables."""
    popups: tuple[Popup, ...] = ()
    setup: tuple[Step, ...] = ()
    steps: tuple[Step, ...] = ()
    teardown: tuple[Step, ...] = ()
