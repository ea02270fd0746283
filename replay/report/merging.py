"""One saved run from several, with each test once. What a shard failed to deliver is a result, never a silence."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from replay.base.errors import BadFile, Place, UsageError
from replay.base.files import write_whole
from replay.repairs.proposal import FOLDER as PROPOSALS
from replay.report.folders import MANIFEST, drafting_run, read_run_file
from replay.report.reading import TRIES, SavedRun, read_run
from replay.report.saving import RunWriter
from replay.report.screens import SCREENS
from replay.report.shards import Shard, key_of, read_shard
from replay.run.events import Failure, ScenarioFinished, ScenarioResult, ScenarioStarted
from replay.scenario.settings import Settings

_MERGED = "merged"
"""Marks a run that only holds copies, so that merging a results folder again does not take it in."""


def runs_under(paths: Sequence[Path]) -> list[Path]:
    """Every saved run in these folders, however deep a CI service has unpacked it. Oldest first."""
    found: set[Path] = set()
    for path in paths:
        runs = {file.parent.resolve() for file in path.rglob(MANIFEST)}
        if not runs:
            raise UsageError(f"{path} holds no saved run; give a folder with a {MANIFEST} in it or below it")
        found |= runs
    return sorted(found, key=lambda run: read_run_file(run).started)


def merge(folders: Sequence[Path], settings: Settings) -> tuple[Path, list[str]]:
    """The new run, and what it lacks. A later run of a shard, or of a test on a device, replaces the earlier."""
    folders = [folder for folder in folders if not (folder / _MERGED).exists()] or folders
    shards = {folder: shard for folder in folders if (shard := read_shard(folder))}
    if len({shard.plan for shard in shards.values()}) > 1:
        raise UsageError(
            "these shards do not come from one plan, so tests may be missing or doubled; "
            "give every machine the same commit, selection of tests and number of shards"
        )
    latest = {shard.number: folder for folder, shard in shards.items()}
    runs = [read_run(folder) for folder in folders if folder not in shards or folder in latest.values()]
    owners = {_identity(saved.result): run for run in runs for saved in run.tries}
    problems = list(_missing([shards[folder] for folder in latest.values()], {key for key, _ in owners}))
    with drafting_run(settings, keep=folders) as merged:
        write_whole(merged / _MERGED, b"")
        for run in runs:
            _copy(run, [saved.file for saved in run.tries if owners[_identity(saved.result)] is run], merged)
        for name, problem in problems:
            _write_off(RunWriter(merged, settings, warn=_give_up), name, problem)
    return merged, [f"{name}: {problem}" for name, problem in problems]


def _identity(result: ScenarioResult) -> tuple[str, str]:
    return key_of(result.path, result.name, result.variant, Path()), result.device


def _copy(run: SavedRun, tries: Sequence[Path], merged: Path) -> None:
    evidence = (file for name in (SCREENS, PROPOSALS) for file in (run.folder / name).rglob("*"))
    try:
        for file in (*tries, *evidence):
            # A run may come from anywhere, and a link in it could lead to any file of this machine.
            if file.is_file() and file.resolve().is_relative_to(run.folder):
                target = merged / file.relative_to(run.folder)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target)
    except OSError as error:
        raise BadFile(f"cannot be copied to {merged / TRIES}: {error.strerror}", Place(run.folder)) from None


def _missing(shards: Sequence[Shard], reported: set[str]) -> Iterator[tuple[str, str]]:
    count = shards[0].count if shards else 0
    for number in sorted(set(range(1, count + 1)) - {shard.number for shard in shards}):
        yield f"shard {number}/{count}", "its run is not among those that were merged"
    for shard in shards:
        yield from (
            (key, f"shard {shard.number}/{count} has no result for it") for key in shard.tests if key not in reported
        )


def _write_off(writer: RunWriter, name: str, problem: str) -> None:
    started = ScenarioStarted(name=name, path=None, device="no device")
    failure = Failure(kind="Missing", category="missing", exit_status=1, reason=problem)
    result = ScenarioResult(
        name=name, path=None, device=started.device, status="failed", seconds=0.0, steps=(), failure=failure
    )
    writer(started)
    writer(ScenarioFinished(scenario=started, result=result))


def _give_up(problem: str) -> None:
    """Without its missing tests, the merged run would look green."""
    raise UsageError(problem)
