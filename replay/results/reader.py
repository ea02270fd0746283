"""Read a saved run back, whether it finished or was killed."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from replay.base.errors import BadFile, Place
from replay.base.files import read_bytes
from replay.base.serialise import convert
from replay.playback.events import ScenarioResult
from replay.results.folders import read_run_file
from replay.results.records import Record

TRIES = "tries"
_TRY_BYTES = 500_000_000


@dataclass(frozen=True)
class SavedTry:
    """One try of one scenario on one device."""

    result: ScenarioResult
    """Its paths are relative to the project."""
    evidence: tuple[Record, ...]
    """For each step, what `RunWriter` stored: the names of its screens and pictures, and its files' digests."""
    file: Path
    cut_short: bool = False
    """The process ended, or is still going on, before the verdict."""
    video: Record | None = None
    """The names of its `clips`, or `why_none` was kept."""
    conditions: dict[str, str] = field(default_factory=dict)
    """As `ScenarioStarted` has them; none if it never had a device."""

    @cached_property
    def sources(self) -> dict[str, str]:
        """A digest of each file that its steps and their outcomes were read from."""
        return {file: digest for stored in self.evidence for file, digest in stored.get("sources", {}).items()}


@dataclass(frozen=True)
class SavedRun:
    folder: Path
    started: str
    project: str
    tries: tuple[SavedTry, ...]
    """In the order in which they began."""

    @property
    def results(self) -> list[ScenarioResult]:
        """The verdicts: every try but those that were repeated."""
        return [saved.result for saved in self.tries if not saved.result.superseded]


def read_run(folder: Path) -> SavedRun:
    facts = read_run_file(folder)
    tries = (_read_try(path) for path in sorted((folder / TRIES).glob("*.jsonl")))
    return SavedRun(folder, facts.started, facts.project, tuple(filter(None, tries)))


def _read_try(path: Path) -> SavedTry | None:
    try:
        records = list(read_records(path))
        if not records:
            return None
        steps = [record for record in records if record["event"] == "step"]
        last = records[-1]
        cut_short = last["event"] != "finished"
        if cut_short:
            seconds = sum(step["seconds"] for step in steps)
            last = {**records[0], "status": "interrupted", "seconds": seconds}
        result = convert({**last, "steps": steps}, ScenarioResult)
        conditions = convert(records[0].get("conditions", {}), dict[str, str])
        video = dict(last.get("video", ())) or None
        return SavedTry(result, tuple(step["stored"] for step in steps), path, cut_short, video, conditions)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise BadFile(f"is damaged ({type(error).__name__}: {error})", Place(path)) from None


def read_records(path: Path) -> Iterator[Record]:
    # Whatever follows the last line break is a line that a kill or a full disk cut short.
    for line in read_bytes(path, _TRY_BYTES).split(b"\n")[:-1]:
        yield json.loads(line)
