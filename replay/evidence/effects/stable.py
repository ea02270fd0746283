"""What is left of a derived effect once a second run has shown which of it varies."""

from dataclasses import replace

from replay.base.errors import Unverified
from replay.evidence.effects.derive import choose
from replay.evidence.effects.effect import Effect
from replay.evidence.effects.verify import verify
from replay.screen import Screen


def stable_part(effect: Effect, before: Screen, after: Screen) -> Effect:
    """The parts that came about literally in this run too. Empty if the run had another outcome altogether.

    Where every part varied but the screen changed as recorded, others are chosen that both runs share.
    """

    def holds(part: Effect) -> bool:
        try:
            return not verify(part, before, after).unchecked
        except Unverified:
            return False

    kept = replace(
        effect,
        appears=tuple(target for target in effect.appears if holds(Effect(appears=(target,)))),
        vanishes=tuple(target for target in effect.vanishes if holds(Effect(vanishes=(target,)))),
        app=effect.app if holds(Effect(app=effect.app)) else None,
        toast=effect.toast if holds(Effect(toast=effect.toast)) else None,
        pixels=holds(Effect(pixels=effect.pixels)),
    )
    if kept or effect.recording is None or not holds(effect):
        return kept
    return replace(choose(effect.recording, "tap", holds), recording=effect.recording)
