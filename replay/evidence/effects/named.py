"""The parts that `expect` names. A person's hold literally. The recorder's sum up the whole comparison."""

import re
from collections.abc import Iterator
from functools import lru_cache

from replay.base.text import quoted
from replay.evidence.absence import unready
from replay.evidence.authorship import part_digest
from replay.evidence.effects.comparison import signature, tally
from replay.evidence.effects.conditions import Conditions
from replay.evidence.effects.counterparts import counterpart
from replay.evidence.effects.derive import candidate_digests
from replay.evidence.effects.effect import Effect, Transition
from replay.evidence.effects.findings import Fault, Findings
from replay.evidence.effects.messages import has_shown
from replay.evidence.effects.noise import behind_drawers, foreground, is_home, label_of, showing
from replay.evidence.effects.outcome import Outcome
from replay.evidence.effects.states import check_state, has_state
from replay.evidence.effects.wording import has_other_numbers, is_same_message
from replay.evidence.masks import as_pattern, with_patterns
from replay.evidence.select import find_all, text_fits
from replay.evidence.show import show
from replay.evidence.target import Regex, Target, Text
from replay.evidence.text import fold, tells_of_trouble
from replay.evidence.translation import translator_for
from replay.evidence.visible import fits_message, visible
from replay.screen import Node, Screen

# Some makers' systems show these over any app.
_SYSTEM_TOAST = re.compile(r"clipboard|^copied\W*$", re.IGNORECASE)


def is_written(effect: Effect, key: str, part: object) -> bool:
    recording = effect.recording
    if recording is None:
        return True
    derived = recording.derived if recording.derived is not None else _worked_out(recording)
    return part_digest(key, part) not in derived


def written_texts(effect: Effect) -> list[Target]:
    """Where a person has said what a text must be, the recording has no say on it."""
    parts = [(key, target) for key in ("appears", "vanishes") for target in getattr(effect, key)]
    return [target for key, target in parts if is_written(effect, key, target) and (target.text or target.desc)]


def claims(effect: Effect) -> str:
    return "; ".join(claim for claim in _claims(effect))


def check(effect: Effect, live: Transition, outcome: Outcome | None, found: Findings) -> None:
    conditions = outcome.conditions if outcome else None
    for target in effect.appears:
        if outcome is None or is_written(effect, "appears", target):
            _written_appears(target, live, found)
        else:
            _derived_appears(target, outcome, found)
    for target in effect.vanishes:
        _vanishes(target, live, None if is_written(effect, "vanishes", target) else conditions, found)
    if effect.app:
        _app(effect.app, live, not is_written(effect, "app", effect.app), found)
    if effect.toast:
        _toast(effect.toast, live, None if is_written(effect, "toast", effect.toast) else conditions, found)
    elif conditions:
        check_no_toast(effect, conditions, found)
    if effect.pixels:
        _pixels(effect, live, conditions, found)


_worked_out = lru_cache(maxsize=8)(candidate_digests)


def _claims(effect: Effect) -> Iterator[str]:
    yield from (f"{show(target)} appears" for target in effect.appears)
    yield from (f"{show(target)} vanishes" for target in effect.vanishes)
    if effect.app:
        yield f"{effect.app} comes to the front"
    if effect.toast:
        yield f"a toast says {quoted(effect.toast.pattern if isinstance(effect.toast, Regex) else effect.toast)}"
    if effect.pixels:
        yield "the picture changes at the touch"


def _written_appears(target: Target, live: Transition, found: Findings) -> None:
    claim, wanted = claims(Effect(appears=(target,))), with_patterns(target)
    if has_shown(wanted, live):
        found.came.append(claim)
    elif not visible(wanted, live.after):
        found.faults.append(Fault("", claim))
    elif len(_fitting(wanted, live.after)) > len(_fitting(wanted, live.before)):
        found.came.append(claim)
    else:
        found.held.append(claim)


def _fitting(target: Target, screen: Screen) -> list[Node]:
    return [node for node in find_all(target, screen) if node not in behind_drawers(screen)]


def _derived_appears(target: Target, outcome: Outcome, found: Findings) -> None:
    conditions = outcome.conditions
    claim, wanted = claims(Effect(appears=(target,))), with_patterns(target)
    recorded, live = conditions.original, conditions.live
    nodes, shown = showing(wanted, recorded.after), showing(wanted, live.after)
    # Some trees describe what they never draw. Then the recording's did too.
    if shown and not visible(wanted, live.after) and visible(wanted, recorded.after):
        found.faults.append(Fault("a recorded part is in the tree, but the user cannot see it", claim))
    elif len(shown) > len(showing(wanted, live.before)):
        found.came.append(claim)
    elif shown:
        found.held.append(claim)
    elif nodes and has_state(target):
        check_state(target, nodes[0], recorded, live, found)
    elif nodes and conditions.same_ids and not outcome.answers_for(nodes[0]):
        found.lacking.extend([claim] * (not label_of(nodes[0]) or not conditions.translated))


def _vanishes(target: Target, live: Transition, conditions: Conditions | None, found: Findings) -> None:
    claim, wanted = claims(Effect(vanishes=(target,))), with_patterns(target)
    find = showing if conditions else _fitting
    was, now = find(wanted, live.before), find(wanted, live.after)
    left_over = len(showing(wanted, conditions.original.after)) if conditions else 0
    if len(now) > left_over and not (conditions and len(now) < len(was)):
        found.faults.append(Fault("", claim))
    elif (why := unready(live.after)) and not (conditions and unready(conditions.original.after)):
        found.faults.append(Fault("nothing is absent from a page that is not ready", claim, why))
    elif len(now) < len(was):
        found.came.append(claim)
    elif conditions is None:
        found.held.append(claim)
    elif _twin_vanishes(wanted, conditions):
        found.came.append(claim)
        found.drifted.append(f"{show(target)} is known by other evidence")
    else:
        found.faults.append(Fault("", claim))


def _twin_vanishes(target: Target, conditions: Conditions) -> bool:
    """The very control must have been there, and be gone: that some other went proves nothing."""
    recorded, live = conditions.original.before, conditions.live
    nodes = showing(target, recorded)
    twin = counterpart(nodes[0], recorded, live.before) if nodes else None
    return bool(twin and twin.node and signature(twin.node) in tally(live.before) - tally(live.after))


def _app(package: str, live: Transition, derived: bool, found: Findings) -> None:
    claim, was, now = claims(Effect(app=package)), foreground(live.before), foreground(live.after)
    if now == package or (derived and is_home(package) and is_home(now)):
        (found.held if was == now else found.came).append(claim)
    elif derived and now not in ("", was) and is_home(now) == is_home(package):
        # Devices differ in their browser, camera and dialler.
        found.came.append(claim)
        found.drifted.append(f"this device opens {now}")
    else:
        found.faults.append(Fault("", claim))


def _toast(text: Text, live: Transition, conditions: Conditions | None, found: Findings) -> None:
    claim, seen = claims(Effect(toast=text)), live.after.toast
    recorded = conditions.original.after.toast if conditions else ""
    agrees = _agrees(recorded, seen, conditions) if conditions and seen else False
    if (seen and text_fits(as_pattern(text), seen)) or agrees:
        found.came.append(claim)
    elif agrees is None:
        found.came.append("a toast shows")
        found.skipped.append(f"{quoted(recorded, 60)}, which the app's dictionary does not have")
    elif seen:
        found.faults.append(Fault("the toast says something else", recorded or claim, seen))
    else:
        found.faults.append(Fault("", claim))


def _agrees(recorded: str, seen: str, conditions: Conditions) -> bool | None:
    """None if the words cannot be compared."""
    expected = conditions.with_inputs(recorded)
    if not conditions.translated:
        return fold(expected) == fold(seen) or is_same_message(expected, seen)
    agrees = translator_for(conditions.original.before, conditions.live.before).agrees(expected, seen)
    return False if agrees is None and has_other_numbers(expected, seen) else agrees


def _pixels(effect: Effect, live: Transition, conditions: Conditions | None, found: Findings) -> None:
    from replay.evidence.effects import drawn, picture

    claim = claims(Effect(pixels=True))
    if not picture.is_redrawn_as_recorded(conditions.original if conditions else None, live):
        found.faults.append(Fault("", claim))
        return
    found.came.append(claim)
    if conditions:
        drawn.check_touched_surface(conditions, effect.varies, found)


def check_no_toast(effect: Effect, conditions: Conditions, found: Findings) -> None:
    seen = "" if conditions.original.after.toast else conditions.live.after.toast
    wanted = (with_patterns(target) for target in (*effect.varies, *effect.appears))
    is_systems = _SYSTEM_TOAST.search(seen) and not tells_of_trouble(seen)
    if seen and not is_systems and not any(fits_message(target, seen) for target in wanted):
        found.faults.append(Fault("a toast showed that the recording does not have", "", seen, lasting=True))
