"""The record, kept in a step's snapshot, of which keys the recorder wrote."""

from dataclasses import replace
from functools import lru_cache

from replay.evidence.authorship import key_digests, part_digests
from replay.evidence.effects.effect import Effect, Transition
from replay.evidence.target import Recording
from replay.scenario.steps import ActionStep, Step
from replay.scenario.store import Snapshot
from replay.screen import Point, Screen


def digests_of(step: Step) -> frozenset[str]:
    """Of every key in the step's targets, and of every part of its `expect`."""
    keys = frozenset(digest for target in step.targets.values() for digest in key_digests(target).values())
    return keys | (part_digests(step.expect) if isinstance(step, ActionStep) and step.expect else frozenset())


def recorders_digests(step: Step, snapshot: Snapshot) -> frozenset[str]:
    """Of the keys that stand in the file as the recorder wrote them. Older snapshots leave them to be worked out."""
    if snapshot.derived is not None:
        return snapshot.derived & digests_of(step)
    after = snapshot.after if isinstance(step, ActionStep) and step.expect else None
    return _worked_out(snapshot.before, after, snapshot.points) & digests_of(step)


# A run asks once ahead of the step, and again at its turn.
@lru_cache(maxsize=1)
def _worked_out(before: Screen, after: Screen | None, points: tuple[Point, ...]) -> frozenset[str]:
    from replay.evidence.describe import described_digests
    from replay.evidence.effects.derive import candidate_digests

    found = frozenset().union(*(described_digests(Recording(before, point)) for point in points))
    return found | candidate_digests(Transition(before, after, next(iter(points), None))) if after else found


def with_removed_parts(effect: Effect, recording: Transition, kind: str) -> Effect:
    """Before `varies`, what differed between runs was deleted from `expect`. It must not decide now."""
    from replay.evidence.effects.derive import choose
    from replay.evidence.masks import has_mask

    if not (recording.derived and part_digests(effect) <= recording.derived):
        return effect
    removed = (one for one in choose(recording, kind).appears if one not in effect.appears)
    worded = (one for one in removed if isinstance(label := one.text or one.desc, str) and not has_mask(label))
    return replace(effect, varies=(*effect.varies, *worded))
