"""`replay check --fix`: bring a suite's files into order after a rename, a move or a merge."""

import os
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from replay.base.errors import BadFile, Place
from replay.base.files import shown_path, write_whole
from replay.base.terminal import with_progress
from replay.base.text import counted
from replay.scenario import edit
from replay.scenario.load import load_scenario, yaml_files
from replay.scenario.model import Scenario
from replay.scenario.paths import baseline_folder, find_moved, snapshot_folder
from replay.scenario.privacy.redact import Redaction
from replay.scenario.privacy.secrets import Secrets
from replay.scenario.settings import Settings
from replay.scenario.snapshots.authorship import is_summary_stale, load_snapshot, title_of, with_outcome
from replay.scenario.snapshots.pruning import prune
from replay.scenario.snapshots.python_steps import has_lost_its_file
from replay.scenario.snapshots.store import Snapshot, SnapshotStore
from replay.scenario.steps import ActionStep, AssertScreenshot, RunFlow, walk


def fix_files(paths: Sequence[Path], settings: Settings) -> Iterator[str]:
    """Fix the files, and yield a line for each change. What cannot be fixed is left for the check that follows."""
    for path in with_progress(paths, "mending files"):
        for fix in (_restore_snapshots, _gather_snapshots, _write_outcomes, _gather_baselines, _correct_paths):
            with suppress(BadFile):
                yield from (f"{shown_path(path)}: {line}" for line in fix(load_scenario(path), settings))


def strays(scenario: Scenario, settings: Settings) -> Iterator[str]:
    """A note for each file of this scenario that a rename has left behind."""
    if has_lost_its_file(settings, scenario.path):
        yield "its Python file is gone, so no test uses these snapshots; give it that file's new name, or delete it"
    for folder in _stray_baselines(scenario, settings).values():
        yield f"its baselines seem to be in {shown_path(folder)}, where no run finds them; --fix moves them"


def stray_snapshots(scenario: Scenario, settings: Settings) -> Iterator[str]:
    """Notes on the snapshots that lie in another folder, and on those of an old format."""
    for folder, references in SnapshotStore.of(settings, scenario.path).borrowed(_references(scenario)).items():
        yield f"uses {counted(len(references), 'snapshot')} in {shown_path(folder)}; --fix gathers them in its own"
    store = SnapshotStore.of(settings, scenario.path)
    with suppress(BadFile):
        if old := sum(map(store.is_format_1, _references(scenario))):
            yield f"has {counted(old, 'snapshot')} of format 1, whose outcomes nobody can read; --fix writes them down"


def _references(scenario: Scenario) -> set[str]:
    return {step.snapshot for step in walk(scenario.all_steps) if isinstance(step, ActionStep) and step.snapshot}


def _restore_snapshots(scenario: Scenario, settings: Settings) -> Iterator[str]:
    """Restore missing files from git. Each is named by its content, so the old file of that name is right."""
    restored = 0
    for reference in sorted(_references(scenario)):
        home = SnapshotStore.of(settings, scenario.path).home_of(reference)
        restored += _restore(home.folder / f"{reference}.json", settings)
        with suppress(BadFile):
            restored += sum(_restore(file, settings) for file in home.files(reference))
    if restored:
        # Git's files may be older than a mask.
        redaction = Redaction(settings.privacy, Secrets())
        for folder in {SnapshotStore.of(settings, scenario.path).home_of(one).folder for one in _references(scenario)}:
            redaction.apply(SnapshotStore(folder))
        yield f"restored {counted(restored, 'file')} from git's history"


def _restore(file: Path, settings: Settings) -> bool:
    if os.path.lexists(file):
        return False
    last_written = ("log", "--all", "-1", "--diff-filter=AM", "--no-renames")
    log = _git(settings, *last_written, "-z", "--format=%H", "--name-only", "--", f":(top,glob)**/{file.name}")
    if not log:
        return False
    commit, name, *_ = (part.strip("\n") for part in os.fsdecode(log).split("\0"))
    content = _git(settings, "cat-file", "--filters", f"{commit}:{name}")
    if content:
        write_whole(file, content)
    return bool(content)


def _git(settings: Settings, *words: str) -> bytes:
    """What git prints; empty where there is no git, or no such history."""
    with suppress(OSError, subprocess.CalledProcessError):
        return subprocess.run(["git", *words], cwd=settings.root, capture_output=True, check=True).stdout
    return b""


def _gather_snapshots(scenario: Scenario, settings: Settings) -> Iterator[str]:
    store = SnapshotStore.of(settings, scenario.path)
    for folder, references in store.borrowed(_references(scenario)).items():
        with store.locked():
            for reference in references:
                SnapshotStore(folder).copy(reference, store)
        prune(settings, SnapshotStore(folder), only=references)
        yield f"took {counted(len(references), 'snapshot')} from {shown_path(folder)}"


def _write_outcomes(scenario: Scenario, settings: Settings) -> Iterator[str]:
    """Write down the outcomes of format 1, and draw each stale `expect` anew.

    Each step's `expect` changes before its snapshot does, so that a run after an interruption checks no less.
    """
    store, count = SnapshotStore.of(settings, scenario.path), Counter[bool]()
    with store.locked():
        revisions = list(_revisions(scenario, store))
        with edit.editing(scenario.path) as draft:
            for step, new, _ in reversed(revisions):
                if step.place and new != step:
                    draft.replace_step(step.place, new)
        for _, new, snapshot in revisions:
            assert new.snapshot and snapshot.derived is not None
            count[store.is_format_1(new.snapshot)] += 1
            store.revise(new.snapshot, snapshot.outcome, snapshot.derived, title_of(new))
    if count[True]:
        yield f"brought {counted(count[True], 'snapshot')} to format 2; read the outcomes in {shown_path(store.folder)}"
    if count[False]:
        yield f"drew `expect` anew from the outcome in {counted(count[False], 'step')}"


def _revisions(scenario: Scenario, store: SnapshotStore) -> Iterator[tuple[ActionStep, ActionStep, Snapshot]]:
    """The steps whose snapshot is of format 1, or whose `expect` no longer sums up their outcome."""
    listed = [step for step in walk(scenario.all_steps) if isinstance(step, ActionStep) and step.snapshot]
    users = Counter(step.snapshot for step in listed)
    firsts = {step.snapshot: step for step in reversed(listed)}
    for step in (step for step in listed if firsts[step.snapshot] is step):
        assert step.snapshot
        if store.is_format_1(step.snapshot) or is_summary_stale(step, store):
            snapshot = load_snapshot(step, store)
            # Steps that share a snapshot share its record of who wrote what.
            if users[step.snapshot] == 1 and snapshot.outcome is not None:
                yield step, *with_outcome(step, snapshot, snapshot.outcome)
            elif store.is_format_1(step.snapshot):
                yield step, step, snapshot


def _gather_baselines(scenario: Scenario, settings: Settings) -> Iterator[str]:
    for own, stray in _stray_baselines(scenario, settings).items():
        try:
            own.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(stray, own)
        except OSError as error:
            raise BadFile(f"cannot be moved: {error.strerror}", Place(stray)) from None
        with suppress(OSError):  # It holds other files.
            stray.parent.rmdir()
            stray.parents[1].rmdir()
        yield f"took the baselines from {shown_path(stray)}"


def _stray_baselines(scenario: Scenario, settings: Settings) -> dict[Path, Path]:
    """For each folder of baselines that it lacks, the only one of that name whose scenario is gone."""
    steps = (step for step in walk(scenario.all_steps) if isinstance(step, AssertScreenshot))
    lacking = {own for step in steps if not (own := baseline_folder(settings, scenario.path, step.baseline)).exists()}
    if not (lacking and settings.scenarios.is_dir()):
        return {}
    owned = {snapshot_folder(settings, path) for path in yaml_files(settings.scenarios, settings)}
    found: dict[Path, Path] = {}
    for own in sorted(lacking):
        alike = (folder / own.name for folder in settings.snapshots.rglob(own.parent.name))
        orphans = [folder for folder in alike if folder.is_dir() and folder.parents[1] not in owned]
        found |= {own: orphans[0]} if len(orphans) == 1 else {}
    return found


def _correct_paths(scenario: Scenario, _: Settings) -> Iterator[str]:
    folder, lines = scenario.path.parent, []
    with edit.editing(scenario.path) as draft:
        # From the end, so that the places of the steps still to come stay as they are.
        for step in reversed(list(walk(scenario.all_steps))):
            if isinstance(step, RunFlow) and step.place and (moved := find_moved(folder, step.flow)):
                flow = Path(os.path.relpath(moved, folder))
                draft.replace_step(step.place, replace(step, flow=flow))
                lines.append(f"{step.flow.as_posix()} is now {flow.as_posix()}")
    yield from reversed(lines)
