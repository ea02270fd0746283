"""Output formats. The format NAME is the class `NameReporter` in this package's module NAME, and nothing else."""

import pkgutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from replay.base.errors import UsageError
from replay.base.files import write_whole
from replay.playback.events import Event, ScenarioResult
from replay.scenario.settings import Settings


@dataclass(frozen=True)
class FinishedRun:
    results: Sequence[ScenarioResult]
    """The verdict of each test on each device."""
    folder: Path
    """Where the run is saved."""


class Reporter:
    """The base of every output format. Override `finish`, `on_event` or both."""

    def __init__(self, settings: Settings, path: Path | None = None) -> None:
        self.settings = settings
        self.path = path

    def on_event(self, event: Event) -> None:
        """Called by the worker that drives the device, so from several threads or processes at once."""

    def finish(self, run: FinishedRun) -> None:
        """Called once, when every worker has ended."""

    def write(self, text: str) -> None:
        """Write the text to the path that the user gave, or else to standard output."""
        if self.path:
            write_whole(self.path, f"{text}\n".encode(errors="replace"))
        else:
            print(text)


def load_reporter(spec: str, settings: Settings) -> Reporter:
    """The reporter for FORMAT[=PATH] or MODULE:CLASS[=PATH]. The module may be a file in the project's folder."""
    name, _, path = spec.partition("=")
    formats = [module.name for module in pkgutil.iter_modules(__path__)]
    if name.lower() in formats:
        name = f"{__name__}.{name.lower()}:{name.title()}Reporter"
    elif ":" not in name:
        raise UsageError(f"there is no reporter `{name}`; name one of {', '.join(formats)}, or MODULE:CLASS")
    elif str(settings.root) not in sys.path:
        sys.path.append(str(settings.root))
    try:
        kind = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise UsageError(f"the reporter `{name}` cannot be loaded: {error}") from None
    if not (isinstance(kind, type) and issubclass(kind, Reporter)):
        raise UsageError(f"`{name}` is not a subclass of replay.Reporter")
    return kind(settings, Path(path).absolute() if path else None)
