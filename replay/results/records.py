"""Results as JSON values and back. Paths are relative to the project, so that they hold on another machine."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from replay.playback.events import GREEN, ScenarioResult
from replay.results import summary
from replay.results.findings import cause_record, causes

FORMAT = 1
"""The format's version, for a saved run and for what `replay run --json` prints."""

Record = dict[str, Any]

# These fields hold commands, which must work as they stand.
_COMMANDS = ("rerun", "resume")


def to_record(value: object, root: Path) -> Any:
    if is_dataclass(value):
        held = {field.name: getattr(value, field.name) for field in fields(value) if field.repr}
        return {name: item if name in _COMMANDS else to_record(item, root) for name, item in held.items()}
    if isinstance(value, Mapping):
        return {key: to_record(item, root) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [to_record(item, root) for item in value]
    if isinstance(value, Path):
        return relative_path(value, root)
    if isinstance(value, str):
        return value.replace(f"{root}{os.sep}", "") if root.name else value
    return round(value, 3) if isinstance(value, float) else value


def relative_path(path: Path, root: Path) -> str:
    try:
        return Path(os.path.relpath(path, root)).as_posix()
    except ValueError:
        # On Windows, no relative path leads to another drive.
        return path.as_posix()


def results_json(results: Iterable[ScenarioResult], root: Path, run: Path | None = None) -> str:
    """What `replay run --json` prints."""
    results = summary.final(results)
    document = {
        "format": FORMAT,
        "passed": bool(results) and all(result.status in GREEN for result in results),
        "run": relative_path(run, root) if run else None,
        "summary": summary.totals(results),
        "step_counts": summary.step_counts(*results),
        "findings": [cause_record(cause) for cause in causes(results)],
        "results": [
            {"verdict": summary.verdict(one), "step_counts": summary.step_counts(one), **to_record(one, root)}
            for one in results
        ],
    }
    return json.dumps(document, indent=2)
