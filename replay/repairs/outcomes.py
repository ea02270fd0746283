"""The outcome that an update run gives a written step: what a recording would expect, and every take bears out."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from replay.base.errors import Refusal
from replay.base.text import normalise
from replay.evidence.effects.changes import changed
from replay.evidence.effects.effect import Act, Effect, Transition
from replay.evidence.effects.verify import verify
from replay.record.effects import effect_of, without
from replay.repairs.proposal import Proposal, effect_from, snapshots_of
from replay.repairs.refit import as_templates
from replay.scenario import steps
from replay.scenario.variables import names_in
from replay.screen import Point, Screen

# Without `expect`, these pass on any change. The other kinds check their own result.
_UNSPECIFIC = (
    steps.Tap,
    steps.DoubleTap,
    steps.LongPress,
    steps.Swipe,
    steps.Drag,
    steps.Pinch,
    steps.Press,
    steps.OpenLink,
)


def lacks_outcome(step: steps.Step) -> bool:
    """One with overrides gets none, since they would inherit it on devices that this run has not seen."""
    return isinstance(step, _UNSPECIFIC) and step.expect is None and not step.overrides


def outcome_of(
    written: steps.ActionStep,
    taken: steps.ActionStep,
    before: Screen,
    after: Screen,
    point: Point | None,
    variables: Mapping[str, str],
) -> Effect | None:
    """Only the step's own variables can stand in it. A part that shows another's value would not outlast that."""
    values = {normalise(value) for value in variables.values()} - {""}
    effect = effect_of(Act(taken.key, point), before, after)
    # A change in the picture is looked for around the touch.
    effect = replace(effect, pixels=effect.pixels and point is not None, recording=None)
    effect = as_templates(replace(written, name=None), replace(taken, name=None))(effect)
    return without(effect, lambda text: any(_shows(value, text) for value in values)) or None


def _shows(value: str, text: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text, re.IGNORECASE))


def still_shows(effect: Effect, before: Screen, after: Screen, later: Screen, point: Point | None) -> bool:
    """Whether the outcome that was seen in `after` is on a later screen too. No toast stays, so that is left aside."""
    if names_in(effect):
        return not changed(after, later)
    with suppress(Refusal):
        lasting = replace(effect, toast=None, pixels=False, recording=Transition(before, after, point))
        return not (lasting and verify(lasting, before, later, point=point).drift)
    return False


def agreed(run: Path, takes: Sequence[Proposal]) -> Proposal | None:
    """Of all that was proposed for one step, by each row, caller and device, the first whose outcome fits them all."""
    first = takes[0]
    if "expect" in first.old:
        return first
    for take in takes:
        if "expect" in take.new and all(_fits(run, take, other) for other in takes if other is not take):
            return take
    plain = {name: text for name, text in first.new.items() if name != "expect"}
    return replace(first, new=plain) if first.needs_snapshot else None


def _fits(run: Path, take: Proposal, other: Proposal) -> bool:
    effect = effect_from(take.new["expect"])
    if names_in(effect):
        return take.new["expect"] == other.new.get("expect")
    recorded, live = (snapshots_of(run).load(one.new["snapshot"]).transition for one in (take, other))
    with suppress(Refusal):
        if recorded and live:
            verdict = verify(replace(effect, recording=recorded), live.before, live.after, point=live.point)
            return not (verdict.drift and take.device == other.device)
    return False
