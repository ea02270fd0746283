"""Whether a live step had its effect."""

from dataclasses import dataclass

from replay.base.errors import Unverified
from replay.base.text import quoted
from replay.evidence.effects.changes import tree_changes
from replay.evidence.effects.conditions import conditions_of
from replay.evidence.effects.effect import Effect, Transition, Verdict
from replay.evidence.effects.noise import foreground
from replay.evidence.effects.parts import Outcome, as_recorded, literally
from replay.evidence.effects.resemblance import is_same_change, leaves_the_rest
from replay.evidence.select import text_fits
from replay.evidence.show import show
from replay.evidence.target import Regex, Target, Text
from replay.screen import Point, Screen

_CHANGES_TOLD = 4


@dataclass(frozen=True, slots=True)
class _Part:
    claim: str
    outcome: Outcome
    excusable: bool = False


def verify(effect: Effect, before: Screen, after: Screen, *, point: Point | None = None) -> Verdict:
    """Raises Unverified unless the effect came about between the screens. `point` is where the live touch landed."""
    if not effect:
        return Verdict("there is no effect to look for", unchecked=True)
    recorded, live = effect.recording, Transition(before, after, point)
    parts = [_control(target, recorded, live) for target in effect.appears]
    parts += [_vanishing(target, recorded, live) for target in effect.vanishes]
    if effect.app:
        parts.append(_app(effect.app, live))
    if effect.toast:
        parts.append(_toast(effect.toast, after))
    if effect.pixels:
        parts.append(_picture(live))
    missing = [part for part in parts if part.outcome is Outcome.MISSING]
    came = [part for part in parts if part.outcome in (Outcome.CAME, Outcome.DRIFTED)]
    if missing:
        excused = recorded and all(part.excusable for part in missing)
        if not (recorded and excused and is_same_change(recorded, live, conditions_of(recorded, live))):
            raise _refusal("the step did not have its effect", missing, live)
        return Verdict(f"the screen changed as recorded, but not so that {_claims(missing)}", drift=True)
    if not came:
        raise _refusal("the effect held before the step, so it proves nothing", parts, live)
    drift = any(part.outcome is Outcome.DRIFTED for part in came)
    return Verdict(_claims(came), drift=drift, used_pixels=effect.pixels)


def _control(target: Target, recorded: Transition | None, live: Transition, verb: str = "appears") -> _Part:
    claim = f"{show(target)} {verb}"
    if recorded is None or literally(target, recorded.before, recorded.after) is not Outcome.CAME:
        return _Part(claim, literally(target, live.before, live.after))
    return _Part(claim, as_recorded(target, recorded, live, conditions_of(recorded, live)))


def _vanishing(target: Target, recorded: Transition | None, live: Transition) -> _Part:
    backwards = recorded and Transition(recorded.after, recorded.before)
    part = _control(target, backwards, Transition(live.after, live.before), "vanishes")
    if part.outcome is Outcome.HELD or (
        recorded and not leaves_the_rest(recorded, live, conditions_of(recorded, live))
    ):
        return _Part(part.claim, Outcome.MISSING)
    return part


def _app(package: str, live: Transition) -> _Part:
    outcome = Outcome.HELD if foreground(live.before) == package else Outcome.CAME
    return _Part(f"{package} comes to the front", outcome if foreground(live.after) == package else Outcome.MISSING)


def _toast(text: Text, after: Screen) -> _Part:
    claim = f"a toast says {quoted(text.pattern if isinstance(text, Regex) else text)}"
    return _Part(claim, Outcome.CAME if after.toast and text_fits(text, after.toast) else Outcome.MISSING)


def _picture(live: Transition) -> _Part:
    from replay.evidence.effects.picture import redrawn

    came = redrawn(live.before, live.after, live.point)
    return _Part("the picture changes", Outcome.CAME if came else Outcome.MISSING)


def _claims(parts: list[_Part]) -> str:
    return "; ".join(part.claim for part in parts)


def _refusal(reason: str, parts: list[_Part], live: Transition) -> Unverified:
    changes = tree_changes(live.before, live.after)
    more = [f"{len(changes) - _CHANGES_TOLD} more changes"] if len(changes) > _CHANGES_TOLD else []
    seen = "; ".join(changes[:_CHANGES_TOLD] + more) or "nothing changed in the tree"
    return Unverified(reason, expected=_claims(parts), seen=seen)
