"""The end of an update run, for Python tests: their snapshots go into the listing of their file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from replay.base.text import counted
from replay.repairs.proposal import Proposal, snapshots_of
from replay.scenario.load import parse_target
from replay.scenario.settings import Settings
from replay.scenario.snapshots.python_steps import listing_of, save_entries
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.steps import Tap


def attach_to_python(run: Path, settings: Settings, proposals: Sequence[Proposal]) -> Iterator[str]:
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
