"""Whether a live step had its effect."""

from collections.abc import Iterator
from dataclasses import dataclass

from replay.base.errors import Unverified
from replay.base.text import quoted
from replay.evidence.effects.changes import tree_changes
from replay.evidence.effects.comparison import scroll_between
from replay.evidence.effects.effect import Effect, Transition, Verdict
from replay.evidence.effects.noise import foreground, is_home, showing
from replay.evidence.effects.parts import Outcome, as_recorded, literally, vanished_as_recorded
from replay.evidence.effects.resemblance import Resemblance
from replay.evidence.select import text_fits
from replay.evidence.show import show
from replay.evidence.target import Regex, Target, Text
from replay.evidence.visible import visible
from replay.screen import Point, Screen

_CHANGES_TOLD = 4


@dataclass(frozen=True, slots=True)
class _Part:
    claim: str
    outcome: Outcome
    derived: bool
    """The recording bears it out. One that it does not was written by a person, and is taken literally."""


def verify(effect: Effect, before: Screen, after: Screen, *, point: Point | None = None) -> Verdict:
    """Raises Unverified unless the effect came about between the screens. `point` is where the live touch landed."""
    if not effect:
        return Verdict("there is no effect to look for", unchecked=True)
    live = Transition(before, after, point)
    steps = Resemblance(effect.recording, live) if effect.recording else None
    parts = list(_parts(effect, live, steps))

    def having(*outcomes: Outcome) -> list[_Part]:
        return [part for part in parts if part.outcome in outcomes]

    recorded = steps if all(part.derived for part in parts) else None
    came, lacking = having(Outcome.CAME, Outcome.DRIFTED), having(Outcome.LACKING)
    unproven = [] if came else having(Outcome.UNTOLD)
    if recorded and len(came) < len(parts) and _has_scrolled_alike(effect, recorded):
        return Verdict("the list moved as it did in the recording")
    if missing := having(Outcome.MISSING):
        raise _refusal("the step did not have its effect", missing + lacking, live)
    if (lacking or unproven) and not (steps and steps.is_same_change()):
        raise _refusal("the step did not have its effect", lacking + unproven, live)
    if not (came or lacking or unproven):
        raise _refusal("the effect held before the step, so it proves nothing", parts, live)
    if recorded and not effect.app and recorded.is_other_screen():
        raise _refusal("the step led to another screen than in the recording", parts, live, "its screen, where")
    if lacking or unproven:
        return Verdict(f"the screen changed as recorded, though not so that {_claims(lacking + unproven)}", drift=True)
    drift = bool(having(Outcome.DRIFTED))
    return Verdict(_claims(came), drift=drift, used_pixels=effect.pixels)


def _parts(effect: Effect, live: Transition, steps: Resemblance | None) -> Iterator[_Part]:
    for target in effect.appears:
        yield _appearing(target, live, steps)
    for target in effect.vanishes:
        yield _vanishing(target, live, steps)
    if effect.app:
        yield _app(effect.app, live, steps)
    if effect.toast:
        yield _toast(effect.toast, live, steps)
    if effect.pixels:
        from replay.evidence.effects.picture import is_redrawn_as_recorded

        came = is_redrawn_as_recorded(effect.recording, live)
        yield _Part("the picture changes at the touch", Outcome.CAME if came else Outcome.MISSING, bool(steps))


def _appearing(target: Target, live: Transition, steps: Resemblance | None) -> _Part:
    claim = f"{show(target)} appears"
    # Some trees describe what they never draw. Then the recording's did too.
    if _is_unseen(target, live.after) and not (steps and _is_unseen(target, steps.recorded.after)):
        return _Part(claim, Outcome.MISSING, derived=False)
    if steps and literally(target, steps.recorded.before, steps.recorded.after) is Outcome.CAME:
        return _Part(claim, as_recorded(target, steps), derived=True)
    return _Part(claim, literally(target, live.before, live.after), derived=False)


def _is_unseen(target: Target, screen: Screen) -> bool:
    return bool(showing(target, screen)) and not visible(target, screen)


def _vanishing(target: Target, live: Transition, steps: Resemblance | None) -> _Part:
    claim = f"{show(target)} vanishes"
    if steps and literally(target, steps.recorded.after, steps.recorded.before) is Outcome.CAME:
        return _Part(claim, vanished_as_recorded(target, steps), derived=True)
    if showing(target, live.after):
        return _Part(claim, Outcome.MISSING, derived=False)
    return _Part(claim, Outcome.CAME if showing(target, live.before) else Outcome.HELD, derived=False)


def _app(package: str, live: Transition, steps: Resemblance | None) -> _Part:
    derived = steps is not None and foreground(steps.recorded.after) == package
    was, now = foreground(live.before), foreground(live.after)
    if now == package or (derived and is_home(package) and is_home(now)):
        outcome = Outcome.HELD if was == now else Outcome.CAME
    elif steps and derived and now not in ("", was) and is_home(now) == is_home(package):
        # Devices differ in their browser, camera and dialler.
        outcome = Outcome.DRIFTED
    else:
        outcome = Outcome.MISSING
    return _Part(f"{package} comes to the front", outcome, derived)


def _toast(text: Text, live: Transition, steps: Resemblance | None) -> _Part:
    derived = steps is not None and text_fits(text, steps.recorded.after.toast)
    if live.after.toast and text_fits(text, live.after.toast):
        outcome = Outcome.CAME
    elif live.after.toast and steps and derived and steps.conditions.translated:
        # Any toast might be its translation, and there is no id to tell.
        outcome = Outcome.DRIFTED
    else:
        outcome = Outcome.MISSING
    return _Part(f"a toast says {quoted(text.pattern if isinstance(text, Regex) else text)}", outcome, derived)


def _has_scrolled_alike(effect: Effect, steps: Resemblance) -> bool:
    """Which rows a swipe brings into view is a matter of the device."""
    if effect.toast or effect.vanishes or any(target.row or target.checked is not None for target in effect.appears):
        return False
    direction = scroll_between(steps.recorded.before, steps.recorded.after)
    return direction is not None and direction == scroll_between(steps.live.before, steps.live.after)


def _claims(parts: list[_Part]) -> str:
    return "; ".join(part.claim for part in parts)


def _refusal(reason: str, parts: list[_Part], live: Transition, lead: str = "") -> Unverified:
    changes = tree_changes(live.before, live.after)
    more = [f"{len(changes) - _CHANGES_TOLD} more changes"] if len(changes) > _CHANGES_TOLD else []
    seen = "; ".join(changes[:_CHANGES_TOLD] + more) or "nothing changed in the tree"
    return Unverified(reason, expected=f"{lead} {_claims(parts)}".strip(), seen=seen)
