"""The record, kept in a step's snapshot, of which keys the recorder wrote."""

from dataclasses import replace

from replay.evidence.effects.effect import Effect
from replay.evidence.effects.outcome import Outcome
from replay.evidence.selectors.authorship import key_digests, part_digests
from replay.scenario.settings import Privacy
from replay.scenario.snapshots.migration import migrated
from replay.scenario.snapshots.outcomes import summarised
from replay.scenario.snapshots.store import Snapshot, SnapshotStore
from replay.scenario.steps import ActionStep, Step
from replay.scenario.variables import escape


def digests_of(step: Step) -> frozenset[str]:
    """The digests of every key in the step's targets, and of every part of its `expect`."""
    keys = frozenset(digest for target in step.targets.values() for digest in key_digests(target).values())
    return keys | part_digests(step.expect) if isinstance(step, ActionStep) and step.expect is not None else keys


def recorders_digests(step: Step, snapshot: Snapshot) -> frozenset[str]:
    """The digests of the keys that stand in the file as the recorder wrote them."""
    return (snapshot.derived or frozenset()) & digests_of(step)


def load_snapshot(step: ActionStep, store: SnapshotStore) -> Snapshot:
    """The snapshot of a step as it is written, in the newest format."""
    assert step.snapshot
    return migrated(step, store.load(step.snapshot), store)


def with_outcome(step: ActionStep, snapshot: Snapshot, outcome: Outcome) -> tuple[ActionStep, Snapshot]:
    """The step with its `expect` drawn from this outcome, and the snapshot that goes with it."""
    derived = recorders_digests(step, snapshot)
    if step.expect is None or not _sums_up(step.expect, derived):
        return step, replace(snapshot, outcome=outcome)
    expect, summary = summarised(step.expect, derived, outcome)
    derived = derived - part_digests(step.expect) | summary
    return replace(step, expect=expect), replace(snapshot, outcome=outcome, derived=derived)


def is_summary_stale(step: ActionStep, store: SnapshotStore) -> bool:
    """Whether `expect` has a part of the recorder's for which the outcome has no line any longer."""
    if not step.snapshot or step.expect is None or (outcome := store.outcome(step.snapshot)) is None:
        return False
    parts = part_digests(step.expect)
    derived = parts.intersection(store.manifest(step.snapshot).derived or ())
    return _sums_up(step.expect, derived) and not parts <= part_digests(summarised(step.expect, derived, outcome)[0])


def _sums_up(expect: Effect, derived: frozenset[str]) -> bool:
    """Whether `expect` is drawn from the outcome. An `expect: nothing` that a person wrote is not."""
    return bool(expect or part_digests(expect) & derived)


def is_as_recorded(step: ActionStep, store: SnapshotStore, privacy: Privacy) -> bool:
    """Whether the step has just the keys that the recorder wrote, and its screen has lost nothing since.

    The recorder has looked for each target on that screen, and marked the step for review if it missed one.
    """
    assert step.snapshot
    manifest = store.manifest(step.snapshot)
    if step.review is not None or manifest.outcome is None or digests_of(step) != frozenset(manifest.derived or ()):
        return False
    # A mask over a canvas leaves no trace in the tree.
    may_lack_pixels = bool(privacy.mask or privacy.mask_text) or not manifest.before.picture
    is_drawn = any(target.drawn for target in step.targets.values())
    return not ((is_drawn and may_lack_pixels) or store.is_masked(step.snapshot))


def title_of(step: Step) -> str:
    """The heading of the step's outcome file."""
    return f"After: {step.caption}".replace(escape("${"), "${")
