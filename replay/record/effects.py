"""What a recorded step will be expected to bring about."""

from collections.abc import Callable
from dataclasses import replace

from replay.evidence.effects.derive import describe_effect
from replay.evidence.effects.effect import Act, Effect
from replay.evidence.show import show
from replay.evidence.target import Regex
from replay.run import prompts
from replay.scenario.privacy.secrets import MASK
from replay.screen import Screen


def is_prompted(screen: Screen) -> bool:
    """A prompt of the system's is up. Other devices may not ask, so no step may expect it."""
    return bool(prompts.permission_buttons(screen) or prompts.decline_button(screen))


def effect_of(act: Act, before: Screen, after: Screen) -> Effect:
    """Both screens are masked, and a replay will not see the masks."""
    if is_prompted(after):
        return Effect()
    return without(describe_effect(before, after, step=act), lambda text: MASK in text)


def without(effect: Effect, unwanted: Callable[[str], bool]) -> Effect:
    toast = effect.toast.pattern if isinstance(effect.toast, Regex) else effect.toast
    return replace(
        effect,
        appears=tuple(target for target in effect.appears if not unwanted(show(target))),
        vanishes=tuple(target for target in effect.vanishes if not unwanted(show(target))),
        varies=tuple(target for target in effect.varies if not unwanted(show(target))),
        toast=None if toast and unwanted(toast) else effect.toast,
    )
