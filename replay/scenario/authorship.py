"""The record, kept in a step's snapshot, of which keys the recorder wrote."""

from dataclasses import replace

from replay.evidence.authorship import key_digests, part_digests
from replay.evidence.effects.effect import Effect, Transition
from replay.evidence.target import Recording
from replay.scenario.steps import ActionStep, Step
from replay.scenario.store import Snapshot


def digests_of(step: Step) -> frozenset[str]:
    """Of every key in the step's targets, and of every part of its `expect`."""
    keys = frozenset(digest for target in step.targets.values() for digest in key_digests(target).values())
    return keys | (part_digests(step.expect) if isinstance(step, ActionStep) and step.expect else frozenset())


def recorders_digests(step: Step, snapshot: Snapshot) -> frozenset[str]:
    """Of the keys that stand in the file as the recorder wrote them. Older snapshots leave them to be worked out."""
    if snapshot.derived is not None:
        return snapshot.derived & digests_of(step)
    from replay.evidence.describe import described_digests
    from replay.evidence.effects.derive import candidate_digests

    found = frozenset().union(*(described_digests(Recording(snapshot.before, point)) for point in snapshot.points))
    if isinstance(step, ActionStep) and step.expect and snapshot.transition:
        found |= candidate_digests(snapshot.transition)
    return found & digests_of(step)


def with_removed_parts(effect: Effect, recording: Transition, kind: str) -> Effect:
    """Before `varies`, what differed between runs was deleted from `expect`. It must not decide now."""
    from replay.evidence.effects.derive import choose
    from replay.evidence.masks import has_mask

    if not (recording.derived and part_digests(effect) <= recording.derived):
        return effect
    removed = (one for one in choose(recording, kind).appears if one not in effect.appears)
    worded = (one for one in removed if isinstance(label := one.text or one.desc, str) and not has_mask(label))
    return replace(effect, varies=(*effect.varies, *worded))
