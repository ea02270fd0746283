"""The step that fits new screens and differs least from the one that is written. The screens are masked."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from replay.base.errors import Refusal, ReplayError
from replay.evidence.authorship import part_digests
from replay.evidence.describe import describe, written_keys
from replay.evidence.effects.effect import Act, Effect, Transition
from replay.evidence.effects.verify import verify
from replay.evidence.recorded import is_recorded
from replay.evidence.show import show
from replay.evidence.target import Recording, Target
from replay.record.effects import effect_of
from replay.scenario.privacy.secrets import MASK
from replay.scenario.variables import escape, map_leaves, map_texts, names_in
from replay.screen import Point, Screen

T = TypeVar("T")


class Unrepairable(ReplayError):
    """The screens of this run give no step that could stand in for the written one."""


def backs(target: Target, screen: Screen, point: Point) -> bool:
    """The target's own fields pick the control at this point, so that the screen can be its recording."""
    return target.drawn is None and is_recorded(replace(target, recording=Recording(screen, point)))


def repaired_target(written: Target, taken: Target, screen: Screen, point: Point) -> Target:
    """`taken` is `written` as the run saw it, with its variables filled in."""
    if backs(taken, screen, point):
        return written
    fresh = replace(describe(screen, *point), recording=None)
    if fresh.drawn is not None and taken.drawn is not None:
        fresh = replace(fresh, drawn=taken.drawn)  # It is only a name, which a person may have chosen.
    if MASK in show(fresh):
        raise Unrepairable("the control is now named only by text that is masked; give it an id")
    if not (kept := written_keys(taken)):
        return escape(fresh)
    if fresh.drawn is not None or backs(replace(fresh, **_values(taken, kept)), screen, point):
        return replace(escape(fresh), **_values(written, kept))
    raise Unrepairable(f"a key that a person wrote no longer fits; this run found the target as {show(fresh)}")


def repaired_effect(written: Effect, taken: Effect, act: Act, before: Screen, after: Screen) -> Effect:
    """What a person wrote is kept, and so is what still shows. Each other part makes way for a new one."""
    derived = taken.recording.derived if taken.recording else frozenset()

    def is_persons(part: Effect) -> bool:
        return derived is not None and not part_digests(part) <= derived

    def holds(part: Effect) -> bool:
        try:
            verify(
                replace(part, recording=Transition(before, after, act.point) if part.pixels else None), before, after
            )
        except Refusal:
            return False
        return True

    pairs = list(zip(_parts(written), _parts(taken), strict=True))
    kept = [(part, filled) for part, filled in pairs if is_persons(part) or holds(filled)]
    if len(kept) == len(pairs):
        return written
    known = [filled for _, filled in kept]
    as_template = as_templates(written, taken)
    fresh = [part for part in _parts(effect_of(act, before, after)) if part not in known]
    parts = [part for part, _ in kept] + [as_template(part) for part in fresh[: len(pairs) - len(kept)]]
    effect = replace(_joined(parts), varies=written.varies)
    if not effect:
        raise Unrepairable("nothing on the new screens can stand for its effect; add an assertion after it")
    if not set(names_in(written)) <= set(names_in(effect)):
        raise Unrepairable("its effect holds a variable that no longer fits")
    return effect


def _values(target: Target, names: list[str]) -> dict[str, Any]:
    return {name: getattr(target, name) for name in names}


def _parts(effect: Effect) -> Iterator[Effect]:
    yield from (Effect(appears=(target,)) for target in effect.appears)
    yield from (Effect(vanishes=(target,)) for target in effect.vanishes)
    yield from filter(None, (Effect(app=effect.app), Effect(toast=effect.toast), Effect(pixels=effect.pixels)))


def _joined(parts: list[Effect]) -> Effect:
    return Effect(
        appears=tuple(target for part in parts for target in part.appears),
        vanishes=tuple(target for part in parts for target in part.vanishes),
        app=next((part.app for part in parts if part.app), None),
        toast=next((part.toast for part in parts if part.toast), None),
        pixels=any(part.pixels for part in parts),
    )


def as_templates(written: T, taken: T) -> Callable[[Effect], Effect]:
    """A function that writes captured texts as templates, with each variable back where its value shows."""
    by_value = dict(zip(_texts(taken), _texts(written), strict=True))
    return lambda value: map_texts(value, lambda text, _: by_value.get(text) or escape(text))


def _texts(value: object) -> list[str]:
    found: list[str] = []

    def note(leaf: object) -> object:
        found.append(str(leaf))
        return leaf

    map_leaves(value, note)
    return found
