"""What a second run of a step teaches about the parts of its outcome that vary."""

from dataclasses import replace

from replay.base.errors import Unverified
from replay.base.text import normalise
from replay.evidence.effects.effect import Effect, Transition
from replay.evidence.effects.expected import check_expected
from replay.evidence.effects.findings import Findings
from replay.evidence.effects.named import is_written
from replay.evidence.effects.noise import showing
from replay.evidence.effects.statements import Statement
from replay.evidence.effects.unexpected import check_unexpected
from replay.evidence.effects.verify import outcome_of, side_effect_faults, verify_step
from replay.evidence.masks import common_mask, masked, unmasked_part
from replay.evidence.target import Target
from replay.evidence.text import contrary, tells_of_trouble, words
from replay.evidence.thresholds import effects as thresholds


def learn(effect: Effect, take: Transition) -> Effect | None:
    """The effect, with what differed in this take under `varies`. None if the take had another outcome."""
    outcome = outcome_of(effect, take)
    if outcome is None or effect.recording is None:
        return None
    check_expected(outcome, found := Findings())
    check_unexpected(outcome, found)
    faults = found.faults if effect else side_effect_faults(effect, take)
    differing = [fault.statements for fault in faults if any(fault.statements)]
    toast = "" if effect.toast else take.after.toast
    if len(differing) > thresholds.MOST_VARYING or tells_of_trouble(toast) or any(map(_went_wrong, differing)):
        return None
    learnt = [_varying(*pair) for pair in differing] + [Target(text=masked(normalise(toast)))] * bool(toast)
    varied = {node for target in learnt for node in showing(target, effect.recording.after)}

    def lasts(target: Target) -> bool:
        assert effect.recording
        is_stale = not showing(target, take.after) or not varied.isdisjoint(showing(target, effect.recording.after))
        return is_written(effect, "appears", target) or not is_stale

    varies = tuple(dict.fromkeys((*effect.varies, *learnt)))
    narrowed = replace(effect, appears=tuple(filter(lasts, effect.appears)), varies=varies)
    # Where all that was named varies, its masks are what is left to look for.
    masks = tuple(one for one in learnt if showing(one, take.after))
    named = narrowed if narrowed or not effect else replace(narrowed, appears=masks)
    try:
        verify_step(named, take)
    except Unverified:
        return None
    return named if named or not effect else None


def _went_wrong(pair: tuple[Statement | None, Statement | None]) -> bool:
    old, new = (one.text if one else "" for one in pair)
    return (tells_of_trouble(new) and not tells_of_trouble(old)) or (bool(old and new) and contrary(old, new))


def _varying(old: Statement | None, new: Statement | None) -> Target:
    one = old or new
    assert one
    text = common_mask(masked(old.text), masked(new.text)) if old and new else masked(one.text)
    if one.id and old and new and old.id == new.id and not words(unmasked_part(text)):
        return Target(id=one.id)
    if old and new and not any(map(str.isalnum, unmasked_part(text))) and "{any}" in text:
        text = masked(old.text)  # A mask alone would fit every text of the page.
    key = "text" if one.node.text else "desc"
    return Target(id=one.id or None, **{key: text})  # type: ignore[arg-type]
