"""The end of an update run: the one time that a replay writes to scenarios."""

from collections.abc import Iterable
from pathlib import Path

from replay.repairs.applier import RepairApplier
from replay.repairs.changes import changes_in
from replay.repairs.proposal import load_proposals
from replay.run.events import ScenarioResult
from replay.scenario.settings import Settings


def attach_snapshots(run: Path, settings: Settings, results: Iterable[ScenarioResult]) -> list[str]:
    """Give the steps of scenarios that passed the snapshots that this run took, and say what was done.

    Drift is left for a review. Where several devices ran a step, the snapshot is that of the first in `results`.
    """
    passed = [(result.name, result.device) for result in results if result.status == "passed"]
    applier = RepairApplier(run, settings)
    wanted = [one for one in applier.proposals if not one.drift and (one.scenario, one.device) in passed]
    counts: dict[str, int] = {}
    done: set[str] = set()
    # Steps without a snapshot can be alike, so only their lines tell them apart.
    edited = {one.path for one in wanted if applier.is_outdated(one)}
    wanted = [one for one in wanted if one.path not in edited]
    # From the end of each file, so that the lines of the steps still to come stay as the run saw them.
    for proposal in sorted(wanted, key=lambda one: (-one.line, passed.index((one.scenario, one.device)))):
        if proposal.place not in done and not applier.obstacle_to(proposal, "everywhere"):
            applier.apply(proposal, "everywhere")
            counts[proposal.path] = counts.get(proposal.path, 0) + 1
        done.add(proposal.place)
    applier.save()
    lines = [f"{path}: attached {count} snapshot{'s' * (count > 1)}" for path, count in sorted(counts.items())]
    lines += [f"{path}: was edited during the run, so nothing was attached; run it again" for path in sorted(edited)]
    return lines or ["No snapshot was attached: only steps that lack one get one, in scenarios that pass."]


def review_hint(run: Path) -> list[str]:
    """A line for the end of a run that has something to review."""
    count = len(changes_in(load_proposals(run)))
    return [f"{count} change{'s' * (count > 1)} to review: replay review"] if count else []
