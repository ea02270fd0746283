"""A project's settings, from `[tool.android-replay]` in its pyproject.toml."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from replay.evidence.target import Target
from replay.scenario.steps import Popup

PixelPolicy = Literal["check", "needed", "never"]


@dataclass(frozen=True, kw_only=True)
class Privacy:
    """What is left out of everything that is stored."""

    secret_fields: tuple[Target, ...] = ()
    mask: tuple[Target, ...] = ()
    mask_text: tuple[str, ...] = ()
    """Regular expressions."""
    keep: Literal["screens", "crops", "none"] = "screens"
    status_bar: bool = False
    """Keep the status bar and notifications."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    root: Path
    """The project's folder. The three folders below are absolute."""
    scenarios: Path
    snapshots: Path
    results: Path
    devices: tuple[str, ...] = ()
    timeout: float = 10.0
    pixels: PixelPolicy = "check"
    strict: bool = False
    keep_screens: bool = False
    """Store the screens of passing steps too."""
    popups: tuple[Popup, ...] = ()
    privacy: Privacy = field(default_factory=Privacy)
