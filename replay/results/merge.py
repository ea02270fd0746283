"""Merge several saved runs into one. What a shard failed to deliver is reported as a failed result."""

import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from replay.base.errors import BadFile, Place, UsageError
from replay.base.files import write_whole
from replay.playback.events import Failure, ScenarioFinished, ScenarioResult, ScenarioStarted
from replay.repairs.proposal import FOLDER as PROPOSALS
from replay.results.folders import MANIFEST, drafting_run, read_run_file
from replay.results.reader import TRIES, SavedRun, SavedTry, read_run
from replay.results.screens import SCREENS
from replay.results.shards import Shard, key_of, read_shard
from replay.results.summary import MISSING_SHARD
from replay.results.writer import RunWriter, restate
from replay.scenario.settings import Settings

_MERGED = "merged"
"""Marks a run that only holds copies."""
_DECIDED = ("passed", "failed", "xfailed")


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
    """The new run, which holds every try of these runs, and what it lacks. Runs that do not belong together raise."""
    runs = _without_copies([read_run(folder) for folder in folders])
    shards = [(shard, run) for run in runs if (shard := read_shard(run.folder))]
    if len(commits := {saved.result.commit[:12] for run in runs for saved in run.tries} - {""}) > 1:
        raise UsageError(
            f"these runs are of different commits ({', '.join(sorted(commits))}), so together they say nothing of "
            "any one; give the folders of one commit"
        )
    if len({shard.plan for shard, _ in shards}) > 1:
        raise UsageError(
            "these shards do not come from one plan, so tests may be missing or doubled; "
            "give every machine the same files, selection of tests and number of shards"
        )
    problems = dict.fromkeys(_missing_shards(shards), MISSING_SHARD) | dict.fromkeys(_missing_tests(shards), "Missing")
    verdicts = _verdicts(runs)
    with drafting_run(settings, keep=folders) as merged:
        write_whole(merged / _MERGED, b"")
        for run in runs:
            _copy(run, [saved.file for saved in run.tries], merged)
            for saved in run.tries:
                if (verdict := verdicts[saved.file]) != saved.result:
                    restate(merged / TRIES / saved.file.name, verdict, saved.video)
        for (name, problem), kind in problems.items():
            _write_missing(RunWriter(merged, settings, warn=_give_up), name, problem, kind)
    return merged, [f"{name}: {problem}" for name, problem in problems]


def _without_copies(runs: Sequence[SavedRun]) -> list[SavedRun]:
    """The runs with each try once. An earlier merge adds only the tries that no other run has."""
    seen: set[str] = set()
    kept = []
    for run in sorted(runs, key=lambda run: (run.folder / _MERGED).exists()):
        new = tuple(saved for saved in run.tries if saved.file.name not in seen)
        seen.update(saved.file.name for saved in new)
        if not (run.folder / _MERGED).exists() or len(new) == len(run.tries) or any(one.result.path for one in new):
            kept.append(replace(run, tries=new))
    return sorted(kept, key=lambda run: run.started)


def _verdicts(runs: Sequence[SavedRun]) -> dict[Path, ScenarioResult]:
    """Each try's result in the merged run. A later run of a test is one more try only if all else was the same."""
    results = {saved.file: saved.result for run in runs for saved in run.tries}
    standing: dict[str, list[tuple[SavedRun, SavedTry]]] = defaultdict(list)
    for run in runs:
        for saved in (saved for saved in run.tries if not saved.result.superseded):
            rivals = standing[_key(saved.result)]
            for earlier_run, earlier in [one for one in rivals if _repeats(run, saved, *one)]:
                rivals.remove((earlier_run, earlier))
                old, new = results[earlier.file], results[saved.file]
                failures = (*old.earlier_failures, *filter(None, [old.failure]), *new.earlier_failures)
                results[earlier.file] = replace(old, superseded=True)
                results[saved.file] = replace(new, earlier_failures=failures)
            rivals.append((run, saved))
    namesakes: dict[tuple[str, str], list[SavedTry]] = defaultdict(list)
    for saved in (saved for run in runs for saved in run.tries):
        namesakes[_key(saved.result), saved.result.device].append(saved)
    for group in namesakes.values():
        facts = {saved.file: _facts(saved) for saved in group if saved.conditions}
        for file, own in facts.items():
            if differing := [
                text for name, text in own.items() if text and any(one.get(name) != text for one in facts.values())
            ]:
                results[file] = replace(results[file], device=f"{results[file].device} ({', '.join(differing)})")
    return results


def _repeats(run: SavedRun, saved: SavedTry, earlier_run: SavedRun, earlier: SavedTry) -> bool:
    """Whether this try takes the place of the earlier one. It must have come to a verdict of its own."""
    if run is earlier_run or saved.result.status not in _DECIDED:
        return False
    if not (earlier.conditions and earlier.result.status in _DECIDED):
        # It never got far enough to show all of its conditions, so only its own machine can be known to repeat it.
        is_same_device = earlier.result.device in (saved.result.device, "no device")
        return (
            is_same_device
            and run.folder.parent == earlier_run.folder.parent
            and earlier.conditions in ({}, saved.conditions)
        )
    return (saved.result.device, _facts(saved)) == (earlier.result.device, _facts(earlier))


def _facts(saved: SavedTry) -> dict[str, str]:
    result = saved.result
    if result.status not in _DECIDED:
        return saved.conditions
    variables = {f"${name}": f"{name}={value}" for name, value in result.variables.items()}
    return {**saved.conditions, "version": result.app_version, **variables}


def _key(result: ScenarioResult) -> str:
    return key_of(result.path, result.name, result.variant, Path())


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


def _missing_shards(shards: Sequence[tuple[Shard, SavedRun]]) -> Iterator[tuple[str, str]]:
    """A name and a reason for each shard that is missing.

    Shards may run on different devices, but if one ran in two kinds of job, all must have.
    """
    count = shards[0][0].count if shards else 0
    jobs: dict[int, set[frozenset[object]]] = defaultdict(set)
    for shard, run in shards:
        if kind := frozenset(tuple(saved.conditions.items()) for saved in run.tries if saved.conditions):
            jobs[shard.number].add(kind)
    most = max(map(len, jobs.values()), default=0)
    for number in range(1, count + 1):
        runs = sum(shard.number == number for shard, _ in shards)
        if not runs:
            yield f"shard {number}/{count}", "its run is not among those that were merged"
        elif 0 < len(jobs[number]) < most:
            problem = f"another shard ran in {most} kinds of job, on other devices or with other options"
            yield f"shard {number}/{count}", f"{problem}, and this one in only {len(jobs[number])}"


def _missing_tests(shards: Sequence[tuple[Shard, SavedRun]]) -> Iterator[tuple[str, str]]:
    """A key and a reason for each test that its shard has no result for.

    Only another run on the same device can make up for it or, if the run had no device, one in the same folder.
    """
    for shard, run in shards:
        own = {_job(saved) for saved in run.tries if saved.conditions}
        reported = {
            _key(saved.result)
            for _, other in shards
            for saved in other.tries
            if _job(saved) in own or (other.folder.parent == run.folder.parent and (not own or other is run))
        }
        for key in (key for key in shard.tests if key not in reported):
            yield key, f"shard {shard.number}/{shard.count} has no result for it"


def _job(saved: SavedTry) -> tuple[object, ...]:
    return saved.result.device, *saved.conditions.items()


def _write_missing(writer: RunWriter, name: str, problem: str, kind: str) -> None:
    started = ScenarioStarted(name=name, path=None, device="no device")
    failure = Failure(kind=kind, category="missing", exit_status=1, reason=problem)
    result = ScenarioResult(
        name=name, path=None, device=started.device, status="failed", seconds=0.0, steps=(), failure=failure
    )
    writer(started)
    writer(ScenarioFinished(scenario=started, result=result))


def _give_up(problem: str) -> None:
    """Raise the writer's warning as an error: without its missing tests, the merged run would look green."""
    raise UsageError(problem)
