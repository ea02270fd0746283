"""The end of an update run: the one time that a replay writes to scenarios."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from replay.base.text import counted
from replay.playback.events import ScenarioResult
from replay.repairs.applier import RepairApplier
from replay.repairs.changes import changes_in
from replay.repairs.outcomes import agreed
from replay.repairs.proposal import Proposal, load_proposals, snapshots_of
from replay.scenario.load import parse_target
from replay.scenario.settings import Settings
from replay.scenario.snapshots.python_steps import listing_of, save_entries
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.steps import Tap


def attach_snapshots(run: Path, settings: Settings, results: Sequence[ScenarioResult]) -> list[str]:
    """Give the steps of scenarios that passed the snapshots and outcomes that this run saw, and say what was done.

    Drift is left for a review. Where several devices ran a step, the snapshot is that of the first in `results`.
    """
    # An outcome that only some rows of a scenario have shown may not fit the others.
    unfinished = {(one.path, one.device) for one in results if one.status not in ("passed", "skipped")}
    unfinished -= {(one.path, one.device) for one in results if one.path and one.path.suffix == ".py"}
    passed = [
        (one.name, one.device) for one in results if one.status == "passed" and (one.path, one.device) not in unfinished
    ]
    applier = RepairApplier(run, settings)
    wanted = [one for one in applier.proposals if not one.drift and (one.scenario, one.device) in passed]
    # Steps without a snapshot can be alike, so only their lines tell them apart.
    edited = {one.path for one in wanted if applier.is_outdated(one)}
    wanted = [one for one in wanted if one.path not in edited]
    wanted.sort(key=lambda one: passed.index((one.scenario, one.device)))
    of_python = list(_attach_to_python(run, settings, [one for one in wanted if one.is_of_python]))
    wanted = [one for one in wanted if not one.is_of_python]
    snapshots: Counter[str] = Counter()
    outcomes: Counter[str] = Counter()
    # From the end of each file, so that the lines of the steps still to come stay as the run saw them.
    wanted.sort(key=lambda one: (-one.line, one.path))
    for _, takes in groupby(wanted, key=lambda one: one.place):
        if (proposal := agreed(run, list(takes))) and not applier.obstacle_to(proposal, "everywhere"):
            applier.apply(proposal, "everywhere")
            snapshots[proposal.path] += 1
            outcomes[proposal.path] += "expect" in proposal.new and "expect" not in proposal.old
    applier.save()
    lines = [
        f"{path}: attached {counted(count, 'snapshot')}"
        + (f" and {counted(outcomes[path], 'outcome')}" if outcomes[path] else "")
        for path, count in sorted(snapshots.items())
    ]
    lines += [f"{path}: was edited during the run, so nothing was attached; run it again" for path in sorted(edited)]
    return lines + of_python or ["No snapshot was attached: only steps that lack one get one, in scenarios that pass."]


def review_hint(run: Path) -> list[str]:
    """A line for the end of a run that has something to review."""
    count = len(changes_in(load_proposals(run)))
    return [f"{counted(count, 'change')} to review: replay review"] if count else []


def _attach_to_python(run: Path, settings: Settings, proposals: Sequence[Proposal]) -> Iterator[str]:
    """Attach the snapshots, and yield a line for each file. Of the proposals for one step, the first counts."""
    for path in sorted({proposal.path for proposal in proposals}):
        steps = {(one.scenario, int(one.number)): one for one in reversed(proposals) if one.path == path}
        fresh = {one.new["snapshot"] for one in steps.values() if one.needs_snapshot}
        listing = listing_of(settings, settings.root / path)
        if not (listing and fresh):
            continue
        tests: dict[str, list[Tap]] = {}
        for (test, _), one in sorted(steps.items()):
            tests.setdefault(test, []).append(Tap(target=parse_target(one.new["target"]), snapshot=one.new["snapshot"]))
        store = SnapshotStore.of(settings, listing)
        with store.locked():
            for reference in fresh:
                snapshots_of(run).copy(reference, store)
            save_entries(listing, tests)
        yield f"{path}: attached {counted(len(fresh), 'snapshot')}"
