"""Whether a live step had its effect."""

from replay.base.collector import collector_paused
from replay.base.errors import Unverified
from replay.base.text import quoted
from replay.evidence.effects import named
from replay.evidence.effects.changes import tree_changes
from replay.evidence.effects.conditions import Conditions
from replay.evidence.effects.days import check_dates_turned, check_days
from replay.evidence.effects.effect import Effect, Transition, Verdict
from replay.evidence.effects.expected import check_expected
from replay.evidence.effects.findings import Fault, Findings
from replay.evidence.effects.given import check_given_numbers
from replay.evidence.effects.lists import check_rows
from replay.evidence.effects.noise import showing
from replay.evidence.effects.outcome import Outcome
from replay.evidence.effects.parts import Kind
from replay.evidence.effects.proposals import is_new
from replay.evidence.effects.resemblance import Resemblance
from replay.evidence.effects.statements import key_of, statements
from replay.evidence.effects.states import check_other_switches
from replay.evidence.effects.surfaces import check_surface
from replay.evidence.effects.unexpected import check_unexpected
from replay.evidence.effects.varying import Varying
from replay.evidence.masks import masked
from replay.evidence.target import Target
from replay.evidence.text import tells_of_trouble, words
from replay.screen import Point, Screen

_TOLD = 4
_NO_EFFECT = "the step did not have its effect"


class ErrorShown(Unverified):
    """The app reported an error. That stands, even if the message goes away."""


class OutOfView(Unverified):
    """All that shows is as recorded, but what the step should have added lies beyond the screen's edge."""

    def __init__(self, parts: list[Target]) -> None:
        super().__init__(_NO_EFFECT, expected=named.claims(Effect(appears=tuple(parts))), seen="not in view")
        self.parts = parts


def verify(effect: Effect, before: Screen, after: Screen, *, point: Point | None = None) -> Verdict:
    """Raises Unverified unless the effect came about between the screens. `point` is where the live touch landed."""
    return verify_step(effect, Transition(before, after, point))


@collector_paused()
def verify_step(effect: Effect, live: Transition) -> Verdict:
    if not effect:
        if faults := side_effect_faults(effect, live):
            raise _refusal(effect, faults, live, had_effect=True)
        return Verdict("there is no effect to look for", unchecked=True)
    found = Findings()
    outcome = outcome_of(effect, live)
    named.check(effect, live, outcome, found)
    # Another app is the device's own, and so is what it shows.
    if outcome and not effect.app:
        _check_whole(outcome, found)
    compared_pixels = bool(outcome and not found.faults and check_surface(effect, outcome.conditions, found))
    if found.faults:
        raise _refusal(effect, found.faults, live, had_effect=bool(found.came or found.details))
    if not found.came:
        if outcome and (parts := _added_out_of_view(effect, outcome)):
            raise OutOfView(parts)
        reason = "the effect held before the step, so it proves nothing" if found.held else _NO_EFFECT
        raise Unverified(reason, expected=named.claims(effect), seen=_changes(live))
    explanation = "; ".join(list(dict.fromkeys(found.came))[: _TOLD - 1] + found.drifted[:_TOLD])
    if found.out_of_view:
        explanation += "; out of view: " + ", ".join(found.out_of_view[:_TOLD])
    if found.skipped:
        explanation += "; not checked: " + "; ".join(found.skipped[:_TOLD])
    return Verdict(explanation, bool(found.drifted), bool(found.skipped), effect.pixels or compared_pixels)


def _added_out_of_view(effect: Effect, outcome: Outcome) -> list[Target]:
    """Only texts that need no translation and repeat no other input can be looked for as they stand."""
    recorded, conditions = outcome.conditions.original, outcome.conditions
    if conditions.translated or conditions.inputs:
        return []
    new = [one for one in effect.appears if is_new(one, recorded.before, recorded.after)]
    return [one for one in new if outcome.added_out_of_view(showing(one, recorded.after)[0])]


def side_effect_faults(effect: Effect, live: Transition) -> list[Fault]:
    """For a step that names no effect: new errors, and amounts, switches or dates that it changed otherwise."""
    if (outcome := outcome_of(effect, live)) is None:
        return []
    _check_switches(outcome, found := Findings())
    check_dates_turned(outcome, found)
    return [*_errors_and_amounts(effect, outcome), *found.faults]


def _errors_and_amounts(effect: Effect, outcome: Outcome) -> list[Fault]:
    check_expected(outcome, found := Findings())
    check_unexpected(outcome, found)
    named.check_no_toast(effect, outcome.conditions, found)

    def counts(fault: Fault) -> bool:
        one, other = fault.statements
        if fault.lasting:
            return not outcome.conditions.inputs  # Other input may be meant to be refused.
        is_value = one and other and outcome.kind_of(one) is Kind.VALUE and not one.is_value
        return bool(is_value) and words(fault.recorded) == words(fault.seen)

    return list(filter(counts, found.faults))


def refuse_late_error(effect: Effect, live: Transition, known: Screen) -> None:
    """For a reading after the one that verified the step. The next step was recorded on `known`."""
    recorded = {key_of(known.toast), *(one.key for one in statements(known))}
    outcome = outcome_of(effect, live)
    for fault in _errors_and_amounts(effect, outcome) if outcome else ():
        if fault.lasting and tells_of_trouble(fault.seen) and key_of(fault.seen) not in recorded:
            reason = "an error came after the step before this one, and the recording does not have it"
            raise ErrorShown(reason, expected="no such text", seen=quoted(fault.seen, 200))


def outcome_of(effect: Effect, live: Transition) -> Outcome | None:
    if effect.recording is None:
        return None
    varying = Varying.of((*effect.varies, *named.written_texts(effect)), effect.recording.after, live.after)
    other_row = any(target.row and not showing(target, effect.recording.after) for target in effect.appears)
    return Outcome(Conditions(effect.recording, live), varying, other_row)


def _check_whole(outcome: Outcome, found: Findings) -> None:
    check_expected(outcome, found)
    check_unexpected(outcome, found)
    check_given_numbers(outcome, found)
    check_days(outcome, found)
    check_rows(outcome, found)
    _check_switches(outcome, found)
    if found.faults:
        return
    steps = Resemblance(outcome.conditions)
    if steps.is_other_page():
        found.faults.append(Fault("the step led to another page than in the recording"))
    elif found.lacking or not found.came:
        is_same_page = outcome.is_same_new_page if found.came else outcome.is_part_of_new_page and found.details
        if steps.is_same_change() or outcome.has_closed_the_same() or is_same_page:
            found.came += found.details or ["the page changed as recorded"]
            found.drifted += [f"not so that {claim}" for claim in found.lacking[:1]]
            found.drifted += ["it shows other content"] * (not found.details and not found.lacking)
        else:
            found.faults += [Fault("", claim) for claim in found.lacking]


def _check_switches(outcome: Outcome, found: Findings) -> None:
    if outcome.recorded.same_page and not outcome.recorded.scrolled:
        check_other_switches(outcome.recorded.step, outcome.live.step, found)


def _refusal(effect: Effect, faults: list[Fault], live: Transition, *, had_effect: bool) -> Unverified:
    first = min(faults, key=lambda fault: (not fault.lasting, not (fault.recorded and fault.seen), not fault.seen))
    kind = ErrorShown if first.lasting else Unverified
    if first.seen:
        expected = quoted(masked(first.recorded), 200) if first.recorded else "no such text"
        return kind(first.reason, expected=expected, seen=quoted(first.seen, 200))
    if had_effect and first.reason:
        return kind(first.reason, expected=first.recorded or named.claims(effect), seen=_changes(live))
    absent = "; ".join(fault.recorded for fault in faults if not fault.reason)
    return kind(_NO_EFFECT, expected=absent or named.claims(effect), seen=_changes(live))


def _changes(live: Transition) -> str:
    changes = tree_changes(live.before, live.after)
    more = [f"{len(changes) - _TOLD} more changes"] if len(changes) > _TOLD else []
    return "; ".join(changes[:_TOLD] + more) or "nothing changed in the tree"
